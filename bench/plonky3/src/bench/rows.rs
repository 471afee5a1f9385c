//! The rows of the benchmark.

use std::collections::HashMap;

use weft_timing::{Bench, Row};

use crate::dft;
use crate::race::{Allocator, Entrant, Sample, Setup, Statement, Worker, race, trial};
use crate::setups::TREES;

const KECCAK: Statement = Statement { air: "keccak", log_rows: 14, hiding: false };
const VM: Statement = Statement { air: "vm", log_rows: 20, hiding: false };
pub const PLAIN: [Statement; 3] = [
    KECCAK,
    Statement { air: "poseidon2", log_rows: 16, hiding: false },
    Statement { air: "fibonacci", log_rows: 20, hiding: false },
];

pub struct Recipe {
    pub group: &'static str,
    statement: Statement,
    /// Weft makes a new prover for each proof.
    once: bool,
}

impl Recipe {
    pub fn name(&self) -> String {
        format!("{}/{}{}", self.group, if self.once { "once-" } else { "" }, self.statement.air)
    }
}

pub fn all() -> Vec<Recipe> {
    let mut rows = Vec::new();
    let mut add = |group, statements: &[Statement]| {
        rows.extend(statements.iter().map(|&statement| Recipe { group, statement, once: false }));
        if ["stark-keccak", "stark-hiding", "stark-batch"].contains(&group) {
            rows.push(Recipe { group, statement: statements[0], once: true });
        }
    };
    for group in ["stark-best", "stark-poseidon2", "stark-keccak"] {
        add(group, &PLAIN);
    }
    add("stark-hiding", &[Statement { hiding: true, ..KECCAK }]);
    add("stark-batch", &[VM, Statement { air: "tables", log_rows: 16, hiding: false }]);
    for group in ["memory", "scaling", "verify"] {
        add(group, &PLAIN);
    }
    rows
}

/// The rows share the search for Plonky3's fastest setups.
#[derive(Default)]
pub struct Comparisons {
    trials: HashMap<(Statement, Setup), f64>,
}

impl Comparisons {
    fn fastest(&mut self, statement: Statement, setups: impl IntoIterator<Item = Setup>) -> Setup {
        let timed = setups.into_iter().map(|setup| {
            let seconds = self.trials.entry((statement, setup)).or_insert_with(|| {
                let entrant = Entrant::Plonky3(setup);
                let seconds = trial(statement, entrant);
                eprintln!("{:>10}: {seconds:7.3} s  {entrant}", statement.air);
                seconds
            });
            (*seconds, setup)
        });
        timed.min_by(|left, right| left.0.total_cmp(&right.0)).unwrap().1
    }

    /// The DFT and the trees are separate phases of a proof, so each is chosen on its own.
    fn fastest_with(&mut self, statement: Statement, trees: &[&'static str]) -> Setup {
        let setups =
            dft::NAMES.map(|dft| Setup { trees: "BLAKE3", dft, allocator: Allocator::Jemalloc });
        let best = self.fastest(statement, setups);
        self.fastest(statement, trees.iter().map(|&trees| Setup { trees, ..best }))
    }

    fn entrants(&mut self, Recipe { group, statement, once }: Recipe) -> [Entrant; 2] {
        let weft = |trees, cpus| Entrant::Weft { trees, cpus, once };
        let mut fastest = |trees| self.fastest_with(statement, trees);
        let (trees, setup) = match group {
            "scaling" => return [weft("BLAKE3", Some(2)), weft("BLAKE3", Some(1))],
            "stark-poseidon2" => ("Poseidon2-24", fastest(&["Poseidon2-24"])),
            "stark-keccak" => ("Keccak", fastest(&["Keccak"])),
            "verify" => ("BLAKE3", fastest(&["BLAKE3"])),
            // glibc unmaps large blocks at once, which gives Plonky3 its lowest peak.
            "memory" => ("BLAKE3", Setup { allocator: Allocator::Glibc, ..fastest(&TREES) }),
            _ => ("BLAKE3", fastest(&TREES)),
        };
        [weft(trees, None), Entrant::Plonky3(setup)]
    }

    pub fn measure(&mut self, bench: &Bench, mut row: Recipe) -> Row {
        row.statement.log_rows = bench.log_size.unwrap_or(row.statement.log_rows);
        let (name, group, statement) = (row.name(), row.group, row.statement);
        let entrants = self.entrants(row);
        let seconds = |measure: fn(&Sample) -> f64| race(bench, statement, entrants, measure);
        let mebibytes =
            |entrant| Worker::start(statement, entrant).sample(0).peak_bytes / 1048576.0;
        let (unit, [weft, peer]) = match group {
            "memory" => ("MiB", entrants.map(mebibytes)),
            "verify" => ("s", seconds(|sample| sample.verify_seconds)),
            _ => ("s", seconds(|sample| sample.prove_seconds)),
        };
        let (size, peer_name) = (1 << statement.log_rows, entrants[1].to_string());
        Row { name, size, unit, weft, peer_name, peer }
    }
}
