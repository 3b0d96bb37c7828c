//! The published model, and the earlier ones that can take its place again.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use hcnn::Model;
use hcnn_pipeline::Silent;
use hcnn_pipeline::deliver::{archive, web};
use hcnn_pipeline::learn::Checkpoint;
use hcnn_pipeline::measure::{Profile, Snapshot, offered};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::project::Project;
use crate::{files, site};

/// The published model, in the project's folder and in each version's.
pub const MODEL: &str = "model.hcnn";
pub const CHECKPOINT: &str = "model.ckpt";
pub const SITE: &str = "site.zip";
pub const EDITION: &str = "edition.json";

/// Where `trainer export --format web` writes, unless told otherwise.
const EXPORTED_SITE: &str = "site";

const FOLDER: &str = ".trainer/versions";
const MAX_VERSIONS: usize = 30;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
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
    checkpoint_digest: Option<String>,
    /// `None` for a model that `trainer export` wrote.
    pub site_digest: Option<String>,
}

impl Version {
    pub fn path(&self, file: &str) -> PathBuf {
        Path::new(FOLDER).join(self.number.to_string()).join(file)
    }

    /// One of its files, if it has that, and only as it was kept.
    pub fn file(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let digest = match name {
            MODEL => Some(&self.model_digest),
            SITE => self.site_digest.as_ref(),
            _ => self.checkpoint_digest.as_ref(),
        };
        files::check_inside(&self.path(name))?;
        let bytes = files::read_if_any(&self.path(name))?;
        let is_whole = match (digest, &bytes) {
            (None, Some(bytes)) if name == CHECKPOINT => Checkpoint::from_bytes(bytes).is_ok(),
            _ => digest.cloned() == bytes.as_deref().map(files::digest),
        };
        ensure!(
            is_whole,
            "the {name} of version {} is damaged or missing; choose another version",
            self.number
        );
        Ok(bytes)
    }

    pub fn edition(&self) -> Option<Snapshot> {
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
    pub const INDEX: &str = ".trainer/versions/versions.json";

    pub fn read() -> Result<Self> {
        let index =
            files::read_if_any(Self::INDEX.as_ref())?.map(|bytes| serde_json::from_slice(&bytes));
        let damaged = || format!("{} is damaged; delete it to start afresh", Self::INDEX);
        Ok(index.transpose().with_context(damaged)?.unwrap_or_default())
    }

    /// Keeps any other trainer from publishing in this folder, for as long as the file is held.
    pub fn lock() -> Result<File> {
        let lock = files::try_lock(&Path::new(FOLDER).join("lock"))?;
        lock.context("another trainer is publishing in this folder; wait for it")
    }

    /// The published model, and then every other that is kept whole.
    pub fn models(&self) -> Vec<Vec<u8>> {
        let first = published().ok().flatten();
        let kept = self
            .all
            .iter()
            .rev()
            .filter_map(|own| own.file(MODEL).ok()?);
        first
            .clone()
            .into_iter()
            .chain(kept.filter(|own| Some(own) != first.as_ref()))
            .collect()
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
        let digest = |name| {
            others
                .iter()
                .find(|own| own.0 == name)
                .map(|own| files::digest(own.1))
        };
        let mut version = Version {
            number: self.all.last().map_or(1, |last| last.number + 1),
            time: SystemTime::UNIX_EPOCH
                .elapsed()
                .map_or(0, |own| own.as_secs()),
            note: note.trim().into(),
            profile: Profile::new(blob)?,
            model_digest: files::digest(blob),
            checkpoint_digest: digest(CHECKPOINT),
            site_digest: digest(SITE),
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
            let checkpoint =
                files::read_if_any(CHECKPOINT.as_ref())?.filter(|own| is_source(own, &blob));
            let others = Vec::from_iter(checkpoint.iter().map(|own| (CHECKPOINT, &own[..])));
            self.add("found in the folder", &blob, &others)?;
        }
        Ok(())
    }

    /// Makes a version the published one: its model, its checkpoint, and its site if one was exported.
    pub fn choose(&mut self, number: u32) -> Result<()> {
        let version = self.get(number)?;
        let (blob, checkpoint) = (
            version.file(MODEL)?.unwrap_or_default(),
            version.file(CHECKPOINT)?,
        );
        let (archive, folder) = (version.file(SITE)?, Path::new(EXPORTED_SITE));
        if fs::read(folder.join(web::PAGE)).is_ok_and(|own| own.starts_with(web::MARK.as_bytes())) {
            let gather = || site::gather(".".as_ref(), &Project::load()?.screen, &blob, &Silent);
            site::write(
                folder,
                &archive.map_or_else(gather, |own| archive::unzip(&own))?,
            )?;
        }
        match checkpoint {
            Some(checkpoint) => files::replace(CHECKPOINT.as_ref(), &checkpoint)?,
            // Or `export` would bring another version's answers back. `fit` makes it again.
            None => _ = fs::remove_file(CHECKPOINT),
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
        files::replace(Self::INDEX.as_ref(), &serde_json::to_vec_pretty(self)?)
    }
}

/// Whether the folder's `checkpoint` has the answers of its `blob`.
fn is_source(checkpoint: &[u8], blob: &[u8]) -> bool {
    let (Ok(checkpoint), Ok(model)) = (Checkpoint::from_bytes(checkpoint), Model::from_bytes(blob))
    else {
        return false;
    };
    let (content, answers) = (&checkpoint.content, offered(&model));
    content.answers.len() == model.answer_count()
        && content
            .answers
            .iter()
            .zip(answers)
            .all(|(own, (label, text))| {
                own.label == label
                    && (own.shown() == text || content.script.table_of(label).is_some())
            })
}

/// The folder's model, unless it has none that core accepts.
pub fn published() -> Result<Option<Vec<u8>>> {
    let blob = files::read_if_any(MODEL.as_ref())?;
    Ok(blob.filter(|blob| Model::from_bytes(blob).is_ok()))
}
