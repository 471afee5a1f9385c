//! The Merkle openings of the proof in Boojum's crate, which is read from cargo's cache.

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use weft::{ErrorKind, sys};

/// Cargo fetches the crate if need be, and builds nothing.
fn shipped(names: [&str; 2]) -> [Value; 2] {
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/peer/Cargo.toml");
    let arguments = ["metadata", "--locked", "--format-version", "1", "--manifest-path", manifest];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let boojum = list(&metadata["packages"]).iter().find(|package| package["name"] == "boojum");
    let manifest = Path::new(boojum.unwrap()["manifest_path"].as_str().unwrap());
    names.map(|name| {
        serde_json::from_slice(&std::fs::read(manifest.with_file_name(name)).unwrap()).unwrap()
    })
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn elements(value: &Value) -> Vec<u64> {
    list(value).iter().map(|element| element.as_u64().unwrap()).collect()
}

fn digests(value: &Value) -> Vec<sys::weft_goldilocks_digest> {
    let digest =
        |each| sys::weft_goldilocks_digest { elements: elements(each).try_into().unwrap() };
    list(value).iter().map(digest).collect()
}

fn verifies(cap: &Value, log_leaves: usize, index: usize, query: &Value) -> bool {
    let (cap, leaf, path) =
        (digests(cap), elements(&query["leaf_elements"]), digests(&query["proof"]));
    let commitment = sys::weft_goldilocks_commitment {
        cap: cap.as_ptr(),
        cap_size: cap.len(),
        leaves: 1 << log_leaves,
        leaf_elements: leaf.len(),
    };
    let opening = sys::weft_goldilocks_opening {
        index,
        leaf: leaf.as_ptr(),
        leaf_elements: leaf.len(),
        path: path.as_ptr(),
        path_length: path.len(),
    };
    // SAFETY: the pointers are to vectors of these lengths.
    let verdict =
        sys::checked(|error| unsafe { sys::weft_goldilocks_verify(&commitment, &opening, error) });
    verdict.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Rejected)).is_ok()
}

/// The proof leaves its indices to the transcript. Each FRI oracle's continues that of the next,
/// so they are found from the last oracle back: exactly one candidate must verify.
#[test]
fn every_opening_verifies() {
    let [mut proof, key] = shipped(["proof.json", "vk.json"]);
    let queries = proof["queries_per_fri_repetition"].take();
    let mut fri_caps = vec![&proof["fri_base_oracle_cap"]];
    fri_caps.extend(list(&proof["fri_intermediate_oracles_caps"]));
    let caps = [
        ("witness_query", &proof["witness_oracle_cap"]),
        ("stage_2_query", &proof["stage_2_oracle_cap"]),
        ("quotient_query", &proof["quotient_oracle_cap"]),
        ("setup_query", &key["setup_merkle_tree_cap"]),
    ];
    let mut verified = 0;
    for query in list(&queries) {
        let fri = fri_caps.iter().copied().zip(list(&query["fri_queries"])).rev();
        let (mut index, mut known) = (0, 0);
        for (cap, opening) in fri.chain(caps.map(|(name, cap)| (cap, &query[name]))) {
            let bits = list(cap).len().ilog2() as usize + list(&opening["proof"]).len();
            let candidates = index << (bits - known)..(index + 1) << (bits - known);
            let found: Vec<_> = candidates.filter(|&i| verifies(cap, bits, i, opening)).collect();
            assert_eq!(found.len(), 1, "opening {verified}");
            (index, known) = (found[0], bits);
            let mut forged = opening.clone();
            forged["leaf_elements"][verified % 4] = 12345.into();
            assert!(!verifies(cap, bits, index, &forged));
            verified += 1;
        }
    }
    assert_eq!(verified, 100 * 10);
}
