//! A network that knows words which no question has: from a base, from a teacher, or from both.
//!
//! A teacher embeds everyday words, the user's questions and synthetic texts made from both. That
//! corpus is the costly part, and serves every fold.

mod adapt;
mod base;
mod corpus;
pub(super) mod distiller;
mod pairing;
mod paragraphs;
mod pretrain;
mod projection;
mod refine;
pub(super) mod student;
mod synthetic;
#[cfg(test)]
mod tests;
pub(crate) mod topics;
mod word_list;

pub use base::Base;
pub(crate) use base::KNOWN;
pub use pairing::shifted_pairs;
pub use pretrain::pretrain;
pub(crate) use projection::SHARPNESS;
pub use topics::missing_topics;

use super::key_words::KeyCounts;
use super::network::Network;
use super::scorer::{Fitting, Learner, Learnt, Need, Signal, Source};
use super::{Architecture, Checkpoint, network};
use crate::content::Kind;
use crate::message::listed;
use crate::{Level, Observer, Progress, Result};
use corpus::Corpus;
use distiller::{Pace, Role};
use paragraphs::Reading;
use student::{Start, teach};

pub(super) const LEARNER: Learner = Learner {
    kind: Kind::Answers,
    learn,
    open: |checkpoint, choices| {
        let mut signal = Signal::of_part(Source::Network, 0.4, 0.6);
        if !checkpoint.content.has_short_questions() {
            signal.trust = 0.8;
        }
        network::open(
            checkpoint,
            "distilled",
            choices,
            signal,
            65,
            need(checkpoint),
        )
    },
};

/// This many held-out paragraphs show a gain of little more than a point.
const ENOUGH_TO_TELL: usize = 1_000;

/// Folds flatter a student, as their index has fewer paragraphs than the exported one. So where
/// they can speak for every answer, it must win by more than chance.
fn need(checkpoint: &Checkpoint) -> Need {
    let content = &checkpoint.content;
    let mut counts = vec![0; content.answers.len()];
    let answers = content.questions.iter().filter_map(|own| own.answer);
    answers.for_each(|answer| counts[answer] += 1);
    let held_out = (0..=checkpoint.whole()).map(|fold| checkpoint.held_out(fold).len());
    let can_tell = held_out.sum::<usize>() >= ENOUGH_TO_TELL && counts.iter().all(|&own| own > 1);
    if can_tell && !content.has_short_questions() && !checkpoint.is_migrated {
        Need::Unproven {
            least_gain: 0,
            remedy: "export with --weights int4",
        }
    } else {
        Need::Optional
    }
}

/// Whether a checkpoint's network started from a base.
pub(crate) fn has_base(checkpoint: &Checkpoint) -> bool {
    let record = checkpoint
        .records
        .get("distilled")
        .and_then(|all| all.last());
    record.and_then(|own| own.size("wide_filters")) > Some(0)
}

/// The options that give the network another shape than a base or a student has.
fn reshaping(checkpoint: &Checkpoint) -> Vec<String> {
    const SHAPE: [&str; 7] = [
        "architecture",
        "filters",
        "word-window",
        "sentence-window",
        "min-count",
        "skip-gram-epochs",
        "skip-gram-window",
    ];
    checkpoint.options.given(|name| SHAPE.contains(&name))
}

/// The base to start from, if the sheet and the options allow it: the user's `own`, or the English one.
pub(super) fn choose_base<'b>(
    checkpoint: &Checkpoint,
    own: Option<&'b Base>,
    observer: &dyn Observer,
) -> Option<&'b Base> {
    let (options, content) = (&checkpoint.options, &checkpoint.content);
    let is_declined = options.base.is_some() && options.base_file().is_none();
    if is_declined || !checkpoint.has_key_words() {
        return None;
    }
    let base = own.unwrap_or_else(|| Base::english());
    let mut reshaping = reshaping(checkpoint);
    reshaping.extend(options.given(|name| name == "dimensions"));
    if !base.reads(content) {
        let note = match own {
            Some(_) => "the sheet is not in the base's language, so the network starts without it",
            None => "the sheet is not in English, so the network starts without the built-in base",
        };
        observer.tell(Level::Note, note);
        return None;
    }
    if !reshaping.is_empty() {
        let warning = format!(
            "with {}, the network cannot start from the base and is usually less accurate; leave that out to use it",
            listed(&reshaping)
        );
        observer.tell(Level::Warning, &warning);
        return None;
    }
    Some(base)
}

fn learn(fitting: &Fitting<'_>) -> Result<Learnt> {
    let &Fitting {
        checkpoint,
        teacher,
        base,
        observer,
    } = fitting;
    let (options, content) = (&checkpoint.options, &checkpoint.content);
    if teacher.is_none() && base.is_none() {
        return Ok(None);
    }
    let reshaping = reshaping(checkpoint);
    if !reshaping.is_empty() {
        let warning = format!(
            "with {}, the teacher only starts the words' vectors and is not distilled, which is usually less accurate; leave that out to distil it",
            listed(&reshaping)
        );
        observer.tell(Level::Warning, &warning);
    }
    let is_only_started = options.is_paper() || !reshaping.is_empty();
    let each_fold = |student: &(dyn Fn(usize) -> Result<Network> + Sync)| {
        let records = checkpoint.learn_folds(|fold| Ok(student(fold)?.to_record()))?;
        Ok(Some(("distilled".into(), records)))
    };
    if let Some(teacher) = teacher.filter(|_| !content.has_short_questions() && !is_only_started) {
        let reading = Reading::new(checkpoint, teacher, observer)?;
        let progress = Progress::new(
            observer,
            "distilling",
            (checkpoint.whole() + 1) * paragraphs::PACE.epochs,
        );
        return each_fold(&|fold| reading.student(fold, &progress));
    }

    let examples = checkpoint.all_examples();
    let labelled: Vec<&str> = examples.iter().map(|(_, e)| &*e.text).collect();
    let corpus = teacher
        .map(|teacher| Corpus::prepare(teacher, &labelled, &content.unlabelled, 1, observer));
    let corpus = corpus.transpose()?;
    let pace = match base {
        Some(_) => Pace {
            epochs: 5,
            batch: 128,
            words: 0.01,
            layers: 0.004,
        },
        None => Pace::of_words(5, 0.02),
    };
    let epochs = corpus.as_ref().map_or(0, |_| pace.epochs) + refine::epochs(checkpoint);
    let progress = Progress::new(
        observer,
        "fitting the network",
        (checkpoint.whole() + 1) * epochs,
    );
    let base = base.map(|base| (base, base.words_alone()));

    let student = |fold: usize| {
        let roles = examples
            .iter()
            .map(|(position, example)| match example.answer {
                _ if position.is_some_and(|position| checkpoint.holds_out(fold, position)) => {
                    Role::HeldOut
                }
                Some(answer) => Role::Answer(answer, adapt::weight(example)),
                None => Role::Decline,
            });
        let (roles, seed) = (Vec::from_iter(roles), options.seed());
        let refine =
            |network| refine::refine(network, &checkpoint.examples(fold), checkpoint, &progress);
        let mut network = match (&base, &corpus) {
            (Some((base, alone)), None) => {
                let mut network = refine(base.for_sheet(checkpoint, fold))?;
                base.add_words(&mut network, alone);
                return Ok(network);
            }
            (Some((base, alone)), Some(corpus)) => {
                let mut network = base.for_sheet(checkpoint, fold);
                base.add_words(&mut network, alone);
                teach(
                    corpus,
                    &roles,
                    (Start::Base(network), pace),
                    seed,
                    &progress,
                )?
            }
            (None, corpus) => {
                let corpus = corpus.as_ref().expect("there is a base or a teacher");
                let may_use = |question| roles.get(question) != Some(&Role::HeldOut);
                let shape = student::bag(
                    Architecture::Flat,
                    dimensions(checkpoint, is_only_started),
                    checkpoint.outputs(),
                );
                let start = Start::Anew(shape, word_list::choose(corpus, may_use));
                teach(corpus, &roles, (start, pace), seed, &progress)?
            }
        };
        if content.has_short_questions() {
            adapt::shorten_shared_words(&mut network, &KeyCounts::new(checkpoint, fold));
        }
        if is_only_started {
            Ok(network)
        } else {
            refine(network)
        }
    };
    match is_only_started {
        true => network::train_all(fitting, &|fold| student(fold).map(Some)),
        false => each_fold(&student),
    }
}

/// d, for a student that has no base.
fn dimensions(checkpoint: &Checkpoint, is_only_started: bool) -> usize {
    let (options, content) = (&checkpoint.options, &checkpoint.content);
    // Few answers need few dimensions, and shorter vectors leave room for more words.
    let is_small = !is_only_started && content.is_few_shot() && content.answers.len() <= 128;
    options
        .dimensions
        .unwrap_or(match (options.is_paper(), is_small) {
            (true, _) => 100,
            (false, true) => 48,
            (false, false) => 64,
        })
}
