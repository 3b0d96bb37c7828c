//! Brings a model from the hub into the cache: all of it, or nothing but a part to resume from.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hcnn_pipeline::{Error, Level, Observer};

use super::cache::unwritable;
use super::files::{CONFIG, Files, SETTINGS, TOKENIZER, TRY_INSTEAD, WEIGHTS};
use super::hub::Hub;
use super::model::Model;

/// Marks a folder for which all of [`SETTINGS`] were asked for. Earlier releases fetched fewer.
pub const HAS_SETTINGS: &str = ".has-settings";

/// Loads the model `owner/name` from `cache`, downloading it first if it is not there.
pub fn load(name: &str, hub: Hub, cache: &Path, observer: &dyn Observer) -> Result<Model> {
    ensure!(
        is_model_name(name),
        "it is neither a folder nor a model's name of the form owner/name; {TRY_INSTEAD}"
    );
    let folder = name.replace('/', "--");
    let home = cache.join(&folder);
    if home.exists() {
        if !home.join(HAS_SETTINGS).exists()
            && let Err(error) = add_settings(name, &hub.impatient(), &home)
        {
            ensure!(!observer.is_cancelled(), Error::Cancelled);
            let note = format!(
                "the cached teacher is used as it is, without any prompt or length that it may \
                 ask for: {error}"
            );
            observer.tell(Level::Note, &note);
        }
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
    let mut files = fetch_settings(name, &hub)?;
    files.0.insert(CONFIG, config);
    Model::describe(&files)?;
    for file in [TOKENIZER, WEIGHTS] {
        let part = cache.join(format!("{folder}--{file}.part"));
        let bytes = hub.fetch(name, file, Some(&part))?;
        let bytes = bytes.with_context(|| format!("it has no {file}; {TRY_INSTEAD}"))?;
        files.0.insert(file, bytes);
    }
    let model = Model::load(&files, observer)?;

    files.0.insert(HAS_SETTINGS, Vec::new());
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

fn fetch_settings(name: &str, hub: &Hub) -> Result<Files> {
    let mut files = Files::default();
    for file in SETTINGS {
        let bytes = hub.fetch(name, file, None)?;
        files.0.extend(bytes.map(|bytes| (file, bytes)));
    }
    Ok(files)
}

/// Completes an earlier release's folder, which other runs may be reading.
fn add_settings(name: &str, hub: &Hub, home: &Path) -> Result<()> {
    // A mirror that lacks the model, or a network's sign-in page, must not pass for its settings.
    let config = hub.fetch(name, CONFIG, None)?;
    let mut files = fetch_settings(name, hub)?;
    (files.0).insert(CONFIG, config.context("the hub does not have it now")?);
    Model::describe(&files)?;
    for (file, bytes) in files.0 {
        let path = home.join(file);
        if !path.exists() {
            fs::create_dir_all(path.parent().unwrap_or(home))?;
            crate::files::replace(&path, &bytes)?;
        }
    }
    crate::files::replace(&home.join(HAS_SETTINGS), &[])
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
