//! The host transcript follows Plonky3's challengers through random sequences of operations.

use p3_blake3::Blake3;
use p3_challenger::{FieldChallenger, GrindingChallenger};
use p3_keccak::Keccak256Hash;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use weft::supported::{ByteChallenger, Duplex16, Duplex24};
use weft::sys::*;
use weft_plonky3::field::{Prime, canonical};

use crate::for_both_fields;
use crate::settings::any_constants;

/// A challenger of either release.
trait Reference<F> {
    fn observe(&mut self, value: F);
    fn sample(&mut self) -> F;
    fn sample_bits(&mut self, bits: usize) -> usize;
    /// Leaves the challenger as it is.
    fn find_witness(&self, bits: usize) -> F;
    fn check_witness(&mut self, bits: usize, witness: F) -> bool;
}

struct Current<Challenger>(Challenger);

impl<F: Prime, Challenger> Reference<F> for Current<Challenger>
where
    Challenger: FieldChallenger<F> + GrindingChallenger<Witness = F> + Clone,
{
    fn observe(&mut self, value: F) {
        self.0.observe(value);
    }

    fn sample(&mut self) -> F {
        self.0.sample()
    }

    fn sample_bits(&mut self, bits: usize) -> usize {
        self.0.sample_bits(bits)
    }

    fn find_witness(&self, bits: usize) -> F {
        self.0.clone().grind(bits)
    }

    fn check_witness(&mut self, bits: usize, witness: F) -> bool {
        self.0.check_witness(bits, witness)
    }
}

mod openvm {
    use openvm_baby_bear::BabyBear as Old;
    use openvm_challenger::{FieldChallenger, GrindingChallenger};
    use openvm_field::{PrimeCharacteristicRing as _, PrimeField32 as _};
    use p3_baby_bear::BabyBear;
    use p3_field::PrimeField32 as _;

    pub struct Overwriting<Challenger>(pub Challenger);

    fn old(value: BabyBear) -> Old {
        Old::from_u32(value.as_canonical_u32())
    }

    fn new(value: Old) -> BabyBear {
        BabyBear::new(value.as_canonical_u32())
    }

    impl<Challenger> super::Reference<BabyBear> for Overwriting<Challenger>
    where
        Challenger: FieldChallenger<Old> + GrindingChallenger<Witness = Old>,
    {
        fn observe(&mut self, value: BabyBear) {
            self.0.observe(old(value));
        }

        fn sample(&mut self) -> BabyBear {
            new(self.0.sample())
        }

        fn sample_bits(&mut self, bits: usize) -> usize {
            self.0.sample_bits(bits)
        }

        fn find_witness(&self, bits: usize) -> BabyBear {
            new(self.0.clone().grind(bits))
        }

        fn check_witness(&mut self, bits: usize, witness: BabyBear) -> bool {
            self.0.check_witness(bits, old(witness))
        }
    }
}

fn follow<F: Prime>(
    config: &weft_transcript_config,
    seed: &[u8],
    theirs: &mut dyn Reference<F>,
    rng: &mut SmallRng,
) {
    let create = || {
        let create =
            |transcript, error| unsafe { weft_transcript_create(transcript, config, error) };
        unsafe { Owned::create(create, weft_transcript_destroy) }.unwrap()
    };
    let mut transcript = create();
    checked(|error| unsafe {
        weft_transcript_seed(transcript.as_ptr(), seed.as_ptr().cast(), seed.len(), error)
    })
    .unwrap();
    for step in 0..200 {
        let ours = transcript.as_ptr();
        let place = format!("step {step} with {:?}", config.hash);
        match rng.random_range(0..8) {
            0..3 => {
                // Around the rates, and BLAKE3's blocks and chunks.
                let most = *[1, 9, 9, 17, 40, 40, 300, 1100].choose(rng).unwrap();
                let count = rng.random_range(0..=most);
                let values = F::draw_many(rng, count);
                unsafe { weft_transcript_observe(ours, F::montgomery(&values).as_ptr(), count) };
                values.into_iter().for_each(|value| theirs.observe(value));
            }
            3..5 => {
                for _ in 0..rng.random_range(1..20) {
                    assert_eq!(
                        unsafe { weft_transcript_sample(ours) },
                        F::montgomery(&[theirs.sample()])[0],
                        "{place}"
                    );
                }
            }
            5 => {
                let bits = rng.random_range(0..=30);
                let sampled = unsafe { weft_transcript_sample_bits(ours, bits) };
                assert_eq!(sampled as usize, theirs.sample_bits(bits as usize), "{place}");
            }
            6 => {
                let bits = rng.random_range(0..5);
                let witness = if bits == 0 || rng.random() {
                    theirs.find_witness(bits)
                } else {
                    F::draw(rng)
                };
                let holds = unsafe {
                    weft_transcript_check_witness(ours, bits as u32, F::montgomery(&[witness])[0])
                };
                assert_eq!(holds, theirs.check_witness(bits, witness), "{place}");
            }
            _ => {
                let mut state = Default::default();
                unsafe { weft_transcript_export(&mut state, ours) };
                transcript = create();
                checked(|error| unsafe {
                    weft_transcript_import(transcript.as_ptr(), &state, error)
                })
                .unwrap();
            }
        }
    }
}

fn current_challengers<F: Prime>() {
    for case in 0..8 {
        let rng = &mut SmallRng::seed_from_u64(case);
        let (narrow, wide) = (any_constants::<F, 16>(rng), any_constants::<F, 24>(rng));
        let constants =
            weft_round_constants { width_16: &(&narrow).into(), width_24: &(&wide).into() };
        let config =
            |hash| weft_transcript_config { field: F::ID, hash, overwrite: false, constants };

        // A byte transcript's seed need not be whole words.
        let seed: Vec<u8> = (0..case * 9).map(|_| rng.random()).collect();
        let bytes = ByteChallenger::<F, _>::from_hasher(seed.clone(), Blake3);
        follow(&config(WEFT_BLAKE3), &seed, &mut Current(bytes), rng);
        let bytes = ByteChallenger::<F, _>::from_hasher(seed.clone(), Keccak256Hash);
        follow(&config(WEFT_KECCAK), &seed, &mut Current(bytes), rng);

        let elements = F::draw_many(rng, 4 * case as usize);
        let seed: Vec<u8> = canonical(&elements).into_iter().flat_map(u32::to_le_bytes).collect();
        let mut narrow = Current(Duplex16::<F>::new(F::permutation_16(&narrow)));
        let mut wide = Current(Duplex24::<F>::new(F::permutation_24(&wide)));
        for element in elements {
            narrow.observe(element);
            wide.observe(element);
        }
        follow(&config(WEFT_POSEIDON2_16), &seed, &mut narrow, rng);
        follow(&config(WEFT_POSEIDON2_24), &seed, &mut wide, rng);
    }
}

for_both_fields!(current_challengers);

#[test]
fn overwrite_mode_is_openvms() {
    use openvm_baby_bear::{default_babybear_poseidon2_16, default_babybear_poseidon2_24};
    use openvm_challenger::DuplexChallenger;

    let config = |hash| weft_transcript_config {
        field: WEFT_BABYBEAR,
        hash,
        overwrite: true,
        constants: Default::default(),
    };
    for case in 0..8 {
        let rng = &mut SmallRng::seed_from_u64(case);
        let narrow = DuplexChallenger::<_, _, 16, 8>::new(default_babybear_poseidon2_16());
        follow(&config(WEFT_POSEIDON2_16), &[], &mut openvm::Overwriting(narrow), rng);
        let wide = DuplexChallenger::<_, _, 24, 16>::new(default_babybear_poseidon2_24());
        follow(&config(WEFT_POSEIDON2_24), &[], &mut openvm::Overwriting(wide), rng);
    }
}
