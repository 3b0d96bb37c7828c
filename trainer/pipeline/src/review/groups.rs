//! Gathers the misses that have the same key words, whatever their order, endings and slips.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use hcnn::text::Rules;

use super::Wording;
use crate::content::{Content, Example};
use crate::deliver::log::Record;
use crate::read::Dataset;
use crate::words::{Word, phrasing, sentences};

/// A shorter word is too near to others for a slip in it to be told.
const LEAST_SLIPPED: usize = 5;
const LEAST_STEM: usize = 4;
const LONGEST_ENDING: usize = 3;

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
    sentences(Rules::V2, text).concat()
}

/// Numbers the key words, and gives words that are near each other one number.
struct Lexicon {
    common: BTreeSet<Word>,
    numbers: HashMap<Word, usize>,
}

impl Lexicon {
    fn new<'t>(typed: impl Iterator<Item = &'t str> + Clone, data: Option<&'t Dataset>) -> Self {
        let own = data.into_iter().flat_map(|data| &data.questions);
        let all = own.map(|question| &*question.text).chain(typed.clone());
        let content = Content {
            questions: all.map(|text| Example::question(None, text)).collect(),
            ..Content::default()
        };
        let mut counts = BTreeMap::<Word, usize>::new();
        for word in typed.flat_map(words) {
            *counts.entry(word).or_default() += 1;
        }
        let (common, mut counts) = (content.common_words(), Vec::from_iter(counts));
        counts.sort_by_key(|(word, count)| (Reverse(*count), word.len()));
        let (mut by_initial, mut numbers) =
            (HashMap::<_, Vec<(Word, usize)>>::new(), HashMap::new());
        for ((word, _), next) in counts
            .into_iter()
            .filter(|own| !common.contains(&own.0))
            .zip(0..)
        {
            let usual = by_initial.entry(word.first().copied()).or_default();
            let near = usual
                .iter()
                .find(|own| is_near(&word, &own.0))
                .map(|own| own.1);
            usual.extend(near.is_none().then(|| (word.clone(), next)));
            numbers.insert(word, near.unwrap_or(next));
        }
        Self { common, numbers }
    }

    fn key_words(&self, text: &str) -> BTreeSet<usize> {
        let own = words(text)
            .into_iter()
            .filter(|word| !self.common.contains(word));
        own.filter_map(|word| self.numbers.get(&word).copied())
            .collect()
    }
}

/// Each group's wordings, the commonest first, and its records.
pub(super) fn gather<'r>(
    misses: &[&'r Record],
    data: Option<&Dataset>,
) -> Vec<(Vec<Wording>, Vec<&'r Record>)> {
    let (mut positions, mut repeats) = (HashMap::new(), Vec::<Vec<&Record>>::new());
    for &record in misses {
        let position = *positions
            .entry(phrasing(&record.question))
            .or_insert(repeats.len());
        repeats.resize_with(repeats.len().max(position + 1), Vec::new);
        repeats[position].push(record);
    }
    repeats.sort_by_key(|records| Reverse(records.len()));
    let lexicon = Lexicon::new(misses.iter().map(|record| &*record.question), data);

    let mut groups = Vec::<(Vec<Wording>, Vec<&Record>)>::new();
    let (mut leads, mut postings) = (Vec::<BTreeSet<_>>::new(), HashMap::<_, Vec<usize>>::new());
    for records in repeats {
        let own = lexicon.key_words(&records[0].question);
        // How many key words only one of the two has, unless that is over a third of them all.
        let distance = |&group: &usize| {
            let apart = own.symmetric_difference(&leads[group]).count();
            (3 * apart <= own.union(&leads[group]).count()).then_some((apart, group))
        };
        let sharing = own.iter().filter_map(|word| postings.get(word)).flatten();
        let (apart, group) = sharing
            .filter_map(distance)
            .min()
            .unwrap_or((0, groups.len()));
        if group == groups.len() {
            own.iter()
                .for_each(|&word| postings.entry(word).or_default().push(group));
            leads.push(own);
            groups.push(Default::default());
        }
        groups[group].0.push(Wording {
            question: records[0].question.clone(),
            language: records[0].language.clone(),
            count: records.len(),
            is_alike: apart == 0,
        });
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
            is_near(&pair[0], &pair[1])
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
