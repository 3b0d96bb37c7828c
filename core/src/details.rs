//! Notices a detail that rules an answer out: another number, day, unit or code than its own
//! question has, or an opposite. The scorers are blind to those, as such words mean nearly the same.
//!
//! Firmware needs nothing from this module. The trainer makes its tables with it.

use crate::format::{Details, Override, rows};
use crate::text::hash::{PAIR, finish, step, steps};
use crate::text::{Hashed, is_number};

/// Of a question with more details, the last count.
const MOST_NOTED: usize = 8;

/// The key of two words, from their hashes.
pub const fn pair(first: u32, second: u32) -> u32 {
    finish(step(step(PAIR, first), second))
}

/// The value of a number once `word` is read. It goes on from the number just `before` it, so that
/// 2-04 is 2.04. A word that is `spelt` in letters has that value.
#[inline(never)]
pub fn number(mut before: Option<u32>, word: &[char], spelt: Option<u32>) -> u32 {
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
pub fn code_of(number: u32) -> u16 {
    Details::NUMBER | (((number ^ number >> 15) as u16) & !Details::NUMBER).max(1)
}

/// The details of a question so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Noted {
    codes: [u16; MOST_NOTED],
    count: usize,
    /// The last word's hash, and that of the last one that is no filler.
    previous: [u32; 2],
    /// The value of the number that the last word is part of.
    number: Option<u32>,
}

impl Details<'_> {
    #[inline(never)]
    fn code(&self, hash: u32) -> Option<u16> {
        let row = rows::find(self.words, hash, |row| Override::from_bytes(row).hash)?;
        Some(Override::from_bytes(row).answer)
    }

    #[inline(never)]
    fn lists(&self, answer: usize, code: u16) -> bool {
        let key = (answer as u32) << 16 | u32::from(code);
        rows::find(self.answers, key, |row| u32::from_le_bytes(*row)).is_some()
    }
}

impl Noted {
    /// Reads a word, and returns whether it negates the next, as "without" does.
    #[inline(never)]
    pub(crate) fn read(&mut self, tables: &Details<'_>, word: &Hashed<'_>) -> bool {
        let own = tables.code(word.hash);
        let spelt = own.and_then(|code| code.checked_sub(Details::NUMBER));
        let is_number = spelt.is_some() || own.is_none() && is_number(word.letters);
        let hash = if is_number {
            Details::ANY_NUMBER
        } else {
            word.hash
        };
        let paired = self
            .previous
            .iter()
            .find_map(|&before| tables.code(pair(before, hash)));
        for code in paired.into_iter().chain(own) {
            if let Details::NEGATION..Details::NUMBER = code {
                self.note(code);
            }
        }
        let before = self.number.take();
        if is_number {
            let value = number(before, word.letters, spelt.map(u32::from));
            self.count = self.count.wrapping_sub(before.is_some().into());
            self.note(code_of(value));
            self.number = Some(value);
        }
        self.previous[0] = hash;
        if own != Some(Details::FILLER) {
            self.previous[1] = hash;
        }
        own == Some(Details::NEGATION)
    }

    fn note(&mut self, code: u16) {
        self.codes[self.count % MOST_NOTED] = code;
        self.count = self.count.wrapping_add(1);
    }

    /// An answer lists the words that rule it out, but the numbers that do not.
    #[inline(never)]
    pub(crate) fn rules_out(&self, tables: &Details<'_>, answer: usize) -> bool {
        self.codes.iter().any(|&code| match code {
            ..Details::NUMBER => tables.lists(answer, code),
            _ => tables.lists(answer, Details::NUMBER) && !tables.lists(answer, code),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Rules;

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
