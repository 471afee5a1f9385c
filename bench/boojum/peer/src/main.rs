//! Reads a case from each line. Answers with a line of "answer", the nanoseconds that the extension
//! and the commitment took, and then the elements of the cap, the leaf's rows and the path.

#![feature(allocator_api)]

#[path = "../../src/case.rs"]
mod case;

use std::alloc::Global;
use std::sync::Arc;
use std::time::Instant;

use boojum::algebraic_props::round_function::AbsorptionModeOverwrite;
use boojum::algebraic_props::sponge::GoldilocksPoseidon2Sponge;
use boojum::cs::implementations::polynomial::lde::ArcGenericLdeStorage;
use boojum::cs::implementations::utils::domain_generator_for_size;
use boojum::cs::oracle::merkle_tree::MerkleTreeWithCap;
use boojum::fft::bitreverse_enumeration_inplace;
use boojum::field::goldilocks::{GoldilocksField as F, MixedGL as Packed};
use boojum::field::traits::field_like::PrimeFieldLikeVectorized;
use boojum::field::{Field, PrimeField};
use boojum::utils::initialize_with_alignment_of;
use boojum::worker::Worker;
use case::Case;

type Tree = MerkleTreeWithCap<F, GoldilocksPoseidon2Sponge<AbsorptionModeOverwrite>>;
type Extension = ArcGenericLdeStorage<F, Packed>;

fn column(case: &Case, index: usize) -> Vec<Packed> {
    let mut values = initialize_with_alignment_of::<F, Packed>(F::ZERO, 1 << case.rows);
    for (row, value) in values.iter_mut().enumerate() {
        *value = F::from_nonreduced_u64(case.value(row, index));
    }
    Packed::vec_from_base_vec(values)
}

/// Boojum's own function for this is private. This makes its calls, and copies on all threads.
fn extend(
    mut trace: Vec<Vec<Packed>>,
    case: &Case,
    twiddles: &[Vec<F>; 2],
    worker: &Worker,
) -> Vec<Extension> {
    let root = domain_generator_for_size::<F>(1 << (case.rows + case.blowup));
    let shift = |power| *root.pow_u64(power).mul_assign(&F::multiplicative_generator());
    let mut shifts: Vec<F> = (0..1 << case.blowup).map(shift).collect();
    bitreverse_enumeration_inplace(&mut shifts);
    let shifts = &shifts;
    let mut extensions = vec![Extension::zeroed(1, shifts.len(), Global, Global); trace.len()];
    worker.scope(trace.len(), |scope, share| {
        for (columns, extensions) in trace.chunks_mut(share).zip(extensions.chunks_mut(share)) {
            scope.spawn(move |_| {
                for (column, extension) in columns.iter_mut().zip(extensions) {
                    Packed::ifft_natural_to_natural::<Global>(
                        column,
                        F::ONE,
                        &twiddles[1],
                        &mut (),
                    );
                    for (coset, &shift) in shifts.iter().enumerate() {
                        let last = coset + 1 == shifts.len();
                        let mut values = if last { std::mem::take(column) } else { column.clone() };
                        Packed::fft_natural_to_bitreversed::<Global>(
                            &mut values,
                            shift,
                            &twiddles[0],
                            &mut (),
                        );
                        Arc::make_mut(&mut extension.storage[coset]).storage = values;
                    }
                }
            });
        }
    });
    extensions
}

fn answer(case: &Case, worker: &Worker) -> Vec<u64> {
    let twiddles = [
        Packed::precompute_forward_twiddles_for_fft::<Global>(1 << case.rows, worker, &mut ()),
        Packed::precompute_inverse_twiddles_for_fft::<Global>(1 << case.rows, worker, &mut ()),
    ];
    let trace = (0..case.columns).map(|index| column(case, index)).collect();
    let start = Instant::now();
    let extensions = extend(trace, case, &twiddles, worker);
    let tree = match 1 << case.rows_per_leaf {
        1 => Tree::construct(extensions.clone(), 1 << case.cap, worker),
        rows => Tree::construct_by_chunking(extensions.clone(), rows, 1 << case.cap, worker),
    };
    let mut elements = tree.get_cap().concat();
    let mut words = vec![start.elapsed().as_nanos() as u64];
    let first = case.leaf << case.rows_per_leaf;
    for extension in &extensions {
        let coset = Packed::slice_into_base_slice(&extension.storage[first >> case.rows].storage);
        elements.extend(&coset[first % coset.len()..][..1 << case.rows_per_leaf]);
    }
    elements.extend(tree.get_proof::<Global>(case.leaf).1.concat());
    words.extend(elements.iter().map(F::to_reduced_u64));
    words
}

fn main() {
    let threads = std::env::args().nth(1).and_then(|text| text.parse().ok());
    let worker = Worker::new_with_num_threads(threads.expect("usage: boojum-peer THREADS"));
    for line in std::io::stdin().lines() {
        let numbers: Vec<usize> = line.unwrap().split(' ').map(|n| n.parse().unwrap()).collect();
        let [columns, leaf, rows, blowup, rows_per_leaf, cap] = numbers.try_into().unwrap();
        let words = answer(&Case { columns, leaf, rows, blowup, rows_per_leaf, cap }, &worker);
        println!("answer {}", words.iter().map(u64::to_string).collect::<Vec<_>>().join(" "));
    }
}
