//! Versions, by which a write says what it expects to find.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const ABSENT: &str = "absent";
/// How much of the hash a version keeps.
const HASH_BYTES: usize = 8;

/// A file's version: the start of the SHA-256 of its raw bytes.
///
/// One that a caller sent may be any text. If it is no hash, it equals no file's version.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Version(String);

impl Version {
    /// The version of a file with these bytes.
    pub fn of(bytes: impl AsRef<[u8]>) -> Version {
        Version(hex::encode(&Sha256::digest(bytes)[..HASH_BYTES]))
    }

    /// The version of a file that does not exist.
    pub fn absent() -> Version {
        Version(ABSENT.to_owned())
    }

    /// The version of a file that may not exist.
    pub fn of_file(bytes: Option<impl AsRef<[u8]>>) -> Version {
        bytes.map_or_else(Version::absent, Version::of)
    }

    /// The first lines of `text` that have this version, with or without their last line ending.
    pub fn first_lines_of<'t>(&self, text: &'t str) -> Option<&'t str> {
        let wanted = hex::decode(&self.0).ok()?;
        let breaks = text.match_indices(['\r', '\n']);
        let ends = breaks.flat_map(|(at, _)| [at, at + 1]);

        let mut hasher = Sha256::new();
        let mut hashed = 0;
        for end in [0].into_iter().chain(ends).chain([text.len()]) {
            hasher.update(&text[hashed..end]);
            hashed = end;
            if hasher.clone().finalize()[..HASH_BYTES] == wanted {
                return Some(&text[..end]);
            }
        }
        None
    }

    /// Whether this is [`Version::absent`].
    pub fn is_absent(&self) -> bool {
        self.0 == ABSENT
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_version_is_the_start_of_the_sha_256() {
        assert_eq!(Version::of("abc").to_string(), "ba7816bf8f01cfea");
    }

    #[test]
    fn a_bom_or_a_line_ending_makes_another_version() {
        assert_ne!(Version::of("a\n"), Version::of("a\r\n"));
        assert_ne!(Version::of("a\n"), Version::of("\u{feff}a\n"));
    }

    #[test]
    fn an_empty_file_is_not_an_absent_one() {
        assert!(Version::of_file(None::<&str>).is_absent());
        assert!(!Version::of_file(Some("")).is_absent());
        assert_eq!(Version::of_file(Some("")), Version::of(""));
    }

    #[test]
    fn a_version_travels_as_plain_text() {
        assert_eq!(json!(Version::absent()), "absent");

        let sent: Version = serde_json::from_value(json!("ba7816bf8f01cfea")).unwrap();
        assert_eq!(sent, Version::of("abc"));

        let made_up: Version = serde_json::from_value(json!("no hash")).unwrap();
        assert!(!made_up.is_absent());
    }
}
