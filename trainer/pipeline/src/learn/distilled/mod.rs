//! A teacher's student: a network that knows words which no question has.
//!
//! The teacher embeds everyday words, the user's questions and synthetic texts made from both. That
//! corpus is the costly part; each fold's student learns from it in about a second.

mod corpus;
mod projection;
mod student;
mod synthetic;
mod target;
#[cfg(test)]
mod tests;
mod word_list;

use rayon::prelude::*;

use super::network;
use super::scorer::{Fitting, Learner, Learnt, Signal};
use crate::content::Kind;
use crate::message::listed;
use crate::{Level, Progress, Result};
use corpus::Corpus;
use student::Student;
use target::Role;

pub(super) const LEARNER: Learner = Learner {
    kind: Kind::Answers,
    learn,
    open: |checkpoint, choices| {
        network::open(
            checkpoint,
            "distilled",
            choices,
            Signal::of_part("network", 0.4, 0.7),
            85,
        )
    },
};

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
    let reshaping = options
        .given(|name| !["recipe", "seed", "teacher", "vectors", "dimensions"].contains(&name));
    if !reshaping.is_empty() {
        let warning = format!(
            "with {}, the teacher only starts the words' vectors and is not distilled, which is usually less accurate; leave that out to distil it",
            listed(&reshaping)
        );
        observer.tell(Level::Warning, &warning);
    }
    let evidence = if options.is_paper() {
        Vec::new()
    } else {
        content.evidence()
    };
    let examples: Vec<_> = content.questions.iter().chain(&evidence).collect();
    let labelled: Vec<&str> = examples.iter().map(|e| &*e.text).collect();
    let corpus = Corpus::prepare(teacher, &labelled, &content.unlabelled, observer)?;

    let student = |fold: usize, progress: &Progress<'_>| {
        let roles = examples
            .iter()
            .zip(0..)
            .map(|(example, position)| match example.answer {
                _ if checkpoint.holds_out(fold, position) => Role::HeldOut,
                Some(answer) => Role::Answer(answer),
                None => Role::Decline,
            });
        let dimensions = options
            .dimensions
            .unwrap_or(if options.is_paper() { 100 } else { 64 });
        let sizes = (content.answers.len(), dimensions);
        Student::learn(
            &corpus,
            &roles.collect::<Vec<_>>(),
            sizes,
            options.seed(),
            progress,
        )
        .map(Student::into_network)
    };
    let progress = Progress::new(
        observer,
        "distilling",
        (checkpoint.whole() + 1) * student::EPOCHS,
    );
    if options.is_paper() || !reshaping.is_empty() {
        return network::train_all(fitting, &|fold| student(fold, &progress).map(Some));
    }
    let folds = (0..=checkpoint.whole()).into_par_iter();
    let records = folds.map(|fold| Ok(student(fold, &progress)?.to_record()));
    Ok(Some(("distilled".into(), records.collect::<Result<_>>()?)))
}
