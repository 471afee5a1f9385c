//! Weft's C API. The library that `WEFT_LIBRARY` names is loaded on first use, so rebuilding it
//! needs no Rust build, and a process that runs only Plonky3 never maps it. Each `repr(C)` type
//! mirrors one in `include/weft`, and must change with it.

pub mod hash;
pub mod stark;

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::null_mut;
use std::sync::LazyLock;

pub const AUTO: c_int = -1;
pub const REJECTED: c_int = 1;

/// A pointer to an opaque type of the API.
pub type Handle = *mut c_void;

/// The address of an exported function.
pub fn symbol(name: &str) -> Handle {
    static LIBRARY: LazyLock<usize> = LazyLock::new(|| {
        let path = std::env::var("WEFT_LIBRARY").expect("WEFT_LIBRARY is the path of libweft.so");
        let path = CString::new(path).unwrap();
        loaded(unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_NOW) }) as usize
    });
    let name = CString::new(name).unwrap();
    loaded(unsafe { libc::dlsym(*LIBRARY as Handle, name.as_ptr()) })
}

fn loaded(address: Handle) -> Handle {
    assert!(!address.is_null(), "{:?}", unsafe { CStr::from_ptr(libc::dlerror()) });
    address
}

/// Declares functions of the library, as an `extern` block would.
#[macro_export]
macro_rules! import {
    ($(fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)?;)*) => {$(
        #[allow(clippy::too_many_arguments)]
        unsafe fn $name($($argument: $type),*) $(-> $result)? {
            type Function = unsafe extern "C" fn($($type),*) $(-> $result)?;
            static FUNCTION: std::sync::LazyLock<Function> = std::sync::LazyLock::new(|| {
                let address = $crate::weft::symbol(stringify!($name));
                unsafe { std::mem::transmute::<$crate::weft::Handle, Function>(address) }
            });
            unsafe { (*FUNCTION)($($argument),*) }
        }
    )*};
}

/// A `weft_error`.
#[repr(C)]
pub struct Message([c_char; 1024]);

#[derive(Debug)]
pub struct Error {
    pub status: c_int,
    pub message: String,
}

/// Makes a call that returns a status.
pub fn checked(call: impl FnOnce(&mut Message) -> c_int) -> Result<(), Error> {
    let mut message = Message([0; 1024]);
    match call(&mut message) {
        0 => Ok(()),
        status => {
            let message = unsafe { CStr::from_ptr(message.0.as_ptr()) };
            let message = message.to_string_lossy().into_owned();
            Err(Error { status, message })
        }
    }
}

/// An object of the library, with its destructor.
pub struct Owned {
    handle: Handle,
    destroy: unsafe fn(Handle),
}

impl Owned {
    pub fn create(
        create: impl FnOnce(&mut Handle, &mut Message) -> c_int,
        destroy: unsafe fn(Handle),
    ) -> Result<Self, Error> {
        let mut handle = null_mut();
        checked(|message| create(&mut handle, message))?;
        Ok(Self { handle, destroy })
    }

    pub fn handle(&self) -> Handle {
        self.handle
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        unsafe { (self.destroy)(self.handle) }
    }
}

#[repr(C)]
struct RuntimeOptions {
    cpus: c_int,
    gpus: c_int,
    isa: c_int,
    memory: usize,
    grain: f64,
    gpu_memory: usize,
    launch_singly: bool,
}

import! {
    fn weft_isa_available(isa: c_int) -> bool;
    fn weft_runtime_create(runtime: &mut Handle, options: &RuntimeOptions,
                           error: &mut Message) -> c_int;
    fn weft_runtime_destroy(runtime: Handle);
}

pub const DEFAULT_GRAIN: f64 = 0.0;
pub const BEST_ISA: c_int = 0;
const ISA_COUNT: c_int = 5;

pub fn available_isas() -> Vec<c_int> {
    let available = |&isa: &c_int| unsafe { weft_isa_available(isa) };
    (BEST_ISA + 1..ISA_COUNT).filter(available).collect()
}

pub struct Runtime(pub Owned);

impl Runtime {
    /// On CPUs only.
    pub fn new(cpus: c_int, isa: c_int, grain: f64) -> Self {
        let options = RuntimeOptions {
            cpus,
            gpus: 0,
            isa,
            memory: 0,
            grain,
            gpu_memory: 0,
            launch_singly: false,
        };
        let runtime = Owned::create(
            |runtime, error| unsafe { weft_runtime_create(runtime, &options, error) },
            weft_runtime_destroy,
        );
        Self(runtime.expect("Weft creates a runtime"))
    }
}
