//! Compares the model with BERT as the paper gives it: one text at a time, in plain loops over
//! 64-bit floats, and with none of the model's own arithmetic.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::fs;
use std::path::Path;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::Model;

// The sizes all differ, so that none can stand in for another unnoticed.
const WIDTH: usize = 12;
const WIDE: usize = 20;
const HEADS: usize = 3;
const HEAD_WIDTH: usize = WIDTH / HEADS;
const LAYERS: usize = 2;
const POSITIONS: usize = 16;
const PAD_TOKEN: usize = 2;
/// Far larger than in a real model, so that leaving it out shows.
const EPSILON: f64 = 0.01;
const TOLERANCE: f64 = 1e-5;

const WORDS: [&str; 7] = ["?", "tea", "pot", "boil", "water", "leaf", "cup"];
const TEXTS: [&str; 4] = [
    "boil water pot tea leaf",
    "cup",
    "leaf tea pot water boil",
    "tea tea cup ? pot leaf water boil cup tea pot",
];

type Vector = Vec<f64>;

struct Tensor {
    shape: Vec<usize>,
    numbers: Vec<f32>,
}

/// A small BERT with seeded random weights.
struct Reference {
    tensors: BTreeMap<String, Tensor>,
    model_type: &'static str,
    /// The row of the position table that a text's first token gets.
    first_position: usize,
    stored_as: Dtype,
}

/// The name and shape of every tensor.
fn shapes() -> Vec<(String, Vec<usize>)> {
    let mut shapes = Vec::new();
    for (table, rows) in [
        ("word", WORDS.len()),
        ("position", POSITIONS),
        ("token_type", 2),
    ] {
        shapes.push((
            format!("embeddings.{table}_embeddings.weight"),
            vec![rows, WIDTH],
        ));
    }

    let mut add_with_bias = |name: &str, shape: &[usize]| {
        shapes.push((format!("{name}.weight"), shape.to_vec()));
        shapes.push((format!("{name}.bias"), vec![shape[0]]));
    };
    add_with_bias("embeddings.LayerNorm", &[WIDTH]);
    for layer in 0..LAYERS {
        let name = |part: &str| format!("encoder.layer.{layer}.{part}");
        for part in ["self.query", "self.key", "self.value", "output.dense"] {
            add_with_bias(&name(&format!("attention.{part}")), &[WIDTH, WIDTH]);
        }
        add_with_bias(&name("attention.output.LayerNorm"), &[WIDTH]);
        add_with_bias(&name("intermediate.dense"), &[WIDE, WIDTH]);
        add_with_bias(&name("output.dense"), &[WIDTH, WIDE]);
        add_with_bias(&name("output.LayerNorm"), &[WIDTH]);
    }
    shapes
}

impl Reference {
    fn seeded(seed: u64) -> Reference {
        let mut random = StdRng::seed_from_u64(seed);
        let mut tensors = BTreeMap::new();
        for (name, shape) in shapes() {
            // A norm's weights lie around 1, or each layer would shrink what the last one did.
            let is_norm = name.ends_with("LayerNorm.weight");
            let range = if is_norm { 0.5..1.5 } else { -0.5..0.5 };
            let count: usize = shape.iter().product();
            let numbers = (0..count).map(|_| random.random_range(range.clone()));
            let numbers = numbers.collect();
            tensors.insert(name, Tensor { shape, numbers });
        }
        Reference {
            tensors,
            model_type: "bert",
            first_position: 0,
            stored_as: Dtype::F32,
        }
    }

    fn into_xlm_r(self) -> Reference {
        Reference {
            model_type: "xlm-roberta",
            first_position: PAD_TOKEN + 1,
            ..self
        }
    }

    fn into_bf16(mut self) -> Reference {
        for tensor in self.tensors.values_mut() {
            for number in &mut tensor.numbers {
                *number = f32::from_bits(number.to_bits() & 0xffff_0000);
            }
        }
        self.stored_as = Dtype::BF16;
        self
    }

    /// Writes the files that every model has.
    fn save(&self) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        let config = json!({
            "model_type": self.model_type,
            "pad_token_id": PAD_TOKEN,
            "hidden_act": "gelu",
            "hidden_size": WIDTH,
            "intermediate_size": WIDE,
            "num_attention_heads": HEADS,
            "num_hidden_layers": LAYERS,
            "max_position_embeddings": POSITIONS,
            "type_vocab_size": 2,
            "vocab_size": WORDS.len(),
            "layer_norm_eps": EPSILON,
        });
        write_json(&folder.path().join("config.json"), &config);

        let vocabulary: BTreeMap<&str, usize> = WORDS.into_iter().zip(0..).collect();
        let tokenizer = json!({
            "version": "1.0",
            "pre_tokenizer": { "type": "Whitespace" },
            "model": { "type": "WordLevel", "unk_token": "?", "vocab": vocabulary },
        });
        write_json(&folder.path().join("tokenizer.json"), &tokenizer);

        fs::write(folder.path().join("model.safetensors"), self.safetensors()).unwrap();
        folder
    }

    fn safetensors(&self) -> Vec<u8> {
        let stored = |tensor: &Tensor| tensor.bytes(self.stored_as);
        let bytes: Vec<Vec<u8>> = self.tensors.values().map(stored).collect();
        let mut views = Vec::new();
        for ((name, tensor), bytes) in self.tensors.iter().zip(&bytes) {
            let view = TensorView::new(self.stored_as, tensor.shape.clone(), bytes).unwrap();
            views.push((name, view));
        }
        safetensors::serialize(views, None).unwrap()
    }

    /// A vector for each word of `text`.
    fn encode(&self, text: &str) -> Vec<Vector> {
        let mut state = Vec::new();
        for (position, word) in (self.first_position..).zip(text.split(' ')) {
            let token = WORDS.iter().position(|known| *known == word).unwrap();
            let embedded = sum(&[
                self.row("embeddings.word_embeddings.weight", token),
                self.row("embeddings.position_embeddings.weight", position),
                self.row("embeddings.token_type_embeddings.weight", 0),
            ]);
            state.push(self.layer_norm("embeddings.LayerNorm", &embedded));
        }

        for layer in 0..LAYERS {
            let through_layer = |token| self.layer(layer, token, &state);
            state = state.iter().map(through_layer).collect();
        }
        state
    }

    /// What one layer makes of one token of `text`.
    fn layer(&self, index: usize, token: &Vector, text: &[Vector]) -> Vector {
        let name = |part: &str| format!("encoder.layer.{index}.{part}");

        let drawn = self.attention(&name("attention.self"), token, text);
        let attended = self.dense(&name("attention.output.dense"), &drawn);
        let token = sum(&[token.clone(), attended]);
        let token = self.layer_norm(&name("attention.output.LayerNorm"), &token);

        let widened = self.dense(&name("intermediate.dense"), &token);
        let activated: Vector = widened.into_iter().map(gelu).collect();
        let narrowed = self.dense(&name("output.dense"), &activated);
        self.layer_norm(&name("output.LayerNorm"), &sum(&[token, narrowed]))
    }

    fn attention(&self, name: &str, token: &[f64], text: &[Vector]) -> Vector {
        let query = self.dense(&format!("{name}.query"), token);

        let mut drawn = Vec::new();
        for head in 0..HEADS {
            let columns = head * HEAD_WIDTH..(head + 1) * HEAD_WIDTH;
            let mut weighted_values = Vec::new();
            let mut total_weight = 0.0;
            for other in text {
                let key = self.dense(&format!("{name}.key"), other);
                let value = self.dense(&format!("{name}.value"), other);
                let score = dot(&query[columns.clone()], &key[columns.clone()]);
                let weight = (score / (HEAD_WIDTH as f64).sqrt()).exp();
                weighted_values.push(scaled(&value[columns.clone()], weight));
                total_weight += weight;
            }
            drawn.extend(scaled(&sum(&weighted_values), 1.0 / total_weight));
        }
        drawn
    }

    fn dense(&self, name: &str, input: &[f64]) -> Vector {
        let mut output = self.row(&format!("{name}.bias"), 0);
        for (index, number) in output.iter_mut().enumerate() {
            *number += dot(&self.row(&format!("{name}.weight"), index), input);
        }
        output
    }

    fn layer_norm(&self, name: &str, input: &[f64]) -> Vector {
        let weight = self.row(&format!("{name}.weight"), 0);
        let bias = self.row(&format!("{name}.bias"), 0);
        let mean = input.iter().sum::<f64>() / WIDTH as f64;
        let variance = dot(input, input) / WIDTH as f64 - mean * mean;
        let deviation = (variance + EPSILON).sqrt();

        let normed = |i: usize| (input[i] - mean) / deviation * weight[i] + bias[i];
        (0..WIDTH).map(normed).collect()
    }

    fn row(&self, name: &str, index: usize) -> Vector {
        let tensor = &self.tensors[name];
        let mut rows = tensor.numbers.chunks(*tensor.shape.last().unwrap());
        rows.nth(index).unwrap().iter().map(|&x| x.into()).collect()
    }
}

impl Tensor {
    fn bytes(&self, dtype: Dtype) -> Vec<u8> {
        let dropped = size_of::<f32>() - dtype.bitsize() / 8;
        let upper_bytes = |x: &f32| x.to_le_bytes().into_iter().skip(dropped);
        self.numbers.iter().flat_map(upper_bytes).collect()
    }
}

/// `x` times the area under the normal curve up to `x`, by the midpoint rule.
fn gelu(x: f64) -> f64 {
    const STEPS: u32 = 2000;
    let step = x / f64::from(STEPS);

    let mut area = 0.5;
    for index in 0..STEPS {
        let at = (f64::from(index) + 0.5) * step;
        area += step * (-at * at / 2.0).exp() / (2.0 * PI).sqrt();
    }
    x * area
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

fn sum(vectors: &[Vector]) -> Vector {
    let column = |i: usize| vectors.iter().map(|vector| vector[i]).sum();
    (0..vectors[0].len()).map(column).collect()
}

fn scaled(vector: &[f64], factor: f64) -> Vector {
    vector.iter().map(|x| x * factor).collect()
}

fn write_json(file: &Path, value: &Value) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, value.to_string()).unwrap();
}

fn embed(folder: &TempDir, texts: &[&str]) -> Vec<Vec<f32>> {
    let vectors = Model::load(folder.path()).unwrap().embed(texts).unwrap();
    assert_eq!(vectors.len(), texts.len());
    vectors
}

/// `actual` must be `direction`, scaled to length 1.
#[track_caller]
fn assert_points_along(actual: &[f32], direction: &[f64]) {
    let expected = scaled(direction, 1.0 / dot(direction, direction).sqrt());
    assert_eq!(actual.len(), expected.len());
    for (&number, wanted) in actual.iter().zip(&expected) {
        let error = (f64::from(number) - wanted).abs();
        assert!(error < TOLERANCE, "{actual:?} is not {expected:?}");
    }
}

#[test]
fn a_vector_is_the_mean_of_the_tokens() {
    for seed in 0..3 {
        let reference = Reference::seeded(seed);
        let folder = reference.save();

        for text in TEXTS {
            assert_points_along(&embed(&folder, &[text])[0], &sum(&reference.encode(text)));
        }
    }
}

#[test]
fn the_texts_of_a_batch_do_not_see_each_other() {
    let reference = Reference::seeded(3);
    let folder = reference.save();

    for (vector, text) in embed(&folder, &TEXTS).iter().zip(TEXTS) {
        assert_points_along(vector, &sum(&reference.encode(text)));
    }
}

#[test]
fn the_first_token_stands_for_the_text_if_the_model_says_so() {
    let reference = Reference::seeded(4);
    let folder = reference.save();
    let pooling = json!({ "pooling_mode_cls_token": true });
    write_json(&folder.path().join("1_Pooling/config.json"), &pooling);

    for (vector, text) in embed(&folder, &TEXTS).iter().zip(TEXTS) {
        assert_points_along(vector, &reference.encode(text)[0]);
    }
}

#[test]
fn a_long_text_is_cut_to_what_the_model_reads() {
    let reference = Reference::seeded(5);
    let folder = reference.save();
    let long = ["tea"; 40].join(" ");
    let cut_to = |count: usize| sum(&reference.encode(&vec!["tea"; count].join(" ")));

    assert_points_along(&embed(&folder, &[&long])[0], &cut_to(POSITIONS));

    let settings = json!({ "max_seq_length": 9 });
    write_json(&folder.path().join("sentence_bert_config.json"), &settings);
    assert_points_along(&embed(&folder, &[&long])[0], &cut_to(9));
}

#[test]
fn xlm_r_counts_positions_from_after_its_padding() {
    let reference = Reference::seeded(7).into_xlm_r();
    let longest = ["tea"; POSITIONS - PAD_TOKEN - 1].join(" ");
    let too_long = ["tea"; 40].join(" ");

    let vectors = embed(&reference.save(), &[TEXTS[0], &too_long]);
    assert_points_along(&vectors[0], &sum(&reference.encode(TEXTS[0])));
    assert_points_along(&vectors[1], &sum(&reference.encode(&longest)));
}

#[test]
fn weights_in_16_bits_are_read() {
    let reference = Reference::seeded(8).into_bf16();
    let folder = reference.save();

    for (vector, text) in embed(&folder, &TEXTS).iter().zip(TEXTS) {
        assert_points_along(vector, &sum(&reference.encode(text)));
    }
}

#[test]
fn a_tensor_of_the_wrong_shape_is_refused() {
    let name = "encoder.layer.1.output.dense.weight";
    let mut reference = Reference::seeded(6);
    reference.tensors.get_mut(name).unwrap().shape.reverse();

    let error = Model::load(reference.save().path()).err().unwrap();
    assert_eq!(error.to_string(), format!("{name} is not [12, 20]"));
}
