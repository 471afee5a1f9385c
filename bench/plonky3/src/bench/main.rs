//! Weft beside Plonky3. `../../run` builds and runs this.

mod dft;
mod export;
mod race;
mod rows;
mod setups;
mod worker;

use std::path::Path;
use std::process::ExitCode;

use rows::{Comparisons, PLAIN};
use weft_timing::Bench;

fn measure() {
    let rows = rows::all();
    let names: Vec<_> = rows.iter().map(rows::Recipe::name).collect();
    // A hidden table takes 256 rows, and BabyBear has domains of 2^27 points.
    let mut bench = Bench::from_arguments(&names, 8..=24);
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut comparisons = Comparisons::default();
    for (row, name) in rows.into_iter().zip(names) {
        if !bench.starts(&name) {
            continue;
        }
        if row.group == "scaling" && cores < 2 {
            eprintln!("skipping {name}, which needs two cores");
            continue;
        }
        let measured = comparisons.measure(&bench, row);
        bench.report(measured);
    }
    bench.finish();
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["worker", ref rest @ ..] => worker::serve(rest),
        ["--export", folder] => {
            let mut statements = PLAIN.into_iter();
            if let Err(error) =
                statements.try_for_each(|one| export::export(Path::new(folder), one))
            {
                eprintln!("error: cannot write to {folder}: {error}");
                return ExitCode::from(2);
            }
        }
        _ => measure(),
    }
    ExitCode::SUCCESS
}
