//! How calls fail.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A negative verdict: a constraint fails, a lookup does not balance, or a proof is false.
    Rejected,
    /// Bad arguments, malformed input, or a configuration that Weft does not support.
    Invalid,
    /// Out of memory, or a device failed.
    Exhausted,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        text.write_str(&self.message)
    }
}

/// Unescaped, since `unwrap` shows this, and a failed constraint takes several lines.
impl fmt::Debug for Error {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        write!(text, "{:?}: {}", self.kind, self.message)
    }
}

impl std::error::Error for Error {}
