//! The rows by which core finds a list's phrases in a question.

use std::collections::BTreeMap;

use hcnn::format::Override;
use hcnn::format::keys::Phrase;

use crate::content::english::ORDINARY;
use crate::content::typos::typos;
use crate::words::placed_words;

/// A shorter word's typos are as often other words.
const LONG_WORD: usize = 5;

/// The keys of the phrases between commas in `list`.
pub(super) fn keys(list: &str) -> impl Iterator<Item = u32> {
    list.split(',')
        .filter_map(|own| Some(Phrase::new(own.as_bytes())?.hash))
}

/// Those of its first phrase with a typo that makes no other word.
pub(super) fn misspelt_keys(list: &str) -> Vec<u32> {
    let phrase = list.split(',').next().unwrap_or_default();
    let words = placed_words(phrase).into_iter();
    let long = words.filter(|own| own.0.len() >= LONG_WORD && own.0.iter().all(char::is_ascii));
    let misspelt = long.flat_map(|(word, place)| {
        let typos = typos(&word).filter(|own| !ORDINARY.contains(own));
        Vec::from_iter(typos.map(|own| {
            [
                &phrase[..place.start],
                &String::from_iter(own),
                &phrase[place.end..],
            ]
            .concat()
        }))
    });
    keys(&Vec::from_iter(misspelt).join(",")).collect()
}

/// Sorted rows of a key and a value.
pub(super) fn to_bytes(rows: &BTreeMap<u32, u16>) -> Vec<u8> {
    rows.iter()
        .flat_map(|(&hash, &answer)| Override { hash, answer }.to_bytes())
        .collect()
}
