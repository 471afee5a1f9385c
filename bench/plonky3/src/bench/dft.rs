//! Plonky3's fast DFTs behind one type, so that each prover is compiled once and not for each DFT.

use std::convert::identity;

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

macro_rules! forward {
    ($self:ident.$method:ident $arguments:tt, $small_batch_result:ident) => {
        match $self {
            Self::Parallel(dft) => dft.$method $arguments,
            Self::Recursive(dft) => dft.$method $arguments,
            Self::SmallBatch(dft) => $small_batch_result(dft.$method $arguments),
        }
    };
}

/// Forwards each method that a prover calls and that one of the three has its own way for.
impl TwoAdicSubgroupDft<BabyBear> for AnyDft {
    type Evaluations = BitReversedMatrixView<Columns>;

    fn dft_batch(&self, columns: Columns) -> Self::Evaluations {
        forward!(self.dft_batch(columns), reversed)
    }

    fn coset_dft_batch(&self, columns: Columns, shift: BabyBear) -> Self::Evaluations {
        forward!(self.coset_dft_batch(columns, shift), reversed)
    }

    fn idft_batch(&self, columns: Columns) -> Columns {
        forward!(self.idft_batch(columns), identity)
    }

    fn coset_idft_batch(&self, columns: Columns, shift: BabyBear) -> Columns {
        forward!(self.coset_idft_batch(columns, shift), identity)
    }

    fn coset_lde_batch(&self, columns: Columns, bits: usize, shift: BabyBear) -> Self::Evaluations {
        forward!(self.coset_lde_batch(columns, bits, shift), reversed)
    }
}
