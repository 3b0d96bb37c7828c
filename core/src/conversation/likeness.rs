//! How like a word of a name a typed word is.

use crate::text::is_number;

pub(super) const SAME: u32 = 4;
pub(super) const TYPO: u32 = 3;
pub(super) const SHORTENED: u32 = 2;
/// It may as well be another name: Mario for Maria, or Johnston for Johnson.
pub(super) const SIMILAR: u32 = 1;

/// Names of fewer letters are often one letter apart.
const LONG_NAME: usize = 7;

/// What the dialogue knows of the two words.
#[derive(Clone, Copy)]
pub(super) struct Known {
    /// The typed one is a word in its own right.
    pub(super) is_spelt: bool,
    /// The typed one is known as a name.
    pub(super) is_other_name: bool,
    /// The name's is an everyday word.
    pub(super) is_ordinary: bool,
}

/// Zero if `typed` is another word.
#[inline(never)]
pub(super) fn likeness(typed: &[char], name: &[char], known: Known) -> u32 {
    let (mut a, mut b) = (typed, name);
    while let ([x, more @ ..], [y, others @ ..]) = (a, b)
        && x == y
    {
        (a, b) = (more, others);
    }
    let (shared, is_at_end) = (typed.len() - a.len(), b.len() <= 2);
    let unless = |is_doubtful: bool, likeness| match !known.is_ordinary
        && (is_doubtful || known.is_other_name)
    {
        true => SIMILAR,
        false => likeness,
    };
    match (a, b) {
        ([], []) => return SAME,
        _ if is_number(name) || typed.len() < 3 => return 0,
        // "Helens" lacks only its apostrophe, but Robert is not Roberts.
        ([], ['s']) | (['s'], []) => return unless(a.is_empty(), TYPO),
        _ if known.is_spelt => return 0,
        ([], [_, _, ..]) => return unless(false, SHORTENED),
        _ => {}
    }
    while let ([more @ .., x], [others @ .., y]) = (a, b)
        && x == y
    {
        (a, b) = (more, others);
    }
    match (a, b) {
        _ if name.len() < 5 => 0,
        // Mason is not Jason.
        ([_], [_]) if shared == 0 => 0,
        ([_], [] | [_]) | ([], [_]) => unless(is_at_end || name.len() < LONG_NAME, TYPO),
        ([w, x], [y, z]) if w == z && x == y => unless(is_at_end, TYPO),
        _ => 0,
    }
}
