//! What the pipeline asks of a scorer: to learn, to offer itself at several sizes, and to write its
//! sections. The sum of its signals, each times a weight, is its part of an answer's score.

use hcnn::format::{Arithmetic, Precision, Reranking, Signals};
use hcnn::passages;

use super::checkpoint::ArrayRecord;
use super::teacher::Teacher;
use super::{Base, Checkpoint};
use crate::blob::Sections;
use crate::content::Kind;
use crate::maths::regression::Prior;
use crate::{Observer, Result};

/// A scorer's entry in the pipeline.
pub(crate) struct Learner {
    pub(crate) kind: Kind,
    pub(crate) learn: fn(&Fitting<'_>) -> Result<Learnt>,
    pub(crate) open: for<'c> fn(&'c Checkpoint, &ScorerOptions) -> Result<Opened<'c>>,
}

/// A name to keep records under, and a record for each fold, if anything was learnt.
pub(crate) type Learnt = Option<(String, Vec<ArrayRecord>)>;

/// A scorer, if the model has it.
pub(crate) type Opened<'c> = Option<Box<dyn Scorer + 'c>>;

/// What a scorer learns from.
pub(crate) struct Fitting<'a> {
    pub(crate) checkpoint: &'a Checkpoint,
    pub(crate) teacher: Option<&'a dyn Teacher>,
    pub(crate) base: Option<&'a Base>,
    pub(crate) observer: &'a dyn Observer,
}

/// What the user chose for an export.
pub(crate) struct ScorerOptions {
    pub(crate) precision: Option<Precision>,
    pub(crate) arithmetic: Arithmetic,
    /// The one scorer to keep.
    pub(crate) only: Option<Source>,
}

/// A learnt scorer, ready to be packed.
pub(crate) trait Scorer: Sync {
    fn info(&self) -> ScorerInfo;

    /// What it takes of the `room` when nothing can be measured.
    fn usual_bytes(&self, room: usize) -> usize {
        room
    }

    /// The size variants worth measuring within `bytes`, or with no limit. The first is the usual one.
    fn variants(&self, bytes: Option<usize>) -> Vec<SizeVariant>;

    /// Does what [`Self::write`] needs done for these size variants of a fold.
    fn prepare(
        &mut self,
        _fold: usize,
        _cuts: &[SizeVariant],
        _observer: &dyn Observer,
    ) -> Result<()> {
        Ok(())
    }

    fn write(
        &self,
        fold: usize,
        variant: SizeVariant,
        settings: &Settings,
        sections: &mut Sections,
    );
}

/// What planning needs to know of a scorer.
pub(crate) struct ScorerInfo {
    pub(crate) name: &'static str,
    pub(crate) need: Need,
    /// The bytes of its smallest size variant.
    pub(crate) least: usize,
    /// Roughly what it costs a Cortex-M4 for each word of a question, if that should count against
    /// it. A required scorer's includes reading the word.
    pub(crate) instructions: usize,
    pub(crate) signals: Vec<Signal>,
}

impl ScorerInfo {
    /// Whether it gives scores that a model can do without.
    pub(crate) fn is_dispensable(&self) -> bool {
        self.need == Need::Optional && !self.signals.is_empty()
    }
}

/// Whether a model can do without a scorer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    /// The other scorers rank what this one picks.
    FirstStage,
    Required,
    Optional,
    /// Left out unless held-out questions show a clear gain.
    Unproven {
        /// The percentage of them that it must be seen to gain.
        least_gain: u8,
        /// How to keep it regardless.
        remedy: &'static str,
    },
}

/// What gives a signal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Network,
    Index,
    Passage(passages::Signal),
}

impl Source {
    /// Its place in a [`Shortlist`](crate::run::Shortlist).
    pub(crate) const fn column(self) -> usize {
        match self {
            Self::Network | Self::Index => 0,
            Self::Passage(signal) => signal as usize,
        }
    }
}

/// One number that core measures of each answer.
#[derive(Clone, Copy)]
pub(crate) struct Signal {
    pub(crate) name: &'static str,
    pub(crate) source: Source,
    pub(crate) prior: Prior,
    /// Its weight when no question can be held out.
    pub(crate) unmeasured: f32,
    /// Its weight in the scores that the key words' weights were fitted to.
    pub(crate) reference: f32,
    /// The share that it keeps of the weight that log loss gives it.
    pub(crate) trust: f32,
    /// Whether it is also measured by itself.
    pub(crate) stands_alone: bool,
    /// Whether it helps the first stage to pick the candidates.
    pub(crate) retrieves: bool,
}

impl Signal {
    /// A signal whose weight is about `mean`.
    pub(crate) const fn new(
        name: &'static str,
        source: Source,
        [mean, l2_strength, least]: [f32; 3],
    ) -> Self {
        let prior = Prior {
            mean,
            l2_strength,
            least,
        };
        Self {
            name,
            source,
            prior,
            unmeasured: mean,
            reference: mean,
            trust: 1.0,
            stands_alone: false,
            retrieves: false,
        }
    }

    /// The score of a classifier's part. Its usual weight is worth eight held-out questions.
    pub(crate) const fn of_part(source: Source, usual: f32, unmeasured: f32) -> Self {
        let name = match source {
            Source::Network => "network",
            _ => "index",
        };
        let signal = Self::new(name, source, [usual, 8.0 / (usual * usual), 0.02 * usual]);
        Self {
            unmeasured,
            reference: unmeasured,
            stands_alone: true,
            ..signal
        }
    }

    /// The same signal, at a weight that no measurement moves.
    pub(crate) const fn fixed(self, weight: f32) -> Self {
        Self {
            prior: Prior::new(weight, 1e20),
            unmeasured: weight,
            ..self
        }
    }
}

/// What an export has chosen for the scorers' sections.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    /// The weights of a classifier's parts, if it has them.
    pub(crate) network: Option<f32>,
    pub(crate) index: Option<f32>,
    /// The weights of a passage model's signals.
    pub(crate) passages: Signals,
    /// How much wider the margins between answers are than at the reference weights, if measured.
    pub(crate) sharpness: Option<f32>,
    pub(crate) reranking: Option<Reranking>,
}

impl Settings {
    /// Gives each of `signals` one of the `weights`.
    pub(crate) fn new(signals: &[Signal], weights: impl IntoIterator<Item = f32>) -> Self {
        let mut settings = Self::default();
        for (signal, weight) in signals.iter().zip(weights) {
            match signal.source {
                Source::Network => settings.network = Some(weight),
                Source::Index => settings.index = Some(weight),
                Source::Passage(own) => settings.passages[own as usize] = weight,
            }
        }
        settings
    }

    /// Zero for a signal that the model lacks.
    pub(crate) fn weight(&self, source: Source) -> f32 {
        match source {
            Source::Network => self.network.unwrap_or(0.0),
            Source::Index => self.index.unwrap_or(0.0),
            Source::Passage(own) => self.passages[own as usize],
        }
    }
}

/// How much of a scorer a blob keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeVariant {
    /// The precision of its vectors.
    pub precision: Precision,
    /// The most rows of its table; those that matter least go.
    pub rows: usize,
    /// The most bytes that its sections take.
    pub bytes: usize,
    /// Whether more bytes would add nothing.
    pub is_whole: bool,
}

impl SizeVariant {
    /// This many rows, whatever they take.
    pub const fn of_rows(precision: Precision, rows: usize) -> Self {
        Self {
            precision,
            rows,
            bytes: 0,
            is_whole: false,
        }
    }

    /// All that a scorer has at this precision.
    pub(crate) const fn whole(precision: Precision, rows: usize, bytes: usize) -> Self {
        Self {
            precision,
            rows,
            bytes,
            is_whole: true,
        }
    }

    /// The precision of a layer beside the table. One that is small keeps eight bits.
    pub(crate) fn of_layer(self, is_small: bool) -> Precision {
        match self.precision {
            Precision::Int4 | Precision::Int2 if is_small => Precision::Int8,
            precision => precision,
        }
    }
}

/// The size variants of a scorer whose size is set by the rows of a table.
pub(crate) struct Table {
    /// For each precision, the whole table and the bytes that none of it takes.
    sizes: Vec<(SizeVariant, usize)>,
}

impl Table {
    /// The fewest rows that a table is cut to.
    pub(crate) const LEAST_ROWS: usize = 4;

    /// Measures a table of `rows` at the precision chosen, or else at each of the `usual` ones.
    pub(crate) fn new(
        rows: usize,
        usual: &[Precision],
        choices: &ScorerOptions,
        write: impl Fn(SizeVariant, &mut Sections),
    ) -> Self {
        let size = |precision, rows| {
            let mut sections = Sections::default();
            write(SizeVariant::of_rows(precision, rows), &mut sections);
            sections.0.len()
        };
        let sizes = |&precision| {
            let whole = SizeVariant::whole(precision, rows, size(precision, rows));
            (whole, size(precision, 0))
        };
        let precisions = choices
            .precision
            .as_ref()
            .map_or(usual, std::slice::from_ref);
        Self {
            sizes: precisions.iter().map(sizes).collect(),
        }
    }

    /// The largest size variant at each precision within `bytes`; with no limit, the first whole one.
    pub(crate) fn variants(&self, bytes: Option<usize>) -> Vec<SizeVariant> {
        let Some(bytes) = bytes else {
            return vec![self.sizes[0].0];
        };
        let within = |&(whole, empty): &(SizeVariant, usize)| {
            if whole.bytes <= bytes {
                return Some(whole);
            }
            // Rows are padded to a multiple of four, and the arrays' lengths grow by a few bytes.
            let spare = bytes.checked_sub(empty + 24)? as u64;
            let rows = (spare * whole.rows as u64 / (whole.bytes - empty) as u64).checked_sub(3)?;
            (rows > 0).then_some(SizeVariant {
                bytes,
                ..SizeVariant::of_rows(whole.precision, rows as usize)
            })
        };
        self.sizes.iter().filter_map(within).collect()
    }

    /// The bytes of the smallest size variant that has this many `rows`.
    pub(crate) fn least(&self, rows: usize) -> usize {
        let least = |&(whole, empty): &(SizeVariant, usize)| {
            whole
                .bytes
                .min(empty + 24 + (rows * (whole.bytes - empty)).div_ceil(whole.rows))
        };
        self.sizes.iter().map(least).min().unwrap_or(0)
    }
}
