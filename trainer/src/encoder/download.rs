//! Fetches a model from the Hugging Face hub into the cache: all of it, or nothing.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use hcnn_pipeline::Progress;
use sha2::{Digest, Sha256};
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::folder::{self, CONFIG, MODULES, ModelFolder, POOLING, TOKENIZER, TRY_INSTEAD, WEIGHTS};
use crate::terminal::Terminal;

const PATIENCE: Duration = Duration::from_secs(60);

/// Loads the model `owner/name` from `cache`, downloading it first if it is not there.
pub fn load(name: &str, hub: &str, cache: &Path) -> Result<ModelFolder> {
    ensure!(
        is_model_name(name),
        "it is neither a folder nor a model's name of the form owner/name; {TRY_INSTEAD}"
    );
    let home = cache.join(name.replace('/', "--"));
    if home.exists() {
        return ModelFolder::load(&home)
            .with_context(|| format!("delete the cached copy in {}", home.display()));
    }

    let partial = fs::create_dir_all(cache)
        .and_then(|()| {
            tempfile::Builder::new()
                .prefix(".partial-")
                .tempdir_in(cache)
        })
        .with_context(|| super::cache::unwritable(cache))?;
    let download = Download {
        agent: agent(),
        hub: hub.trim_end_matches('/'),
        name,
        folder: partial.path(),
    };
    ensure!(
        download.fetch(CONFIG)?,
        "there is no such folder, and {hub} has no public model of that name; check the spelling"
    );
    download.fetch(MODULES)?;
    download.fetch(POOLING)?;
    folder::architecture(partial.path())?;
    for file in [TOKENIZER, WEIGHTS] {
        ensure!(download.fetch(file)?, "it has no {file}; {TRY_INSTEAD}");
    }
    let model = ModelFolder::load(partial.path())?;
    match fs::rename(partial.path(), &home) {
        // Another run may have finished the same download first.
        Err(error) if !home.exists() => Err(error).context(super::cache::unwritable(cache)),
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

fn agent() -> Agent {
    // rustls prefers aws-lc for its post-quantum key exchange, which public files do not need and
    // which would add a large C build.
    #[allow(deprecated)]
    let cryptography = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(cryptography));
    Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE))
        .build()
        .into()
}

struct Download<'a> {
    agent: Agent,
    hub: &'a str,
    name: &'a str,
    folder: &'a Path,
}

impl Download<'_> {
    /// Saves one file, and says whether the hub has it.
    fn fetch(&self, file: &str) -> Result<bool> {
        let Self { hub, name, .. } = self;
        let address = format!("{hub}/{name}/resolve/main/{file}");
        match self.agent.get(&address).call() {
            Ok(response) => self
                .save(file, response, self.promised_digest(&address))
                .with_context(|| format!("the download of {file} failed; try again"))
                .map(|()| true),
            // The hub answers 401 for a name that does not exist, to hide private models.
            Err(ureq::Error::StatusCode(401 | 403 | 404)) => Ok(false),
            Err(ureq::Error::StatusCode(status)) => {
                bail!("{hub} answered with status {status} for {file}; try again later")
            }
            Err(error) => Err(error).context(format!(
                "cannot reach {hub}; check the network, or give a folder that holds the model"
            )),
        }
    }

    /// The SHA-256 that the hub gives for a large file. It is read before any redirect, because
    /// the storage behind the hub tags files with another kind of hash.
    fn promised_digest(&self, address: &str) -> Option<String> {
        let request = self.agent.head(address).config().max_redirects(0).build();
        let response = request.call().ok()?;
        let headers = response.headers();
        let tag = headers.get("x-linked-etag").or(headers.get("etag"))?;
        let tag = tag.to_str().ok()?.trim_matches('"');
        (tag.len() == 64).then(|| tag.to_owned())
    }

    fn save(
        &self,
        file: &str,
        response: Response<Body>,
        promised_digest: Option<String>,
    ) -> Result<()> {
        let length = response.body().content_length();
        let task = format!("teacher: downloading {file}");
        let progress = Progress::new(&Terminal, &task, length.unwrap_or(0) as usize);

        let path = self.folder.join(file);
        fs::create_dir_all(path.parent().unwrap_or(self.folder))?;
        let mut output = File::create(&path)?;
        let mut body = response.into_body().into_reader();
        let mut digest = Sha256::new();
        let mut buffer = vec![0; 1 << 16];
        while let count @ 1.. = body.read(&mut buffer)? {
            output.write_all(&buffer[..count])?;
            digest.update(&buffer[..count]);
            progress.advance(count)?;
        }
        let digest = format!("{:x}", digest.finalize());
        ensure!(
            promised_digest.is_none_or(|promised| promised == digest),
            "its checksum is not the one that the hub promised"
        );
        Ok(output.sync_all()?)
    }
}
