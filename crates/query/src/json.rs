//! What the query languages share in reading JSON values.

use serde_json::Value;

/// A value as text. A string is given without its quotes.
pub fn spelled(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
