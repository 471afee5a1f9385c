//! The shape of a batch, and where its inputs lie.

use std::ptr::null;

use ::stwo::prover::backend::Column;
use ::stwo::prover::backend::simd::SimdBackend;
use ::stwo::prover::backend::simd::m31::N_LANES;
use ::stwo::prover::lookups::gkr_prover::Layer;

use crate::{Error, Result, sys};

/// The variants of Stwo's `Layer`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Kind {
    GrandProduct = sys::WEFT_GRAND_PRODUCT,
    LogUpGeneric = sys::WEFT_LOGUP_GENERIC,
    LogUpMultiplicities = sys::WEFT_LOGUP_MULTIPLICITIES,
    LogUpSingles = sys::WEFT_LOGUP_SINGLES,
}

/// What a verifier knows of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instance {
    pub kind: Kind,
    pub variables: u32,
}

impl Instance {
    pub fn of(layer: &Layer<SimdBackend>) -> Self {
        let kind = match layer {
            Layer::GrandProduct(_) => Kind::GrandProduct,
            Layer::LogUpGeneric { .. } => Kind::LogUpGeneric,
            Layer::LogUpMultiplicities { .. } => Kind::LogUpMultiplicities,
            Layer::LogUpSingles { .. } => Kind::LogUpSingles,
        };
        Self { kind, variables: layer.n_variables() as u32 }
    }

    pub(super) fn columns(self) -> usize {
        if self.kind == Kind::GrandProduct { 1 } else { 2 }
    }
}

/// One that the library accepts.
pub(super) struct Batch {
    pub instances: Vec<Instance>,
    pub sizes: sys::weft_gkr_sizes,
    raw: Vec<sys::weft_gkr_instance>,
}

impl PartialEq for Batch {
    fn eq(&self, other: &Self) -> bool {
        self.instances == other.instances
    }
}

impl Batch {
    pub fn new(instances: &[Instance]) -> Result<Self> {
        let raw = instances
            .iter()
            .map(|own| sys::weft_gkr_instance { kind: own.kind as u32, variables: own.variables });
        let mut sizes = Default::default();
        let batch = Self { instances: instances.to_vec(), sizes, raw: raw.collect() };
        // SAFETY: the batch points to as many instances as it says.
        sys::checked(|error| unsafe { sys::weft_gkr_measure(&mut sizes, &batch.raw(), error) })?;
        Ok(Self { sizes, ..batch })
    }

    /// It points into `self`.
    pub fn raw(&self) -> sys::weft_gkr_batch {
        sys::weft_gkr_batch {
            field: sys::WEFT_M31,
            extension_degree: 4,
            instances: self.raw.as_ptr(),
            count: self.raw.len(),
        }
    }

    /// The instances that take part in a layer, each with the number of its own mask there.
    pub fn active(&self, layer: usize) -> impl Iterator<Item = (usize, usize)> {
        self.instances.iter().enumerate().filter_map(move |(index, own)| {
            Some((index, (layer + own.variables as usize).checked_sub(self.sizes.point)?))
        })
    }
}

/// A column's length and vectors are public, so they need not agree.
fn words_of<Vector>(vectors: &[Vector], length: usize, rows: usize) -> Option<*const u32> {
    let whole = rows.is_power_of_two() && length == rows && vectors.len() >= rows.div_ceil(N_LANES);
    whole.then(|| vectors.as_ptr().cast())
}

pub(super) fn input_of(
    (index, layer): (usize, &Layer<SimdBackend>),
) -> Result<sys::weft_gkr_input> {
    let (numerators, values) = match layer {
        Layer::GrandProduct(values) | Layer::LogUpSingles { denominators: values } => {
            (Some(null()), values)
        }
        Layer::LogUpGeneric { numerators, denominators } => {
            (words_of(&numerators.data, numerators.len(), denominators.len()), denominators)
        }
        Layer::LogUpMultiplicities { numerators, denominators } => {
            (words_of(&numerators.data, numerators.len(), denominators.len()), denominators)
        }
    };
    let both = numerators.zip(words_of(&values.data, values.len(), values.len()));
    both.map(|(numerators, values)| sys::weft_gkr_input { numerators, values }).ok_or_else(|| {
        Error::invalid(format!(
            "GKR: the columns of input {index} must have one power of two of rows"
        ))
    })
}
