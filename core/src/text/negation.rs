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

/// Whether a word of version 2 negates. `docs/text.md` lists the languages.
pub fn is_negation(word: &[char]) -> bool {
    find(&NEGATIONS, word).is_some()
}

/// If a word is an English negation, the verb that is contracted with it, which may be empty.
pub(super) fn negated_verb(word: &[char]) -> Option<&[char]> {
    let verb = match word {
        ['n', 'o', 't'] | ['n', 'e', 'v', 'e', 'r'] => return Some(&[]),
        [verb @ .., 'n', 't'] | [verb @ .., 'n', 'o', 't'] => verb,
        _ => return None,
    };
    Some(IRREGULAR.get(find(&AUXILIARIES, verb)?).unwrap_or(&verb))
}

#[inline(never)]
fn find(hashes: &[u32], word: &[char]) -> Option<usize> {
    let hash = word_hash(word);
    hashes.iter().position(|&listed| listed == hash)
}
