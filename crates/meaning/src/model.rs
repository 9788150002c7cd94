//! A sentence-transformers model: text in, one vector of length 1 out.

#[cfg(test)]
mod tests;

use std::fs;
use std::path::Path;

use anyhow::{Context, Error, Result};
use protocol::Version;
use serde_json::Value;
use tokenizers::{Encoding, Tokenizer, TruncationParams};

use crate::weights::{Family, Weights};
use crate::{bert, json, math};

pub const CONFIG_FILE: &str = "config.json";
pub const TOKENIZER_FILE: &str = "tokenizer.json";
pub const WEIGHTS_FILE: &str = "model.safetensors";
pub const SENTENCE_FILE: &str = "sentence_bert_config.json";
pub const POOLING_FILE: &str = "1_Pooling/config.json";

/// All of a model's files. They are fetched in this order, so a folder with the weights is whole.
pub const FILES: [&str; 5] = [
    CONFIG_FILE,
    SENTENCE_FILE,
    POOLING_FILE,
    TOKENIZER_FILE,
    WEIGHTS_FILE,
];
/// The files that have defaults.
pub const OPTIONAL_FILES: [&str; 2] = [SENTENCE_FILE, POOLING_FILE];

/// A model's id is a hash of this much of the end of its weights. Hashing all would be slow.
const ID_BYTES: usize = 64 * 1024;
/// Leaves room for words beside the tokens that mark a text's start and end.
const MIN_TOKEN_LIMIT: usize = 8;

/// A tokenizer and the weights that go with it.
pub struct Model {
    /// Differs between models, so that their vectors are never mixed.
    pub id: Version,
    tokenizer: Tokenizer,
    weights: Weights,
    pooling: Pooling,
}

/// How the vectors of a text's tokens become one.
#[derive(Clone, Copy)]
enum Pooling {
    FirstToken,
    Mean,
}

impl Model {
    pub fn load(folder: &Path) -> Result<Model> {
        let config = json::read(&folder.join(CONFIG_FILE))?;
        let weights = Weights::load(config, &folder.join(WEIGHTS_FILE))?;

        let token_limit = read_token_limit(folder)?
            .min(weights.config.max_tokens())
            .max(MIN_TOKEN_LIMIT);
        let tokenizer = read_tokenizer(folder, token_limit).context(TOKENIZER_FILE)?;

        let file = weights.file();
        Ok(Model {
            id: Version::of(&file[file.len().saturating_sub(ID_BYTES)..]),
            tokenizer,
            pooling: read_pooling(folder)?,
            weights,
        })
    }

    pub fn family(&self) -> Family {
        self.weights.config.family
    }

    /// How many numbers a vector has.
    pub fn width(&self) -> usize {
        self.weights.config.hidden_size
    }

    /// A vector for each text.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let mut encodings = Vec::new();
        for &text in texts {
            let encoding = self.tokenizer.encode_fast(text, true);
            encodings.push(encoding.map_err(Error::from_boxed)?);
        }
        let tokenized: Vec<&[u32]> = encodings.iter().map(Encoding::get_ids).collect();
        let state = bert::encode(&self.weights, &tokenized)?;

        let mut vectors = Vec::new();
        let mut start = 0;
        for tokens in tokenized {
            let end = start + tokens.len() * self.width();
            vectors.push(self.pool(&state[start..end]));
            start = end;
        }
        Ok(vectors)
    }

    /// One text's vector, from the `rows` of its tokens.
    fn pool(&self, rows: &[f32]) -> Vec<f32> {
        let pooled = match self.pooling {
            Pooling::FirstToken => &rows[..self.width()],
            Pooling::Mean => rows,
        };

        // The sum will do for the mean, since the vector is normalised afterwards.
        let mut sum = vec![0.0; self.width()];
        for row in pooled.chunks(self.width()) {
            math::add(&mut sum, row);
        }
        math::scale_to_unit_length(&mut sum);
        sum
    }
}

/// What a search answers when the model or its cache fails.
pub fn broken(cause: Error) -> notes::Error {
    notes::error!(
        Internal,
        "{cause:#}; the owner can run `my-bridge embed --model NAME`"
    )
}

/// How many tokens of a text the model was trained to read.
fn read_token_limit(folder: &Path) -> Result<usize> {
    let settings: Value = json::read_or_default(&folder.join(SENTENCE_FILE))?;
    let limit = settings["max_seq_length"].as_u64();
    Ok(limit.map_or(usize::MAX, |limit| limit as usize))
}

fn read_tokenizer(folder: &Path, token_limit: usize) -> Result<Tokenizer> {
    // `Tokenizer::from_file` is generic, and would have the whole parser compiled here once more.
    let text = fs::read_to_string(folder.join(TOKENIZER_FILE))?;
    let mut tokenizer: Tokenizer = text.parse().map_err(Error::from_boxed)?;

    let truncation = TruncationParams {
        max_length: token_limit,
        ..TruncationParams::default()
    };
    tokenizer
        .with_padding(None)
        .with_truncation(Some(truncation))
        .map_err(Error::from_boxed)?;
    Ok(tokenizer)
}

fn read_pooling(folder: &Path) -> Result<Pooling> {
    let settings: Value = json::read_or_default(&folder.join(POOLING_FILE))?;
    if settings["pooling_mode_cls_token"] == true {
        Ok(Pooling::FirstToken)
    } else {
        Ok(Pooling::Mean)
    }
}
