//! Each family's arithmetic, and the settings that a model may ask for.

use std::collections::HashSet;

use hcnn_pipeline::Silent;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::mock_hub::{MockHub, NAME};
use super::{Notes, tiny};
use crate::encoder::files::{
    CARD, CONFIG, Files, INPUT, MODULES, POOLING, PROMPTS, TOKENIZER, TOKENIZER_CONFIG, WEIGHTS,
};
use crate::encoder::model::Model;
use crate::encoder::vocabulary;

const TEXT: &str = "opening park open parking park park opening open open parking";

fn load(files: &Files) -> Model {
    Model::load(files, &Silent).unwrap()
}

fn embed(files: &Files) -> Vec<f32> {
    let model = load(files);
    let tokens = model.tokens(TEXT).unwrap();
    model.embed(&[&tokens]).unwrap().remove(0)
}

/// The expected numbers begin the output of a separate forward pass, in f64, written from the
/// equations in transformers and sentence-transformers.
fn assert_begins(files: &Files, expected: [f32; 3]) {
    let found = embed(files);
    let is_close = found
        .iter()
        .zip(expected)
        .all(|(a, b)| (a - b).abs() < 1e-5);
    assert!(is_close, "{found:?} for {expected:?}");
}

#[test]
fn each_family_gives_the_reference_output_under_any_of_its_names() {
    for (kind, prefix, expected) in [
        ("bert", "bert", [-0.47448, 0.17603, 0.16510]),
        ("roberta", "roberta", [-0.47240, 0.17806, 0.16471]),
        ("xlm-roberta", "roberta", [-0.47240, 0.17806, 0.16471]),
        ("mpnet", "mpnet", [-0.65864, 0.28175, 0.44741]),
        ("distilbert", "distilbert", [0.18646, -0.06650, -0.47131]),
    ] {
        let mut files = tiny::model(kind);
        assert_begins(&files, expected);

        let renamed = tiny::tensors(kind).into_iter().map(|(name, tensor)| {
            let name = name.replace("LayerNorm.weight", "LayerNorm.gamma");
            let name = name.replace("LayerNorm.bias", "LayerNorm.beta");
            (format!("{prefix}.{name}"), tensor)
        });
        files.0.insert(WEIGHTS, tiny::saved(&renamed.collect()));
        assert_begins(&files, expected);
    }
}

#[test]
fn each_pooling_gives_the_reference_output() {
    let prompts = json!({"prompts": {"query": "park open "}});
    for (pooling, expected) in [
        (
            json!({"pooling_mode_mean_tokens": true}),
            [-0.47103, 0.17816, 0.16007],
        ),
        (
            json!({"pooling_mode": ["mean_sqrt_len_tokens"]}),
            [-0.47103, 0.17816, 0.16007],
        ),
        (
            json!({"pooling_mode_cls_token": true}),
            [-0.50543, 0.12980, 0.09944],
        ),
        (json!({"pooling_mode": "max"}), [-0.38330, 0.19623, 0.26815]),
        (
            json!({"include_prompt": false}),
            [-0.46808, 0.18031, 0.16952],
        ),
    ] {
        let files = tiny::bert_with(&[(PROMPTS, prompts.clone()), (POOLING, pooling)]);
        assert_begins(&files, expected);
    }
}

#[test]
fn prompts_case_and_length_decide_the_tokens_and_the_fingerprint() {
    let prompts = json!({"query": "open ", "document": "opening ", "like": "park "});
    let default = json!({"prompts": prompts, "default_prompt_name": "like"});
    let card = json!(r#"# Each input text should start with "query: " or "passage: "."#);
    let mut fingerprints = HashSet::new();
    for (file, json, expected) in [
        (PROMPTS, json!({"prompts": {}}), &[0, 1, 5, 4, 2][..]),
        (PROMPTS, json!({"prompts": prompts}), &[0, 3, 1, 5, 4, 2]),
        (PROMPTS, default, &[0, 5, 1, 5, 4, 2]),
        (CARD, card, &[0, 1, 1, 1, 5, 4, 2]),
        (INPUT, json!({"do_lower_case": true}), &[0, 3, 5, 4, 2]),
        (INPUT, json!({"max_seq_length": 4}), &[0, 1, 5, 2]),
        (TOKENIZER_CONFIG, json!({"model_max_length": 3}), &[0, 1, 2]),
    ] {
        let model = load(&tiny::bert_with(&[(file, json)]));
        assert_eq!(model.tokens("OPEN parking").unwrap(), expected, "{file}");
        assert!(fingerprints.insert(model.fingerprint));
    }
}

#[test]
fn a_text_is_cut_to_the_positions_that_the_network_has() {
    for (kind, length) in [("bert", 24), ("mpnet", 22), ("xlm-roberta", 22)] {
        let mut files = tiny::model(kind);
        (files.0).insert(TOKENIZER_CONFIG, br#"{"model_max_length": 1e30}"#.into());
        let model = load(&files);
        let tokens = model.tokens(&"park ".repeat(50)).unwrap();
        assert_eq!(tokens.len(), length);
        model.embed(&[&tokens]).unwrap();
    }
}

#[test]
fn the_usual_settings_keep_the_first_releases_fingerprint() {
    let input = json!({"max_seq_length": 256, "do_lower_case": false});
    let files = tiny::bert_with(&[(INPUT, input)]);
    let [config, tokenizer, weights] = [CONFIG, TOKENIZER, WEIGHTS].map(|file| &files.0[file][..]);
    let digest = Sha256::digest([config, &[0], tokenizer, weights].concat());
    assert_eq!(load(&files).fingerprint, format!("{digest:.32x}"));
}

#[test]
fn the_user_hears_of_a_prompt_and_of_a_model_with_no_pooling() {
    let told = |changes: &[(&'static str, Value)]| {
        let notes = Notes::default();
        Model::load(&tiny::bert_with(changes), &notes).unwrap();
        notes.all()
    };
    assert_eq!(told(&[(POOLING, json!({"pooling_mode": "mean"}))]), "");
    assert!(told(&[]).contains("may not have been trained to compare"));
    assert!(told(&[(PROMPTS, json!({"prompts": {"query": "q: "}}))]).contains("\"q: \""));
}

#[test]
fn an_unsupported_model_is_refused_by_name_before_its_weights_are_fetched() {
    let dense = json!([{"type": "sentence_transformers.models.Dense"}]);
    let moved = json!([{"type": "Pooling", "path": "2_Pooling"}]);
    let relu = json!({"model_type": "distilbert", "activation": "relu"});
    let two = json!({"pooling_mode_mean_tokens": true, "pooling_mode_max_tokens": true});
    for (file, json, message) in [
        (CONFIG, json!({"model_type": "t5"}), "is \"t5\""),
        (CONFIG, relu, "activation is \"relu\""),
        (CONFIG, json!({"model_type": "bert"}), "no vocab_size"),
        (MODULES, dense, "a \"Dense\" module"),
        (MODULES, moved, "\"2_Pooling\""),
        (POOLING, json!({"pooling_mode": "lasttoken"}), "lasttoken"),
        (POOLING, two, "[\"max\", \"mean\"]"),
        (PROMPTS, json!({"default_prompt_name": "q"}), "named \"q\""),
    ] {
        let hub = MockHub::serving(tiny::bert_with(&[(file, json)]));
        hub.refuses(NAME, message);
        assert!(!hub.state().requests.concat().contains(WEIGHTS));
    }
    let cramped = tiny::bert_with(&[(INPUT, json!({"max_seq_length": 1}))]);
    MockHub::serving(cramped).refuses(NAME, "leaves no room");
}

#[test]
fn the_vocabulary_lists_pieces_without_their_marks() {
    let bytes = json!({
        "decoder": {"type": "ByteLevel", "add_prefix_space": true, "trim_offsets": true},
        "model": {
            "type": "BPE", "merges": [],
            "vocab": {"<s>": 0, "Ġopen": 1, "ing": 2, "ĠcafÃ©": 3, "Ã": 4, "Ġ": 5},
        },
    });
    let unigram = json!({"model": {
        "type": "Unigram", "unk_id": 0,
        "vocab": [["<unk>", 0.0], ["▁café", -3.0], ["ing", -2.0], ["▁open", -1.0]],
    }});
    for (changes, last) in [
        (&[][..], "park"),
        (&[(TOKENIZER, bytes)], "café"),
        (&[(TOKENIZER, unigram)], "café"),
    ] {
        let pieces = vocabulary::pieces(&load(&tiny::bert_with(changes)).tokenizer).unwrap();
        let pieces: Vec<_> = pieces.iter().map(|p| (&*p.text, p.continues)).collect();
        assert_eq!(pieces, [("open", false), ("ing", true), (last, false)]);
    }
}
