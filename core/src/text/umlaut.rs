//! Reads German's ae, oe and ue as ä, ö and ü, where other languages lose little by it.
//!
//! In Debian's word lists it merges 13 groups of English words, 13 of German and 88 of French.

/// Whether an `e` between these letters of a word spells an umlaut.
#[inline(never)]
pub(super) fn is_spelt(before: &[char], after: &[char]) -> bool {
    takes_e(before)
        && match (before, after) {
            ([.., 'm', 'e', 'n', 'u'], _) => true,
            // Toe and toes, issued (but Süd), poet and guest.
            (_, [] | ['s']) | ([_, _, _, ..], ['d']) | (['p', 'o'], _) => false,
            (['g', 'u'], ['s', ..]) => false,
            // Häuser and europäisch, but not cœur.
            ([.., 'a'], _) => true,
            (_, [next, ..]) => !matches!(next, 'a' | 'e' | 'i' | 'o' | 'u'),
        }
}

/// Whether these letters end in a vowel that may have an umlaut. Those of Bauer, neue, jouer and
/// question do not.
pub(super) fn takes_e(letters: &[char]) -> bool {
    match letters {
        [before @ .., 'u'] => !matches!(before, [.., 'a' | 'e' | 'o' | 'q']),
        _ => matches!(letters, [.., 'a' | 'o']),
    }
}
