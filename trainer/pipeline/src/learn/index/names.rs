//! In a quiz, a paragraph never names its own answer, so naming one speaks against it.

use std::collections::{BTreeSet, HashMap, HashSet};

use hcnn::text::Features;

use super::matrix::features_of;
use crate::blob::index::Posting;
use crate::content::{Example, Origin};
use crate::maths::idf::{Smoothing, idf};

/// What a paragraph loses for holding all of a name, where an answer's own paragraphs score 1.
const PENALTY: f32 = 0.08;

/// The habit is taken for a rule if paragraphs name others this many times as often as their own.
const RARITY: usize = 30;

/// A posting against each answer for each word of its name, or none unless `examples` keep the rule.
pub(super) fn penalties(
    names: &[Example],
    examples: &[Example],
    features: Features,
) -> Vec<Posting> {
    let words = |text: &str| -> BTreeSet<u32> {
        features_of(text, Features::WORDS)
            .iter()
            .map(|own| own.hash)
            .collect()
    };
    let questions = Vec::from_iter(examples.iter().filter(|own| own.origin == Origin::Question));
    let mut rows_with = HashMap::<u32, HashSet<usize>>::new();
    for (row, question) in questions.iter().enumerate() {
        words(&question.text)
            .into_iter()
            .for_each(|word| _ = rows_with.entry(word).or_default().insert(row));
    }
    let (nobody, all) = (HashSet::new(), questions.len() as f32);
    let rows_with = |word: &u32| rows_with.get(word).unwrap_or(&nobody);
    let lengths = questions
        .iter()
        .map(|own| features_of(&own.text, features).len());
    // Core divides a sum by the root of the number of features.
    let penalty = PENALTY * (lengths.sum::<usize>() as f32 / all).sqrt();

    let (mut postings, mut by_own, mut by_others) = (Vec::new(), 0, 0);
    for name in names.iter().filter(|own| own.origin == Origin::Label) {
        let words = words(&name.text);
        let rarest = words.iter().map(rows_with).min_by_key(|rows| rows.len());
        for &row in rarest.unwrap_or(&nobody) {
            let is_named = usize::from(words.iter().all(|word| rows_with(word).contains(&row)));
            match questions[row].answer == name.answer {
                true => by_own += is_named,
                false => by_others += is_named,
            }
        }
        let idf = |word: &u32| idf(rows_with(word).len(), questions.len(), Smoothing::Bm25);
        let total: f32 = words.iter().map(idf).sum();
        postings.extend(words.iter().filter_map(|word| {
            Some(Posting {
                hash: *word,
                answer: name.answer? as u16,
                weight: -penalty * idf(word) / total,
            })
        }));
    }
    postings.retain(|_| by_others >= RARITY * (by_own + 1));
    postings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_counts_against_its_answer_only_where_questions_avoid_their_own() {
        let name = |answer: usize| (1000 + answer % 40).to_string();
        let label = |answer| Example::new(Some(answer), name(answer), Origin::Label);
        let names = Vec::from_iter((0..40).map(label));
        let found = |also_own: usize| {
            let question = |answer| {
                let own = if answer < also_own {
                    name(answer)
                } else {
                    String::new()
                };
                Example::question(
                    Some(answer),
                    format!("{own} he followed {}", name(answer + 1)),
                )
            };
            let features = Features {
                pairs: true,
                gram_lengths: 0,
            };
            penalties(&names, &Vec::from_iter((0..40).map(question)), features)
        };
        assert_eq!(found(0).iter().filter(|own| own.weight < 0.0).count(), 40);
        assert_eq!(found(3), []);
    }
}
