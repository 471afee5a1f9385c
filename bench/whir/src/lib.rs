//! One exchange on both sides: commit to a polynomial, observe the commitment, draw the points from
//! the transcript, and open at them.

pub mod ours;
pub mod peer;

use weft::sys;

#[derive(Clone, Copy)]
pub struct Statement {
    /// Resolved.
    pub parameters: sys::weft_whir_parameters,
    pub variables: usize,
    pub points: usize,
}

/// Each as postcard serialises it.
#[derive(PartialEq, Eq)]
pub struct Opening {
    pub commitment: Vec<u8>,
    pub proof: Vec<u8>,
}
