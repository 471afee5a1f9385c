//! Thirty tables in the manner of a zkVM's chips, whose heights differ from proof to proof: 29 of
//! 12 to 180 columns, which multiply bytes, and the table in which they look bytes up.

use p3_air::{AirBuilder, WindowAccess};
use p3_baby_bear::BabyBear;
use p3_field::PrimeCharacteristicRing;
use p3_lookup::{InteractionBuilder, LookupBus};
use p3_matrix::dense::RowMajorMatrix;
use rand::RngExt;
use rand::rngs::SmallRng;

use crate::machine::{Batch, Table};

pub const UNIT_COLUMNS: usize = 6;
const BUS: &str = "bytes";

/// Every so many units, one looks up both bytes of its product.
const CHECKED_EVERY: usize = 4;

/// The tallest chip is at most this many doublings above the shortest.
pub const LOG_SPREAD: u32 = 6;

pub(crate) fn chip<Builder: InteractionBuilder<F = BabyBear>>(builder: &mut Builder) {
    let main = builder.main();
    let units = main.current_slice().as_chunks::<UNIT_COLUMNS>().0;
    let next_units = main.next_slice().as_chunks::<UNIT_COLUMNS>().0;
    for (index, (unit, next)) in units.iter().zip(next_units).enumerate() {
        let [a, b, low, high, counts, total] = *unit;
        builder.assert_eq(a * b, low + high * BabyBear::from_u32(256));
        builder.assert_bool(counts);
        builder.when_transition().assert_eq(next[UNIT_COLUMNS - 1], total + counts * a * low);
        if index % CHECKED_EVERY == 0 {
            LookupBus::new(BUS).lookup_key(builder, [low], 1);
            LookupBus::new(BUS).lookup_key(builder, [high], 1);
        }
    }
}

fn chip_trace(
    units: usize,
    rows: usize,
    uses: &mut [u32],
    rng: &mut SmallRng,
) -> RowMajorMatrix<BabyBear> {
    let mut values = Vec::with_capacity(rows * units * UNIT_COLUMNS);
    let mut totals = vec![BabyBear::ZERO; units];
    for _ in 0..rows {
        for (index, total) in totals.iter_mut().enumerate() {
            let [a, b, coin, _] = rng.random::<u32>().to_le_bytes().map(u32::from);
            let (low, high, counts) = (a * b % 256, a * b / 256, coin % 2);
            values.extend([a, b, low, high, counts].map(BabyBear::from_u32));
            values.push(*total);
            *total += BabyBear::from_u32(counts * a * low);
            if index % CHECKED_EVERY == 0 {
                uses[low as usize] += 1;
                uses[high as usize] += 1;
            }
        }
    }
    RowMajorMatrix::new(values, units * UNIT_COLUMNS)
}

/// Each chip's height is drawn afresh, up to 2^`log_rows`.
pub fn chips(log_rows: u32, rng: &mut SmallRng) -> Batch {
    let column = |words: Vec<u32>| {
        RowMajorMatrix::new_col(words.into_iter().map(BabyBear::from_u32).collect())
    };
    let (mut tables, mut traces, mut uses) = (Vec::new(), Vec::new(), vec![0; 256]);
    for units in 2..=30 {
        let rows = 1 << rng.random_range(log_rows.saturating_sub(LOG_SPREAD).max(2)..=log_rows);
        tables.push(Table::Chip { units });
        traces.push(chip_trace(units, rows, &mut uses, rng));
    }
    tables.push(Table::Constants { bus: BUS, rows: column((0..256).collect()) });
    traces.push(column(uses));
    Batch { public_values: vec![Vec::new(); tables.len()], tables, traces }
}
