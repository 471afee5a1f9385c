//! Recording a graph, and running it once.

use std::ptr::null;

use weft::Runtime;
use weft::sys::*;

pub struct Graph {
    runtime: Runtime,
    pub handle: *mut weft_graph,
}

impl Graph {
    pub fn new(runtime: Runtime) -> Self {
        let handle = unsafe { weft_graph_create(weft_runtime_machine(runtime.as_ptr())) };
        Self { runtime, handle }
    }

    /// The words are column-major.
    pub fn constant(&self, words: &[u32], rows: usize) -> weft_view {
        unsafe {
            weft_constant(self.handle, c"given".as_ptr(), words.as_ptr(), rows, words.len() / rows)
        }
    }

    /// Returns the words of each output, row by row.
    pub fn run<const COUNT: usize>(
        self,
        inputs: &[(weft_view, &[u32])],
        outputs: [weft_view; COUNT],
    ) -> [Vec<u32>; COUNT] {
        let outputs = outputs
            .map(|view| (view.buffer != 0).then(|| unsafe { weft_output(self.handle, view) }));
        let (runtime, graph) = (self.runtime.as_ptr(), self.handle);
        let plan = unsafe {
            Owned::create(
                |plan, error| weft_plan_create(plan, runtime, graph, error),
                weft_plan_destroy,
            )
        }
        .unwrap();
        let run = unsafe {
            Owned::create(|run, error| weft_run_open(run, plan.as_ptr(), error), weft_run_close)
        }
        .unwrap();
        for &(input, words) in inputs {
            checked(|error| unsafe { weft_run_bind(run.as_ptr(), input, words.as_ptr(), error) })
                .unwrap();
        }
        checked(|error| unsafe { weft_run_execute(run.as_ptr(), null(), error) }).unwrap();
        outputs.map(|view| {
            view.map_or_else(Vec::new, |view| {
                row_by_row(unsafe { weft_run_read(run.as_ptr(), view) })
            })
        })
    }
}

fn row_by_row(tile: weft_tile) -> Vec<u32> {
    let word = |row, column| unsafe { *tile.words.add(column * tile.stride + row) };
    (0..tile.rows * tile.columns)
        .map(|index| word(index / tile.columns, index % tile.columns))
        .collect()
}
