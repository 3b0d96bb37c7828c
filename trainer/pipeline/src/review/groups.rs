//! Gathers the misses that have the same key words, whatever their order, endings and slips.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::Wording;
use crate::content::{Content, Example};
use crate::deliver::log::Record;
use crate::read::Dataset;
use crate::words::{Word, phrasing, tokens};

/// A shorter word is too near to others for a slip in it to be told.
const LEAST_SLIPPED: usize = 5;
const LEAST_STEM: usize = 4;
const LONGEST_ENDING: usize = 3;

/// A wording is compared with at most this many groups for each of its words: the commonest.
const MOST_COMPARED: usize = 30;

/// Whether `typed` may be `known` with another ending or one slip. Numbers must be exact.
pub(super) fn is_near(typed: &[char], known: &[char]) -> bool {
    let (short, long) = if typed.len() <= known.len() {
        (typed, known)
    } else {
        (known, typed)
    };
    if short == long || long.iter().any(|letter| letter.is_numeric()) {
        return short == long;
    }
    let start = short.iter().zip(long).take_while(|(a, b)| a == b).count();
    let (rest, other) = (&short[start..], &long[start..]);
    if rest.is_empty() {
        return other == ['s'] && start > 2 || start >= LEAST_STEM && other.len() <= LONGEST_ENDING;
    }
    // Few slips are in the first letter, and many pairs of words differ only there.
    let is_swap = rest.len() > 1 && rest[..2] == [other[1], other[0]] && rest[2..] == other[2..];
    let is_slip = rest == &other[1..] || rest[1..] == other[1..] || is_swap;
    start > 0 && long.len() >= LEAST_SLIPPED && is_slip
}

fn words(text: &str) -> Vec<Word> {
    tokens(text)
}

/// What a word shares with any that is near it: itself, without one letter, and without an ending.
fn shapes(word: &[char]) -> impl Iterator<Item = u64> {
    let hash = |letters: Word| BuildHasherDefault::<DefaultHasher>::new().hash_one(letters);
    let dropped =
        (1..=word.len()).map(|at| [&word[..at], word.get(at + 1..).unwrap_or_default()].concat());
    let stems = (2..=LONGEST_ENDING)
        .filter_map(|ending| Some(word[..word.len().checked_sub(ending)?].into()));
    dropped.chain(stems).map(hash)
}

/// The numbers of each wording's key words, sorted. Words that are near each other have one number.
fn key_words(repeats: &[Vec<&Record>], data: Option<&Dataset>) -> Vec<Vec<usize>> {
    let typed = repeats.iter().map(|records| &*records[0].question);
    let own = data.into_iter().flat_map(|data| &data.questions);
    let all = own.map(|question| &*question.text).chain(typed.clone());
    let content = Content {
        questions: all.map(|text| Example::question(None, text)).collect(),
        ..Content::default()
    };
    let (common, typed) = (content.common_words(), Vec::from_iter(typed.map(words)));
    let mut counts = HashMap::<&Word, usize>::new();
    for (words, records) in typed.iter().zip(repeats) {
        for word in words.iter().filter(|&word| !common.contains(word)) {
            *counts.entry(word).or_default() += records.len();
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable_by_key(|&(word, count)| (Reverse(count), word.len(), word));
    let (mut by_shape, mut numbers) = (HashMap::<_, usize>::new(), HashMap::new());
    for (own, &(word, _)) in counts.iter().enumerate() {
        let shapes = Vec::from_iter(shapes(word));
        let alike = shapes
            .iter()
            .filter_map(|shape| by_shape.get(shape).copied());
        let near = alike.filter(|&other| is_near(word, counts[other].0)).min();
        for shape in shapes.into_iter().filter(|_| near.is_none()) {
            by_shape.entry(shape).or_insert(own);
        }
        numbers.insert(word, near.unwrap_or(own));
    }
    let numbered = |words: &Vec<Word>| {
        BTreeSet::from_iter(words.iter().filter_map(|word| numbers.get(word).copied()))
    };
    typed
        .iter()
        .map(|words| numbered(words).into_iter().collect())
        .collect()
}

/// The records of each phrasing, the commonest first.
pub(super) fn repeats<'r>(records: &[&'r Record]) -> Vec<Vec<&'r Record>> {
    let (mut positions, mut repeats) = (HashMap::new(), Vec::<Vec<&Record>>::new());
    for &record in records {
        let position = *positions
            .entry(phrasing(&record.question))
            .or_insert(repeats.len());
        repeats.resize_with(repeats.len().max(position + 1), Vec::new);
        repeats[position].push(record);
    }
    repeats.sort_by_key(|records| Reverse(records.len()));
    repeats
}

/// Each group's wordings, the commonest first, and its records.
pub(super) fn gather<'r>(
    misses: &[&'r Record],
    data: Option<&Dataset>,
) -> Vec<(Vec<Wording>, Vec<&'r Record>)> {
    let repeats = repeats(misses);
    let key_words = key_words(&repeats, data);

    let mut groups = Vec::<(Vec<Wording>, Vec<&Record>)>::new();
    let (mut leads, mut postings) = (Vec::<&Vec<usize>>::new(), HashMap::<_, Vec<usize>>::new());
    let mut by_lead = HashMap::new();
    for (records, own) in repeats.into_iter().zip(&key_words) {
        // How many key words only one of the two has, unless that is over a third of them all.
        let distance = |&group: &usize| {
            let shared = own
                .iter()
                .filter(|word| leads[group].binary_search(word).is_ok())
                .count();
            let all = own.len() + leads[group].len() - shared;
            (3 * (all - shared) <= all).then_some((all - shared, group))
        };
        // Such a group has one of the rarest third, which have the highest numbers.
        let rarest = own.iter().rev().take(own.len() / 3 + 1);
        let sharing = rarest
            .filter_map(|word| postings.get(word))
            .flat_map(|own| own.iter().take(MOST_COMPARED));
        let nearest = by_lead
            .get(own)
            .into_iter()
            .chain(sharing)
            .filter_map(distance)
            .min();
        let (apart, group) = nearest.unwrap_or((0, groups.len()));
        if group == groups.len() {
            own.iter()
                .for_each(|&word| postings.entry(word).or_default().push(group));
            by_lead.extend((!own.is_empty()).then_some((own, group)));
            leads.push(own);
            groups.push(Default::default());
        }
        groups[group].0.push(Wording::new(&records, apart == 0));
        groups[group].1.extend(records);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endings_and_slips_are_near_but_other_words_and_numbers_are_not() {
        let near = |pair: &str| {
            let pair = words(pair);
            let is_found = shapes(&pair[0]).any(|own| shapes(&pair[1]).any(|other| own == other));
            is_found && is_near(&pair[0], &pair[1])
        };
        for pair in [
            "park parking",
            "dog dogs",
            "libary library",
            "librray library",
            "toilet toilat",
        ] {
            assert!(near(pair), "{pair}");
        }
        for pair in [
            "car card",
            "bike bake",
            "night light",
            "b1204 b1205",
            "pass passport",
        ] {
            assert!(!near(pair), "{pair}");
        }
    }
}
