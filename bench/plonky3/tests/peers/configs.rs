//! The Plonky3 configuration that a set of Weft's parameters stands for.

use p3_blake3::Blake3;
use p3_challenger::CanObserve;
use p3_dft::Radix2Dit;
use p3_field::ExtensionField;
use p3_symmetric::{CryptographicHasher, CryptographicPermutation, PaddingFreeSponge};
use rand::rngs::SmallRng;
use weft_plonky3::circuit::Circuit;
use weft_plonky3::field::{Constants, Prime};
use weft_plonky3::peer::{self, ByteChallenger, Duplex16, Duplex24, Peer, Poseidon2Trees};
use weft_plonky3::weft::hash::{Hash, Poseidon2Constants, RoundConstants};
use weft_plonky3::weft::stark::Parameters;

pub const HASHES: [Hash; 3] = [Hash::Blake3, Hash::Poseidon2Width16, Hash::Poseidon2Width24];

/// Poseidon2 of both widths, with the same round constants for either side.
pub struct Permutations<F: Prime> {
    pub narrow: F::Permutation16,
    pub wide: F::Permutation24,
    own: [Option<Poseidon2Constants>; 2],
}

fn maybe_redrawn<F: Prime, const WIDTH: usize>(
    standard: Constants<F, WIDTH>,
    redraw: bool,
    rng: &mut SmallRng,
) -> (Constants<F, WIDTH>, Option<Poseidon2Constants>) {
    if !redraw {
        return (standard, None);
    }
    let constants = standard.redrawn(rng);
    let words = Poseidon2Constants::from(&constants);
    (constants, Some(words))
}

impl<F: Prime> Permutations<F> {
    /// The four variants: bit 0 draws the constants of width 16, and bit 1 those of width 24.
    pub fn new(variant: u64, rng: &mut SmallRng) -> Self {
        let (narrow, own_narrow) = maybe_redrawn(F::standard_16(), variant & 1 != 0, rng);
        let (wide, own_wide) = maybe_redrawn(F::standard_24(), variant & 2 != 0, rng);
        Self {
            narrow: F::permutation_16(&narrow),
            wide: F::permutation_24(&wide),
            own: [own_narrow, own_wide],
        }
    }

    pub fn constants(&self) -> RoundConstants<'_> {
        RoundConstants { width_16: self.own[0].as_ref(), width_24: self.own[1].as_ref() }
    }

    pub fn trees(
        &self,
        leaves: Hash,
        cap_height: usize,
    ) -> Poseidon2Trees<F, AnySponge<F::Permutation16, F::Permutation24>> {
        let sponge = match leaves {
            Hash::Poseidon2Width16 => {
                AnySponge::Narrow(PaddingFreeSponge::new(self.narrow.clone()))
            }
            _ => AnySponge::Wide(PaddingFreeSponge::new(self.wide.clone())),
        };
        peer::poseidon2_trees::<F, _>(sponge, self.narrow.clone(), cap_height)
    }
}

/// One type for leaves of either width, which halves the provers to compile.
#[derive(Clone)]
pub enum AnySponge<Narrow, Wide> {
    Narrow(PaddingFreeSponge<Narrow, 16, 8, 8>),
    Wide(PaddingFreeSponge<Wide, 24, 16, 8>),
}

impl<T: Copy + Default, Narrow, Wide> CryptographicHasher<T, [T; 8]> for AnySponge<Narrow, Wide>
where
    Narrow: CryptographicPermutation<[T; 16]>,
    Wide: CryptographicPermutation<[T; 24]>,
{
    fn hash_iter<Items: IntoIterator<Item = T>>(&self, items: Items) -> [T; 8] {
        let items: Vec<T> = items.into_iter().collect();
        match self {
            Self::Narrow(sponge) => sponge.hash_iter(items),
            Self::Wide(sponge) => sponge.hash_iter(items),
        }
    }
}

/// A duplex that has observed the seed's little-endian words.
pub fn seeded<F: Prime, Duplex: CanObserve<F>>(mut duplex: Duplex, seed: &[u8]) -> Duplex {
    for &word in seed.as_chunks().0 {
        duplex.observe(F::from_u32(u32::from_le_bytes(word)));
    }
    duplex
}

pub type Blake3Config<F, Extension> =
    peer::Config<F, Extension, Radix2Dit<F>, peer::Blake3Trees<F>, ByteChallenger<F, Blake3>>;

pub fn blake3_config<F: Prime, Extension: Clone>(
    resolved: &Parameters,
    seed: &[u8],
) -> Blake3Config<F, Extension> {
    let trees = peer::blake3_trees(resolved.cap_height as usize);
    let challenger = ByteChallenger::from_hasher(seed.to_vec(), Blake3);
    peer::config(resolved, Radix2Dit::default(), trees, challenger)
}

fn over<F: Prime, Extension: ExtensionField<F>>(
    resolved: &Parameters,
    permutations: &Permutations<F>,
    seed: &[u8],
) -> Box<dyn Peer<F, Circuit<F>>> {
    let dft = Radix2Dit::<F>::default();
    let trees = permutations.trees(resolved.hash, resolved.cap_height as usize);
    match HASHES[resolved.transcript as usize] {
        Hash::Blake3 => Box::new(blake3_config::<F, Extension>(resolved, seed)),
        Hash::Poseidon2Width16 => {
            let duplex = seeded::<F, _>(Duplex16::<F>::new(permutations.narrow.clone()), seed);
            Box::new(peer::config::<F, Extension, _, _, _>(resolved, dft, trees, duplex))
        }
        Hash::Poseidon2Width24 => {
            let duplex = seeded::<F, _>(Duplex24::<F>::new(permutations.wide.clone()), seed);
            Box::new(peer::config::<F, Extension, _, _, _>(resolved, dft, trees, duplex))
        }
    }
}

pub fn plonky3<F: Prime>(
    resolved: &Parameters,
    permutations: &Permutations<F>,
    seed: &[u8],
) -> Box<dyn Peer<F, Circuit<F>>> {
    match resolved.extension_degree {
        4 => over::<F, F::Quartic>(resolved, permutations, seed),
        _ => over::<F, F::Quintic>(resolved, permutations, seed),
    }
}
