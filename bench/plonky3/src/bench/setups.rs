//! The configurations that are timed.

use p3_baby_bear::BabyBear;
use p3_commit::ExtensionMmcs;
use p3_field::extension::BinomialExtensionField;
use p3_fri::{FriParameters, HidingFriPcs, TwoAdicFriPcs};
use p3_merkle_tree::{MerkleTreeHidingMmcs, MerkleTreeMmcs};
use p3_sha256::{Sha256, Sha256Compress};
use p3_symmetric::SerializingHasher;
use p3_uni_stark::StarkConfig;
use rand::SeedableRng;
use rand::rngs::StdRng;
use weft::configs::{self, Family};
use weft::supported::ByteChallenger;
use weft::{Config, Supported};

use crate::dft::AnyDft;

pub type F = BabyBear;
type Challenge = BinomialExtensionField<F, 4>;
pub type Plain<Hash> = configs::Plain<F, Hash, Challenge, AnyDft>;
pub type Hiding<Hash> = configs::Hiding<F, Hash, Challenge, AnyDft>;

/// Every tree hashes several rows at a time: Keccak and Poseidon2 through packed types, BLAKE3 and
/// SHA-256 through their batched hashers.
pub const TREES: [&str; 5] = ["BLAKE3", "Keccak", "SHA-256", "Poseidon2-16", "Poseidon2-24"];

/// As in Plonky3's examples.
const CAP_HEIGHT: usize = 3;

fn preset<Trees>(hiding: bool, trees: Trees) -> FriParameters<Trees> {
    match hiding {
        true => FriParameters::new_benchmark_zk(trees),
        false => FriParameters::new_benchmark_high_arity(trees),
    }
}

/// What both sides prove with.
pub fn config<SC: Supported>(hiding: bool) -> Config<SC> {
    Config::new(&preset(hiding, ())).with_cap_height(CAP_HEIGHT)
}

/// The trees that only Plonky3 has.
pub enum Sha {}

impl Family<F> for Sha {
    type Trees = MerkleTreeMmcs<F, u8, SerializingHasher<Sha256>, Sha256Compress, 2, 32>;
    type SaltedTrees =
        MerkleTreeHidingMmcs<F, u8, SerializingHasher<Sha256>, Sha256Compress, StdRng, 2, 32, 4>;
    type Challenger = ByteChallenger<F, Sha256>;
}

pub fn plain_sha(dft: AnyDft) -> Plain<Sha> {
    let trees = || MerkleTreeMmcs::new(SerializingHasher::new(Sha256), Sha256Compress, CAP_HEIGHT);
    let pcs = TwoAdicFriPcs::new(dft, trees(), preset(false, ExtensionMmcs::new(trees())));
    StarkConfig::new(pcs, ByteChallenger::from_hasher(vec![], Sha256))
}

pub fn hiding_sha(dft: AnyDft) -> Hiding<Sha> {
    let (rows, rng) = (SerializingHasher::new(Sha256), StdRng::seed_from_u64);
    let trees = |seed| MerkleTreeHidingMmcs::new(rows, Sha256Compress, CAP_HEIGHT, rng(seed));
    let fri = preset(true, ExtensionMmcs::new(trees(1)));
    let pcs = HidingFriPcs::new(dft, trees(2), fri, 4, rng(3));
    StarkConfig::new(pcs, ByteChallenger::from_hasher(vec![], Sha256))
}

/// Calls `$serve` with Plonky3's configuration for the named trees, and the other arguments.
macro_rules! with_plonky3 {
    ($kind:ident, $hiding:literal, $sha:path, $trees:expr, $dft:expr, $serve:expr, $($rest:expr),*) => {{
        use weft::configs::{Blake3, Keccak, NarrowPoseidon2, Poseidon2};
        use $crate::setups::config;
        let dft = $crate::dft::AnyDft::named($dft);
        match $trees {
            "BLAKE3" => $serve(config::<$kind<Blake3>>($hiding).plonky3_with_dft(dft), $($rest),*),
            "Keccak" => $serve(config::<$kind<Keccak>>($hiding).plonky3_with_dft(dft), $($rest),*),
            "SHA-256" => $serve($sha(dft), $($rest),*),
            "Poseidon2-16" => {
                $serve(config::<$kind<NarrowPoseidon2>>($hiding).plonky3_with_dft(dft), $($rest),*)
            }
            "Poseidon2-24" => {
                $serve(config::<$kind<Poseidon2>>($hiding).plonky3_with_dft(dft), $($rest),*)
            }
            other => panic!("there are no {other} trees"),
        }
    }};
}
pub(crate) use with_plonky3;
