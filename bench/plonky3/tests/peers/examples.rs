//! Plonky3's own AIRs, and the configurations of its examples. Those are spelled out here without
//! the crate's help, as a program that already has a verifier would have them.

use p3_baby_bear::{BabyBear, Poseidon2BabyBear};
use p3_blake3_air::Blake3Air;
use p3_challenger::{DuplexChallenger, HashChallenger, SerializingChallenger32};
use p3_commit::ExtensionMmcs;
use p3_dft::Radix2DitParallel;
use p3_field::Field;
use p3_field::extension::BinomialExtensionField;
use p3_fri::{FriParameters, HidingFriPcs, TwoAdicFriPcs};
use p3_keccak::{Keccak256Hash, KeccakF, VECTOR_LEN};
use p3_keccak_air::KeccakAir;
use p3_koala_bear::{KoalaBear, Poseidon2KoalaBear};
use p3_merkle_tree::{MerkleTreeHidingMmcs, MerkleTreeMmcs};
use p3_symmetric::{
    CompressionFunctionFromHasher, PaddingFreeSponge, Permutation, SerializingHasher,
    TruncatedPermutation,
};
use p3_uni_stark::{StarkConfig, verify};
use rand::SeedableRng;
use rand::rngs::{SmallRng, StdRng};
use weft::{Config, Field as _, RoundConstants};
use weft_plonky3::airs::{BabyBearPoseidon2Air, Example, FibonacciAir, KoalaBearPoseidon2Air};

use crate::proofs::compare_single;
use crate::settings::{BabyKeccak, KoalaBlake3, any_runtime};

type Sponge = PaddingFreeSponge<KeccakF, 25, 17, 4>;
type KeccakChallenger<F> = SerializingChallenger32<F, HashChallenger<u8, Keccak256Hash, 32>>;

const CAP_HEIGHT: usize = 3;

/// Weft proves, and the verifier's own configuration accepts.
macro_rules! accepts {
    ($peer:expr, $config:expr, $air:ty) => {{
        let rng = &mut SmallRng::seed_from_u64(1);
        let (air, witness) =
            (<$air as Example<F>>::create(), <$air as Example<F>>::witness(256, rng));
        let config = $config.with_runtime(any_runtime(rng));
        let proof = weft::prove(&config, &air, &witness.trace, &witness.public_values).unwrap();
        verify(&$peer, &air, &proof, &witness.public_values).unwrap();
    }};
}

macro_rules! examples {
    ($name:ident, $field:ty, $poseidon2:ident, $poseidon2_air:ty) => {
        mod $name {
            use super::*;

            type F = $field;
            type Challenge = BinomialExtensionField<F, 4>;

            #[test]
            fn keccak_trees() {
                let (leaves, nodes) = keccak_hashes();
                let trees = MerkleTreeMmcs::<[F; VECTOR_LEN], [u64; VECTOR_LEN], _, _, 2, 4>::new(
                    leaves, nodes, CAP_HEIGHT,
                );
                let fri = FriParameters::new_benchmark(ExtensionMmcs::<F, Challenge, _>::new(
                    trees.clone(),
                ));
                let config = Config::new(&fri).with_cap_height(CAP_HEIGHT);
                let pcs =
                    TwoAdicFriPcs::<F, _, _, _>::new(Radix2DitParallel::<F>::default(), trees, fri);
                let challenger = KeccakChallenger::<F>::from_hasher(vec![], Keccak256Hash);
                accepts!(
                    StarkConfig::<_, Challenge, _>::new(pcs, challenger),
                    config,
                    $poseidon2_air
                );
            }

            #[test]
            fn poseidon2_trees() {
                let (rng, same_rng) =
                    (&mut SmallRng::seed_from_u64(1), &mut SmallRng::seed_from_u64(1));
                let narrow = $poseidon2::<16>::new_from_rng_128(rng);
                let wide = $poseidon2::<24>::new_from_rng_128(rng);
                type Packing = <F as Field>::Packing;
                let trees = MerkleTreeMmcs::<Packing, Packing, _, _, 2, 8>::new(
                    PaddingFreeSponge::<_, 24, 16, 8>::new(wide.clone()),
                    TruncatedPermutation::<_, 2, 8, 16>::new(narrow),
                    CAP_HEIGHT,
                );
                let fri_trees = ExtensionMmcs::<F, Challenge, _>::new(trees.clone());
                let fri = FriParameters::new_benchmark_high_arity(fri_trees);
                let pcs = TwoAdicFriPcs::<F, _, _, _>::new(
                    Radix2DitParallel::<F>::default(),
                    trees,
                    fri.clone(),
                );
                let challenger = DuplexChallenger::<F, _, 24, 16>::new(wide);
                let peer = StarkConfig::<_, Challenge, _>::new(pcs, challenger);
                let config = config_like(&peer, &fri)
                    .with_cap_height(CAP_HEIGHT)
                    .with_constants_16(RoundConstants::from_rng(same_rng))
                    .with_constants_24(RoundConstants::from_rng(same_rng));
                accepts!(peer, config, FibonacciAir);
            }
        }
    };
}

fn keccak_hashes() -> (SerializingHasher<Sponge>, CompressionFunctionFromHasher<Sponge, 2, 4>) {
    let sponge = Sponge::new(KeccakF);
    (SerializingHasher::new(sponge), CompressionFunctionFromHasher::new(sponge))
}

/// Stands in for the alias that a program has for its configuration.
fn config_like<SC: weft::Supported, Trees>(_: &SC, fri: &FriParameters<Trees>) -> Config<SC> {
    Config::new(fri)
}

examples!(babybear, BabyBear, Poseidon2BabyBear, BabyBearPoseidon2Air);
examples!(koalabear, KoalaBear, Poseidon2KoalaBear, KoalaBearPoseidon2Air);

#[test]
fn hiding_keccak_trees() {
    type F = BabyBear;
    type Challenge = BinomialExtensionField<F, 4>;
    let (leaves, nodes) = keccak_hashes();
    let trees = MerkleTreeHidingMmcs::<[F; VECTOR_LEN], [u64; VECTOR_LEN], _, _, _, 2, 4, 4>::new(
        leaves,
        nodes,
        0,
        StdRng::seed_from_u64(1),
    );
    let fri = FriParameters::new_benchmark_zk(ExtensionMmcs::<F, Challenge, _>::new(trees.clone()));
    let config = Config::new(&fri);
    let (dft, masks) = (Radix2DitParallel::<F>::default(), StdRng::seed_from_u64(2));
    let pcs = HidingFriPcs::<F, _, _, _, _>::new(dft, trees, fri, 4, masks);
    let challenger = KeccakChallenger::<F>::from_hasher(vec![], Keccak256Hash);
    accepts!(StarkConfig::<_, Challenge, _>::new(pcs, challenger), config, KeccakAir);
}

#[test]
fn the_standard_constants_are_plonky3s_defaults() {
    fn same<F: Field, const WIDTH: usize>(
        ours: impl Permutation<[F; WIDTH]>,
        theirs: impl Permutation<[F; WIDTH]>,
    ) {
        assert_eq!(ours.permute([F::ZERO; WIDTH]), theirs.permute([F::ZERO; WIDTH]));
    }
    let (narrow, wide) = (RoundConstants::standard(), RoundConstants::standard());
    same::<BabyBear, 16>(
        BabyBear::permutation_16(&narrow),
        p3_baby_bear::default_babybear_poseidon2_16(),
    );
    same::<BabyBear, 24>(
        BabyBear::permutation_24(&wide),
        p3_baby_bear::default_babybear_poseidon2_24(),
    );
    let (narrow, wide) = (RoundConstants::standard(), RoundConstants::standard());
    same::<KoalaBear, 16>(
        KoalaBear::permutation_16(&narrow),
        p3_koala_bear::default_koalabear_poseidon2_16(),
    );
    same::<KoalaBear, 24>(
        KoalaBear::permutation_24(&wide),
        p3_koala_bear::default_koalabear_poseidon2_24(),
    );
}

macro_rules! same_bytes {
    ($name:ident, $config:ty, $air:ty, $rows:literal) => {
        #[test]
        fn $name() {
            type F = p3_uni_stark::Val<$config>;
            let rng = &mut SmallRng::seed_from_u64(0);
            let config = Config::<$config>::new(&FriParameters::new_benchmark_high_arity(()));
            let (air, witness) = (<$air as Example<F>>::create(), <$air>::witness($rows, rng));
            compare_single(&config.with_runtime(any_runtime(rng)), &air, &witness);
        }
    };
}

same_bytes!(keccak_air, BabyKeccak, KeccakAir, 512);
same_bytes!(poseidon2_air, KoalaBlake3, KoalaBearPoseidon2Air, 256);
same_bytes!(blake3_air, KoalaBlake3, Blake3Air, 32);
