//! Hashes of words and their pieces, which are all that a blob keeps of them.

/// Each kind of key starts from its own state, so that the kinds do not collide.
pub(super) const WORD: u32 = 0x811C_9DC5;
pub(super) const GRAM: u32 = 0x2545_F491;
pub(super) const PAIR: u32 = 0x9E37_79B9;
const CONTINUATION: u32 = 0x6A09_E667;

/// One round of FNV-1a, over a whole code point.
pub(super) const fn step(state: u32, code: u32) -> u32 {
    (state ^ code).wrapping_mul(0x0100_0193)
}

/// Spreads FNV's weak low bits, because both halves of a hash are used.
pub(super) const fn finish(state: u32) -> u32 {
    let state = (state ^ state >> 15).wrapping_mul(0x2C1B_3C6D);
    state ^ state >> 15
}

fn hash(seed: u32, characters: &[char]) -> u32 {
    finish(
        characters
            .iter()
            .fold(seed, |state, &character| step(state, character as u32)),
    )
}

/// The hash of a whole word, or of the piece that a word starts with.
pub fn word_hash(word: &[char]) -> u32 {
    hash(WORD, word)
}

/// The hash of a piece that does not start its word.
pub fn continuation_hash(piece: &[char]) -> u32 {
    hash(CONTINUATION, piece)
}

/// Gives the rows that spell a word, and returns whether one row is the whole word.
///
/// With `pieces`, each row is the longest that matches; spelling ends where none does.
pub fn spell<Row>(
    word: &[char],
    pieces: bool,
    row_of: impl Fn(u32) -> Option<Row>,
    mut emit: impl FnMut(Row),
) -> bool {
    let (mut rest, mut seed, mut length) = (word, WORD, word.len());
    while let Some((piece @ [_, ..], after)) = rest.split_at_checked(length) {
        if let Some(row) = row_of(hash(seed, piece)) {
            emit(row);
            if length == word.len() {
                return true;
            }
            (rest, seed, length) = (after, CONTINUATION, after.len());
        } else if pieces {
            length -= 1;
        } else {
            break;
        }
    }
    false
}
