//! Weft's provers, for programs written against Plonky3 or Stwo. `docs/rust.md` is the manual.

mod error;
#[cfg(feature = "plonky3")]
mod plonky3;
mod runtime;
#[cfg(feature = "stwo")]
pub mod stwo;
pub mod sys;

pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "plonky3")]
pub use plonky3::*;
pub use runtime::{Isa, Runtime, RuntimeOptions};

#[cfg(all(doctest, feature = "plonky3"))]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
