//! How the keys of the sections' tables follow from words. The trainer fills the tables with these,
//! and the engine searches them with the same.

use super::{Details, KeyWords};
use crate::text::hash::{PAIR, WORD, finish, pair_hash, step, steps};
use crate::text::{Rules, Token, is_number, word_hash};

/// A number or a short word is no misspelling of another.
pub(crate) fn is_spelt(word: &[char]) -> bool {
    word.len() >= 4 && !is_number(word)
}

/// Gives the hashes of a word, of it less any one letter, and of it less a prefix of two or three.
/// Two words that are one typo apart share one. None has fewer than four letters.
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

/// The postings for a word's two frames: its neighbours, and the two words before it. These are the
/// words' hashes, or 0 past either end of the text.
pub fn frames([second_before, before]: [u32; 2], after: u32) -> [Option<u16>; 2] {
    let posting = |seed, other| {
        // Thirteen bits stay clear of the flags.
        KeyWords::MAX_KEYS as u16 + (finish(step(step(seed, before), other)) >> 19) as u16
    };
    [
        Some(posting(1, after)),
        (second_before != 0).then(|| posting(2, second_before)),
    ]
}

/// The hash of no words.
pub(crate) const NO_WORDS: u32 = 0x3C6E_F372;

/// The hash of a run of words, from that of the run before its last word and that word's own.
pub(crate) const fn extend(run: u32, word: u32) -> u32 {
    (run.rotate_left(13) ^ word).wrapping_mul(0x9E37_79B1)
}

/// What [`Triggers`](super::Triggers) holds for a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phrase {
    /// Its row's hash.
    pub hash: u32,
    /// Its bit of [`Triggers::lengths`](super::Triggers::lengths).
    pub length_bit: u32,
}

impl Phrase {
    /// `None` if `text` has no words, or more than [`Triggers::MAX_WORDS`](super::Triggers::MAX_WORDS).
    pub fn new(text: &[u8]) -> Option<Self> {
        let (mut hash, mut words) = (NO_WORDS, 0_u32);
        Rules::V2.tokenise(text, &mut |token| {
            if let Token::Word(word, ..) = token {
                (hash, words) = (extend(hash, word_hash(word)), words.saturating_add(1));
            }
        });
        let length_bit = 1_u32.checked_shl(words.checked_sub(1)?)?;
        Some(Self { hash, length_bit })
    }
}

/// The parts of a word that the index of names may know it by: so many letters of its start or, if negative,
/// of its end. A typo leaves one end as it was.
pub const NAME_VIEWS: [i8; 5] = [i8::MAX, 5, -5, 3, -3];

/// The most neighbouring words in a name's key. Their keys are added up, so their order does not matter.
pub const NAME_RUN: usize = 3;

/// The key of one view of a word.
#[inline(never)]
pub fn name_key(word: &[char], view: i8) -> u32 {
    let length = usize::from(view.unsigned_abs());
    let part = match view {
        0.. => word.get(..length),
        _ => word.get(word.len().saturating_sub(length)..),
    };
    word_hash(part.unwrap_or(word)).wrapping_mul(view as u32)
}

/// The value of a number once `word` is read. It goes on from the number just `before` it, so that
/// 2-04 is 2.04. A word that is `spelt` in letters has that value.
#[inline(never)]
fn number(mut before: Option<u32>, word: &[char], spelt: Option<u32>) -> u32 {
    match (before, spelt) {
        (Some(count), Some(unit @ 100..)) => return count.wrapping_mul(unit),
        (tens, Some(value)) => return tens.unwrap_or(0).wrapping_add(value),
        (_, None) => {}
    }
    for (place, part) in word.split(|&own| own == '.').enumerate() {
        let digits = part
            .iter()
            .map(|&own| (own as u32).wrapping_sub('0' as u32));
        let value = digits.fold(0_u32, |sum, own| sum.wrapping_mul(10).wrapping_add(own));
        before = Some(match before {
            None => value,
            Some(thousands @ 1..) if place > 0 && part.len() == 3 => {
                thousands.wrapping_mul(1000).wrapping_add(value)
            }
            Some(whole) if value == 0 => whole,
            Some(whole) => finish(steps(step(PAIR, whole), part)),
        });
    }
    before.unwrap_or(0)
}

/// The detail that a number is. It is never [`Details::NUMBER`] alone.
pub fn number_code(number: u32) -> u16 {
    Details::NUMBER | (((number ^ number >> 15) as u16) & !Details::NUMBER).max(1)
}

/// Follows a text's words for [`Details`]: their pairs, and the numbers that they spell.
#[derive(Clone, Copy, Default)]
pub struct DetailReader {
    /// The last word's hash, and that of the last one that is no filler.
    previous: [u32; 2],
    /// The value of the number that the last word is part of.
    pub number: Option<u32>,
}

impl DetailReader {
    /// Reads a word that has this `hash` and perhaps a `code`. Returns the keys of the pairs that it ends.
    #[inline(always)]
    pub fn read(&mut self, word: &[char], hash: u32, code: Option<u16>) -> [u32; 2] {
        let spelt = code.and_then(|code| code.checked_sub(Details::NUMBER));
        let is_number = spelt.is_some() || code.is_none() && is_number(word);
        self.number = is_number.then(|| number(self.number, word, spelt.map(u32::from)));
        let hash = if is_number { Details::ANY_NUMBER } else { hash };
        let [last, telling] = self.previous;
        let is_filler = code == Some(Details::FILLER);
        self.previous = [hash, if is_filler { telling } else { hash }];
        [pair_hash(last, hash), pair_hash(telling, hash)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Option<u32> {
        let mut value = None;
        Rules::V2.tokenise(text.as_bytes(), &mut |token| {
            let word = token.word().unwrap();
            let spelt = [('f', 4), ('t', 20), ('h', 100)]
                .into_iter()
                .find(|own| own.0 == word[0]);
            value = Some(number(value, word, spelt.map(|own| own.1)));
        });
        value
    }

    #[test]
    fn the_spellings_of_a_number_are_equal_and_other_numbers_are_not() {
        let groups: [&[&str]; 10] = [
            &["1000", "1,000", "1.000", "01000"],
            &["2.04", "2-04", "2:04", "02.04"],
            &["2.4", "2,4"],
            &["4.2"],
            &["4", "004", "four", "4:00", "4.00"],
            &["-4"],
            &["24", "twenty-four"],
            &["400", "four hundred"],
            &["0.4", ".4"],
            &["0.400"],
        ];
        let all = || {
            (0..)
                .zip(groups)
                .flat_map(|(n, own)| own.iter().map(move |text| (n, text)))
        };
        for ((n, a), (m, b)) in all().flat_map(|a| all().map(move |b| (a, b))) {
            assert_eq!(value(a) == value(b), n == m, "{a} and {b}");
        }
    }
}
