//! The BERT encoder. A batch's texts lie end to end, so no work goes to padding.
//!
//! The `state` that passes through the layers is a matrix, with a row for each token.

use anyhow::{Context, Result, ensure};

use crate::math::{View, add, gelu, multiply_into, softmax};
use crate::weights::{Affine, Config, Layer, Weights};

/// A row for each token of each text in turn.
pub fn encode(weights: &Weights, texts: &[&[u32]]) -> Result<Vec<f32>> {
    ensure!(
        !texts.is_empty() && texts.iter().all(|text| !text.is_empty()),
        "the tokenizer gave no tokens"
    );
    let config = &weights.config;

    let mut state = look_up(weights, texts)?;
    normalize(config, &weights.embedding_norm, &mut state);

    for layer in &weights.layers {
        let attended = attend(config, layer, &state, texts);
        add(&mut state, &attended);
        normalize(config, &layer.attention_norm, &mut state);

        let fed = feed_forward(layer, &state);
        add(&mut state, &fed);
        normalize(config, &layer.output_norm, &mut state);
    }
    Ok(state)
}

/// The input embeddings: each token's word, and its position in its own text.
fn look_up(weights: &Weights, texts: &[&[u32]]) -> Result<Vec<f32>> {
    let mut state = Vec::new();
    for text in texts {
        for (index, &token) in text.iter().enumerate() {
            let mut row = weights
                .word(token)
                .context("the tokenizer does not fit the model")?;
            let position = weights
                .position(index)
                .context("the text is too long for the model")?;

            add(&mut row, position);
            add(&mut row, weights.first_token_type());
            state.extend(row);
        }
    }
    Ok(state)
}

/// Multi-head self-attention, within each text of the batch. Each head works on its own columns.
fn attend(config: &Config, layer: &Layer, state: &[f32], texts: &[&[u32]]) -> Vec<f32> {
    let width = config.hidden_size;
    let head_width = width / config.num_attention_heads;
    let queries = project(&layer.query, state);
    let keys = project(&layer.key, state);
    let values = project(&layer.value, state);

    let mut drawn = vec![0.0; state.len()];
    let mut text_start = 0;
    for text in texts {
        let tokens = text.len();
        for head in 0..config.num_attention_heads {
            let start = text_start + head * head_width;
            let query = View::new(&queries[start..], tokens, head_width, width);
            let key = View::new(&keys[start..], tokens, head_width, width);
            let value = View::new(&values[start..], tokens, head_width, width);

            let shares = attention_shares(query, key);
            let shares = View::new(&shares, tokens, tokens, tokens);
            multiply_into(&mut drawn[start..], width, shares, value, 1.0);
        }
        text_start += tokens * width;
    }
    project(&layer.attention_output, &drawn)
}

/// The attention weights, as a square matrix. Every row adds up to 1.
fn attention_shares(query: View<'_>, key: View<'_>) -> Vec<f32> {
    let tokens = query.rows;
    let scale = (query.columns as f32).sqrt().recip();

    let mut shares = vec![0.0; tokens * tokens];
    multiply_into(&mut shares, tokens, query, key.transposed(), scale);
    for row in shares.chunks_mut(tokens) {
        softmax(row);
    }
    shares
}

fn feed_forward(layer: &Layer, state: &[f32]) -> Vec<f32> {
    let mut widened = project(&layer.widen, state);
    for x in &mut widened {
        *x = gelu(*x);
    }
    project(&layer.narrow, &widened)
}

/// `input · weightᵀ + bias`.
fn project(dense: &Affine, input: &[f32]) -> Vec<f32> {
    let output_width = dense.bias.len();
    let input_width = dense.weight.len() / output_width;
    let rows = input.len() / input_width;
    let input = View::new(input, rows, input_width, input_width);
    let weight = View::new(&dense.weight, output_width, input_width, input_width);

    let mut output = dense.bias.repeat(rows);
    multiply_into(&mut output, output_width, input, weight.transposed(), 1.0);
    output
}

/// Layer norm: brings each row to a mean of 0 and a variance of 1, then scales and shifts it.
fn normalize(config: &Config, norm: &Affine, state: &mut [f32]) {
    let width = config.hidden_size as f32;
    for row in state.chunks_mut(config.hidden_size) {
        let mean = row.iter().sum::<f32>() / width;
        let variance = row.iter().map(|x| (x - mean) * (x - mean)).sum::<f32>() / width;
        let scale = (variance + config.layer_norm_eps).sqrt().recip();

        for ((x, weight), bias) in row.iter_mut().zip(&norm.weight).zip(&norm.bias) {
            *x = (*x - mean) * scale * weight + bias;
        }
    }
}
