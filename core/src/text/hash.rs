//! Hashes of words and their pieces, which are all that a blob keeps of them.

use super::token::Token;

/// Each kind of key starts from its own state, so that the kinds do not collide.
pub(crate) const WORD: u32 = 0x811C_9DC5;
pub(crate) const GRAM: u32 = 0x2545_F491;
pub(crate) const PAIR: u32 = 0x9E37_79B9;
pub(crate) const PHRASING: u32 = 0xBB67_AE85;
pub(crate) const CONTINUATION: u32 = 0x6A09_E667;

/// One round of FNV-1a, over a whole code point.
pub(crate) const fn step(state: u32, code: u32) -> u32 {
    (state ^ code).wrapping_mul(0x0100_0193)
}

/// Spreads FNV's weak low bits, because both halves of a hash are used.
pub(crate) const fn finish(state: u32) -> u32 {
    let state = (state ^ state >> 15).wrapping_mul(0x2C1B_3C6D);
    state ^ state >> 15
}

/// One round for each character.
pub(crate) fn steps(state: u32, characters: &[char]) -> u32 {
    (characters.iter()).fold(state, |state, &character| step(state, character as u32))
}

pub(crate) fn hash(seed: u32, characters: &[char]) -> u32 {
    finish(steps(seed, characters))
}

/// [`word_hash`] while compiling, for lists of words: four bytes each are less than their letters.
pub(crate) const fn word_hashes<const N: usize>(words: [&str; N]) -> [u32; N] {
    let (mut hashes, mut index) = ([0; N], 0);
    while index < N {
        let (mut state, mut code, mut bytes) = (WORD, 0, words[index].as_bytes());
        while let [byte, rest @ ..] = bytes {
            let bits = (*byte & (0x7F >> byte.leading_ones())) as u32;
            (code, bytes) = (code << 6 | bits, rest);
            if !matches!(rest, [0x80..=0xBF, ..]) {
                (state, code) = (step(state, code), 0);
            }
        }
        hashes[index] = finish(state);
        index += 1;
    }
    hashes
}

/// The hash of a whole word, or of the piece that a word starts with.
pub fn word_hash(word: &[char]) -> u32 {
    hash(WORD, word)
}

/// A word with its hash, which every scorer wants.
#[derive(Clone, Copy)]
pub(crate) struct Hashed<'a> {
    pub(crate) letters: &'a [char],
    pub(crate) marks: u32,
    /// The hash before it is finished, for the next word to go on from.
    pub(crate) state: u32,
    /// Its [`word_hash`].
    pub(crate) hash: u32,
}

impl<'a> Hashed<'a> {
    /// `None` for a sentence's end.
    #[inline(always)]
    pub(crate) fn of(token: Token<'a>) -> Option<Self> {
        let Token::Word(letters, _, marks) = token else {
            return None;
        };
        let state = steps(WORD, letters);
        Some(Self {
            letters,
            marks,
            state,
            hash: finish(state),
        })
    }
}

/// The hash of a piece that does not start its word.
pub fn continuation_hash(piece: &[char]) -> u32 {
    hash(CONTINUATION, piece)
}

/// The hash of two words, from their own.
pub const fn pair_hash(first: u32, second: u32) -> u32 {
    finish(step(step(PAIR, first), second))
}
