//! Opens the teacher that the options name.

use std::fs::File;

use anyhow::Context;
use hcnn_pipeline::content::Content;
use hcnn_pipeline::learn::FitOptions;
use hcnn_pipeline::learn::teacher::{MeanOfVectors, Teacher, failed};
use hcnn_pipeline::{Observer, Result};

use crate::files;

/// The teachers that the workbench offers, each with what it is for.
pub const USUAL: [(&str, &str); 2] = [
    (
        "sentence-transformers/all-MiniLM-L6-v2",
        "For English (91 MB)",
    ),
    (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "For other languages (480 MB)",
    ),
];

/// A sentence-embedding model, by its name or its folder.
#[cfg_attr(not(feature = "teacher"), expect(unused_variables))]
pub fn model(name: &str, observer: &dyn Observer) -> Result<Box<dyn Teacher>> {
    #[cfg(feature = "teacher")]
    return Ok(Box::new(
        crate::encoder::Encoder::open(name, observer).map_err(failed)?,
    ));
    #[cfg(not(feature = "teacher"))]
    Err(failed(anyhow::anyhow!(
        "cannot run the teacher {name:?}: this trainer was built without the `teacher` \
        feature; build it again without --no-default-features, or use --vectors"
    )))
}

/// Of word vectors, only those that `content` may need are read.
pub fn open(
    options: &FitOptions,
    content: &Content,
    observer: &dyn Observer,
) -> Result<Option<Box<dyn Teacher>>> {
    Ok(match (&options.teacher, &options.vectors) {
        (Some(name), _) => Some(model(name, observer)?),
        (None, Some(path)) => {
            let name = files::name(path);
            let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
            Some(Box::new(MeanOfVectors::read(
                &name,
                file,
                &content.texts(),
            )?))
        }
        (None, None) => None,
    })
}
