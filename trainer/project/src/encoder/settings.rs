//! How a model asks to be used: its prompt, lower-casing, length and pooling.

use anyhow::{Context, Result, bail, ensure};
use hcnn_pipeline::{Level, Observer};
use serde_json::Value;

use super::bert::Pooling;
use super::files::{
    CARD, Files, INPUT, MODULES, POOLING, PROMPTS, TOKENIZER_CONFIG, TRY_INSTEAD, damaged,
    unsupported,
};

/// For a model that gives no length. Few were trained on more.
pub const USUAL_TOKENS: usize = 256;
/// Attention's memory grows with the square of the length.
const MOST_TOKENS: usize = 512;

/// The E5 models ask for their prompt only in these words of their card, which goes on to say that
/// it suits every task but a search for passages.
const E5_REQUEST: &str = r#"should start with "query: ""#;
const E5_PROMPT: &str = "query: ";

/// Each pooling mode, and the flag that older files set for it.
const POOLING_FLAGS: [(&str, &str); 6] = [
    ("cls", "pooling_mode_cls_token"),
    ("max", "pooling_mode_max_tokens"),
    ("mean", "pooling_mode_mean_tokens"),
    ("mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens"),
    ("weightedmean", "pooling_mode_weightedmean_tokens"),
    ("lasttoken", "pooling_mode_lasttoken"),
];

pub struct Settings {
    /// Goes before every text.
    pub prompt: String,
    pub pools_prompt: bool,
    pub lower_case: bool,
    pub most_tokens: usize,
    pub pooling: Pooling,
}

impl Settings {
    /// Refuses, by name, whatever we would not honour.
    pub fn new(files: &Files) -> Result<Self> {
        check_modules(&files.json(MODULES)?)?;
        let (input, pooling) = (files.json(INPUT)?, files.json(POOLING)?);
        // Newer versions of sentence-transformers keep the length with the tokeniser.
        let length = match input["max_seq_length"].as_f64() {
            None => files.json(TOKENIZER_CONFIG)?["model_max_length"].as_f64(),
            given => given,
        };
        let prompt = prompt(files)?;
        let settings = Self {
            pools_prompt: prompt.is_empty() || pooling["include_prompt"] != false,
            prompt,
            lower_case: input["do_lower_case"] == true,
            most_tokens: length.map_or(USUAL_TOKENS, |length| MOST_TOKENS.min(length as usize)),
            pooling: pooling_mode(&pooling)?,
        };
        // Versions of sentence-transformers differ on which token that means.
        ensure!(
            settings.pools_prompt || settings.pooling != Pooling::FirstToken,
            unsupported("it pools by cls, but its include_prompt is false".into())
        );
        Ok(settings)
    }

    /// What the tokeniser is given for `text`.
    pub fn prepare(&self, text: &str) -> String {
        let text = format!("{}{text}", self.prompt);
        match self.lower_case {
            true => text.to_lowercase(),
            false => text,
        }
    }

    /// Says what was assumed.
    pub fn tell(&self, files: &Files, observer: &dyn Observer) {
        if !self.prompt.is_empty() {
            let prompt = &self.prompt;
            let note = format!("the teacher reads {prompt:?} before each text, as its files ask");
            observer.tell(Level::Note, &note);
        }
        if !files.0.contains_key(POOLING) {
            let warning = format!(
                "the teacher has no {POOLING}, so it may not have been trained to compare \
                 sentences; the mean of its tokens is used. If it teaches badly, {TRY_INSTEAD}"
            );
            observer.tell(Level::Warning, &warning);
        }
    }
}

fn check_modules(modules: &Value) -> Result<()> {
    for module in modules.as_array().into_iter().flatten() {
        let kind = module["type"].as_str().unwrap_or_default();
        let kind = kind.rsplit('.').next().unwrap_or_default();
        let usual = match kind {
            "Transformer" => "",
            "Pooling" => "1_Pooling",
            "Normalize" => continue,
            _ => bail!(unsupported(format!("it has a {kind:?} module"))),
        };
        let path = module["path"].as_str().unwrap_or(usual);
        ensure!(
            path == usual,
            unsupported(format!("its {kind} module is in the folder {path:?}"))
        );
    }
    Ok(())
}

/// Questions are compared with questions, so all texts get one prompt.
fn prompt(files: &Files) -> Result<String> {
    let json = files.json(PROMPTS)?;
    let prompts = &json["prompts"];
    let declared = match json["default_prompt_name"].as_str() {
        Some(name) => (prompts[name].as_str())
            .with_context(|| format!("it has no prompt named {name:?}"))
            .with_context(|| damaged(PROMPTS))?,
        None => prompts["query"].as_str().unwrap_or_default(),
    };
    let asks = |card: &Vec<u8>| String::from_utf8_lossy(card).contains(E5_REQUEST);
    let is_e5 = declared.is_empty() && files.0.get(CARD).is_some_and(asks);
    Ok(if is_e5 { E5_PROMPT } else { declared }.to_owned())
}

fn pooling_mode(json: &Value) -> Result<Pooling> {
    let modes: Vec<&str> = match &json["pooling_mode"] {
        Value::String(mode) => vec![mode],
        Value::Array(modes) => modes.iter().filter_map(Value::as_str).collect(),
        _ => (POOLING_FLAGS.iter())
            .filter_map(|&(mode, flag)| (json[flag] == true).then_some(mode))
            .collect(),
    };
    Ok(match modes[..] {
        // sentence-transformers, too, takes the mean when a model does not say. Dividing by the
        // length's root gives the same direction.
        [] | ["mean" | "mean_sqrt_len_tokens"] => Pooling::Mean,
        ["cls"] => Pooling::FirstToken,
        ["max"] => Pooling::Max,
        _ => bail!(unsupported(format!(
            "it pools by {modes:?}, and not by just one of mean, cls and max"
        ))),
    })
}
