//! The libraries, each set up to verify a range of the signatures at its best.

use std::cell::RefCell;
use std::ops::Range;

use weft_timing::timed;

use crate::work::Signed;
use crate::worker::GoWorker;

pub struct Peer<'a> {
    pub name: String,
    /// Seconds for a range of the signatures.
    pub time: Box<dyn FnMut(Range<usize>) -> f64 + 'a>,
}

/// Each thread keeps a state of its own, and takes an equal share in batches.
fn on_threads<'a, State: Send + 'a>(
    name: &str,
    (batch, threads): (usize, usize),
    state: impl Fn() -> State,
    verify: impl Fn(&mut State, Range<usize>) -> bool + Sync + 'a,
) -> Peer<'a> {
    let mut states: Vec<State> = (0..threads).map(|_| state()).collect();
    let time = move |all: Range<usize>| {
        let share = |thread: usize, state: &mut State| {
            let end = all.start + all.len() * (thread + 1) / threads;
            for first in (all.start + all.len() * thread / threads..end).step_by(batch) {
                assert!(verify(state, first..end.min(first + batch)));
            }
        };
        let (own, others) = states.split_first_mut().unwrap();
        let spread = || {
            std::thread::scope(|scope| {
                for (thread, state) in others.iter_mut().enumerate() {
                    scope.spawn(move || share(thread + 1, state));
                }
                share(0, own);
            })
        };
        timed(spread).1
    };
    Peer { name: format!("{name}, batches of {batch}, {threads} threads"), time: Box::new(time) }
}

fn dalek<'a>(signed: &'a [Signed], shape: (usize, usize)) -> Peer<'a> {
    use ed25519_dalek::{Signature, VerifyingKey, verify_batch};
    let keys: Vec<_> = signed.iter().map(|s| VerifyingKey::from_bytes(&s.key).unwrap()).collect();
    let signatures: Vec<_> = signed.iter().map(|s| Signature::from_bytes(&s.signature)).collect();
    let messages: Vec<&[u8]> = signed.iter().map(|s| &s.message[..]).collect();
    let verify = move |(): &mut (), part: Range<usize>| {
        verify_batch(&messages[part.clone()], &signatures[part.clone()], &keys[part]).is_ok()
    };
    on_threads("ed25519-dalek 3.0.0", shape, || (), verify)
}

fn zebra<'a>(signed: &'a [Signed], shape: (usize, usize)) -> Peer<'a> {
    use ed25519_zebra::{Signature, VerificationKeyBytes, batch};
    let verify = |(): &mut (), part: Range<usize>| {
        let mut verifier = batch::Verifier::new();
        for each in &signed[part] {
            let signature = Signature::from_bytes(&each.signature);
            verifier.queue((VerificationKeyBytes::from(each.key), signature, &each.message));
        }
        verifier.verify(rand::rng()).is_ok()
    };
    on_threads("ed25519-zebra 5.0.1", shape, || (), verify)
}

#[cfg(target_feature = "avx512ifma")]
fn simd<'a>(signed: &'a [Signed], keys: usize, shape: (usize, usize)) -> Vec<Peer<'a>> {
    use ed25519_simd::{HotKeyCache, KeyCache, VerifyInput, Zip215Verifier};
    fn verify<'a, Cache: KeyCache>(
        signed: &'a [Signed],
    ) -> impl Fn(&mut Zip215Verifier<Cache>, Range<usize>) -> bool + use<'a, Cache> {
        let input = |each: &'a Signed| VerifyInput {
            public_key: each.key,
            signature: each.signature,
            message: &each.message,
        };
        let inputs: Vec<_> = signed.iter().map(input).collect();
        move |verifier, part| {
            let mut valid = vec![false; part.len()];
            verifier.verify_batch(&inputs[part], &mut valid);
            !valid.contains(&false)
        }
    }
    let cached = || Zip215Verifier::with_cache(HotKeyCache::with_capacity(keys));
    vec![
        on_threads("ed25519-simd 0.1.0", shape, Zip215Verifier::new, verify(signed)),
        on_threads("ed25519-simd 0.1.0 with its key cache", shape, cached, verify(signed)),
    ]
}

#[cfg(not(target_feature = "avx512ifma"))]
fn simd(_: &[Signed], _: usize, _: (usize, usize)) -> Vec<Peer<'_>> {
    eprintln!("skipping ed25519-simd, which needs AVX-512 with IFMA");
    vec![]
}

/// The fastest on a range, among all libraries and these sizes of a batch.
pub fn fastest<'a>(
    signed: &'a [Signed],
    keys: usize,
    go: &'a RefCell<GoWorker>,
    (batches, threads): (&[usize], usize),
    range: Range<usize>,
) -> Peer<'a> {
    let mut peers = simd(signed, keys, (batches[0], threads));
    for &batch in batches {
        let name = format!("curve25519-voi, batches of {batch}, {threads} threads");
        let time = Box::new(move |range| go.borrow_mut().time("voi", range, batch, threads));
        peers.push(Peer { name, time });
        peers.extend([dalek(signed, (batch, threads)), zebra(signed, (batch, threads))]);
    }
    let tried = peers.into_iter().map(|mut peer| {
        let seconds = (peer.time)(range.clone()).min((peer.time)(range.clone()));
        eprintln!("{:8.2} us a signature: {}", 1e6 * seconds / range.len() as f64, peer.name);
        (seconds, peer)
    });
    tried.min_by(|left, right| left.0.total_cmp(&right.0)).unwrap().1
}
