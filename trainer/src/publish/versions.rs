//! The published model, and the earlier ones that can take its place again.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use hcnn_pipeline::measure::{Edition, Profile};
use serde::{Deserialize, Serialize};

use crate::files;

/// The published model, in the project's folder and in each version's.
pub const MODEL: &str = "model.hcnn";
pub const CHECKPOINT: &str = "model.ckpt";
pub const SITE: &str = "site.zip";
pub const EDITION: &str = "edition.json";

const FOLDER: &str = ".trainer/versions";
const INDEX: &str = "versions.json";
const MAX_VERSIONS: usize = 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Version {
    /// From 1, and never used twice.
    pub number: u32,
    /// When it was published, in seconds since 1970.
    pub time: u64,
    /// What the keeper said of it.
    pub note: String,
    #[serde(flatten)]
    pub profile: Profile,
    model_digest: String,
    /// `None` for a model that `trainer export` wrote.
    pub site_digest: Option<String>,
}

impl Version {
    pub fn path(&self, file: &str) -> PathBuf {
        Path::new(FOLDER).join(self.number.to_string()).join(file)
    }

    pub fn edition(&self) -> Option<Edition> {
        serde_json::from_slice(&fs::read(self.path(EDITION)).ok()?).ok()
    }

    pub fn is(&self, blob: &[u8], site: &[u8]) -> bool {
        self.model_digest == files::digest(blob) && self.site_digest == Some(files::digest(site))
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Versions {
    /// The oldest first.
    pub all: Vec<Version>,
    /// The one that was last published or restored.
    chosen: u32,
}

impl Versions {
    pub fn read() -> Result<Self> {
        let path = Path::new(FOLDER).join(INDEX);
        let index = files::read_if_any(&path)?.map(|bytes| serde_json::from_slice(&bytes));
        let damaged = || {
            format!(
                "{} is damaged; delete it to start afresh",
                files::name(&path)
            )
        };
        Ok(index.transpose().with_context(damaged)?.unwrap_or_default())
    }

    /// Keeps any other trainer from publishing in this folder, for as long as the file is held.
    pub fn lock() -> Result<File> {
        let path = Path::new(FOLDER).join("lock");
        files::make_folder_of(&path)?;
        let file = File::create(&path).with_context(|| format!("cannot write {FOLDER}"))?;
        let is_taken = matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        ensure!(
            !is_taken,
            "another trainer is publishing in this folder; wait for it"
        );
        Ok(file)
    }

    /// The version whose model is `blob`.
    pub fn of(&self, blob: &[u8]) -> Option<&Version> {
        let digest = files::digest(blob);
        let own = self.all.iter().filter(|own| own.model_digest == digest);
        own.max_by_key(|own| own.number == self.chosen)
    }

    pub fn get(&self, number: u32) -> Result<&Version> {
        let found = self.all.iter().find(|own| own.number == number);
        found.with_context(|| {
            format!("no version {number} is kept; `trainer publish --list` shows those that are")
        })
    }

    /// Keeps `blob` as a new version, with the `others` of its files, and gives its number.
    pub fn add(&mut self, note: &str, blob: &[u8], others: &[(&str, &[u8])]) -> Result<u32> {
        let site = others.iter().find(|own| own.0 == SITE);
        let mut version = Version {
            number: self.all.last().map_or(1, |last| last.number + 1),
            time: SystemTime::UNIX_EPOCH
                .elapsed()
                .map_or(0, |own| own.as_secs()),
            note: note.trim().into(),
            profile: Profile::new(blob)?,
            model_digest: files::digest(blob),
            site_digest: site.map(|own| files::digest(own.1)),
        };
        while version.path("").exists() {
            version.number += 1;
        }
        files::make_folder_of(&version.path(MODEL))?;
        for (name, bytes) in others.iter().chain([&(MODEL, blob)]) {
            files::replace(&version.path(name), bytes)?;
        }
        let number = version.number;
        self.all.push(version);
        self.save().map(|()| number)
    }

    /// Keeps a published model that is no version yet, so that nothing replaces its only copy.
    pub fn keep_published(&mut self) -> Result<()> {
        if let Some(blob) = published()?.filter(|blob| self.of(blob).is_none()) {
            self.add("found in the folder", &blob, &[])?;
        }
        Ok(())
    }

    /// Makes a version the published one.
    pub fn choose(&mut self, number: u32) -> Result<()> {
        let version = self.get(number)?;
        let blob = files::read_model(&version.path(MODEL))?;
        if let Some(checkpoint) = files::read_if_any(&version.path(CHECKPOINT))? {
            files::replace(CHECKPOINT.as_ref(), &checkpoint)?;
        }
        files::replace(MODEL.as_ref(), &blob)?;
        self.chosen = number;
        let excess = self.all.len().saturating_sub(MAX_VERSIONS);
        let old: Vec<_> = self
            .all
            .extract_if(..excess, |own| own.number != number)
            .collect();
        self.save()?;
        for version in old {
            let _ = fs::remove_dir_all(version.path(""));
        }
        Ok(())
    }

    /// Puts an earlier version back. The sheets stay as they are.
    pub fn restore(number: u32) -> Result<()> {
        let _lock = Self::lock()?;
        let mut versions = Self::read()?;
        versions.get(number)?;
        versions.keep_published()?;
        versions.choose(number)
    }

    fn save(&self) -> Result<()> {
        files::replace(
            &Path::new(FOLDER).join(INDEX),
            &serde_json::to_vec_pretty(self)?,
        )
    }
}

/// The folder's model, unless it has none that core accepts.
pub fn published() -> Result<Option<Vec<u8>>> {
    let blob = files::read_if_any(MODEL.as_ref())?;
    Ok(blob.filter(|blob| hcnn::Model::from_bytes(blob).is_ok()))
}
