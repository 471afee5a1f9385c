//! What the comparison tests and the benchmark share.

pub mod airs;
pub mod chips;
pub mod field;
pub mod machine;
pub mod vm;
