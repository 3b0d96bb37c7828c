//! Loads a model from the files that sentence-transformers saves.

use std::fs;
use std::path::Path;

use anyhow::{Context, Error, Result, bail, ensure};
use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokenizers::{Tokenizer, TruncationParams};

use super::bert::{Bert, Config, Pooling};

pub const CONFIG: &str = "config.json";
pub const MODULES: &str = "modules.json";
pub const POOLING: &str = "1_Pooling/config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";

/// The advice that ends every complaint about a model's kind.
pub const TRY_INSTEAD: &str = "try sentence-transformers/all-MiniLM-L6-v2 for English, or \
                               sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// Attention's cost grows with the square of the length, and few models were trained on more.
const MOST_TOKENS: usize = 256;

pub struct ModelFolder {
    pub tokenizer: Tokenizer,
    pub bert: Bert,
    /// Changes whenever the model's outputs may.
    pub fingerprint: String,
}

impl ModelFolder {
    pub fn load(folder: &Path) -> Result<Self> {
        ensure!(folder.is_dir(), "it is a file; give the model's folder");
        let (config, pooling) = architecture(folder)?;
        let tokenizer = read(folder, TOKENIZER)?;
        let weights = read(folder, WEIGHTS)?;
        let fingerprint = Sha256::new()
            .chain_update(read(folder, CONFIG)?)
            .chain_update([pooling as u8])
            .chain_update(&tokenizer)
            .chain_update(&weights)
            .finalize();

        let bert = VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu)
            .map_err(Error::from)
            .and_then(|weights| Bert::load(&weights, &config, pooling))
            .with_context(|| damaged(WEIGHTS))?;
        let mut tokenizer = Tokenizer::from_bytes(tokenizer)
            .map_err(Error::msg)
            .with_context(|| damaged(TOKENIZER))?;
        let truncation = TruncationParams {
            max_length: config.max_position_embeddings.min(MOST_TOKENS),
            ..TruncationParams::default()
        };
        tokenizer.with_padding(None);
        tokenizer
            .with_truncation(Some(truncation))
            .map_err(Error::msg)?;
        Ok(Self {
            tokenizer,
            bert,
            fingerprint: format!("{fingerprint:.32x}"),
        })
    }
}

/// Reads the small files that say whether this is a model that we can run.
pub fn architecture(folder: &Path) -> Result<(Config, Pooling)> {
    let config = json(folder, CONFIG)?;
    for (setting, supported, default) in [
        ("model_type", "bert", "unnamed"),
        ("hidden_act", "gelu", "gelu"),
        ("position_embedding_type", "absolute", "absolute"),
    ] {
        let found = config[setting].as_str().unwrap_or(default);
        ensure!(
            found == supported,
            "unsupported architecture: its {setting} is {found:?}, and only {supported:?} is \
             supported; {TRY_INSTEAD}"
        );
    }
    if folder.join(MODULES).exists() {
        for module in json(folder, MODULES)?.as_array().into_iter().flatten() {
            let kind = module["type"].as_str().unwrap_or_default();
            let kind = kind.rsplit('.').next().unwrap_or_default();
            ensure!(
                ["Transformer", "Pooling", "Normalize"].contains(&kind),
                "unsupported architecture: it has a {kind:?} module; {TRY_INSTEAD}"
            );
        }
    }
    let config = Config::deserialize(config).with_context(|| damaged(CONFIG))?;
    Ok((config, pooling(folder)?))
}

fn pooling(folder: &Path) -> Result<Pooling> {
    // sentence-transformers, too, takes the mean when a model does not say.
    if !folder.join(POOLING).exists() {
        return Ok(Pooling::Mean);
    }
    let settings = json(folder, POOLING)?;
    let chosen =
        |flag: &str, mode: &str| settings[flag] == true || settings["pooling_mode"] == mode;
    match (
        chosen("pooling_mode_mean_tokens", "mean"),
        chosen("pooling_mode_cls_token", "cls"),
    ) {
        (true, false) => Ok(Pooling::Mean),
        (false, true) => Ok(Pooling::FirstToken),
        _ => bail!("unsupported architecture: it pools by neither mean nor CLS; {TRY_INSTEAD}"),
    }
}

fn read(folder: &Path, file: &str) -> Result<Vec<u8>> {
    fs::read(folder.join(file)).with_context(|| {
        format!("cannot read {file}; a teacher needs {CONFIG}, {TOKENIZER} and {WEIGHTS}")
    })
}

fn json(folder: &Path, file: &str) -> Result<Value> {
    serde_json::from_slice(&read(folder, file)?).with_context(|| damaged(file))
}

fn damaged(file: &str) -> String {
    format!("{file} is damaged or belongs to another model; download it again")
}
