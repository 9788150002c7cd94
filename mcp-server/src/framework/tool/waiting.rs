//! Reads show the vault without the caller's waiting change, so they must say that there is one.

use notes::{Code, Error, Result};
use serde_json::json;
use vault::OpId;

use crate::framework::reply::Reply;

/// How many characters [`noted`] may add to a reply.
pub(super) const ROOM: usize = 120;

/// Adds to the reply of a read that the caller's change `op` to this note is waiting.
pub(super) fn noted(reply: Result<Reply>, op: &OpId) -> Result<Reply> {
    let mut reply = reply.map_err(|cause| match cause.code {
        Code::NotFound => Error {
            message: format!(
                "your change {op} still waits for the owner, and reads do not show it: {}",
                cause.message
            ),
            ..cause
        },
        _ => cause,
    })?;

    let mut remarks = reply.json["remarks"]
        .as_array()
        .cloned()
        .unwrap_or_default();
    remarks.push(json!(
        "this is without your change that waits for the owner"
    ));
    reply.json["remarks"] = remarks.into();
    Ok(reply.with("op", op))
}
