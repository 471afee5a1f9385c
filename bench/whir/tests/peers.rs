//! p3-whir accepts Weft's openings, makes the same bytes, and agrees on their security.

use p3_baby_bear::BabyBear;
use p3_dft::Radix2Dit;
use p3_field::PrimeField32;
use p3_field::extension::{BinomialExtensionField, QuinticTrinomialExtensionField};
use p3_koala_bear::{KoalaBear, default_koalabear_poseidon2_16, default_koalabear_poseidon2_24};
use p3_sumcheck::layout::PrefixProver;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use weft::{Runtime, RuntimeOptions, sys};
use weft_whir::peer::{self, Peer};
use weft_whir::{Opening, Statement, ours};

/// Every fourth case has the defaults, and every fourth a level that takes work before each fold.
fn draw(rng: &mut SmallRng, case: usize, usual: sys::weft_whir_parameters) -> Option<Statement> {
    let variables = 1 + case % 13;
    let mut parameters = usual;
    if !case.is_multiple_of(4) {
        parameters.log_blowup = rng.random_range(1..=3);
        parameters.first_fold = rng.random_range(1..=variables.min(5) as i32);
        parameters.fold = [parameters.first_fold, rng.random_range(1..=8)][case % 2];
        parameters.cap_height = rng.random_range(0..=4);
        parameters.blowup_step = rng.random_range(0..=2);
        parameters.decoding = rng.random_range(0..=sys::WEFT_CAPACITY_BOUND);
        parameters.security = rng.random_range(10..60);
        parameters.grinding = rng.random_range(0..8);
    }
    if case % 4 == 3 {
        parameters.security = 0;
        parameters.term_security = 31 * usual.extension_degree - 18 - variables as i32;
        parameters.grinding = 10;
    }
    Some(ours::resolve(parameters, variables, rng.random_range(1..=3)).ok()?.0)
}

struct Case {
    statement: Statement,
    values: Vec<u32>,
    opening: Opening,
}

fn cases<F: PrimeField32>(usual: sys::weft_whir_parameters) -> Vec<Case> {
    let options = RuntimeOptions { cpus: Some(1), gpus: Some(0), ..Default::default() };
    let runtime = Runtime::with_options(options).unwrap();
    let mut rng = SmallRng::seed_from_u64(usual.hash.into());
    let drawn = (0..26).filter_map(|case| {
        let statement = draw(&mut rng, case, usual)?;
        let values: Vec<_> =
            (0..1 << statement.variables).map(|_| rng.random_range(0..F::ORDER_U32)).collect();
        let opening = ours::Prover::new(&runtime, statement).unwrap().open(&values).unwrap();
        Some(Case { statement, values, opening })
    });
    let made: Vec<_> = drawn.collect();
    assert!(made.len() >= 22, "only {} cases have parameters", made.len());
    made
}

macro_rules! agreement {
    ($name:ident, $id:ident, $field:ty, $extension:ty, $degree:literal, $hash:ident, $hashes:expr) => {
        #[test]
        fn $name() {
            type Order = PrefixProver<$field, $extension>;
            let peer_for = |statement: Statement| {
                let hashes = $hashes(statement.parameters.cap_height as usize);
                let dft = Radix2Dit::<$field>::default();
                Peer::<$field, $extension, _, _, _, Order>::new(statement, dft, hashes).unwrap()
            };
            let mut usual = ours::defaults(sys::$id);
            (usual.hash, usual.extension_degree) = (sys::$hash, $degree);
            usual.security = if $degree == 4 { 90 } else { usual.security };
            for (number, mut case) in cases::<$field>(usual).into_iter().enumerate() {
                let peer = peer_for(case.statement);
                assert_eq!(peer.verify(&case.opening), Ok(()), "case {number}");
                assert!(peer.open(&case.values).0 == case.opening, "case {number} differs");
                // The last value that is opened.
                let end = case.opening.proof.len();
                case.opening.proof[end - 5] ^= 1;
                assert!(peer.verify(&case.opening).is_err(), "case {number}, altered");
            }
            for variables in 1..=28 {
                for decoding in 0..=sys::WEFT_CAPACITY_BOUND {
                    let parameters = sys::weft_whir_parameters { decoding, security: 80, ..usual };
                    let (statement, bits) = ours::resolve(parameters, variables, 2).unwrap();
                    let theirs = peer_for(statement).security().unwrap();
                    assert!((bits - theirs).abs() < 1e-6, "{variables}: {bits} against {theirs}");
                }
            }
        }
    };
}

type Quintic = BinomialExtensionField<BabyBear, 5>;
type Trinomial = QuinticTrinomialExtensionField<KoalaBear>;
type Quartic = BinomialExtensionField<BabyBear, 4>;

agreement!(blake3, WEFT_BABYBEAR, BabyBear, Quintic, 5, WEFT_BLAKE3, peer::blake3::<BabyBear>);
agreement!(keccak, WEFT_BABYBEAR, BabyBear, Quartic, 4, WEFT_KECCAK, peer::keccak::<BabyBear>);
agreement!(poseidon2, WEFT_KOALABEAR, KoalaBear, Trinomial, 5, WEFT_POSEIDON2_24, |cap_height| {
    let (wide, narrow) = (default_koalabear_poseidon2_24(), default_koalabear_poseidon2_16());
    peer::poseidon2::<KoalaBear, _, _>(wide, narrow, cap_height)
});
