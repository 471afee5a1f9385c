//! The two fields, with what the tests need of each.

use p3_baby_bear::{BabyBear, GenericPoseidon2LinearLayersBabyBear};
use p3_koala_bear::{GenericPoseidon2LinearLayersKoalaBear, KoalaBear};
use p3_poseidon2::GenericPoseidon2LinearLayers;
use rand::RngExt;
use rand::rngs::SmallRng;

pub trait Prime: weft::Field {
    type LinearLayers: GenericPoseidon2LinearLayers<16>;

    fn draw(rng: &mut SmallRng) -> Self {
        Self::from_u32(rng.random_range(0..Self::ORDER_U32))
    }

    fn draw_many(rng: &mut SmallRng, count: usize) -> Vec<Self> {
        (0..count).map(|_| Self::draw(rng)).collect()
    }
}

impl Prime for BabyBear {
    type LinearLayers = GenericPoseidon2LinearLayersBabyBear;
}

impl Prime for KoalaBear {
    type LinearLayers = GenericPoseidon2LinearLayersKoalaBear;
}

pub fn canonical<F: Prime>(values: &[F]) -> Vec<u32> {
    values.iter().map(F::as_canonical_u32).collect()
}
