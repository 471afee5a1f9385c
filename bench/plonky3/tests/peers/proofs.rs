//! Each side accepts the other's proofs, and the bytes are the same.

use p3_air::Air as Constraints;
use p3_baby_bear::BabyBear;
use p3_blake3_air::Blake3Air;
use p3_keccak_air::KeccakAir;
use p3_koala_bear::KoalaBear;
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use p3_uni_stark::VerifierConstraintFolder;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use weft_plonky3::airs::{
    BabyBearPoseidon2Air, Example, FibonacciAir, KoalaBearPoseidon2Air, Witness,
};
use weft_plonky3::circuit::Circuit;
use weft_plonky3::field::{Prime, canonical, montgomery};
use weft_plonky3::peer;
use weft_plonky3::weft::hash::Hash;
use weft_plonky3::weft::stark::{Air, Encoded, Layout, Parameters, Prover, Seed};
use weft_plonky3::weft::{AUTO, BEST_ISA, DEFAULT_GRAIN, REJECTED, Runtime, available_isas};

use crate::configs::{Blake3Config, HASHES, Permutations, blake3_config, plonky3};
use crate::for_both_fields;
use crate::random_air::random_air;

/// Half of the time all cores, and otherwise one core with any ISA. A fine grain has even small
/// graphs cut into tiles and dispatched.
pub fn any_runtime(rng: &mut SmallRng) -> Runtime {
    let (cpus, isa) =
        if rng.random() { (AUTO, BEST_ISA) } else { (1, *available_isas().choose(rng).unwrap()) };
    let grain = *[DEFAULT_GRAIN, 1e-6].choose(rng).unwrap();
    println!("cpus {cpus}, ISA {isa}, grain {grain}");
    Runtime::new(cpus, isa, grain)
}

pub fn laid_out<F: Prime>(trace: &RowMajorMatrix<F>, layout: Layout) -> Vec<u32> {
    let trace = if layout.column_major { &trace.transpose() } else { trace };
    if layout.montgomery { montgomery(&trace.values).to_vec() } else { canonical(&trace.values) }
}

/// What a comparison leaves to check further.
struct Agreed<'a> {
    bytes: Vec<u8>,
    resolved: Parameters<'a>,
    seed: Vec<u8>,
}

/// Without a seed, Weft uses its default one.
fn compare<'a, F: Prime>(
    (circuit, witness): (&Circuit<F>, &Witness<F>),
    parameters: Parameters<'a>,
    permutations: &'a Permutations<F>,
    seed: Option<&'a [u8]>,
    rng: &mut SmallRng,
) -> Agreed<'a> {
    let parameters = Parameters {
        constants: permutations.constants(),
        seed: seed.map_or(Seed::DEFAULT, Seed::of),
        ..parameters
    };
    let (air, rows) = (Air::parse(&circuit.to_string()), witness.trace.height());
    let mut resolved = parameters;
    air.resolve(&mut resolved, rows).unwrap();
    let seed = seed.map_or_else(|| air.default_seed(&resolved).unwrap().to_vec(), <[u8]>::to_vec);
    let layout = Layout { column_major: rng.random(), montgomery: rng.random() };
    println!("{rows} rows, {layout:?}, {resolved:?}");

    let peer = plonky3(&resolved, permutations, &seed);
    let theirs = peer.prove(circuit, witness.clone());
    let mut public_values = canonical(&witness.public_values);
    air.verify(Encoded::Bare(&theirs), &public_values, &parameters)
        .expect("Weft accepts Plonky3's proof");

    let runtime = any_runtime(rng);
    let prover = Prover::new(&runtime, &air, rows, layout, &parameters).unwrap();
    let ours = prover.prove(&laid_out(&witness.trace, layout), &public_values).unwrap();
    let difference = ours.bare().iter().zip(&theirs).position(|(ours, theirs)| ours != theirs);
    assert_eq!(difference, None, "the first of {} bytes that differs", theirs.len());
    assert_eq!(ours.bare().len(), theirs.len());
    peer.verify(circuit, ours.bare(), &witness.public_values)
        .expect("Plonky3 accepts Weft's proof");
    air.verify(Encoded::File(ours.file()), &public_values, &parameters)
        .expect("Weft accepts its own proof");

    if let Some(value) = public_values.last_mut() {
        *value = (*value + 1) % F::ORDER_U32;
        let verdict = air.verify(Encoded::Bare(&theirs), &public_values, &parameters);
        // The columns of one row are constants, whose proof may hold for any challenges.
        assert!(rows == 1 || verdict.is_err_and(|error| error.status == REJECTED));
    }
    Agreed { bytes: theirs, resolved, seed }
}

/// Trees and transcript.
const HASH_PAIRS: [(Hash, Hash); 5] = [
    (Hash::Blake3, Hash::Blake3),
    (Hash::Poseidon2Width16, Hash::Poseidon2Width16),
    (Hash::Poseidon2Width16, Hash::Poseidon2Width24),
    (Hash::Poseidon2Width24, Hash::Poseidon2Width16),
    (Hash::Poseidon2Width24, Hash::Poseidon2Width24),
];

pub fn random_parameters(
    rng: &mut SmallRng,
    log_rows: i32,
    most_grinding: i32,
) -> Parameters<'static> {
    let mut grinding = || rng.random_range(-most_grinding / 2..=most_grinding).max(0);
    Parameters {
        security: 0,
        ood_grinding: grinding(),
        batch_grinding: grinding(),
        commit_grinding: grinding(),
        query_grinding: grinding(),
        extension_degree: rng.random_range(4..=5),
        log_blowup: *[1, 1, 1, 2, 2, 3, 4].choose(rng).unwrap(),
        max_log_arity: *[1, 2, 3, 3, 4, 5, 8].choose(rng).unwrap(),
        log_final_length: rng.random_range(-2..log_rows.max(1)).max(0),
        cap_height: *[0, 0, 1, 2, 3, 5, 16].choose(rng).unwrap(),
        queries: rng.random_range(1..=20),
        ..Parameters::default()
    }
}

fn random_airs<F: Prime>() {
    // The periods are coprime, so every degree meets every pair of hashes with all four variants
    // of the round constants, and every height meets every degree.
    for case in 0..3 * (9 * 5 * 4) {
        let rng = &mut SmallRng::seed_from_u64(2 * case + u64::from(F::ID));
        let (hash, transcript) = HASH_PAIRS[case as usize % 5];
        let log_rows = case as i32 % 11;
        let (circuit, witness) = random_air::<F>(rng, 1 << log_rows, 1 + case % 9);
        println!("case {case}:\n{circuit}");
        let parameters = Parameters {
            hash,
            transcript: transcript as i32,
            ..random_parameters(rng, log_rows, 6)
        };
        let length = rng.random_range(1..20);
        let words = canonical(&F::draw_many(rng, length));
        let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        let seed = [None, Some(&[][..]), Some(&bytes[..])][rng.random_range(0..3)];
        compare((&circuit, &witness), parameters, &Permutations::new(case % 4, rng), seed, rng);
    }
}

/// Tall enough to be cut into tiles and spread over the workers.
fn tall_random_airs<F: Prime>() {
    let shapes = [(18, 2, 1), (16, 3, 1), (14, 5, 1), (17, 3, 2), (13, 9, 2), (15, 4, 3)];
    for (case, (log_rows, degree, log_blowup)) in shapes.into_iter().enumerate() {
        let rng = &mut SmallRng::seed_from_u64(1000 + 2 * case as u64 + u64::from(F::ID));
        let (circuit, witness) = random_air::<F>(rng, 1 << log_rows, degree);
        println!("case {case}:\n{circuit}");
        let parameters = Parameters {
            hash: HASHES[case % 3],
            log_blowup,
            ..random_parameters(rng, log_rows, 10)
        };
        compare((&circuit, &witness), parameters, &Permutations::new(0, rng), None, rng);
    }
}

for_both_fields!(random_airs, tall_random_airs);

/// Weft chooses the parameters. With BLAKE3 the AIR's own code checks the proof too, which shows
/// that exporting it lost nothing.
fn example<F: Prime, A>(rows: usize)
where
    A: Example<F> + for<'a> Constraints<VerifierConstraintFolder<'a, Blake3Config<F, F::Quartic>>>,
{
    let rng = &mut SmallRng::seed_from_u64(F::ID.into());
    let (air, witness) = (A::create(), A::witness(rows, rng));
    let (circuit, permutations) = (Circuit::record(&air), Permutations::new(0, rng));
    for hash in HASHES {
        let parameters = Parameters { hash, ..Parameters::default() };
        let agreed = compare((&circuit, &witness), parameters, &permutations, None, rng);
        if hash == Hash::Blake3 {
            let config = blake3_config::<F, F::Quartic>(&agreed.resolved, &agreed.seed);
            peer::verify(&config, &air, &agreed.bytes, &witness.public_values).unwrap();
        }
    }
}

#[test]
fn keccak_air() {
    example::<BabyBear, KeccakAir>(512);
    example::<KoalaBear, KeccakAir>(512);
}

#[test]
fn poseidon2_air() {
    example::<BabyBear, BabyBearPoseidon2Air>(256);
    example::<KoalaBear, KoalaBearPoseidon2Air>(256);
}

#[test]
fn blake3_air() {
    example::<BabyBear, Blake3Air>(32);
    example::<KoalaBear, Blake3Air>(32);
}

#[test]
fn fibonacci_air() {
    example::<BabyBear, FibonacciAir>(1 << 10);
    example::<KoalaBear, FibonacciAir>(1 << 10);
}
