//! A model's tokeniser and network, joined as its settings ask.

use anyhow::{Context, Error, Result, ensure};
use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use hcnn_pipeline::Observer;
use sha2::{Digest, Sha256};
use tokenizers::{Tokenizer, TruncationParams};

use super::bert::Bert;
use super::family::Config;
use super::files::{CONFIG, Files, TOKENIZER, WEIGHTS, damaged, unsupported};
use super::settings::{Settings, USUAL_TOKENS};

pub struct Model {
    pub tokenizer: Tokenizer,
    pub bert: Bert,
    settings: Settings,
    /// The leading tokens that pooling leaves out.
    unpooled: usize,
    /// Changes whenever the model's outputs may.
    pub fingerprint: String,
}

impl Model {
    /// Reads the small files that say whether this is a model that we can run.
    pub fn describe(files: &Files) -> Result<(Config, Settings)> {
        files.required(CONFIG)?;
        Ok((Config::new(&files.json(CONFIG)?)?, Settings::new(files)?))
    }

    pub fn load(files: &Files, observer: &dyn Observer) -> Result<Self> {
        let (config, mut settings) = Self::describe(files)?;
        settings.most_tokens = settings.most_tokens.min(config.most_tokens());

        let mut tokenizer = Tokenizer::from_bytes(files.required(TOKENIZER)?)
            .map_err(Error::msg)
            .with_context(|| damaged(TOKENIZER))?;
        tokenizer.with_padding(None);
        tokenizer.with_truncation(None).map_err(Error::msg)?;
        let empty = tokenizer.encode(settings.prepare(""), true);
        let empty = empty.map_err(Error::msg)?;
        let max_length = settings.most_tokens;
        ensure!(
            empty.len() < max_length,
            unsupported(format!(
                "its length of {max_length} tokens leaves no room for a text"
            ))
        );
        let truncation = TruncationParams {
            max_length,
            ..TruncationParams::default()
        };
        (tokenizer.with_truncation(Some(truncation))).map_err(Error::msg)?;
        let closing = usize::from(empty.get_special_tokens_mask().last() == Some(&1));
        let unpooled = match settings.pools_prompt {
            true => 0,
            false => empty.len() - closing,
        };

        let weights = files.required(WEIGHTS)?;
        let bert = VarBuilder::from_slice_safetensors(weights, DType::F32, &Device::Cpu)
            .map_err(Error::from)
            .and_then(|weights| Bert::load(&weights, &config))
            .with_context(|| damaged(WEIGHTS))?;
        settings.tell(files, observer);
        Ok(Self {
            fingerprint: fingerprint(files, &config, &settings)?,
            tokenizer,
            bert,
            settings,
            unpooled,
        })
    }

    pub fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        let encoding = (self.tokenizer).encode_fast(self.settings.prepare(text), true);
        Ok(encoding.map_err(Error::msg)?.get_ids().to_vec())
    }

    /// A unit-length vector for each text. All must have the same number of tokens.
    pub fn embed(&self, texts: &[&[u32]]) -> Result<Vec<Vec<f32>>> {
        self.bert.embed(texts, self.settings.pooling, self.unpooled)
    }
}

fn fingerprint(files: &Files, config: &Config, settings: &Settings) -> Result<String> {
    let mut hash = Sha256::new()
        .chain_update(files.required(CONFIG)?)
        .chain_update([settings.pooling as u8])
        .chain_update(files.required(TOKENIZER)?)
        .chain_update(files.required(WEIGHTS)?);
    // The usual settings add nothing, so that outputs cached by earlier releases are still found.
    let reading = (&*settings.prompt, settings.lower_case, settings.most_tokens);
    if reading != ("", false, config.most_tokens().min(USUAL_TOKENS)) {
        hash.update(serde_json::to_vec(&(reading, settings.pools_prompt))?);
    }
    Ok(format!("{:.32x}", hash.finalize()))
}
