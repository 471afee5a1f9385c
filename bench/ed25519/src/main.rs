//! Weft's vote rounds beside Ed25519 libraries. `../run` builds and runs this.

mod peers;
mod work;
mod worker;

use std::cell::{LazyCell, RefCell};
use std::ops::Range;
use std::ptr::{null, null_mut};

use weft::Runtime;
use weft::sys::{self, Owned, checked};
use weft_timing::{Bench, Row, timed};

use peers::Peer;
use work::{COMMIT_SIZE, Commits, Round};
use worker::GoWorker;

const ROWS: [&str; 7] = [
    "votes/commit",
    "votes/commit-go",
    "votes/batch-go",
    "votes/sync",
    "votes/sync-go",
    "votes/round",
    "votes/round-go",
];

/// Single commits that one turn times.
const TURN: usize = 50;
const LARGE_BATCHES: [usize; 2] = [2048, 32768];

type Timer<'a> = &'a mut dyn FnMut(Range<usize>) -> f64;

/// `range` gives the signatures of a turn, which are `size` at a time.
fn race(
    bench: &mut Bench,
    (name, size): (&str, usize),
    range: impl Fn(u64) -> Range<usize>,
    weft: Timer,
    peer: &mut Peer,
) {
    let medians = bench.race([&mut |turn| weft(range(turn)), &mut |turn| (peer.time)(range(turn))]);
    let [weft, seconds] = medians.map(|seconds| seconds * size as f64 / range(0).len() as f64);
    let (name, peer_name) = (name.into(), peer.name.clone());
    bench.report(Row { name, size: size as u64, unit: "s", weft, peer_name, peer: seconds });
}

fn threads(runtime: &Runtime, plan: impl FnOnce(*mut *const sys::weft_plan) -> u32) -> usize {
    let mut made = null();
    assert_eq!(plan(&mut made), sys::WEFT_OK);
    if unsafe { (*sys::weft_plan_describe(made)).on_calling_thread } { 1 } else { runtime.cpus() }
}

fn commit_rows(bench: &mut Bench, runtime: &Runtime) {
    let count = bench.log_size.map_or(1000, |log| (1_usize << log) / COMMIT_SIZE);
    let commits = LazyCell::new(|| Commits::new(count));
    let go = LazyCell::new(|| RefCell::new(GoWorker::start("commits", &commits.signed)));
    let verifier = LazyCell::new(|| {
        let keys: Vec<u8> = commits.validators.iter().flat_map(|each| each.key).collect();
        let create = |made, error| unsafe {
            let reused = sys::WEFT_KEYS_REUSED;
            sys::weft_ed25519_create(
                made,
                runtime.as_ptr(),
                keys.as_ptr(),
                COMMIT_SIZE,
                reused,
                error,
            )
        };
        unsafe { Owned::create(create, sys::weft_ed25519_destroy) }.unwrap()
    });
    let through_c = |range: Range<usize>, size: usize| {
        let votes = commits.votes[range.clone()].chunks(COMMIT_SIZE);
        let checks: Vec<_> =
            (range.start / COMMIT_SIZE..).zip(votes).map(|(c, v)| commits.check(c, v)).collect();
        let verify = |checks: &[sys::weft_comet_check]| {
            let mut verdicts = vec![sys::weft_comet_verdict::default(); checks.len()];
            let (out, given) = (verdicts.as_mut_ptr(), checks.as_ptr());
            checked(|error| unsafe {
                sys::weft_comet_verify(out, verifier.as_ptr(), given, checks.len(), null(), error)
            })
            .unwrap();
            assert!(verdicts.iter().all(|verdict| verdict.fault == sys::WEFT_COMET_VALID));
        };
        timed(|| checks.chunks(size / COMMIT_SIZE).for_each(verify)).1
    };
    for (names, size, turn) in [(&ROWS[..3], 1, TURN.min(count)), (&ROWS[3..5], count, count)] {
        let (size, mut peer) = (size * COMMIT_SIZE, None);
        let range = |seed: u64| {
            let first = seed as usize % (count / turn) * turn * COMMIT_SIZE;
            first..first + turn * COMMIT_SIZE
        };
        for &name in names {
            if !bench.starts(name) {
                continue;
            }
            let peer = peer.get_or_insert_with(|| {
                let threads = threads(runtime, |plan| unsafe {
                    sys::weft_ed25519_plan(plan, verifier.as_ptr(), size, null_mut())
                });
                let batches = if size == COMMIT_SIZE { &[size][..] } else { &LARGE_BATCHES };
                peers::fastest(&commits.signed, COMMIT_SIZE, &go, (batches, threads), range(0))
            });
            let mut weft = |range| match name {
                "votes/commit" | "votes/sync" => through_c(range, size),
                "votes/batch-go" => go.borrow_mut().time("batch", range, size, 1),
                _ => go.borrow_mut().time("commits", range, size, 1),
            };
            race(bench, (name, size), range, &mut weft, peer);
        }
    }
}

fn tally(set: &Owned<sys::weft_validator_set>, votes: &[sys::weft_vote]) {
    let create = |made, error| unsafe { sys::weft_tally_create(made, set.as_ptr(), null(), error) };
    let tally = unsafe { Owned::create(create, sys::weft_tally_destroy) }.unwrap();
    let mut verdicts = vec![sys::WEFT_VOTE_UNSEEN; votes.len()];
    let (out, given) = (verdicts.as_mut_ptr(), votes.as_ptr());
    checked(|error| unsafe {
        sys::weft_tally_add(out, tally.as_ptr(), given, votes.len(), null(), error)
    })
    .unwrap();
    assert!(verdicts.iter().all(|&verdict| verdict == sys::WEFT_VOTE_COUNTED));
    assert!(unsafe { (*sys::weft_tally_describe(tally.as_ptr())).quorum });
}

fn round_rows(bench: &mut Bench, runtime: &Runtime) {
    let names: Vec<_> = ROWS[5..].iter().filter(|name| bench.starts(name)).collect();
    if names.is_empty() {
        return;
    }
    let count = bench.log_size.map_or(100_000, |log| 1 << log);
    let round = Round::new(count);
    let go = RefCell::new(GoWorker::start("round", &round.signed));
    let create = |made, error| unsafe {
        let (validators, reused) = (round.validators.as_ptr(), sys::WEFT_KEYS_REUSED);
        sys::weft_validator_set_create(made, runtime.as_ptr(), validators, count, reused, error)
    };
    let set = unsafe { Owned::create(create, sys::weft_validator_set_destroy) }.unwrap();
    let threads = threads(runtime, |plan| unsafe {
        sys::weft_validator_set_plan(plan, set.as_ptr(), count, null_mut())
    });
    let mut peer = peers::fastest(&round.signed, count, &go, (&LARGE_BATCHES, threads), 0..count);
    for &name in names {
        let mut weft = |range| match name {
            "votes/round" => timed(|| tally(&set, &round.votes)).1,
            _ => go.borrow_mut().time("round", range, count, 1),
        };
        race(bench, (name, count), |_| 0..count, &mut weft, &mut peer);
    }
}

fn main() {
    let mut bench = Bench::from_arguments(&ROWS, 7..=20);
    let runtime = Runtime::new().expect("a runtime starts");
    commit_rows(&mut bench, &runtime);
    round_rows(&mut bench, &runtime);
    bench.finish();
}
