//! Between Stwo's proofs and channels and the library's; and so Weft's verifier and bytes.

use std::array;
use std::ptr::null_mut;

use ::stwo::core::channel::{Blake2sChannel, Channel};
use ::stwo::core::fields::m31::M31;
use ::stwo::core::fields::qm31::SecureField;
use ::stwo::core::vcs::blake2_hash::Blake2sHash;
use ::stwo::prover::lookups::gkr_verifier::{GkrArtifact, GkrBatchProof, GkrMask};
use ::stwo::prover::lookups::sumcheck::{MAX_DEGREE, SumcheckProof};
use ::stwo::prover::lookups::utils::UnivariatePoly;

use super::batch::{Batch, Instance};
use crate::{Error, Result, sys};

const COEFFICIENTS: usize = MAX_DEGREE + 1;

type Element = [u32; 4];

/// Stwo hides its count of draws. GKR starts by mixing, which resets that.
pub(super) fn export(channel: &Blake2sChannel) -> sys::weft_blake2s_channel {
    let bytes = channel.digest().0;
    let digest = array::from_fn(|word| u32::from_le_bytes(bytes.as_chunks().0[word]));
    sys::weft_blake2s_channel { digest, draws: 0 }
}

pub(super) fn advance(channel: &mut Blake2sChannel, to: sys::weft_blake2s_channel) {
    let bytes = array::from_fn(|byte| to.digest[byte / 4].to_le_bytes()[byte % 4]);
    channel.update_digest(Blake2sHash(bytes));
    for _ in 0..to.draws {
        channel.draw_u32s();
    }
}

/// Takes the next `count` elements.
fn take(rest: &mut &[Element], count: usize) -> Vec<SecureField> {
    let (taken, left) = rest.split_at(count);
    *rest = left;
    taken.iter().map(|words| SecureField::from_m31_array(words.map(M31))).collect()
}

fn take_claims(rest: &mut &[Element], batch: &Batch) -> Vec<Vec<SecureField>> {
    batch.instances.iter().map(|own| take(rest, own.columns())).collect()
}

/// What the library reads and writes.
pub(super) struct Words {
    pub proof: Vec<Element>,
    pub point: Vec<Element>,
    pub claims: Vec<Element>,
}

impl Words {
    pub fn for_batch(batch: &Batch) -> Self {
        let sizes = [batch.sizes.proof, batch.sizes.point, batch.sizes.claims];
        let [proof, point, claims] = sizes.map(|count| vec![[0; 4]; count]);
        Self { proof, point, claims }
    }

    pub fn to_proof(&self, batch: &Batch) -> GkrBatchProof {
        let rest = &mut &self.proof[..];
        let mut proof = GkrBatchProof {
            output_claims_by_instance: take_claims(rest, batch),
            sumcheck_proofs: vec![],
            layer_masks_by_instance: vec![vec![]; batch.instances.len()],
        };
        for layer in 0..batch.sizes.point {
            let round_polys = (0..layer).map(|_| UnivariatePoly::new(take(rest, COEFFICIENTS)));
            proof.sumcheck_proofs.push(SumcheckProof { round_polys: round_polys.collect() });
            for (index, _) in batch.active(layer) {
                let mask = take(rest, 2 * batch.instances[index].columns());
                proof.layer_masks_by_instance[index].push(GkrMask::new(mask.as_chunks().0.into()));
            }
        }
        proof
    }

    pub fn to_artifact(&self, batch: &Batch) -> GkrArtifact {
        GkrArtifact {
            ood_point: take(&mut &self.point[..], self.point.len()),
            claims_to_verify_by_instance: take_claims(&mut &self.claims[..], batch),
            n_variables_by_instance: batch.instances.iter().map(|own| own.variables as _).collect(),
        }
    }

    fn from_proof(batch: &Batch, proof: &GkrBatchProof) -> Result<Self> {
        if !has_shape(proof, batch) {
            return Err(Error::invalid("the GKR proof does not have the shape of the batch"));
        }
        let mut elements = proof.output_claims_by_instance.concat();
        for (layer, sumcheck) in proof.sumcheck_proofs.iter().enumerate() {
            for polynomial in &sumcheck.round_polys {
                elements.extend(polynomial.iter());
                elements.extend((polynomial.len()..COEFFICIENTS).map(|_| SecureField::default()));
            }
            for (index, mask) in batch.active(layer) {
                elements
                    .extend(proof.layer_masks_by_instance[index][mask].columns().as_flattened());
            }
        }
        let proof = elements.iter().map(|element| element.to_m31_array().map(|word| word.0));
        Ok(Self { proof: proof.collect(), ..Self::for_batch(batch) })
    }
}

/// A polynomial with a leading zero would be mixed otherwise by Stwo than by the library.
fn has_shape(proof: &GkrBatchProof, batch: &Batch) -> bool {
    let polynomial_fits = |polynomial: &UnivariatePoly<SecureField>| {
        polynomial.len() <= COEFFICIENTS && polynomial.last() != Some(&SecureField::default())
    };
    let layer_fits = |(layer, sumcheck): (usize, &SumcheckProof)| {
        sumcheck.round_polys.len() == layer && sumcheck.round_polys.iter().all(polynomial_fits)
    };
    let instance_fits = |(index, own): (usize, &Instance)| {
        let masks = &proof.layer_masks_by_instance[index];
        proof.output_claims_by_instance[index].len() == own.columns()
            && masks.len() == own.variables as usize
            && masks.iter().all(|mask| mask.columns().len() == own.columns())
    };
    proof.sumcheck_proofs.len() == batch.sizes.point
        && proof.output_claims_by_instance.len() == batch.instances.len()
        && proof.layer_masks_by_instance.len() == batch.instances.len()
        && proof.sumcheck_proofs.iter().enumerate().all(layer_fits)
        && batch.instances.iter().enumerate().all(instance_fits)
}

/// Weft's verifier. Unlike Stwo's, it takes the sizes from the caller and not from the proof. The
/// caller must still check the artifact's claims, and the proof's outputs.
pub fn partially_verify_batch(
    instances: &[Instance],
    proof: &GkrBatchProof,
    channel: &mut Blake2sChannel,
) -> Result<GkrArtifact> {
    let batch = Batch::new(instances)?;
    let mut words = Words::from_proof(&batch, proof)?;
    let mut state = export(channel);
    let challenger = sys::weft_host_challenger { blake2s: &mut state, transcript: null_mut() };
    let (point, claims) = (words.point.as_mut_ptr().cast(), words.claims.as_mut_ptr().cast());
    // SAFETY: the words have the batch's sizes.
    sys::checked(|error| unsafe {
        sys::weft_gkr_reduce(
            point,
            claims,
            &batch.raw(),
            words.proof.as_ptr().cast(),
            challenger,
            error,
        )
    })?;
    advance(channel, state);
    Ok(words.to_artifact(&batch))
}

/// Weft's serialisation, since Stwo has none.
pub fn to_bytes(instances: &[Instance], proof: &GkrBatchProof) -> Result<Vec<u8>> {
    let batch = Batch::new(instances)?;
    let words = Words::from_proof(&batch, proof)?;
    // SAFETY: the batch is alive.
    let mut bytes = vec![0; unsafe { sys::weft_gkr_encoded_size(&batch.raw()) }];
    // SAFETY: both have the batch's sizes.
    sys::checked(|error| unsafe {
        sys::weft_gkr_encode(bytes.as_mut_ptr(), &batch.raw(), words.proof.as_ptr().cast(), error)
    })?;
    Ok(bytes)
}

/// Refuses bytes that are no proof for these instances. It does not verify.
pub fn from_bytes(instances: &[Instance], bytes: &[u8]) -> Result<GkrBatchProof> {
    let batch = Batch::new(instances)?;
    let mut words = Words::for_batch(&batch);
    let proof = words.proof.as_mut_ptr().cast();
    // SAFETY: the words have the batch's sizes.
    sys::checked(|error| unsafe {
        sys::weft_gkr_decode(proof, &batch.raw(), bytes.as_ptr(), bytes.len(), error)
    })?;
    Ok(words.to_proof(&batch))
}
