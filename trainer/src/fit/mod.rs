//! Fits networks to a data set: one to every question, and one for each held-out fold.

pub mod examples;
mod gather;
mod learner;
mod options;
mod taught;

use anstream::eprintln;
use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use examples::Example;
pub use options::{FitOptions, Negatives, Recipe};

use crate::data::{Answer, Dataset};
use crate::network::Network;
use crate::words::sentences;
use examples::MIN_HELD_OUT;
use gather::gather;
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
    /// Questions that the user set apart. When they are enough, there are no folds.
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
    let (answers, questions, mut dev) = gather(data, dev)?;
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
    let answerable = dev.iter().filter(|q| q.answer.is_some()).count();
    let is_dev_enough = answerable >= MIN_HELD_OUT;
    let folds = match (is_dev_enough, is_paper) {
        (true, _) => Vec::new(),
        (false, true) => examples::folds(&questions, 1, &mut random),
        (false, false) => examples::folds(&questions, usize::MAX, &mut random),
    };
    if !is_dev_enough && !dev.is_empty() {
        let outcome = if folds.is_empty() {
            dev.clear();
            "they are not used"
        } else {
            "training questions are held out too"
        };
        eprintln!(
            "warning: measuring takes {MIN_HELD_OUT} dev questions with answers, not {answerable}, so {outcome}"
        );
    }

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
    let (all, held): (Vec<_>, Vec<_>) = (
        questions.iter().collect(),
        dev.iter().filter(|_| is_dev_enough).collect(),
    );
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
