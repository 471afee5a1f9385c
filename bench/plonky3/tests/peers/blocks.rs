//! The public blocks on their own: transforms, low-degree extensions and Merkle trees.

use std::ffi::{c_char, c_uint};

use p3_commit::Mmcs;
use p3_dft::{Radix2Dit, TwoAdicSubgroupDft};
use p3_matrix::Matrix;
use p3_matrix::bitrev::BitReversibleMatrix;
use p3_matrix::dense::RowMajorMatrix;
use p3_symmetric::MerkleCap;
use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use weft_plonky3::field::{Prime, montgomery};
use weft_plonky3::import;
use weft_plonky3::peer::blake3_trees;
use weft_plonky3::weft::Handle;
use weft_plonky3::weft::hash::{Hash, RoundConstants};
use weft_plonky3::weft::stark::Layout;

use crate::configs::{HASHES, Permutations};
use crate::for_both_fields;
use crate::graph::{Graph, View};
use crate::proofs::{any_runtime, laid_out};

#[repr(C)]
#[derive(Clone, Copy)]
struct Source {
    input: View,
    rows: usize,
    columns: usize,
    layout: Layout,
}

#[repr(C)]
struct Loaded {
    values: View,
    largest: View,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
struct TreeShape {
    cap_height: c_uint,
    log_rows_per_leaf: c_uint,
}

#[repr(C)]
struct Answers {
    values: View,
    path: View,
}

import! {
    fn weft_domain_open(graph: Handle, field: u32, log_size: c_uint) -> Handle;
    fn weft_source_open(graph: Handle, name: *const c_char, rows: usize, columns: usize,
                        layout: Layout) -> Source;
    fn weft_ntt(graph: Handle, domain: Handle, coefficients: View) -> View;
    fn weft_inverse_ntt(graph: Handle, domain: Handle, values: View) -> View;
    fn weft_extend(graph: Handle, domain: Handle, values: View, log_blowup: c_uint,
                   shift: u32) -> View;
    fn weft_extend_source(graph: Handle, domain: Handle, source: Source, log_blowup: c_uint,
                          shift: u32) -> Loaded;
    fn weft_hasher_open(graph: Handle, field: u32, hash: Hash, constants: RoundConstants) -> Handle;
    fn weft_commit(graph: Handle, hasher: Handle, matrices: *const View, count: usize,
                   shape: TreeShape) -> Handle;
    fn weft_tree_cap(tree: Handle) -> View;
    fn weft_query(graph: Handle, tree: Handle, indices: View, shift: c_uint) -> Answers;
}

fn random_matrix<F: Prime>(rng: &mut SmallRng, log_rows: u32, columns: usize) -> RowMajorMatrix<F> {
    RowMajorMatrix::new(F::draw_many(rng, columns << log_rows), columns)
}

fn constant<F: Prime>(graph: &Graph, matrix: &RowMajorMatrix<F>) -> View {
    graph.constant(montgomery(&matrix.transpose().values), matrix.height())
}

fn bit_reversed<F: Prime>(matrix: RowMajorMatrix<F>) -> RowMajorMatrix<F> {
    matrix.bit_reverse_rows().to_row_major_matrix()
}

fn transforms<F: Prime>() {
    let rng = &mut SmallRng::seed_from_u64(F::ID.into());
    let dft = Radix2Dit::<F>::default();
    for log_rows in (0..=17).chain(0..=12) {
        let columns = rng.random_range(1..=if log_rows > 12 { 3 } else { 40 });
        let matrix = random_matrix::<F>(rng, log_rows, columns);
        let log_blowup = rng.random_range(0..=3);
        let shift = *[F::ONE, F::GENERATOR, F::draw(rng)].choose(rng).unwrap();
        let layout = Layout { column_major: rng.random(), montgomery: rng.random() };
        println!("2^{log_rows} x {columns}, log blowup {log_blowup}, shift {shift}, {layout:?}");

        let graph = Graph::new(any_runtime(rng));
        let (natural, reversed) =
            (constant(&graph, &matrix), constant(&graph, &bit_reversed(matrix.clone())));
        let (handle, shift_word) = (graph.handle, shift.as_canonical_u32());
        let source = unsafe {
            weft_source_open(handle, c"source".as_ptr(), matrix.height(), columns, layout)
        };
        let outputs = unsafe {
            let domain = weft_domain_open(handle, F::ID, log_rows + log_blowup);
            [
                weft_ntt(handle, domain, natural),
                weft_inverse_ntt(handle, domain, reversed),
                weft_extend(handle, domain, reversed, log_blowup, shift_word),
                weft_extend_source(handle, domain, source, log_blowup, shift_word).values,
            ]
        };
        let [values, coefficients, extension, loaded] =
            graph.run(&[(source.input, &laid_out(&matrix, layout))], outputs);

        assert!(values == montgomery(&bit_reversed(dft.dft_batch(matrix.clone())).values));
        assert!(coefficients == montgomery(&dft.idft_batch(matrix.clone()).values));
        let expected = bit_reversed(dft.coset_lde_batch(matrix, log_blowup as usize, shift));
        assert!(extension == montgomery(&expected.values));
        assert!(loaded == extension);
    }
}

/// The cap, the opened values and the paths, laid out as Weft's blocks give them.
fn commit_and_open<F: Prime, Digest: Clone>(
    trees: impl Mmcs<F, Commitment = MerkleCap<F, Digest>, Proof = Vec<Digest>>,
    words: fn(&Digest) -> Vec<u32>,
    matrices: Vec<RowMajorMatrix<F>>,
    leaves: &[usize],
) -> [Vec<u32>; 3] {
    let (cap, tree) = trees.commit(matrices);
    let (mut values, mut paths) = (Vec::new(), Vec::new());
    for &leaf in leaves {
        let (rows, path) = trees.open_batch(leaf, &tree).unpack();
        values.push(montgomery(&rows.concat()).to_vec());
        paths.push(path.iter().flat_map(words).collect());
    }
    let side_by_side = |columns: Vec<Vec<u32>>| {
        let row = |row: usize| columns.iter().map(move |column| column[row]);
        (0..columns[0].len()).flat_map(row).collect()
    };
    [cap.roots().iter().flat_map(words).collect(), side_by_side(values), side_by_side(paths)]
}

fn mixed_height_trees<F: Prime>() {
    for case in 0..3 * 4 * 11 {
        let rng = &mut SmallRng::seed_from_u64(2 * case + u64::from(F::ID));
        let (hash, log_leaves) = (HASHES[case as usize % 3], case as u32 % 11);
        let permutations = Permutations::<F>::new(case % 4, rng);
        let shape = TreeShape {
            cap_height: rng.random_range(0..=4),
            log_rows_per_leaf: *[0, 0, 1, 3].choose(rng).unwrap(),
        };
        let lowest = shape.cap_height.min(log_leaves);
        let mut layers: Vec<u32> =
            (0..rng.random_range(0..5)).map(|_| rng.random_range(lowest..=log_leaves)).collect();
        layers.push(log_leaves);
        layers.shuffle(rng);
        let matrices = layers.iter().map(|&layer| {
            let most = if layer < 6 { 300 } else { 20 };
            let columns = rng.random_range(1..=most);
            random_matrix::<F>(rng, layer + shape.log_rows_per_leaf, columns)
        });
        let matrices: Vec<_> = matrices.collect();
        let indices: Vec<u32> =
            (0..rng.random_range(1..40)).map(|_| rng.random_range(0..1 << 30)).collect();
        let shift = rng.random_range(0..4);
        let sizes: Vec<_> = matrices.iter().map(Matrix::dimensions).collect();
        println!("case {case}: {hash:?}, {shape:?}, {sizes:?}");

        let graph = Graph::new(any_runtime(rng));
        let views: Vec<View> = matrices.iter().map(|matrix| constant(&graph, matrix)).collect();
        let outputs = unsafe {
            let hasher = weft_hasher_open(graph.handle, F::ID, hash, permutations.constants());
            let tree = weft_commit(graph.handle, hasher, views.as_ptr(), views.len(), shape);
            let answers =
                weft_query(graph.handle, tree, graph.constant(&indices, indices.len()), shift);
            [weft_tree_cap(tree), answers.values, answers.path]
        };
        let ours = graph.run(&[], outputs);

        // Several rows to a leaf are, for Plonky3, one row of a wider matrix.
        let widen = |matrix: RowMajorMatrix<F>| {
            RowMajorMatrix::new(matrix.values, matrix.width << shape.log_rows_per_leaf)
        };
        let matrices = matrices.into_iter().map(widen).collect();
        let leaves: Vec<usize> =
            indices.iter().map(|index| (index >> shift) as usize % (1 << log_leaves)).collect();
        let cap_height = shape.cap_height as usize;
        let theirs = if hash == Hash::Blake3 {
            let words = |digest: &[u8; 32]| {
                digest.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
            };
            commit_and_open(blake3_trees::<F>(cap_height), words, matrices, &leaves)
        } else {
            let words = |digest: &[F; 8]| montgomery(digest).to_vec();
            commit_and_open(permutations.trees(hash, cap_height), words, matrices, &leaves)
        };
        for (part, name) in ["caps", "opened values", "paths"].into_iter().enumerate() {
            assert!(ours[part] == theirs[part], "the {name} differ");
        }
    }
}

for_both_fields!(transforms, mixed_height_trees);
