//! The host transcript follows Plonky3's challengers through random sequences of operations.

use std::ffi::{c_int, c_uint};

use p3_baby_bear::BabyBear;
use p3_blake3::Blake3;
use p3_challenger::{FieldChallenger, GrindingChallenger};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use weft_plonky3::field::{Prime, canonical, montgomery};
use weft_plonky3::import;
use weft_plonky3::peer::{ByteChallenger, Duplex16, Duplex24};
use weft_plonky3::weft::hash::{Hash, RoundConstants};
use weft_plonky3::weft::{Handle, Message, Owned, checked};

use crate::configs::{Permutations, seeded};
use crate::for_both_fields;

#[repr(C)]
struct Config<'a> {
    field: u32,
    hash: Hash,
    overwrite: bool,
    constants: RoundConstants<'a>,
}

/// More than a `weft_transcript_state` takes.
type State = [u32; 1024];

import! {
    fn weft_transcript_create(transcript: &mut Handle, config: &Config,
                              error: &mut Message) -> c_int;
    fn weft_transcript_destroy(transcript: Handle);
    fn weft_transcript_export(state: &mut State, transcript: Handle);
    fn weft_transcript_import(transcript: Handle, state: &State, error: &mut Message) -> c_int;
    fn weft_transcript_seed(transcript: Handle, bytes: *const u8, size: usize,
                            error: &mut Message) -> c_int;
    fn weft_transcript_observe(transcript: Handle, words: *const u32, count: usize);
    fn weft_transcript_sample(transcript: Handle) -> u32;
    fn weft_transcript_sample_bits(transcript: Handle, bits: c_uint) -> u32;
    fn weft_transcript_check_witness(transcript: Handle, bits: c_uint, witness: u32) -> bool;
}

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
    config: &Config,
    seed: &[u8],
    theirs: &mut dyn Reference<F>,
    rng: &mut SmallRng,
) {
    let create = || {
        let create = |transcript: &mut Handle, error: &mut Message| unsafe {
            weft_transcript_create(transcript, config, error)
        };
        Owned::create(create, weft_transcript_destroy).unwrap()
    };
    let mut transcript = create();
    checked(|error| unsafe {
        weft_transcript_seed(transcript.handle(), seed.as_ptr(), seed.len(), error)
    })
    .unwrap();
    for step in 0..200 {
        let ours = transcript.handle();
        let place = format!("step {step} with {:?}", config.hash);
        match rng.random_range(0..8) {
            0..3 => {
                // Around the rates, and BLAKE3's blocks and chunks.
                let most = *[1, 9, 9, 17, 40, 40, 300, 1100].choose(rng).unwrap();
                let count = rng.random_range(0..=most);
                let values = F::draw_many(rng, count);
                unsafe { weft_transcript_observe(ours, montgomery(&values).as_ptr(), count) };
                values.into_iter().for_each(|value| theirs.observe(value));
            }
            3..5 => {
                for _ in 0..rng.random_range(1..20) {
                    assert_eq!(
                        unsafe { weft_transcript_sample(ours) },
                        montgomery(&[theirs.sample()])[0],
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
                    weft_transcript_check_witness(ours, bits as u32, montgomery(&[witness])[0])
                };
                assert_eq!(holds, theirs.check_witness(bits, witness), "{place}");
            }
            _ => {
                let mut state = [0; _];
                unsafe { weft_transcript_export(&mut state, ours) };
                transcript = create();
                checked(|error| unsafe {
                    weft_transcript_import(transcript.handle(), &state, error)
                })
                .unwrap();
            }
        }
    }
}

fn current_challengers<F: Prime>() {
    for case in 0..8 {
        let rng = &mut SmallRng::seed_from_u64(case);
        let permutations = Permutations::<F>::new(case % 4, rng);
        let config = |hash| Config {
            field: F::ID,
            hash,
            overwrite: false,
            constants: permutations.constants(),
        };

        // A byte transcript's seed need not be whole words.
        let seed: Vec<u8> = (0..case * 9).map(|_| rng.random()).collect();
        let bytes = ByteChallenger::<F, _>::from_hasher(seed.clone(), Blake3);
        follow(&config(Hash::Blake3), &seed, &mut Current(bytes), rng);

        let words = canonical(&F::draw_many(rng, 4 * case as usize));
        let seed: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        let narrow = seeded::<F, _>(Duplex16::<F>::new(permutations.narrow.clone()), &seed);
        follow(&config(Hash::Poseidon2Width16), &seed, &mut Current(narrow), rng);
        let wide = seeded::<F, _>(Duplex24::<F>::new(permutations.wide.clone()), &seed);
        follow(&config(Hash::Poseidon2Width24), &seed, &mut Current(wide), rng);
    }
}

for_both_fields!(current_challengers);

#[test]
fn overwrite_mode_is_openvms() {
    use openvm_baby_bear::{default_babybear_poseidon2_16, default_babybear_poseidon2_24};
    use openvm_challenger::DuplexChallenger;

    let config = |hash| Config {
        field: BabyBear::ID,
        hash,
        overwrite: true,
        constants: RoundConstants::default(),
    };
    for case in 0..8 {
        let rng = &mut SmallRng::seed_from_u64(case);
        let narrow = DuplexChallenger::<_, _, 16, 8>::new(default_babybear_poseidon2_16());
        follow(&config(Hash::Poseidon2Width16), &[], &mut openvm::Overwriting(narrow), rng);
        let wide = DuplexChallenger::<_, _, 24, 16>::new(default_babybear_poseidon2_24());
        follow(&config(Hash::Poseidon2Width24), &[], &mut openvm::Overwriting(wide), rng);
    }
}
