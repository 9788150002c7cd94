//! Calling JavaScript: exceptions as errors, waiting, and giving the UI its turn.

use js_sys::{Date, Function, Object, Promise, Reflect};
use notes::{Error, Result, error};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::MessageChannel;

/// The result of a call that may throw.
pub type Thrown<T> = Result<T, JsValue>;

/// How long the UI thread is held before it gets a turn.
const SLICE_MS: f64 = 8.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, milliseconds: u32);
}

/// What an exception says. JavaScript can throw any value.
pub fn message(thrown: &JsValue) -> String {
    field(thrown, "message")
        .as_string()
        .or_else(|| thrown.as_string())
        .unwrap_or_else(|| "no reason given".to_owned())
}

/// The error for an exception that nothing expected.
pub fn failed(thrown: JsValue) -> Error {
    error!(
        Internal,
        "Obsidian failed ({}); see its developer console",
        message(&thrown)
    )
}

/// `undefined` where the object or the field is missing.
pub fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// Whether `object` has or inherits a member.
pub fn has(object: &JsValue, name: &str) -> bool {
    Reflect::has(object, &name.into()).unwrap_or(false)
}

/// A plain object with these fields.
pub fn object(fields: &[(&str, &JsValue)]) -> Object {
    let object = Object::new();
    for (name, value) in fields {
        // Nothing can stop a new object from taking a field.
        _ = Reflect::set(&object, &(*name).into(), value);
    }
    object
}

/// The names of an object's own fields.
pub fn keys(object: &Object) -> impl Iterator<Item = String> + use<> {
    Object::keys(object)
        .into_iter()
        .filter_map(|key| key.as_string())
}

/// Reads a JavaScript value as a Rust type.
pub fn typed<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|cause| failed(cause.into()))
}

/// Writes a Rust value as JavaScript's plain objects and arrays.
pub fn plain_value(value: &impl Serialize) -> Result<JsValue> {
    value
        .serialize(&Serializer::json_compatible())
        .map_err(|cause| failed(cause.into()))
}

/// Waits for an async call, and gives what it threw as it is.
pub async fn settled(call: Thrown<Promise>) -> Thrown<JsValue> {
    // `resolve` allows for a call that gave a plain value in place of a promise.
    let promise = Promise::resolve(&JsValue::from(call?));
    JsFuture::from(promise).await
}

/// Waits for an async call, and turns what it threw into an error.
pub async fn finished(call: Thrown<Promise>) -> Result<JsValue> {
    settled(call).await.map_err(failed)
}

/// A promise that resolves after a while.
pub fn timer(milliseconds: u32) -> Promise {
    Promise::new(&mut |resolve, _| set_timeout(&resolve, milliseconds))
}

/// Breaks long work into slices.
pub struct Pacer {
    slice_began: f64,
}

impl Pacer {
    pub fn new() -> Pacer {
        Pacer {
            slice_began: Date::now(),
        }
    }

    /// Gives the UI a turn if this slice is used up.
    pub async fn breathe(&mut self) -> Result<()> {
        if Date::now() - self.slice_began >= SLICE_MS {
            yield_to_ui().await?;
            self.slice_began = Date::now();
        }
        Ok(())
    }
}

/// Yields through a `MessageChannel`, because Electron slows timers in a hidden window.
async fn yield_to_ui() -> Result<()> {
    let channel = MessageChannel::new().map_err(failed)?;
    let receiver = channel.port1();
    let sender = channel.port2();

    let delivered = Promise::new(&mut |resolve, _| receiver.set_onmessage(Some(&resolve)));
    sender.post_message(&JsValue::NULL).map_err(failed)?;
    finished(Ok(delivered)).await?;

    receiver.close();
    Ok(())
}
