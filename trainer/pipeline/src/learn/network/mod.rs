//! HCNN-E in f32, and how it learns.

mod convolution;
mod lexicon;
mod loss;
mod pass;
pub mod sections;
mod skip_gram;
#[cfg(test)]
pub(super) mod tests;
mod train;
mod weights;

use hcnn::format::Arithmetic;
use hcnn::format::Precision::{Int2, Int4, Int8};

pub use lexicon::{Entry, Lexicon, Paragraph, Reader};
pub(super) use loss::Objective;
pub use skip_gram::{Labelled, start_from_skip_gram};
pub(super) use train::{Training, train_all};
pub use weights::{Network, Shape, Tensor};

use super::Checkpoint;
use super::scorer::{
    Learner, Need, Opened, Scorer, ScorerInfo, ScorerOptions, Settings, Signal, SizeVariant,
    Source, Table,
};
use crate::Result;
use crate::blob::Sections;
use crate::content::Kind;

pub(super) const LEARNER: Learner = Learner {
    kind: Kind::Answers,
    learn: |fitting| match (fitting.teacher, fitting.base) {
        (None, None) => train_all(fitting, &|_| Ok(None)),
        _ => Ok(None),
    },
    open: |checkpoint, choices| {
        // With one question an answer, the network has learnt little.
        let mut signal = Signal::of_part(Source::Network, 0.4, 0.11);
        // Log loss rewards it for softening the index's worst misses, which makes none a hit.
        signal.trust = 0.6;
        signal.reference = 0.0;
        // Unmeasured, it is as likely to hurt as to help.
        let is_measured = checkpoint.whole() > 0 || !checkpoint.content.dev.is_empty();
        if !is_measured
            && checkpoint.has_key_words()
            && choices.only.is_none()
            && choices.precision.is_none()
        {
            return Ok(None);
        }
        if checkpoint.options.is_paper() {
            signal = signal.fixed(1.0);
        }
        open(checkpoint, "network", choices, signal, 30, Need::Optional)
    },
};

/// What a base's network takes when there is no budget.
const USUAL_BYTES: usize = 300 << 10;

/// Until it has this much, its words are worth more than the index's, and it takes this percentage.
const TIGHT: (usize, usize) = (128 << 10, 88);

/// With fewer words than this, it does worse than the index alone.
const LEAST_WORDS: usize = 400;

/// With fewer words than this at four bits, it does better with more of them at two.
const LEAST_WORDS_AT_INT4: usize = 1_600;

/// The network of each fold.
struct Networks {
    by_fold: Vec<Network>,
    table: Table,
    signal: Signal,
    share: usize,
    need: Need,
    is_precision_chosen: bool,
    is_student: bool,
    arithmetic: Arithmetic,
}

/// The networks that are kept under `name`, which usually get `share` percent of a budget, and
/// have this `need` unless they are asked for.
pub(super) fn open<'c>(
    checkpoint: &Checkpoint,
    name: &str,
    choices: &ScorerOptions,
    signal: Signal,
    share: usize,
    need: Need,
) -> Result<Opened<'c>> {
    let read = |record: &_| Network::from_record(record, checkpoint.outputs());
    let by_fold = checkpoint.unpack(name, read)?;
    let Some(by_fold) = by_fold.filter(|_| choices.only.is_none_or(|only| only == Source::Network))
    else {
        return Ok(None);
    };
    let whole = &by_fold[checkpoint.whole()];
    let write = |variant, sections: &mut Sections| {
        sections::add(sections, choices.arithmetic, whole, variant, 1.0);
        // In a blob, the padding may be longer, and a reranking section may follow.
        sections.0.extend([0; 2 * 3 + 19]);
    };
    let is_asked_for =
        choices.only.is_some() || choices.precision.is_some() || checkpoint.options.is_paper();
    Ok(Some(Box::new(Networks {
        table: Table::new(
            whole.lexicon.entries.len(),
            match whole.shape.wide_filters {
                0 => &[Int4, Int8, Int2],
                _ => &[Int4, Int2, Int8],
            },
            choices,
            write,
        ),
        by_fold,
        signal,
        share,
        need: if is_asked_for { Need::Required } else { need },
        is_precision_chosen: choices.precision.is_some(),
        is_student: checkpoint.is_distilled(),
        arithmetic: choices.arithmetic,
    })))
}

impl Networks {
    /// Whether it comes from a base, and its precision is ours to choose.
    fn is_usual(&self) -> bool {
        self.by_fold[0].shape.wide_filters > 0 && !self.is_precision_chosen
    }
}

impl Scorer for Networks {
    fn info(&self) -> ScorerInfo {
        let shape = self.by_fold[0].shape;

        ScorerInfo {
            name: "network",
            need: self.need,
            // Held-out questions cannot value a student, so its time is not held against it.
            instructions: usize::from(!self.is_student)
                * (200 + 5 * shape.width() * shape.word_window),
            least: self.table.least(if self.is_usual() {
                LEAST_WORDS
            } else {
                Table::LEAST_ROWS
            }),
            signals: vec![self.signal],
        }
    }

    fn usual_bytes(&self, room: usize) -> usize {
        let tight = usize::from(self.is_usual()) * TIGHT.0.min(room / 100 * TIGHT.1);
        tight.max(room / 100 * self.share)
    }

    fn variants(&self, bytes: Option<usize>) -> Vec<SizeVariant> {
        let bytes = bytes.or(self.is_usual().then_some(USUAL_BYTES));
        let mut variants = self.table.variants(bytes);
        variants.sort_by_key(|own| {
            self.is_usual()
                && own.precision != Int2
                && !own.is_whole
                && own.rows < LEAST_WORDS_AT_INT4
        });
        // With a precision named, the user is comparing precisions and wants every word.
        if bytes.is_some() || self.is_precision_chosen {
            return variants;
        }
        // A student is there for the words that no question has, which held-out ones cannot value.
        let sizes = if self.is_student { 1 } else { 4 };
        let halves = (0..sizes)
            .map(|halvings| SizeVariant::of_rows(Int4, variants[0].rows.div_ceil(1 << halvings)));
        [SizeVariant::of_rows(Int8, variants[0].rows)]
            .into_iter()
            .chain(halves)
            .collect()
    }

    fn write(
        &self,
        fold: usize,
        variant: SizeVariant,
        settings: &Settings,
        sections: &mut Sections,
    ) {
        sections::add(
            sections,
            self.arithmetic,
            &self.by_fold[fold],
            variant,
            settings.weight(Source::Network),
        );
        settings.reranking.inspect(|rule| sections.add(rule));
    }
}
