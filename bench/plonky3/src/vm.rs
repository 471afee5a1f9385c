//! The machine of `weft example vm` as Plonky3 AIRs. The command runs the program.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use p3_air::{AirBuilder, WindowAccess};
use p3_baby_bear::BabyBear;
use p3_field::PrimeCharacteristicRing;
use p3_lookup::{InteractionBuilder, LookupBus, PermutationCheckBus};
use p3_matrix::dense::RowMajorMatrix;

use crate::machine::{Batch, Table};

pub const CPU_COLUMNS: usize = 26;
pub const MEMORY_COLUMNS: usize = 3;

const WORD: BabyBear = BabyBear::new(1 << 14);
const MEMORY: PermutationCheckBus = PermutationCheckBus::new("memory");
const NPY_HEADER_BYTES: usize = 128;

pub(crate) fn cpu<Builder: InteractionBuilder<F = BabyBear>>(builder: &mut Builder) {
    let main = builder.main();
    let (row, next) = (main.current_slice(), main.next_slice());
    let (&[clock, pc, add, mul, load, store, branch, a, b, c, immediate], rest) =
        row.split_first_chunk().expect("an instruction");
    let (&[x, y, z, carry, old, y_address, z_address, inverse, taken], gaps) =
        rest.split_first_chunk().expect("its operands");
    let (low, high) = gaps.split_at(3);
    let (one, result) = (BabyBear::ONE, builder.public_values()[0]);

    builder.when_first_row().assert_zero(clock);
    builder.when_first_row().assert_zero(pc);
    builder.when_transition().assert_eq(next[0], clock + one);
    builder.when_transition().assert_eq(next[1], pc + one + taken * (immediate - pc - one));
    builder.when_last_row().assert_eq(z, result);
    builder.assert_eq(y_address, c + load * (x + immediate - c));
    builder.assert_eq(z_address, a + store * (x + immediate - a));
    builder
        .assert_eq(z + carry * WORD, add * (x + y + immediate) + mul * x * y + (load + store) * y);
    builder.assert_eq(taken, branch * (x - y) * inverse);
    builder.assert_zero(branch * (x - y) * (Builder::Expr::ONE - taken));

    LookupBus::new("program").lookup_key(builder, row[1..11].iter().copied(), 1);
    let accesses = [(b, x, x), (y_address, y, y), (z_address, old, z)];
    for (index, (address, before, after)) in accesses.into_iter().enumerate() {
        let now = clock * BabyBear::new(3) + BabyBear::from_usize(index);
        let last_access = now.clone() - low[index] - high[index] * WORD;
        MEMORY.receive(builder, [address.into(), before.into(), last_access], 1);
        MEMORY.send(builder, [address.into(), after.into(), now + one], 1);
    }
    for word in [z, carry, low[0], high[0], low[1], high[1], low[2], high[2]] {
        LookupBus::new("range").lookup_key(builder, [word], 1);
    }
}

pub(crate) fn memory<Builder: InteractionBuilder<F = BabyBear>>(builder: &mut Builder) {
    let main = builder.main();
    let (row, next) = (main.current_slice(), main.next_slice());
    builder.when_first_row().assert_zero(row[0]);
    builder.when_transition().assert_eq(next[0], row[0] + BabyBear::ONE);
    MEMORY.send(builder, [row[0].into(), Builder::Expr::ZERO, Builder::Expr::ZERO], 1);
    MEMORY.receive(builder, row.iter().copied(), 1);
}

fn read_npy(path: &Path, width: usize) -> RowMajorMatrix<BabyBear> {
    let bytes = fs::read(path).expect("the command wrote the trace");
    let words = bytes[NPY_HEADER_BYTES..].as_chunks().0.iter();
    RowMajorMatrix::new(words.map(|&word| BabyBear::new(u32::from_le_bytes(word))).collect(), width)
}

/// All the numbers in a file, after so many lines.
fn read_numbers(path: &Path, skipped: usize) -> Vec<BabyBear> {
    let text = fs::read_to_string(path).expect("the command wrote the file");
    let cells = text.lines().skip(skipped).flat_map(|line| line.split(','));
    cells.map(|cell| BabyBear::new(cell.trim().parse().expect("a number"))).collect()
}

/// Runs 2^`log_steps` steps, with the command that `WEFT_COMMAND` names.
pub fn vm(log_steps: u32) -> Batch {
    let command = PathBuf::from(env::var_os("WEFT_COMMAND").expect("WEFT_COMMAND is build/weft"));
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let arguments = ["example", "vm", "--log-rows", &log_steps.to_string(), "-o"];
    let output = Command::new(command).args(arguments).arg(folder.path()).output();
    let output = output.expect("the command starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let file = |name: &str| folder.path().join(format!("vm.{name}"));
    let constants = |bus, name, width| Table::Constants {
        bus,
        rows: RowMajorMatrix::new(read_numbers(&file(name), 1), width),
    };
    let widths = [("cpu", CPU_COLUMNS), ("memory", MEMORY_COLUMNS), ("program", 1), ("range", 1)];
    Batch {
        tables: vec![
            Table::Cpu,
            Table::Memory,
            constants("program", "code.csv", 10),
            constants("range", "words.csv", 1),
        ],
        traces: widths.map(|(name, width)| read_npy(&file(&format!("{name}.npy")), width)).into(),
        public_values: vec![read_numbers(&file("public"), 0), vec![], vec![], vec![]],
    }
}
