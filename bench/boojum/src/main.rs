//! The extension and commitment of a trace, through Weft's C API and through Boojum. Both answer
//! with the cap and one opening, which must be equal.

mod case;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::ptr::null;

use case::Case;
use weft::Runtime;
use weft::sys::{self, Owned, checked};
use weft_timing::{Bench, Row, timed};

/// The program in `peer/`, which scripts/lib/boojum.sh builds.
struct Peer(Child, BufReader<ChildStdout>);

impl Peer {
    fn start(threads: usize) -> Self {
        let path =
            std::env::var_os("WEFT_BOOJUM").expect("WEFT_BOOJUM must name the peer's program");
        let mut command = Command::new(path);
        command.arg(threads.to_string()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self(child, output)
    }

    /// Boojum prints lines of its own between the answers.
    fn answer(&mut self, case: &Case) -> (Vec<u64>, f64) {
        let Case { columns, leaf, rows, blowup, rows_per_leaf, cap } = case;
        let input = self.0.stdin.as_mut().unwrap();
        writeln!(input, "{columns} {leaf} {rows} {blowup} {rows_per_leaf} {cap}").unwrap();
        let line =
            (&mut self.1).lines().map(Result::unwrap).find(|line| line.starts_with("answer"));
        let line = line.expect("the peer has ended");
        let words: Vec<u64> = line.split(' ').skip(1).map(|word| word.parse().unwrap()).collect();
        (words[1..].to_vec(), words[0] as f64 * 1e-9)
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

/// The fields are dropped in this order.
struct Oracle {
    run: Owned<sys::weft_run>,
    _plan: Owned<sys::weft_plan>,
    _trace: Vec<u64>,
    cap: sys::weft_view,
    opening: [sys::weft_view; 2],
}

impl Oracle {
    fn new(runtime: &Runtime, case: &Case, dropped: i32) -> Self {
        let rows = 1 << case.rows;
        let trace: Vec<u64> =
            (0..case.columns * rows).map(|i| case.value(i % rows, i / rows)).collect();
        let shape = sys::weft_tree_shape {
            cap_height: case.cap as u32,
            log_rows_per_leaf: case.rows_per_leaf as u32,
        };
        // SAFETY: the plan takes over the graph, and the trace outlives the run.
        unsafe {
            let graph = sys::weft_graph_create(sys::weft_runtime_machine(runtime.as_ptr()));
            let source =
                sys::weft_goldilocks_source_open(graph, c"trace".as_ptr(), rows, case.columns);
            let domain = sys::weft_goldilocks_domain_open(graph, (case.rows + case.blowup) as u32);
            let shift = sys::WEFT_GOLDILOCKS_GENERATOR;
            let values =
                sys::weft_extend_source(graph, domain, source, case.blowup as u32, shift).values;
            let hasher = sys::weft_goldilocks_hasher_open(graph);
            let tree = sys::weft_commit_dropping(graph, hasher, &values, 1, shape, dropped);
            let index = sys::weft_constant(graph, c"leaf".as_ptr(), &(case.leaf as u32), 1, 1);
            let answers = sys::weft_query(graph, tree, index, 0);
            let [cap, opening @ ..] = [sys::weft_tree_cap(tree), answers.values, answers.path]
                .map(|view| sys::weft_output(graph, view));
            let create = |plan, error| sys::weft_plan_create(plan, runtime.as_ptr(), graph, error);
            let plan = Owned::create(create, sys::weft_plan_destroy).unwrap();
            let open = |run, error| sys::weft_run_open(run, plan.as_ptr(), error);
            let run = Owned::create(open, sys::weft_run_close).unwrap();
            let words = trace.as_ptr().cast();
            checked(|error| sys::weft_run_bind(run.as_ptr(), source.input, words, error)).unwrap();
            Self { run, _plan: plan, _trace: trace, cap, opening }
        }
    }

    fn answer(&mut self) -> Vec<u64> {
        let run = self.run.as_ptr();
        let mut cap = vec![sys::weft_goldilocks_digest::default(); self.cap.rows];
        // SAFETY: the views are outputs, and an opening's are one column of elements each.
        unsafe {
            checked(|error| sys::weft_run_execute(run, null(), error)).unwrap();
            sys::weft_goldilocks_read_digests(cap.as_mut_ptr(), sys::weft_run_read(run, self.cap));
            let mut elements: Vec<u64> = cap.iter().flat_map(|digest| digest.elements).collect();
            for tile in self.opening.map(|view| sys::weft_run_read(run, view)) {
                elements.extend(
                    (0..tile.rows / 2).map(|i| tile.words.cast::<u64>().add(i).read_unaligned()),
                );
            }
            elements
        }
    }
}

fn main() {
    let name = "oracle/64-columns";
    let mut bench = Bench::from_arguments(&[name], 8..=24);
    if bench.starts(name) {
        let rows = bench.log_size.unwrap_or(20) as usize;
        // The blowup and the cap are those of the proof that Boojum ships.
        let case = Case { columns: 64, leaf: 333, rows, blowup: 1, rows_per_leaf: 0, cap: 5 };
        let runtime = Runtime::new().unwrap();
        let (mut ours, mut theirs) = (Oracle::new(&runtime, &case, 0), Peer::start(runtime.cpus()));
        let (mut found, mut expected) = ((vec![], 0.0), (vec![], 0.0));
        let [weft, peer] = bench.race([
            &mut |_| {
                found = timed(|| ours.answer());
                found.1
            },
            &mut |_| {
                expected = theirs.answer(&case);
                expected.1
            },
        ]);
        assert_eq!(found.0, expected.0, "the oracles differ");
        let peer_name = format!("Boojum 0.32.6, {} threads", runtime.cpus());
        bench.report(Row { name: name.into(), size: 1 << rows, unit: "s", weft, peer_name, peer });
    }
    bench.finish();
}

#[cfg(test)]
mod tests {
    use weft::{Isa, RuntimeOptions};

    use super::*;

    #[test]
    #[ignore = "it needs Boojum built; run scripts/test boojum"]
    fn caps_leaves_and_paths_are_boojums() {
        let mut peer = Peer::start(2);
        for turn in 0..60 {
            let (rows, blowup, rows_per_leaf) = (6 + turn % 8, 1 + turn % 3, turn % 5);
            let leaves = rows + blowup - rows_per_leaf;
            let (columns, leaf) = (1 + turn * 7 % 19, turn * 40503 % (1 << leaves));
            let case = Case { columns, leaf, rows, blowup, rows_per_leaf, cap: turn / 2 % leaves };
            let expected = peer.answer(&case).0;
            for isa in Isa::available() {
                let runtime = Runtime::with_options(RuntimeOptions { isa, ..Default::default() });
                let found = Oracle::new(&runtime.unwrap(), &case, turn as i32 % 9).answer();
                assert!(found == expected, "{isa:?}, {case:?}");
            }
        }
    }
}
