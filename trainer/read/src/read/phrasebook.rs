//! Reads a phrasebook: topics, each with the ways in which people put it.

use serde::Deserialize;

use super::{ReadOptions, Source};
use crate::{Error, Result};

/// One line of a phrasebook. Other fields are for people.
#[derive(Clone, Debug, Deserialize)]
pub struct Topic {
    /// Its name.
    #[serde(default)]
    pub topic: String,
    /// As a keeper would head an entry.
    #[serde(default)]
    pub formal: Vec<String>,
    /// As visitors would type it.
    pub typed: Vec<String>,
    /// As a keeper might answer it.
    #[serde(default)]
    pub answers: Vec<String>,
}

/// Reads JSON Lines.
pub fn read(source: &Source) -> Result<Vec<Topic>> {
    let text = source.text(&ReadOptions::default())?;
    let topics = serde_json::Deserializer::from_str(&text).into_iter();
    topics.collect::<Result<_, _>>().map_err(|error| {
        Error::Input(format!(
            r#"{}: {error}; write each topic as {{"formal": [...], "typed": [...]}}"#,
            source.name()
        ))
    })
}
