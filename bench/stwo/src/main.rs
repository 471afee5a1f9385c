//! Times `prove_batch`, from Stwo's layers to Stwo's proof, for one instance of each kind.

use std::cell::RefCell;
use std::collections::HashMap;

use rand::SeedableRng;
use rand::rngs::SmallRng;
use stwo::core::channel::{Blake2sChannel, Channel};
use stwo::prover::lookups::gkr_prover::prove_batch;
use weft::stwo::{Instance, Prover};
use weft::{Runtime, RuntimeOptions};
use weft_stwo::{KINDS, assert_same_proof, layer_with, random_element};
use weft_timing::{Bench, Row, timed};

const NAMES: [&str; 4] = ["product", "generic", "multiplicities", "singles"];
const CASES: [&str; 3] = ["one-core", "all-cores", "scaling"];
const LOG_SIZES: [u32; 2] = [16, 22];
const PEER: &str = "Stwo 2.3.0, SIMD, parallel";

/// Smaller proofs are too short to spread over cores.
const SCALING_LOG_SIZE: u32 = 20;

/// The times of each prover, and of Stwo. A turn's seed starts the channel, and all three must
/// make the same proof of it.
fn race(bench: &Bench, provers: &[Prover; 2], instance: Instance) -> [f64; 3] {
    let mut random = SmallRng::seed_from_u64(instance.variables.into());
    let layers = vec![layer_with(instance, |_| random_element(&mut random))];
    let proofs = RefCell::new(HashMap::new());
    let turn = |seed, prover: Option<&Prover>| {
        let mut channel = Blake2sChannel::default();
        channel.mix_u64(seed);
        // Stwo consumes its input. A fresh copy is equally warm for either side.
        let copy = layers.clone();
        let ((proof, _), seconds) = match prover {
            Some(prover) => timed(|| prover.prove_batch(&mut channel, &copy).unwrap()),
            None => timed(|| prove_batch(&mut channel, copy)),
        };
        let mut proofs = proofs.borrow_mut();
        if let Some(earlier) = proofs.insert(seed, proof) {
            assert_same_proof(&proofs[&seed], &earlier);
        }
        seconds
    };
    bench.race([
        &mut |seed| turn(seed, Some(&provers[0])),
        &mut |seed| turn(seed, Some(&provers[1])),
        &mut |seed| turn(seed, None),
    ])
}

fn main() {
    let rows = NAMES.map(|name| CASES.map(|case| format!("gkr/{name}-{case}")));
    let mut bench = Bench::from_arguments(rows.as_flattened(), 2..=26);
    weft_timing::restart_with_jemalloc();
    let provers = [Some(1), None].map(|cpus| {
        let options = RuntimeOptions { cpus, gpus: Some(0), ..Default::default() };
        Prover::new(&Runtime::with_options(options).unwrap())
    });
    for (kind, names) in KINDS.into_iter().zip(rows) {
        let selected = names.each_ref().map(|name| bench.starts(name));
        let log_sizes = bench.log_size.map_or(LOG_SIZES.to_vec(), |only| vec![only]);
        for variables in log_sizes.into_iter().filter(|_| selected.contains(&true)) {
            let [one, all, stwo] = race(&bench, &provers, Instance { kind, variables });
            let results = [(one, PEER, stwo), (all, PEER, stwo), (all, "Weft on one core", one)];
            let shown = if variables < SCALING_LOG_SIZE { 2 } else { 3 };
            for (case, (weft, peer_name, peer)) in results.into_iter().enumerate().take(shown) {
                if selected[case] {
                    let (name, peer_name) = (names[case].clone(), peer_name.into());
                    bench.report(Row {
                        name,
                        size: 1 << variables,
                        unit: "s",
                        weft,
                        peer_name,
                        peer,
                    });
                }
            }
        }
    }
    bench.finish();
}
