//! What the crate refuses, and how it says so.

use p3_air::{Air, AirBuilder, BaseAir, ExtensionBuilder, WindowAccess};
use p3_baby_bear::BabyBear;
use p3_field::PrimeCharacteristicRing;
use p3_fri::FriParameters;
use p3_matrix::dense::RowMajorMatrix;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use weft::{BatchProver, Blinded, Config, ErrorKind, Prover, RoundConstants, Supported};
use weft_plonky3::airs::{Example, FibonacciAir, Witness};
use weft_plonky3::chips::chips;

use crate::circuit::{Circuit, Constraint, Leaf, Replay};
use crate::settings::{BabyKeccak, HidingBabyKeccak, Quartic, any_runtime};

type F = BabyBear;

fn rng() -> SmallRng {
    SmallRng::seed_from_u64(0)
}

fn config<SC: Supported>() -> Config<SC> {
    Config::new(&FriParameters::new_testing((), 0)).with_runtime(any_runtime(&mut rng()))
}

#[track_caller]
fn fails<T>(result: weft::Result<T>, kind: ErrorKind, causes: &[&str]) {
    let error = result.err().expect("the call fails");
    assert_eq!(error.kind(), kind, "{error}");
    assert!(causes.iter().all(|cause| error.to_string().contains(cause)), "{error}");
}

#[track_caller]
fn refuses<T>(result: weft::Result<T>, cause: &str) {
    fails(result, ErrorKind::Invalid, &[cause]);
}

#[test]
fn a_bad_trace() {
    let prover = Prover::new(&config::<BabyKeccak>(), &FibonacciAir).unwrap();
    let Witness::<F> { mut trace, public_values } = FibonacciAir::witness(16, &mut rng());
    refuses(prover.prove(&trace, &public_values[1..]), "3 public values, but 2");
    let reshaped = |count: usize, width| {
        let mut matrix = RowMajorMatrix::new_col(trace.values[..count].to_vec());
        matrix.width = width;
        prover.prove(&matrix, &public_values)
    };
    refuses(reshaped(32, 4), "columns");
    refuses(reshaped(24, 2), "power of two");
    refuses(reshaped(0, 2), "power of two");
    refuses(reshaped(31, 2), "31 values");
    refuses(reshaped(32, 0), "0 columns");
    trace.values[2 * 5] += F::ONE;
    fails(prover.prove(&trace, &public_values), ErrorKind::Rejected, &["constraint 2", "row 4"]);
}

#[test]
fn bad_parameters() {
    let witness: Witness<F> = FibonacciAir::witness(4, &mut rng());
    let prove = |config: Config<BabyKeccak>| {
        weft::prove(&config, &FibonacciAir, &witness.trace, &witness.public_values)
    };
    prove(config()).unwrap();
    refuses(prove(config().with_cap_height(usize::MAX)), "cap_height");
    refuses(prove(config().with_random_codewords(4)), "only a hiding");
    refuses(prove(config().requiring_security(100)), "100");
    refuses(prove(config().requiring_proven_security(50)), "proven");
    refuses(RoundConstants::new([[F::ONE; 16]; 4], &[], [[F::ONE; 16]; 4]), "13 partial rounds");
    let hiding = config::<HidingBabyKeccak>();
    refuses(weft::prove(&hiding, &FibonacciAir, &witness.trace, &witness.public_values), "32");
}

struct OverTheExtension;

impl BaseAir<F> for OverTheExtension {
    fn width(&self) -> usize {
        1
    }
}

impl<Builder: ExtensionBuilder<F = F>> Air<Builder> for OverTheExtension {
    fn eval(&self, builder: &mut Builder) {
        builder.assert_zero_ext(builder.main().current_slice()[0].into());
    }
}

#[test]
fn an_air_that_cannot_be_proved() {
    refuses(Prover::new(&config::<BabyKeccak>(), &OverTheExtension), "over the extension");
    refuses(BatchProver::new(&config::<BabyKeccak>(), &[OverTheExtension]), "over the extension");
    let mut circuit = Circuit { columns: 1, ..Circuit::default() };
    let (left, right) = (circuit.leaf(Leaf::Column(0, 0)), circuit.leaf(Leaf::Column(0, 1)));
    circuit.constraints.push(Constraint { selector: None, left, right });
    let air = Replay::<F, false>(circuit);
    refuses(Prover::new(&config::<BabyKeccak>(), &air), "main_next_row_columns");
}

#[test]
fn a_bad_batch() {
    let mut batch = chips(4, &mut rng());
    refuses(BatchProver::new(&config::<BabyKeccak>(), &batch.tables[..0]), "at least one");
    let prover = BatchProver::new(&config::<BabyKeccak>(), &batch.tables).unwrap();
    refuses(prover.prove(&batch.traces()[1..], &batch.public_values), "30 tables, but 29 traces");
    refuses(prover.common_data(&batch.tables, &[0; 30]), "power of two");
    batch.traces[29].values[77] += F::ONE;
    let proof = prover.prove(&batch.traces(), &batch.public_values);
    fails(proof, ErrorKind::Rejected, &["bytes", "77"]);
}

#[test]
fn hiding_needs_blinded_lookups() {
    let tables = chips(4, &mut rng()).tables;
    refuses(BatchProver::new(&config::<HidingBabyKeccak>(), &tables), "Blinded");
    BatchProver::new(&config::<HidingBabyKeccak>(), &tables[..1]).unwrap();
    let blinded = Blinded::all::<F, Quartic<F>>(tables);
    BatchProver::new(&config::<HidingBabyKeccak>(), &blinded).unwrap();
    refuses(BatchProver::new(&config::<HidingBabyKeccak>(), &blinded[..1]), "another batch");
    refuses(BatchProver::new(&config::<BabyKeccak>(), &blinded), "does not hide");
}

struct LongSum;

impl BaseAir<F> for LongSum {
    fn width(&self) -> usize {
        1
    }
}

impl<Builder: AirBuilder<F = F>> Air<Builder> for LongSum {
    fn eval(&self, builder: &mut Builder) {
        let mut sum: Builder::Expr = builder.main().current_slice()[0].into();
        for _ in 0..3000 {
            sum = sum.clone() + sum;
        }
        builder.assert_zero(sum);
    }
}

#[test]
fn shared_subexpressions_are_followed_once() {
    let trace = RowMajorMatrix::new_col(vec![F::ZERO; 4]);
    weft::prove(&config::<BabyKeccak>(), &LongSum, &trace, &[]).unwrap();
}
