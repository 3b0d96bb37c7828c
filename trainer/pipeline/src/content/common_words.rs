//! The words that say nothing of what a question is about.

use std::collections::{BTreeSet, HashMap};

use super::Content;
use crate::read::script::Script;
use crate::words::{Word, tokens};

/// A language on each line, after its code. The lists are model-written.
pub(super) const LISTS: &str = include_str!("common_words.txt");

/// A language is the sheet's if its list covers this share of the words.
const COVERAGE: f32 = 0.07;

impl Content {
    /// The common words of the languages that it is written in; none if no list fits.
    pub fn common_words(&self) -> BTreeSet<Word> {
        self.detected().1
    }

    /// The codes of those languages, and of any that its columns name.
    pub(crate) fn languages(&self) -> Vec<&str> {
        let mut codes = BTreeSet::from_iter(self.detected().0);
        codes.extend(self.script.languages.iter().map(String::as_str));
        codes.extend(codes.is_empty().then_some(Script::USUAL_LANGUAGE));
        Vec::from_iter(codes)
    }

    /// The codes of the languages that a conversation has, in its order. A sheet that names none has
    /// the one that it seems to be written in.
    pub(crate) fn spoken(&self) -> Vec<&str> {
        match self.script.languages[..] {
            [] => vec![self.detected().0.first().unwrap_or(&Script::USUAL_LANGUAGE)],
            _ => self.script.languages.iter().map(String::as_str).collect(),
        }
    }

    fn detected(&self) -> Detected {
        let found = detect(self.questions.iter().map(|question| question.text.as_str()));
        // Where the questions are only headings, the answers tell the language.
        match found.0[..] {
            [] => detect(self.answers.iter().map(|answer| answer.shown())),
            _ => found,
        }
    }
}

/// Languages, and their common words.
type Detected = (Vec<&'static str>, BTreeSet<Word>);

fn detect<'t>(texts: impl Iterator<Item = &'t str>) -> Detected {
    let mut counts = HashMap::<Word, usize>::new();
    for word in texts.flat_map(tokens) {
        *counts.entry(word).or_default() += 1;
    }
    let all = counts.values().sum::<usize>().max(1) as f32;
    let list = |line: &'static str| (&line[..2], BTreeSet::from_iter(tokens(&line[2..])));
    let mut lists = Vec::from_iter(LISTS.lines().map(list));
    let (mut codes, mut common) = Detected::default();
    // Languages share words, so each further one must cover words that those before it do not.
    loop {
        let covered = |list: &BTreeSet<Word>| {
            list.difference(&common)
                .filter_map(|word| counts.get(word))
                .sum::<usize>()
        };
        lists.sort_by_key(|list| std::cmp::Reverse(covered(&list.1)));
        let (code, list) = &lists[0];
        if (covered(list) as f32) < COVERAGE * all {
            return (codes, common);
        }
        codes.push(code);
        common.extend(list.iter().cloned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_of_a_sheet_is_found_and_no_other() {
        let found = |texts: &[&str]| detect(texts.iter().copied()).0;
        let english = "Where is a cafe, and can I pay?";
        let french = "Où est le café de la gare ?";
        assert_eq!(found(&[english]), ["en"]);
        assert_eq!(found(&[english, french]), ["en", "fr"]);
        assert!(found(&["Missä vessa sijaitsee"]).is_empty());
    }
}
