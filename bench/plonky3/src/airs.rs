//! Plonky3's own AIRs and Fibonacci, with traces from seeded inputs.

use p3_air::symbolic::SymbolicAirBuilder;
use p3_air::{Air, AirBuilder, BaseAir, WindowAccess};
use p3_baby_bear::BabyBear;
use p3_blake3_air::Blake3Air;
use p3_keccak_air::KeccakAir;
use p3_koala_bear::KoalaBear;
use p3_matrix::dense::RowMajorMatrix;
use p3_poseidon2_air::{RoundConstants, VectorizedPoseidon2Air};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use crate::field::Prime;

/// Plonky3 extends a trace in place, so each is allocated with room for a blowup of 2.
const LOG_CAPACITY: usize = 1;

#[derive(Clone)]
pub struct Witness<F> {
    pub trace: RowMajorMatrix<F>,
    pub public_values: Vec<F>,
}

impl<F> From<RowMajorMatrix<F>> for Witness<F> {
    fn from(trace: RowMajorMatrix<F>) -> Self {
        Self { trace, public_values: Vec::new() }
    }
}

pub trait Example<F: Prime>: Air<SymbolicAirBuilder<F>> {
    fn create() -> Self;
    fn witness(rows: usize, rng: &mut SmallRng) -> Witness<F>;
}

impl<F: Prime> Example<F> for KeccakAir {
    fn create() -> Self {
        Self {}
    }

    /// Needs at least 32 rows.
    fn witness(rows: usize, rng: &mut SmallRng) -> Witness<F> {
        let inputs = (0..rows / p3_keccak_air::NUM_ROUNDS).map(|_| rng.random());
        p3_keccak_air::generate_trace_rows(inputs.collect(), LOG_CAPACITY).into()
    }
}

impl<F: Prime> Example<F> for Blake3Air {
    fn create() -> Self {
        Self {}
    }

    fn witness(rows: usize, rng: &mut SmallRng) -> Witness<F> {
        let inputs = (0..rows).map(|_| rng.random());
        p3_blake3_air::generate_trace_rows(inputs.collect(), LOG_CAPACITY).into()
    }
}

const PERMUTATIONS_PER_ROW: usize = 8;

type Poseidon2Air<F, const SBOX: u64, const REGISTERS: usize, const PARTIAL: usize> =
    VectorizedPoseidon2Air<
        F,
        <F as Prime>::LinearLayers,
        16,
        SBOX,
        REGISTERS,
        4,
        PARTIAL,
        PERMUTATIONS_PER_ROW,
    >;

/// Both have constraints of degree 3.
pub type BabyBearPoseidon2Air = Poseidon2Air<BabyBear, 7, 1, 13>;
pub type KoalaBearPoseidon2Air = Poseidon2Air<KoalaBear, 3, 0, 20>;

fn round_constants<F: Prime, const PARTIAL: usize>() -> RoundConstants<F, 16, 4, PARTIAL> {
    let rng = &mut SmallRng::seed_from_u64(1);
    let mut round = || [(); 16].map(|()| F::draw(rng));
    let [initial, terminal] = [(); 2].map(|()| [(); 4].map(|()| round()));
    RoundConstants::new(initial, [(); PARTIAL].map(|()| F::draw(rng)), terminal)
}

impl<F: Prime, const SBOX: u64, const REGISTERS: usize, const PARTIAL: usize> Example<F>
    for Poseidon2Air<F, SBOX, REGISTERS, PARTIAL>
{
    fn create() -> Self {
        Self::new(round_constants())
    }

    fn witness(rows: usize, rng: &mut SmallRng) -> Witness<F> {
        let inputs = (0..rows * PERMUTATIONS_PER_ROW).map(|_| [(); 16].map(|()| F::draw(rng)));
        p3_poseidon2_air::generate_vectorized_trace_rows::<
            F,
            F::LinearLayers,
            16,
            SBOX,
            REGISTERS,
            4,
            PARTIAL,
            PERMUTATIONS_PER_ROW,
        >(inputs.collect(), &round_constants(), LOG_CAPACITY)
        .into()
    }
}

/// Two columns. The public values are the first row and the last number.
pub struct FibonacciAir;

impl<F> BaseAir<F> for FibonacciAir {
    fn width(&self) -> usize {
        2
    }

    fn num_public_values(&self) -> usize {
        3
    }
}

impl<Builder: AirBuilder> Air<Builder> for FibonacciAir {
    fn eval(&self, builder: &mut Builder) {
        let main = builder.main();
        let (row, next) = (main.current_slice(), main.next_slice());
        let [first, second, result] = std::array::from_fn(|index| builder.public_values()[index]);
        builder.when_first_row().assert_eq(row[0], first);
        builder.when_first_row().assert_eq(row[1], second);
        builder.when_transition().assert_eq(next[0], row[1]);
        builder.when_transition().assert_eq(next[1], row[0] + row[1]);
        builder.when_last_row().assert_eq(row[1], result);
    }
}

impl<F: Prime> Example<F> for FibonacciAir {
    fn create() -> Self {
        Self
    }

    fn witness(rows: usize, rng: &mut SmallRng) -> Witness<F> {
        let mut values = Vec::with_capacity((2 * rows) << LOG_CAPACITY);
        let mut row = [F::draw(rng), F::draw(rng)];
        for _ in 0..rows {
            values.extend(row);
            row = [row[1], row[0] + row[1]];
        }
        Witness {
            public_values: vec![values[0], values[1], values[values.len() - 1]],
            trace: RowMajorMatrix::new(values, 2),
        }
    }
}
