//! The texts that a model learns from, and those that are held out to measure it.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::data::Answer;
use crate::words::{count_words, sentences};

/// A text and its answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    /// A question, or an answer's own name or text.
    pub text: String,
    /// `None` for a question to decline.
    pub answer: Option<usize>,
}

/// Each answer's name and text, which are evidence as good as one more question.
///
/// Beside paragraphs, a name of a word or two is left out: each of its words would weigh as much
/// as a whole question, and paragraphs name their neighbours more often than their own answer.
pub fn from_answers(answers: &[Answer], questions: &[Example]) -> Vec<Example> {
    let least = mean_words(questions) / PARAGRAPH_WORDS * 4;
    let examples = answers.iter().enumerate().flat_map(|(index, answer)| {
        // A bare number is a row's id, and says nothing of the answer.
        let name = answer
            .label
            .contains(char::is_alphabetic)
            .then(|| spaced(&answer.label));
        let texts = name.into_iter().chain(answer.text.clone());
        texts.map(move |text| Example {
            text,
            answer: Some(index),
        })
    });
    examples
        .filter(|example| count_words(&example.text) >= least)
        .collect()
}

/// Questions that average this many words are paragraphs.
pub const PARAGRAPH_WORDS: usize = 40;

/// The mean length of `examples`, in words.
pub fn mean_words(examples: &[Example]) -> usize {
    let words: usize = examples
        .iter()
        .map(|example| count_words(&example.text))
        .sum();
    words / examples.len().max(1)
}

/// Puts spaces into `openingHours`. The tokeniser splits `opening_hours` by itself.
fn spaced(label: &str) -> String {
    let mut spaced = String::new();
    for character in label.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    spaced
}

/// With fewer held-out questions than this, a measurement is mostly noise.
pub const MIN_HELD_OUT: usize = 30;

/// More held-out questions than this are not worth another fit.
const ENOUGH_HELD_OUT: usize = 1500;

const FOLDS: usize = 5;

/// The phrasings that can be held out, in the order to deal them: answer by answer, shuffled. Each
/// is the positions of a question and its repeats, which would otherwise give it away. An answer's
/// only phrasing is not among them.
pub fn spare_phrasings<'q>(
    questions: impl IntoIterator<Item = (Option<usize>, &'q str)>,
    random: &mut fastrand::Rng,
) -> Vec<Vec<usize>> {
    let mut repeats = HashMap::new();
    for (position, (answer, text)) in questions.into_iter().enumerate() {
        let place = (answer, random.u64(..));
        let phrasing = repeats.entry((answer, phrasing(text)));
        phrasing.or_insert((place, Vec::new())).1.push(position);
    }
    let mut phrasings: Vec<_> = repeats.into_values().collect();
    phrasings.sort_unstable();
    let by_answer = phrasings.chunk_by(|a, b| a.0.0 == b.0.0);
    let spare = by_answer.filter(|group| group.len() > 1).flatten();
    spare.map(|(_, positions)| positions.clone()).collect()
}

/// What two texts share if a model cannot tell them apart.
pub fn phrasing(text: &str) -> String {
    let words = sentences(text).into_iter().flatten();
    words
        .flat_map(|word| word.into_iter().chain([' ']))
        .collect()
}

/// Up to `most` disjoint sets of `questions` to hold out, as sorted positions. Each leaves every
/// answer a question. There are none if too few questions can be spared.
pub fn folds(questions: &[Example], most: usize, random: &mut fastrand::Rng) -> Vec<Vec<usize>> {
    let spare = spare_phrasings(questions.iter().map(|q| (q.answer, &*q.text)), random);
    let answerable = spare
        .iter()
        .filter(|repeats| questions[repeats[0]].answer.is_some());
    if answerable.count() < MIN_HELD_OUT {
        return Vec::new();
    }

    // Dealing in turn puts an answer's neighbouring questions into different folds.
    let stride = FOLDS.max(spare.len() / (2 * ENOUGH_HELD_OUT));
    let needed = (ENOUGH_HELD_OUT * stride)
        .div_ceil(spare.len())
        .min(FOLDS)
        .min(most);
    let fold = |first| {
        let mut fold: Vec<usize> = (spare.iter().skip(first).step_by(stride))
            .flatten()
            .copied()
            .collect();
        fold.sort_unstable();
        fold
    };
    (0..needed).map(fold).collect()
}

/// The questions outside and inside a fold.
pub fn split<'q>(questions: &'q [Example], fold: &[usize]) -> [Vec<&'q Example>; 2] {
    let mut sides = [Vec::new(), Vec::new()];
    for (position, question) in questions.iter().enumerate() {
        sides[usize::from(fold.binary_search(&position).is_ok())].push(question);
    }
    sides
}

#[cfg(test)]
mod tests {
    use super::*;

    fn questions(counts: impl IntoIterator<Item = usize>) -> Vec<Example> {
        let each = |(answer, n)| {
            (0..n).map(move |number: usize| Example {
                text: number.to_string(),
                answer: Some(answer),
            })
        };
        counts.into_iter().enumerate().flat_map(each).collect()
    }

    #[test]
    fn every_answer_keeps_a_question() {
        let questions = questions((0..60).map(|answer| 1 + answer % 4));
        let folds = folds(&questions, 5, &mut fastrand::Rng::with_seed(1));
        assert_eq!(
            folds.iter().map(Vec::len).sum::<usize>(),
            questions.len() - 15
        );
        for fold in folds {
            let [mut kept, _] = split(&questions, &fold);
            kept.dedup_by_key(|question| question.answer);
            assert_eq!(kept.len(), 60);
        }
    }

    #[test]
    fn single_questions_are_never_held_out_and_large_sets_need_one_fold() {
        let mut random = fastrand::Rng::with_seed(1);
        assert!(folds(&questions([1; 200]), 5, &mut random).is_empty());
        assert_eq!(folds(&questions([100; 100]), 5, &mut random).len(), 1);
    }

    #[test]
    fn repeats_are_held_out_together_and_count_once() {
        let twice = |questions: Vec<Example>| {
            let shouted = questions.iter().map(|question| Example {
                text: format!(" {}!", question.text),
                ..*question
            });
            [questions.clone(), shouted.collect()].concat()
        };
        let mut random = fastrand::Rng::with_seed(1);
        assert!(folds(&twice(questions([1; 40])), 5, &mut random).is_empty());
        let folds = folds(&twice(questions([3; 40])), 5, &mut random);
        assert_eq!(folds.len(), 5);
        for fold in folds {
            assert!(fold.iter().all(|&i| fold.contains(&((i + 120) % 240))));
        }
    }

    #[test]
    fn names_and_texts_are_evidence_but_row_numbers_are_not() {
        let answer = |label: &str, text: &str| Answer {
            label: label.into(),
            text: Some(text.into()),
        };
        let examples = from_answers(
            &[answer("openingHours", "At nine."), answer("17", "Yes.")],
            &[],
        );
        let texts: Vec<_> = examples
            .iter()
            .map(|example| example.text.as_str())
            .collect();
        assert_eq!(texts, ["opening Hours", "At nine.", "Yes."]);
    }
}
