//! Which state of a model is to be fetched.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::model::{CONFIG_FILE, POOLING_FILE, SENTENCE_FILE, TOKENIZER_FILE, WEIGHTS_FILE};

/// The branch that has the newest state of a model.
pub const LATEST: &str = "main";

/// The model that `embed` fetches unless it is given another.
pub const DEFAULT_MODEL: &str = "ibm-granite/granite-embedding-107m-multilingual";
const DEFAULT_COMMIT: &str = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5";
const DEFAULT_CHECKSUMS: [(&str, &str); 5] = [
    (
        CONFIG_FILE,
        "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf",
    ),
    (
        SENTENCE_FILE,
        "ed20daeb5b882c3e1f116ce7b3d53e6643d11063aa9baaa31f5ae91770cfad8f",
    ),
    (
        POOLING_FILE,
        "7fae3727656cff4a760964a58f1e4b31695c97c75d2e26346df32a87d494bbca",
    ),
    (
        TOKENIZER_FILE,
        "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78",
    ),
    (
        WEIGHTS_FILE,
        "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
    ),
];

/// A state of a model on the hub.
pub struct Revision {
    /// `None` from a mirror that names no commit. Its files may change at any time.
    pub commit: Option<String>,
    /// The SHA-256 in hex, by file, as far as they are known.
    pub checksums: HashMap<&'static str, String>,
}

impl Revision {
    /// The default model, as it was when search was tuned for it.
    pub fn of_default_model() -> Revision {
        let checksums = DEFAULT_CHECKSUMS.map(|(file, checksum)| (file, checksum.to_owned()));
        Revision {
            commit: Some(DEFAULT_COMMIT.to_owned()),
            checksums: checksums.into(),
        }
    }

    /// What an address calls it.
    pub fn name(&self) -> &str {
        self.commit.as_deref().unwrap_or(LATEST)
    }

    /// Whether the bytes at `path` may be this revision's `file`.
    pub fn admits(&self, file: &str, path: &Path) -> io::Result<bool> {
        match self.checksums.get(file) {
            Some(expected) => Ok(checksum(path)?.eq_ignore_ascii_case(expected)),
            None => Ok(true),
        }
    }
}

fn checksum(path: &Path) -> io::Result<String> {
    let mut file = BufReader::new(File::open(path)?);
    let mut hasher = Sha256::new();
    loop {
        let bytes = file.fill_buf()?;
        if bytes.is_empty() {
            return Ok(hex::encode(hasher.finalize()));
        }

        hasher.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
}
