//! Picks from a teacher's vocabulary the words that the user's visitors may type.

use std::collections::{HashMap, HashSet};

use super::Piece;
use crate::maths::similarity::Neighbour;
use crate::words::{is_unspaced, words};

/// About as many whole words as an English BERT knows.
pub const MOST_WORDS: usize = 24_000;
/// A script with a smaller share of the questions' letters is a stray.
const RAREST_SCRIPT: f32 = 0.01;
/// A word's closeness to this many questions, times the weight, adds to its log-frequency to give
/// the log-odds that a visitor types it. The weight is from a logistic regression on dev sets.
pub const CLOSEST_QUESTIONS: usize = 5;
const CLOSENESS_WEIGHT: f32 = 11.0;

/// The teacher's words in the questions' language, commonest first and spelt as the teacher does.
pub fn choose(vocabulary: &[Piece], questions: &[&str]) -> Vec<String> {
    let typed: Vec<String> = questions
        .iter()
        .flat_map(|question| words(question))
        .collect();
    let scripts = shares(typed.iter().flat_map(|word| word.chars().map(script)));
    let is_typed = |c| {
        scripts
            .get(&script(c))
            .is_some_and(|&share| share > RAREST_SCRIPT)
    };
    let mut seen = HashSet::new();
    let mut kept: Vec<(&str, String)> = vocabulary
        .iter()
        .filter(|piece| is_word(piece))
        .map(|piece| (piece.text.as_str(), words(&piece.text).concat()))
        .filter(|(_, folded)| !folded.is_empty() && folded.chars().all(is_typed))
        .filter(|(_, folded)| seen.insert(folded.clone()))
        .collect();
    if kept.len() > MOST_WORDS {
        kept = spelt_like(kept, &typed);
    }
    kept.into_iter().map(|(text, _)| text.to_owned()).collect()
}

/// For each of those words, the log-odds that a visitor types it, up to a constant.
pub fn log_odds(related_questions: &[Vec<Neighbour>], may_use: impl Fn(usize) -> bool) -> Vec<f32> {
    let of_word = |(rank, related): (usize, &Vec<Neighbour>)| {
        let closest = related
            .iter()
            .filter(|near| may_use(near.0))
            .take(CLOSEST_QUESTIONS);
        let closeness = closest.map(|near| near.1).sum::<f32>() / CLOSEST_QUESTIONS as f32;
        log_frequency(rank) + CLOSENESS_WEIGHT * closeness
    };
    related_questions.iter().enumerate().map(of_word).collect()
}

fn is_word(piece: &Piece) -> bool {
    piece.text.starts_with(is_unspaced) || !piece.continues && piece.text.chars().count() > 1
}

/// A multilingual vocabulary mixes all the languages of a script. Ranks it by frequency and by how
/// much likelier a word's letter triples are in the user's words than in the vocabulary.
fn spelt_like<'a>(vocabulary: Vec<(&'a str, String)>, typed: &[String]) -> Vec<(&'a str, String)> {
    let typed: HashSet<&String> = typed.iter().collect();
    let theirs = shares(typed.into_iter().flat_map(|word| triples(word)));
    let everyone = shares(vocabulary.iter().flat_map(|(_, word)| triples(word)));
    let mut scored = Vec::new();
    for (rank, entry) in vocabulary.iter().enumerate() {
        let triples = triples(&entry.1);
        let evidence: f32 = triples
            .iter()
            .map(|triple| (0.2 + theirs.get(triple).unwrap_or(&0.0) / everyone[triple]).ln())
            .sum();
        scored.push((
            evidence / (triples.len() as f32).sqrt() + log_frequency(rank),
            entry,
        ));
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored
        .into_iter()
        .take(MOST_WORDS)
        .map(|(_, entry)| entry.clone())
        .collect()
}

/// Zipf's law, up to a constant.
fn log_frequency(rank: usize) -> f32 {
    -(rank as f32 + 100.0).ln()
}

/// Unicode keeps an alphabet's letters within one or two pages of 256.
fn script(c: char) -> Option<u32> {
    (!is_unspaced(c)).then_some(u32::from(c) >> 8)
}

fn triples(word: &str) -> Vec<[char; 3]> {
    let letters: Vec<char> = format!(" {word} ").chars().collect();
    letters
        .windows(3)
        .map(|three| [three[0], three[1], three[2]])
        .collect()
}

fn shares<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> HashMap<T, f32> {
    let mut counts = HashMap::<T, usize>::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    let total = counts.values().sum::<usize>() as f32;
    counts
        .into_iter()
        .map(|(item, count)| (item, count as f32 / total))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<Piece> {
        let piece = |text: &str| Piece {
            text: text.trim_start_matches('-').to_owned(),
            continues: text.starts_with('-'),
        };
        texts.into_iter().map(piece).collect()
    }

    #[test]
    fn keeps_one_spelling_of_each_whole_word_in_the_questions_script() {
        let vocabulary = pieces(["Haus", "x", "-ung", "дом", "haus", "-喜欢", "Tür"]);
        assert_eq!(choose(&vocabulary, &["Wo ist es?"]), ["Haus", "Tür"]);
        assert_eq!(choose(&vocabulary, &["你几岁"]), ["喜欢"]);
    }

    #[test]
    fn a_large_vocabulary_gives_up_the_words_of_other_languages_first() {
        let foreign: Vec<String> = (0..MOST_WORDS).map(|n| format!("kx{n}")).collect();
        let vocabulary = pieces(foreign.iter().map(String::as_str).chain(["Eingang"]));
        let chosen = choose(&vocabulary, &["Wo ist ein Ausgang?"]);
        assert_eq!((chosen.len(), chosen[0].as_str()), (MOST_WORDS, "Eingang"));
    }
}
