//! The index that proposes rows. Each name is entered under the loosest keys that few rows share.

use std::collections::{BTreeSet, HashMap};

use hcnn::conversation::{RUN, VIEWS, key};
use hcnn::format::Script as Section;
use hcnn::text::is_number;

use super::{Lexicon, words_of};
use crate::words::Word;

/// A key that more rows have proposes too many to read.
const MOST_ROWS: usize = 5;

/// The views of a word's start and of its end, the loosest first.
const STARTS: [i8; 3] = [VIEWS[3], VIEWS[1], VIEWS[0]];
const ENDS: [i8; 2] = [VIEWS[4], VIEWS[2]];

fn run_key(run: &[Word], view: i8) -> u32 {
    (run.iter()).fold(0, |sum, word| key(word, view).wrapping_add(sum))
}

/// The bits that a row takes, and the entries. `cells` are each row's that hold names.
pub(super) fn index(cells: &[&[String]], lexicon: &Lexicon) -> (u8, Vec<u8>) {
    let mut names = Vec::new();
    for (row, cells) in (0_u32..).zip(cells) {
        for name in cells
            .iter()
            .flat_map(|cell| cell.split(char::from(Section::NAME)))
        {
            let mut words = words_of(name);
            words.retain(|word| !lexicon.is_common(word));
            names.push((row, words));
        }
    }
    // A key's number of rows, and the last of them.
    let mut counts = HashMap::<u32, (usize, Option<u32>)>::new();
    for (row, words) in &names {
        for run in (1..=RUN).flat_map(|length| words.windows(length)) {
            for view in VIEWS {
                let (count, last) = counts.entry(run_key(run, view)).or_default();
                *count += usize::from(last.replace(*row) != Some(*row));
            }
        }
    }
    let (mut entries, mut crowded) = (BTreeSet::new(), HashMap::<u32, BTreeSet<u32>>::new());
    for (row, words) in &names {
        // Whether a key finds the name as it is spelt, and whether one does so from its end.
        let mut is_found = [false; 2];
        for length in 1..=RUN {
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
                        let key = run_key(run, VIEWS[0]);
                        let rows = crowded.entry(key).or_default();
                        let is_last_chance = length == RUN.min(words.len()) && !is_found[0];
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
