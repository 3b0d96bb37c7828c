//! What core needs to know of a word: its languages, and whether it can be part of a name.

use std::collections::{BTreeMap, BTreeSet};

use hcnn::format::Dialogue;
use hcnn::text::{is_number, word_hash};

use super::names::name_flags;
use super::{AnswerTexts, words_of};
use crate::content::conversation_words::{self as lists, SUBJECTS};
use crate::content::english::ORDINARY;
use crate::maths::idf::document_frequencies;
use crate::words::Word;
use crate::words::stem;

/// Of a large sheet, only this many of the commonest words are kept.
const MOST_WORDS: usize = 2500;

/// The languages that drop a vowel before another.
const ELIDING: [&str; 3] = ["ca", "fr", "it"];

/// The words of so many translated rows are kept, which tells "lamphi" from a name.
const MOST_TRANSLATED: usize = 200;

/// A word is like a title if this share of the rows have it, and at least [`GENERIC_ROWS`].
const GENERIC_SHARE: f32 = 0.15;
const GENERIC_ROWS: usize = 6;

/// By the high 24 bits of a key: its languages, flags and value.
pub(super) struct Lexicon {
    entries: BTreeMap<u32, [u8; 3]>,
    pub(super) eliding: u8,
}

impl Lexicon {
    /// `names` are each row's cells that hold names, one for each language first.
    pub(super) fn new(parts: &[AnswerTexts<'_>], languages: &[&str], names: &[&[String]]) -> Self {
        let mut lexicon = Self {
            entries: BTreeMap::new(),
            eliding: 0,
        };
        let mut seen = BTreeMap::<Word, (usize, u8)>::new();
        let mut asked = BTreeSet::new();
        for part in parts {
            let follow_ups = part
                .follow_ups
                .iter()
                .map(|&(_, language, text)| (language, text));
            let texts = part.texts.iter().copied().enumerate().chain(follow_ups);
            for (language, text) in texts.chain(part.questions.iter().copied()) {
                for word in words_of(text).into_iter().filter(|word| !is_number(word)) {
                    let (count, bits) = seen.entry(word).or_default();
                    (*count, *bits) = (*count + 1, *bits | 1 << language);
                }
            }
            let questions = part.questions.iter().filter(|_| part.table.is_none());
            asked.extend(questions.flat_map(|own| words_of(own.1)).map(|w| stem(&w)));
        }
        let mut seen = Vec::from_iter(seen);
        seen.sort_by_key(|(_, (count, _))| std::cmp::Reverse(*count));
        let english = languages.iter().position(|code| lists::base(code) == "en");
        let mut add = |word: &Word, bits: u8, flags: u8, value: u8| {
            let key = stem(word);
            let asked = if asked.contains(&key) {
                Dialogue::ASKED
            } else {
                0
            };
            lexicon.add(
                word_hash(word),
                [bits, flags | asked | Dialogue::SPELT, value],
            );
            if flags & Dialogue::COMMON == 0 && word.len() > 3 {
                lexicon.add(key, [bits, asked, 0]);
            }
        };
        for (word, (_, bits)) in seen.iter().take(MOST_WORDS) {
            // "Taxi" is English too, even if the sheet's English has only "cab".
            let is_english = word.len() > 3 && ORDINARY.contains(word);
            add(
                word,
                *bits | english.filter(|_| is_english).map_or(0, |own| 1 << own),
                0,
                0,
            );
        }
        for (language, code) in languages.iter().enumerate() {
            let bit = 1 << language;
            lists::common(code)
                .iter()
                .for_each(|word| add(word, bit, Dialogue::COMMON, 0));
            for words in lists::words(code, "numbers") {
                let value = String::from_iter(&words[0])
                    .parse()
                    .unwrap_or(Dialogue::MOST);
                words[1..].iter().for_each(|word| add(word, bit, 0, value));
            }
            let values = [
                Dialogue::LAST,
                Dialogue::BESIDE_NUMBER,
                Dialogue::SPEAKER,
                Dialogue::ELSEWHERE,
                Dialogue::PRONOUN,
                Dialogue::TITLE,
            ];
            for (words, value) in [lists::words(code, "places"), lists::words(code, "persons")]
                .concat()
                .iter()
                .zip(values)
            {
                words.iter().for_each(|word| add(word, bit, 0, value));
            }
            if !names.is_empty() {
                let titles = lists::words(code, "generic").concat();
                titles
                    .iter()
                    .for_each(|word| add(word, bit, Dialogue::GENERIC, 0));
                let subjects = SUBJECTS
                    .iter()
                    .flat_map(|list| lists::words(code, list).concat());
                subjects.for_each(|word| add(&word, bit, 0, 0));
            }
        }
        let rows = document_frequencies(
            names
                .iter()
                .map(|cells| cells.iter().flat_map(|cell| words_of(cell))),
        );
        for (word, flags) in name_flags(names, english.is_some()) {
            // The word's own entry hides its stem's.
            let of_stem = lexicon
                .entries
                .get(&(stem(&word) >> 8))
                .copied()
                .unwrap_or_default();
            let [languages, asked, _] = if lexicon.entries.contains_key(&(word_hash(&word) >> 8)) {
                [0; 3]
            } else {
                of_stem
            };
            lexicon.add(word_hash(&word), [languages, flags | asked, 0]);
        }
        let least = GENERIC_ROWS.max((GENERIC_SHARE * names.len() as f32) as usize);
        for (word, _) in rows
            .iter()
            .filter(|own| *own.1 >= least && !is_number(own.0))
        {
            lexicon.add(word_hash(word), [0, Dialogue::GENERIC, 0]);
        }
        for (language, code) in languages.iter().enumerate() {
            lexicon.eliding |= u8::from(ELIDING.contains(&lists::base(code))) << language;
        }
        let is_translated =
            |cells: &&&[String]| cells[1..languages.len()].iter().any(|own| !own.is_empty());
        for cells in names.iter().filter(is_translated).take(MOST_TRANSLATED) {
            for (language, name) in cells.iter().enumerate().take(languages.len()) {
                for word in words_of(name)
                    .iter()
                    .filter(|word| word.len() > 3 && !is_number(word))
                {
                    lexicon.add(stem(word), [1 << language, 0, 0]);
                }
            }
        }
        lexicon
    }

    /// Joins `entry` with any that has the same key.
    pub(super) fn add(&mut self, key: u32, [languages, flags, value]: [u8; 3]) {
        let own = self.entries.entry(key >> 8).or_default();
        *own = [own[0] | languages, own[1] | flags, own[2].max(value)];
    }

    /// Whether it has the word, or its stem.
    pub(super) fn has(&self, word: &[char]) -> bool {
        let keys = [word_hash(word), stem(word)];
        keys.iter()
            .any(|key| self.entries.contains_key(&(key >> 8)))
    }

    pub(super) fn is_common(&self, word: &[char]) -> bool {
        let entry = self.entries.get(&(word_hash(word) >> 8));
        entry.is_some_and(|entry| {
            entry[1] & (Dialogue::COMMON | Dialogue::ALSO_NAME) == Dialogue::COMMON
        })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let entry = |(key, &[languages, flags, value]): (&u32, &[u8; 3])| {
            let [a, b, c, _] = key.to_le_bytes();
            [languages, a, b, c, flags, value]
        };
        self.entries.iter().flat_map(entry).collect()
    }
}
