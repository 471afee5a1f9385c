//! The tables of the batches, as one type: Plonky3 takes a batch of one type of AIR.

use p3_air::{Air, BaseAir, WindowAccess};
use p3_baby_bear::BabyBear;
use p3_lookup::{InteractionBuilder, LookupBus};
use p3_matrix::dense::RowMajorMatrix;

use crate::{chips, vm};

#[derive(Clone)]
pub enum Table {
    Cpu,
    Memory,
    Chip {
        units: usize,
    },
    /// Provides each row of a preprocessed matrix, as often as its one column says.
    Constants {
        bus: &'static str,
        rows: RowMajorMatrix<BabyBear>,
    },
}

pub struct Batch {
    pub tables: Vec<Table>,
    pub traces: Vec<RowMajorMatrix<BabyBear>>,
    pub public_values: Vec<Vec<BabyBear>>,
}

impl Batch {
    pub fn traces(&self) -> Vec<&RowMajorMatrix<BabyBear>> {
        self.traces.iter().collect()
    }

    pub fn heights(&self) -> Vec<usize> {
        self.traces.iter().map(|trace| trace.values.len() / trace.width).collect()
    }
}

impl BaseAir<BabyBear> for Table {
    fn width(&self) -> usize {
        match self {
            Self::Cpu => vm::CPU_COLUMNS,
            Self::Memory => vm::MEMORY_COLUMNS,
            Self::Chip { units } => units * chips::UNIT_COLUMNS,
            Self::Constants { .. } => 1,
        }
    }

    fn num_public_values(&self) -> usize {
        matches!(self, Self::Cpu).into()
    }

    fn preprocessed_trace(&self) -> Option<RowMajorMatrix<BabyBear>> {
        let Self::Constants { rows, .. } = self else { return None };
        Some(rows.clone())
    }

    fn preprocessed_width(&self) -> usize {
        if let Self::Constants { rows, .. } = self { rows.width } else { 0 }
    }

    fn main_next_row_columns(&self) -> Vec<usize> {
        if let Self::Constants { .. } = self { Vec::new() } else { (0..self.width()).collect() }
    }

    fn preprocessed_next_row_columns(&self) -> Vec<usize> {
        Vec::new()
    }
}

impl<Builder: InteractionBuilder<F = BabyBear>> Air<Builder> for Table {
    fn eval(&self, builder: &mut Builder) {
        match self {
            Self::Cpu => vm::cpu(builder),
            Self::Memory => vm::memory(builder),
            Self::Chip { .. } => chips::chip(builder),
            Self::Constants { bus, .. } => {
                let (fixed, uses) =
                    (builder.preprocessed().clone(), builder.main().current_slice()[0]);
                LookupBus::new(bus).table_entry(
                    builder,
                    fixed.current_slice().iter().copied(),
                    uses,
                );
            }
        }
    }
}
