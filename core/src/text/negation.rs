//! The words that say "no".

use super::hash::{word_hash, word_hashes};

/// The word that version 2 gives for every English negation. "No" and not "not", so that "no-show"
/// still joins into "noshow".
pub(super) const NO: &[char] = &['n', 'o'];

/// What may come before "nt" or "not" in one word. The first few are [`IRREGULAR`].
static AUXILIARIES: [u32; 21] = word_hashes([
    "ca", "wo", "sha", "ai", "do", "does", "did", "is", "are", "was", "were", "has", "have", "had",
    "can", "could", "would", "should", "must", "need", "might",
]);

static IRREGULAR: [&[char]; 4] = [
    &['c', 'a', 'n'],
    &['w', 'i', 'l', 'l'],
    &['s', 'h', 'a', 'l', 'l'],
    &['i', 's'],
];

/// As folded. Words that often mean something else, in any of these languages, are left out.
#[rustfmt::skip]
static NEGATIONS: [u32; 23] = word_hashes([
    "no", "nicht", "kein", "keine", "keinen", "nie", "pas", "jamais", "non", "nunca", "nao", "niet",
    "geen", "inte", "ikke", "не", "нет", "degil", "tidak", "नहीं", "لا", "ليس", "لم",
]);

/// Whether a word of version 2 negates, in any of 16 languages. The rules know no text's language.
pub fn is_negation(word: &[char]) -> bool {
    is_negation_hash(word_hash(word))
}

/// [`is_negation`], from the word's hash.
#[inline(always)]
pub(crate) fn is_negation_hash(hash: u32) -> bool {
    // Most words are told from all of them by the top six bits.
    const TOPS: [u8; 8] = {
        let (mut tops, mut listed) = ([0; 8], NEGATIONS.as_slice());
        while let [hash, rest @ ..] = listed {
            tops[*hash as usize >> 29] |= 1 << (*hash >> 26 & 7);
            listed = rest;
        }
        tops
    };
    TOPS[hash as usize >> 29] >> (hash >> 26 & 7) & 1 != 0 && find(&NEGATIONS, hash).is_some()
}

/// If a word is an English negation, the verb that is contracted with it, which may be empty.
pub(super) fn negated_verb(word: &[char]) -> Option<&[char]> {
    let verb = match word {
        ['n', 'o', 't'] | ['n', 'e', 'v', 'e', 'r'] => return Some(&[]),
        [verb @ .., 'n', 't'] | [verb @ .., 'n', 'o', 't'] => verb,
        _ => return None,
    };
    Some(
        IRREGULAR
            .get(find(&AUXILIARIES, word_hash(verb))?)
            .unwrap_or(&verb),
    )
}

#[inline(never)]
fn find(hashes: &[u32], hash: u32) -> Option<usize> {
    hashes.iter().position(|&listed| listed == hash)
}
