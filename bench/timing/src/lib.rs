//! What the Rust benchmarks share. `../README.md` gives their arguments and their output.

use std::ops::RangeInclusive;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Instant;

/// Turns that fill caches and let the allocator's pool reach its size.
pub const WARM_UPS: u64 = 2;

/// A pool that keeps its memory, in huge pages.
pub const JEMALLOC_OPTIONS: &str =
    "dirty_decay_ms:-1,muzzy_decay_ms:-1,oversize_threshold:0,thp:always,metadata_thp:always";

/// Starts this program again on the allocator that `WEFT_JEMALLOC` names, if it names one.
pub fn restart_with_jemalloc() {
    if let Some(library) = std::env::var_os("WEFT_JEMALLOC") {
        let error = Command::new(std::env::current_exe().expect("the program has a path"))
            .args(std::env::args_os().skip(1))
            .env_remove("WEFT_JEMALLOC")
            .envs([("LD_PRELOAD", library), ("MALLOC_CONF", JEMALLOC_OPTIONS.into())])
            .exec();
        panic!("cannot start again: {error}");
    }
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (result, start.elapsed().as_secs_f64())
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut sorted: Vec<f64> = values.into_iter().collect();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

/// Takes the seed of a turn's input, and returns what it measured.
pub type Entrant<'a> = &'a mut dyn FnMut(u64) -> f64;

pub struct Row {
    /// `GROUP/CASE`.
    pub name: String,
    pub size: u64,
    /// "s", unless the figures are not times.
    pub unit: &'static str,
    pub weft: f64,
    pub peer_name: String,
    pub peer: f64,
}

pub struct Bench {
    pub repetitions: u64,
    /// From `--log-size`, which replaces the usual size of each row.
    pub log_size: Option<u32>,
    names: Vec<String>,
    rows: Vec<serde_json::Value>,
}

fn number(option: &str, value: Option<String>, range: RangeInclusive<u32>) -> Result<u32, String> {
    let number = value.and_then(|text| text.parse().ok());
    let within = number.filter(|number| range.contains(number));
    within
        .ok_or_else(|| format!("{option} takes a number from {} to {}", range.start(), range.end()))
}

impl Bench {
    /// Reads the arguments of a program that has these rows, or exits with its usage.
    pub fn from_arguments(rows: &[impl AsRef<str>], log_sizes: RangeInclusive<u32>) -> Self {
        let rows: Vec<&str> = rows.iter().map(AsRef::as_ref).collect();
        let usage = format!(
            "usage: run [--log-size N] [--repetitions N] [NAME...]\n\
             A NAME selects the rows whose name starts with it:\n  {}",
            rows.join("\n  ")
        );
        if std::env::args().any(|argument| argument == "--help" || argument == "-h") {
            println!("{usage}");
            std::process::exit(0);
        }
        Self::parse(std::env::args().skip(1), &rows, log_sizes).unwrap_or_else(|cause| {
            eprintln!("error: {cause}\n\n{usage}");
            std::process::exit(2)
        })
    }

    fn parse(
        mut arguments: impl Iterator<Item = String>,
        rows: &[&str],
        log_sizes: RangeInclusive<u32>,
    ) -> Result<Self, String> {
        let mut bench = Self { repetitions: 7, log_size: None, names: vec![], rows: vec![] };
        while let Some(argument) = arguments.next() {
            let mut value = |range| number(&argument, arguments.next(), range);
            match argument.as_str() {
                "--log-size" => bench.log_size = Some(value(log_sizes.clone())?),
                "--repetitions" => bench.repetitions = value(1..=1000)?.into(),
                name if rows.iter().any(|row| row.starts_with(name)) => bench.names.push(argument),
                _ => return Err(format!("{argument} is no option, and starts no row's name")),
            }
        }
        Ok(bench)
    }

    /// Whether the arguments select a row. If so, it is announced on standard error.
    pub fn starts(&self, row: &str) -> bool {
        let selected = self.names.is_empty() || self.names.iter().any(|name| row.starts_with(name));
        if selected {
            eprintln!("==> {row}");
        }
        selected
    }

    /// The median of each entrant. In a turn all get the same seed, and the first to go rotates.
    pub fn race<const COUNT: usize>(&self, entrants: [Entrant; COUNT]) -> [f64; COUNT] {
        let mut samples = [const { Vec::new() }; COUNT];
        for seed in 0..WARM_UPS + self.repetitions {
            for place in 0..COUNT {
                let entrant = (place + seed as usize) % COUNT;
                samples[entrant].push(entrants[entrant](seed));
            }
        }
        samples.map(|values| median(values.into_iter().skip(WARM_UPS as usize)))
    }

    pub fn report(&mut self, row: Row) {
        self.rows.push(serde_json::json!({
            "name": row.name,
            "size": row.size,
            "weft_s": row.weft,
            "peer": row.peer_name,
            "peer_s": row.peer,
            "ratio": row.peer / row.weft,
            "unit": row.unit,
        }));
    }

    /// Prints the rows.
    pub fn finish(self) {
        println!("{:#}", serde_json::Value::Array(self.rows));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Bench, String> {
        Bench::parse(line.split(' ').map(String::from), &["ntt/small", "ntt/large"], 4..=9)
    }

    #[test]
    fn arguments_select_rows_or_name_their_fault() {
        let bench = parse("ntt/s --log-size 9").unwrap();
        assert_eq!(bench.log_size, Some(9));
        assert!(bench.starts("ntt/small") && !bench.starts("ntt/large"));
        assert!(parse("--log-size 10").err().unwrap().contains("from 4 to 9"));
        assert!(parse("fft").err().unwrap().contains("fft"));
    }

    #[test]
    fn a_race_leaves_out_the_warm_ups() {
        let bench = parse("--repetitions 4").unwrap();
        let medians = bench.race([&mut |seed| seed as f64, &mut |seed| 10.0 * seed as f64]);
        assert_eq!(medians, [3.5, 35.0]);
    }
}
