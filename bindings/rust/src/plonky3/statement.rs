//! The library's prover for one recording, which is the same for every configuration.

use std::ptr::{null, null_mut};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::table::Recording;
use crate::sys::{self, Owned, checked};
use crate::{Error, Result, Runtime};

const DIGEST_BYTES: usize = 4 * sys::WEFT_DIGEST_WORDS as usize;

/// Whole bits, as Plonky3's calculator gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Security {
    pub conjectured: u32,
    pub proven: u32,
}

pub struct Parameters {
    /// Its pointers are null.
    pub numbers: sys::weft_stark_parameters,
    pub constants: [sys::weft_poseidon2_constants; 2],
    pub seed: Vec<u8>,
}

impl Parameters {
    /// It points into `self`.
    fn borrowed(&self) -> sys::weft_stark_parameters {
        let [width_16, width_24] = &self.constants;
        sys::weft_stark_parameters {
            constants: sys::weft_round_constants { width_16, width_24 },
            // Even an empty vector is not at NULL, which would ask for Weft's own seed.
            seed: self.seed.as_ptr().cast(),
            seed_size: self.seed.len(),
            ..self.numbers
        }
    }
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes)
        .map_err(|error| Error::invalid(format!("Plonky3 cannot read Weft's bytes: {error}")))
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("proofs and commitments serialise")
}

struct ProofFile(sys::weft_proof);

impl Drop for ProofFile {
    fn drop(&mut self) {
        // SAFETY: it is all zeros, or the library's.
        unsafe { sys::weft_proof_free(&mut self.0) }
    }
}

/// The fields drop in this order, as the library requires.
pub struct Statement {
    prover: Owned<sys::weft_stark_prover>,
    air: Owned<sys::weft_air>,
    _runtime: Runtime,
    parameters: Parameters,
    public_counts: Vec<usize>,
}

// SAFETY: the library lets threads share a prover and an AIR.
unsafe impl Send for Statement {}
unsafe impl Sync for Statement {}

impl Statement {
    pub fn new(recording: &Recording, parameters: Parameters, runtime: Runtime) -> Result<Self> {
        let (air, given) = (recording.lower()?, parameters.borrowed());
        // SAFETY: the parameters are copied, and the AIR and the runtime outlive the prover.
        let prover = unsafe {
            Owned::create(
                |out, error| {
                    sys::weft_stark_prover_create(
                        out,
                        runtime.as_ptr(),
                        air.as_ptr(),
                        &given,
                        error,
                    )
                },
                sys::weft_stark_prover_destroy,
            )
        }?;
        let public_counts = recording.tables.iter().map(|table| table.public_values).collect();
        Ok(Self { prover, air, _runtime: runtime, parameters, public_counts })
    }

    pub fn keep_plans(&self, plans: usize) {
        // SAFETY: it takes any number.
        unsafe { sys::weft_stark_prover_keep(self.prover.as_ptr(), plans) }
    }

    pub fn one_for_each_table(&self, given: usize, what: &str) -> Result<()> {
        let tables = self.public_counts.len();
        if given != tables {
            return Err(Error::invalid(format!("there are {tables} tables, but {given} {what}")));
        }
        Ok(())
    }

    /// The library sees only the total, so values could slip from one table to the next.
    fn join_public(&self, public_values: &[Vec<u32>]) -> Result<Vec<u32>> {
        self.one_for_each_table(public_values.len(), "lists of public values")?;
        for (index, (given, &count)) in public_values.iter().zip(&self.public_counts).enumerate() {
            if given.len() != count {
                return Err(Error::invalid(format!(
                    "table {index} has {count} public values, but {} are given",
                    given.len()
                )));
            }
        }
        Ok(public_values.concat())
    }

    /// Hands the bytes of the proof to `take`.
    ///
    /// # Safety
    /// Each trace must point to all its values.
    pub unsafe fn prove<T>(
        &self,
        traces: &[sys::weft_trace],
        public_values: &[Vec<u32>],
        take: fn(&[u8]) -> Result<T>,
    ) -> Result<T> {
        self.one_for_each_table(traces.len(), "traces")?;
        let public_values = self.join_public(public_values)?;
        let witness = sys::weft_witness {
            traces: traces.as_ptr(),
            trace_count: traces.len(),
            public_values: public_values.as_ptr(),
            public_count: public_values.len(),
        };
        let (prover, mut file) = (self.prover.as_ptr(), ProofFile(Default::default()));
        unsafe {
            checked(|error| sys::weft_stark_prove(&mut file.0, prover, &witness, null(), error))?;
            take(std::slice::from_raw_parts(file.0.bare, file.0.bare_size))
        }
    }

    fn is_keccak(&self) -> bool {
        self.parameters.numbers.hash == sys::WEFT_KECCAK
    }

    /// The commitment to the preprocessed columns, as postcard serialises it.
    pub fn commitment(&self, heights: &[usize]) -> Result<Option<Vec<u8>>> {
        self.one_for_each_table(heights.len(), "heights")?;
        let (prover, mut key) = (self.prover.as_ptr(), sys::weft_stark_key::default());
        // SAFETY: there is a height for each table, and the cap lasts as long as the prover.
        let cap: &[[u8; DIGEST_BYTES]] = unsafe {
            checked(|error| sys::weft_stark_prover_key(&mut key, prover, heights.as_ptr(), error))?;
            if key.cap.is_null() {
                return Ok(None);
            }
            std::slice::from_raw_parts(key.cap.cast(), key.digests)
        };
        if !self.is_keccak() {
            return Ok(Some(encode(&cap)));
        }
        let words = |digest: &[u8; DIGEST_BYTES]| -> [u64; 4] {
            std::array::from_fn(|i| u64::from_le_bytes(digest.as_chunks().0[i]))
        };
        Ok(Some(encode(&cap.iter().map(words).collect::<Vec<_>>())))
    }

    fn cap_words(&self, commitment: &[u8]) -> Result<Vec<u32>> {
        let bytes: Vec<u8> = if self.is_keccak() {
            let cap: Vec<[u64; 4]> = decode(commitment)?;
            cap.into_iter().flatten().flat_map(u64::to_le_bytes).collect()
        } else {
            decode::<Vec<[u8; DIGEST_BYTES]>>(commitment)?.concat()
        };
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }

    /// Without a commitment to the preprocessed columns, the library makes its own.
    pub fn verify(
        &self,
        proof: &[u8],
        public_values: &[Vec<u32>],
        commitment: Option<Vec<u8>>,
    ) -> Result<()> {
        let (public_values, given) = (self.join_public(public_values)?, self.parameters.borrowed());
        let cap = commitment.map(|bytes| self.cap_words(&bytes)).transpose()?;
        let key = cap.as_ref().map(|cap| sys::weft_stark_key {
            cap: cap.as_ptr(),
            digests: cap.len() / sys::WEFT_DIGEST_WORDS as usize,
            hash: given.hash,
            log_blowup: given.log_blowup,
            salts: given.salts,
        });
        let claim = sys::weft_stark_claim {
            public_values: public_values.as_ptr(),
            public_count: public_values.len(),
            rows: null(),
            key: key.as_ref().map_or(null(), std::ptr::from_ref),
        };
        let (air, bytes, size) = (self.air.as_ptr(), proof.as_ptr(), proof.len());
        // SAFETY: all that the arguments point to lives through the call.
        checked(|error| unsafe {
            sys::weft_stark_verify_bare(null_mut(), air, bytes, size, &claim, &given, error)
        })
    }

    pub fn security(&self, heights: &[usize]) -> Result<Security> {
        self.one_for_each_table(heights.len(), "heights")?;
        let (mut given, mut level) = (self.parameters.borrowed(), sys::weft_security::default());
        // SAFETY: there is a height for each table.
        checked(|error| unsafe {
            sys::weft_stark_resolve(
                &mut given,
                &mut level,
                self.air.as_ptr(),
                heights.as_ptr(),
                error,
            )
        })?;
        Ok(Security { conjectured: level.conjectured, proven: level.proven })
    }
}
