//! The hashes by which a misspelt word, or a word's place in a question, is known.

use crate::format::KeyWords;
use crate::text::hash::{WORD, finish, step, steps};
use crate::text::is_number;

/// A number or a short word is no misspelling of another.
pub(super) fn is_spelt(word: &[char]) -> bool {
    word.len() >= 4 && !is_number(word)
}

/// Gives the hashes of a word, of it less any one letter, and of it less a prefix of two or three.
/// Two words that are one slip apart share one. None has fewer than four letters.
#[inline(never)]
pub fn variants(word: &[char], emit: &mut dyn FnMut(u32)) {
    if !is_spelt(word) {
        return;
    }
    let letters = (0..word.len()).map(|letter| (letter, letter + 1));
    without(word, (0, 0), emit);
    letters.for_each(|letter| without(word, letter, emit));
    without(word, (0, 2), emit);
    without(word, (0, 3), emit);
}

#[inline(never)]
fn without(word: &[char], (start, end): (usize, usize), emit: &mut dyn FnMut(u32)) {
    if let (Some(head), Some(tail)) = (word.get(..start), word.get(end..))
        && head.len() + tail.len() >= 4
    {
        emit(finish(steps(steps(WORD, head), tail)));
    }
}

/// The facts for a word's two frames: its neighbours, and the two words before it. These are the
/// words' hashes, or 0 past either end of the text.
pub fn frames([second_before, before]: [u32; 2], after: u32) -> [Option<u16>; 2] {
    let fact = |seed, other| {
        // Thirteen bits stay clear of the flags.
        KeyWords::MAX_KEYS as u16 + (finish(step(step(seed, before), other)) >> 19) as u16
    };
    [
        Some(fact(1, after)),
        (second_before != 0).then(|| fact(2, second_before)),
    ]
}
