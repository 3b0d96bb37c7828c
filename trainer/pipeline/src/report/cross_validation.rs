//! Measures a data set that has no test file, by fitting without each part of it in turn.

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;

use crate::content::{Kind, folds};
use crate::message::counted;
use crate::read::{Dataset, Split};
use crate::{Result, require};

/// How many parts are held out in turn, unless the user chooses.
pub const FOLDS: u8 = 5;

/// How the training questions were dealt into folds.
#[derive(Clone, Debug, Serialize)]
pub struct CrossValidation {
    pub(super) folds: usize,
    /// Answers whose only question cannot be held out.
    unmeasured_answers: usize,
}

impl CrossValidation {
    /// Deals the training questions of `data` into at most `count` folds. Each gives a copy of `data`
    /// whose test split is that fold's questions, in place of any that it had. There is no fold if no
    /// answer has a second question.
    pub(super) fn deal(data: &Dataset, count: usize, seed: u64) -> Result<(Self, Vec<Dataset>)> {
        require!(count > 1, Usage, "cross-validation needs at least 2 folds");
        let (training, mut dev): (Vec<_>, Vec<_>) =
            data.questions.iter().partition(|q| q.is_training());
        dev.retain(|question| question.split == Some(Split::Dev));
        let label = |answer: usize| data.answers[answer].label.as_str();
        let labelled = training.iter().map(|q| (q.answer.map(label), &*q.text));
        let turns = folds::deal(labelled, Kind::Answers, seed);
        let answers: HashSet<_> = (training.iter().zip(&turns))
            .filter_map(|(q, turn)| Some((q.answer?, turn.is_some())))
            .collect();
        let unmeasured_answers = answers.iter().filter(|(_, is_dealt)| !is_dealt).count();
        let count = if unmeasured_answers < answers.len() {
            count
        } else {
            0
        };
        let part = |held_out: Vec<usize>| {
            let mut part = data.clone();
            part.questions = training.iter().chain(&dev).copied().cloned().collect();
            for (position, question) in part.questions[..training.len()].iter_mut().enumerate() {
                question.split = Some(
                    held_out
                        .binary_search(&position)
                        .map_or(Split::Train, |_| Split::Test),
                );
            }
            part
        };
        let folds = (count > 0).then(|| folds::gather(&turns, count));
        let parts: Vec<_> = folds.into_iter().flatten().map(part).collect();
        let dealt = Self {
            folds: parts.len(),
            unmeasured_answers,
        };
        Ok((dealt, parts))
    }
}

/// Whether any answer of `data` has a second question to hold out.
pub fn can_cross_validate(data: &Dataset) -> bool {
    CrossValidation::deal(data, 2, 1).is_ok_and(|(dealt, _)| dealt.folds > 0)
}

impl fmt::Display for CrossValidation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.folds == 0 {
            return write!(
                f,
                "No answer has a second question to hold out, so nothing was measured."
            );
        }
        let (folds, count) = (counted(self.folds, "fold"), self.unmeasured_answers);
        write!(
            f,
            "Cross-validated in {folds}: each question was put to a model fitted without it."
        )?;
        if count > 0 {
            write!(
                f,
                " Answers with a single question are unmeasured: {count}."
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::{ReadOptions, read_bytes};
    use crate::words::phrasing;

    fn data(rows: &str) -> Dataset {
        read_bytes(
            "a.csv",
            format!("text,label\n{rows}").as_bytes(),
            &ReadOptions::default(),
        )
        .unwrap()
    }

    #[test]
    fn each_question_is_held_out_once_with_its_repeats() {
        let data = data("q,a\nQ?,a\nr,a\ns,b\nt,b\nu,b\nonly,c\nOnly!,c\n");
        let (dealt, parts) = CrossValidation::deal(&data, 3, 1).unwrap();
        let mut asked = Vec::new();
        for part in parts {
            let (kept, held): (Vec<_>, Vec<_>) =
                part.questions.iter().partition(|q| q.is_training());
            for question in held {
                assert!(kept.iter().any(|other| other.answer == question.answer));
                assert!(
                    kept.iter()
                        .all(|other| phrasing(&other.text) != phrasing(&question.text))
                );
                asked.push(question.place.line);
            }
        }
        asked.sort_unstable();
        assert_eq!(
            (asked, dealt.unmeasured_answers),
            (vec![2, 3, 4, 5, 6, 7], 1)
        );
    }

    #[test]
    fn single_questions_cannot_be_cross_validated() {
        let (dealt, parts) = CrossValidation::deal(&data("q,a\nr,b\n"), 5, 1).unwrap();
        assert_eq!((dealt.unmeasured_answers, parts.len()), (2, 0));
    }
}
