//! A whole file in a plan.

use std::borrow::Cow;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use protocol::Version;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The bytes of a file that is made or trashed.
#[derive(Clone)]
pub(crate) struct Content(pub Arc<[u8]>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredContent<'a> {
    Text(Cow<'a, str>),
    Base64(String),
}

impl Content {
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(&self.0).ok()
    }

    pub fn version(&self) -> Version {
        Version::of(&self.0)
    }
}

impl Serialize for Content {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = match self.text() {
            Some(text) => StoredContent::Text(text.into()),
            None => StoredContent::Base64(BASE64_STANDARD.encode(&self.0)),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Content, D::Error> {
        let bytes = match StoredContent::deserialize(deserializer)? {
            StoredContent::Text(text) => text.into_owned().into_bytes(),
            StoredContent::Base64(encoded) => {
                BASE64_STANDARD.decode(encoded).map_err(de::Error::custom)?
            }
        };
        Ok(Content(bytes.into()))
    }
}
