//! Fits networks to a data set: one to every question, and one for each held-out fold.

pub mod examples;
mod learner;
mod options;
mod taught;

use std::collections::HashMap;

use anstream::eprintln;
use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use examples::Example;
pub use options::{FitOptions, Negatives, Recipe};

use crate::data::{Answer, Dataset, Split};
use crate::network::Network;
use crate::terminal::counted;
use crate::words::sentences;
use learner::Learner;
use taught::Course;

/// A network that was fitted without some of the questions, so that they can measure it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fold {
    /// Sorted positions in [`Fitted::questions`].
    pub held_out: Vec<usize>,
    /// Fitted to the other questions.
    pub network: Network,
}

/// Everything that `export` needs to build a model and to measure what it cuts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fitted {
    /// The recipe that was followed.
    pub recipe: Recipe,
    /// Whether the networks are a teacher's students, which know more than the questions do.
    pub taught: bool,
    /// What the model can say.
    pub answers: Vec<Answer>,
    /// The training questions.
    pub questions: Vec<Example>,
    /// What the answers say of themselves, which is never held out.
    pub evidence: Vec<Example>,
    /// Questions that the user set apart. When there are any, there are no folds.
    pub dev: Vec<Example>,
    /// Fitted to all of `questions` and `evidence`.
    pub network: Network,
    /// Empty when no question can be spared.
    pub folds: Vec<Fold>,
}

/// Fits to the training questions of `data`, stopping early on `dev`, on the questions that
/// `data` marks as dev, or else on folds of its own. Progress goes to standard error.
pub fn fit(data: &Dataset, dev: Option<&Dataset>, options: &FitOptions) -> Result<Fitted> {
    options.check()?;
    let (answers, questions, dev) = gather(data, dev)?;
    let longest = questions
        .iter()
        .map(|question| sentences(&question.text).len())
        .max();
    ensure!(
        longest > Some(0),
        "no question has a word in it; check --question-column"
    );
    let settings = options.settle(answers.len(), questions.len(), longest.unwrap_or(1));

    let is_paper = settings.recipe == Recipe::Paper;
    let evidence = if is_paper {
        Vec::new()
    } else {
        examples::from_answers(&answers, &questions)
    };
    let mut random = fastrand::Rng::with_seed(options.seed());
    let folds = match (dev.is_empty(), is_paper) {
        (false, _) => Vec::new(),
        (true, true) => examples::folds(&questions, 1, &mut random),
        (true, false) => examples::folds(&questions, usize::MAX, &mut random),
    };

    let learner = Learner::new(&settings, &evidence, random.u64(..), folds.len() + 1);
    let course = Course::prepare(options, questions.iter().chain(&evidence), &data.unlabelled)?;
    let learn = |fold: &[usize], kept: &[&Example], held: &[&Example], last_epoch| match course
        .as_ref()
        .map(|course| course.student(fold, &settings, options.seed()))
    {
        Some(student) if !options.shape_the_network() => Ok((student, 0)),
        student => learner.learn(student, kept, held, last_epoch),
    };
    let folds = folds.into_par_iter().map(|held_out| {
        let [kept, held] = examples::split(&questions, &held_out);
        let (network, epochs) = learn(&held_out, &kept, &held, None)?;
        Ok((Fold { held_out, network }, epochs))
    });
    let (folds, mut epochs): (Vec<Fold>, Vec<usize>) = folds.collect::<Result<_>>()?;
    epochs.sort_unstable();
    let (all, held): (Vec<_>, Vec<_>) = (questions.iter().collect(), dev.iter().collect());
    let (network, _) = learn(&[], &all, &held, epochs.get(epochs.len() / 2).copied())?;
    Ok(Fitted {
        recipe: settings.recipe,
        taught: options.is_taught() && !options.shape_the_network(),
        answers,
        questions,
        evidence,
        dev,
        network,
        folds,
    })
}

/// The answers that have training questions, those questions, and the dev questions.
fn gather(
    data: &Dataset,
    dev: Option<&Dataset>,
) -> Result<(Vec<Answer>, Vec<Example>, Vec<Example>)> {
    let (mut answers, mut positions, mut questions) = (Vec::new(), HashMap::new(), Vec::new());
    for question in data
        .questions
        .iter()
        .filter(|q| matches!(q.split, None | Some(Split::Train)))
    {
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
    Ok((answers, questions, held))
}
