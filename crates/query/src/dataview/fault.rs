//! How an evaluation fails.

use notes::{Error, error};

pub enum Fault {
    /// The expression has no value for this row, which is dropped.
    Row(String),
    /// The whole query ends.
    Query(Error),
}

pub type Outcome<T> = Result<T, Fault>;

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Query(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        match fault {
            Fault::Row(cause) => error!(Invalid, "{cause}; correct the expression"),
            Fault::Query(error) => error,
        }
    }
}

/// Returns early with a [`Fault::Row`].
macro_rules! fail {
    ($($message:tt)+) => {
        return Err($crate::dataview::fault::Fault::Row(format!($($message)+)))
    };
}
pub(super) use fail;
