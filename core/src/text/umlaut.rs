//! Reads German's ae, oe and ue as ä, ö and ü, where other languages lose little by it.

/// Whether an `e` between these letters of a word spells an umlaut.
#[inline(never)]
pub(super) fn is_spelt(before: &[char], after: &[char]) -> bool {
    takes_e(before)
        && match (before, after) {
            // Toe and toes, issued (but Süd), poet and guest.
            (_, [] | ['s']) | ([_, _, _, ..], ['d']) | (['p', 'o'], _) => false,
            (['g', 'u'], ['s', ..]) => false,
            // Häuser, but not cœur.
            ([.., 'a'], ['u', ..]) => true,
            (_, [next, ..]) => !matches!(next, 'a' | 'e' | 'i' | 'o' | 'u'),
        }
}

/// Whether these letters end in a vowel that may have an umlaut. Those of Bauer, neue, jouer and
/// question do not.
fn takes_e(letters: &[char]) -> bool {
    match letters {
        [.., 'a' | 'e' | 'o' | 'q', 'u'] => false,
        _ => matches!(letters, [.., 'a' | 'o' | 'u']),
    }
}

/// Splits off a last `e` that more letters would make an umlaut, as "tooth" does to "blue".
pub(super) fn split_last_e(word: &[char]) -> (&[char], &[char]) {
    match word {
        [head @ .., 'e'] if takes_e(head) => (head, &['e']),
        _ => (word, &[]),
    }
}
