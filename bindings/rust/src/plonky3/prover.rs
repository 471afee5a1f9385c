//! The proofs of `p3-uni-stark`.

use std::marker::PhantomData;

use p3_air::Air;
use p3_air::symbolic::SymbolicAirBuilder;
use p3_matrix::dense::RowMajorMatrix;
use p3_uni_stark::{PreprocessedVerifierKey, Proof};

use super::field::{canonical, trace_of};
use super::statement::{Security, Statement, decode, encode};
use super::table::Recording;
use super::{Config, Supported};
use crate::Result;

/// In place of `p3_uni_stark::prove`. To prove an AIR more than once, keep a [`Prover`].
pub fn prove<SC: Supported>(
    config: &Config<SC>,
    air: &impl Air<SymbolicAirBuilder<SC::Field>>,
    trace: &RowMajorMatrix<SC::Field>,
    public_values: &[SC::Field],
) -> Result<Proof<SC>> {
    Prover::new(config, air)?.prove(trace, public_values)
}

/// Proves one AIR at any heights. It commits to the preprocessed columns once, and keeps the plans
/// and the memory for the last few heights. Threads may share it.
pub struct Prover<SC> {
    statement: Statement,
    /// Their width and height.
    preprocessed: Option<(usize, usize)>,
    config: PhantomData<fn() -> SC>,
}

impl<SC: Supported> Prover<SC> {
    pub fn new(config: &Config<SC>, air: &impl Air<SymbolicAirBuilder<SC::Field>>) -> Result<Self> {
        let recording = Recording::single(air, Config::<SC>::HIDING)?;
        Ok(Self {
            statement: Statement::new(&recording, config.parameters()?, config.runtime()?)?,
            preprocessed: recording.tables[0].preprocessed_shape(),
            config: PhantomData,
        })
    }

    /// Keeps the plans for this many heights, in place of 8.
    pub fn keep_plans(&self, plans: usize) {
        self.statement.keep_plans(plans);
    }

    fn prove_with<T>(
        &self,
        trace: &RowMajorMatrix<SC::Field>,
        public_values: &[SC::Field],
        take: fn(&[u8]) -> Result<T>,
    ) -> Result<T> {
        // SAFETY: the matrix is borrowed throughout.
        unsafe { self.statement.prove(&[trace_of(trace)?], &[canonical(public_values)], take) }
    }

    /// The trace is read in place. If it breaks a constraint, the error names that and its row.
    pub fn prove(
        &self,
        trace: &RowMajorMatrix<SC::Field>,
        public_values: &[SC::Field],
    ) -> Result<Proof<SC>> {
        self.prove_with(trace, public_values, decode)
    }

    /// The proof as postcard would serialise it.
    pub fn prove_bytes(
        &self,
        trace: &RowMajorMatrix<SC::Field>,
        public_values: &[SC::Field],
    ) -> Result<Vec<u8>> {
        self.prove_with(trace, public_values, |bytes| Ok(bytes.to_vec()))
    }

    /// What `p3_uni_stark::verify_with_preprocessed` takes. Without hiding it equals that of
    /// `setup_preprocessed`; with hiding its salts are zeros, so that anyone can recompute it.
    pub fn verifier_key(&self) -> Result<Option<PreprocessedVerifierKey<SC>>> {
        let Some((width, height)) = self.preprocessed else { return Ok(None) };
        let commitment = self.statement.commitment(&[height])?.unwrap_or_default();
        Ok(Some(PreprocessedVerifierKey {
            width,
            degree_bits: Config::<SC>::degree_bits(height),
            commitment: decode(&commitment)?,
        }))
    }

    /// Weft's own verifier, for a proof by either prover as postcard serialises it. Without a key
    /// it computes that of [`Self::verifier_key`].
    pub fn verify_bytes(
        &self,
        proof: &[u8],
        public_values: &[SC::Field],
        key: Option<&PreprocessedVerifierKey<SC>>,
    ) -> Result<()> {
        let commitment = key.map(|key| encode(&key.commitment));
        self.statement.verify(proof, &[canonical(public_values)], commitment)
    }

    pub fn security(&self, height: usize) -> Result<Security> {
        self.statement.security(&[height])
    }
}
