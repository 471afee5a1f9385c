//! `weft/stark.h`, and as much of `weft/air.h` as it needs.

use std::ffi::{c_char, c_int, c_uint};
use std::marker::PhantomData;
use std::ptr::{null, null_mut};

use super::hash::{Hash, RoundConstants};
use super::{Error, Handle, Message, Owned, Runtime, checked};
use crate::import;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Parameters<'a> {
    pub security: c_uint,
    pub hash: Hash,
    pub transcript: c_int,
    pub extension_degree: c_int,
    pub log_blowup: c_int,
    pub max_log_arity: c_int,
    pub log_final_length: c_int,
    pub cap_height: c_int,
    pub queries: c_int,
    pub ood_grinding: c_int,
    pub batch_grinding: c_int,
    pub commit_grinding: c_int,
    pub query_grinding: c_int,
    pub constants: RoundConstants<'a>,
    pub seed: Seed<'a>,
}

/// What the transcript starts with.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Seed<'a> {
    bytes: *const u8,
    size: usize,
    borrowed: PhantomData<&'a [u8]>,
}

impl<'a> Seed<'a> {
    /// A digest of the AIR and the parameters.
    pub const DEFAULT: Self = Self { bytes: null(), size: 0, borrowed: PhantomData };

    pub fn of(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.as_ptr(), size: bytes.len(), borrowed: PhantomData }
    }
}

impl Default for Parameters<'_> {
    fn default() -> Self {
        unsafe { weft_stark_defaults() }
    }
}

#[repr(C)]
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Security {
    pub conjectured: c_uint,
    pub proven: c_uint,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub column_major: bool,
    pub montgomery: bool,
}

#[repr(C)]
struct Trace {
    values: *const u32,
    rows: usize,
    columns: usize,
    layout: Layout,
}

#[repr(C)]
struct Claim {
    public_values: *const u32,
    public_count: usize,
    rows: usize,
}

#[repr(C)]
pub struct Proof {
    bytes: *const u8,
    size: usize,
    bare: *const u8,
    bare_size: usize,
}

import! {
    fn weft_air_parse(air: &mut Handle, text: *const u8, size: usize, name: *const c_char,
                      error: &mut Message) -> c_int;
    fn weft_air_destroy(air: Handle);
    fn weft_stark_defaults() -> Parameters<'static>;
    fn weft_stark_resolve(parameters: &mut Parameters, security: &mut Security, air: Handle,
                          rows: usize, error: &mut Message) -> c_int;
    fn weft_stark_seed(seed: &mut [u8; 32], air: Handle, resolved: &Parameters,
                       error: &mut Message) -> c_int;
    fn weft_stark_prover_create(prover: &mut Handle, runtime: Handle, air: Handle, rows: usize,
                                layout: Layout, parameters: &Parameters,
                                error: &mut Message) -> c_int;
    fn weft_stark_prover_destroy(prover: Handle);
    fn weft_stark_prove(proof: &mut Proof, prover: Handle, trace: &Trace, public_values: *const u32,
                        public_count: usize, observer: Handle, error: &mut Message) -> c_int;
    fn weft_proof_free(proof: &mut Proof);
    fn weft_stark_verify(info: Handle, air: Handle, bytes: *const u8, size: usize, claim: &Claim,
                         parameters: &Parameters, error: &mut Message) -> c_int;
    fn weft_stark_verify_bare(info: Handle, air: Handle, bytes: *const u8, size: usize,
                              claim: &Claim, parameters: &Parameters, error: &mut Message) -> c_int;
}

impl Proof {
    pub fn file(&self) -> &[u8] {
        unsafe { std::slice::from_raw_parts(self.bytes, self.size) }
    }

    /// What Plonky3 serialises.
    pub fn bare(&self) -> &[u8] {
        unsafe { std::slice::from_raw_parts(self.bare, self.bare_size) }
    }
}

impl Drop for Proof {
    fn drop(&mut self) {
        unsafe { weft_proof_free(self) }
    }
}

pub enum Encoded<'a> {
    File(&'a [u8]),
    Bare(&'a [u8]),
}

pub struct Air(Owned);

impl Air {
    pub fn parse(text: &str) -> Self {
        let name = c"exported".as_ptr();
        let air = Owned::create(
            |air, error| unsafe { weft_air_parse(air, text.as_ptr(), text.len(), name, error) },
            weft_air_destroy,
        );
        Self(air.expect("Weft parses the AIR"))
    }

    pub fn resolve(&self, parameters: &mut Parameters, rows: usize) -> Result<Security, Error> {
        let (air, mut security) = (self.0.handle(), Security::default());
        checked(|error| unsafe {
            weft_stark_resolve(parameters, &mut security, air, rows, error)
        })?;
        Ok(security)
    }

    pub fn default_seed(&self, resolved: &Parameters) -> Result<[u8; 32], Error> {
        let mut seed = [0; 32];
        checked(|error| unsafe { weft_stark_seed(&mut seed, self.0.handle(), resolved, error) })?;
        Ok(seed)
    }

    pub fn verify(
        &self,
        proof: Encoded,
        public_values: &[u32],
        parameters: &Parameters,
    ) -> Result<(), Error> {
        let claim = Claim {
            public_values: public_values.as_ptr(),
            public_count: public_values.len(),
            rows: 0,
        };
        let verify = match proof {
            Encoded::File(_) => weft_stark_verify,
            Encoded::Bare(_) => weft_stark_verify_bare,
        };
        let (Encoded::File(bytes) | Encoded::Bare(bytes)) = proof;
        let (air, start, size) = (self.0.handle(), bytes.as_ptr(), bytes.len());
        checked(|error| unsafe { verify(null_mut(), air, start, size, &claim, parameters, error) })
    }
}

pub struct Prover<'a> {
    prover: Owned,
    rows: usize,
    layout: Layout,
    borrowed: PhantomData<(&'a Runtime, &'a Air)>,
}

impl<'a> Prover<'a> {
    pub fn new(
        runtime: &'a Runtime,
        air: &'a Air,
        rows: usize,
        layout: Layout,
        parameters: &Parameters,
    ) -> Result<Self, Error> {
        let (runtime, air) = (runtime.0.handle(), air.0.handle());
        let create = |prover: &mut Handle, error: &mut Message| unsafe {
            weft_stark_prover_create(prover, runtime, air, rows, layout, parameters, error)
        };
        Ok(Self {
            prover: Owned::create(create, weft_stark_prover_destroy)?,
            rows,
            layout,
            borrowed: PhantomData,
        })
    }

    pub fn prove(&self, values: &[u32], public_values: &[u32]) -> Result<Proof, Error> {
        let trace = Trace {
            values: values.as_ptr(),
            rows: self.rows,
            columns: values.len() / self.rows,
            layout: self.layout,
        };
        let mut proof = Proof { bytes: null(), size: 0, bare: null(), bare_size: 0 };
        let (prover, public, count) =
            (self.prover.handle(), public_values.as_ptr(), public_values.len());
        checked(|error| unsafe {
            weft_stark_prove(&mut proof, prover, &trace, public, count, null_mut(), error)
        })?;
        Ok(proof)
    }
}
