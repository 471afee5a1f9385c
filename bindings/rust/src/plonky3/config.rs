//! The values that Plonky3's configuration keeps private.

use std::sync::{Arc, OnceLock};

use p3_air::Air;
use p3_air::symbolic::SymbolicAirBuilder;
use p3_commit::UnivariateStarkPcs;
use p3_field::BasedVectorSpace;
use p3_fri::FriParameters;
use p3_uni_stark::Val;

use super::batch::BatchAir;
use super::statement::Parameters;
use super::supported::{Scheme, SeedItem, Settings, Supported, Transcript, with_trees};
use super::table::Recording;
use super::{Field, RoundConstants};
use crate::{Error, Result, Runtime, sys};

/// How to prove for the Plonky3 configuration `SC`. Each value must be the verifier's, and each
/// default is Plonky3's.
#[derive(Clone)]
pub struct Config<SC: Supported> {
    settings: Settings<SC::Field>,
    security: u32,
    proven: bool,
    pub(super) lookup_budgets: Option<Vec<usize>>,
    runtime: Arc<OnceLock<Runtime>>,
}

impl<SC: Supported> Config<SC> {
    pub(super) const HIDING: bool = SC::Pcs::ZK;
    const DEGREE: usize = <SC::Challenge as BasedVectorSpace<Val<SC>>>::DIMENSION;

    /// The parameters' trees are not read, so they may be `()`.
    pub fn new<Trees>(fri: &FriParameters<Trees>) -> Self {
        let settings = Settings {
            fri: with_trees(fri, ()),
            cap_height: 0,
            ood_grinding: 0,
            lookup_grinding: 0,
            random_codewords: if Self::HIDING { Self::DEGREE } else { 0 },
            narrow: RoundConstants::standard(),
            wide: RoundConstants::standard(),
            seed: Vec::new(),
        };
        Self { settings, security: 0, proven: false, lookup_budgets: None, runtime: Arc::default() }
    }

    /// The last argument of `MerkleTreeMmcs::new`.
    pub fn with_cap_height(mut self, height: usize) -> Self {
        self.settings.cap_height = height;
        self
    }

    pub fn with_ood_proof_of_work_bits(mut self, bits: usize) -> Self {
        self.settings.ood_grinding = bits;
        self
    }

    pub fn with_lookup_proof_of_work_bits(mut self, bits: usize) -> Self {
        self.settings.lookup_grinding = bits;
        self
    }

    /// As given to `HidingFriPcs::new`. By default the extension's degree, which is the least.
    pub fn with_random_codewords(mut self, count: usize) -> Self {
        self.settings.random_codewords = count;
        self
    }

    pub fn with_constants_16(mut self, constants: RoundConstants<SC::Field, 16>) -> Self {
        self.settings.narrow = constants;
        self
    }

    pub fn with_constants_24(mut self, constants: RoundConstants<SC::Field, 24>) -> Self {
        self.settings.wide = constants;
        self
    }

    /// What the verifier's challenger has observed before a proof: bytes, or elements for a duplex.
    pub fn with_seed(mut self, seed: &[<SC::Transcript as Transcript<SC::Field>>::Item]) -> Self {
        self.settings.seed.clear();
        seed.iter().for_each(|item| item.append_to(&mut self.settings.seed));
        self
    }

    /// One for each table, as given to `ProverData::from_airs_and_degrees_with_lookup_budgets`.
    pub fn with_lookup_budgets(mut self, budgets: &[usize]) -> Self {
        self.lookup_budgets = Some(budgets.to_vec());
        self
    }

    /// Refuses to make or accept a proof with fewer conjectured bits.
    pub fn requiring_security(self, bits: u32) -> Self {
        Self { security: bits, proven: false, ..self }
    }

    /// Refuses to make or accept a proof with fewer proven bits.
    pub fn requiring_proven_security(self, bits: u32) -> Self {
        Self { security: bits, proven: true, ..self }
    }

    /// By default the first prover makes one for the whole machine, which clones then share.
    pub fn with_runtime(self, runtime: Runtime) -> Self {
        Self { runtime: Arc::new(runtime.into()), ..self }
    }

    /// The matching Plonky3 configuration. If it hides, the system seeds its generators.
    pub fn plonky3(&self) -> SC {
        self.plonky3_with_dft(Default::default())
    }

    pub fn plonky3_with_dft(&self, dft: <SC::Scheme as Scheme<SC::Challenge>>::Dft) -> SC {
        SC::assemble(&self.settings, Scheme::build(&self.settings, dft))
    }

    /// An AIR in the text format of the `weft` command.
    pub fn export(&self, air: &impl Air<SymbolicAirBuilder<SC::Field>>) -> Result<String> {
        Recording::single(air, Self::HIDING)?.text()
    }

    /// The tables of a batch in the text format of the `weft` command.
    pub fn export_batch<A: BatchAir<SC>>(&self, airs: &[A]) -> Result<String> {
        self.record_batch(airs)?.text()
    }

    pub(super) fn record_batch<'a, A: BatchAir<SC> + 'a>(
        &self,
        airs: impl IntoIterator<Item = &'a A>,
    ) -> Result<Recording> {
        let tables = airs.into_iter().map(A::record).collect::<Result<_>>()?;
        Recording::batch(SC::Field::ID, tables, Self::HIDING, self.lookup_budgets.as_deref())
    }

    /// What Plonky3 calls so for a trace of this height, to which hiding adds as many random rows.
    pub(super) fn degree_bits(height: usize) -> usize {
        height.ilog2() as usize + usize::from(Self::HIDING)
    }

    pub(super) fn runtime(&self) -> Result<Runtime> {
        if let Some(runtime) = self.runtime.get() {
            return Ok(runtime.clone());
        }
        let runtime = Runtime::new()?;
        Ok(self.runtime.get_or_init(|| runtime).clone())
    }

    pub(super) fn parameters(&self) -> Result<Parameters> {
        let (settings, fri) = (&self.settings, &self.settings.fri);
        if !Self::HIDING && settings.random_codewords > 0 {
            return Err(Error::invalid("only a hiding configuration has random codewords"));
        }
        // What is too large stays so, and the library names its range.
        let int = |value: usize| i32::try_from(value).unwrap_or(i32::MAX);
        let numbers = sys::weft_stark_parameters {
            security: self.security,
            proven: self.proven,
            hash: SC::Scheme::HASH,
            transcript: SC::Transcript::HASH as i32,
            extension_degree: int(Self::DEGREE),
            log_blowup: int(fri.log_blowup),
            max_log_arity: int(fri.max_log_arity),
            log_final_length: int(fri.log_final_poly_len),
            cap_height: int(settings.cap_height),
            queries: int(fri.num_queries),
            lookup_grinding: int(settings.lookup_grinding),
            ood_grinding: int(settings.ood_grinding),
            batch_grinding: int(fri.batch_proof_of_work_bits),
            commit_grinding: int(fri.commit_proof_of_work_bits),
            query_grinding: int(fri.query_proof_of_work_bits),
            random_codewords: int(settings.random_codewords),
            salts: int(SC::Scheme::SALTS),
            ..Default::default()
        };
        let constants = [(&settings.narrow).into(), (&settings.wide).into()];
        Ok(Parameters { numbers, constants, seed: settings.seed.clone() })
    }
}
