//! A teacher's student: a network that knows words which no question has.
//!
//! The teacher embeds everyday words, the user's questions and synthetic texts made from both. That
//! corpus is the costly part; each fold's student learns from it in about a second. Paragraphs have a
//! student of their own.

mod corpus;
mod paragraphs;
mod projection;
mod student;
mod synthetic;
mod target;
#[cfg(test)]
mod tests;
mod word_list;

use rayon::prelude::*;

use super::key_words::KeyCounts;
use super::scorer::{Fitting, Learner, Learnt, Need, Signal};
use super::{Checkpoint, network};
use crate::content::{Kind, Origin};
use crate::message::listed;
use crate::{Level, Progress, Result};
use corpus::Corpus;
use paragraphs::Reading;
pub(super) use projection::SHARPNESS;
use student::Student;
use target::Role;

pub(super) const LEARNER: Learner = Learner {
    kind: Kind::Answers,
    learn,
    open: |checkpoint, choices| {
        let mut signal = Signal::of_part("network", 0.4, 0.6);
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

/// The mean cosine between the answers of a checkpoint's student, if it has one.
pub(super) fn crowding(checkpoint: &Checkpoint) -> Option<f32> {
    Some(
        checkpoint
            .records
            .get("distilled")?
            .last()?
            .floats("crowding", 1)?[0],
    )
}

fn learn(fitting: &Fitting<'_>) -> Result<Learnt> {
    let &Fitting {
        checkpoint,
        teacher: Some(teacher),
        observer,
    } = fitting
    else {
        return Ok(None);
    };
    let (options, content) = (&checkpoint.options, &checkpoint.content);
    let reshaping = options.given(|name| {
        ![
            "recipe",
            "seed",
            "format-version",
            "teacher",
            "vectors",
            "dimensions",
        ]
        .contains(&name)
    });
    if !reshaping.is_empty() {
        let warning = format!(
            "with {}, the teacher only starts the words' vectors and is not distilled, which is usually less accurate; leave that out to distil it",
            listed(&reshaping)
        );
        observer.tell(Level::Warning, &warning);
    }
    if !content.has_short_questions() && !options.is_paper() && reshaping.is_empty() {
        let reading = Reading::new(checkpoint, teacher, observer)?;
        let progress = Progress::new(observer, "distilling", checkpoint.whole() + 1);
        let folds = (0..=checkpoint.whole()).into_par_iter();
        let student = |fold| {
            progress
                .advance(1)
                .map(|()| reading.student(fold).to_record())
        };
        return Ok(Some((
            "distilled".into(),
            folds.map(student).collect::<Result<_>>()?,
        )));
    }
    let examples = checkpoint.all_examples();
    let labelled: Vec<&str> = examples.iter().map(|(_, e)| &*e.text).collect();
    let corpus = Corpus::prepare(teacher, &labelled, &content.unlabelled, observer)?;

    let student = |fold: usize, progress: &Progress<'_>| {
        let roles =
            examples.iter().map(
                |(position, example)| match (example.answer, example.origin) {
                    _ if position.is_some_and(|position| checkpoint.holds_out(fold, position)) => {
                        Role::HeldOut
                    }
                    (Some(answer), Origin::Text) => Role::Answer(answer, 0.25),
                    (Some(answer), Origin::Suggested) => Role::Answer(answer, 0.3),
                    (Some(answer), _) => Role::Answer(answer, 1.0),
                    (None, _) => Role::Decline,
                },
            );
        // Few answers need few dimensions, and shorter vectors leave room for more words.
        let is_small = reshaping.is_empty() && content.is_thin() && content.answers.len() <= 128;
        let dimensions = options
            .dimensions
            .unwrap_or(match (options.is_paper(), is_small) {
                (true, _) => 100,
                (false, true) => 48,
                (false, false) => 64,
            });
        let sizes = (content.answers.len(), dimensions);
        let roles: Vec<Role> = roles.collect();
        let mut student = Student::learn(
            &corpus,
            &roles,
            sizes,
            (checkpoint.rules(), options.seed()),
            progress,
        )?;
        if content.has_short_questions() {
            let counts = KeyCounts::new(checkpoint, fold);
            student.weigh_words(|word| counts.information_of(word).map_or(1.0, |x| x.powf(0.65)));
        }
        Ok::<_, crate::Error>((student.crowding(), student.into_network()))
    };
    let progress = Progress::new(
        observer,
        "distilling",
        (checkpoint.whole() + 1) * student::EPOCHS,
    );
    if options.is_paper() || !reshaping.is_empty() {
        return network::train_all(fitting, &|fold| Ok(Some(student(fold, &progress)?.1)));
    }
    let folds = (0..=checkpoint.whole()).into_par_iter();
    let records = folds.map(|fold| {
        let (crowding, network) = student(fold, &progress)?;
        Ok(network.to_record().with_floats("crowding", &[crowding]))
    });
    Ok(Some(("distilled".into(), records.collect::<Result<_>>()?)))
}
