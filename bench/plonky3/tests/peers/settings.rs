//! The configurations that the tests compile provers for, and random values for them.

use std::time::Duration;

use p3_baby_bear::BabyBear;
use p3_dft::Radix2Dit;
use p3_field::extension::{BinomialExtensionField, QuinticTrinomialExtensionField};
use p3_fri::FriParameters;
use p3_koala_bear::KoalaBear;
use p3_merkle_tree::MerkleTreeHidingMmcs;
use p3_symmetric::SerializingHasher;
use p3_uni_stark::StarkConfig;
use rand::rngs::{SmallRng, StdRng};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use weft::configs::{Blake3, Family, Hiding, Keccak, NarrowPoseidon2, Plain, Poseidon2};
use weft::supported::{
    Blake3Compression, ByteChallenger, Duplex24, HidingPcs, PlainPcs, Transcript,
};
use weft::{Config, Field, Isa, RoundConstants, Runtime, RuntimeOptions, Supported, sys};
use weft_plonky3::field::Prime;

pub type Quartic<F> = BinomialExtensionField<F, 4>;
type BabyBearQuintic = BinomialExtensionField<BabyBear, 5>;
type KoalaBearQuintic = QuinticTrinomialExtensionField<KoalaBear>;

// Each takes seconds to compile, so together they have every part, but not every combination.
pub type BabyKeccak = Plain<BabyBear, Keccak, Quartic<BabyBear>, Radix2Dit<BabyBear>>;
pub type BabyNarrow5 = Plain<BabyBear, NarrowPoseidon2, BabyBearQuintic, Radix2Dit<BabyBear>>;
pub type KoalaBlake3 = Plain<KoalaBear, Blake3, Quartic<KoalaBear>, Radix2Dit<KoalaBear>>;
pub type KoalaWide5 = Plain<KoalaBear, Poseidon2, KoalaBearQuintic, Radix2Dit<KoalaBear>>;
pub type HidingBabyKeccak = Hiding<BabyBear, Keccak, Quartic<BabyBear>, Radix2Dit<BabyBear>>;

type NarrowTrees = <NarrowPoseidon2 as Family<BabyBear>>::Trees;
pub type BabyMixed = StarkConfig<
    PlainPcs<BabyBear, Quartic<BabyBear>, Radix2Dit<BabyBear>, NarrowTrees>,
    Quartic<BabyBear>,
    Duplex24<BabyBear>,
>;

type Blake3Leaves = SerializingHasher<p3_blake3::Blake3>;
type SevenSalts =
    MerkleTreeHidingMmcs<KoalaBear, u8, Blake3Leaves, Blake3Compression, StdRng, 2, 32, 7>;
pub type HidingKoala5 = StarkConfig<
    HidingPcs<KoalaBear, KoalaBearQuintic, Radix2Dit<KoalaBear>, SevenSalts, StdRng>,
    KoalaBearQuintic,
    ByteChallenger<KoalaBear, p3_blake3::Blake3>,
>;

pub const HASHES: [sys::weft_hash; 4] =
    [sys::WEFT_BLAKE3, sys::WEFT_KECCAK, sys::WEFT_POSEIDON2_16, sys::WEFT_POSEIDON2_24];

/// Half of the time all cores, and otherwise one core with any ISA. A fine grain has even small
/// graphs cut into tiles and dispatched.
pub fn any_runtime(rng: &mut SmallRng) -> Runtime {
    let (cpus, isa) = match rng.random() {
        true => (None, Isa::Best),
        false => (Some(1), *Isa::available().choose(rng).unwrap()),
    };
    let grain = rng.random::<bool>().then_some(Duration::from_micros(1));
    println!("cpus {cpus:?}, {isa:?}, grain {grain:?}");
    let options = RuntimeOptions { cpus, gpus: Some(0), isa, grain, ..Default::default() };
    Runtime::with_options(options).unwrap()
}

/// The standard ones, or random ones.
pub fn any_constants<F: Prime, const WIDTH: usize>(rng: &mut SmallRng) -> RoundConstants<F, WIDTH> {
    if rng.random() {
        return RoundConstants::standard();
    }
    let rounds = unsafe { (*sys::weft_poseidon2_describe(F::ID, WIDTH as u32)).partial_rounds };
    let [initial, terminal] =
        [(); 2].map(|()| [(); 4].map(|()| [(); WIDTH].map(|()| F::draw(rng))));
    RoundConstants::new(initial, &F::draw_many(rng, rounds as usize), terminal).unwrap()
}

pub fn any_grinding(rng: &mut SmallRng, most: i32) -> usize {
    rng.random_range(-most / 2..=most).max(0) as usize
}

/// For tables of at least 2^`log_shortest` rows.
pub fn any_fri(rng: &mut SmallRng, log_shortest: usize, most_grinding: i32) -> FriParameters<()> {
    FriParameters {
        log_blowup: *[1, 1, 1, 2, 2, 3, 4].choose(rng).unwrap(),
        max_log_arity: *[1, 2, 3, 3, 4, 5, 8].choose(rng).unwrap(),
        log_final_poly_len: rng.random_range(-2..log_shortest.max(1) as i32).max(0) as usize,
        num_queries: rng.random_range(1..=20),
        batch_proof_of_work_bits: any_grinding(rng, most_grinding),
        commit_proof_of_work_bits: any_grinding(rng, most_grinding),
        query_proof_of_work_bits: any_grinding(rng, most_grinding),
        mmcs: (),
    }
}

/// What a transcript is seeded with.
pub trait Item: Sized {
    fn of_words(words: &[u32]) -> Vec<Self>;
}

impl Item for u8 {
    fn of_words(words: &[u32]) -> Vec<Self> {
        words.iter().copied().flat_map(u32::to_le_bytes).collect()
    }
}

impl Item for BabyBear {
    fn of_words(words: &[u32]) -> Vec<Self> {
        words.iter().copied().map(Self::new).collect()
    }
}

impl Item for KoalaBear {
    fn of_words(words: &[u32]) -> Vec<Self> {
        words.iter().copied().map(Self::new).collect()
    }
}

pub trait Tested:
    Supported<Field: Prime, Transcript: Transcript<<Self as Supported>::Field, Item: Item>>
{
}
impl<SC: Supported<Field: Prime, Transcript: Transcript<SC::Field, Item: Item>>> Tested for SC {}

pub fn case_rng<SC: Supported>(case: usize) -> SmallRng {
    println!("case {case}");
    SmallRng::seed_from_u64(
        u64::from(SC::Field::ID << 8 | SC::Transcript::HASH) << 32 | case as u64,
    )
}

/// With any values that suit these heights.
pub fn any_config<SC: Tested>(rng: &mut SmallRng, log_heights: &[usize]) -> Config<SC> {
    let log_shortest = *log_heights.iter().min().unwrap();
    let fri = any_fri(rng, log_shortest, 6);
    let highest_cap = if log_heights.len() > 1 { log_shortest + fri.log_blowup } else { 16 };
    let cap_height = highest_cap.min(*[0, 0, 1, 2, 3, 5, 16].choose(rng).unwrap());
    let seed: Vec<u32> = (0..rng.random_range(-9..20)).map(|_| rng.random::<u32>() >> 2).collect();
    println!("2^{log_heights:?} rows, cap height {cap_height}, {fri:?}");
    let config = Config::<SC>::new(&fri)
        .with_cap_height(cap_height)
        .with_ood_proof_of_work_bits(any_grinding(rng, 6))
        .with_lookup_proof_of_work_bits(any_grinding(rng, 6))
        .with_constants_16(any_constants(rng))
        .with_constants_24(any_constants(rng))
        .with_seed(&Item::of_words(&seed))
        .with_runtime(any_runtime(rng));
    match config.plonky3().is_zk() {
        0 => config,
        _ => config.with_random_codewords(rng.random_range(5..=7)),
    }
}
