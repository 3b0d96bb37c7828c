//! Measures a data set that has no test file, by fitting without each part of it in turn.

use std::collections::HashSet;
use std::fmt;

use anstream::eprintln;
use anyhow::{Result, ensure};
use serde::Serialize;

use super::Exam;
use crate::checkpoint::Checkpoint;
use crate::data::{Dataset, Question, Split};
use crate::export::ExportOptions;
use crate::fit::FitOptions;
use crate::fit::examples::spare_phrasings;
use crate::terminal::counted;

/// How the training questions were dealt into folds.
#[derive(Clone, Debug, Serialize)]
pub struct CrossValidation {
    folds: usize,
    /// Answers whose only question cannot be held out.
    unmeasured_answers: usize,
    /// For each question, the fold that holds it out.
    #[serde(skip)]
    dealt: Vec<Option<usize>>,
}

impl CrossValidation {
    /// Deals the training questions of `data` into at most `folds` folds, answer by answer.
    ///
    /// An answer always keeps a question, and the repeats of a question stay together.
    pub fn deal(data: &Dataset, folds: usize, seed: u64) -> Result<Self> {
        ensure!(folds > 1, "cross-validation needs at least 2 folds");
        let training: Vec<_> = (data.questions.iter().enumerate())
            .filter(|(_, question)| question.is_training())
            .collect();
        let texts = training.iter().map(|(_, q)| (q.answer, &*q.text));
        let spare = spare_phrasings(texts, &mut fastrand::Rng::with_seed(seed));

        let mut dealt = vec![None; data.questions.len()];
        let mut unmeasured: HashSet<_> = training.iter().filter_map(|(_, q)| q.answer).collect();
        let mut measurable = false;
        for (turn, repeats) in spare.iter().enumerate() {
            for (position, question) in repeats.iter().map(|&repeat| training[repeat]) {
                dealt[position] = Some(turn % folds);
                measurable |= question
                    .answer
                    .is_some_and(|answer| unmeasured.remove(&answer));
            }
        }
        ensure!(
            measurable,
            "no answer has a second question to hold out, so there is nothing to cross-validate. \
             Add other phrasings, or name a model and a test file"
        );
        Ok(Self {
            folds: folds.min(spare.len()),
            unmeasured_answers: unmeasured.len(),
            dealt,
        })
    }

    /// Fits and exports a model for each fold of `data`, which must be what was dealt.
    pub fn exams(
        &self,
        data: &Dataset,
        fitting: &FitOptions,
        exporting: &ExportOptions,
    ) -> Result<Vec<Exam>> {
        let exam = |fold| {
            eprintln!("cross-validating: fold {} of {}", fold + 1, self.folds);
            let data = self.holding_out(data, fold);
            let checkpoint = Checkpoint::fit(&data, None, fitting)?;
            Ok(Exam {
                blob: checkpoint.export(exporting)?,
                checkpoint: Some(checkpoint),
                data,
            })
        };
        (0..self.folds).map(exam).collect()
    }

    /// `data` with the questions of `fold` as its test split, in place of any that it had.
    fn holding_out(&self, data: &Dataset, fold: usize) -> Dataset {
        let questions = data
            .questions
            .iter()
            .zip(&self.dealt)
            .filter_map(|(question, &dealt)| {
                let split = match question.split {
                    _ if dealt == Some(fold) => Split::Test,
                    Some(Split::Test) => return None,
                    split => split.unwrap_or(Split::Train),
                };
                Some(Question {
                    split: Some(split),
                    ..question.clone()
                })
            });
        Dataset {
            answers: data.answers.clone(),
            questions: questions.collect(),
            unlabelled: data.unlabelled.clone(),
            notes: Vec::new(),
        }
    }
}

impl fmt::Display for CrossValidation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Cross-validated in {}: each question was put to a model fitted without it.",
            counted(self.folds, "fold")
        )?;
        match self.unmeasured_answers {
            0 => Ok(()),
            count => write!(
                f,
                " Answers with a single question are unmeasured: {count}."
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::question_key;
    use crate::data::{ReadOptions, read_bytes};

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
        let dealt = CrossValidation::deal(&data, 3, 1).unwrap();
        let mut asked = Vec::new();
        for fold in 0..3 {
            let part = dealt.holding_out(&data, fold);
            let (kept, held): (Vec<_>, Vec<_>) =
                part.questions.iter().partition(|q| q.is_training());
            for question in held {
                assert!(kept.iter().any(|other| other.answer == question.answer));
                assert!(
                    kept.iter()
                        .all(|other| question_key(&other.text) != question_key(&question.text))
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
        let error = CrossValidation::deal(&data("q,a\nr,b\n"), 5, 1).unwrap_err();
        assert!(error.to_string().contains("second question"));
    }
}
