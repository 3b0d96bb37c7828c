//! The words that say nothing of what a question is about.

use std::collections::{BTreeSet, HashMap};

use hcnn::text::Rules;

use super::Content;
use crate::words::{Word, sentences};

/// A language on each line, after its code. The lists are model-written.
pub(super) const LISTS: &str = include_str!("common_words.txt");

/// A language is the sheet's if its list covers this share of the words.
const COVERAGE: f32 = 0.07;

impl Content {
    /// The common words of the languages that it is written in; none if no list fits.
    pub fn common_words(&self) -> BTreeSet<Word> {
        let questions = self.questions.iter().map(|question| question.text.as_str());
        // Where the questions are only headings, the answers tell the language.
        let mut common = common_among(questions);
        if common.is_empty() {
            common = common_among(self.answers.iter().map(|answer| answer.shown()));
        }
        common
    }
}

fn common_among<'t>(texts: impl Iterator<Item = &'t str>) -> BTreeSet<Word> {
    let mut counts = HashMap::<Word, usize>::new();
    for word in texts.flat_map(|text| sentences(Rules::V2, text)).flatten() {
        *counts.entry(word).or_default() += 1;
    }
    let all = counts.values().sum::<usize>().max(1) as f32;
    let mut lists: Vec<BTreeSet<Word>> = (LISTS.lines().map(|line| {
        sentences(Rules::V2, &line[2..])
            .concat()
            .into_iter()
            .collect()
    }))
    .collect();
    let mut common = BTreeSet::new();
    // Languages share words, so each further one must cover words that those before it do not.
    loop {
        let covered = |list: &BTreeSet<Word>| {
            list.difference(&common)
                .filter_map(|word| counts.get(word))
                .sum::<usize>()
        };
        lists.sort_by_key(|list| std::cmp::Reverse(covered(list)));
        if (covered(&lists[0]) as f32) < COVERAGE * all {
            return common;
        }
        common.extend(lists[0].iter().cloned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_of_a_sheet_is_found_and_no_other() {
        let found = |texts: &[&str]| {
            let common = common_among(texts.iter().copied());
            ["the", "les", "los", "der"]
                .map(|word| common.contains(&word.chars().collect::<Word>()))
        };
        let (english, french) = (
            "Where is a cafe, and can I pay?",
            "Où est le café de la gare ?",
        );
        assert_eq!(found(&[english]), [true, false, false, false]);
        assert_eq!(found(&[english, french]), [true, true, false, false]);
        assert_eq!(found(&["Missä vessa sijaitsee"]), [false; 4]);
    }
}
