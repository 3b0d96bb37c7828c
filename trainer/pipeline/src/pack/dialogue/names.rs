//! What finds a row by its name: its aliases, the words that resemble it, and an index.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use hcnn::format::Dialogue;
use hcnn::format::keys::{NAME_RUN, NAME_VIEWS, name_key};
use hcnn::text::is_number;

use super::{Lexicon, words_of};
use crate::content::Respeller;
use crate::content::english::{ORDINARY, SURNAMES, is_person};
use crate::content::typos::Typo;
use crate::learn::distilled::KNOWN;
use crate::words::{Word, placed_words};

/// A key that more rows have proposes too many to read.
const MOST_ROWS: usize = 5;

/// The views of a word's start and of its end, the loosest first.
const STARTS: [i8; 3] = [NAME_VIEWS[3], NAME_VIEWS[1], NAME_VIEWS[0]];
const ENDS: [i8; 2] = [NAME_VIEWS[4], NAME_VIEWS[2]];

fn run_key(run: &[Word], view: i8) -> u32 {
    (run.iter()).fold(0, |sum, word| name_key(word, view).wrapping_add(sum))
}

/// The other ways to write a `name`, and the parts of it that are names by themselves.
pub(super) fn aliases(name: &str, respeller: &Respeller) -> Vec<String> {
    let plain = name.replace(" No. ", " ").replace(" - ", "(");
    let parts = Vec::from_iter(
        plain
            .split(['(', ')'])
            .map(str::trim)
            .filter(|own| own.contains(char::is_alphanumeric)),
    );
    // What stands in brackets only qualifies the name.
    let mut all = Vec::from_iter(
        parts
            .iter()
            .take(if name.contains(" - ") { 2 } else { 1 })
            .map(|&own| own.to_owned()),
    );
    all.extend(Vec::from_iter(
        all.iter().flat_map(|own| respeller.respell(own)),
    ));
    for pair in placed_words(name).windows(2) {
        let is_compound = pair.iter().all(|own| own.0.len() > 2)
            && KNOWN.contains(&[&pair[0].0[..], &pair[1].0].concat());
        all.extend(
            is_compound.then(|| [&name[..pair[0].1.end], &name[pair[1].1.start..]].concat()),
        );
    }
    all.retain(|own| own != name);
    all
}

/// `word`, and it less any one letter. Two words that are one typo apart share one of those.
fn shortened(word: &[char]) -> impl Iterator<Item = Word> {
    let dropped = (0..word.len()).map(|place| Typo::Dropped.at(word, place));
    dropped.chain([word.to_vec()])
}

/// The flags of the names' words, and of the words that could be taken for them.
pub(super) fn name_flags(cells: &[&[String]], is_english: bool) -> BTreeMap<Word, u8> {
    let (mut flags, mut own, mut near) = (BTreeMap::new(), HashSet::new(), HashSet::new());
    let is_ordinary =
        |word: &Word| is_english && ORDINARY.contains(word) && !SURNAMES.contains(word);
    for name in cells
        .iter()
        .copied()
        .flatten()
        .flat_map(|cell| cell.split(char::from(Dialogue::NAME)))
    {
        let words = words_of(name);
        let is_person = is_person(&words);
        for word in words.into_iter().filter(|word| !is_number(word)) {
            let flag = match is_english && SURNAMES.contains(&word) {
                true if is_person => Dialogue::ALSO_NAME,
                is_listed if is_listed || is_ordinary(&word) => Dialogue::ORDINARY,
                _ => 0,
            };
            near.extend(shortened(&word).filter(|_| word.len() >= 5));
            near.extend(
                (3..word.len())
                    .filter(|_| flag != Dialogue::ORDINARY)
                    .map(|end| [&['^'], &word[..end]].concat()),
            );
            *flags.entry(word.clone()).or_default() |= flag;
            own.insert(word);
        }
    }
    for word in KNOWN
        .iter()
        .filter(|word| !near.is_empty() && !own.contains(*word))
    {
        if shortened(word)
            .chain([[&['^'], &word[..]].concat()])
            .any(|key| near.contains(&key))
        {
            flags.insert(
                word.clone(),
                if is_ordinary(word) {
                    Dialogue::SPELT
                } else {
                    Dialogue::OTHER_NAME
                },
            );
        }
    }
    flags.retain(|_, flags| *flags != 0);
    flags
}

/// The index that proposes rows: each name is entered under the loosest keys that few rows share.
/// Returns the bits that a row takes, and the entries. `cells` are each row's that hold names.
pub(super) fn index(cells: &[&[String]], lexicon: &Lexicon) -> (u8, Vec<u8>) {
    let mut names = Vec::new();
    for (row, cells) in (0_u32..).zip(cells) {
        for name in cells
            .iter()
            .flat_map(|cell| cell.split(char::from(Dialogue::NAME)))
        {
            let mut words = words_of(name);
            words.retain(|word| !lexicon.is_common(word));
            names.push((row, words));
        }
    }
    // A key's number of rows, and the last of them.
    let mut counts = HashMap::<u32, (usize, Option<u32>)>::new();
    for (row, words) in &names {
        for run in (1..=NAME_RUN).flat_map(|length| words.windows(length)) {
            for view in NAME_VIEWS {
                let (count, last) = counts.entry(run_key(run, view)).or_default();
                *count += usize::from(last.replace(*row) != Some(*row));
            }
        }
    }
    let (mut entries, mut crowded) = (BTreeSet::new(), HashMap::<u32, BTreeSet<u32>>::new());
    for (row, words) in &names {
        // Whether a key finds the name as it is spelt, and whether one does so from its end.
        let mut is_found = [false; 2];
        for length in 1..=NAME_RUN {
            let was_found = is_found;
            for run in words.windows(length) {
                let is_exact = run.iter().all(|word| is_number(word) || word.len() < 4);
                for (end, views) in [&STARTS[..], &ENDS].into_iter().enumerate() {
                    let mut keys = views.iter().map(|&view| run_key(run, view));
                    if was_found[end] || end == 1 && is_exact {
                        continue;
                    }
                    if let Some(key) = keys.find(|key| counts[key].0 <= MOST_ROWS) {
                        entries.insert((key, *row));
                        is_found[end] = true;
                    } else if end == 0 {
                        // Enough rows stay to show that the words are not enough.
                        let key = run_key(run, NAME_VIEWS[0]);
                        let rows = crowded.entry(key).or_default();
                        let is_last_chance = length == NAME_RUN.min(words.len()) && !is_found[0];
                        if rows.len() < hcnn::MAX_CHOICES || is_last_chance {
                            rows.insert(*row);
                            entries.insert((key, *row));
                        }
                    }
                }
            }
        }
    }
    let row_bits = cells.len().next_power_of_two().trailing_zeros();
    let entries = entries
        .into_iter()
        .map(|(key, row)| key & u32::MAX << row_bits | row);
    let bytes = BTreeSet::from_iter(entries)
        .into_iter()
        .flat_map(u32::to_le_bytes);
    (row_bits as u8, bytes.collect())
}
