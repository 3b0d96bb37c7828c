//! What a blob holds and what it needs.

use std::fmt;

use hcnn::format::{
    Answers, Body, Calibration, Calibrator, Choices, CompressedText, Details, Dialogue, Embeddings,
    ExactQuestions, FloatArithmetic, Index, Info, KeyWords, Latin, Network, Padding, Passages,
    Precision, Recursive, Reranking, ScoredRows, ScreenSettings, SmallTalk, Stems, Tag, Timetable,
    Triggers, VectorTable, Vocabulary, WideFilters,
};
use hcnn::{Model, Part};
use serde::Serialize;

use crate::blob::{compressed_bytes, section, section_sizes};
use crate::message::{counted, plain};
use crate::{Result, Size};

// Each covers the `Model`, the `Engine` and the deepest call that loads or answers, on a 32-bit
// chip. The emulator tests hold every board's measurement under it.
const STACK_BYTES: usize = 3072;
const CONVERSATION_STACK_BYTES: usize = 3712;
/// For a passage model that builds trees, or that tokenises its passages.
const DEEP_PASSAGE_STACK_BYTES: usize = 3712;
/// On top of any of those, to try two questions in one apart.
const SMALL_TALK_STACK_BYTES: usize = 256;

/// These take a few bytes or none, and show in the other rows.
const UNLISTED: [Tag; 5] = [
    Latin::TAG,
    Padding::TAG,
    Reranking::TAG,
    FloatArithmetic::TAG,
    ScoredRows::TAG,
];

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
    /// What it scores in, as `--arithmetic` spells it. An index alone adds up integers.
    pub arithmetic: &'static str,
    /// `None` for a model with no network.
    pub network: Option<NetworkDescription>,
    /// `None` for a model of fixed answers.
    pub passages: Option<PassagesDescription>,
    /// The parts of the engine that it needs, by the names of their Cargo features.
    pub parts: Vec<&'static str>,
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
    /// The filters that span all dimensions.
    pub wide_filters: u16,
    /// hs.
    pub word_window: u16,
    /// ht, or `None` with no sentence convolution.
    pub sentence_window: Option<usize>,
    /// How many of the index's best answers it scores, or `None` for all.
    pub reranks: Option<usize>,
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

fn sized((tag, bytes): (Tag, usize)) -> SectionSize {
    let name = match tag {
        Info::TAG => "info".into(),
        Answers::TAG => "answers".into(),
        Calibration::TAG => "calibration".into(),
        Calibrator::TAG => "calibrator".into(),
        Details::TAG => "details".into(),
        WideFilters::TAG => "wide filters".into(),
        Vocabulary::TAG => "vocabulary".into(),
        Network::TAG => "network".into(),
        Index::TAG => "index".into(),
        Passages::TAG => "headings".into(),
        Stems::TAG => "stems".into(),
        Recursive::TAG => "recursive".into(),
        Embeddings::TAG => "meaning".into(),
        KeyWords::TAG => "key words".into(),
        Choices::TAG => "choices".into(),
        ExactQuestions::TAG => "exact matches".into(),
        Dialogue::TAG => "conversation".into(),
        SmallTalk::TAG => "small talk".into(),
        ScreenSettings::TAG => "screen".into(),
        Timetable::TAG => "timetable".into(),
        Triggers::TAG => "triggers".into(),
        other => other.to_string(),
    };
    SectionSize { name, bytes }
}

impl Description {
    /// Describes a blob that core accepts.
    pub fn new(blob: &[u8]) -> Result<Self> {
        let model = Model::from_bytes(blob)?;
        let network = section::<Network<'_>>(blob).map(|network| {
            let (words, sentences) = (network.words, network.sentences);
            let rows = words.vectors.len().checked_div(words.row_bytes());
            NetworkDescription {
                weights: spelt(words.precision),
                words: rows.unwrap_or(0),
                dimensions: words.dimensions,
                filters: words.filters,
                wide_filters: section::<WideFilters<'_>>(blob).map_or(0, |own| own.layer.rows),
                word_window: words.window,
                sentence_window: sentences.convolution().map(|layer| layer.taps.len() / 4),
                reranks: section::<Reranking>(blob).map(|_| Reranking::ANSWERS),
            }
        });
        let table = |VectorTable { vectors, .. }| TableDescription {
            weights: spelt(vectors.precision),
            words: vectors.rows,
            dimensions: vectors.columns,
        };
        let passages = section::<Passages<'_>>(blob).map(|passages| PassagesDescription {
            candidates: passages.candidates,
            recursive: section::<Recursive<'_>>(blob).map(|network| table(network.leaves)),
            meaning: section::<Embeddings<'_>>(blob).map(|meaning| table(meaning.words)),
        });
        let stack = match (&passages, section::<Dialogue<'_>>(blob)) {
            (Some(own), _) if own.recursive.is_some() || section::<Stems<'_>>(blob).is_none() => {
                DEEP_PASSAGE_STACK_BYTES
            }
            (_, Some(_)) => CONVERSATION_STACK_BYTES,
            (_, None) => STACK_BYTES,
        };
        let stack = stack + section::<SmallTalk<'_>>(blob).map_or(0, |_| SMALL_TALK_STACK_BYTES);
        let sizes = section_sizes(blob)?.into_iter();
        let sizes = sizes.filter(|(tag, _)| !UNLISTED.contains(tag) && *tag != CompressedText::TAG);
        let compressed = compressed_bytes(blob)?;
        let sizes =
            sizes.map(|(tag, own)| (tag, own + usize::from(tag == Answers::TAG) * compressed));
        Ok(Self {
            format_version: model.format_version(),
            content_version: model.content_version().into(),
            size_bytes: model.size(),
            workspace_bytes: 4 * model.workspace_words(),
            ram_bytes: 4 * model.workspace_words() + stack,
            answers: model.answer_count(),
            threshold: model.threshold(),
            arithmetic: if passages.is_some() || model.parts().any(|part| part == Part::F32) {
                "f32"
            } else {
                "fixed"
            },
            network,
            passages,
            parts: model
                .parts()
                .map(Part::name)
                .chain(section::<SmallTalk<'_>>(blob).map(|_| "small-talk"))
                .chain(section::<Timetable<'_>>(blob).map(|_| "clock"))
                .collect(),
            sections: sizes.map(sized).collect(),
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
            let table = |name: &str, table: &Option<TableDescription>| {
                table.as_ref().map_or(String::new(), |table| {
                    let (words, d) = (counted(table.words.into(), "word"), table.dimensions);
                    format!("; {name} of {words} at {}, d {d}", table.weights)
                })
            };
            let tables = table("recursive network", &passages.recursive)
                + &table("meaning", &passages.meaning);
            let picks = passages.candidates;
            let first_stage = match passages.meaning.is_some() && self.format_version >= 2 {
                true => "BM25 and meaning pick",
                false => "BM25 picks",
            };
            row("passages", format!("{first_stage} {picks}{tables}"))?;
        }
        if let Some(network) = &self.network {
            let (d, k, hs) = (network.dimensions, network.filters, network.word_window);
            let ht = (network.sentence_window).map_or(String::new(), |ht| format!(", ht {ht}"));
            let wide = Some(network.wide_filters)
                .filter(|&own| own > 0)
                .map_or(String::new(), |own| format!(" and {own} wide"));
            let words = format!("{} at {}", counted(network.words, "word"), network.weights);
            let reranks = (network.reranks).map_or(String::new(), |n| format!("; reranks {n}"));
            row(
                "network",
                format!("{words}; d {d}, k {k}{wide}, hs {hs}{ht}{reranks}"),
            )?;
            row("arithmetic", self.arithmetic.into())?;
        }
        let size = Size(self.size_bytes);
        row("size", format!("{size} ({} bytes)", size.0))?;
        for SectionSize { name, bytes } in &self.sections {
            row(&format!("  {name}"), Size(*bytes).to_string())?;
        }
        row("engine parts", self.parts.join(","))?;
        row("RAM", format!("{}, stack included", Size(self.ram_bytes)))?;
        let size = Size(self.workspace_bytes);
        row("  workspace", format!("{size} ({} words)", size.0 / 4))
    }
}
