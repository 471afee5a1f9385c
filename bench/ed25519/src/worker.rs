//! The Go process, which holds the same signatures and times what it is asked to.

use std::io::{BufRead, BufReader, BufWriter, Write};
use std::ops::Range;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use crate::work::Signed;

pub struct GoWorker {
    process: Child,
    requests: BufWriter<ChildStdin>,
    answers: BufReader<ChildStdout>,
}

impl GoWorker {
    pub fn start(kind: &str, signatures: &[Signed]) -> Self {
        let path = std::env::var_os("WEFT_GO_WORKER").expect("WEFT_GO_WORKER names the Go worker");
        let mut command = Command::new(path);
        command.args([kind, &signatures.len().to_string()]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut requests = BufWriter::new(process.stdin.take().unwrap());
        for each in signatures {
            let size = [u8::try_from(each.message.len()).unwrap()];
            for part in [&each.key[..], &each.signature, &size, &each.message] {
                requests.write_all(part).expect("the worker listens");
            }
        }
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { process, requests, answers }
    }

    /// Seconds for these signatures, `batch` at a time on so many threads.
    pub fn time(
        &mut self,
        entrant: &str,
        range: Range<usize>,
        batch: usize,
        threads: usize,
    ) -> f64 {
        writeln!(self.requests, "{entrant} {} {} {batch} {threads}", range.start, range.end)
            .and_then(|()| self.requests.flush())
            .expect("the worker listens");
        let mut answer = String::new();
        self.answers.read_line(&mut answer).expect("the worker answers");
        answer.trim().parse().expect("the worker failed")
    }
}

impl Drop for GoWorker {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).expect("the worker ends");
    }
}
