//! Running provers in turns, each in a process of its own.

use std::fmt;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use weft_timing::{Bench, JEMALLOC_OPTIONS, WARM_UPS};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Statement {
    pub air: &'static str,
    pub log_rows: u32,
    pub hiding: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Allocator {
    Glibc,
    Jemalloc,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Entrant {
    Weft { trees: &'static str, cpus: Option<u16>, once: bool },
    Plonky3(Setup),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Setup {
    pub trees: &'static str,
    pub dft: &'static str,
    pub allocator: Allocator,
}

impl fmt::Display for Entrant {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Weft { trees, cpus: None, .. } => write!(text, "Weft ({trees} trees)"),
            Self::Weft { trees, cpus: Some(cpus), .. } => {
                write!(text, "Weft ({trees} trees, --cpus {cpus})")
            }
            Self::Plonky3(Setup { trees, dft, allocator }) => {
                let allocator = match allocator {
                    Allocator::Glibc => "glibc malloc",
                    Allocator::Jemalloc => "jemalloc",
                };
                write!(text, "Plonky3 0.8.0 ({trees} trees, {dft}, {allocator})")
            }
        }
    }
}

pub struct Sample {
    pub prove_seconds: f64,
    pub verify_seconds: f64,
    pub peak_bytes: f64,
}

pub struct Worker {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    pub fn start(statement: Statement, entrant: Entrant) -> Self {
        let mut command = Command::new(std::env::current_exe().expect("this program has a path"));
        let air = format!("{}{}", if statement.hiding { "hidden-" } else { "" }, statement.air);
        command.args(["worker", &air, &statement.log_rows.to_string()]);
        match entrant {
            Entrant::Weft { trees, cpus, once } => {
                let side = if once { "weft-once" } else { "weft" };
                command.args([trees, side, &cpus.unwrap_or(0).to_string()])
            }
            Entrant::Plonky3(setup) => command.args([setup.trees, "plonky3", setup.dft]),
        };
        if let Entrant::Plonky3(Setup { allocator: Allocator::Jemalloc, .. }) = entrant {
            // The loader would only warn of a library that it cannot preload.
            let library =
                std::env::var_os("WEFT_JEMALLOC").filter(|path| std::fs::metadata(path).is_ok());
            command
                .env("LD_PRELOAD", library.expect("WEFT_JEMALLOC is the path of libjemalloc.so"));
            command.env("MALLOC_CONF", JEMALLOC_OPTIONS);
        }
        // A stopped worker would not notice that its input has closed.
        let die_with_parent = || {
            unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
            Ok(())
        };
        unsafe { command.pre_exec(die_with_parent) };
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = piped.spawn().expect("a worker starts");
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { process, answers }
    }

    fn signal(&self, signal: i32) {
        unsafe { libc::kill(self.process.id() as libc::pid_t, signal) };
    }

    /// The worker is stopped between samples, so its idle threads take nothing from the others.
    pub fn sample(&mut self, seed: u64) -> Sample {
        self.signal(libc::SIGCONT);
        writeln!(self.process.stdin.as_mut().unwrap(), "{seed}").expect("the worker listens");
        let mut answer = String::new();
        self.answers.read_line(&mut answer).expect("the worker answers");
        self.signal(libc::SIGSTOP);
        let numbers: Vec<f64> = answer.split_whitespace().flat_map(str::parse).collect();
        let [prove_seconds, verify_seconds, peak_bytes] = numbers[..] else {
            panic!("the worker failed");
        };
        Sample { prove_seconds, verify_seconds, peak_bytes }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.signal(libc::SIGKILL);
        self.process.wait().expect("the worker ends");
    }
}

/// The median of `measure` for each entrant.
pub fn race(
    bench: &Bench,
    statement: Statement,
    entrants: [Entrant; 2],
    measure: fn(&Sample) -> f64,
) -> [f64; 2] {
    let [mut first, mut second] = entrants.map(|entrant| Worker::start(statement, entrant));
    bench
        .race([&mut |seed| measure(&first.sample(seed)), &mut |seed| measure(&second.sample(seed))])
}

/// The best of a few proofs of one input by one entrant alone, to rank Plonky3's setups by.
pub fn trial(statement: Statement, entrant: Entrant) -> f64 {
    let mut worker = Worker::start(statement, entrant);
    let seconds = (0..=WARM_UPS).map(|_| worker.sample(0).prove_seconds);
    seconds.fold(f64::INFINITY, f64::min)
}
