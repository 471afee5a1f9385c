//! Stwo's GKR prover, with the same proofs. Stwo's `prover` feature needs a nightly compiler, or
//! `RUSTC_BOOTSTRAP=stwo`.
//!
//! To switch, import [`prove_batch`] from here in place of `stwo::prover::lookups::gkr_prover`.

mod batch;
mod proof;

use std::ptr::null;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ::stwo::core::channel::Blake2sChannel;
use ::stwo::prover::backend::simd::SimdBackend;
use ::stwo::prover::lookups::gkr_prover::Layer;
use ::stwo::prover::lookups::gkr_verifier::{GkrArtifact, GkrBatchProof};

use self::batch::{Batch, input_of};
pub use self::batch::{Instance, Kind};
use self::proof::{Words, advance, export};
pub use self::proof::{from_bytes, partially_verify_batch, to_bytes};
use crate::sys::{self, Owned};
use crate::{Result, Runtime};

/// How many shapes of batch a [`Prover`] keeps a plan for.
const KEPT_PLANS: usize = 8;

struct Plan {
    batch: Batch,
    prover: Owned<sys::weft_gkr_prover>,
}

// SAFETY: the library lets threads share a prover.
unsafe impl Send for Plan {}
unsafe impl Sync for Plan {}

/// Proves batches of any shape, and keeps the plans and the memory of the latest ones. Threads may
/// share it.
pub struct Prover {
    // The plans are dropped before their runtime.
    plans: Mutex<Vec<Arc<Plan>>>,
    runtime: Runtime,
}

impl Prover {
    pub fn new(runtime: &Runtime) -> Self {
        Self { plans: Mutex::default(), runtime: runtime.clone() }
    }

    fn make_plan(&self, batch: Batch) -> Result<Plan> {
        let options = sys::weft_gkr_options { packed: true, ..Default::default() };
        let runtime = self.runtime.as_ptr();
        // SAFETY: the destructor matches, and the batch and the options are copied.
        let prover = unsafe {
            Owned::create(
                |made, error| {
                    sys::weft_gkr_prover_create(made, runtime, &batch.raw(), &options, error)
                },
                sys::weft_gkr_prover_destroy,
            )
        }?;
        Ok(Plan { batch, prover })
    }

    fn plan(&self, batch: Batch) -> Result<Arc<Plan>> {
        let mut plans = self.plans.lock().unwrap_or_else(PoisonError::into_inner);
        let plan = match plans.iter().position(|plan| plan.batch == batch) {
            Some(place) => plans.remove(place),
            None => Arc::new(self.make_plan(batch)?),
        };
        plans.insert(0, plan.clone());
        plans.truncate(KEPT_PLANS);
        Ok(plan)
    }

    /// As in Stwo, the caller must have mixed the inputs' sizes and commitments into the channel.
    /// The layers are read where they lie. An error leaves the channel as it was.
    pub fn prove_batch(
        &self,
        channel: &mut Blake2sChannel,
        layers: &[Layer<SimdBackend>],
    ) -> Result<(GkrBatchProof, GkrArtifact)> {
        let inputs = layers.iter().enumerate().map(input_of).collect::<Result<Vec<_>>>()?;
        let instances: Vec<_> = layers.iter().map(Instance::of).collect();
        let plan = self.plan(Batch::new(&instances)?)?;
        let mut words = Words::for_batch(&plan.batch);
        let result = sys::weft_gkr_result {
            proof: words.proof.as_mut_ptr().cast(),
            point: words.point.as_mut_ptr().cast(),
            claims: words.claims.as_mut_ptr().cast(),
        };
        let mut state = sys::weft_gkr_channel { blake2s: export(channel) };
        let prover = plan.prover.as_ptr();
        // SAFETY: the plan is for these layers' shapes, and `words` has the room that it needs.
        sys::checked(|error| unsafe {
            sys::weft_gkr_prove(result, &mut state, prover, inputs.as_ptr(), null(), error)
        })?;
        // SAFETY: for M31, this is the member that the library writes.
        advance(channel, unsafe { state.blake2s });
        Ok((words.to_proof(&plan.batch), words.to_artifact(&plan.batch)))
    }
}

/// Stwo's `prove_batch`, on a [`Prover`] for the whole machine that lasts as long as the process.
///
/// # Panics
/// Where [`Prover::prove_batch`] or [`Runtime::new`] would return an error.
pub fn prove_batch(
    channel: &mut Blake2sChannel,
    input_layer_by_instance: Vec<Layer<SimdBackend>>,
) -> (GkrBatchProof, GkrArtifact) {
    static PROVER: OnceLock<Prover> = OnceLock::new();
    let prover = PROVER.get_or_init(|| Prover::new(&Runtime::new().unwrap()));
    prover.prove_batch(channel, &input_layer_by_instance).unwrap()
}
