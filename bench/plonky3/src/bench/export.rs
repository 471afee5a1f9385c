//! Writes the benchmark's statements as files for the `weft` command.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use p3_baby_bear::BabyBear;
use p3_field::PrimeField32;
use p3_keccak_air::KeccakAir;
use p3_matrix::Matrix;
use p3_matrix::dense::RowMajorMatrix;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use weft_plonky3::airs::{BabyBearPoseidon2Air, Example, FibonacciAir};

use crate::race::Statement;
use crate::setups::{Plain, config};

fn write_npy(path: &Path, trace: &RowMajorMatrix<BabyBear>) -> io::Result<()> {
    // With the 10 bytes before it, the header ends on a multiple of 64.
    const HEADER_BYTES: u16 = 118;
    let shape = (trace.height(), trace.width());
    let header = format!("{{'descr': '<u4', 'fortran_order': False, 'shape': {shape:?}}}");
    let mut file = BufWriter::new(File::create(path)?);
    file.write_all(b"\x93NUMPY\x01\x00")?;
    file.write_all(&HEADER_BYTES.to_le_bytes())?;
    writeln!(file, "{header:width$}", width = usize::from(HEADER_BYTES) - 1)?;
    for value in &trace.values {
        file.write_all(&value.as_canonical_u32().to_le_bytes())?;
    }
    file.flush()
}

fn write_files<A: Example<BabyBear>>(stem: &Path, rows: usize) -> io::Result<()> {
    let witness = A::witness(rows, &mut SmallRng::seed_from_u64(0));
    let public_values: Vec<String> =
        witness.public_values.iter().map(BabyBear::to_string).collect();
    let text = config::<Plain<weft::configs::Blake3>>(false).export(&A::create());
    fs::write(stem.with_extension("air"), text.map_err(io::Error::other)?)?;
    fs::write(stem.with_extension("public"), public_values.join(",") + "\n")?;
    write_npy(&stem.with_extension("npy"), &witness.trace)
}

pub fn export(folder: &Path, statement: Statement) -> io::Result<()> {
    let write = match statement.air {
        "keccak" => write_files::<KeccakAir>,
        "poseidon2" => write_files::<BabyBearPoseidon2Air>,
        "fibonacci" => write_files::<FibonacciAir>,
        other => unreachable!("there is no AIR named {other}"),
    };
    fs::create_dir_all(folder)?;
    write(&folder.join(statement.air), 1 << statement.log_rows)
}
