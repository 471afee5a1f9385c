//! Plonky3's side.

use p3_blake3::Blake3;
use p3_challenger::fs::TranscriptField;
use p3_challenger::{
    CanObserve, CanSampleUniformBits, DuplexChallenger, FieldChallenger, GrindingChallenger,
    HashChallenger, SerializingChallenger32,
};
use p3_commit::{Mmcs, MultilinearPcs};
use p3_field::{ExtensionField, Field, PrimeField32};
use p3_keccak::{Keccak256Hash, KeccakF, VECTOR_LEN};
use p3_matrix::dense::RowMajorMatrix;
use p3_merkle_tree::MerkleTreeMmcs;
use p3_multilinear_util::point::Point;
use p3_sumcheck::layout::{Layout, Table};
use p3_sumcheck::{OpeningBatch, OpeningProtocol, PrescribedPointPcs, TableShape, TableSpec};
use p3_symmetric::{
    CompressionFunctionFromHasher, CryptographicHasher, CryptographicPermutation,
    PaddingFreeSponge, SerializingHasher, TruncatedPermutation,
};
use p3_whir::{
    FoldingFactor, ProtocolParameters, SecurityAssumption, WhirConfig, WhirConfigError, WhirDomain,
    WhirProver,
};
use weft::sys;
use weft_timing::timed;

use crate::{Opening, Statement};

/// How a Plonky3 verifier is set up for Weft's parameters.
pub fn protocol_parameters(statement: &Statement) -> ProtocolParameters {
    let given = statement.parameters;
    let folding_factor = match (given.first_fold as usize, given.fold as usize) {
        (first, later) if first == later => FoldingFactor::Constant(first),
        (first, later) => FoldingFactor::ConstantFromSecondRound(first, later),
    };
    let mut folds = folding_factor.compute_folding_schedule(statement.variables).unwrap();
    folds.pop();
    let rates = folds.iter().scan(given.log_blowup as usize, |rate, fold| {
        *rate += (given.blowup_step as usize).min(fold - 1);
        Some(*rate)
    });
    ProtocolParameters {
        starting_log_inv_rate: given.log_blowup as usize,
        round_log_inv_rates: rates.collect(),
        folding_factor,
        soundness_type: match given.decoding {
            sys::WEFT_UNIQUE_DECODING => SecurityAssumption::UniqueDecoding,
            sys::WEFT_JOHNSON_BOUND => SecurityAssumption::JohnsonBound,
            _ => SecurityAssumption::CapacityBound,
        },
        security_level: given.term_security as usize,
        pow_bits: given.grinding as usize,
    }
}

pub type ByteChallenger<F, Hash> = SerializingChallenger32<F, HashChallenger<u8, Hash, 32>>;
pub type ByteTrees<F, Hash, Compress> =
    MerkleTreeMmcs<F, u8, SerializingHasher<Hash>, Compress, 2, 32>;
type KeccakSponge = PaddingFreeSponge<KeccakF, 25, 17, 4>;
type KeccakTrees<F> = MerkleTreeMmcs<
    [F; VECTOR_LEN],
    [u64; VECTOR_LEN],
    SerializingHasher<KeccakSponge>,
    CompressionFunctionFromHasher<KeccakSponge, 2, 4>,
    2,
    4,
>;
type Poseidon2Trees<F, Wide, Narrow> = MerkleTreeMmcs<
    <F as Field>::Packing,
    <F as Field>::Packing,
    PaddingFreeSponge<Wide, 24, 16, 8>,
    TruncatedPermutation<Narrow, 2, 8, 16>,
    2,
    8,
>;
type Blake3Trees<F> = ByteTrees<F, Blake3, CompressionFunctionFromHasher<Blake3, 2, 32>>;

pub fn bytes<F: PrimeField32, Hash: CryptographicHasher<u8, [u8; 32]> + Copy, Compress>(
    hash: Hash,
    compress: Compress,
    cap_height: usize,
) -> (ByteTrees<F, Hash, Compress>, ByteChallenger<F, Hash>) {
    let trees = MerkleTreeMmcs::new(SerializingHasher::new(hash), compress, cap_height);
    (trees, ByteChallenger::from_hasher(vec![], hash))
}

pub fn blake3<F: PrimeField32>(cap_height: usize) -> (Blake3Trees<F>, ByteChallenger<F, Blake3>) {
    bytes(Blake3, CompressionFunctionFromHasher::new(Blake3), cap_height)
}

pub fn keccak<F: PrimeField32>(
    cap_height: usize,
) -> (KeccakTrees<F>, ByteChallenger<F, Keccak256Hash>) {
    let sponge = KeccakSponge::new(KeccakF);
    let compress = CompressionFunctionFromHasher::new(sponge);
    let trees = MerkleTreeMmcs::new(SerializingHasher::new(sponge), compress, cap_height);
    (trees, ByteChallenger::from_hasher(vec![], Keccak256Hash))
}

/// With leaves and a challenger of width 24.
pub fn poseidon2<F: Field, Wide: CryptographicPermutation<[F; 24]>, Narrow>(
    wide: Wide,
    narrow: Narrow,
    cap_height: usize,
) -> (Poseidon2Trees<F, Wide, Narrow>, DuplexChallenger<F, Wide, 24, 16>) {
    let sponge = PaddingFreeSponge::new(wide.clone());
    let trees = MerkleTreeMmcs::new(sponge, TruncatedPermutation::new(narrow), cap_height);
    (trees, DuplexChallenger::new(wide))
}

pub struct Peer<F: Field, Extension: ExtensionField<F>, Dft, Trees, Challenger, Order> {
    scheme: WhirProver<Extension, F, Dft, Trees, Challenger, Order>,
    challenger: Challenger,
    protocol: OpeningProtocol,
    statement: Statement,
}

impl<F, Extension, Dft, Trees, Challenger, Order> Peer<F, Extension, Dft, Trees, Challenger, Order>
where
    F: PrimeField32 + TranscriptField,
    Extension: ExtensionField<F>,
    Dft: WhirDomain<F, Extension>,
    Trees: Mmcs<F>,
    Challenger: FieldChallenger<F>
        + GrindingChallenger<Witness = F>
        + CanSampleUniformBits<F>
        + CanObserve<Trees::Commitment>
        + Clone,
    Order: Layout<F, Extension>,
{
    pub fn new(
        statement: Statement,
        dft: Dft,
        (trees, challenger): (Trees, Challenger),
    ) -> Result<Self, WhirConfigError> {
        let parameters = protocol_parameters(&statement);
        let config = WhirConfig::new_with_domain(statement.variables, parameters, &dft)?;
        let points = (0..statement.points).map(|_| OpeningBatch::new(vec![0], vec![])).collect();
        let table = TableSpec::new(TableShape::new(statement.variables, 1), points);
        let protocol = OpeningProtocol::new(vec![table]);
        Ok(Self { scheme: WhirProver::new(config, dft, trees), challenger, protocol, statement })
    }

    /// The bits of all the errors together.
    pub fn security(&self) -> Option<f64> {
        Some(self.scheme.prescribed_security(&self.protocol)?.error().bits())
    }

    fn draw_points(&self, challenger: &mut Challenger) -> Vec<Point<Extension>> {
        let Statement { variables, points, .. } = self.statement;
        let mut coordinates =
            || (0..variables).map(|_| challenger.sample_algebra_element()).collect();
        (0..points).map(|_| Point::new(coordinates())).collect()
    }

    /// Also returns the seconds, from a witness that is already laid out. The values are canonical.
    pub fn open(&self, values: &[u32]) -> (Opening, f64) {
        let column = values.iter().map(|&value| F::from_u32(value)).collect();
        let table = Table::new(RowMajorMatrix::new(column, values.len()));
        let witness =
            Order::new_witness(vec![table], self.statement.parameters.first_fold as usize);
        let challenger = &mut self.challenger.clone();
        timed(|| {
            let (commitment, kept) = self.scheme.commit(witness, challenger).unwrap();
            let points = self.draw_points(challenger);
            let proof = self.scheme.open_at(kept, &self.protocol, &points, challenger).unwrap();
            Opening {
                commitment: postcard::to_allocvec(&commitment).unwrap(),
                proof: postcard::to_allocvec(&proof).unwrap(),
            }
        })
    }

    pub fn verify(&self, opening: &Opening) -> Result<(), String> {
        let commitment = postcard::from_bytes(&opening.commitment).map_err(|e| e.to_string())?;
        let proof = postcard::from_bytes(&opening.proof).map_err(|e| e.to_string())?;
        let challenger = &mut self.challenger.clone();
        self.scheme.observe_commitment(&commitment, challenger);
        let points = self.draw_points(challenger);
        let verdict =
            self.scheme.verify_at(&commitment, &proof, &self.protocol, &points, challenger);
        verdict.map(drop).map_err(|error| format!("{error:?}"))
    }
}
