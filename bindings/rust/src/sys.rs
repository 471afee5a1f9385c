//! The C API, generated from `include/weft` at each build, and two helpers to call it with.

use std::ffi::CStr;
use std::ptr::null_mut;

use crate::{Error, ErrorKind, Result};

#[allow(non_camel_case_types, non_upper_case_globals, clippy::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/sys.rs"));
}
pub use generated::*;

/// Makes a call that takes a `weft_error` and returns a status.
pub fn checked(call: impl FnOnce(*mut weft_error) -> weft_status) -> Result<()> {
    let mut error = weft_error::default();
    let kind = match call(&mut error) {
        WEFT_OK => return Ok(()),
        WEFT_REJECTED => ErrorKind::Rejected,
        WEFT_EXHAUSTED => ErrorKind::Exhausted,
        _ => ErrorKind::Invalid,
    };
    // SAFETY: the message starts as zeros, and the library terminates what it writes.
    let message = unsafe { CStr::from_ptr(error.message.as_ptr()) };
    Err(Error::new(kind, message.to_string_lossy()))
}

/// An object of the library, with its destructor.
pub struct Owned<T> {
    pointer: *mut T,
    destroy: unsafe extern "C" fn(*mut T),
}

impl<T> Owned<T> {
    /// # Safety
    /// If `create` succeeds, it must have stored a pointer that `destroy` takes.
    pub unsafe fn create(
        create: impl FnOnce(*mut *mut T, *mut weft_error) -> weft_status,
        destroy: unsafe extern "C" fn(*mut T),
    ) -> Result<Self> {
        let mut pointer = null_mut();
        checked(|error| create(&mut pointer, error))?;
        Ok(Self { pointer, destroy })
    }

    pub fn as_ptr(&self) -> *mut T {
        self.pointer
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: as `create` requires.
        unsafe { (self.destroy)(self.pointer) }
    }
}
