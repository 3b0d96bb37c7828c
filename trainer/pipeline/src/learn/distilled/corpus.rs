//! Everything that the teacher is asked. No answer is involved, so one corpus serves every fold.

use nalgebra::DMatrix;

use super::synthetic::{Material, Synthetic, synthesise};
use crate::learn::teacher::everyday_words::{self, log_odds};
use crate::learn::teacher::{Teacher, embed};
use crate::maths::draws::key;
use crate::maths::similarity::{Neighbour, centred, largest, nearest, unit_columns};
use crate::{Observer, Result};

/// Synthetic texts quote at most this many questions, which bounds their cost.
const MOST_QUOTED: usize = 2_000;
const RELATED_QUESTIONS: usize = 12;

/// Texts and what the teacher makes of them: a column of each matrix for each entry of its list.
pub struct Corpus {
    /// The user's questions, and then the unlabelled ones.
    pub(super) questions: Vec<String>,
    pub(super) question_embeddings: DMatrix<f32>,
    pub(super) synthetic: Vec<Synthetic>,
    pub(super) synthetic_embeddings: DMatrix<f32>,
    /// Everyday words, commonest first.
    pub(super) words: Vec<String>,
    pub(super) word_embeddings: DMatrix<f32>,
    related_questions: Vec<Vec<Neighbour>>,
}

impl Corpus {
    /// Makes up the texts, and has the teacher embed them all. `scale` multiplies their number.
    pub fn prepare(
        teacher: &dyn Teacher,
        labelled: &[&str],
        unlabelled: &[String],
        scale: usize,
        observer: &dyn Observer,
    ) -> Result<Self> {
        // An answer's name such as `opening_hours` is two words to core, and must be to the teacher.
        let all = labelled
            .iter()
            .copied()
            .chain(unlabelled.iter().map(String::as_str));
        let spaced: Vec<String> = all.map(|text| text.replace('_', " ")).collect();
        let questions: Vec<&str> = spaced.iter().map(String::as_str).collect();
        let words = everyday_words::choose(&teacher.vocabulary()?, &questions);
        let word_embeddings = embed(teacher, &words, observer)?;
        let question_embeddings = embed(teacher, &questions, observer)?;

        let mut quoted: Vec<usize> = (0..questions.len()).collect();
        quoted.sort_by_cached_key(|&index| (index >= labelled.len(), key(questions[index])));
        quoted.truncate(scale * MOST_QUOTED);
        let quoted_embeddings = question_embeddings.select_columns(&quoted);
        // Words alone share a large component that says only "this is one word".
        let meanings = unit_columns(centred(word_embeddings.clone()));
        let mut related_questions = nearest(&meanings, &quoted_embeddings, RELATED_QUESTIONS);
        let odds = log_odds(&related_questions, |_| true);
        let likeliest: Vec<_> = largest(&odds, odds.len())
            .iter()
            .map(|word| word.0)
            .collect();
        let mut synthetic = synthesise(&Material {
            questions: &quoted
                .iter()
                .map(|&index| questions[index])
                .collect::<Vec<_>>(),
            question_embeddings: &quoted_embeddings,
            words: &words,
            word_embeddings: &meanings,
            related_questions: &related_questions,
            likeliest: &likeliest,
            scale,
        });
        let sources = synthetic.iter_mut().flat_map(|text| &mut text.sources);
        let related = related_questions
            .iter_mut()
            .flatten()
            .map(|near| &mut near.0);
        sources
            .chain(related)
            .for_each(|index| *index = quoted[*index]);

        let texts: Vec<&str> = synthetic
            .iter()
            .map(|synthetic| synthetic.text.as_str())
            .collect();
        Ok(Self {
            synthetic_embeddings: embed(teacher, &texts, observer)?,
            questions: spaced,
            question_embeddings,
            synthetic,
            words,
            word_embeddings,
            related_questions,
        })
    }

    /// For each everyday word, the log-odds that a visitor types it, up to a constant.
    pub(super) fn log_odds(&self, may_use: impl Fn(usize) -> bool) -> Vec<f32> {
        log_odds(&self.related_questions, may_use)
    }
}
