//! Weft's provers, for programs written against Plonky3 or Stwo.

mod error;
mod runtime;
#[cfg(feature = "stwo")]
pub mod stwo;
pub mod sys;

pub use error::{Error, ErrorKind, Result};
pub use runtime::{Isa, Runtime, RuntimeOptions};
