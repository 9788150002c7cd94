//! What a request carries: its parameters and its body.

use std::cell::RefCell;
use std::collections::HashMap;
use std::mem;
use std::rc::Rc;

use js_sys::{Promise, Uint8Array};
use notes::{Result, bail, error};
use protocol::MAX_BODY_BYTES;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wasm_bindgen::prelude::*;

use crate::js::settled;
use crate::node::Request;

const BOM: &[u8] = "\u{feff}".as_bytes();
/// Fields that are refused. Other unknown fields are ignored, but a caller relies on these to
/// prevent a write.
const TOOL_ONLY_FIELDS: [&str; 3] = ["dry_run", "dryRun", "if_version"];

/// A request that has arrived whole.
pub struct Input {
    parameters: HashMap<String, String>,
    body: Vec<u8>,
}

impl Input {
    /// Waits for the body of `request`. `query` is what follows the `?` in its URL.
    pub async fn receive(request: &Request, query: &str) -> Result<Input> {
        let parameters = form_urlencoded::parse(query.as_bytes());
        Ok(Input {
            parameters: parameters.into_owned().collect(),
            body: receive_body(request).await?,
        })
    }

    /// A parameter of the URL. An empty one counts as missing.
    pub fn optional(&self, name: &str) -> Option<&str> {
        let value = self.parameters.get(name).map(String::as_str);
        value.filter(|value| !value.is_empty())
    }

    /// A parameter of the URL that must be there.
    pub fn required(&self, name: &str) -> Result<&str> {
        self.optional(name).ok_or_else(|| {
            error!(
                Invalid,
                "the parameter `{name}` is missing; add ?{name}=… to the URL"
            )
        })
    }

    /// The body, which must be a JSON object that fits `T`.
    pub fn body<T: DeserializeOwned>(&self) -> Result<T> {
        let json = self.body.strip_prefix(BOM).unwrap_or(&self.body);
        let object = serde_json::from_slice(json).map_err(|cause| {
            error!(
                Invalid,
                "the body is not a JSON object ({cause}); send one in UTF-8"
            )
        })?;

        refuse_tool_only_fields(&object)?;

        serde_path_to_error::deserialize(Value::Object(object)).map_err(|cause| {
            error!(
                Invalid,
                "the body does not fit this endpoint ({cause}); correct that field"
            )
        })
    }
}

fn refuse_tool_only_fields(object: &Map<String, Value>) -> Result<()> {
    for name in TOOL_ONLY_FIELDS {
        let is_unset = matches!(
            object.get(name),
            None | Some(Value::Null | Value::Bool(false))
        );
        if !is_unset {
            bail!(
                Invalid,
                "`{name}` belongs to the MCP tools; endpoints take `ifVersion`, and have no dry run"
            );
        }
    }
    Ok(())
}

/// A body while it arrives. It is decoded later, so a character that is split across chunks
/// survives.
enum Body {
    Bytes(Vec<u8>),
    /// The rest is still read, and dropped, so that the client gets to see the refusal.
    TooLarge,
}

impl Body {
    fn add(&mut self, chunk: &Uint8Array) {
        let Body::Bytes(bytes) = self else {
            return;
        };

        if bytes.len() + chunk.length() as usize > MAX_BODY_BYTES {
            *self = Body::TooLarge;
        } else {
            bytes.extend(chunk.to_vec());
        }
    }
}

async fn receive_body(request: &Request) -> Result<Vec<u8>> {
    let body = Rc::new(RefCell::new(Body::Bytes(Vec::new())));
    let sink = Rc::clone(&body);
    let add_chunk = move |chunk: Uint8Array| sink.borrow_mut().add(&chunk);
    let on_data = Closure::<dyn Fn(Uint8Array)>::new(add_chunk);

    let ended = Promise::new(&mut |resolve, reject| {
        request.on("end", &resolve);
        request.on("error", &reject);
        request.on("data", on_data.as_ref());
    });
    let is_whole = !request.destroyed() && settled(Ok(ended)).await.is_ok();
    request.off("data", on_data.as_ref());

    if !is_whole {
        bail!(Invalid, "the request was cut short; send it again");
    }
    match &mut *body.borrow_mut() {
        Body::Bytes(bytes) => Ok(mem::take(bytes)),
        Body::TooLarge => bail!(TooLarge, "the body is over 64 MB; send less at a time"),
    }
}
