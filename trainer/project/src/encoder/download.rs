//! Brings a model from the hub into the cache: all of it, or nothing but a part to resume from.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hcnn_pipeline::Observer;

use super::cache::unwritable;
use super::files::{CONFIG, Files, SETTINGS, TOKENIZER, TRY_INSTEAD, WEIGHTS};
use super::hub::Hub;
use super::model::Model;

/// Loads the model `owner/name` from `cache`, downloading it first if it is not there.
pub fn load(name: &str, hub: Hub, cache: &Path, observer: &dyn Observer) -> Result<Model> {
    ensure!(
        is_model_name(name),
        "it is neither a folder nor a model's name of the form owner/name; {TRY_INSTEAD}"
    );
    let folder = name.replace('/', "--");
    let home = cache.join(&folder);
    if home.exists() {
        return (Files::read(&home).and_then(|files| Model::load(&files, observer)))
            .with_context(|| format!("delete the cached copy in {}", home.display()));
    }

    fs::create_dir_all(cache).with_context(|| unwritable(cache))?;
    let Some(config) = hub.fetch(name, CONFIG, None)? else {
        bail!(
            "there is no such folder, and {} has no model of that name (status 404); check the \
             spelling",
            hub.name()?
        );
    };
    let mut files = Files([(CONFIG, config)].into());
    for file in SETTINGS {
        let bytes = hub.fetch(name, file, None)?;
        files.0.extend(bytes.map(|bytes| (file, bytes)));
    }
    Model::describe(&files)?;
    for file in [TOKENIZER, WEIGHTS] {
        let part = cache.join(format!("{folder}--{file}.part"));
        let bytes = hub.fetch(name, file, Some(&part))?;
        let bytes = bytes.with_context(|| format!("it has no {file}; {TRY_INSTEAD}"))?;
        files.0.insert(file, bytes);
    }
    let model = Model::load(&files, observer)?;

    let draft = tempfile::Builder::new()
        .prefix(".partial-")
        .tempdir_in(cache);
    let saved = draft.and_then(|draft| {
        files.write(draft.path())?;
        fs::rename(draft.path(), &home)
    });
    match saved {
        // Another run may have finished the same download first.
        Err(error) if !home.exists() => Err(error).context(unwritable(cache)),
        _ => Ok(model),
    }
}

fn is_model_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split_once('/')
        .is_some_and(|(owner, model)| is_part(owner) && is_part(model))
}
