//! Fits, with the teacher and the base that the pipeline cannot open by itself.

use std::path::Path;

use anyhow::Result;
use hcnn_pipeline::content::Content;
use hcnn_pipeline::learn::{self, Checkpoint, FitOptions};
use hcnn_pipeline::read::Dataset;
use hcnn_pipeline::read::passages::Passage;
use hcnn_pipeline::{Observer, suggest};

use crate::project::Project;
use crate::{clock, files, sources, teacher};

/// Fits with the teacher that `options` names.
pub fn fit(
    manual: Option<&[Passage]>,
    data: &Dataset,
    dev: Option<&Dataset>,
    options: &FitOptions,
    observer: &dyn Observer,
) -> hcnn_pipeline::Result<Checkpoint> {
    let mut content = Content::new(manual, data, dev, observer)?;
    content.script.today = content.needs_clock().then(clock::today);
    if let Some(sheet) = &data.suggested {
        content.suggested = suggest::examples(&content, sheet, observer);
    }
    options.check(content.kind(), !content.unlabelled.is_empty())?;
    let teacher = teacher::open(options, &content, observer)?;
    let base = options
        .base_file()
        .map(|path| files::read_base(path))
        .transpose()?;
    learn::fit(
        content,
        options,
        teacher.as_deref(),
        base.as_ref(),
        observer,
    )
}

impl Project {
    /// Reads and fits, for a checkpoint at `output`. `has_file` counts `trainer.toml` as a source.
    pub fn fit_all(
        &self,
        has_file: bool,
        output: &Path,
        observer: &dyn Observer,
    ) -> Result<Checkpoint> {
        self.read.check()?;
        let own_file = has_file.then_some(Path::new(Self::FILE));
        let sources = sources::fingerprints(self.inputs().chain(own_file), output);
        let (manual, data, dev) = self.read_all(observer)?;
        let mut fitted = fit(manual.as_deref(), &data, dev.as_ref(), &self.fit, observer)?;
        fitted.sources = sources;
        Ok(fitted)
    }
}
