//! Sorts a data set's questions into those to train on and those to measure with.

use std::collections::{HashMap, HashSet};

use anstream::eprintln;
use anyhow::{Result, ensure};

use super::examples::{Example, phrasing};
use crate::data::{Answer, Dataset, Split};
use crate::terminal::counted;

/// The answers that have training questions, those questions, and the dev questions.
pub(super) fn gather(
    data: &Dataset,
    dev: Option<&Dataset>,
) -> Result<(Vec<Answer>, Vec<Example>, Vec<Example>)> {
    let (mut answers, mut positions, mut questions) = (Vec::new(), HashMap::new(), Vec::new());
    for question in data.questions.iter().filter(|q| q.is_training()) {
        let answer = question.answer.map(|answer| {
            *positions
                .entry(&data.answers[answer].label)
                .or_insert_with(|| {
                    answers.push(data.answers[answer].clone());
                    answers.len() - 1
                })
        });
        questions.push(Example {
            text: question.text.clone(),
            answer,
        });
    }
    ensure!(
        !answers.is_empty(),
        "there is no training question with an answer; add some, or choose others with --fold"
    );

    let source = dev.unwrap_or(data);
    let is_dev =
        |split: Option<Split>| split == Some(Split::Dev) || (dev.is_some() && split.is_none());
    let (mut held, mut strangers) = (Vec::new(), Vec::new());
    for question in source
        .questions
        .iter()
        .filter(|question| is_dev(question.split))
    {
        match question
            .answer
            .map(|answer| positions.get(&source.answers[answer].label))
        {
            Some(None) => strangers.push(&question.place),
            answer => {
                held.push(Example {
                    text: question.text.clone(),
                    answer: answer.flatten().copied(),
                });
            }
        }
    }
    if let Some(first) = strangers.first() {
        let count = counted(strangers.len(), "dev question");
        eprintln!(
            "warning: left out {count} whose answer no training question has, first at {first}"
        );
    }
    ensure!(
        held.iter().any(|question| question.answer.is_some()) || (dev.is_none() && held.is_empty()),
        "no dev question has one of the training answers; leave --dev out, or choose --fold train"
    );
    let held = unseen(held, &questions);
    Ok((answers, questions, held))
}

/// `dev` without the questions that are also trained on, which would flatter the model.
fn unseen(mut dev: Vec<Example>, training: &[Example]) -> Vec<Example> {
    if dev.is_empty() {
        return dev;
    }
    let seen: HashSet<_> = training.iter().map(|q| phrasing(&q.text)).collect();
    let all = dev.len();
    dev.retain(|question| !seen.contains(&phrasing(&question.text)));
    if dev.len() < all {
        let repeats = counted(all - dev.len(), "dev question");
        eprintln!("note: left out {repeats} that the training questions repeat");
    }
    dev
}
