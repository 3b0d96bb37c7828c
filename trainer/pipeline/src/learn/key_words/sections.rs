//! Packs the key words' tables.

use std::collections::{BTreeMap, HashMap, HashSet};

use hcnn::format::KeyWords;
use hcnn::format::keys::variants;
use hcnn::text::{Spelling, word_hash};

use super::KeyCounts;
use crate::blob::Sections;
use crate::blob::vocabulary::PackedVocabulary;

/// For each key that an answer keeps, this many words of the whole sheet get their misspellings.
const SPELT_PER_KEY: usize = 6;

/// The most rows of a vocabulary.
const MOST_SPELLINGS: usize = u16::MAX as usize;

/// Adds the section, with at most `most` keys for each answer.
pub(super) fn add(sections: &mut Sections, counts: &KeyCounts, most: usize) {
    let mut keys: Vec<(u32, u8)> = counts
        .common
        .iter()
        .map(|word| (word_hash(word), 0))
        .collect();
    // Every answer's first key comes before any answer's second, in case there are too many.
    let by_rank = (0..most).flat_map(|rank| {
        counts
            .answers
            .iter()
            .filter_map(move |answer| answer.keys.get(rank))
    });
    let mut seen = HashSet::new();
    let distinct = by_rank.filter(|(key, _)| seen.insert(key));
    keys.extend(distinct.map(|(key, _)| (*key, (255.0 * counts.information[key]) as u8)));
    keys.truncate(KeyWords::MAX_KEYS);
    let vocabulary = PackedVocabulary::new(&Vec::from_iter(keys.iter().map(|key| key.0)));
    let rows: HashMap<u32, u16> = vocabulary
        .order
        .iter()
        .map(|&i| keys[i].0)
        .zip(0..)
        .collect();

    let (mut postings, mut starts) = (Vec::new(), vec![0_u32]);
    for answer in &counts.answers {
        let own = answer
            .keys
            .iter()
            .take(most)
            .filter_map(|(key, strength)| Some((*rows.get(key)?, *strength)));
        let own: BTreeMap<u16, u8> = own
            .chain(answer.postings.iter().map(|&posting| (posting, 1)))
            .collect();
        postings.extend(
            own.iter()
                .flat_map(|(posting, &strength)| [*posting as u8, (posting >> 8) as u8, strength]),
        );
        starts.push(postings.len() as u32 / 3);
    }

    let words = counts.words.iter().filter_map(|(word, key)| {
        let mut own = Vec::new();
        variants(word, &mut |variant| own.push(variant));
        Some((*own.first()?, *rows.get(key)?, own))
    });
    let words: Vec<_> = words
        .take(most * SPELT_PER_KEY * counts.answers.len().div_ceil(200))
        .collect();
    // A whole word is never taken for a misspelling of another.
    let wholes = words.iter().map(|word| word.0).zip(0..=u16::MAX);
    let misspelt = (words.iter().zip(0..=u16::MAX))
        .flat_map(|(word, place)| word.2.iter().map(move |&variant| (variant, place)));
    let mut seen = HashSet::new();
    let spellings = wholes
        .chain(misspelt)
        .filter(|spelling| seen.insert(spelling.0));
    let (hashes, places): (Vec<u32>, Vec<u16>) = spellings.take(MOST_SPELLINGS).unzip();
    let spellings = PackedVocabulary::new(&hashes);

    sections.add(&KeyWords {
        keys: vocabulary.view(Spelling::Whole),
        information: &Vec::from_iter(vocabulary.order.iter().map(|&i| keys[i].1)),
        spellings: spellings.view(Spelling::Whole),
        spelt: &Vec::from_iter(
            spellings
                .order
                .iter()
                .flat_map(|&i| places[i].to_le_bytes()),
        ),
        words: &Vec::from_iter(
            words
                .iter()
                .flat_map(|(hash, row, _)| [&hash.to_le_bytes()[..], &row.to_le_bytes()].concat()),
        ),
        postings: &postings,
        starts: &Vec::from_iter(starts.into_iter().flat_map(u32::to_le_bytes)),
        weights: &[],
    });
}
