//! Weft's provers, for programs written against Plonky3 or Stwo.

mod error;
mod runtime;
pub mod sys;

pub use error::{Error, ErrorKind, Result};
pub use runtime::{Isa, Runtime, RuntimeOptions};
