//! Weft beside Plonky3. `../../run` builds and runs this.

mod dft;
mod export;
mod race;
mod rows;
mod statistics;
mod worker;

use std::ops::RangeInclusive;
use std::path::Path;
use std::process::ExitCode;

use race::Statement;
use rows::{Comparison, GROUPS, Row};

const USAGE: &str = "\
usage: bench/plonky3/run [--log-rows N] [--repetitions N] [NAME...]
       bench/plonky3/run --export DIR [--log-rows N]

A NAME selects the rows whose name starts with it. The rows are GROUP/AIR, where GROUP is
stark-best, stark-poseidon2, memory, scaling or verify, and AIR is keccak, poseidon2 or fibonacci.
--export writes each AIR with a trace and its public values, for the weft command.";

const STATEMENTS: [(&str, u32); 3] = [("keccak", 14), ("poseidon2", 16), ("fibonacci", 20)];

/// A Keccak permutation takes 24 rows, and BabyBear has domains of 2^27 points.
const LOG_ROWS: RangeInclusive<u32> = 5..=26;

#[derive(Default)]
struct Options<'a> {
    log_rows: Option<u32>,
    repetitions: Option<u32>,
    export: Option<&'a str>,
    names: Vec<&'a str>,
}

fn number(option: &str, value: Option<&str>, range: RangeInclusive<u32>) -> Result<u32, String> {
    let number = value.and_then(|text| text.parse().ok());
    let within = number.filter(|number| range.contains(number));
    within
        .ok_or_else(|| format!("{option} takes a number from {} to {}", range.start(), range.end()))
}

fn row_names() -> impl Iterator<Item = String> {
    GROUPS.into_iter().flat_map(|group| STATEMENTS.map(|(air, _)| format!("{group}/{air}")))
}

fn parse<'a>(arguments: &[&'a str]) -> Result<Options<'a>, String> {
    let mut options = Options::default();
    let mut rest = arguments.iter().copied();
    while let Some(argument) = rest.next() {
        match argument {
            "--log-rows" => options.log_rows = Some(number(argument, rest.next(), LOG_ROWS)?),
            "--repetitions" => options.repetitions = Some(number(argument, rest.next(), 1..=1000)?),
            "--export" => options.export = Some(rest.next().ok_or("--export takes a folder")?),
            name if row_names().any(|row| row.starts_with(name)) => options.names.push(name),
            _ => {
                return Err(format!(
                    "{argument} is no option, and starts no row's name\n\n{USAGE}"
                ));
            }
        }
    }
    Ok(options)
}

fn measure(options: &Options, statements: [Statement; 3]) {
    let repetitions = options.repetitions.unwrap_or(7).into();
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut comparisons = statements.map(|statement| Comparison::new(statement, repetitions));
    let mut rows = Vec::new();
    for group in GROUPS {
        for (statement, comparison) in statements.iter().zip(&mut comparisons) {
            let name = format!("{group}/{}", statement.air);
            if !options.names.is_empty()
                && !options.names.iter().any(|start| name.starts_with(start))
            {
                continue;
            }
            if group == "scaling" && cores < 2 {
                eprintln!("skipping {name}, which needs two cores");
                continue;
            }
            eprintln!("==> {name}");
            rows.push(comparison.row(group));
        }
    }
    let objects: Vec<String> = rows.iter().map(Row::json).collect();
    println!("[{}]", objects.join(",\n "));
}

fn run(arguments: &[&str]) -> Result<(), String> {
    let options = parse(arguments)?;
    let statements = STATEMENTS
        .map(|(air, log_rows)| Statement { air, log_rows: options.log_rows.unwrap_or(log_rows) });
    let Some(folder) = options.export else {
        measure(&options, statements);
        return Ok(());
    };
    let written = statements
        .into_iter()
        .try_for_each(|statement| export::export(Path::new(folder), statement));
    written.map_err(|error| format!("cannot write to {folder}: {error}"))
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["worker", ref rest @ ..] => worker::serve(rest),
        ["--help" | "-h"] => println!("{USAGE}"),
        _ => {
            if let Err(cause) = run(&arguments) {
                eprintln!("error: {cause}");
                return ExitCode::from(2);
            }
        }
    }
    ExitCode::SUCCESS
}
