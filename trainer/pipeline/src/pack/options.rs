//! What a user can choose about a blob.

use hcnn::format::{self, Precision};
use serde::{Deserialize, Serialize};

use super::screen::ScreenOptions;
use super::{Board, BoardSpec};
use crate::content::Kind;
use crate::{Error, Result, Size, require};

/// How the network's weights are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Weights {
    F32,
    Int8,
    Int4,
    Int2,
}

impl From<Weights> for Precision {
    fn from(weights: Weights) -> Self {
        match weights {
            Weights::F32 => Self::F32,
            Weights::Int8 => Self::Int8,
            Weights::Int4 => Self::Int4,
            Weights::Int2 => Self::Int2,
        }
    }
}

/// What the network is run in. Every machine gives a blob the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Arithmetic {
    /// Floating point, whatever precision the weights are stored in
    F32,
    /// Integers, which are much quicker on a chip with no FPU
    Fixed,
}

/// How the answers' text is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TextStorage {
    /// In about half the bytes, for a program that holds a conversation
    Compressed,
    /// As it is, for any program
    Plain,
}

/// One of the two parts of a default model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Part {
    /// HCNN-E, which matches by meaning
    Network,
    /// Words, pairs of words and runs of letters, which match by spelling
    Index,
}

/// How readily a model answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Caution {
    /// More answers, and more of them wrong
    Low,
    /// An answer when it is more likely right than wrong
    Normal,
    /// Choices unless it is fairly sure
    High,
}

/// How to export: command-line options, and the `[export]` table of `trainer.toml`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(rename_all = "kebab-case", default, deny_unknown_fields)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The most accurate model within this size, answers' text included [default: about
    /// 383KiB from a base, or else the smallest that loses nothing measurable]
    #[arg(long, value_name = "SIZE")]
    pub max_size: Option<Size>,
    /// Stay within this board's flash and RAM, as --max-size does
    #[arg(long)]
    pub board: Option<Board>,
    /// A board of your own, which counts unless `board` names another
    #[arg(skip)]
    pub own_board: Option<BoardSpec>,
    /// The network's precision [default: chosen by measurement]
    #[arg(long)]
    pub weights: Option<Weights>,
    /// What the network is run in [default: f32, or fixed for a board with no FPU]
    #[arg(long)]
    pub arithmetic: Option<Arithmetic>,
    /// Keep the answers' ids and leave out their text, for firmware that keeps its own
    #[arg(long)]
    pub labels_only: bool,
    /// How to store the answers' text [default: compressed if that saves 8KiB, but plain for C]
    #[arg(long, value_name = "STORAGE")]
    pub text: Option<TextStorage>,
    /// The least confidence that is answered, from 0 to 1 [default: set by --caution]
    #[arg(long, value_name = "CONFIDENCE", value_parser = parse_threshold)]
    pub threshold: Option<f32>,
    /// How sure the model must be to answer, or to offer choices [default: normal]
    #[arg(long)]
    pub caution: Option<Caution>,
    /// What to show above choices [default: "Did you mean:"]
    #[arg(long, value_name = "TEXT")]
    pub choice_text: Option<String>,
    /// What to show when the model declines [default: "Sorry, I don't know."]
    #[arg(long, value_name = "TEXT")]
    pub decline_text: Option<String>,
    /// Your name for this model, which the device reports [default: a checksum of the model]
    #[arg(long, value_name = "TEXT")]
    pub content_version: Option<String>,
    /// Export one part alone, to see what it contributes
    #[arg(long, value_name = "PART")]
    pub only: Option<Part>,
    /// What a screen on the chip shows: the `[screen]` table
    #[arg(skip)]
    #[serde(skip)]
    pub screen: ScreenOptions,
}

/// Reads a threshold from the command line.
pub fn parse_threshold(text: &str) -> Result<f32, String> {
    let threshold = text
        .parse()
        .ok()
        .filter(|threshold| (0.0..=1.0).contains(threshold));
    threshold.ok_or_else(|| "write a number from 0 to 1, like 0.4".into())
}

/// The most bytes in a content version, so that a device can report it in one line.
const MAX_CONTENT_VERSION: usize = 64;

impl ExportOptions {
    /// The board that the model must fit.
    #[doc(hidden)]
    pub fn board_spec(&self) -> Option<BoardSpec> {
        (self.board.map(Board::spec)).or_else(|| self.own_board.clone())
    }

    /// Whether the firmware can use small talk and a screen's words. The host must answer as the chip does.
    pub(super) fn takes_extras(&self) -> bool {
        self.board != Some(Board::Microbit)
    }

    /// What the blob's network is run in.
    pub(super) fn arithmetic(&self) -> format::Arithmetic {
        let has_fpu = self.board_spec().is_none_or(|board| board.fpu);
        match self.arithmetic {
            Some(Arithmetic::F32) => format::Arithmetic::F32,
            None if has_fpu => format::Arithmetic::F32,
            _ => format::Arithmetic::Fixed,
        }
    }

    /// Why the answers' text cannot be compressed, if it cannot.
    pub(super) fn needs_plain_text(&self, kind: Kind) -> Option<&'static str> {
        if kind == Kind::Passages {
            Some("a passage model searches its text where it lies")
        } else if self.board == Some(Board::Microbit) {
            Some("the firmware for microbit has no room to read compressed text")
        } else {
            self.labels_only
                .then_some("--labels-only leaves no text to compress")
        }
    }

    /// Refuses a value outside its range, and an option that this kind of model cannot follow.
    #[doc(hidden)]
    pub fn check(&self, kind: Kind) -> Result<()> {
        let is_confidence = |threshold| (0.0..=1.0).contains(&threshold);
        require!(
            self.threshold.is_none_or(is_confidence),
            Usage,
            "the threshold must be from 0 to 1"
        );
        let length = self.content_version.as_ref().map_or(0, String::len);
        require!(
            length <= MAX_CONTENT_VERSION,
            Usage,
            "--content-version may have at most {MAX_CONTENT_VERSION} bytes"
        );
        require!(
            self.arithmetic != Some(Arithmetic::Fixed) || self.weights != Some(Weights::F32),
            Usage,
            "--arithmetic fixed needs quantised weights; leave out --weights f32"
        );
        if let (Some(TextStorage::Compressed), Some(reason)) =
            (self.text, self.needs_plain_text(kind))
        {
            return Err(Error::Usage(format!("{reason}; write --text plain")));
        }
        if kind == Kind::Passages {
            require!(
                self.arithmetic != Some(Arithmetic::Fixed),
                Usage,
                "a passage model joins its signals in f32; leave out --arithmetic"
            );
            require!(
                !self.labels_only,
                Usage,
                "a passage model replies with its passages' text; leave out --labels-only"
            );
            require!(
                self.only.is_none(),
                Usage,
                "leave out --only; for passages, `trainer eval` shows BM25 alone"
            );
        }
        Ok(())
    }
}
