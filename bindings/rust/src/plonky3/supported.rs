//! Which of Plonky3's configurations Weft proves for, part by part. The types of a configuration
//! give its field, extension, hashes and whether it hides; any DFT, packing and generator will do.

use p3_baby_bear::BabyBear;
use p3_blake3::Blake3;
use p3_challenger::{CanObserve, DuplexChallenger, HashChallenger, SerializingChallenger32};
use p3_commit::ExtensionMmcs;
use p3_field::extension::{BinomialExtensionField, QuinticTrinomialExtensionField};
use p3_fri::{FriParameters, HidingFriPcs, TwoAdicFriPcs};
use p3_keccak::{Keccak256Hash, KeccakF};
use p3_koala_bear::KoalaBear;
use p3_merkle_tree::{MerkleTreeHidingMmcs, MerkleTreeMmcs};
use p3_symmetric::{
    CompressionFunctionFromHasher, PaddingFreeSponge, SerializingHasher, TruncatedPermutation,
};
use p3_uni_stark::{StarkConfig, StarkGenericConfig};
use rand::SeedableRng;

use super::{Field, RoundConstants};
use crate::sys;

/// What a [`Config`](super::Config) holds, besides what its type says.
#[derive(Clone)]
pub struct Settings<F> {
    pub(super) fri: FriParameters<()>,
    pub(super) cap_height: usize,
    pub(super) ood_grinding: usize,
    pub(super) lookup_grinding: usize,
    pub(super) random_codewords: usize,
    pub(super) narrow: RoundConstants<F, 16>,
    pub(super) wide: RoundConstants<F, 24>,
    /// Bytes, or for a duplex canonical elements as little-endian words.
    pub(super) seed: Vec<u8>,
}

#[diagnostic::on_unimplemented(message = "Weft has extensions of degree 4 and 5, not `{Self}`")]
pub trait Extension<F>: Clone {}

impl Extension<BabyBear> for BinomialExtensionField<BabyBear, 4> {}
impl Extension<BabyBear> for BinomialExtensionField<BabyBear, 5> {}
impl Extension<KoalaBear> for BinomialExtensionField<KoalaBear, 4> {}
impl Extension<KoalaBear> for QuinticTrinomialExtensionField<KoalaBear> {}

/// The hasher of a tree's leaves, paired with the compression of its nodes.
#[diagnostic::on_unimplemented(
    message = "Weft has BLAKE3, Keccak and Poseidon2 trees, not `{Self}`"
)]
pub trait Hashing<F> {
    const HASH: sys::weft_hash;
    fn build(settings: &Settings<F>) -> Self;
}

pub type Blake3Compression = CompressionFunctionFromHasher<Blake3, 2, 32>;
pub type KeccakSponge = PaddingFreeSponge<KeccakF, 25, 17, 4>;
pub type KeccakCompression = CompressionFunctionFromHasher<KeccakSponge, 2, 4>;
pub type Sponge16<F> = PaddingFreeSponge<<F as Field>::Permutation16, 16, 8, 8>;
pub type Sponge24<F> = PaddingFreeSponge<<F as Field>::Permutation24, 24, 16, 8>;
pub type Poseidon2Compression<F> = TruncatedPermutation<<F as Field>::Permutation16, 2, 8, 16>;

impl<F> Hashing<F> for (SerializingHasher<Blake3>, Blake3Compression) {
    const HASH: sys::weft_hash = sys::WEFT_BLAKE3;

    fn build(_: &Settings<F>) -> Self {
        (SerializingHasher::new(Blake3), Blake3Compression::new(Blake3))
    }
}

impl<F> Hashing<F> for (SerializingHasher<KeccakSponge>, KeccakCompression) {
    const HASH: sys::weft_hash = sys::WEFT_KECCAK;

    fn build(_: &Settings<F>) -> Self {
        let sponge = KeccakSponge::new(KeccakF);
        (SerializingHasher::new(sponge), KeccakCompression::new(sponge))
    }
}

impl<F: Field> Hashing<F> for (Sponge16<F>, Poseidon2Compression<F>) {
    const HASH: sys::weft_hash = sys::WEFT_POSEIDON2_16;

    fn build(settings: &Settings<F>) -> Self {
        let narrow = F::permutation_16(&settings.narrow);
        (PaddingFreeSponge::new(narrow.clone()), TruncatedPermutation::new(narrow))
    }
}

impl<F: Field> Hashing<F> for (Sponge24<F>, Poseidon2Compression<F>) {
    const HASH: sys::weft_hash = sys::WEFT_POSEIDON2_24;

    fn build(settings: &Settings<F>) -> Self {
        (
            PaddingFreeSponge::new(F::permutation_24(&settings.wide)),
            TruncatedPermutation::new(F::permutation_16(&settings.narrow)),
        )
    }
}

/// What seeds a transcript: bytes, or field elements for a duplex.
pub trait SeedItem: Copy {
    fn append_to(self, seed: &mut Vec<u8>);
}

impl SeedItem for u8 {
    fn append_to(self, seed: &mut Vec<u8>) {
        seed.push(self);
    }
}

impl<F: Field> SeedItem for F {
    fn append_to(self, seed: &mut Vec<u8>) {
        seed.extend(self.as_canonical_u32().to_le_bytes());
    }
}

#[diagnostic::on_unimplemented(
    message = "Weft has BLAKE3, Keccak-256 and Poseidon2 challengers, not `{Self}`"
)]
pub trait Transcript<F>: Clone {
    const HASH: sys::weft_hash;
    type Item: SeedItem;
    fn build(settings: &Settings<F>) -> Self;
}

pub type ByteChallenger<F, Hash> = SerializingChallenger32<F, HashChallenger<u8, Hash, 32>>;
pub type Duplex16<F> = DuplexChallenger<F, <F as Field>::Permutation16, 16, 8>;
pub type Duplex24<F> = DuplexChallenger<F, <F as Field>::Permutation24, 24, 16>;

impl<F: Field> Transcript<F> for ByteChallenger<F, Blake3> {
    const HASH: sys::weft_hash = sys::WEFT_BLAKE3;
    type Item = u8;

    fn build(settings: &Settings<F>) -> Self {
        Self::from_hasher(settings.seed.clone(), Blake3)
    }
}

impl<F: Field> Transcript<F> for ByteChallenger<F, Keccak256Hash> {
    const HASH: sys::weft_hash = sys::WEFT_KECCAK;
    type Item = u8;

    fn build(settings: &Settings<F>) -> Self {
        Self::from_hasher(settings.seed.clone(), Keccak256Hash)
    }
}

fn seeded<F: Field, Duplex: CanObserve<F>>(mut duplex: Duplex, settings: &Settings<F>) -> Duplex {
    for &word in settings.seed.as_chunks().0 {
        duplex.observe(F::from_u32(u32::from_le_bytes(word)));
    }
    duplex
}

impl<F: Field> Transcript<F> for Duplex16<F> {
    const HASH: sys::weft_hash = sys::WEFT_POSEIDON2_16;
    type Item = F;

    fn build(settings: &Settings<F>) -> Self {
        seeded(Self::new(F::permutation_16(&settings.narrow)), settings)
    }
}

impl<F: Field> Transcript<F> for Duplex24<F> {
    const HASH: sys::weft_hash = sys::WEFT_POSEIDON2_24;
    type Item = F;

    fn build(settings: &Settings<F>) -> Self {
        seeded(Self::new(F::permutation_24(&settings.wide)), settings)
    }
}

#[diagnostic::on_unimplemented(
    message = "Weft does not have the commitment scheme `{Self}`",
    note = "it has TwoAdicFriPcs over MerkleTreeMmcs, and HidingFriPcs over MerkleTreeHidingMmcs, \
            each with binary trees, and the same ones for the inputs and for FRI"
)]
pub trait Scheme<Challenge>: Clone {
    type Field: Field;
    type Dft: Default;
    const HASH: sys::weft_hash;
    const SALTS: usize;
    fn build(settings: &Settings<Self::Field>, dft: Self::Dft) -> Self;
}

pub(super) fn with_trees<Old, New>(fri: &FriParameters<Old>, mmcs: New) -> FriParameters<New> {
    FriParameters {
        log_blowup: fri.log_blowup,
        log_final_poly_len: fri.log_final_poly_len,
        max_log_arity: fri.max_log_arity,
        num_queries: fri.num_queries,
        batch_proof_of_work_bits: fri.batch_proof_of_work_bits,
        commit_proof_of_work_bits: fri.commit_proof_of_work_bits,
        query_proof_of_work_bits: fri.query_proof_of_work_bits,
        mmcs,
    }
}

pub type PlainPcs<F, Challenge, Dft, Trees> =
    TwoAdicFriPcs<F, Dft, Trees, ExtensionMmcs<F, Challenge, Trees>>;
pub type HidingPcs<F, Challenge, Dft, Trees, Masks> =
    HidingFriPcs<F, Dft, Trees, ExtensionMmcs<F, Challenge, Trees>, Masks>;

impl<F, Challenge, Dft, Values, Words, Leaves, Nodes, const DIGEST: usize> Scheme<Challenge>
    for PlainPcs<F, Challenge, Dft, MerkleTreeMmcs<Values, Words, Leaves, Nodes, 2, DIGEST>>
where
    Self: Clone,
    F: Field,
    Challenge: Extension<F>,
    Dft: Default,
    (Leaves, Nodes): Hashing<F>,
{
    type Field = F;
    type Dft = Dft;
    const HASH: sys::weft_hash = <(Leaves, Nodes)>::HASH;
    const SALTS: usize = 0;

    fn build(settings: &Settings<F>, dft: Dft) -> Self {
        let trees = || {
            let (leaves, nodes) = Hashing::build(settings);
            MerkleTreeMmcs::new(leaves, nodes, settings.cap_height)
        };
        Self::new(dft, trees(), with_trees(&settings.fri, ExtensionMmcs::new(trees())))
    }
}

impl<
    F,
    Challenge,
    Dft,
    Values,
    Words,
    Leaves,
    Nodes,
    Salts,
    Masks,
    const DIGEST: usize,
    const SALTS: usize,
> Scheme<Challenge>
    for HidingPcs<
        F,
        Challenge,
        Dft,
        MerkleTreeHidingMmcs<Values, Words, Leaves, Nodes, Salts, 2, DIGEST, SALTS>,
        Masks,
    >
where
    Self: Clone,
    F: Field,
    Challenge: Extension<F>,
    Dft: Default,
    (Leaves, Nodes): Hashing<F>,
    Salts: SeedableRng,
    Masks: SeedableRng,
{
    type Field = F;
    type Dft = Dft;
    const HASH: sys::weft_hash = <(Leaves, Nodes)>::HASH;
    const SALTS: usize = SALTS;

    fn build(settings: &Settings<F>, dft: Dft) -> Self {
        let trees = || {
            let (leaves, nodes) = Hashing::build(settings);
            MerkleTreeHidingMmcs::new(leaves, nodes, settings.cap_height, rand::make_rng())
        };
        let fri = with_trees(&settings.fri, ExtensionMmcs::new(trees()));
        Self::new(dft, trees(), fri, settings.random_codewords, rand::make_rng())
    }
}

/// A `StarkConfig` made of parts that Weft has.
#[diagnostic::on_unimplemented(message = "Weft cannot prove for the configuration `{Self}`")]
pub trait Supported: StarkGenericConfig {
    type Field: Field;
    type Scheme: Scheme<Self::Challenge, Field = Self::Field>;
    type Transcript: Transcript<Self::Field>;
    fn assemble(settings: &Settings<Self::Field>, scheme: Self::Scheme) -> Self;
}

impl<Pcs, Challenge: Clone, Challenger> Supported for StarkConfig<Pcs, Challenge, Challenger>
where
    Self: StarkGenericConfig<Challenge = Challenge>,
    Pcs: Scheme<Challenge>,
    Challenger: Transcript<Pcs::Field>,
{
    type Field = Pcs::Field;
    type Scheme = Pcs;
    type Transcript = Challenger;

    fn assemble(settings: &Settings<Pcs::Field>, scheme: Pcs) -> Self {
        Self::new(scheme, Challenger::build(settings))
            .with_ood_proof_of_work_bits(settings.ood_grinding)
            .with_lookup_proof_of_work_bits(settings.lookup_grinding)
    }
}
