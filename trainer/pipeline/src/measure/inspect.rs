//! What a blob holds and what it needs.

use std::fmt;

use hcnn::Model;
use hcnn::format::{
    Answers, Body, Calibration, Header, Index, Info, Meaning, Network, Passages, Precision,
    Recursive, Tag, VectorTable, Vocabulary,
};
use serde::Serialize;

use crate::blob::{section, section_sizes};
use crate::message::{counted, plain};
use crate::{Result, Size};

// Each covers the `Model`, the `Engine` and the deepest call that loads or answers, on a 32-bit
// chip. The emulator tests hold every board's measurement under it.
const STACK_BYTES: usize = 2112;
const PASSAGE_STACK_BYTES: usize = 5120;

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
    pub passages: Option<PassagesDescription>,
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

/// A passage model's sizes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PassagesDescription {
    /// The paper's N.
    candidates: u8,
    recursive: Option<TableDescription>,
    meaning: Option<TableDescription>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct TableDescription {
    weights: String,
    words: u16,
    dimensions: u16,
}

fn spelt(precision: Precision) -> String {
    format!("{precision:?}").to_lowercase()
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
                    weights: spelt(words.precision),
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
        let table = |VectorTable { vectors, .. }| TableDescription {
            weights: spelt(vectors.precision),
            words: vectors.rows,
            dimensions: vectors.columns,
        };
        let passages = section::<Passages<'_>>(blob).map(|passages| PassagesDescription {
            candidates: passages.candidates,
            recursive: section::<Recursive<'_>>(blob).map(|network| table(network.leaves)),
            meaning: section::<Meaning<'_>>(blob).map(|meaning| table(meaning.words)),
        });
        let stack = passages
            .as_ref()
            .map_or(STACK_BYTES, |_| PASSAGE_STACK_BYTES);
        let sizes = section_sizes(blob)?.into_iter();
        Ok(Self {
            format_version: Header::parse(blob)?.version,
            content_version: model.content_version().into(),
            size_bytes: model.size(),
            workspace_bytes: 4 * model.workspace_words(),
            ram_bytes: 4 * model.workspace_words() + stack,
            answers: model.answer_count(),
            threshold: model.threshold(),
            network,
            passages,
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
            let mut said = format!("BM25 picks {}", passages.candidates);
            for (name, table) in [
                ("recursive network", &passages.recursive),
                ("meaning", &passages.meaning),
            ] {
                if let Some(table) = table {
                    let words = counted(table.words.into(), "word");
                    said += &format!(
                        "; {name} of {words} at {}, d {}",
                        table.weights, table.dimensions
                    );
                }
            }
            row("passages", said)?;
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
