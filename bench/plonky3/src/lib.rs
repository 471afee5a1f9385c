//! What the comparison tests and the benchmark share.

pub mod airs;
pub mod circuit;
pub mod field;
pub mod peer;
pub mod weft;
