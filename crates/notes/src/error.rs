//! The one error type: a stable code, then what is wrong and what to do next.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The kinds of failure that clients can tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// The file, heading or other target is not there.
    NotFound,
    /// The name or id is taken.
    Exists,
    /// Several targets fit what was named.
    Ambiguous,
    /// The file has changed since it was read.
    Conflict,
    /// The change would break links.
    Linked,
    /// The request, or the file that it names, is malformed.
    Invalid,
    /// The owner has not allowed this.
    Forbidden,
    /// The input or the result is past a limit.
    TooLarge,
    /// This needs Obsidian, which cannot be reached.
    AppClosed,
    /// The fault lies with the system or this program, not with the request.
    Internal,
}

/// A failure, which is also the body of the plugin's error replies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Error {
    /// `what is wrong; what to do`
    #[serde(rename = "error")]
    pub message: String,
    /// The kind of failure.
    pub code: Code,
    /// The cause as a typed value, for callers that translate the message or act on it.
    #[serde(skip)]
    pub reason: Option<Arc<dyn Any + Send + Sync>>,
}

impl Error {
    /// Its reason, if that is a `T`.
    pub fn reason<T: Any>(&self) -> Option<&T> {
        self.reason.as_deref()?.downcast_ref()
    }
}

/// A result that fails with an [`Error`], unless another type is named.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.code.serialize(&mut *f)?;
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Error {}

/// Builds an [`Error`] from a [`Code`] and a format string.
#[macro_export]
macro_rules! error {
    ($code:ident, $($message:tt)+) => {
        $crate::Error { code: $crate::Code::$code, message: format!($($message)+), reason: None }
    };
}

/// Returns early with an [`error!`].
#[macro_export]
macro_rules! bail {
    ($($error:tt)+) => {
        return Err($crate::error!($($error)+))
    };
}
