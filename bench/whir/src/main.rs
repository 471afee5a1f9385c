//! Weft beside p3-whir, with Weft's default parameters. `../run` builds and runs this.

use p3_baby_bear::{BabyBear, default_babybear_poseidon2_16, default_babybear_poseidon2_24};
use p3_commit::Encoder;
use p3_dft::{Radix2DFTSmallBatch, Radix2DitParallel};
use p3_field::PrimeField32;
use p3_field::extension::BinomialExtensionField;
use p3_matrix::dense::RowMajorMatrix;
use p3_monty_31::dft::RecursiveDft;
use p3_sha256::{Sha256, Sha256Compress};
use p3_sumcheck::layout::{PrefixProver, SuffixProver};
use p3_whir::{WhirDomain, WhirQueryPoint};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use weft::{Runtime, RuntimeOptions, sys};
use weft_timing::{Bench, Row, timed};
use weft_whir::peer::{self, Peer};
use weft_whir::{Statement, ours};

type F = BabyBear;
type Extension = BinomialExtensionField<F, 5>;

/// Any of Plonky3's DFTs, so that a prover is compiled once for all.
struct AnyDft(Box<dyn WhirDomain<F, Extension>>);

impl Encoder<F> for AnyDft {
    fn encode_batch(&self, message: RowMajorMatrix<F>, bits: usize) -> RowMajorMatrix<F> {
        self.0.encode_batch(message, bits)
    }

    fn encode_batch_padded(&self, message: RowMajorMatrix<F>, bits: usize) -> RowMajorMatrix<F> {
        self.0.encode_batch_padded(message, bits)
    }
}

impl WhirDomain<F, Extension> for AnyDft {
    fn protocol_id(&self) -> &'static [u8] {
        self.0.protocol_id()
    }

    fn max_log_domain_size(&self) -> usize {
        self.0.max_log_domain_size()
    }

    fn encode_extension_batch_padded(
        &self,
        message: RowMajorMatrix<Extension>,
        bits: usize,
    ) -> RowMajorMatrix<Extension> {
        self.0.encode_extension_batch_padded(message, bits)
    }

    fn query_point(&self, log_size: usize, variables: usize, index: usize) -> WhirQueryPoint<F> {
        self.0.query_point(log_size, variables, index)
    }
}

type NewDft = fn() -> AnyDft;

const DFTS: [(&str, NewDft); 3] = [
    ("Radix2DFTSmallBatch", || AnyDft(Box::new(Radix2DFTSmallBatch::<F>::default()))),
    ("Radix2DitParallel", || AnyDft(Box::new(Radix2DitParallel::<F>::default()))),
    ("RecursiveDft", || AnyDft(Box::new(RecursiveDft::<F>::default()))),
];

/// A configuration of the peer, and the seconds that it takes for some values.
type Candidate = (String, Box<dyn Fn(&[u32]) -> f64>);

fn candidates(statement: Statement, only_poseidon2: bool) -> Vec<Candidate> {
    let mut all: Vec<Candidate> = vec![];
    let cap = statement.parameters.cap_height as usize;
    macro_rules! add {
        ($trees:literal, $hashes:expr) => {
            add!($trees, $hashes, PrefixProver);
            add!($trees, $hashes, SuffixProver);
        };
        ($trees:literal, $hashes:expr, $order:ident) => {
            for (dft, create) in DFTS {
                let peer: Peer<F, Extension, _, _, _, $order<F, Extension>> =
                    Peer::new(statement, create(), $hashes).unwrap();
                let name =
                    format!("p3-whir 0.8.0, {} trees, {dft}, {}", $trees, stringify!($order));
                all.push((name, Box::new(move |values| peer.open(values).1)));
            }
        };
    }
    let (wide, narrow) = (default_babybear_poseidon2_24, default_babybear_poseidon2_16);
    add!("Poseidon2", peer::poseidon2::<F, _, _>(wide(), narrow(), cap));
    if !only_poseidon2 {
        add!("BLAKE3", peer::blake3::<F>(cap));
        add!("Keccak", peer::keccak::<F>(cap));
        add!("SHA-256", peer::bytes::<F, _, _>(Sha256, Sha256Compress, cap));
    }
    all
}

fn values_of(seed: u64, variables: usize) -> Vec<u32> {
    let mut rng = SmallRng::seed_from_u64(seed);
    (0..1 << variables).map(|_| rng.random_range(0..F::ORDER_U32)).collect()
}

/// By the better of two runs, since the first makes the twiddles.
fn fastest(candidates: Vec<Candidate>, values: &[u32]) -> Candidate {
    let timed = candidates.into_iter().map(|each| (each.1(values).min(each.1(values)), each));
    timed.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are candidates").1
}

fn main() {
    let rows = [
        ("whir/best", sys::WEFT_BLAKE3, 22),
        ("whir/poseidon2", sys::WEFT_POSEIDON2_24, 22),
        ("whir/small", sys::WEFT_BLAKE3, 14),
    ];
    let mut bench = Bench::from_arguments(&rows.map(|row| row.0), 4..=28);
    let runtime = Runtime::with_options(RuntimeOptions { gpus: Some(0), ..Default::default() });
    let runtime = runtime.unwrap();
    for (name, hash, log_size) in rows {
        if !bench.starts(name) {
            continue;
        }
        let variables = bench.log_size.unwrap_or(log_size) as usize;
        let parameters = sys::weft_whir_parameters { hash, ..ours::defaults(sys::WEFT_BABYBEAR) };
        let (statement, _) = ours::resolve(parameters, variables, 1).unwrap();
        let prover = ours::Prover::new(&runtime, statement).unwrap();
        let all = candidates(statement, hash != sys::WEFT_BLAKE3);
        let (peer_name, open) = fastest(all, &values_of(u64::MAX, variables));
        let [weft, peer] = bench.race([
            &mut |seed| {
                let values = values_of(seed, variables);
                timed(|| prover.open(&values).unwrap()).1
            },
            &mut |seed| open(&values_of(seed, variables)),
        ]);
        let size = 1 << variables;
        bench.report(Row { name: name.into(), size, unit: "s", weft, peer_name, peer });
    }
    bench.finish();
}
