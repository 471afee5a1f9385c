//! The proofs of `p3-batch-stark`.

use p3_air::Air;
use p3_air::symbolic::SymbolicExpressionExt;
use p3_batch_stark::common::{GlobalPreprocessed, PreprocessedInstanceMeta};
use p3_batch_stark::{BatchProof, CommonData, ProverData, StarkInstance};
use p3_field::{Algebra, ExtensionField};
use p3_lookup::InteractionSymbolicBuilder;
use p3_matrix::dense::RowMajorMatrix;
use p3_uni_stark::{StarkGenericConfig, Val};

use super::field::{canonical, trace_of};
use super::statement::{Security, Statement, decode, encode};
use super::table::{Recording, Table};
use super::wrapper::Uncommitted;
use super::{Config, Field, Supported};
use crate::Result;

/// Any AIR that `p3_batch_stark::prove_batch` takes.
pub trait BatchAir<SC: Supported> {
    #[doc(hidden)]
    fn record(&self) -> Result<Table>;
}

impl<SC: Supported, A> BatchAir<SC> for A
where
    SC::Challenge: ExtensionField<SC::Field>,
    A: Air<InteractionSymbolicBuilder<SC::Field, SC::Challenge>>,
{
    fn record(&self) -> Result<Table> {
        Table::with_lookups(self)
    }
}

/// In place of `p3_batch_stark::prove_batch`. To prove more than once, keep a [`BatchProver`].
pub fn prove_batch<SC, A>(
    config: &Config<SC>,
    instances: &[StarkInstance<SC, A>],
) -> Result<BatchProof<SC>>
where
    SC: Supported<Field = Val<SC>>,
    Val<SC>: Field,
    A: BatchAir<SC>,
{
    let recording = config.record_batch(instances.iter().map(|instance| instance.air))?;
    let traces: Vec<_> = instances.iter().map(|instance| instance.trace).collect();
    let public: Vec<_> = instances.iter().map(|instance| instance.public_values.clone()).collect();
    BatchProver::of(config, &recording)?.prove(&traces, &public)
}

/// Proves one list of AIRs at any heights. It commits to the preprocessed columns once, and keeps
/// the plans and the memory for the last few sets of heights. Threads may share it.
pub struct BatchProver<SC: Supported> {
    statement: Statement,
    /// Their width and height, in each table.
    preprocessed: Vec<Option<(usize, usize)>>,
    config: Config<SC>,
}

impl<SC: Supported> BatchProver<SC> {
    /// If the configuration hides, AIRs that share a bus must be [`Blinded`](super::Blinded).
    pub fn new<A: BatchAir<SC>>(config: &Config<SC>, airs: &[A]) -> Result<Self> {
        Self::of(config, &config.record_batch(airs)?)
    }

    fn of(config: &Config<SC>, recording: &Recording) -> Result<Self> {
        Ok(Self {
            statement: Statement::new(recording, config.parameters()?, config.runtime()?)?,
            preprocessed: recording.tables.iter().map(Table::preprocessed_shape).collect(),
            config: config.clone(),
        })
    }

    /// Keeps the plans for this many sets of heights, in place of 8.
    pub fn keep_plans(&self, plans: usize) {
        self.statement.keep_plans(plans);
    }

    fn prove_with<T>(
        &self,
        traces: &[&RowMajorMatrix<SC::Field>],
        public_values: &[Vec<SC::Field>],
        take: fn(&[u8]) -> Result<T>,
    ) -> Result<T> {
        let traces: Vec<_> = traces.iter().copied().map(trace_of).collect::<Result<_>>()?;
        // SAFETY: the matrices are borrowed throughout.
        unsafe { self.statement.prove(&traces, &each_canonical(public_values), take) }
    }

    /// The traces are read in place. If they break a constraint or unbalance a bus, the error says
    /// which, and where. Those of blinded AIRs come without the blinding columns.
    pub fn prove(
        &self,
        traces: &[&RowMajorMatrix<SC::Field>],
        public_values: &[Vec<SC::Field>],
    ) -> Result<BatchProof<SC>> {
        self.prove_with(traces, public_values, decode)
    }

    /// The proof as postcard would serialise it.
    pub fn prove_bytes(
        &self,
        traces: &[&RowMajorMatrix<SC::Field>],
        public_values: &[Vec<SC::Field>],
    ) -> Result<Vec<u8>> {
        self.prove_with(traces, public_values, |bytes| Ok(bytes.to_vec()))
    }

    fn global_preprocessed(&self, heights: &[usize]) -> Result<Option<GlobalPreprocessed<SC>>> {
        let Some(commitment) = self.statement.commitment(heights)? else { return Ok(None) };
        let mut matrix_to_instance = Vec::new();
        let instances = self.preprocessed.iter().enumerate().map(|(table, shape)| {
            let (width, height) = (*shape)?;
            matrix_to_instance.push(table);
            Some(PreprocessedInstanceMeta {
                matrix_index: matrix_to_instance.len() - 1,
                width,
                degree_bits: Config::<SC>::degree_bits(height),
            })
        });
        let instances = instances.collect();
        Ok(Some(GlobalPreprocessed {
            commitment: decode(&commitment)?,
            instances,
            matrix_to_instance,
        }))
    }

    /// What `p3_batch_stark::verify_batch` takes, for this prover's AIRs at these heights. Without
    /// hiding it equals `ProverData`'s; with hiding the salts of the preprocessed columns are
    /// zeros, so that anyone can recompute it.
    pub fn common_data<A>(&self, airs: &[A], heights: &[usize]) -> Result<CommonData<SC>>
    where
        A: Air<InteractionSymbolicBuilder<Val<SC>, <SC as StarkGenericConfig>::Challenge>>,
        SymbolicExpressionExt<Val<SC>, SC::Challenge>: Algebra<SC::Challenge>,
    {
        self.statement.one_for_each_table(airs.len(), "AIRs")?;
        // Plonky3 would panic at heights that this refuses.
        self.security(heights)?;
        let airs: Vec<_> = airs.iter().map(|inner| Uncommitted { inner }).collect();
        let bits: Vec<_> = heights.iter().copied().map(Config::<SC>::degree_bits).collect();
        let budgets = self.config.lookup_budgets.clone().unwrap_or_else(|| vec![0; airs.len()]);
        let plonky3 = self.config.plonky3();
        let data = ProverData::from_airs_and_degrees_with_lookup_budgets(
            &plonky3,
            &airs,
            &bits,
            &budgets,
            usize::MAX,
        );
        let lookups = data.expect("there is nothing to commit to").common.lookups;
        Ok(CommonData::new(self.global_preprocessed(heights)?, lookups))
    }

    /// Weft's own verifier, for a proof by either prover as postcard serialises it. Of `common` it
    /// takes the commitment to the preprocessed columns, which it otherwise computes.
    pub fn verify_bytes(
        &self,
        proof: &[u8],
        public_values: &[Vec<SC::Field>],
        common: Option<&CommonData<SC>>,
    ) -> Result<()> {
        let preprocessed = common.and_then(|common| common.preprocessed.as_ref());
        let commitment = preprocessed.map(|global| encode(&global.commitment));
        self.statement.verify(proof, &each_canonical(public_values), commitment)
    }

    pub fn security(&self, heights: &[usize]) -> Result<Security> {
        self.statement.security(heights)
    }
}

fn each_canonical<F: Field>(lists: &[Vec<F>]) -> Vec<Vec<u32>> {
    lists.iter().map(|values| canonical(values)).collect()
}
