//! The types of `weft/hash.h`.

use crate::field::{Constants, Prime, canonical};

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hash {
    Blake3,
    Poseidon2Width16,
    Poseidon2Width24,
}

#[repr(C)]
#[derive(Default)]
pub struct Poseidon2Constants {
    full: [[u32; 24]; 8],
    partial: [u32; 23],
}

impl<F: Prime, const WIDTH: usize> From<&Constants<F, WIDTH>> for Poseidon2Constants {
    fn from(constants: &Constants<F, WIDTH>) -> Self {
        let mut words = Self::default();
        let rounds = constants.initial.iter().chain(&constants.terminal);
        for (words, round) in words.full.iter_mut().zip(rounds) {
            words[..WIDTH].copy_from_slice(&canonical(round));
        }
        words.partial[..constants.partial.len()].copy_from_slice(&canonical(&constants.partial));
        words
    }
}

/// `None` means the standard ones.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RoundConstants<'a> {
    pub width_16: Option<&'a Poseidon2Constants>,
    pub width_24: Option<&'a Poseidon2Constants>,
}

impl std::fmt::Debug for RoundConstants<'_> {
    fn fmt(&self, text: &mut std::fmt::Formatter) -> std::fmt::Result {
        let own = [self.width_16.is_some(), self.width_24.is_some()];
        write!(text, "the caller's for widths 16 and 24: {own:?}")
    }
}
