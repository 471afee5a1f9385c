//! Each side accepts the other's proofs of random AIRs, and without hiding the bytes are the same.

use p3_air::symbolic::{SymbolicAirBuilder, SymbolicExpressionExt};
use p3_air::{Air, BaseAir};
use p3_batch_stark::folder::{
    ProverConstraintFolderWithLookups, VerifierConstraintFolderWithLookups,
};
use p3_batch_stark::{BatchProof, Commitment, Domain, ProverData, StarkInstance, verify_batch};
use p3_challenger::GrindingChallenger;
use p3_commit::{Pcs, UnivariateStarkPcs};
use p3_field::{Algebra, PrimeCharacteristicRing};
use p3_lookup::InteractionSymbolicBuilder;
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use p3_uni_stark::{
    PcsProverError, QuotientAir, Val, VerifierConstraintFolder, prove_with_preprocessed,
    setup_preprocessed, verify_with_preprocessed,
};
use rand::RngExt;
use weft::{BatchProver, Blinded, Config, ErrorKind, Prover, Supported};
use weft_plonky3::airs::Witness;
use weft_plonky3::field::Prime;

use crate::circuit::{Linked, Replay};
use crate::random_air::Generator;
use crate::random_batch::{RandomBatch, random_batch};
use crate::settings::{self, Tested, any_config, case_rng};

/// Enough rows to mask 20 queries.
const LOG_HIDDEN: usize = 6;

pub fn assert_same_bytes(ours: &[u8], theirs: &[u8]) {
    let difference = ours.iter().zip(theirs).position(|(ours, theirs)| ours != theirs);
    assert_eq!(difference, None, "the first of {} bytes that differs", theirs.len());
    assert_eq!(ours.len(), theirs.len());
}

pub fn compare_single<SC, A>(config: &Config<SC>, air: &A, witness: &Witness<Val<SC>>)
where
    SC: Supported<Field = Val<SC>, Challenger: GrindingChallenger<Witness = Val<SC>>>,
    Val<SC>: Prime,
    A: QuotientAir<SC>
        + Air<SymbolicAirBuilder<Val<SC>>>
        + for<'a> Air<VerifierConstraintFolder<'a, SC>>,
{
    let (peer, prover) = (config.plonky3(), Prover::new(config, air).unwrap());
    let (trace, mut public_values) = (&witness.trace, witness.public_values.clone());
    let (data, key) =
        setup_preprocessed(&peer, air, trace.height().ilog2() as usize).unwrap().unzip();
    let theirs = prove_with_preprocessed(&peer, air, trace.clone(), &public_values, data.as_ref());
    let theirs = postcard::to_allocvec(&theirs.unwrap()).unwrap();
    let their_key = key.as_ref().filter(|_| SC::Pcs::ZK);
    prover.verify_bytes(&theirs, &public_values, their_key).expect("Weft accepts Plonky3's proof");

    let ours = prover.prove_bytes(trace, &public_values).unwrap();
    if !SC::Pcs::ZK {
        assert_same_bytes(&ours, &theirs);
    }
    prover.verify_bytes(&ours, &public_values, None).expect("Weft accepts its own proof");
    let (again, our_key) =
        (prover.prove(trace, &public_values).unwrap(), prover.verifier_key().unwrap());
    verify_with_preprocessed(&peer, air, &again, &public_values, our_key.as_ref())
        .expect("Plonky3 accepts Weft's proof");
    assert_eq!(postcard::to_allocvec(&again).unwrap() != ours, SC::Pcs::ZK, "masks are fresh");

    if let Some(value) = public_values.last_mut() {
        *value += Val::<SC>::ONE;
        let verdict = prover.verify_bytes(&theirs, &public_values, their_key);
        // The columns of one row are constants, whose proof may hold for any challenges.
        assert!(trace.height() == 1 || verdict.unwrap_err().kind() == ErrorKind::Rejected);
    }
}

fn single_tables<SC>()
where
    SC: Tested<Field = Val<SC>, Challenger: GrindingChallenger<Witness = Val<SC>>>,
    Val<SC>: Prime,
{
    // The periods are coprime, so every height meets every degree. The last two are tall enough to
    // be cut into tiles and spread over the workers.
    let small = (0..99).map(|case| (case % 11, 1 + case as u64 % 9));
    for (case, (log_rows, degree)) in small.chain([(14, 3), (12, 5)]).enumerate() {
        let rng = &mut case_rng::<SC>(case);
        let log_rows = log_rows.max(if SC::Pcs::ZK { LOG_HIDDEN } else { 0 });
        let (circuit, witness) = Generator::new(rng, 1 << log_rows, degree, case % 2 == 1).finish();
        let (config, air) = (any_config::<SC>(rng, &[log_rows]), Replay::<_, false>(circuit));
        show(&config.export(&air).unwrap());
        compare_single(&config, &air, &witness);
    }
}

/// Without the values of its constant columns.
pub fn show(text: &str) {
    text.lines().filter(|line| !line.starts_with(' ')).for_each(|line| println!("{line}"));
}

fn batches<SC, A>(wrap: fn(Vec<Linked<Val<SC>>>) -> Vec<A>)
where
    SC: Tested<Field = Val<SC>, Challenger: GrindingChallenger<Witness = Val<SC>>>,
    SC::Pcs: Sync + Pcs<SC::Challenge, SC::Challenger, ProverData: Sync>,
    Val<SC>: Prime,
    Domain<SC>: Send + Sync,
    PcsProverError<SC>: Send,
    Commitment<SC>: Sync,
    SymbolicExpressionExt<Val<SC>, SC::Challenge>: Algebra<SC::Challenge>,
    A: Clone
        + Air<InteractionSymbolicBuilder<Val<SC>, SC::Challenge>>
        + for<'a> Air<ProverConstraintFolderWithLookups<'a, SC>>
        + for<'a> Air<VerifierConstraintFolderWithLookups<'a, SC>>,
{
    for case in 0..62 {
        let rng = &mut case_rng::<SC>(1000 + case);
        // The last two have many tables, and tall ones.
        let (tables, log_tallest) = match case {
            60 => (40, 7),
            61 => (3, 13),
            _ => (1 + case % 5, 8),
        };
        let log_shortest = if SC::Pcs::ZK { LOG_HIDDEN } else { case % 2 * 4 };
        let log_heights: Vec<_> =
            (0..tables).map(|_| rng.random_range(log_shortest..=log_tallest)).collect();
        let RandomBatch { airs, traces, mut public_values } =
            random_batch(rng, &log_heights, case / 3 % 4 + tables / 4);
        let budgets: Vec<_> =
            airs.iter().map(|_| [0, 0, 0, 3, 5, 8][rng.random_range(0..6)]).collect();
        let airs = wrap(airs);
        let config = any_config::<SC>(rng, &log_heights).with_lookup_budgets(&budgets);
        show(&config.export_batch(&airs).unwrap());
        let (peer, prover) = (config.plonky3(), BatchProver::new(&config, &airs).unwrap());

        // Plonky3 proves with zeros in any blinding columns.
        let widen = |(trace, air): (&RowMajorMatrix<_>, &A)| {
            trace.with_zero_cols(BaseAir::<Val<SC>>::width(air) - trace.width)
        };
        let widened: Vec<_> = traces.iter().zip(&airs).map(widen).collect();
        let widened: Vec<_> = widened.iter().collect();
        let bits: Vec<_> = log_heights.iter().map(|log_rows| log_rows + peer.is_zk()).collect();
        let data = ProverData::from_airs_and_degrees_with_lookup_budgets(
            &peer, &airs, &bits, &budgets, 99,
        )
        .unwrap();
        let instances = StarkInstance::new_multiple(&airs, &widened, &public_values);
        let theirs = p3_batch_stark::prove_batch(&peer, &instances, &data).unwrap();
        verify_batch(&peer, &airs, &theirs, &public_values, &data.common)
            .expect("the case is valid");
        let theirs = postcard::to_allocvec(&theirs).unwrap();
        let their_common = Some(&data.common).filter(|_| SC::Pcs::ZK);
        prover
            .verify_bytes(&theirs, &public_values, their_common)
            .expect("Weft accepts Plonky3's proof");

        let traces: Vec<_> = traces.iter().collect();
        let ours = prover.prove_bytes(&traces, &public_values).unwrap();
        if !SC::Pcs::ZK {
            assert_same_bytes(&ours, &theirs);
        }
        prover.verify_bytes(&ours, &public_values, None).expect("Weft accepts its own proof");
        let again: BatchProof<SC> = prover.prove(&traces, &public_values).unwrap();
        let heights: Vec<_> = traces.iter().map(|trace| trace.height()).collect();
        let common = prover.common_data(&airs, &heights).unwrap();
        verify_batch(&peer, &airs, &again, &public_values, &common)
            .expect("Plonky3 accepts Weft's proof");
        assert_eq!(postcard::to_allocvec(&again).unwrap() != ours, SC::Pcs::ZK, "masks are fresh");

        if let Some(value) = public_values.iter_mut().flatten().last() {
            *value += Val::<SC>::ONE;
            let verdict = prover.verify_bytes(&theirs, &public_values, their_common);
            let constant = heights.iter().all(|&rows| rows == 1);
            assert!(constant || verdict.unwrap_err().kind() == ErrorKind::Rejected);
        }
    }
}

macro_rules! tests {
    ($name:ident, $config:ident $(, $wrap:expr)?) => {
        mod $name {
            use super::*;

            #[test]
            fn single() {
                single_tables::<settings::$config>();
            }

            $(#[test]
            fn batch() {
                batches::<settings::$config, _>($wrap);
            })?
        }
    };
}

tests!(baby_keccak, BabyKeccak, |airs| airs);
tests!(baby_narrow_quintic, BabyNarrow5);
tests!(baby_mixed_widths, BabyMixed);
tests!(koala_blake3, KoalaBlake3, |airs| airs);
tests!(koala_wide_quintic, KoalaWide5, |airs| airs);
tests!(hiding_baby_keccak, HidingBabyKeccak, Blinded::all::<_, settings::Quartic<_>>);
tests!(
    hiding_koala_quintic,
    HidingKoala5,
    Blinded::all::<_, p3_batch_stark::Challenge<settings::HidingKoala5>>
);
