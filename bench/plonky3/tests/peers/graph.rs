//! Recording a graph, and running it once.

use std::ffi::{c_char, c_int};
use std::ptr::null_mut;

use weft_plonky3::import;
use weft_plonky3::weft::{Handle, Message, Owned, Runtime, checked};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct View {
    buffer: usize,
    row: usize,
    rows: usize,
    column: usize,
    columns: usize,
}

#[repr(C)]
struct Tile {
    words: *const u32,
    stride: usize,
    rows: usize,
    columns: usize,
}

import! {
    fn weft_runtime_machine(runtime: Handle) -> Handle;
    fn weft_graph_create(machine: Handle) -> Handle;
    fn weft_constant(graph: Handle, name: *const c_char, words: *const u32, rows: usize,
                     columns: usize) -> View;
    fn weft_output(graph: Handle, view: View) -> View;
    fn weft_plan_create(plan: &mut Handle, runtime: Handle, graph: Handle,
                        error: &mut Message) -> c_int;
    fn weft_plan_destroy(plan: Handle);
    fn weft_run_open(run: &mut Handle, plan: Handle, error: &mut Message) -> c_int;
    fn weft_run_bind(run: Handle, input: View, words: *const u32, error: &mut Message) -> c_int;
    fn weft_run_execute(run: Handle, observer: Handle, error: &mut Message) -> c_int;
    fn weft_run_read(run: Handle, output: View) -> Tile;
    fn weft_run_close(run: Handle);
}

pub struct Graph {
    runtime: Runtime,
    pub handle: Handle,
}

impl Graph {
    pub fn new(runtime: Runtime) -> Self {
        let handle = unsafe { weft_graph_create(weft_runtime_machine(runtime.0.handle())) };
        Self { runtime, handle }
    }

    /// The words are column-major.
    pub fn constant(&self, words: &[u32], rows: usize) -> View {
        unsafe {
            weft_constant(self.handle, c"given".as_ptr(), words.as_ptr(), rows, words.len() / rows)
        }
    }

    /// Returns the words of each output, row by row.
    pub fn run<const COUNT: usize>(
        self,
        inputs: &[(View, &[u32])],
        outputs: [View; COUNT],
    ) -> [Vec<u32>; COUNT] {
        let outputs = outputs
            .map(|view| (view.buffer != 0).then(|| unsafe { weft_output(self.handle, view) }));
        let (runtime, graph) = (self.runtime.0.handle(), self.handle);
        let plan = Owned::create(
            |plan, error| unsafe { weft_plan_create(plan, runtime, graph, error) },
            weft_plan_destroy,
        )
        .unwrap();
        let run = Owned::create(
            |run, error| unsafe { weft_run_open(run, plan.handle(), error) },
            weft_run_close,
        )
        .unwrap();
        for &(input, words) in inputs {
            checked(|error| unsafe { weft_run_bind(run.handle(), input, words.as_ptr(), error) })
                .unwrap();
        }
        checked(|error| unsafe { weft_run_execute(run.handle(), null_mut(), error) }).unwrap();
        outputs.map(|view| {
            view.map_or_else(Vec::new, |view| {
                row_by_row(unsafe { weft_run_read(run.handle(), view) })
            })
        })
    }
}

fn row_by_row(tile: Tile) -> Vec<u32> {
    let word = |row, column| unsafe { *tile.words.add(column * tile.stride + row) };
    (0..tile.rows * tile.columns)
        .map(|index| word(index / tile.columns, index % tile.columns))
        .collect()
}
