//! Removes differences of case, accent, width and Unicode normal form.

use super::fold_tables::{EXPANSIONS, RUNS, Step};

/// The plain form of a character beyond ASCII: up to three characters, padded with zero.
pub(super) fn fold(character: char) -> [u16; 3] {
    let code = character as u16;
    if let Some(syllable @ 0..11_172) = code.checked_sub(0xAC00) {
        // Hangul is spelt out, which is also its decomposed form.
        let last = match syllable % 28 {
            0 => 0,
            last => 0x11A7 + last,
        };
        return [0x1100 + syllable / 588, 0x1161 + syllable % 588 / 28, last];
    }
    let run = RUNS
        .partition_point(|&(first, ..)| first <= code)
        .wrapping_sub(1);
    if let Some(&(first, length, step, target)) = RUNS.get(run)
        && let offset = code.wrapping_sub(first)
        && offset < length.into()
    {
        let offset = match step {
            Step::Same => 0,
            Step::Shift => offset,
            Step::Pairs => offset & !1,
        };
        return [target.wrapping_add(offset), 0, 0];
    }
    match EXPANSIONS.get(EXPANSIONS.partition_point(|&(from, _)| from < code)) {
        Some(&(from, expansion)) if from == code => expansion,
        _ => [code, 0, 0],
    }
}
