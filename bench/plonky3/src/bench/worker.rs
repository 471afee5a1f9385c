//! A process that holds one prover. For each seed on its input it generates a witness, proves and
//! verifies, and writes a line of measurements. A proof's time ends with Plonky3's `Proof` or
//! `BatchProof` in hand.

use std::borrow::Borrow;
use std::rc::Rc;

use p3_air::Air;
use p3_air::symbolic::SymbolicExpressionExt;
use p3_batch_stark::{Commitment, ProverData, StarkInstance, verify_batch};
use p3_challenger::GrindingChallenger;
use p3_commit::Pcs;
use p3_field::Algebra;
use p3_field::coset::TwoAdicMultiplicativeCoset;
use p3_keccak_air::KeccakAir;
use p3_uni_stark::{PcsProverError, QuotientAir, StarkGenericConfig, VerifierConstraintFolder};
use rand::SeedableRng;
use rand::rngs::SmallRng;
use weft::configs::{Blake3, Keccak, Poseidon2};
use weft::{BatchProver, Config, Prover, Runtime, RuntimeOptions, Supported};
use weft_plonky3::airs::{BabyBearPoseidon2Air, Example, FibonacciAir, Witness};
use weft_plonky3::chips::chips;
use weft_plonky3::machine::Batch;
use weft_plonky3::vm::vm;
use weft_timing::{median, timed};

use crate::setups::{F, Hiding, Plain, config, hiding_sha, plain_sha, with_plonky3};

const VERIFICATIONS: usize = 5;

fn peak_bytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").expect("Linux reports on a process");
    let line = status.lines().find(|line| line.starts_with("VmHWM:"));
    let kibibytes = line.and_then(|line| line.split_whitespace().nth(1)?.parse::<usize>().ok());
    kibibytes.expect("the report has the peak resident size") * 1024
}

/// Checks a proof that has just been timed, and answers the request.
fn report(prove_seconds: f64, callers_bytes: usize, verify: impl Fn()) {
    let peak = peak_bytes() - callers_bytes;
    let verify_seconds = median((0..VERIFICATIONS).map(|_| timed(&verify).1));
    println!("{prove_seconds} {verify_seconds} {peak}");
}

fn requests() -> impl Iterator<Item = SmallRng> {
    let seed = |line: std::io::Result<String>| line.expect("a request").parse().expect("a seed");
    std::io::stdin().lines().map(seed).map(SmallRng::seed_from_u64)
}

fn witnesses<A: Example<F>>(log_rows: u32) -> impl Iterator<Item = Witness<F>> {
    requests().map(move |mut rng| A::witness(1 << log_rows, &mut rng))
}

/// The machine runs the same program each time.
fn batches(name: &str, log_rows: u32) -> impl Iterator<Item = Rc<Batch>> {
    let machine = (name == "vm").then(|| Rc::new(vm(log_rows)));
    requests()
        .map(move |mut rng| machine.clone().unwrap_or_else(|| chips(log_rows, &mut rng).into()))
}

fn weft_single<SC: Supported<Field = F>, A: Example<F>>(
    config: Config<SC>,
    log_rows: u32,
    once: bool,
) {
    let air = A::create();
    let prover = Prover::new(&config, &air).expect("Weft takes the AIR");
    for Witness { trace, public_values } in witnesses::<A>(log_rows) {
        let (proof, seconds) = timed(|| match once {
            true => weft::prove(&config, &air, &trace, &public_values),
            false => prover.prove(&trace, &public_values),
        });
        let bytes = postcard::to_allocvec(&proof.expect("Weft proves")).unwrap();
        report(seconds, size_of_val(&trace.values[..]), || {
            prover.verify_bytes(&bytes, &public_values, None).expect("Weft accepts its proof");
        });
    }
}

fn weft_batch(config: Config<Plain<Blake3>>, name: &str, log_rows: u32, once: bool) {
    let (peer, mut prover) = (config.plonky3(), None);
    for batch in batches(name, log_rows) {
        let Batch { tables, public_values, .. } = batch.borrow();
        let traces = batch.traces();
        let instances = StarkInstance::new_multiple(tables, &traces, public_values);
        let prover = prover.get_or_insert_with(|| BatchProver::new(&config, tables).unwrap());
        let (proof, seconds) = timed(|| match once {
            true => weft::prove_batch(&config, &instances),
            false => prover.prove(&traces, public_values),
        });
        let proof = proof.expect("Weft proves");
        let common = prover.common_data(tables, &batch.heights()).unwrap();
        report(seconds, 0, || {
            verify_batch(&peer, tables, &proof, public_values, &common)
                .expect("Plonky3 accepts it");
        });
    }
}

fn plonky3_single<SC, A>(config: SC, air: A, log_rows: u32)
where
    SC: StarkGenericConfig<Challenger: GrindingChallenger<Witness = F>>,
    SC::Pcs: Pcs<SC::Challenge, SC::Challenger, Domain = TwoAdicMultiplicativeCoset<F>>,
    A: Example<F> + QuotientAir<SC> + for<'a> Air<VerifierConstraintFolder<'a, SC>>,
{
    for Witness { trace, public_values } in witnesses::<A>(log_rows) {
        let (proof, seconds) = timed(|| p3_uni_stark::prove(&config, &air, trace, &public_values));
        let bytes = postcard::to_allocvec(&proof.expect("Plonky3 proves")).unwrap();
        // The prover takes the trace over and extends it in place, so the caller keeps nothing.
        report(seconds, 0, || {
            let proof = postcard::from_bytes(&bytes).unwrap();
            p3_uni_stark::verify(&config, &air, &proof, &public_values)
                .expect("Plonky3 accepts it");
        });
    }
}

/// Its `ProverData` is made once and not timed, since no preprocessed table changes its height.
fn plonky3_batch<SC>(config: SC, name: &str, log_rows: u32)
where
    SC: StarkGenericConfig<Challenger: GrindingChallenger<Witness = F>>,
    SC::Pcs: Sync
        + Pcs<SC::Challenge, SC::Challenger, Domain = TwoAdicMultiplicativeCoset<F>, ProverData: Sync>,
    PcsProverError<SC>: Send,
    Commitment<SC>: Sync,
    SymbolicExpressionExt<F, SC::Challenge>: Algebra<SC::Challenge>,
{
    let mut data = None;
    for batch in batches(name, log_rows) {
        let Batch { tables, public_values, .. } = batch.borrow();
        let traces = batch.traces();
        let instances = StarkInstance::new_multiple(tables, &traces, public_values);
        let data =
            data.get_or_insert_with(|| ProverData::from_instances(&config, &instances).unwrap());
        let (proof, seconds) = timed(|| p3_batch_stark::prove_batch(&config, &instances, data));
        let proof = proof.expect("Plonky3 proves");
        report(seconds, 0, || {
            verify_batch(&config, tables, &proof, public_values, &data.common)
                .expect("Plonky3 accepts it");
        });
    }
}

fn serve_weft(air: &str, log_rows: u32, trees: &str, cpus: Option<u16>, once: bool) {
    let options = RuntimeOptions { cpus, gpus: Some(0), ..Default::default() };
    let runtime = Runtime::with_options(options).expect("Weft starts");
    macro_rules! single {
        ($air:ty) => {
            match trees {
                "BLAKE3" => weft_single::<Plain<Blake3>, $air>(
                    config(false).with_runtime(runtime),
                    log_rows,
                    once,
                ),
                "Keccak" => weft_single::<Plain<Keccak>, $air>(
                    config(false).with_runtime(runtime),
                    log_rows,
                    once,
                ),
                _ => weft_single::<Plain<Poseidon2>, $air>(
                    config(false).with_runtime(runtime),
                    log_rows,
                    once,
                ),
            }
        };
    }
    match air {
        "keccak" => single!(KeccakAir),
        "poseidon2" => single!(BabyBearPoseidon2Air),
        "fibonacci" => single!(FibonacciAir),
        "hidden-keccak" => weft_single::<Hiding<Blake3>, KeccakAir>(
            config(true).with_runtime(runtime),
            log_rows,
            once,
        ),
        _ => weft_batch(config(false).with_runtime(runtime), air, log_rows, once),
    }
}

fn serve_plonky3(air: &str, log_rows: u32, trees: &str, dft: &str) {
    macro_rules! plain {
        ($serve:expr, $what:expr) => {
            with_plonky3!(Plain, false, plain_sha, trees, dft, $serve, $what, log_rows)
        };
    }
    match air {
        "keccak" => plain!(plonky3_single, KeccakAir {}),
        "poseidon2" => plain!(plonky3_single, BabyBearPoseidon2Air::create()),
        "fibonacci" => plain!(plonky3_single, FibonacciAir),
        "hidden-keccak" => {
            with_plonky3!(
                Hiding,
                true,
                hiding_sha,
                trees,
                dft,
                plonky3_single,
                KeccakAir {},
                log_rows
            );
        }
        _ => plain!(plonky3_batch, air),
    }
}

/// The arguments are `AIR LOG_ROWS TREES`, and then `plonky3 DFT`, or `weft` or `weft-once` and a
/// number of CPUs, where 0 is all.
pub fn serve(arguments: &[&str]) {
    let &[air, log_rows, trees, side, last] = arguments else {
        panic!("a worker takes five arguments");
    };
    let log_rows = log_rows.parse().expect("a logarithm");
    if side == "plonky3" {
        return serve_plonky3(air, log_rows, trees, last);
    }
    let cpus = Some(last.parse().expect("a number of CPUs")).filter(|&cpus| cpus > 0);
    serve_weft(air, log_rows, trees, cpus, side == "weft-once");
}
