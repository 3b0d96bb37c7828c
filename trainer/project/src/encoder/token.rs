//! Finds the user's token for the hub, where the hub's own client looks for it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use ureq::http::HeaderValue;

use crate::http::Environment;

/// The `Authorization` header, if the user has a token.
pub fn authorization(environment: &Environment) -> Result<Option<HeaderValue>> {
    let in_variable = environment.first(&["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"]);
    let in_variable = in_variable.map(|(name, token)| (name, token.to_owned()));
    let in_file = || {
        Some((
            "the token file",
            fs::read_to_string(path(environment)?).ok()?,
        ))
    };
    let found = in_variable.or_else(in_file);
    let Some((source, token)) = found.filter(|(_, token)| !token.trim().is_empty()) else {
        return Ok(None);
    };
    let mut header = HeaderValue::from_str(&format!("Bearer {}", token.trim()))
        .with_context(|| format!("{source} holds characters that no token has; copy it again"))?;
    header.set_sensitive(true);
    Ok(Some(header))
}

fn path(environment: &Environment) -> Option<PathBuf> {
    let under = |name, rest: &str| Some(PathBuf::from(environment.get(name)?).join(rest));
    (environment.get("HF_TOKEN_PATH").map(PathBuf::from))
        .or_else(|| under("HF_HOME", "token"))
        .or_else(|| under("XDG_CACHE_HOME", "huggingface/token"))
        .or_else(|| under("HOME", ".cache/huggingface/token"))
        .or_else(|| under("USERPROFILE", ".cache/huggingface/token"))
}
