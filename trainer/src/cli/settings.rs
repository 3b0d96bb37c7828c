//! Lays the command line over `trainer.toml`.

use std::path::PathBuf;

use anyhow::Result;
use hcnn_project::project::{Project, adds_to, overlay};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::bad_usage;
use crate::ReadOptions;
use crate::terminal::note;

/// The options that were `given` over those of `trainer.toml`, if together they pass `check`.
pub(super) fn checked<T: Serialize + DeserializeOwned>(
    given: &T,
    file: &T,
    check: impl Fn(&T) -> hcnn_pipeline::Result<()>,
) -> Result<T> {
    let merged = overlay(given, file)?;
    if let Err(error) = check(&merged) {
        check(given)?;
        return Err(bad_usage(format!("{}: {error}", Project::FILE)));
    }
    Ok(merged)
}

/// The folder's project, unless the command names its own files. Then it is empty, and a note says
/// so if `would_apply` finds that anything is lost.
pub(super) fn project_unless(
    names_files: bool,
    would_apply: impl FnOnce(&Project) -> bool,
) -> Result<Project> {
    if !names_files {
        return Project::load();
    }
    if Project::load().is_ok_and(|project| would_apply(&project)) {
        note(
            "the settings in trainer.toml are not used, as the command names its own input; leave that out to use them",
        );
    }
    Ok(Project::default())
}

/// The options for reading, and the flags that turn off those of `trainer.toml`.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct Reading {
    #[command(flatten)]
    pub(super) options: ReadOptions,
    /// Turn off trainer.toml's no-header
    #[arg(long, conflicts_with = "no_header", hide_short_help = true)]
    header: bool,
    /// Turn off trainer.toml's fill-down
    #[arg(long, conflicts_with = "fill_down", hide_short_help = true)]
    no_fill_down: bool,
}

impl Reading {
    pub(super) fn over(&self, file: &ReadOptions) -> Result<ReadOptions> {
        let mut options = checked(&self.options, file, ReadOptions::check)?;
        let mut given = self.options.clone();
        (given.fold, given.category, given.decline) = Default::default();
        for own in options.files.values_mut() {
            *own = overlay(&given, own)?;
        }
        options.no_header &= !self.header;
        options.fill_down &= !self.no_fill_down;
        Ok(options)
    }

    /// The project of these files or, if there are none, the folder's.
    pub(super) fn project(
        &self,
        data: &[PathBuf],
        passages: &Option<PathBuf>,
        would_apply: impl FnOnce(&Project) -> bool,
    ) -> Result<Project> {
        let names_files = !data.is_empty() || passages.is_some();
        let mut project = project_unless(names_files, |file| {
            adds_to(&self.options, &file.read)
                || passages.is_none() && file.passages.is_some()
                || would_apply(file)
        })?;
        if names_files {
            (project.data, project.passages) = (data.to_vec(), passages.clone());
        }
        project.read = self.over(&project.read)?;
        Ok(project)
    }
}
