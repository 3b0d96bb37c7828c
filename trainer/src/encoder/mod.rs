//! Runs a sentence-transformers model: text in, a unit-length vector out.

mod bert;
mod cache;
mod download;
mod folder;

#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use hcnn_pipeline::learn::teacher::{Piece, Teacher};
use hcnn_pipeline::{Observer, Progress};
use rayon::prelude::*;
use tokenizers::Tokenizer;

use crate::teacher::failed;

use bert::Bert;
use cache::EmbeddingCache;
use folder::ModelFolder;

/// Enough rows for the matrix products to run at full speed, and few enough to stay in cache.
const TOKENS_PER_BATCH: usize = 384;
/// The most work that an interrupted run loses.
const BATCHES_PER_SAVE: usize = 64;

/// A sentence-embedding model whose outputs are cached on disk.
pub struct Encoder {
    tokenizer: Tokenizer,
    bert: Bert,
    cache: EmbeddingCache,
}

/// A text with the teacher's tokens for it.
type Tokenised<'a> = (&'a str, Vec<u32>);

impl Encoder {
    /// Opens a folder, or a model named `owner/name`, which is downloaded the first time.
    ///
    /// `HCNN_CACHE_DIR` moves the cache, and `HF_ENDPOINT` names a mirror of the hub.
    pub fn open(name_or_folder: &str) -> Result<Self> {
        let cache = env::var_os("HCNN_CACHE_DIR")
            .filter(|folder| !folder.is_empty())
            .map(PathBuf::from)
            .or_else(|| Some(dirs::cache_dir()?.join("hcnn")))
            .context("found no folder for the teacher's cache; set HCNN_CACHE_DIR")?;
        let hub = env::var("HF_ENDPOINT").ok().filter(|hub| !hub.is_empty());
        let hub = hub.as_deref().unwrap_or("https://huggingface.co");
        Self::open_with(name_or_folder, hub, &cache)
            .with_context(|| format!("cannot use the teacher {name_or_folder:?}"))
    }

    fn open_with(name_or_folder: &str, hub: &str, cache: &Path) -> Result<Self> {
        let model = if Path::new(name_or_folder).exists() {
            ModelFolder::load(Path::new(name_or_folder))?
        } else {
            download::load(name_or_folder, hub, &cache.join("models"))?
        };
        let embeddings = cache.join("embeddings-v1").join(model.fingerprint);
        Ok(Self {
            cache: EmbeddingCache::open(embeddings, model.bert.dimensions())?,
            tokenizer: model.tokenizer,
            bert: model.bert,
        })
    }

    /// A text's vector does not depend on the other texts, the threads or the cache.
    fn embed_all(&self, texts: &[&str], observer: &dyn Observer) -> Result<Vec<Vec<f32>>> {
        let mut known = self.cache.find(texts)?;
        let mut missing = texts.to_vec();
        missing.retain(|text| !known.contains_key(text));
        missing.sort_unstable();
        missing.dedup();

        let batches = self.batches(&missing)?;
        let tokens = |batch: &Vec<Tokenised>| batch.len() * batch[0].1.len();
        let task = format!("teacher: reading {} new texts", missing.len());
        let progress = Progress::new(observer, &task, batches.iter().map(tokens).sum());
        for group in batches.chunks(BATCHES_PER_SAVE) {
            let embedded = group.par_iter().map(|batch| {
                let ids: Vec<&[u32]> = batch.iter().map(|(_, ids)| ids.as_slice()).collect();
                let vectors = self.bert.embed(&ids)?;
                progress.advance(tokens(batch))?;
                Ok(batch.iter().map(|text| text.0).zip(vectors).collect())
            });
            let embedded: Vec<Vec<_>> = embedded.collect::<Result<_>>()?;
            known.extend(self.cache.store(embedded.concat())?);
        }
        Ok(texts
            .iter()
            .map(|text| cache::widen(&known[text]))
            .collect())
    }

    /// Groups texts of equal length, so that none needs padding.
    fn batches<'a>(&self, texts: &[&'a str]) -> Result<Vec<Vec<Tokenised<'a>>>> {
        let mut by_length = BTreeMap::<usize, Vec<Tokenised>>::new();
        for &text in texts {
            let encoding = self.tokenizer.encode_fast(text, true).map_err(Error::msg)?;
            let ids = encoding.get_ids().to_vec();
            by_length.entry(ids.len()).or_default().push((text, ids));
        }
        let batches = by_length
            .iter()
            .flat_map(|(&length, texts)| texts.chunks(TOKENS_PER_BATCH.div_ceil(length.max(1))));
        Ok(batches.map(<[_]>::to_vec).collect())
    }
}

impl Teacher for Encoder {
    fn dimensions(&self) -> usize {
        self.bert.dimensions()
    }

    fn vocabulary(&self) -> hcnn_pipeline::Result<Vec<Piece>> {
        vocabulary::pieces(&self.tokenizer).map_err(failed)
    }

    fn embed(
        &self,
        texts: &[&str],
        observer: &dyn Observer,
    ) -> hcnn_pipeline::Result<Vec<Vec<f32>>> {
        self.embed_all(texts, observer).map_err(failed)
    }
}
