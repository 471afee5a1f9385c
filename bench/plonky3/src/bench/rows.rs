//! The rows of the benchmark.

use std::collections::HashMap;

use weft_plonky3::weft::AUTO;

use crate::dft;
use crate::race::{Allocator, Entrant, Sample, Setup, Statement, Worker, race, trial};
use crate::worker::TREES;

pub const GROUPS: [&str; 5] = ["stark-best", "stark-poseidon2", "memory", "scaling", "verify"];

pub struct Row {
    pub name: String,
    pub log_rows: u32,
    pub unit: &'static str,
    pub weft: f64,
    pub peer_name: String,
    pub peer: f64,
}

/// The rows of one statement, which share the search for Plonky3's fastest setup.
pub struct Comparison {
    statement: Statement,
    repetitions: u64,
    trials: HashMap<String, f64>,
}

impl Comparison {
    pub fn new(statement: Statement, repetitions: u64) -> Self {
        Self { statement, repetitions, trials: HashMap::new() }
    }

    fn fastest(&mut self, setups: impl IntoIterator<Item = Setup>) -> Setup {
        let timed = setups.into_iter().map(|setup| {
            let entrant = Entrant::Plonky3(setup);
            let seconds = self.trials.entry(entrant.to_string()).or_insert_with(|| {
                let seconds = trial(self.statement, entrant);
                eprintln!("{:>10}: {seconds:7.3} s  {entrant}", self.statement.air);
                seconds
            });
            (*seconds, setup)
        });
        timed.min_by(|left, right| left.0.total_cmp(&right.0)).unwrap().1
    }

    /// The DFT and the trees are separate phases of a proof, so each is chosen on its own.
    fn fastest_with(&mut self, trees: &[&'static str]) -> Setup {
        let setups =
            dft::NAMES.map(|dft| Setup { trees: "BLAKE3", dft, allocator: Allocator::Jemalloc });
        let best = self.fastest(setups);
        self.fastest(trees.iter().map(|&trees| Setup { trees, ..best }))
    }

    fn entrants(&mut self, group: &str) -> [Entrant; 2] {
        let weft = |trees, cpus| Entrant::Weft { trees, cpus };
        let (trees, setup) = match group {
            "scaling" => return [weft("BLAKE3", 2), weft("BLAKE3", 1)],
            "stark-best" => ("BLAKE3", self.fastest_with(&TREES)),
            "stark-poseidon2" => ("Poseidon2-24", self.fastest_with(&["Poseidon2-24"])),
            "verify" => ("BLAKE3", self.fastest_with(&["BLAKE3"])),
            // glibc unmaps large blocks at once, which gives Plonky3 its lowest peak.
            "memory" => {
                let allocator = Allocator::Glibc;
                ("BLAKE3", Setup { allocator, ..self.fastest_with(&TREES) })
            }
            _ => unreachable!("{group} is not in GROUPS"),
        };
        [weft(trees, AUTO), Entrant::Plonky3(setup)]
    }

    pub fn row(&mut self, group: &str) -> Row {
        let (statement, entrants) = (self.statement, self.entrants(group));
        let seconds =
            |measure: fn(&Sample) -> f64| race(statement, entrants, self.repetitions, measure);
        let mebibytes =
            |entrant| Worker::start(statement, entrant).sample(0).peak_bytes / 1048576.0;
        let (unit, [weft, peer]) = match group {
            "memory" => ("MiB", entrants.map(mebibytes)),
            "verify" => ("s", seconds(|sample| sample.verify_seconds)),
            _ => ("s", seconds(|sample| sample.prove_seconds)),
        };
        Row {
            name: format!("{group}/{}", statement.air),
            log_rows: statement.log_rows,
            unit,
            weft,
            peer_name: entrants[1].to_string(),
            peer,
        }
    }
}

impl Row {
    pub fn json(&self) -> String {
        let members = [
            format!("\"name\": {:?}", self.name),
            format!("\"size\": {}", 1_u64 << self.log_rows),
            format!("\"weft_s\": {}", self.weft),
            format!("\"peer\": {:?}", self.peer_name),
            format!("\"peer_s\": {}", self.peer),
            format!("\"ratio\": {}", self.peer / self.weft),
            format!("\"unit\": {:?}", self.unit),
        ];
        format!("{{{}}}", members.join(", "))
    }
}
