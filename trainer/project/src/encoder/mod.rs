//! Runs a sentence-transformers model: text in, a unit-length vector out.

mod bert;
mod cache;
mod download;
mod family;
mod files;
mod hub;
mod model;
mod part;
mod settings;
#[cfg(test)]
mod tests;
mod token;
mod vocabulary;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use hcnn_pipeline::learn::teacher::failed;
use hcnn_pipeline::learn::teacher::{Piece, Teacher};
use hcnn_pipeline::{Observer, Progress};
use rayon::prelude::*;

use crate::http::Environment;

use cache::EmbeddingCache;
use files::Files;
use hub::Hub;
use model::Model;

/// Enough rows for the matrix products to run at full speed, and few enough to stay in cache.
const TOKENS_PER_BATCH: usize = 384;
/// The most work that an interrupted run loses.
const BATCHES_PER_SAVE: usize = 64;
/// The wait before a download is first tried again.
const FIRST_PAUSE: Duration = Duration::from_secs(1);

/// A sentence-embedding model whose outputs are cached on disk.
pub struct Encoder {
    model: Model,
    cache: EmbeddingCache,
}

/// A text with the teacher's tokens for it.
type Tokenised<'a> = (&'a str, Vec<u32>);

impl Encoder {
    /// Opens a folder, or a model named `owner/name`, which is downloaded the first time.
    pub fn open(name_or_folder: &str, observer: &dyn Observer) -> Result<Self> {
        // Unlike the hub's settings, a folder's name need not be Unicode.
        let cache = std::env::var_os("HCNN_CACHE_DIR")
            .filter(|folder| !folder.is_empty())
            .map(PathBuf::from)
            .or_else(|| Some(dirs::cache_dir()?.join("hcnn")))
            .context("found no folder for the teacher's cache; set HCNN_CACHE_DIR")?;
        let environment = Environment::read();
        let hub = Hub::new(&environment, FIRST_PAUSE, observer);
        Self::open_with(name_or_folder, hub, &cache, observer)
            .with_context(|| format!("cannot use the teacher {name_or_folder:?}"))
    }

    fn open_with(
        name_or_folder: &str,
        hub: Hub,
        cache: &Path,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let model = if Path::new(name_or_folder).exists() {
            Model::load(&Files::read(Path::new(name_or_folder))?, observer)?
        } else {
            download::load(name_or_folder, hub, &cache.join("models"), observer)?
        };
        let embeddings = cache.join("embeddings-v1").join(&model.fingerprint);
        Ok(Self {
            cache: EmbeddingCache::open(embeddings, model.bert.dimensions())?,
            model,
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
                let vectors = self.model.embed(&ids)?;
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
            let ids = self.model.tokens(text)?;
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
        self.model.bert.dimensions()
    }

    fn vocabulary(&self) -> hcnn_pipeline::Result<Vec<Piece>> {
        vocabulary::pieces(&self.model.tokenizer).map_err(failed)
    }

    fn embed(
        &self,
        texts: &[&str],
        observer: &dyn Observer,
    ) -> hcnn_pipeline::Result<Vec<Vec<f32>>> {
        self.embed_all(texts, observer).map_err(failed)
    }
}
