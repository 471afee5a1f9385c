//! The two fields, with the Plonky3 types that go with each.

use p3_baby_bear::{BabyBear, GenericPoseidon2LinearLayersBabyBear, Poseidon2BabyBear};
use p3_field::extension::{BinomialExtensionField, QuinticTrinomialExtensionField};
use p3_field::{ExtensionField, PrimeField32, TwoAdicField};
use p3_koala_bear::{GenericPoseidon2LinearLayersKoalaBear, KoalaBear, Poseidon2KoalaBear};
use p3_poseidon2::{ExternalLayerConstants, GenericPoseidon2LinearLayers};
use p3_symmetric::CryptographicPermutation;
use rand::RngExt;
use rand::rngs::SmallRng;

/// Poseidon2's round constants for one width.
#[derive(Clone, Debug)]
pub struct Constants<F, const WIDTH: usize> {
    pub initial: [[F; WIDTH]; 4],
    pub partial: Vec<F>,
    pub terminal: [[F; WIDTH]; 4],
}

impl<F: Prime, const WIDTH: usize> Constants<F, WIDTH> {
    fn new(initial: [[F; WIDTH]; 4], partial: &[F], terminal: [[F; WIDTH]; 4]) -> Self {
        Self { initial, partial: partial.to_vec(), terminal }
    }

    /// As many constants, all drawn afresh.
    pub fn redrawn(&self, rng: &mut SmallRng) -> Self {
        Self {
            initial: self.initial.map(|round| round.map(|_| F::draw(rng))),
            partial: F::draw_many(rng, self.partial.len()),
            terminal: self.terminal.map(|round| round.map(|_| F::draw(rng))),
        }
    }

    fn external(&self) -> ExternalLayerConstants<F, WIDTH> {
        ExternalLayerConstants::new(self.initial.to_vec(), self.terminal.to_vec())
    }
}

pub trait Prime: PrimeField32 + TwoAdicField {
    /// As an AIR file spells it.
    const NAME: &str;
    /// Its `weft_field`.
    const ID: u32;

    type Quartic: ExtensionField<Self>;
    type Quintic: ExtensionField<Self>;
    type Permutation16: CryptographicPermutation<[Self; 16]>
        + CryptographicPermutation<[Self::Packing; 16]>;
    type Permutation24: CryptographicPermutation<[Self; 24]>
        + CryptographicPermutation<[Self::Packing; 24]>;
    type LinearLayers: GenericPoseidon2LinearLayers<16>;

    fn standard_16() -> Constants<Self, 16>;
    fn standard_24() -> Constants<Self, 24>;
    fn permutation_16(constants: &Constants<Self, 16>) -> Self::Permutation16;
    fn permutation_24(constants: &Constants<Self, 24>) -> Self::Permutation24;

    fn draw(rng: &mut SmallRng) -> Self {
        Self::from_u32(rng.random_range(0..Self::ORDER_U32))
    }

    fn draw_many(rng: &mut SmallRng, count: usize) -> Vec<Self> {
        (0..count).map(|_| Self::draw(rng)).collect()
    }
}

impl Prime for BabyBear {
    const NAME: &str = "babybear";
    const ID: u32 = 0;

    type Quartic = BinomialExtensionField<Self, 4>;
    type Quintic = BinomialExtensionField<Self, 5>;
    type Permutation16 = Poseidon2BabyBear<16>;
    type Permutation24 = Poseidon2BabyBear<24>;
    type LinearLayers = GenericPoseidon2LinearLayersBabyBear;

    fn standard_16() -> Constants<Self, 16> {
        Constants::new(
            p3_baby_bear::BABYBEAR_POSEIDON2_RC_16_EXTERNAL_INITIAL,
            &p3_baby_bear::BABYBEAR_POSEIDON2_RC_16_INTERNAL,
            p3_baby_bear::BABYBEAR_POSEIDON2_RC_16_EXTERNAL_FINAL,
        )
    }

    fn standard_24() -> Constants<Self, 24> {
        Constants::new(
            p3_baby_bear::BABYBEAR_POSEIDON2_RC_24_EXTERNAL_INITIAL,
            &p3_baby_bear::BABYBEAR_POSEIDON2_RC_24_INTERNAL,
            p3_baby_bear::BABYBEAR_POSEIDON2_RC_24_EXTERNAL_FINAL,
        )
    }

    fn permutation_16(constants: &Constants<Self, 16>) -> Self::Permutation16 {
        Poseidon2BabyBear::new(constants.external(), constants.partial.clone())
    }

    fn permutation_24(constants: &Constants<Self, 24>) -> Self::Permutation24 {
        Poseidon2BabyBear::new(constants.external(), constants.partial.clone())
    }
}

impl Prime for KoalaBear {
    const NAME: &str = "koalabear";
    const ID: u32 = 1;

    type Quartic = BinomialExtensionField<Self, 4>;
    type Quintic = QuinticTrinomialExtensionField<Self>;
    type Permutation16 = Poseidon2KoalaBear<16>;
    type Permutation24 = Poseidon2KoalaBear<24>;
    type LinearLayers = GenericPoseidon2LinearLayersKoalaBear;

    fn standard_16() -> Constants<Self, 16> {
        Constants::new(
            p3_koala_bear::KOALABEAR_POSEIDON2_RC_16_EXTERNAL_INITIAL,
            &p3_koala_bear::KOALABEAR_POSEIDON2_RC_16_INTERNAL,
            p3_koala_bear::KOALABEAR_POSEIDON2_RC_16_EXTERNAL_FINAL,
        )
    }

    fn standard_24() -> Constants<Self, 24> {
        Constants::new(
            p3_koala_bear::KOALABEAR_POSEIDON2_RC_24_EXTERNAL_INITIAL,
            &p3_koala_bear::KOALABEAR_POSEIDON2_RC_24_INTERNAL,
            p3_koala_bear::KOALABEAR_POSEIDON2_RC_24_EXTERNAL_FINAL,
        )
    }

    fn permutation_16(constants: &Constants<Self, 16>) -> Self::Permutation16 {
        Poseidon2KoalaBear::new(constants.external(), constants.partial.clone())
    }

    fn permutation_24(constants: &Constants<Self, 24>) -> Self::Permutation24 {
        Poseidon2KoalaBear::new(constants.external(), constants.partial.clone())
    }
}

pub fn canonical<F: Prime>(values: &[F]) -> Vec<u32> {
    values.iter().map(F::as_canonical_u32).collect()
}

/// The elements as they lie in memory.
pub fn montgomery<F: Prime>(values: &[F]) -> &[u32] {
    // SAFETY: both fields are transparent wrappers of their Montgomery form, a u32.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
}
