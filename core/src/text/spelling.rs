//! Reads a word that has no vector as words that have one.

use serde::{Deserialize, Serialize};

use super::hash::{CONTINUATION, WORD, finish, hash, steps};
use super::token::is_number;

/// What becomes of a word that has no row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spelling {
    /// It is skipped.
    Whole,
    /// It is spelt from the left with the longest pieces that have a row, until none does.
    Pieces,
    /// It is the word that is one typo away, or else two words, or else its longest beginning.
    Typos,
}

/// The fewest letters that a word has if it is read as the one that it resembles. Shorter ones
/// resemble too many.
const SHORTEST: usize = 4;

/// With this many letters, a word is seldom one typo from another by chance.
const SURE: usize = 6;

impl Spelling {
    /// Gives the rows that stand for `word`, which has none, and returns whether it counts as known.
    /// `row_of` takes a hash.
    #[inline(never)]
    pub fn respell(
        self,
        word: &[char],
        row_of: &dyn Fn(u32) -> Option<u16>,
        emit: &mut dyn FnMut(u16),
    ) -> bool {
        match self {
            Self::Pieces => {
                let (mut rest, mut seed) = (word, WORD);
                while let Some((row, after)) = beginning(rest, seed, 1, row_of) {
                    emit(row);
                    (rest, seed) = (after, CONTINUATION);
                }
            }
            Self::Typos if word.len() >= SHORTEST && !is_number(word) => {
                if let Some(row) = corrected(word, row_of) {
                    emit(row);
                    return word.len() >= SURE;
                } else if let Some((row, after)) = beginning(word, WORD, 3, row_of) {
                    let second = row_of(hash(WORD, after)).filter(|_| after.len() >= SHORTEST);
                    if second.is_some() || word.len() >= after.len() + SHORTEST.max(after.len()) {
                        emit(row);
                    }
                    second.into_iter().for_each(emit);
                }
            }
            _ => {}
        }
        false
    }
}

/// The row of the longest beginning of `word` with at least `least` letters, and the other letters.
fn beginning<'w>(
    word: &'w [char],
    seed: u32,
    least: usize,
    row_of: &dyn Fn(u32) -> Option<u16>,
) -> Option<(u16, &'w [char])> {
    (least..word.len() + 1).rev().find_map(|length| {
        let (piece, after) = word.split_at_checked(length)?;
        Some((row_of(hash(seed, piece))?, after))
    })
}

/// From the hash of a word's head, the letters to replace and its tail, to the row of the edited word.
type Edit<'e> = dyn Fn(u32, &[char], &[char]) -> Option<u16> + 'e;

/// The row of a word that is one typo from `word`, trying the commonest typos first. Few people
/// mistype a first letter, so that stays.
fn corrected(word: &[char], row_of: &dyn Fn(u32) -> Option<u16>) -> Option<u16> {
    // Puts `new` in place of `old` letters, wherever that gives a word.
    let edited = |old: usize, new: &Edit<'_>| {
        (1..word.len() + 1).rev().find_map(|at| {
            let (head, rest) = word.split_at_checked(at)?;
            let (old, tail) = rest.split_at_checked(old)?;
            new(steps(WORD, head), old, tail)
        })
    };
    let row = |head, new: &[char], tail: &[char]| row_of(finish(steps(steps(head, new), tail)));
    let any_letter = |head, _: &[char], tail: &[char]| {
        (b'a'..b'z' + 1).find_map(|letter| row(head, &[letter.into()], tail))
    };
    let swapped =
        |head, old: &[char], tail: &[char]| row(head, &[*old.last()?, *old.first()?], tail);
    (edited(2, &swapped))
        .or_else(|| {
            edited(1, &|head, _, tail| row(head, &[], tail)).filter(|_| word.len() > SHORTEST)
        })
        .or_else(|| edited(0, &any_letter))
        .or_else(|| (word.len() > SHORTEST + 1).then(|| edited(1, &any_letter))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORDS: [&str; 7] = ["toilet", "park", "parking", "car", "wifi", "house", "tram"];

    fn read(spelling: Spelling, typed: &str) -> heapless::Vec<&'static str, 4> {
        let letters = |word: &str| word.chars().collect::<heapless::Vec<char, 24>>();
        let row_of = |wanted| {
            let found = WORDS
                .iter()
                .position(|word| hash(WORD, &letters(word)) == wanted);
            found.map(|row| row as u16)
        };
        let mut words = heapless::Vec::new();
        let mut keep = |row| words.push(WORDS[usize::from(row)]).unwrap();
        spelling.respell(&letters(typed), &row_of, &mut keep);
        words
    }

    #[test]
    fn a_typo_a_compound_and_an_ending_are_read_but_another_word_is_not() {
        for (typed, expected) in [
            ("toliet", &["toilet"][..]),
            ("toillet", &["toilet"]),
            ("tolet", &["toilet"]),
            ("toilit", &["toilet"]),
            ("wfii", &["wifi"]),
            ("carpark", &["car", "park"]),
            ("parked", &["park"]),
            ("horse", &[]),
            ("pram", &[]),
            ("cart", &[]),
            ("carnival", &[]),
        ] {
            assert_eq!(read(Spelling::Typos, typed), expected, "{typed}");
        }
        assert_eq!(read(Spelling::Pieces, "carnival"), ["car"]);
        assert!(read(Spelling::Whole, "toliet").is_empty());
    }
}
