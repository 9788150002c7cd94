//! The weights of a BERT or XLM-R encoder, read from a safetensors file and checked against its sizes.

use std::fs::File;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use memmap2::Mmap;
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;

const XLM_R_PAD_TOKEN: usize = 1;

/// A model's `config.json`.
#[derive(Deserialize)]
pub struct Config {
    #[serde(rename = "model_type")]
    pub family: Family,
    hidden_act: String,
    /// How many numbers stand for a token.
    pub hidden_size: usize,
    intermediate_size: usize,
    /// Divides `hidden_size`.
    pub num_attention_heads: usize,
    num_hidden_layers: usize,
    max_position_embeddings: usize,
    pad_token_id: Option<usize>,
    type_vocab_size: usize,
    vocab_size: usize,
    /// Added to a variance, so that it is never zero.
    pub layer_norm_eps: f32,
}

/// The kinds of encoder that can be run.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Family {
    #[serde(rename = "bert")]
    Bert,
    #[serde(rename = "xlm-roberta")]
    XlmR,
}

/// All that a model has learnt.
pub struct Weights {
    pub config: Config,
    file: Mmap,
    /// Where the word embeddings lie in the file. They are most of it, and few are ever read.
    words: Range<usize>,
    word_precision: Precision,
    positions: Vec<f32>,
    token_types: Vec<f32>,
    pub embedding_norm: Affine,
    pub layers: Vec<Layer>,
}

/// One layer, in the order of use: attention, then the feed-forward network.
pub struct Layer {
    pub query: Affine,
    pub key: Affine,
    pub value: Affine,
    pub attention_output: Affine,
    pub attention_norm: Affine,
    pub widen: Affine,
    pub narrow: Affine,
    pub output_norm: Affine,
}

/// The weights and bias of a linear layer or a layer norm. `weight` has a row for each number of
/// `bias`; in a layer norm, that row is a single number.
pub struct Affine {
    pub weight: Vec<f32>,
    pub bias: Vec<f32>,
}

/// How a file stores a number.
#[derive(Clone, Copy, PartialEq)]
enum Precision {
    F32,
    /// The upper half of an `f32`.
    Bf16,
}

/// A tensor's numbers, as they lie in the file.
struct Stored<'a> {
    bytes: &'a [u8],
    precision: Precision,
}

impl Weights {
    pub fn load(config: Config, path: &Path) -> Result<Weights> {
        config.check()?;
        let file = map(path)?;
        let tensors = Tensors {
            all: SafeTensors::deserialize(&file)?,
            config: &config,
        };

        let words = tensors.table("word", config.vocab_size)?;
        let words_start = words.bytes.as_ptr().addr() - file.as_ptr().addr();
        let positions = tensors.table("position", config.max_position_embeddings)?;
        let token_types = tensors.table("token_type", config.type_vocab_size)?;
        let embedding_norm = tensors.affine("embeddings.LayerNorm", &[config.hidden_size])?;

        let mut layers = Vec::new();
        for index in 0..config.num_hidden_layers {
            layers.push(tensors.layer(index)?);
        }

        Ok(Weights {
            words: words_start..words_start + words.bytes.len(),
            word_precision: words.precision,
            positions: positions.floats(),
            token_types: token_types.floats(),
            embedding_norm,
            layers,
            config,
            file,
        })
    }

    /// The bytes of the whole file.
    pub fn file(&self) -> &[u8] {
        &self.file
    }

    /// The embedding of `token`, if the model knows it.
    pub fn word(&self, token: u32) -> Option<Vec<f32>> {
        let precision = self.word_precision;
        let row_bytes = self.config.hidden_size * precision.bytes();

        let mut rows = self.file[self.words.clone()].chunks(row_bytes);
        let bytes = rows.nth(token as usize)?;
        Some(Stored { bytes, precision }.floats())
    }

    /// The embedding of a place in a text, if the model reads that far.
    pub fn position(&self, index: usize) -> Option<&[f32]> {
        let mut rows = self.positions.chunks(self.config.hidden_size);
        rows.nth(self.config.first_position().checked_add(index)?)
    }

    /// The embedding that marks the first text of a pair. Ours come alone, so all have it.
    pub fn first_token_type(&self) -> &[f32] {
        let mut rows = self.token_types.chunks(self.config.hidden_size);
        rows.next().unwrap_or_default()
    }
}

impl Config {
    /// How many tokens a text may have.
    pub fn max_tokens(&self) -> usize {
        self.max_position_embeddings
            .saturating_sub(self.first_position())
    }

    /// XLM-R counts positions from the one after its padding token. In all else it is a BERT.
    fn first_position(&self) -> usize {
        match self.family {
            Family::Bert => 0,
            Family::XlmR => self
                .pad_token_id
                .unwrap_or(XLM_R_PAD_TOKEN)
                .saturating_add(1),
        }
    }

    fn check(&self) -> Result<()> {
        ensure!(self.hidden_act == "gelu", "its activation is not GELU");

        let has_width = self.hidden_size > 0 && self.intermediate_size > 0;
        let heads_are_equal = self.hidden_size.is_multiple_of(self.num_attention_heads);
        ensure!(has_width && heads_are_equal, "its sizes do not fit");
        Ok(())
    }
}

/// The tensors of a file, by the names that Hugging Face's BERT gives them.
struct Tensors<'a> {
    all: SafeTensors<'a>,
    config: &'a Config,
}

impl<'a> Tensors<'a> {
    fn layer(&self, index: usize) -> Result<Layer> {
        let width = self.config.hidden_size;
        let wide = self.config.intermediate_size;
        let part = |name: &str, shape: &[usize]| {
            self.affine(&format!("encoder.layer.{index}.{name}"), shape)
        };

        Ok(Layer {
            query: part("attention.self.query", &[width, width])?,
            key: part("attention.self.key", &[width, width])?,
            value: part("attention.self.value", &[width, width])?,
            attention_output: part("attention.output.dense", &[width, width])?,
            attention_norm: part("attention.output.LayerNorm", &[width])?,
            widen: part("intermediate.dense", &[wide, width])?,
            narrow: part("output.dense", &[width, wide])?,
            output_norm: part("output.LayerNorm", &[width])?,
        })
    }

    fn affine(&self, name: &str, shape: &[usize]) -> Result<Affine> {
        let weight = self.stored(&format!("{name}.weight"), shape)?;
        let bias = self.stored(&format!("{name}.bias"), &shape[..1])?;
        Ok(Affine {
            weight: weight.floats(),
            bias: bias.floats(),
        })
    }

    fn table(&self, name: &str, rows: usize) -> Result<Stored<'a>> {
        let name = format!("embeddings.{name}_embeddings.weight");
        self.stored(&name, &[rows, self.config.hidden_size])
    }

    fn stored(&self, name: &str, shape: &[usize]) -> Result<Stored<'a>> {
        let tensor = self.all.tensor(name)?;
        ensure!(tensor.shape() == shape, "{name} is not {shape:?}");

        let precision = match tensor.dtype() {
            Dtype::F32 => Precision::F32,
            Dtype::BF16 => Precision::Bf16,
            other => bail!("{name} is in {other}, not in F32 or BF16"),
        };
        Ok(Stored {
            bytes: tensor.data(),
            precision,
        })
    }
}

impl Precision {
    fn bytes(self) -> usize {
        match self {
            Precision::F32 => 4,
            Precision::Bf16 => 2,
        }
    }
}

impl Stored<'_> {
    fn floats(&self) -> Vec<f32> {
        match self.precision {
            Precision::F32 => {
                let (numbers, _) = self.bytes.as_chunks();
                numbers.iter().copied().map(f32::from_le_bytes).collect()
            }
            Precision::Bf16 => {
                let (numbers, _) = self.bytes.as_chunks();
                let widen = |&[low, high]: &[u8; 2]| f32::from_le_bytes([0, 0, low, high]);
                numbers.iter().map(widen).collect()
            }
        }
    }
}

#[expect(unsafe_code)]
fn map(path: &Path) -> Result<Mmap> {
    let file = File::open(path).context("it has no model.safetensors")?;
    // SAFETY: downloads are renamed into place, so the file does not change while it is mapped.
    Ok(unsafe { Mmap::map(&file) }?)
}
