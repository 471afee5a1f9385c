//! The two fields, and Poseidon2's round constants over them.

use std::array::from_fn;

use p3_baby_bear::{BabyBear, Poseidon2BabyBear};
use p3_field::{PrimeField32, TwoAdicField};
use p3_koala_bear::{KoalaBear, Poseidon2KoalaBear};
use p3_matrix::dense::RowMajorMatrix;
use p3_poseidon2::ExternalLayerConstants;
use p3_symmetric::CryptographicPermutation;
use rand::distr::{Distribution, StandardUniform};
use rand::{Rng, RngExt};

use crate::{Error, Result, sys};

mod sealed {
    /// A transparent wrapper of its Montgomery form, a `u32`.
    pub trait Montgomery {}
}

/// BabyBear or KoalaBear.
#[diagnostic::on_unimplemented(message = "Weft proves over BabyBear and KoalaBear, not `{Self}`")]
pub trait Field: PrimeField32 + TwoAdicField + sealed::Montgomery {
    const ID: sys::weft_field;

    type Permutation16: CryptographicPermutation<[Self; 16]>
        + CryptographicPermutation<[Self::Packing; 16]>;
    type Permutation24: CryptographicPermutation<[Self; 24]>
        + CryptographicPermutation<[Self::Packing; 24]>;

    fn permutation_16(constants: &RoundConstants<Self, 16>) -> Self::Permutation16;
    fn permutation_24(constants: &RoundConstants<Self, 24>) -> Self::Permutation24;

    /// The elements as they lie in memory, which is how [`sys`] takes them.
    fn montgomery(values: &[Self]) -> &[u32] {
        // SAFETY: as `Montgomery` says.
        unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
    }
}

macro_rules! field {
    ($field:ty, $id:ident, $poseidon2:ident) => {
        impl sealed::Montgomery for $field {}

        impl Field for $field {
            const ID: sys::weft_field = sys::$id;

            type Permutation16 = $poseidon2<16>;
            type Permutation24 = $poseidon2<24>;

            fn permutation_16(constants: &RoundConstants<Self, 16>) -> Self::Permutation16 {
                $poseidon2::new(constants.external(), constants.partial.clone())
            }

            fn permutation_24(constants: &RoundConstants<Self, 24>) -> Self::Permutation24 {
                $poseidon2::new(constants.external(), constants.partial.clone())
            }
        }
    };
}

field!(BabyBear, WEFT_BABYBEAR, Poseidon2BabyBear);
field!(KoalaBear, WEFT_KOALABEAR, Poseidon2KoalaBear);

pub(super) fn canonical<F: Field>(values: &[F]) -> Vec<u32> {
    values.iter().map(F::as_canonical_u32).collect()
}

/// It points into the matrix.
pub(super) fn trace_of<F: Field>(matrix: &RowMajorMatrix<F>) -> Result<sys::weft_trace> {
    let (count, columns) = (matrix.values.len(), matrix.width);
    if columns == 0 || count % columns != 0 {
        return Err(Error::invalid(format!("{count} values make no rows of {columns} columns")));
    }
    Ok(sys::weft_trace {
        values: F::montgomery(&matrix.values).as_ptr(),
        rows: count / columns,
        columns,
        layout: sys::weft_layout { column_major: false, montgomery: true },
    })
}

/// The round constants of Poseidon2 of width 16 or 24.
#[derive(Clone, Debug)]
pub struct RoundConstants<F, const WIDTH: usize> {
    initial: [[F; WIDTH]; 4],
    partial: Vec<F>,
    terminal: [[F; WIDTH]; 4],
}

impl<F: Field, const WIDTH: usize> RoundConstants<F, WIDTH> {
    fn describe() -> &'static sys::weft_poseidon2_info {
        const { assert!(WIDTH == 16 || WIDTH == 24, "Weft has Poseidon2 of widths 16 and 24") };
        // SAFETY: for a known field and width it returns a constant.
        unsafe { &*sys::weft_poseidon2_describe(F::ID, WIDTH as u32) }
    }

    fn partial_rounds() -> usize {
        Self::describe().partial_rounds as usize
    }

    pub fn new(initial: [[F; WIDTH]; 4], partial: &[F], terminal: [[F; WIDTH]; 4]) -> Result<Self> {
        let (given, rounds) = (partial.len(), Self::partial_rounds());
        if given != rounds {
            return Err(Error::invalid(format!(
                "Poseidon2 of width {WIDTH} has {rounds} partial rounds over this field, not {given}"
            )));
        }
        Ok(Self { initial, partial: partial.to_vec(), terminal })
    }

    /// Those of `default_babybear_poseidon2_16` and its siblings.
    pub fn standard() -> Self {
        let words = &Self::describe().constants;
        let round = |index: usize| from_fn(|i| F::from_u32(words.full[index][i]));
        let partial = &words.partial[..Self::partial_rounds()];
        Self {
            initial: from_fn(round),
            partial: partial.iter().map(|&word| F::from_u32(word)).collect(),
            terminal: from_fn(|index| round(4 + index)),
        }
    }

    /// Those that `Poseidon2::new_from_rng_128` draws from a generator in the same state.
    pub fn from_rng(rng: &mut impl Rng) -> Self
    where
        StandardUniform: Distribution<F>,
    {
        let mut rounds = || from_fn(|_| from_fn(|_| rng.random()));
        let (initial, terminal) = (rounds(), rounds());
        let partial = (0..Self::partial_rounds()).map(|_| rng.random()).collect();
        Self { initial, partial, terminal }
    }

    fn external(&self) -> ExternalLayerConstants<F, WIDTH> {
        ExternalLayerConstants::new(self.initial.to_vec(), self.terminal.to_vec())
    }
}

impl<F: Field, const WIDTH: usize> From<&RoundConstants<F, WIDTH>>
    for sys::weft_poseidon2_constants
{
    fn from(constants: &RoundConstants<F, WIDTH>) -> Self {
        let mut words = Self::default();
        let rounds = constants.initial.iter().chain(&constants.terminal);
        for (words, round) in words.full.iter_mut().zip(rounds) {
            words[..WIDTH].copy_from_slice(&canonical(round));
        }
        words.partial[..constants.partial.len()].copy_from_slice(&canonical(&constants.partial));
        words
    }
}
