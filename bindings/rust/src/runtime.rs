//! The devices and the memory budget on which provers run.

use std::sync::Arc;
use std::time::Duration;

use crate::sys::{self, Owned};
use crate::{Error, Result};

/// The instruction set of the CPU kernels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum Isa {
    #[default]
    Best = sys::WEFT_ISA_BEST,
    Portable = sys::WEFT_ISA_PORTABLE,
    Neon = sys::WEFT_ISA_NEON,
    Avx2 = sys::WEFT_ISA_AVX2,
    Avx512 = sys::WEFT_ISA_AVX512,
    Ifma = sys::WEFT_ISA_IFMA,
}

impl Isa {
    /// Those that this CPU runs.
    pub fn available() -> Vec<Self> {
        let all: [Self; sys::WEFT_ISA_COUNT as usize - 1] =
            [Self::Portable, Self::Neon, Self::Avx2, Self::Avx512, Self::Ifma];
        // SAFETY: it takes any value.
        all.into_iter().filter(|&isa| unsafe { sys::weft_isa_available(isa as u32) }).collect()
    }
}

/// Weft chooses whatever is `None`.
#[derive(Clone, Copy, Debug, Default)]
pub struct RuntimeOptions {
    /// CPU workers, or 0 for GPUs only. By default, the cores that the process may use.
    pub cpus: Option<u16>,
    /// By default, all that are usable. There are none without the `cuda` feature.
    pub gpus: Option<u16>,
    pub isa: Isa,
    /// Bytes of host memory for all proofs together. By default, what the process may use.
    pub memory: Option<usize>,
    /// Bytes to use on each GPU. By default, nine tenths of the least that is free.
    pub gpu_memory: Option<usize>,
    /// How long a task must last to be worth dispatching.
    pub grain: Option<Duration>,
}

/// Clones share one runtime, which lasts until they and their provers are gone. Workers belong to
/// the process, so runtimes that exist at the same time must ask for the same devices, except for
/// those with one CPU and no GPU.
#[derive(Clone)]
pub struct Runtime(Arc<Owned<sys::weft_runtime>>);

// SAFETY: the library lets threads share a runtime.
unsafe impl Send for Runtime {}
unsafe impl Sync for Runtime {}

impl Runtime {
    /// Uses the whole machine.
    pub fn new() -> Result<Self> {
        Self::with_options(RuntimeOptions::default())
    }

    pub fn with_options(options: RuntimeOptions) -> Result<Self> {
        if options.memory == Some(0) || options.gpu_memory == Some(0) {
            return Err(Error::invalid("a memory budget must not be 0"));
        }
        let count = |devices: Option<u16>| devices.map_or(sys::WEFT_AUTO, i32::from);
        let options = sys::weft_runtime_options {
            cpus: count(options.cpus),
            gpus: count(options.gpus),
            isa: options.isa as u32,
            memory: options.memory.unwrap_or(0),
            gpu_memory: options.gpu_memory.unwrap_or(0),
            grain: options.grain.unwrap_or_default().as_secs_f64(),
            ..Default::default()
        };
        // SAFETY: the destructor matches, and the options are copied.
        let runtime = unsafe {
            Owned::create(
                |runtime, error| sys::weft_runtime_create(runtime, &options, error),
                sys::weft_runtime_destroy,
            )
        };
        Ok(Self(runtime?.into()))
    }

    pub fn cpus(&self) -> usize {
        self.machine().cpus as usize
    }

    pub fn gpus(&self) -> usize {
        self.machine().gpus as usize
    }

    fn machine(&self) -> &sys::weft_machine {
        // SAFETY: the description lives as long as the runtime, and never changes.
        unsafe { &*sys::weft_runtime_machine(self.as_ptr()) }
    }

    /// For calls to [`sys`].
    pub fn as_ptr(&self) -> *mut sys::weft_runtime {
        self.0.as_ptr()
    }
}
