//! Weft's GKR gives Stwo's proofs, and each side accepts the other's.

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use std::time::Duration;
use stwo::core::channel::{Blake2sChannel, Channel};
use stwo::core::fields::m31::{M31, P};
use stwo::core::fields::qm31::SecureField;
use stwo::prover::backend::simd::SimdBackend;
use stwo::prover::backend::simd::m31::PackedM31;
use stwo::prover::backend::simd::qm31::PackedQM31;
use stwo::prover::lookups::gkr_prover::{Layer, prove_batch};
use stwo::prover::lookups::gkr_verifier::{Gate, GkrBatchProof, GkrMask, partially_verify_batch};
use stwo::prover::lookups::mle::Mle;
use stwo::prover::lookups::utils::UnivariatePoly;
use weft::stwo::{Instance, Kind, Prover, from_bytes, to_bytes};
use weft::{ErrorKind, Isa, Runtime, RuntimeOptions};
use weft_stwo::{KINDS, assert_same_artifact, assert_same_proof, layer_with, random_element};

type Layers = Vec<Layer<SimdBackend>>;

/// One for each ISA, and one whose workers get the smallest tiles.
fn provers() -> Vec<Prover> {
    let single = Isa::available().into_iter().map(|isa| (isa, Some(1), None));
    let spread = (Isa::Best, None, Some(Duration::from_nanos(1)));
    let prover = |(isa, cpus, grain)| {
        let options = RuntimeOptions { isa, cpus, grain, ..Default::default() };
        Prover::new(&Runtime::with_options(options).unwrap())
    };
    single.chain([spread]).map(prover).collect()
}

/// It has drawn since it last mixed.
fn channel_for(seed: u64) -> Blake2sChannel {
    let mut channel = Blake2sChannel::default();
    channel.mix_u64(seed);
    channel.draw_secure_felt();
    channel
}

fn random_layer(random: &mut SmallRng, kind: Kind, variables: u32) -> Layer<SimdBackend> {
    layer_with(Instance { kind, variables }, |_| random_element(random))
}

/// Stwo cannot prove two rows with multiplicities, but the same with wider numerators.
fn provable(layer: &Layer<SimdBackend>) -> Layer<SimdBackend> {
    match layer {
        Layer::LogUpMultiplicities { numerators, denominators } if layer.n_variables() == 1 => {
            let wide = numerators.as_slice().iter().map(|&base| SecureField::from(base));
            let denominators = denominators.clone();
            Layer::LogUpGeneric { numerators: Mle::new(wide.collect()), denominators }
        }
        _ => layer.clone(),
    }
}

fn gates(instances: &[Instance]) -> Vec<Gate> {
    let gate = |kind| if kind == Kind::GrandProduct { Gate::GrandProduct } else { Gate::LogUp };
    instances.iter().map(|own| gate(own.kind)).collect()
}

fn compare(provers: &[Prover], layers: &Layers, seed: u64) -> GkrBatchProof {
    let instances: Vec<_> = layers.iter().map(Instance::of).collect();
    println!("seed {seed}: {instances:?}");
    let mut channel = channel_for(seed);
    let (theirs, artifact) = prove_batch(&mut channel, layers.iter().map(provable).collect());
    let next_draw = channel.draw_secure_felt();

    let mut channel = channel_for(seed);
    let reduced = weft::stwo::partially_verify_batch(&instances, &theirs, &mut channel).unwrap();
    assert_same_artifact(&reduced, &artifact);
    assert_eq!(channel.draw_secure_felt(), next_draw);
    let bytes = to_bytes(&instances, &theirs).unwrap();
    assert_same_proof(&from_bytes(&instances, &bytes).unwrap(), &theirs);

    for prover in provers {
        let mut channel = channel_for(seed);
        let (ours, our_artifact) = prover.prove_batch(&mut channel, layers).unwrap();
        assert_same_proof(&ours, &theirs);
        assert_same_artifact(&our_artifact, &artifact);
        assert_eq!(channel.draw_secure_felt(), next_draw);
        let reduced = partially_verify_batch(gates(&instances), &ours, &mut channel_for(seed));
        assert_same_artifact(&reduced.unwrap(), &artifact);
    }
    theirs
}

#[test]
fn every_kind_from_the_smallest_size() {
    let (provers, mut random) = (provers(), SmallRng::seed_from_u64(1));
    for kind in KINDS {
        for variables in (1..=12).chain([15]) {
            compare(&provers, &vec![random_layer(&mut random, kind, variables)], variables.into());
        }
    }
}

#[test]
fn random_batches() {
    let provers = provers();
    for seed in 0..30 {
        let mut random = SmallRng::seed_from_u64(seed);
        let most = random.random_range(1..=13);
        let layers = (0..random.random_range(2..=7)).map(|_| {
            let (kind, variables) = (random.random_range(0..4), random.random_range(1..=most));
            random_layer(&mut random, KINDS[kind], variables)
        });
        compare(&provers, &layers.collect(), seed);
    }
}

/// Tables of zeros, of one value, or that depend on few variables, alone and beside smaller ones.
#[test]
fn degenerate_round_polynomials() {
    let provers = provers();
    let mut lengths = [false; 5];
    for seed in 0..48 {
        let mut random = SmallRng::seed_from_u64(seed);
        let few: Vec<_> = (0..128).map(|_| random_element(&mut random)).collect();
        let instance = Instance { kind: KINDS[seed as usize % 4], variables: 2 + seed as u32 % 5 };
        let element = |row: usize| match seed / 4 % 6 {
            0 => SecureField::default(),
            1 => few[0],
            2 => few[row % 4],
            3 => few[if row.is_multiple_of(2) { row } else { 1 }],
            4 => few[row] * M31((row % 2) as u32),
            _ => SecureField::from_m31_array([M31(P - 1); 4]),
        };
        let mut layers = vec![layer_with(instance, element)];
        layers.extend((seed >= 24).then(|| random_layer(&mut random, Kind::LogUpSingles, 1)));
        for sumcheck in compare(&provers, &layers, seed).sumcheck_proofs {
            sumcheck.round_polys.iter().for_each(|polynomial| lengths[polynomial.len()] = true);
        }
    }
    assert_eq!(lengths, [true; 5], "some number of coefficients never came up");
}

fn vector_of(word: u32) -> PackedQM31 {
    PackedQM31::from_packed_m31s([PackedM31::broadcast(M31(word)); 4])
}

#[test]
fn a_vector_may_hold_the_modulus_for_zero() {
    let (provers, mut random) = (provers(), SmallRng::seed_from_u64(2));
    for variables in [1, 2, 3, 8] {
        let mut layers: Layers =
            KINDS.map(|kind| random_layer(&mut random, kind, variables)).into();
        for layer in &mut layers {
            match layer {
                Layer::LogUpGeneric { numerators, .. } => numerators.data[0] = vector_of(P),
                Layer::LogUpMultiplicities { numerators, .. } if variables > 1 => {
                    numerators.data[0] = PackedM31::broadcast(M31(P));
                }
                Layer::GrandProduct(values)
                | Layer::LogUpMultiplicities { denominators: values, .. }
                | Layer::LogUpSingles { denominators: values } => values.data[0] = vector_of(P),
            }
        }
        compare(&provers, &layers, 0);
    }
}

#[test]
fn the_free_function_replaces_stwos() {
    let layers = vec![random_layer(&mut SmallRng::seed_from_u64(3), Kind::LogUpGeneric, 9)];
    let ours = weft::stwo::prove_batch(&mut channel_for(0), layers.clone());
    assert_same_proof(&ours.0, &prove_batch(&mut channel_for(0), layers).0);
}

#[test]
fn bad_inputs_are_refused() {
    let (prover, mut random) = (provers().remove(0), SmallRng::seed_from_u64(4));
    let mut column = |rows| Mle::new((0..rows).map(|_| random_element(&mut random)).collect());
    let [mut outside, mut short]: [Mle<SimdBackend, SecureField>; 2] = [column(256), column(256)];
    outside.data[9] = vector_of(P + 1);
    short.data.pop();
    let uneven = Layer::LogUpGeneric { numerators: column(4), denominators: column(8) };
    for (layers, cause) in [
        (vec![], "from 1 to"),
        (vec![Layer::GrandProduct(column(1))], "has 2^0 rows"),
        (vec![Layer::GrandProduct(column(2)), Layer::GrandProduct(outside)], "input 1 has a word"),
        (vec![Layer::GrandProduct(short)], "columns of input 0"),
        (vec![uneven], "columns of input 0"),
    ] {
        let mut channel = channel_for(0);
        let error = prover.prove_batch(&mut channel, &layers).err().unwrap();
        assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains(cause), "{error}");
        assert_eq!(channel.draw_secure_felt(), channel_for(0).draw_secure_felt());
    }
}

#[test]
fn altered_proofs_are_refused() {
    let mut random = SmallRng::seed_from_u64(5);
    let layers = vec![random_layer(&mut random, Kind::LogUpGeneric, 4)];
    let instances = [Instance::of(&layers[0])];
    let one = SecureField::from(M31(1));
    type Alteration<'a> = &'a dyn Fn(&mut GkrBatchProof);
    let alterations: [(Alteration, _); 8] = [
        (&|proof| proof.output_claims_by_instance[0][0] += one, ErrorKind::Rejected),
        (&|proof| proof.layer_masks_by_instance[0].swap(2, 3), ErrorKind::Rejected),
        (&|proof| proof.sumcheck_proofs[2].round_polys.reverse(), ErrorKind::Rejected),
        (&|proof| proof.output_claims_by_instance[0].push(one), ErrorKind::Invalid),
        (&|proof| proof.layer_masks_by_instance[0][1] = GkrMask::new(vec![]), ErrorKind::Invalid),
        (&|proof| proof.layer_masks_by_instance.clear(), ErrorKind::Invalid),
        (&|proof| proof.sumcheck_proofs.swap(1, 2), ErrorKind::Invalid),
        (
            &|proof| proof.sumcheck_proofs[1].round_polys[0] = UnivariatePoly::new(vec![one; 5]),
            ErrorKind::Invalid,
        ),
    ];
    for (alter, kind) in alterations {
        let mut proof = prove_batch(&mut channel_for(0), layers.clone()).0;
        alter(&mut proof);
        let verdict = weft::stwo::partially_verify_batch(&instances, &proof, &mut channel_for(0));
        assert_eq!(verdict.err().unwrap().kind(), kind);
    }
}
