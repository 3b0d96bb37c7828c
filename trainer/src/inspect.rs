//! What a blob holds and what it needs.

use std::fmt;

use anyhow::Result;
use hcnn::Model;
use hcnn::format::{
    Answers, Body, Calibration, Header, Index, Info, Meaning, Network, Passages, Recursive, Tag,
    Vocabulary,
};
use serde::Serialize;

use crate::blob::{section, section_sizes};
use crate::device::ram_bytes;
use crate::passages;
use crate::size::Size;
use crate::terminal::{counted, plain};

/// What `inspect` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// The blob's format.
    pub format_version: u16,
    /// The owner's name for this edition.
    pub content_version: String,
    /// The blob's length.
    pub size_bytes: usize,
    /// The workspace that an engine needs.
    pub workspace_bytes: usize,
    /// The workspace, the engine's state and its stack together.
    pub ram_bytes: usize,
    /// The number of answers.
    pub answers: usize,
    /// The least confidence that is answered.
    pub threshold: f32,
    /// `None` for a model with no network.
    pub network: Option<NetworkDescription>,
    /// `None` for a model of fixed answers.
    pub passages: Option<passages::Description>,
    /// In the blob's order.
    pub sections: Vec<SectionSize>,
}

/// The network's sizes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NetworkDescription {
    /// The word vectors' precision, as `--weights` spells it.
    pub weights: String,
    /// The words or pieces that have a vector.
    pub words: usize,
    /// d.
    pub dimensions: u16,
    /// k.
    pub filters: u16,
    /// hs.
    pub word_window: u16,
    /// ht, or `None` with no sentence convolution.
    pub sentence_window: Option<usize>,
}

/// One section's share of the blob.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SectionSize {
    /// What it holds.
    pub name: String,
    /// Its body's length.
    pub bytes: usize,
}

fn name_of(tag: Tag) -> String {
    match tag {
        Info::TAG => "info".into(),
        Answers::TAG => "answers".into(),
        Calibration::TAG => "calibration".into(),
        Vocabulary::TAG => "vocabulary".into(),
        Network::TAG => "network".into(),
        Index::TAG => "index".into(),
        Passages::TAG => "headings".into(),
        Recursive::TAG => "recursive".into(),
        Meaning::TAG => "meaning".into(),
        other => other.to_string(),
    }
}

impl Description {
    /// Describes a blob that core accepts.
    pub fn new(blob: &[u8]) -> Result<Self> {
        let model = Model::from_bytes(blob)?;
        let network = section::<Network<'_>>(blob).map(
            |Network {
                 words, sentences, ..
             }| {
                NetworkDescription {
                    weights: format!("{:?}", words.precision).to_lowercase(),
                    words: words
                        .vectors
                        .len()
                        .checked_div(words.row_bytes())
                        .unwrap_or(0),
                    dimensions: words.dimensions,
                    filters: words.filters,
                    word_window: words.window,
                    sentence_window: sentences.convolution().map(|layer| layer.taps.len() / 4),
                }
            },
        );
        let sizes = section_sizes(blob)?.into_iter();
        Ok(Self {
            format_version: Header::parse(blob)?.version,
            content_version: model.content_version().into(),
            size_bytes: model.size(),
            workspace_bytes: 4 * model.workspace_words(),
            ram_bytes: ram_bytes(blob)?,
            answers: model.answer_count(),
            threshold: model.threshold(),
            network,
            passages: passages::Description::new(blob),
            sections: sizes
                .map(|(tag, bytes)| SectionSize {
                    name: name_of(tag),
                    bytes,
                })
                .collect(),
        })
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut row = |name: &str, value: String| writeln!(f, "{name:<17}{value}");
        row("content version", plain(&self.content_version))?;
        row("format", self.format_version.to_string())?;
        row("answers", self.answers.to_string())?;
        row("threshold", self.threshold.to_string())?;
        if let Some(passages) = &self.passages {
            row("passages", passages.to_string())?;
        }
        if let Some(network) = &self.network {
            let NetworkDescription {
                weights,
                words,
                dimensions,
                filters,
                word_window,
                ..
            } = network;
            let ht = network
                .sentence_window
                .map_or(String::new(), |ht| format!(", ht {ht}"));
            let shape = format!("d {dimensions}, k {filters}, hs {word_window}{ht}");
            row(
                "network",
                format!("{} at {weights}; {shape}", counted(*words, "word")),
            )?;
        }
        row(
            "size",
            format!("{} ({} bytes)", Size(self.size_bytes), self.size_bytes),
        )?;
        for section in &self.sections {
            row(
                &format!("  {}", section.name),
                Size(section.bytes).to_string(),
            )?;
        }
        row("RAM", format!("{}, stack included", Size(self.ram_bytes)))?;
        let words = self.workspace_bytes / 4;
        row(
            "  workspace",
            format!("{} ({words} words)", Size(self.workspace_bytes)),
        )
    }
}
