//! Tiny models of each family, with weights from a formula and the tensor names of transformers.

use std::collections::HashMap;

use candle_core::{Device, Tensor};
use serde_json::{Value, json};

use crate::encoder::files::{CONFIG, Files, TOKENIZER, WEIGHTS};

pub type Tensors = HashMap<String, Tensor>;

const WIDTH: usize = 8;
const INNER: usize = 16;

fn config(kind: &str) -> Value {
    match kind {
        "distilbert" => json!({
            "model_type": kind, "vocab_size": 6, "dim": WIDTH, "n_layers": 1, "n_heads": 2,
            "hidden_dim": INNER, "max_position_embeddings": 24,
        }),
        _ => json!({
            "model_type": kind, "vocab_size": 6, "hidden_size": WIDTH, "num_hidden_layers": 1,
            "num_attention_heads": 2, "intermediate_size": INNER, "max_position_embeddings": 24,
            "type_vocab_size": 2, "layer_norm_eps": 1e-5,
        }),
    }
}

pub fn tensors(kind: &str) -> Tensors {
    let mut tensors = Tensors::new();
    let mut add = |name: String, shape: &[usize]| {
        let seed: usize = name.bytes().map(usize::from).sum();
        let number = |index: usize| ((seed + index).pow(2) % 101) as f32 / 100.0 - 0.5;
        let numbers = (0..shape.iter().product()).map(number).collect();
        tensors.insert(
            name,
            Tensor::from_vec(numbers, shape, &Device::Cpu).unwrap(),
        );
    };
    add("embeddings.word_embeddings.weight".into(), &[6, WIDTH]);
    add("embeddings.position_embeddings.weight".into(), &[24, WIDTH]);
    add("embeddings.LayerNorm.weight".into(), &[WIDTH]);
    add("embeddings.LayerNorm.bias".into(), &[WIDTH]);
    let (layer, parts) = match kind {
        "distilbert" => (
            "transformer.layer.0",
            "attention.q_lin attention.k_lin attention.v_lin attention.out_lin sa_layer_norm \
             ffn.lin1 ffn.lin2 output_layer_norm",
        ),
        "mpnet" => {
            add("encoder.relative_attention_bias.weight".into(), &[32, 2]);
            (
                "encoder.layer.0",
                "attention.attn.q attention.attn.k attention.attn.v attention.attn.o \
                 attention.LayerNorm intermediate.dense output.dense output.LayerNorm",
            )
        }
        _ => {
            add(
                "embeddings.token_type_embeddings.weight".into(),
                &[2, WIDTH],
            );
            (
                "encoder.layer.0",
                "attention.self.query attention.self.key attention.self.value \
                 attention.output.dense attention.output.LayerNorm intermediate.dense \
                 output.dense output.LayerNorm",
            )
        }
    };
    let (square, norm) = (&[WIDTH, WIDTH][..], &[WIDTH][..]);
    let shapes = [square; 4].into_iter();
    let shapes = shapes.chain([norm, &[INNER, WIDTH], &[WIDTH, INNER], norm]);
    for (part, shape) in parts.split(' ').zip(shapes) {
        add(format!("{layer}.{part}.weight"), shape);
        add(format!("{layer}.{part}.bias"), &shape[..1]);
    }
    tensors
}

pub fn saved(tensors: &Tensors) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(WEIGHTS);
    candle_core::safetensors::save(tensors, &path).unwrap();
    std::fs::read(path).unwrap()
}

pub fn model(kind: &str) -> Files {
    let tokenizer = json!({
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 0], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {"[CLS]": 0, "[UNK]": 1, "[SEP]": 2, "open": 3, "##ing": 4, "park": 5},
        },
    });
    let mut files = Files::default();
    files.0.insert(CONFIG, config(kind).to_string().into());
    files.0.insert(TOKENIZER, tokenizer.to_string().into());
    files.0.insert(WEIGHTS, saved(&tensors(kind)));
    files
}

/// The tiny BERT, with these files added or replaced. A string is the file's text.
pub fn bert_with(changes: &[(&'static str, Value)]) -> Files {
    let mut files = model("bert");
    for (file, json) in changes {
        let text = json.as_str().map_or(json.to_string(), str::to_owned);
        files.0.insert(file, text.into());
    }
    files
}
