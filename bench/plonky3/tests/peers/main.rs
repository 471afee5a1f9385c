//! Weft against Plonky3. `scripts/test peers` runs this.

mod blocks;
mod circuit;
mod examples;
mod graph;
mod machines;
mod misuse;
mod proofs;
mod random_air;
mod random_batch;
mod security;
mod settings;
mod text;
mod transcript;

/// Makes a test for each field out of functions that are generic over it.
#[macro_export]
macro_rules! for_both_fields {
    ($($test:ident),*) => {$(
        mod $test {
            #[test]
            fn babybear() {
                super::$test::<p3_baby_bear::BabyBear>();
            }

            #[test]
            fn koalabear() {
                super::$test::<p3_koala_bear::KoalaBear>();
            }
        }
    )*};
}
