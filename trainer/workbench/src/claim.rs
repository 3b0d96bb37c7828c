//! Holds the folder for one workbench, and keeps the computer's other users out of it.

use std::fs::{self, File};
use std::io::Write;
use std::net::SocketAddr;

use anyhow::{Context, Result, anyhow};
use hcnn_pipeline::message::plain;
use hcnn_project::files;

const LOCK: &str = ".trainer/lock";
const ADDRESS: &str = ".trainer/address";

pub struct Claim {
    _lock: File,
    /// Starts every path. It outlasts a restart, so that an open page and a bookmark go on working.
    pub token: String,
    /// A path that leads there once. Any user can read the command that starts a browser.
    pub ticket: String,
}

impl Claim {
    pub fn take() -> Result<Self> {
        let address = fs::read_to_string(ADDRESS).unwrap_or_default();
        let lock = files::try_lock(LOCK.as_ref())?.with_context(|| {
            format!(
                "this folder has a workbench already, at {}; use that, or stop it first",
                plain(&address)
            )
        })?;
        let is_token =
            |own: &&str| own.len() == 32 && own.bytes().all(|byte| byte.is_ascii_hexdigit());
        let last = address.split('/').find(is_token).filter(|_| is_private());
        Ok(Self {
            _lock: lock,
            token: last.map_or_else(random, |own| Ok(own.into()))?,
            ticket: random()?,
        })
    }

    /// Gives the address, and one that works once.
    pub fn announce(&self, socket: SocketAddr) -> Result<[String; 2]> {
        let addresses = [&self.token, &self.ticket].map(|own| format!("http://{socket}/{own}/"));
        _ = fs::remove_file(ADDRESS);
        let written = files::private()
            .open(ADDRESS)
            .and_then(|mut own| own.write_all(addresses[0].as_bytes()));
        written
            .map(|()| addresses)
            .with_context(|| format!("cannot write {ADDRESS}"))
    }
}

fn random() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| anyhow!("cannot get random bytes: {error}"))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// A copy of the folder, or a memory stick, may have let others read the token.
fn is_private() -> bool {
    #[cfg(unix)]
    return fs::metadata(ADDRESS)
        .is_ok_and(|own| std::os::unix::fs::MetadataExt::mode(&own) & 0o077 == 0);
    #[cfg(not(unix))]
    true
}
