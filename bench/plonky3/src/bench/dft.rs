//! Plonky3's fast DFTs behind one type, so that each prover is compiled once and not for each DFT.

use p3_baby_bear::BabyBear;
use p3_dft::{Radix2DFTSmallBatch, Radix2DitParallel, TwoAdicSubgroupDft};
use p3_matrix::Matrix;
use p3_matrix::bitrev::{BitReversedMatrixView, BitReversibleMatrix};
use p3_matrix::dense::RowMajorMatrix;
use p3_monty_31::dft::RecursiveDft;

pub const NAMES: [&str; 3] = ["Radix2DitParallel", "RecursiveDft", "Radix2DFTSmallBatch"];

#[derive(Clone)]
pub enum AnyDft {
    Parallel(Radix2DitParallel<BabyBear>),
    Recursive(RecursiveDft<BabyBear>),
    SmallBatch(Radix2DFTSmallBatch<BabyBear>),
}

impl Default for AnyDft {
    fn default() -> Self {
        Self::Parallel(Default::default())
    }
}

impl AnyDft {
    pub fn named(name: &str) -> Self {
        match name {
            "Radix2DitParallel" => Self::default(),
            "RecursiveDft" => Self::Recursive(Default::default()),
            "Radix2DFTSmallBatch" => Self::SmallBatch(Default::default()),
            _ => panic!("there is no DFT named {name}"),
        }
    }
}

type Columns = RowMajorMatrix<BabyBear>;

/// The commitment scheme stores every result in bit-reversed order, so this adds no work.
fn reversed(evaluations: Columns) -> BitReversedMatrixView<Columns> {
    let stored = evaluations.bit_reverse_rows().to_row_major_matrix();
    stored.bit_reverse_rows()
}

/// While the quotient's degree is within the blowup, the prover calls only `coset_lde_batch`.
impl TwoAdicSubgroupDft<BabyBear> for AnyDft {
    type Evaluations = BitReversedMatrixView<Columns>;

    fn dft_batch(&self, columns: Columns) -> Self::Evaluations {
        match self {
            Self::Parallel(dft) => dft.dft_batch(columns),
            Self::Recursive(dft) => dft.dft_batch(columns),
            Self::SmallBatch(dft) => reversed(dft.dft_batch(columns)),
        }
    }

    fn coset_lde_batch(&self, columns: Columns, bits: usize, shift: BabyBear) -> Self::Evaluations {
        match self {
            Self::Parallel(dft) => dft.coset_lde_batch(columns, bits, shift),
            Self::Recursive(dft) => dft.coset_lde_batch(columns, bits, shift),
            Self::SmallBatch(dft) => reversed(dft.coset_lde_batch(columns, bits, shift)),
        }
    }
}
