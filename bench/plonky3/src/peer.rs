//! Plonky3's prover and verifier, from a trace to bytes and back.

use p3_air::Air;
use p3_air::symbolic::SymbolicAirBuilder;
use p3_blake3::Blake3;
use p3_challenger::{
    DuplexChallenger, GrindingChallenger, HashChallenger, SerializingChallenger32,
};
use p3_commit::ExtensionMmcs;
use p3_field::Field;
use p3_fri::{FriParameters, TwoAdicFriPcs};
use p3_merkle_tree::MerkleTreeMmcs;
use p3_symmetric::{
    CompressionFunctionFromHasher, PaddingFreeSponge, SerializingHasher, TruncatedPermutation,
};
use p3_uni_stark::{QuotientAir, StarkConfig, StarkGenericConfig, Val, VerifierConstraintFolder};

use crate::airs::Witness;
use crate::field::Prime;
use crate::weft::stark::Parameters;

pub type ByteTrees<F, Hash, Compress> =
    MerkleTreeMmcs<F, u8, SerializingHasher<Hash>, Compress, 2, 32>;
pub type Blake3Trees<F> = ByteTrees<F, Blake3, CompressionFunctionFromHasher<Blake3, 2, 32>>;
pub type ByteChallenger<F, Hash> = SerializingChallenger32<F, HashChallenger<u8, Hash, 32>>;

pub type Sponge16<F> = PaddingFreeSponge<<F as Prime>::Permutation16, 16, 8, 8>;
pub type Sponge24<F> = PaddingFreeSponge<<F as Prime>::Permutation24, 24, 16, 8>;
pub type Duplex16<F> = DuplexChallenger<F, <F as Prime>::Permutation16, 16, 8>;
pub type Duplex24<F> = DuplexChallenger<F, <F as Prime>::Permutation24, 24, 16>;
pub type Poseidon2Trees<F, Sponge> = MerkleTreeMmcs<
    <F as Field>::Packing,
    <F as Field>::Packing,
    Sponge,
    TruncatedPermutation<<F as Prime>::Permutation16, 2, 8, 16>,
    2,
    8,
>;

pub fn blake3_trees<F>(cap_height: usize) -> Blake3Trees<F> {
    let compress = CompressionFunctionFromHasher::new(Blake3);
    MerkleTreeMmcs::new(SerializingHasher::new(Blake3), compress, cap_height)
}

pub fn poseidon2_trees<F: Prime, Sponge>(
    sponge: Sponge,
    compression: F::Permutation16,
    cap_height: usize,
) -> Poseidon2Trees<F, Sponge> {
    MerkleTreeMmcs::new(sponge, TruncatedPermutation::new(compression), cap_height)
}

pub fn fri_parameters<Trees>(resolved: &Parameters, mmcs: Trees) -> FriParameters<Trees> {
    FriParameters {
        log_blowup: resolved.log_blowup as usize,
        log_final_poly_len: resolved.log_final_length as usize,
        max_log_arity: resolved.max_log_arity as usize,
        num_queries: resolved.queries as usize,
        batch_proof_of_work_bits: resolved.batch_grinding as usize,
        commit_proof_of_work_bits: resolved.commit_grinding as usize,
        query_proof_of_work_bits: resolved.query_grinding as usize,
        mmcs,
    }
}

pub type Config<F, Extension, Dft, Trees, Challenger> = StarkConfig<
    TwoAdicFriPcs<F, Dft, Trees, ExtensionMmcs<F, Extension, Trees>>,
    Extension,
    Challenger,
>;

pub fn config<F: Clone, Extension: Clone, Dft: Clone, Trees: Clone, Challenger: Clone>(
    resolved: &Parameters,
    dft: Dft,
    trees: Trees,
    challenger: Challenger,
) -> Config<F, Extension, Dft, Trees, Challenger> {
    let fri = fri_parameters(resolved, ExtensionMmcs::new(trees.clone()));
    StarkConfig::new(TwoAdicFriPcs::new(dft, trees, fri), challenger)
        .with_ood_proof_of_work_bits(resolved.ood_grinding as usize)
}

/// A configuration with its types erased.
pub trait Peer<F, A> {
    fn prove(&self, air: &A, witness: Witness<F>) -> Vec<u8>;
    fn verify(&self, air: &A, bytes: &[u8], public_values: &[F]) -> Result<(), String>;
}

impl<C, A> Peer<Val<C>, A> for C
where
    C: StarkGenericConfig<Challenger: GrindingChallenger<Witness = Val<C>>>,
    A: QuotientAir<C> + for<'a> Air<VerifierConstraintFolder<'a, C>>,
{
    fn prove(&self, air: &A, witness: Witness<Val<C>>) -> Vec<u8> {
        let proof = p3_uni_stark::prove(self, air, witness.trace, &witness.public_values);
        postcard::to_allocvec(&proof.expect("Plonky3 proves")).expect("a proof serialises")
    }

    fn verify(&self, air: &A, bytes: &[u8], public_values: &[Val<C>]) -> Result<(), String> {
        verify(self, air, bytes, public_values)
    }
}

/// For callers that would not compile a prover.
pub fn verify<C, A>(
    config: &C,
    air: &A,
    bytes: &[u8],
    public_values: &[Val<C>],
) -> Result<(), String>
where
    C: StarkGenericConfig<Challenger: GrindingChallenger<Witness = Val<C>>>,
    A: Air<SymbolicAirBuilder<Val<C>>> + for<'a> Air<VerifierConstraintFolder<'a, C>>,
{
    let proof = postcard::from_bytes(bytes).map_err(|error| error.to_string())?;
    p3_uni_stark::verify(config, air, &proof, public_values).map_err(|error| format!("{error:?}"))
}
