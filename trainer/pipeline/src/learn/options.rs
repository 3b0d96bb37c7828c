//! What a user can choose about fitting, and the recipes that choose the rest.

use std::path::PathBuf;

use hcnn::passages::MAX_BEST_SENTENCES;
use serde::{Deserialize, Serialize};

use super::Method;
use crate::content::Kind;
use crate::{Result, require};

/// A whole set of choices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Recipe {
    /// The most accurate for its size: a small network, an index and a calibrated threshold
    #[default]
    Default,
    /// The network alone, trained as its paper describes
    Paper,
}

/// The paper's network, or one with fewer layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Architecture {
    /// Word convolution, sentence convolution and pairwise layer
    HcnnE,
    /// No pairwise layer and no answer vectors
    Hcnn,
    /// Word convolution only; sentences are averaged
    #[value(name = "cnn-2")]
    #[serde(rename = "cnn-2")]
    Cnn2,
    /// Word convolution only, over the whole question as one sentence
    Flat,
}

/// The wrong passages that the recursive network learns to rank below the right one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Negatives {
    /// Those that BM25 retrieves for the question
    #[default]
    FirstStage,
    /// As many, drawn at random
    Random,
}

/// How to fit: command-line options, and the `[fit]` table of `trainer.toml`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(rename_all = "kebab-case", default, deny_unknown_fields)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct FitOptions {
    /// The set of defaults for the options that are not given [default: default]
    #[arg(long)]
    pub recipe: Option<Recipe>,
    /// The same seed gives the same bytes, on any number of threads [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Start from this base, which `trainer pretrain` wrote, or from `none` [default: the built-in
    /// base, for a sheet in English]
    #[arg(long, value_name = "FILE|none", help_heading = "Teacher")]
    pub base: Option<PathBuf>,
    /// Learn more words from a teacher: a sentence-embedding model on huggingface.co or in a folder
    #[arg(long, value_name = "NAME|DIR", help_heading = "Teacher")]
    pub teacher: Option<String>,
    /// Learn from word2vec or GloVe vectors in text form instead
    #[arg(long, value_name = "FILE", help_heading = "Teacher")]
    pub vectors: Option<PathBuf>,
    /// The network or one of its ablations [default: hcnn-e]
    #[arg(long, hide_short_help = true, help_heading = "Network")]
    pub architecture: Option<Architecture>,
    /// The length of a word's vector, d
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        help_heading = "Network"
    )]
    pub dimensions: Option<usize>,
    /// Filters in the word convolution, k
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        help_heading = "Network"
    )]
    pub filters: Option<usize>,
    /// Words in a window, hs
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        help_heading = "Network"
    )]
    pub word_window: Option<usize>,
    /// Sentences in a window, ht
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        help_heading = "Network"
    )]
    pub sentence_window: Option<usize>,
    /// A word needs this many occurrences to get a vector
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        help_heading = "Network"
    )]
    pub min_count: Option<usize>,
    /// The most passes over the questions
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        help_heading = "Training"
    )]
    pub epochs: Option<usize>,
    /// Stop after this many epochs with no gain on held-out questions
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        help_heading = "Training"
    )]
    pub patience: Option<usize>,
    /// Questions a step
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        help_heading = "Training"
    )]
    pub batch: Option<usize>,
    /// How a gradient becomes a step [default: adam]
    #[arg(
        long,
        alias = "optimizer",
        hide_short_help = true,
        help_heading = "Training"
    )]
    pub optimiser: Option<Method>,
    /// The first learning rate; it falls in a line to zero
    #[arg(
        long,
        value_name = "RATE",
        hide_short_help = true,
        help_heading = "Training"
    )]
    pub learning_rate: Option<f32>,
    /// The chance that an input of a softmax layer is dropped
    #[arg(
        long,
        value_name = "CHANCE",
        hide_short_help = true,
        help_heading = "Training"
    )]
    pub dropout: Option<f32>,
    /// The chance that a word of a long paragraph is dropped
    #[arg(
        long,
        value_name = "CHANCE",
        hide_short_help = true,
        help_heading = "Training"
    )]
    pub word_dropout: Option<f32>,
    /// Fixes the pairwise loss's share, which the paper's recipe otherwise learns
    #[arg(
        long,
        value_name = "SHARE",
        hide_short_help = true,
        help_heading = "Training"
    )]
    pub alpha: Option<f32>,
    /// Passes of skip-gram that start the vectors; 0 starts them at random
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        help_heading = "Training"
    )]
    pub skip_gram_epochs: Option<usize>,
    /// Skip-gram's window [default: 5]
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        help_heading = "Training"
    )]
    pub skip_gram_window: Option<usize>,
    /// How many of a passage's best-matching sentences the recursive network compares; 0 leaves
    /// the network out [default: 2 if held-out questions show a clear gain, and all in the paper's
    /// recipe]
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        help_heading = "Passages"
    )]
    pub best_sentences: Option<u8>,
    /// The wrong passages that the recursive network learns from [default: first-stage]
    #[arg(long, hide_short_help = true, help_heading = "Passages")]
    pub negatives: Option<Negatives>,
    /// Stored files may have it. It comes last, as options are overlaid by their positions.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[arg(skip)]
    pub(crate) format_version: Option<u16>,
}

/// The options that only a passage model's recursive network follows.
pub(super) const OF_RECURSIVE: [&str; 7] = [
    "dimensions",
    "min-count",
    "epochs",
    "batch",
    "optimiser",
    "learning-rate",
    "negatives",
];

impl FitOptions {
    /// Refuses a value outside its range, and an option that this kind of model would ignore.
    #[doc(hidden)]
    pub fn check(&self, kind: Kind, has_unlabelled: bool) -> Result<()> {
        self.check_values()?;
        if kind == Kind::Answers {
            let is_plain = self.best_sentences.is_none() && self.negatives.is_none();
            require!(
                is_plain,
                Usage,
                "--best-sentences and --negatives need --passages"
            );
            require!(
                self.is_taught() || !has_unlabelled,
                Usage,
                "--unlabelled needs --teacher or --vectors"
            );
            return Ok(());
        }
        let common = [
            "recipe",
            "seed",
            "format-version",
            "teacher",
            "vectors",
            "best-sentences",
        ];
        let mut unused =
            self.given(|name| !common.contains(&name) && !OF_RECURSIVE.contains(&name));
        unused.extend(has_unlabelled.then(|| "--unlabelled".into()));
        require!(
            unused.is_empty(),
            Usage,
            "{} does not apply to passages; leave it out",
            unused[0]
        );
        let least = usize::from(self.is_paper());
        require!(
            self.best_sentences
                .is_none_or(|count| (least..=MAX_BEST_SENTENCES).contains(&count.into())),
            Usage,
            "--best-sentences must be {least} to {MAX_BEST_SENTENCES}"
        );
        Ok(())
    }

    fn check_values(&self) -> Result<()> {
        for (name, value, most) in [
            ("dimensions", self.dimensions, 1024),
            ("filters", self.filters, 32),
            ("word-window", self.word_window, 64),
            ("sentence-window", self.sentence_window, 64),
            ("min-count", self.min_count, 1_000_000),
            ("epochs", self.epochs, 100_000),
            ("patience", self.patience, 100_000),
            ("batch", self.batch, 4096),
            ("skip-gram-window", self.skip_gram_window, 100),
        ] {
            require!(
                value.is_none_or(|n| (1..=most).contains(&n)),
                Usage,
                "--{name} must be 1 to {most}"
            );
        }
        for (name, value) in [
            ("dropout", self.dropout),
            ("word-dropout", self.word_dropout),
            ("alpha", self.alpha),
        ] {
            let is_share = |share| (0.0..1.0).contains(&share);
            require!(
                value.is_none_or(is_share),
                Usage,
                "--{name} must be at least 0 and less than 1"
            );
        }
        let is_rate = |rate: f32| rate > 0.0 && rate.is_finite();
        require!(
            self.learning_rate.is_none_or(is_rate),
            Usage,
            "--learning-rate must be above 0"
        );
        require!(
            self.vectors
                .iter()
                .chain(&self.base)
                .all(|path| path.to_str().is_some()),
            Usage,
            "the paths of --vectors and --base must be Unicode"
        );
        require!(
            self.teacher.is_none() || self.vectors.is_none(),
            Usage,
            "give --teacher or --vectors, not both"
        );
        require!(
            !self.is_taught()
                || self
                    .min_count
                    .or(self.skip_gram_epochs)
                    .or(self.skip_gram_window)
                    .is_none(),
            Usage,
            "a teacher or --vectors chooses and starts the words, so leave out --min-count and the skip-gram options"
        );
        Ok(())
    }

    /// The flags of the options that are set and whose names are `wanted`.
    pub(super) fn given(&self, wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let all = serde_json::to_value(self).unwrap_or_default();
        let all = all.as_object().into_iter().flatten();
        let given = all.filter(|(name, value)| !value.is_null() && wanted(name));
        given.map(|(name, _)| format!("--{name}")).collect()
    }

    /// Whether there is a teacher, or word vectors in its place.
    #[doc(hidden)]
    pub fn is_taught(&self) -> bool {
        self.teacher.is_some() || self.vectors.is_some()
    }

    /// The file that `base` names, if it names one.
    #[doc(hidden)]
    pub fn base_file(&self) -> Option<&PathBuf> {
        self.base.as_ref().filter(|path| path.as_os_str() != "none")
    }

    /// Whether the recipe is the paper's.
    #[doc(hidden)]
    pub fn is_paper(&self) -> bool {
        self.recipe == Some(Recipe::Paper)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }
}
