//! Plonky3's AIRs in, and Plonky3's proofs out.

mod batch;
mod blinding;
mod config;
pub mod configs;
mod field;
mod lower;
mod prover;
mod statement;
pub mod supported;
mod table;
mod text;
mod wrapper;

pub use batch::{BatchAir, BatchProver, prove_batch};
pub use blinding::Blinded;
pub use config::Config;
pub use field::{Field, RoundConstants};
pub use prover::{Prover, prove};
pub use statement::Security;
pub use supported::Supported;
