//! A signing key's file, and the clock that numbers what it signs.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, anyhow, bail};
use hcnn_pipeline::deliver::signing::SigningKey;

use crate::files;
use crate::project::Project;

/// Makes a key in a new file, which on Unix only its owner can read.
pub fn create_key(path: &Path) -> Result<SigningKey> {
    let mut seed = [0; 32];
    getrandom::fill(&mut seed).map_err(|error| anyhow!("cannot get random bytes: {error}"))?;
    let key = SigningKey::from_seed(seed)?;
    let written = files::private().open(path).and_then(|mut file| {
        file.write_all(key.to_pem().as_bytes())?;
        file.sync_all()
    });
    let name = files::name(path);
    match written {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => bail!(
            "{name} exists, and devices may depend on it; write to another file, or add --show to see its public key"
        ),
        written => written.with_context(|| format!("cannot write {name}"))?,
    }
    Ok(key)
}

pub fn read_key(path: &Path) -> Result<SigningKey> {
    let name = files::name(path);
    let bytes = fs::read(path).with_context(|| format!("cannot read the signing key {name}"))?;
    SigningKey::from_pem(&String::from_utf8_lossy(&bytes)).context(name)
}

/// The key at `path`, or else the one that the folder's `trainer.toml` names.
pub fn chosen_key(path: Option<&Path>) -> Result<SigningKey> {
    match path {
        Some(path) => read_key(path),
        None => read_key(&Project::load()?.signing_key.context(
            "no signing key is named; put signing-key = \"signing-key.pem\" at the top of trainer.toml, or add --key",
        )?),
    }
}

/// The usual sequence number: the seconds since 1970, so that whatever is signed later is newer.
pub fn sequence_now() -> Result<u64> {
    let time = SystemTime::now().duration_since(UNIX_EPOCH);
    Ok(time.context("this computer's clock is wrong")?.as_secs())
}
