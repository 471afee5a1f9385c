//! Weft reports the security levels that Plonky3's calculator gives.

use p3_air::Air;
use p3_air::symbolic::{AirLayout, SymbolicAirBuilder};
use p3_field::coset::TwoAdicMultiplicativeCoset;
use p3_field::{ExtensionField, Field, PrimeCharacteristicRing, TwoAdicField};
use p3_fri::FriParameters;
use p3_keccak_air::KeccakAir;
use p3_security::logup::{LogUpAir, security_term};
use p3_security::shape::InstanceShape;
use p3_uni_stark::{
    ConjecturedSecurity, GrindingSites, OpeningShape, ProvenSecurity, StarkSecurityParams,
};
use rand::RngExt;
use rand::seq::IndexedRandom;
use weft::supported::Scheme;
use weft::sys::{self, checked};
use weft::{BatchProver, Config, Prover, Security};

use crate::circuit::{Circuit, Interaction, Leaf, Lookup, Replay};
use crate::random_air::Generator;
use crate::settings::{
    BabyKeccak, BabyNarrow5, HidingBabyKeccak, KoalaBlake3, KoalaWide5, Tested, any_fri,
    any_grinding, any_runtime, case_rng,
};
use crate::text::{fri_of, parse};

fn their_levels<SC: Tested<Challenge: ExtensionField<SC::Field>>, A>(
    air: &A,
    fri: &FriParameters<()>,
    out_of_domain: usize,
    log_rows: usize,
) -> Security
where
    A: Air<SymbolicAirBuilder<SC::Field, SC::Challenge>>,
{
    let hiding = SC::Scheme::SALTS > 0;
    let degree_bits = log_rows + usize::from(hiding);
    let mut terms = StarkSecurityParams::from_air::<SC::Field, SC::Challenge, _>(
        fri.security_regime(),
        air,
        AirLayout::from_air::<SC::Field>(air),
        TwoAdicMultiplicativeCoset::new(SC::Field::ONE, log_rows).unwrap(),
        SC::Challenge::bits(),
        // Half of a digest: 8 elements of a little under 31 bits, or 256 bits.
        if unsafe { sys::weft_hash_is_poseidon2(SC::Scheme::HASH) } { 123 } else { 128 },
        1 + usize::from(!air.main_next_row_columns().is_empty()),
        if hiding { OpeningShape::hiding(4) } else { OpeningShape::TwoAdic },
        GrindingSites { out_of_domain, ..fri.grinding_sites() },
    );
    // Weft takes an AIR at its word when it declares a higher degree than it has.
    terms.air_max_constraint_degree =
        terms.air_max_constraint_degree.max(air.max_constraint_degree().unwrap_or(0));
    Security {
        conjectured: ConjecturedSecurity::compute_from_params(&terms, degree_bits).security_bits
            as u32,
        proven: ProvenSecurity::compute_from_proof(degree_bits, &terms).security_bits() as u32,
    }
}

fn given<SC: Tested<Challenge: ExtensionField<SC::Field>>>() {
    for case in 0..45 {
        let rng = &mut case_rng::<SC>(case);
        let air = Replay::<_, false>(Generator::new(rng, 1, 1 + case as u64 % 9, false).finish().0);
        let runtime = any_runtime(rng);
        // Hiding takes the rows to mask 4096 queries, and room for twice the rows and the chunks.
        let (fewest, room) = if SC::Scheme::SALTS > 0 { (14, 6) } else { (0, 4) };
        for log_rows in fewest..=SC::Field::TWO_ADICITY - room {
            let mut fri = any_fri(rng, log_rows.min(17), 26);
            // Weft refuses more than 2^23 queries times the final length.
            let most = *[100, 400, 4096].choose(rng).unwrap();
            fri.num_queries = rng.random_range(1..=(1 << (23 - fri.log_final_poly_len)).min(most));
            let bits = any_grinding(rng, 26);
            let config = Config::<SC>::new(&fri).with_ood_proof_of_work_bits(bits);
            let prover = Prover::new(&config.with_runtime(runtime.clone()), &air).unwrap();
            let theirs = their_levels::<SC, _>(&air, &fri, bits, log_rows);
            assert_eq!(
                prover.security(1 << log_rows).unwrap(),
                theirs,
                "2^{log_rows} rows, {fri:?}"
            );
        }
    }
}

#[test]
fn given_parameters() {
    given::<BabyKeccak>();
    given::<BabyNarrow5>();
    given::<KoalaBlake3>();
    given::<KoalaWide5>();
    given::<HidingBabyKeccak>();
}

#[test]
fn chosen_parameters_reach_their_level() {
    type Quintic = weft::configs::Plain<
        p3_koala_bear::KoalaBear,
        weft::configs::Blake3,
        p3_batch_stark::Challenge<KoalaWide5>,
    >;
    let text = Config::<KoalaBlake3>::new(&FriParameters::new_benchmark(())).export(&KeccakAir {});
    let air = parse(&text.unwrap());
    for log_rows in [5, 14, 20] {
        for (security, proven) in [(80, false), (100, false), (128, false), (80, true), (100, true)]
        {
            let mut level = sys::weft_security::default();
            let mut chosen = sys::weft_stark_parameters {
                security,
                proven,
                ..unsafe { sys::weft_stark_defaults() }
            };
            let rows = 1 << log_rows;
            checked(|error| unsafe {
                sys::weft_stark_resolve(&mut chosen, &mut level, air.as_ptr(), &rows, error)
            })
            .unwrap();
            let levels = match chosen.extension_degree {
                4 => their_levels::<KoalaBlake3, _>,
                _ => their_levels::<Quintic, _>,
            };
            let theirs =
                levels(&KeccakAir {}, &fri_of(&chosen), chosen.ood_grinding as usize, log_rows);
            assert_eq!((level.conjectured, level.proven), (theirs.conjectured, theirs.proven));
            assert!(if proven { theirs.proven } else { theirs.conjectured } >= security);
        }
    }
}

/// With this much grinding elsewhere, the lookups' term is the lowest.
#[test]
fn lookups_count() {
    type SC = BabyKeccak;
    let fri = FriParameters {
        num_queries: 200,
        batch_proof_of_work_bits: 26,
        commit_proof_of_work_bits: 26,
        ..FriParameters::new_benchmark(())
    };
    for case in 0..40 {
        let rng = &mut case_rng::<SC>(case);
        let lookups = LogUpAir {
            num_interactions: rng.random_range(8..=100),
            max_message_width: rng.random_range(1..=30),
        };
        let (log_rows, lookup_challenge) = (rng.random_range(14..=22), rng.random_range(0..=6));
        let mut circuit = Circuit { columns: 1, ..Circuit::default() };
        let column = circuit.leaf(Leaf::Column(0, 0));
        let sent = Interaction {
            tuple: vec![column; lookups.max_message_width],
            count: column,
            weight: 1,
        };
        circuit.lookups = vec![Lookup::Global("bus".into(), sent); lookups.num_interactions];
        let config = Config::<SC>::new(&fri)
            .with_ood_proof_of_work_bits(26)
            .with_lookup_proof_of_work_bits(lookup_challenge)
            .with_runtime(any_runtime(rng));
        let prover = BatchProver::new(&config, &[Replay::<_, true>(circuit)]).unwrap();

        let shape = InstanceShape {
            log_trace_length: log_rows,
            modulus_bits: p3_batch_stark::Challenge::<SC>::bits(),
            collision_resistance: 128,
            num_batched_functions: 1,
        };
        let grinding = GrindingSites { lookup_challenge, ..GrindingSites::NONE };
        let theirs = security_term(&lookups, &shape, &grinding).unwrap().bits.bits();
        assert_eq!(prover.security(&[1 << log_rows]).unwrap().conjectured, theirs as u32);
    }
}
