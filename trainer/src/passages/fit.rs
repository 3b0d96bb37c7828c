//! Fits the second stage: one network to every question, and one for each held-out fold.

use std::collections::HashMap;

use anstream::eprintln;
use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::bm25::Census;
use super::course::Course;
use super::meaning::{Meaning, pretrained_leaves};
use super::network::{Network, leaf_words};
use super::read::refuse;
use super::{Passage, unknown_id};
use crate::data::{Dataset, Split};
use crate::fit::examples::MIN_HELD_OUT;
use crate::fit::{Example, FitOptions, Recipe};
use crate::terminal::listed;

const DIMENSIONS: usize = 16;
/// A stem in fewer passages keeps the vector that its hash gives it.
const MIN_COUNT: usize = 3;
const BEST_SENTENCES: u8 = 2;

const FOLDS: usize = 5;
/// More held-out questions than this are not worth another fit.
const ENOUGH_HELD_OUT: usize = 1000;

/// Some questions, and a network that was fitted without them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Fold {
    /// Sorted positions in [`Fitted::questions`].
    pub(super) held_out: Vec<usize>,
    pub(super) network: Option<Network>,
}

/// Everything that `export` needs to build a passage model and to measure it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fitted {
    pub(super) recipe: Recipe,
    pub(super) passages: Vec<Passage>,
    pub(super) questions: Vec<Example>,
    pub(super) dev: Vec<Example>,
    pub(super) network: Option<Network>,
    pub(super) meaning: Option<Meaning>,
    pub(super) folds: Vec<Fold>,
}

/// Fits to `passages`, and to the training questions of `data`, which may have none. Its dev
/// questions are only measured. Progress and notes go to standard error.
///
/// # Errors
///
/// When a question names no passage, the teacher cannot be used, or training diverges.
pub fn fit(passages: Vec<Passage>, data: &Dataset, options: &FitOptions) -> Result<Fitted> {
    options.check_for_passages()?;
    ensure!(!passages.is_empty(), "there are no passages");
    let [questions, mut dev] = gather(&passages, data)?;
    let recipe = options.recipe.unwrap_or_default();
    let census = Census::new(&passages);
    ensure!(!census.words.is_empty(), "no passage has a word in it");
    let own_texts = passages
        .iter()
        .flat_map(|passage| [&*passage.title, &passage.text]);
    let texts: Vec<&str> = own_texts
        .chain(questions.iter().map(|q| &*q.text))
        .collect();
    let teacher = options.open_teacher(&texts)?;
    let meaning = (teacher.as_ref().filter(|_| recipe == Recipe::Default))
        .map(|teacher| Meaning::learn(teacher, &passages, &census, &texts))
        .transpose()?;

    let mut folds = folds(&questions, dev.len(), options.seed());
    if folds.is_empty() && answerable(&dev) < MIN_HELD_OUT {
        dev.clear();
    }
    let is_measured = !folds.is_empty() || !dev.is_empty();
    let has_network = match (recipe, options.best_sentences) {
        (Recipe::Paper, _) | (_, Some(1..)) => true,
        (_, Some(0)) => false,
        (_, None) => is_measured && answerable(&questions) >= MIN_HELD_OUT,
    };
    let mut network = None;
    if has_network {
        let d = options.dimensions.unwrap_or(DIMENSIONS);
        let sentences = options
            .best_sentences
            .or((recipe == Recipe::Default).then_some(BEST_SENTENCES));
        let words = leaf_words(&census, options.min_count.unwrap_or(MIN_COUNT));
        let pretrained = teacher
            .map(|teacher| pretrained_leaves(&teacher, &words, d))
            .transpose()?;
        let start = Network::new((d, sentences), &words, &census, pretrained.as_deref());
        let course = Course::prepare(start, &passages, &questions, options, folds.len() + 1)?;
        let by_fold = folds.par_iter_mut().try_for_each(|fold| {
            fold.network = Some(course.learn(&fold.held_out)?);
            anyhow::Ok(())
        });
        by_fold?;
        network = Some(course.learn(&[])?);
    } else if let unused @ [_, ..] = &options.for_recursive_network()[..] {
        eprintln!(
            "note: not using {}, as no network is fitted; that takes {MIN_HELD_OUT} questions, or --best-sentences above 0",
            listed(unused)
        );
    }
    if !is_measured {
        eprintln!(
            "note: with fewer than {MIN_HELD_OUT} questions, accuracy is unmeasured and the usual weights are used"
        );
    }
    Ok(Fitted {
        recipe,
        passages,
        questions,
        dev,
        network,
        meaning,
        folds,
    })
}

fn answerable(questions: &[Example]) -> usize {
    questions
        .iter()
        .filter(|question| question.answer.is_some())
        .count()
}

/// The training and the dev questions, each with the position of its passage.
fn gather(passages: &[Passage], data: &Dataset) -> Result<[Vec<Example>; 2]> {
    let mut data = data.clone();
    data.adopt_labels(passages.iter().map(Passage::labelled_text));
    let positions: HashMap<&str, usize> = passages.iter().map(|p| &*p.id).zip(0..).collect();
    let (mut training, mut dev, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    for question in data
        .questions
        .iter()
        .filter(|q| q.split != Some(Split::Test))
    {
        let id = question
            .answer
            .map(|answer| data.answers[answer].label.as_str());
        let answer = id.and_then(|id| positions.get(id).copied());
        if let (Some(id), None) = (id, answer) {
            faults.push((question.place.clone(), unknown_id(id, passages)));
        }
        let examples = if question.is_training() {
            &mut training
        } else {
            &mut dev
        };
        examples.push(Example {
            text: question.text.clone(),
            answer,
        });
    }
    refuse(faults)?;
    ensure!(
        dev.is_empty() || answerable(&dev) > 0,
        "no dev question names a passage; leave --dev out"
    );
    Ok([training, dev])
}

/// Enough folds to measure with, beside `dev` other questions. Unlike an answer, a passage can
/// spare its only question, because its own text still speaks for it.
fn folds(questions: &[Example], dev: usize, seed: u64) -> Vec<Fold> {
    if answerable(questions) < MIN_HELD_OUT {
        return Vec::new();
    }
    // Copies of a question stay together, or one would be found by the other.
    let salt = fastrand::Rng::with_seed(seed).u64(..);
    let fold_of = |question: &Example| {
        let stems = super::stems(&question.text).into_iter().flatten();
        let key = stems.fold(salt, |key, stem| {
            fastrand::Rng::with_seed(key ^ u64::from(stem)).u64(..)
        });
        (key % FOLDS as u64) as usize
    };
    let dealt: Vec<usize> = questions.iter().map(fold_of).collect();
    let wanted = ENOUGH_HELD_OUT
        .saturating_sub(dev)
        .div_ceil(questions.len() / FOLDS)
        .min(FOLDS);
    let fold = |number| Fold {
        held_out: (0..questions.len())
            .filter(|&position| dealt[position] == number)
            .collect(),
        network: None,
    };
    (0..wanted).map(fold).collect()
}
