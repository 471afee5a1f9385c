//! A process that holds one prover. For each seed on its input it generates a trace, proves and
//! verifies, and writes a line of measurements.

use std::time::Instant;

use p3_baby_bear::BabyBear;
use p3_blake3::Blake3;
use p3_fri::FriParameters;
use p3_keccak::{Keccak256Hash, KeccakF, VECTOR_LEN};
use p3_keccak_air::KeccakAir;
use p3_merkle_tree::MerkleTreeMmcs;
use p3_sha256::{Sha256, Sha256Compress};
use p3_symmetric::{CompressionFunctionFromHasher, PaddingFreeSponge, SerializingHasher};
use rand::SeedableRng;
use rand::rngs::SmallRng;
use weft_plonky3::airs::{BabyBearPoseidon2Air, Example, FibonacciAir, Witness};
use weft_plonky3::circuit::Circuit;
use weft_plonky3::field::{Prime, canonical, montgomery};
use weft_plonky3::peer::{
    self, Blake3Trees, ByteChallenger, ByteTrees, Config, Duplex16, Duplex24, Peer, Poseidon2Trees,
    Sponge16, Sponge24,
};
use weft_plonky3::weft::hash::{Hash, RoundConstants};
use weft_plonky3::weft::stark::{Air, Encoded, Layout, Parameters, Prover, Seed};
use weft_plonky3::weft::{AUTO, BEST_ISA, DEFAULT_GRAIN, Runtime};

use crate::dft::AnyDft;
use crate::statistics::median;

type F = BabyBear;

pub const TREES: [&str; 5] = ["BLAKE3", "Keccak", "SHA-256", "Poseidon2-16", "Poseidon2-24"];

/// As in Plonky3's examples.
const CAP_HEIGHT: usize = 3;

const VERIFICATIONS: usize = 5;

/// What both sides prove with.
fn parameters(hash: Hash) -> Parameters<'static> {
    let preset = FriParameters::new_benchmark_high_arity(());
    Parameters {
        security: 0,
        hash,
        transcript: AUTO,
        extension_degree: 4,
        log_blowup: preset.log_blowup as i32,
        max_log_arity: preset.max_log_arity as i32,
        log_final_length: preset.log_final_poly_len as i32,
        cap_height: CAP_HEIGHT as i32,
        queries: preset.num_queries as i32,
        ood_grinding: 0,
        batch_grinding: preset.batch_proof_of_work_bits as i32,
        commit_grinding: preset.commit_proof_of_work_bits as i32,
        query_grinding: preset.query_proof_of_work_bits as i32,
        constants: RoundConstants::default(),
        seed: Seed::DEFAULT,
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed().as_secs_f64())
}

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

fn requests<A: Example<F>>(rows: usize) -> impl Iterator<Item = Witness<F>> {
    std::io::stdin().lines().map(move |line| {
        let seed = line.expect("a request").parse().expect("a seed");
        A::witness(rows, &mut SmallRng::seed_from_u64(seed))
    })
}

fn serve_weft<A: Example<F>>(rows: usize, trees: &str, cpus: i32) {
    let parameters = parameters(match trees {
        "BLAKE3" => Hash::Blake3,
        "Poseidon2-24" => Hash::Poseidon2Width24,
        _ => panic!("Weft is not timed with {trees} trees"),
    });
    let air = Air::parse(&Circuit::record(&A::create()).to_string());
    let runtime = Runtime::new(cpus, BEST_ISA, DEFAULT_GRAIN);
    let layout = Layout { column_major: false, montgomery: true };
    let prover = Prover::new(&runtime, &air, rows, layout, &parameters).expect("Weft plans");
    for witness in requests::<A>(rows) {
        let trace = montgomery(&witness.trace.values);
        let public_values = canonical(&witness.public_values);
        let (proof, seconds) = timed(|| prover.prove(trace, &public_values).expect("Weft proves"));
        report(seconds, size_of_val(trace), || {
            let verdict = air.verify(Encoded::File(proof.file()), &public_values, &parameters);
            verdict.expect("Weft accepts its proof");
        });
    }
}

type Timed<Trees, Challenger> = Config<F, <F as Prime>::Quartic, AnyDft, Trees, Challenger>;

fn timed_config<Trees: Clone, Challenger: Clone>(
    dft: &str,
    trees: Trees,
    challenger: Challenger,
) -> Box<Timed<Trees, Challenger>> {
    let parameters = parameters(Hash::Blake3);
    Box::new(peer::config(&parameters, AnyDft::named(dft), trees, challenger))
}

type KeccakSponge = PaddingFreeSponge<KeccakF, 25, 17, 4>;
type KeccakTrees = MerkleTreeMmcs<
    [F; VECTOR_LEN],
    [u64; VECTOR_LEN],
    SerializingHasher<KeccakSponge>,
    CompressionFunctionFromHasher<KeccakSponge, 2, 4>,
    2,
    4,
>;
type Sha256Trees = ByteTrees<F, Sha256, Sha256Compress>;

/// Every tree hashes several rows at a time: Keccak and Poseidon2 through packed types, BLAKE3 and
/// SHA-256 through their batched hashers.
fn serve_plonky3<A: Example<F>>(rows: usize, trees: &str, dft: &str)
where
    Timed<Blake3Trees<F>, ByteChallenger<F, Blake3>>: Peer<F, A>,
    Timed<KeccakTrees, ByteChallenger<F, Keccak256Hash>>: Peer<F, A>,
    Timed<Sha256Trees, ByteChallenger<F, Sha256>>: Peer<F, A>,
    Timed<Poseidon2Trees<F, Sponge16<F>>, Duplex16<F>>: Peer<F, A>,
    Timed<Poseidon2Trees<F, Sponge24<F>>, Duplex24<F>>: Peer<F, A>,
{
    let narrow = F::permutation_16(&F::standard_16());
    let wide = F::permutation_24(&F::standard_24());
    let config: Box<dyn Peer<F, A>> = match trees {
        "BLAKE3" => {
            let challenger = ByteChallenger::<F, _>::from_hasher(vec![], Blake3);
            timed_config(dft, peer::blake3_trees::<F>(CAP_HEIGHT), challenger)
        }
        "Keccak" => {
            let sponge = KeccakSponge::new(KeccakF);
            let compress = CompressionFunctionFromHasher::new(sponge);
            let trees = KeccakTrees::new(SerializingHasher::new(sponge), compress, CAP_HEIGHT);
            timed_config(dft, trees, ByteChallenger::<F, _>::from_hasher(vec![], Keccak256Hash))
        }
        "SHA-256" => {
            let trees =
                Sha256Trees::new(SerializingHasher::new(Sha256), Sha256Compress, CAP_HEIGHT);
            timed_config(dft, trees, ByteChallenger::<F, _>::from_hasher(vec![], Sha256))
        }
        "Poseidon2-16" => {
            let sponge = Sponge16::<F>::new(narrow.clone());
            let trees = peer::poseidon2_trees::<F, _>(sponge, narrow.clone(), CAP_HEIGHT);
            timed_config(dft, trees, Duplex16::<F>::new(narrow))
        }
        "Poseidon2-24" => {
            let sponge = Sponge24::<F>::new(wide.clone());
            let trees = peer::poseidon2_trees::<F, _>(sponge, narrow, CAP_HEIGHT);
            timed_config(dft, trees, Duplex24::<F>::new(wide))
        }
        _ => panic!("there are no {trees} trees"),
    };
    let air = A::create();
    for witness in requests::<A>(rows) {
        let public_values = witness.public_values.clone();
        let (proof, seconds) = timed(|| config.prove(&air, witness));
        // The prover takes the trace over and extends it in place, so the caller keeps nothing.
        report(seconds, 0, || {
            let verdict = config.verify(&air, &proof, &public_values);
            verdict.expect("Plonky3 accepts its proof");
        });
    }
}

/// The arguments are `AIR ROWS weft TREES CPUS` or `AIR ROWS plonky3 TREES DFT`.
pub fn serve(arguments: &[&str]) {
    let &[air, rows, side, trees, last] = arguments else {
        panic!("a worker takes five arguments");
    };
    let rows = rows.parse().expect("a height");
    let cpus = || last.parse().expect("a number of CPUs");
    match (side, air) {
        ("weft", "keccak") => serve_weft::<KeccakAir>(rows, trees, cpus()),
        ("weft", "poseidon2") => serve_weft::<BabyBearPoseidon2Air>(rows, trees, cpus()),
        ("weft", "fibonacci") => serve_weft::<FibonacciAir>(rows, trees, cpus()),
        ("plonky3", "keccak") => serve_plonky3::<KeccakAir>(rows, trees, last),
        ("plonky3", "poseidon2") => serve_plonky3::<BabyBearPoseidon2Air>(rows, trees, last),
        ("plonky3", "fibonacci") => serve_plonky3::<FibonacciAir>(rows, trees, last),
        _ => panic!("{side} has no AIR named {air}"),
    }
}
