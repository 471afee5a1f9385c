//! Inputs for Stwo's GKR, and comparing what comes of them.

use rand::RngExt;
use rand::rngs::SmallRng;
use stwo::core::fields::m31::{M31, P};
use stwo::core::fields::qm31::SecureField;
use stwo::prover::backend::simd::SimdBackend;
use stwo::prover::lookups::gkr_prover::Layer;
use stwo::prover::lookups::gkr_verifier::{GkrArtifact, GkrBatchProof};
use stwo::prover::lookups::mle::Mle;
use weft::stwo::{Instance, Kind};

pub const KINDS: [Kind; 4] =
    [Kind::GrandProduct, Kind::LogUpGeneric, Kind::LogUpMultiplicities, Kind::LogUpSingles];

pub fn random_element(random: &mut SmallRng) -> SecureField {
    SecureField::from_m31_array([(); 4].map(|()| M31(random.random_range(0..P))))
}

/// `element` gets each row's number, for the values and then for the numerators.
pub fn layer_with(
    instance: Instance,
    mut element: impl FnMut(usize) -> SecureField,
) -> Layer<SimdBackend> {
    let rows = 0..1 << instance.variables;
    let denominators = Mle::new(rows.clone().map(&mut element).collect());
    match instance.kind {
        Kind::GrandProduct => Layer::GrandProduct(denominators),
        Kind::LogUpSingles => Layer::LogUpSingles { denominators },
        Kind::LogUpGeneric => {
            Layer::LogUpGeneric { numerators: Mle::new(rows.map(element).collect()), denominators }
        }
        Kind::LogUpMultiplicities => {
            let numerators = Mle::new(rows.map(|row| element(row).0.0).collect());
            Layer::LogUpMultiplicities { numerators, denominators }
        }
    }
}

/// Stwo's types have no equality.
pub fn assert_same_proof(ours: &GkrBatchProof, theirs: &GkrBatchProof) {
    let parts = |proof: &GkrBatchProof| {
        let masks = &proof.layer_masks_by_instance;
        format!("{:?}", (&proof.output_claims_by_instance, &proof.sumcheck_proofs, masks))
    };
    assert!(parts(ours) == parts(theirs), "the proofs differ");
}

pub fn assert_same_artifact(ours: &GkrArtifact, theirs: &GkrArtifact) {
    assert_eq!(ours.ood_point, theirs.ood_point);
    assert_eq!(ours.claims_to_verify_by_instance, theirs.claims_to_verify_by_instance);
    assert_eq!(ours.n_variables_by_instance, theirs.n_variables_by_instance);
}
