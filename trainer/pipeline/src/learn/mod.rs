//! Learns each scorer from the content: once from every question, and once without each fold.

mod checkpoint;
mod descent;
pub(crate) mod distilled;
mod embeddings;
pub mod index;
mod key_words;
pub mod network;
mod optimiser;
mod options;
mod recursive;
pub(crate) mod retrieval;
pub mod scorer;
mod suggestions;
pub mod teacher;

pub use checkpoint::{Checkpoint, Fingerprint};
pub use distilled::{Base, missing_topics, pretrain, shifted_pairs};
pub use optimiser::Method;
pub use options::{Architecture, FitOptions, Negatives, Recipe};
#[doc(hidden)]
pub use recursive::parses;

use crate::content::folds::MIN_HELD_OUT;
use crate::content::{Content, Kind, answerable};
use crate::{Level, Observer, Result, require};
use scorer::{Fitting, Learner};
use teacher::Teacher;

/// Every scorer. A budget is shared out in this order, and the last takes what is left.
pub(crate) const SCORERS: &[Learner] = &[
    key_words::LEARNER,
    network::LEARNER,
    distilled::LEARNER,
    index::LEARNER,
    retrieval::LEARNER,
    embeddings::LEARNER,
    recursive::LEARNER,
];

/// Fits to `content`. `teacher` and `base` are those that `options` name.
pub fn fit(
    mut content: Content,
    options: &FitOptions,
    teacher: Option<&dyn Teacher>,
    base: Option<&Base>,
    observer: &dyn Observer,
) -> Result<Checkpoint> {
    let kind = content.kind();
    options.check(kind, !content.unlabelled.is_empty())?;
    require!(
        teacher.is_some() || !options.is_taught(),
        Teacher,
        "the teacher was not opened"
    );
    let mut folds = content.folds(options.seed());
    if options.is_paper() && kind == Kind::Answers {
        folds.truncate((answerable(&content.dev) < MIN_HELD_OUT).into());
    }
    if let dev @ 1..MIN_HELD_OUT = answerable(&content.dev) {
        let mut outcome = "training questions are held out too";
        if folds.is_empty() {
            (content.dev, outcome) = (Vec::new(), "they are not used");
        }
        let warning = format!(
            "measuring takes {MIN_HELD_OUT} dev questions with answers, not {dev}, so {outcome}"
        );
        observer.tell(Level::Warning, &warning);
    }
    if folds.is_empty() && content.dev.is_empty() {
        let note = format!(
            "fewer than {MIN_HELD_OUT} questions can be held out, so accuracy is unmeasured"
        );
        observer.tell(Level::Note, &note);
    }
    if options.format_version == Some(1) {
        observer.tell(Level::Warning, "format 1 is no longer written; remove format-version from trainer.toml, and update any firmware that reads only that format");
    }
    let mut checkpoint = Checkpoint::new(options.clone(), content, folds);
    checkpoint.content.suggested = suggestions::sift(&checkpoint, observer)?;
    if checkpoint.has_key_words() {
        checkpoint.rows = checkpoint.content.rows_to_score();
    }
    let base = distilled::choose_base(&checkpoint, base, observer);
    for learner in SCORERS.iter().filter(|learner| learner.kind == kind) {
        let fitting = Fitting {
            checkpoint: &checkpoint,
            teacher,
            base,
            observer,
        };
        checkpoint.records.extend((learner.learn)(&fitting)?);
    }
    Ok(checkpoint)
}
