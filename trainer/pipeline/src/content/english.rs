//! Which English words exist, so that a real word is not taken for a typo of another.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use hcnn::text::is_number;

use super::conversation_words as lists;
use crate::words::Word;
use crate::words::tokens;

/// The project's own texts, which have almost no names in them.
const TEXTS: [&str; 2] = [
    include_str!("../../base/phrasebook.jsonl"),
    include_str!("../../base/questions.txt"),
];

/// Everyday words. Those that the texts have only once may be their typos.
pub(crate) static ORDINARY: LazyLock<HashSet<Word>> = LazyLock::new(|| {
    let mut counts = HashMap::<Word, usize>::new();
    for word in TEXTS.into_iter().flat_map(tokens) {
        *counts.entry(word).or_default() += 1;
    }
    counts
        .into_iter()
        .filter(|own| own.1 > 1)
        .map(|own| own.0)
        .collect()
});

/// Everyday words that are also people's names.
pub(crate) static SURNAMES: LazyLock<HashSet<Word>> =
    LazyLock::new(|| HashSet::from_iter(lists::words("en", "surnames").concat()));

/// Whether a name with these words may be a person's, as none of them can only be a thing.
pub(crate) fn is_person(words: &[Word]) -> bool {
    static TITLES: LazyLock<Vec<Word>> =
        LazyLock::new(|| lists::words("en", "persons").pop().unwrap_or_default());
    let may_name = |word: &Word| {
        word.len() == 1
            || TITLES.contains(word)
            || SURNAMES.contains(word)
            || !ORDINARY.contains(word)
    };
    words.len() > 1 && words.iter().all(|word| !is_number(word) && may_name(word))
}

/// `word` with the endings that English may give it, whether or not those are words.
pub(crate) fn inflections(word: &[char]) -> impl Iterator<Item = Word> + use<> {
    let text = String::from_iter(word);
    let stems = ["ing", "ed", "es", "s", "e"]
        .into_iter()
        .filter_map(|ending| text.strip_suffix(ending));
    let stem = stems
        .into_iter()
        .find(|stem| stem.len() >= 4)
        .unwrap_or(&text)
        .to_owned();
    let endings = ["", "e", "s", "es", "ed", "ing"].into_iter();
    endings.map(move |ending| stem.chars().chain(ending.chars()).collect())
}
