//! The machine of `weft example vm`, and many tables at heights that change, through the crate.

use p3_baby_bear::BabyBear;
use p3_batch_stark::{ProverData, StarkInstance, verify_batch};
use p3_fri::FriParameters;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use weft::{BatchProver, Blinded, Config, Runtime, RuntimeOptions};
use weft_plonky3::chips::chips;
use weft_plonky3::vm::vm;

use crate::proofs::assert_same_bytes;
use crate::settings::{BabyKeccak, HidingBabyKeccak, Quartic, any_runtime};

const LOG_STEPS: u32 = 10;

fn fri() -> FriParameters<()> {
    FriParameters { num_queries: 6, max_log_arity: 3, ..FriParameters::new_testing((), 0) }
}

fn prove_the_vm(runtime: Runtime) {
    let batch = vm(LOG_STEPS);
    let (traces, public_values) = (batch.traces(), &batch.public_values);
    let config = Config::<BabyKeccak>::new(&fri()).with_runtime(runtime.clone());
    let instances = StarkInstance::new_multiple(&batch.tables, &traces, public_values);
    let ours = weft::prove_batch(&config, &instances).unwrap();
    let peer = config.plonky3();
    let data = ProverData::from_instances(&peer, &instances).unwrap();
    verify_batch(&peer, &batch.tables, &ours, public_values, &data.common).unwrap();
    let theirs = p3_batch_stark::prove_batch(&peer, &instances, &data).unwrap();
    assert_same_bytes(
        &postcard::to_allocvec(&ours).unwrap(),
        &postcard::to_allocvec(&theirs).unwrap(),
    );

    let config = Config::<HidingBabyKeccak>::new(&fri()).with_runtime(runtime);
    let airs = Blinded::all::<BabyBear, Quartic<_>>(batch.tables.clone());
    let prover = BatchProver::new(&config, &airs).unwrap();
    let hidden = prover.prove(&traces, public_values).unwrap();
    let common = prover.common_data(&airs, &batch.heights()).unwrap();
    verify_batch(&config.plonky3(), &airs, &hidden, public_values, &common).unwrap();
}

#[test]
fn the_vm() {
    prove_the_vm(any_runtime(&mut SmallRng::seed_from_u64(0)));
}

/// With no CPU worker, every task runs on a GPU.
#[test]
#[ignore = "it needs a library with two GPUs; scripts/suites/crate runs it on emulated ones"]
fn the_vm_on_gpus() {
    let (gpu_memory, memory) = (Some(256 << 20), Some(1 << 30));
    let options =
        RuntimeOptions { cpus: Some(0), gpus: Some(2), gpu_memory, memory, ..Default::default() };
    let runtime = Runtime::with_options(options).unwrap();
    assert_eq!((runtime.cpus(), runtime.gpus()), (0, 2));
    prove_the_vm(runtime);
}

#[test]
fn threads_share_a_prover_at_changing_heights() {
    let rng = &mut SmallRng::seed_from_u64(0);
    let config =
        Config::<BabyKeccak>::new(&fri()).with_cap_height(2).with_runtime(any_runtime(rng));
    let batches = [(); 4].map(|()| chips(7, rng));
    let (peer, tables) = (config.plonky3(), &batches[0].tables);
    let prover = BatchProver::new(&config, tables).unwrap();
    prover.keep_plans(1);
    let common = prover.common_data(tables, &batches[0].heights()).unwrap();
    std::thread::scope(|scope| {
        for batch in &batches {
            scope.spawn(|| {
                let proof = prover.prove(&batch.traces(), &batch.public_values).unwrap();
                verify_batch(&peer, tables, &proof, &batch.public_values, &common).unwrap();
            });
        }
    });
}
