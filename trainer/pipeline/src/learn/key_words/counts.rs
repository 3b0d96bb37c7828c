//! Counts how much each key tells, and how strongly each answer has it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use hcnn::format::KeyWords;
use hcnn::format::keys::frames;
use hcnn::text::{is_negation, word_hash};

use crate::content::{Origin, conversation_words as lists};
use crate::learn::Checkpoint;
use crate::maths::idf::{Smoothing, document_frequencies, idf};
use crate::words::{Word, stem, tokens};

/// The power of a key's share of an answer's rows that is its strength. A low one lets one policy
/// serve answers with one question and with a hundred.
const STRENGTH_POWER: f32 = 0.3;

/// The information of a key that every answer has. Even that tells the subject.
const LEAST_INFORMATION: f32 = 0.3;

/// How many of an answer's questions give frames.
const FRAMED_QUESTIONS: usize = 3;

/// What an answer's rows say.
#[derive(Clone, Default)]
pub(super) struct Answer {
    /// Its keys and their strengths, the strongest and then the most telling first.
    pub(super) keys: Vec<(u32, u8)>,
    /// Its frames and flags.
    pub(super) postings: BTreeSet<u16>,
}

pub(in crate::learn) struct KeyCounts {
    pub(super) common: BTreeSet<Word>,
    pub(super) answers: Vec<Answer>,
    /// By key, from [`LEAST_INFORMATION`] to 1.
    pub(super) information: HashMap<u32, f32>,
    /// The questions' key words and their keys, those that matter most to their answers first.
    pub(super) words: Vec<(Word, u32)>,
}

impl KeyCounts {
    pub(in crate::learn) fn new(checkpoint: &Checkpoint, fold: usize) -> Self {
        let common = checkpoint.content.common_words();
        let languages = checkpoint.content.languages();
        let without = languages
            .iter()
            .filter_map(|code| lists::words(code, "without").into_iter().next());
        let without = Vec::from_iter(without.flatten());
        let is_key = |word: &&Word| !common.contains(*word) && !is_negation(word);
        let mut rows = vec![Vec::new(); checkpoint.outputs()];
        for example in checkpoint.examples(fold) {
            let words = tokens(&example.text);
            let is_loose = matches!(example.origin, Origin::Text | Origin::Suggested);
            let weight = if is_loose { 0.5 } else { 1.0 };
            if let Some(answer) = example.answer {
                rows[answer].push((example.origin, weight, words));
            }
        }
        let (mut answers, mut worth) = (Vec::new(), BTreeMap::new());
        for rows in &rows {
            // A rewording adds its synonym, and weakens nothing.
            let total: f32 = (rows.iter().filter(|row| row.0 != Origin::Reworded))
                .map(|row| row.1)
                .sum();
            let mut counts = BTreeMap::<u32, f32>::new();
            for (origin, weight, words) in rows {
                let own: BTreeSet<&Word> = words.iter().filter(is_key).collect();
                let mut keys: BTreeSet<u32> = own.iter().map(|word| stem(word)).collect();
                keys.extend((keys.is_empty() && words.len() > 1).then_some(KeyWords::NO_KEY));
                keys.into_iter()
                    .for_each(|key| *counts.entry(key).or_default() += weight);
                let alone = own.into_iter().map(|word| (word.clone(), stem(word)));
                // Typed as one word, "e-mail" or "wi fi" has another stem than its first part.
                let pairs = words
                    .windows(2)
                    .filter(|pair| pair[0].len() < 4 && is_key(&&pair[0]) && is_key(&&pair[1]));
                let joined = pairs.map(|pair| (pair.concat(), stem(&pair[1])));
                for word in alone.chain(joined).filter(|_| *origin != Origin::Text) {
                    *worth.entry(word).or_insert(0.0) += weight / total;
                }
            }
            let strength = |count: f32| {
                (255.0 * libm::powf((count / total).min(1.0), STRENGTH_POWER)).ceil() as u8
            };
            let keys: Vec<_> = counts
                .iter()
                .map(|(&key, &count)| (key, strength(count)))
                .collect();
            let is_strong = |word: &Word| {
                is_key(&word)
                    && counts
                        .get(&stem(word))
                        .is_some_and(|&count| strength(count) >= KeyWords::STRONG)
            };

            let mut postings = BTreeSet::new();
            for (_, _, words) in rows
                .iter()
                .filter(|row| row.0 == Origin::Question && row.2.len() > 1)
                .take(FRAMED_QUESTIONS)
            {
                let hashes: Vec<u32> = [0, 0]
                    .into_iter()
                    .chain(words.iter().map(|word| word_hash(word)))
                    .chain([0])
                    .collect();
                for (_, around) in words
                    .iter()
                    .zip(hashes.windows(4))
                    .filter(|(word, _)| is_strong(word))
                {
                    postings.extend(
                        frames([around[0], around[1]], around[3])
                            .into_iter()
                            .flatten(),
                    );
                }
            }
            for (origin, _, words) in rows {
                if *origin != Origin::Text
                    && words.iter().any(|word| {
                        is_negation(word) && !common.contains(word) || without.contains(word)
                    })
                {
                    postings.insert(KeyWords::NEGATED);
                }
            }
            answers.push(Answer { keys, postings });
        }
        let rarity = |frequency| idf(frequency, answers.len(), Smoothing::AddOne);
        let frequencies =
            document_frequencies(answers.iter().map(|own| own.keys.iter().map(|key| key.0)));
        let information = frequencies.into_iter().map(|(key, frequency)| {
            let share = rarity(frequency) / rarity(1);
            (key, LEAST_INFORMATION + (1.0 - LEAST_INFORMATION) * share)
        });
        let information: HashMap<u32, f32> = information.collect();
        for Answer { keys, .. } in &mut answers {
            keys.sort_by_key(|(key, strength)| {
                std::cmp::Reverse((*strength, information[key].to_bits()))
            });
        }
        let mut words: Vec<(_, f32)> = worth.into_iter().collect();
        words.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self {
            words: words.into_iter().map(|word| word.0).collect(),
            common,
            answers,
            information,
        }
    }

    /// How much a word tells, if it is one of the answers' key words.
    pub(in crate::learn) fn information_of(&self, word: &[char]) -> Option<f32> {
        self.information
            .get(&stem(word))
            .copied()
            .filter(|_| !self.common.contains(word) && !is_negation(word))
    }
}
