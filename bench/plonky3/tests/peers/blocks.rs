//! The public blocks on their own: transforms, low-degree extensions and Merkle trees.

use p3_commit::Mmcs;
use p3_dft::{Radix2Dit, TwoAdicSubgroupDft};
use p3_keccak::KeccakF;
use p3_matrix::Matrix;
use p3_matrix::bitrev::BitReversibleMatrix;
use p3_matrix::dense::RowMajorMatrix;
use p3_symmetric::{
    CompressionFunctionFromHasher, MerkleCap, PaddingFreeSponge, SerializingHasher,
    TruncatedPermutation,
};
use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use weft::configs::{Blake3, Family, Keccak, NarrowPoseidon2, Poseidon2};
use weft::sys::*;
use weft_plonky3::field::Prime;

use crate::for_both_fields;
use crate::graph::Graph;
use crate::settings::{HASHES, any_constants, any_runtime};
use crate::text::{any_layout, laid_out};

fn random_matrix<F: Prime>(rng: &mut SmallRng, log_rows: u32, columns: usize) -> RowMajorMatrix<F> {
    RowMajorMatrix::new(F::draw_many(rng, columns << log_rows), columns)
}

fn constant<F: Prime>(graph: &Graph, matrix: &RowMajorMatrix<F>) -> weft_view {
    graph.constant(F::montgomery(&matrix.transpose().values), matrix.height())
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
        let layout = any_layout(rng);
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

        assert!(values == F::montgomery(&bit_reversed(dft.dft_batch(matrix.clone())).values));
        assert!(coefficients == F::montgomery(&dft.idft_batch(matrix.clone()).values));
        let expected = bit_reversed(dft.coset_lde_batch(matrix, log_blowup as usize, shift));
        assert!(extension == F::montgomery(&expected.values));
        assert!(loaded == extension);
    }
}

/// The cap, the opened values and the paths, laid out as Weft's blocks give them.
fn commit_and_open<F: Prime, Digest: Clone>(
    trees: impl Mmcs<F, Commitment = MerkleCap<F, Digest>, Proof = Vec<Digest>>,
    matrices: Vec<RowMajorMatrix<F>>,
    leaves: &[usize],
) -> [Vec<u32>; 3] {
    assert_eq!(size_of::<Digest>(), 32);
    // Every digest is an array of words in memory, as in a graph.
    let words = |digest: &Digest| unsafe { std::mem::transmute_copy::<_, [u32; 8]>(digest) };
    let (cap, tree) = trees.commit(matrices);
    let (mut values, mut paths) = (Vec::new(), Vec::new());
    for &leaf in leaves {
        let (rows, path) = trees.open_batch(leaf, &tree).unpack();
        values.push(F::montgomery(&rows.concat()).to_vec());
        paths.push(path.iter().flat_map(words).collect());
    }
    let side_by_side = |columns: Vec<Vec<u32>>| {
        let row = |row: usize| columns.iter().map(move |column| column[row]);
        (0..columns[0].len()).flat_map(row).collect()
    };
    [cap.roots().iter().flat_map(words).collect(), side_by_side(values), side_by_side(paths)]
}

fn mixed_height_trees<F: Prime>() {
    for case in 0..4 * 3 * 11 {
        let rng = &mut SmallRng::seed_from_u64(2 * case + u64::from(F::ID));
        let (hash, log_leaves) = (HASHES[case as usize % 4], case as u32 % 11);
        let (narrow, wide) = (any_constants::<F, 16>(rng), any_constants::<F, 24>(rng));
        let constants =
            weft_round_constants { width_16: &(&narrow).into(), width_24: &(&wide).into() };
        let shape = weft_tree_shape {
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
        let views: Vec<weft_view> =
            matrices.iter().map(|matrix| constant(&graph, matrix)).collect();
        let outputs = unsafe {
            let hasher = weft_hasher_open(graph.handle, F::ID, hash, constants);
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
        let (narrow, wide) = (F::permutation_16(&narrow), F::permutation_24(&wide));
        let nodes = TruncatedPermutation::new(narrow.clone());
        let theirs = match hash {
            WEFT_BLAKE3 => {
                let hash = p3_blake3::Blake3;
                let (rows, nodes) =
                    (SerializingHasher::new(hash), CompressionFunctionFromHasher::new(hash));
                commit_and_open(
                    <Blake3 as Family<F>>::Trees::new(rows, nodes, cap_height),
                    matrices,
                    &leaves,
                )
            }
            WEFT_KECCAK => {
                let hash = PaddingFreeSponge::new(KeccakF);
                let (rows, nodes) =
                    (SerializingHasher::new(hash), CompressionFunctionFromHasher::new(hash));
                commit_and_open(
                    <Keccak as Family<F>>::Trees::new(rows, nodes, cap_height),
                    matrices,
                    &leaves,
                )
            }
            WEFT_POSEIDON2_16 => {
                let rows = PaddingFreeSponge::new(narrow);
                commit_and_open(
                    <NarrowPoseidon2 as Family<F>>::Trees::new(rows, nodes, cap_height),
                    matrices,
                    &leaves,
                )
            }
            _ => {
                let rows = PaddingFreeSponge::new(wide);
                commit_and_open(
                    <Poseidon2 as Family<F>>::Trees::new(rows, nodes, cap_height),
                    matrices,
                    &leaves,
                )
            }
        };
        for (part, name) in ["caps", "opened values", "paths"].into_iter().enumerate() {
            assert!(ours[part] == theirs[part], "the {name} differ");
        }
    }
}

for_both_fields!(transforms, mixed_height_trees);
