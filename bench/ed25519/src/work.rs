//! What is verified. The Go worker builds the same commits and votes around the same signatures.

use std::ptr::null;

use ed25519_dalek::{Signer, SigningKey};
use weft::sys;

pub const COMMIT_SIZE: usize = 128;

pub struct Signed {
    pub key: [u8; 32],
    pub signature: [u8; 64],
    pub message: Vec<u8>,
}

fn numbered(number: usize) -> [u8; 32] {
    let mut bytes = [0x55; 32];
    bytes[..8].copy_from_slice(&(number as u64).to_le_bytes());
    bytes
}

fn sign(key: &SigningKey, message: &[u8]) -> Signed {
    let signature = key.sign(message).to_bytes();
    Signed { key: key.verifying_key().to_bytes(), signature, message: message.into() }
}

pub struct Commits {
    pub validators: Vec<sys::weft_comet_validator>,
    pub votes: Vec<sys::weft_comet_vote>,
    pub signed: Vec<Signed>,
}

impl Commits {
    pub fn new(count: usize) -> Self {
        let keys: Vec<_> = (0..COMMIT_SIZE).map(|v| SigningKey::from_bytes(&numbered(v))).collect();
        let validators = keys.iter().map(|key| {
            let key = key.verifying_key().to_bytes();
            sys::weft_comet_validator { key, address: key[..20].try_into().unwrap(), power: 1000 }
        });
        let mut made = Self { validators: validators.collect(), votes: vec![], signed: vec![] };
        for index in 0..count * COMMIT_SIZE {
            let (commit, voter) = (index / COMMIT_SIZE, index % COMMIT_SIZE);
            let time = sys::weft_comet_time {
                seconds: 1_700_000_000 + commit as i64,
                nanoseconds: 1_000_003 * voter as i32,
            };
            let (address, flag) = (made.validators[voter].address, sys::WEFT_COMET_FOR_BLOCK);
            let vote = sys::weft_comet_vote { signature: [0; 64], address, flag, time };
            let check = made.check(commit, &[]);
            let mut bytes = [0; sys::WEFT_COMET_MAX_SIGN_BYTES as usize];
            let size = unsafe {
                sys::weft_comet_sign_bytes(bytes.as_mut_ptr(), &check.chain, &check.commit, &vote)
            };
            let signed = sign(&keys[voter], &bytes[..size]);
            made.votes.push(sys::weft_comet_vote { signature: signed.signature, ..vote });
            made.signed.push(signed);
        }
        made
    }

    pub fn check(&self, commit: usize, votes: &[sys::weft_comet_vote]) -> sys::weft_comet_check {
        let mut check = sys::weft_comet_check::default();
        for (to, from) in check.chain.id.iter_mut().zip("weft-bench-1".bytes()) {
            *to = from as _;
        }
        let hash = sys::weft_comet_hash { bytes: numbered(commit), present: true };
        check.commit = sys::weft_comet_commit {
            height: commit as i64 + 1,
            round: 0,
            block_id: sys::weft_comet_block_id { hash, parts_hash: hash, parts: 1 },
            votes: votes.as_ptr(),
            count: votes.len(),
        };
        check.set =
            sys::weft_comet_set { validators: self.validators.as_ptr(), count: COMMIT_SIZE };
        check
    }
}

pub struct Round {
    pub validators: Vec<sys::weft_validator>,
    pub votes: Vec<sys::weft_vote>,
    pub signed: Vec<Signed>,
}

impl Round {
    /// Votes do not arrive in the order of the set, so that is by key.
    pub fn new(count: usize) -> Self {
        let mut made = Self { validators: vec![], votes: vec![], signed: vec![] };
        for number in 0..count {
            let key = SigningKey::from_bytes(&numbered(number));
            let voter = key.verifying_key().to_bytes();
            let vote = sys::weft_vote { voter, block: [7; 32], preference: 1, signature: [0; 64] };
            let mut message = [0; 32];
            sys::checked(|error| unsafe {
                sys::weft_vote_message(message.as_mut_ptr(), &vote, null(), error)
            })
            .unwrap();
            let signed = sign(&key, &message);
            made.validators.push(sys::weft_validator { id: voter, key: voter, weight: 1000 });
            made.votes.push(sys::weft_vote { signature: signed.signature, ..vote });
            made.signed.push(signed);
        }
        made.validators.sort_by_key(|validator| validator.key);
        made
    }
}
