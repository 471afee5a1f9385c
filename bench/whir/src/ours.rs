//! Weft's side, through the C API.

use std::ptr::null;
use std::slice::from_raw_parts;

use weft::sys::{self, Owned, checked};
use weft::{Result, Runtime};

use crate::{Opening, Statement};

pub fn defaults(field: sys::weft_field) -> sys::weft_whir_parameters {
    // SAFETY: it takes any value.
    unsafe { sys::weft_whir_defaults(field) }
}

/// Also returns the bits of security.
pub fn resolve(
    mut parameters: sys::weft_whir_parameters,
    variables: usize,
    points: usize,
) -> Result<(Statement, f64)> {
    let mut bits = 0.0;
    // SAFETY: the pointers are to live values.
    checked(|error| unsafe {
        sys::weft_whir_resolve(&mut parameters, &mut bits, variables as u32, points, error)
    })?;
    Ok((Statement { parameters, variables, points }, bits))
}

pub struct Prover {
    /// Declared before the runtime, so that it is dropped first.
    plan: Owned<sys::weft_plan>,
    _runtime: Runtime,
    statement: Statement,
    input: sys::weft_view,
    cap: sys::weft_view,
    opening: *const sys::weft_whir_opening,
}

impl Prover {
    pub fn new(runtime: &Runtime, statement: Statement) -> Result<Self> {
        let Statement { parameters, variables, points } = statement;
        let (field, hash) = (parameters.field, parameters.hash);
        let config = sys::weft_transcript_config { field, hash, ..Default::default() };
        // SAFETY: every handle is the graph's, which the plan takes over.
        unsafe {
            let graph = sys::weft_graph_create(sys::weft_runtime_machine(runtime.as_ptr()));
            let name = c"values".as_ptr();
            let source = sys::weft_source_open(graph, name, 1 << variables, 1, Default::default());
            let table = sys::weft_load_table(graph, field, source).values;
            let committed = sys::weft_whir_commit(graph, &parameters, table);
            let channel = sys::weft_channel_open(graph, &config, Default::default());
            sys::weft_whir_observe(graph, channel, committed);
            let degree = parameters.extension_degree as u32;
            let drawn: Vec<_> =
                (0..points).map(|_| sys::weft_sample(graph, channel, variables, degree)).collect();
            let opening = sys::weft_whir_open(graph, channel, committed, drawn.as_ptr(), points);
            let cap = sys::weft_whir_cap(committed);
            let plan = Owned::create(
                |plan, error| sys::weft_plan_create(plan, runtime.as_ptr(), graph, error),
                sys::weft_plan_destroy,
            )?;
            let input = source.input;
            Ok(Self { plan, _runtime: runtime.clone(), statement, input, cap, opening })
        }
    }

    /// The values are canonical.
    pub fn open(&self, values: &[u32]) -> Result<Opening> {
        assert_eq!(values.len(), 1 << self.statement.variables);
        // SAFETY: the input has the planned size, and the outputs are read while the run is open.
        unsafe {
            let run = Owned::create(
                |run, error| sys::weft_run_open(run, self.plan.as_ptr(), error),
                sys::weft_run_close,
            )?;
            let run = run.as_ptr();
            checked(|error| sys::weft_run_bind(run, self.input, values.as_ptr(), error))?;
            checked(|error| sys::weft_run_execute(run, null(), error))?;
            let mut made = sys::weft_proof::default();
            checked(|error| sys::weft_whir_read(&mut made, run, self.opening, error))?;
            let proof = from_raw_parts(made.bytes, made.size).to_vec();
            sys::weft_proof_free(&mut made);
            let cap = sys::weft_run_read(run, self.cap);
            let digests = (0..cap.rows)
                .map(|row| std::array::from_fn(|i| *cap.words.add(i * cap.stride + row)));
            Ok(Opening { commitment: self.serialised(digests), proof })
        }
    }

    fn serialised(&self, digests: impl Iterator<Item = [u32; 8]>) -> Vec<u8> {
        let bytes = if self.statement.parameters.hash == sys::WEFT_KECCAK {
            let lane =
                |words: [u32; 8], i: usize| u64::from(words[i]) | u64::from(words[i + 1]) << 32;
            let cap: Vec<_> = digests.map(|words| [0, 2, 4, 6].map(|i| lane(words, i))).collect();
            postcard::to_allocvec(&cap)
        } else {
            let cap: Vec<_> = digests.map(|words| words.map(u32::to_le_bytes)).collect();
            postcard::to_allocvec(&cap)
        };
        bytes.expect("a cap serialises")
    }
}
