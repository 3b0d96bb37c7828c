//! What a user can choose about fitting, and the recipes that choose the rest.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::network::{Architecture, Method, Objective, Schedule, Shape};

/// A whole set of choices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Recipe {
    /// The most accurate for its size: a small network, an index and a calibrated threshold
    #[default]
    Default,
    /// The network alone, trained as its paper describes
    Paper,
}

/// The wrong passages that the recursive network learns to rank below the right one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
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
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", default, deny_unknown_fields)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct FitOptions {
    /// Sets every option that is not given [default: default]
    #[arg(long)]
    pub recipe: Option<Recipe>,
    /// The same seed gives the same bytes, on any number of threads [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Learn paraphrases from a sentence-embedding model, on huggingface.co or in a folder
    #[arg(long, value_name = "NAME|DIR", help_heading = "Teacher")]
    pub teacher: Option<String>,
    /// Learn from word2vec or GloVe vectors in text form instead
    #[arg(long, value_name = "FILE", help_heading = "Teacher")]
    pub vectors: Option<PathBuf>,
    /// The network or one of its ablations [default: hcnn-e]
    #[arg(long, help_heading = "Network")]
    pub architecture: Option<Architecture>,
    /// The length of a word's vector, d
    #[arg(long, value_name = "N", help_heading = "Network")]
    pub dimensions: Option<usize>,
    /// Filters in the word convolution, k
    #[arg(long, value_name = "N", help_heading = "Network")]
    pub filters: Option<usize>,
    /// Words in a window, hs
    #[arg(long, value_name = "N", help_heading = "Network")]
    pub word_window: Option<usize>,
    /// Sentences in a window, ht
    #[arg(long, value_name = "N", help_heading = "Network")]
    pub sentence_window: Option<usize>,
    /// A word needs this many occurrences to get a vector
    #[arg(long, value_name = "N", help_heading = "Network")]
    pub min_count: Option<usize>,
    /// The most passes over the questions
    #[arg(long, value_name = "N", help_heading = "Training")]
    pub epochs: Option<usize>,
    /// Stop after this many epochs with no gain on held-out questions
    #[arg(long, value_name = "N", help_heading = "Training")]
    pub patience: Option<usize>,
    /// Questions a step
    #[arg(long, value_name = "N", help_heading = "Training")]
    pub batch: Option<usize>,
    /// How a gradient becomes a step [default: adam]
    #[arg(long, alias = "optimizer", help_heading = "Training")]
    pub optimiser: Option<Method>,
    /// The first learning rate; it falls in a line to zero
    #[arg(long, value_name = "RATE", help_heading = "Training")]
    pub learning_rate: Option<f32>,
    /// The chance that an input of a softmax layer is dropped
    #[arg(long, value_name = "CHANCE", help_heading = "Training")]
    pub dropout: Option<f32>,
    /// The chance that a word of a long paragraph is dropped
    #[arg(long, value_name = "CHANCE", help_heading = "Training")]
    pub word_dropout: Option<f32>,
    /// Fixes the pairwise loss's share, which the paper's recipe otherwise learns
    #[arg(long, value_name = "SHARE", help_heading = "Training")]
    pub alpha: Option<f32>,
    /// Passes of skip-gram that start the vectors; 0 starts them at random
    #[arg(long, value_name = "N", help_heading = "Training")]
    pub skip_gram_epochs: Option<usize>,
    /// Skip-gram's window [default: 5]
    #[arg(long, value_name = "N", help_heading = "Training")]
    pub skip_gram_window: Option<usize>,
    /// How many of a passage's best-matching sentences the recursive network compares; 0 leaves
    /// the network out [default: 2, and all in the paper's recipe]
    #[arg(long, value_name = "N", help_heading = "Passages")]
    pub best_sentences: Option<u8>,
    /// The wrong passages that the recursive network learns from [default: first-stage]
    #[arg(long, help_heading = "Passages")]
    pub negatives: Option<Negatives>,
}

/// Every choice, made.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) recipe: Recipe,
    pub(crate) shape: Shape,
    pub(crate) objective: Objective,
    pub(crate) schedule: Schedule,
    pub(crate) optimiser: Method,
    pub(crate) alpha: Option<f32>,
    pub(crate) min_count: usize,
    /// Window and epochs.
    pub(crate) skip_gram: (usize, usize),
}

/// The paper's ht is the longest paragraph; each sentence of it costs the device d·k words of RAM.
const MAX_SENTENCE_WINDOW: usize = 8;

/// A small set gets more epochs, so that it has at least this many steps.
const MIN_STEPS: usize = 1500;

impl FitOptions {
    /// Refuses a number outside its range.
    pub(crate) fn check(&self) -> Result<()> {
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
            ensure!(
                value.is_none_or(|n| (1..=most).contains(&n)),
                "--{name} must be 1 to {most}"
            );
        }
        for (name, value) in [
            ("dropout", self.dropout),
            ("word-dropout", self.word_dropout),
            ("alpha", self.alpha),
        ] {
            let is_share = |share| (0.0..1.0).contains(&share);
            ensure!(
                value.is_none_or(is_share),
                "--{name} must be at least 0 and less than 1"
            );
        }
        let is_rate = |rate: f32| rate > 0.0 && rate.is_finite();
        ensure!(
            self.learning_rate.is_none_or(is_rate),
            "--learning-rate must be above 0"
        );
        ensure!(
            self.teacher.is_none() || self.vectors.is_none(),
            "give --teacher or --vectors, not both"
        );
        ensure!(
            !self.is_taught()
                || self
                    .min_count
                    .or(self.skip_gram_epochs)
                    .or(self.skip_gram_window)
                    .is_none(),
            "a teacher or --vectors chooses and starts the words, so leave out --min-count and the skip-gram options"
        );
        Ok(())
    }

    /// Whether there is a teacher, or word vectors in its place.
    pub(crate) fn is_taught(&self) -> bool {
        self.teacher.is_some() || self.vectors.is_some()
    }

    /// Whether these ask for more than the network that a teacher's student is.
    pub(crate) fn shape_the_network(&self) -> bool {
        let others = Self {
            recipe: self.recipe.filter(|&recipe| recipe != Recipe::Default),
            seed: None,
            teacher: None,
            vectors: None,
            dimensions: None,
            ..self.clone()
        };
        others != Self::default()
    }

    /// The seed, given or not.
    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    /// Fills in the recipe for this many answers and questions, and this longest paragraph.
    pub(crate) fn settle(&self, answers: usize, questions: usize, sentences: usize) -> Settings {
        let recipe = self.recipe.unwrap_or_default();
        let is_paper = recipe == Recipe::Paper;
        let count = |default, paper| if is_paper { paper } else { default };
        let number = |default, paper| if is_paper { paper } else { default };

        let dimensions = if self.is_taught() { 64 } else { 32 };
        let word_window = self.word_window.unwrap_or(3);
        let batch = self.batch.unwrap_or(32);
        let enough = (MIN_STEPS * batch).div_ceil(questions.max(1)).min(200);
        let epochs = self.epochs.unwrap_or(count(12, 30).max(enough));
        let optimiser = self.optimiser.unwrap_or(Method::Adam);
        let rate = if optimiser == Method::Sgd {
            0.1
        } else {
            number(0.02, 0.01)
        };
        Settings {
            recipe,
            shape: Shape {
                architecture: self.architecture.unwrap_or(Architecture::HcnnE),
                dimensions: self.dimensions.unwrap_or(count(dimensions, 100)),
                filters: self.filters.unwrap_or(1),
                word_window,
                padding: count((word_window - 1) / 2, 0),
                sentence_window: (self.sentence_window)
                    .unwrap_or(count(1, sentences.clamp(1, MAX_SENTENCE_WINDOW))),
                unit_length: !is_paper,
                side_losses: is_paper || self.alpha.is_some(),
                answers,
            },
            objective: Objective {
                dropout: self.dropout.unwrap_or(number(0.0, 0.5)),
                word_dropout: self.word_dropout.unwrap_or(number(0.65, 0.0)),
                smoothing: number(0.03, 0.0),
                learn_alpha: self.alpha.is_none(),
            },
            schedule: Schedule {
                epochs,
                last_epoch: epochs,
                patience: self.patience.unwrap_or(epochs.div_ceil(3)),
                batch,
                rate: self.learning_rate.unwrap_or(rate),
            },
            optimiser,
            alpha: self.alpha,
            min_count: self.min_count.unwrap_or(1),
            skip_gram: (
                self.skip_gram_window.unwrap_or(5),
                self.skip_gram_epochs.unwrap_or(count(0, 10)),
            ),
        }
    }
}
