//! Plonky3 configurations, for programs that have none of their own yet.

use p3_dft::Radix2DitParallel;
use p3_field::extension::BinomialExtensionField;
use p3_keccak::{Keccak256Hash, VECTOR_LEN};
use p3_merkle_tree::{MerkleTreeHidingMmcs, MerkleTreeMmcs};
use p3_symmetric::SerializingHasher;
use p3_uni_stark::StarkConfig;
use rand::rngs::StdRng;

use super::Field;
use super::supported::{
    Blake3Compression, ByteChallenger, Duplex16, Duplex24, HidingPcs, KeccakCompression,
    KeccakSponge, PlainPcs, Poseidon2Compression, Sponge16, Sponge24,
};

/// Proofs that reveal something of the trace.
pub type Plain<F, Hash, Challenge = BinomialExtensionField<F, 4>, Dft = Radix2DitParallel<F>> =
    StarkConfig<
        PlainPcs<F, Challenge, Dft, <Hash as Family<F>>::Trees>,
        Challenge,
        <Hash as Family<F>>::Challenger,
    >;

/// Zero-knowledge proofs.
pub type Hiding<F, Hash, Challenge = BinomialExtensionField<F, 4>, Dft = Radix2DitParallel<F>> =
    StarkConfig<
        HidingPcs<F, Challenge, Dft, <Hash as Family<F>>::SaltedTrees, StdRng>,
        Challenge,
        <Hash as Family<F>>::Challenger,
    >;

/// The trees and the challenger that go together.
pub trait Family<F> {
    type Trees;
    type SaltedTrees;
    type Challenger;
}

/// The fastest.
pub enum Blake3 {}
pub enum Keccak {}
/// With leaves and a challenger of width 24, as in Plonky3's examples.
pub enum Poseidon2 {}
/// With width 16 throughout.
pub enum NarrowPoseidon2 {}

macro_rules! family {
    ($name:ty, ($($parts:ty),*), $digest:literal, $challenger:ty) => {
        impl<F: Field> Family<F> for $name {
            type Trees = MerkleTreeMmcs<$($parts),*, 2, $digest>;
            type SaltedTrees = MerkleTreeHidingMmcs<$($parts),*, StdRng, 2, $digest, 4>;
            type Challenger = $challenger;
        }
    };
}

family!(
    Blake3,
    (F, u8, SerializingHasher<p3_blake3::Blake3>, Blake3Compression),
    32,
    ByteChallenger<F, p3_blake3::Blake3>
);
family!(
    Keccak,
    ([F; VECTOR_LEN], [u64; VECTOR_LEN], SerializingHasher<KeccakSponge>, KeccakCompression),
    4,
    ByteChallenger<F, Keccak256Hash>
);
family!(Poseidon2, (F::Packing, F::Packing, Sponge24<F>, Poseidon2Compression<F>), 8, Duplex24<F>);
family!(
    NarrowPoseidon2,
    (F::Packing, F::Packing, Sponge16<F>, Poseidon2Compression<F>),
    8,
    Duplex16<F>
);
