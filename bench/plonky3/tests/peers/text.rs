//! An exported AIR is the same AIR. It is parsed and proved as the `weft` command would, with Weft's
//! own parameters and seed, and Plonky3 verifies that against the original.

use std::ptr::null;

use p3_batch_stark::{BatchProof, verify_batch};
use p3_field::BasedVectorSpace;
use p3_fri::FriParameters;
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use p3_uni_stark::{Val, verify_with_preprocessed};
use rand::RngExt;
use rand::rngs::SmallRng;
use weft::supported::{Scheme, Transcript};
use weft::sys::{self, Owned, checked};
use weft::{BatchProver, Blinded, Config, Prover};
use weft_plonky3::field::{Prime, canonical};

use crate::circuit::Replay;
use crate::proofs::{assert_same_bytes, show};
use crate::random_air::Generator;
use crate::random_batch::{RandomBatch, random_batch};
use crate::settings::{
    BabyMixed, HidingBabyKeccak, Item, KoalaBlake3, Quartic, Tested, any_runtime, case_rng,
};

pub fn any_layout(rng: &mut SmallRng) -> sys::weft_layout {
    sys::weft_layout { column_major: rng.random(), montgomery: rng.random() }
}

pub fn laid_out<F: Prime>(trace: &RowMajorMatrix<F>, layout: sys::weft_layout) -> Vec<u32> {
    let trace = if layout.column_major { &trace.transpose() } else { trace };
    if layout.montgomery { F::montgomery(&trace.values).to_vec() } else { canonical(&trace.values) }
}

pub fn parse(text: &str) -> Owned<sys::weft_air> {
    let (start, name) = (text.as_ptr().cast(), c"exported".as_ptr());
    let parse = |air, error| unsafe { sys::weft_air_parse(air, start, text.len(), name, error) };
    unsafe { Owned::create(parse, sys::weft_air_destroy) }.unwrap()
}

pub fn fri_of(resolved: &sys::weft_stark_parameters) -> FriParameters<()> {
    FriParameters {
        log_blowup: resolved.log_blowup as usize,
        log_final_poly_len: resolved.log_final_length as usize,
        max_log_arity: resolved.max_log_arity as usize,
        num_queries: resolved.queries as usize,
        batch_proof_of_work_bits: resolved.batch_grinding as usize,
        commit_proof_of_work_bits: resolved.commit_grinding as usize,
        query_proof_of_work_bits: resolved.query_grinding as usize,
        mmcs: (),
    }
}

fn exporter<SC: Tested>() -> Config<SC> {
    Config::new(&FriParameters::new_testing((), 0))
}

/// Returns the bare proof, and the configuration that Weft chose.
fn prove_text<SC: Tested>(
    text: &str,
    traces: &[&RowMajorMatrix<SC::Field>],
    public_values: &[SC::Field],
    rng: &mut SmallRng,
) -> (Vec<u8>, Config<SC>) {
    show(text);
    let (air, runtime, public_values) = (parse(text), any_runtime(rng), canonical(public_values));
    let layouts: Vec<_> = traces.iter().map(|_| any_layout(rng)).collect();
    let words: Vec<_> =
        traces.iter().zip(&layouts).map(|(trace, &to)| laid_out(trace, to)).collect();
    let given = (0..traces.len()).map(|table| sys::weft_trace {
        values: words[table].as_ptr(),
        rows: traces[table].height(),
        columns: traces[table].width,
        layout: layouts[table],
    });
    let given: Vec<_> = given.collect();
    let witness = sys::weft_witness {
        traces: given.as_ptr(),
        trace_count: given.len(),
        public_values: public_values.as_ptr(),
        public_count: public_values.len(),
    };
    let heights: Vec<_> = given.iter().map(|trace| trace.rows).collect();
    let (mut proof, mut seed) = (sys::weft_proof::default(), [0_u32; 8]);
    let mut chosen = sys::weft_stark_parameters {
        security: 50,
        hash: SC::Scheme::HASH,
        transcript: SC::Transcript::HASH as i32,
        extension_degree: <SC::Challenge as BasedVectorSpace<Val<SC>>>::DIMENSION as i32,
        salts: SC::Scheme::SALTS as i32,
        ..unsafe { sys::weft_stark_defaults() }
    };
    let bytes = unsafe {
        let (air, runtime) = (air.as_ptr(), runtime.as_ptr());
        let create = |out, error| sys::weft_stark_prover_create(out, runtime, air, &chosen, error);
        let prover = Owned::create(create, sys::weft_stark_prover_destroy).unwrap();
        checked(|error| {
            sys::weft_stark_prove(&mut proof, prover.as_ptr(), &witness, null(), error)
        })
        .unwrap();
        let level = &mut Default::default();
        checked(|error| sys::weft_stark_resolve(&mut chosen, level, air, heights.as_ptr(), error))
            .unwrap();
        checked(|error| sys::weft_stark_seed(seed.as_mut_ptr().cast(), air, &chosen, error))
            .unwrap();
        let bytes = std::slice::from_raw_parts(proof.bare, proof.bare_size).to_vec();
        sys::weft_proof_free(&mut proof);
        bytes
    };
    let config = Config::new(&fri_of(&chosen))
        .with_cap_height(chosen.cap_height as usize)
        .with_ood_proof_of_work_bits(chosen.ood_grinding as usize)
        .with_lookup_proof_of_work_bits(chosen.lookup_grinding as usize)
        .with_random_codewords(chosen.random_codewords as usize)
        .with_seed(&Item::of_words(&seed))
        .with_runtime(runtime);
    (bytes, config)
}

#[test]
fn single_tables() {
    type SC = BabyMixed;
    for case in 0..20 {
        let rng = &mut case_rng::<SC>(case);
        let (circuit, witness) =
            Generator::new(rng, 1 << (case % 7), 1 + case as u64 % 5, true).finish();
        let (air, public_values) = (Replay::<_, false>(circuit), &witness.public_values);
        let text = exporter::<SC>().export(&air).unwrap();
        let (bytes, config) = prove_text::<SC>(&text, &[&witness.trace], public_values, rng);
        let key = Prover::new(&config, &air).unwrap().verifier_key().unwrap();
        let proof = postcard::from_bytes(&bytes).unwrap();
        verify_with_preprocessed(&config.plonky3(), &air, &proof, public_values, key.as_ref())
            .unwrap();
    }
}

macro_rules! batches {
    ($name:ident, $config:ty, $log_heights:expr, $wrap:expr) => {
        #[test]
        fn $name() {
            for case in 0..20 {
                let rng = &mut case_rng::<$config>(case);
                let log_heights: Vec<_> =
                    (0..=case % 3).map(|_| rng.random_range($log_heights)).collect();
                let RandomBatch { airs, traces, public_values } =
                    random_batch(rng, &log_heights, case % 4);
                let (airs, traces): (Vec<_>, Vec<_>) = ($wrap(airs), traces.iter().collect());
                let budgets = vec![case % 5; airs.len()];
                let text = exporter::<$config>().with_lookup_budgets(&budgets).export_batch(&airs);
                let (bytes, config) =
                    prove_text::<$config>(&text.unwrap(), &traces, &public_values.concat(), rng);
                let config = config.with_lookup_budgets(&budgets);
                let (peer, prover) = (config.plonky3(), BatchProver::new(&config, &airs).unwrap());
                let heights: Vec<_> = traces.iter().map(|trace| trace.height()).collect();
                let common = prover.common_data(&airs, &heights).unwrap();
                let proof: BatchProof<$config> = postcard::from_bytes(&bytes).unwrap();
                verify_batch(&peer, &airs, &proof, &public_values, &common).unwrap();
                if proof.commitments.random.is_none() {
                    assert_same_bytes(
                        &prover.prove_bytes(&traces, &public_values).unwrap(),
                        &bytes,
                    );
                }
            }
        }
    };
}

batches!(public_batches, KoalaBlake3, 0..7, std::convert::identity);
batches!(secret_batches, HidingBabyKeccak, 7..9, Blinded::all::<_, Quartic<_>>);
