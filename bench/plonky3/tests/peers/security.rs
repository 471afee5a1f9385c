//! Weft reports the security levels that Plonky3's calculator gives.

use p3_air::symbolic::AirLayout;
use p3_field::ExtensionField;
use p3_field::coset::TwoAdicMultiplicativeCoset;
use p3_keccak_air::KeccakAir;
use p3_uni_stark::{
    ConjecturedSecurity, GrindingSites, OpeningShape, ProvenSecurity, StarkSecurityParams,
};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use weft_plonky3::circuit::Circuit;
use weft_plonky3::field::Prime;
use weft_plonky3::peer::fri_parameters;
use weft_plonky3::weft::hash::Hash;
use weft_plonky3::weft::stark::{Air, Parameters, Security};

use crate::configs::HASHES;
use crate::for_both_fields;
use crate::proofs::random_parameters;
use crate::random_air::random_air;

fn levels_over<F: Prime, Extension: ExtensionField<F>>(
    circuit: &Circuit<F>,
    resolved: &Parameters,
    log_rows: usize,
) -> Security {
    let fri = fri_parameters(resolved, ());
    let mut terms = StarkSecurityParams::from_air::<F, Extension, _>(
        fri.security_regime(),
        circuit,
        AirLayout::from_air::<F>(circuit),
        TwoAdicMultiplicativeCoset::new(F::ONE, log_rows).unwrap(),
        Extension::bits(),
        // Half of a digest: 256 bits, or 8 elements of a little under 31.
        if resolved.hash == Hash::Blake3 { 128 } else { 123 },
        1 + usize::from(circuit.opens_next_row),
        OpeningShape::TwoAdic,
        GrindingSites { out_of_domain: resolved.ood_grinding as usize, ..fri.grinding_sites() },
    );
    // Weft takes an AIR at its word when it declares a higher degree than it has.
    terms.air_max_constraint_degree =
        terms.air_max_constraint_degree.max(circuit.declared_degree.unwrap_or(0));
    Security {
        conjectured: ConjecturedSecurity::compute_from_params(&terms, log_rows).security_bits
            as u32,
        proven: ProvenSecurity::compute_from_proof(log_rows, &terms).security_bits() as u32,
    }
}

/// Returns the conjectured level.
fn compare<F: Prime>(
    air: &Air,
    circuit: &Circuit<F>,
    mut parameters: Parameters,
    log_rows: usize,
) -> u32 {
    let ours = air.resolve(&mut parameters, 1 << log_rows).unwrap();
    let theirs = match parameters.extension_degree {
        4 => levels_over::<F, F::Quartic>(circuit, &parameters, log_rows),
        _ => levels_over::<F, F::Quintic>(circuit, &parameters, log_rows),
    };
    assert_eq!(ours, theirs, "2^{log_rows} rows, {parameters:?}");
    ours.conjectured
}

fn given_parameters<F: Prime>() {
    let rng = &mut SmallRng::seed_from_u64(F::ID.into());
    for case in 0..90 {
        let (circuit, _) = random_air::<F>(rng, 1, 1 + case % 9);
        let air = Air::parse(&circuit.to_string());
        for log_rows in 0..=F::TWO_ADICITY - 4 {
            let log_final_length = rng.random_range(0..log_rows.clamp(1, 17)) as i32;
            // Weft refuses more than 2^23 queries times the final length.
            let most_queries =
                (1 << (23 - log_final_length)).min(*[100, 400, 4096].choose(rng).unwrap());
            let parameters = Parameters {
                hash: *HASHES.choose(rng).unwrap(),
                queries: rng.random_range(1..=most_queries),
                log_final_length,
                ..random_parameters(rng, 0, 26)
            };
            compare(&air, &circuit, parameters, log_rows);
        }
    }
}

fn chosen_parameters<F: Prime>() {
    let circuit = Circuit::<F>::record(&KeccakAir {});
    let air = Air::parse(&circuit.to_string());
    for log_rows in [5, 14, F::TWO_ADICITY - 1] {
        for security in [80, 100, 128] {
            let parameters = Parameters { security, ..Parameters::default() };
            assert!(compare(&air, &circuit, parameters, log_rows) >= security);
        }
    }
}

for_both_fields!(given_parameters, chosen_parameters);
