//! Removes differences of case, accent, width and Unicode normal form.

use super::fold_tables::{EXPANSIONS, RUNS, Step, VARIANTS};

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
    if let Some(target) = look_up(&RUNS, code) {
        return [target, 0, 0];
    }
    match EXPANSIONS.get(EXPANSIONS.partition_point(|&(from, _)| from < code)) {
        Some(&(from, expansion)) if from == code => expansion,
        _ => [code, 0, 0],
    }
}

/// The one form that version 2 gives a folded character's variants.
pub(super) fn fold_variant(code: u16) -> u16 {
    look_up(&VARIANTS, code).unwrap_or(code)
}

fn look_up(runs: &[(u16, u8, Step, u16)], code: u16) -> Option<u16> {
    let after = runs.partition_point(|&(first, ..)| first <= code);
    let &(first, length, step, target) = runs.get(after.wrapping_sub(1))?;
    let offset = code.wrapping_sub(first);
    (offset < length.into()).then_some(target.wrapping_add(match step {
        Step::Same => 0,
        Step::Shift => offset,
        Step::Pairs => offset & !1,
    }))
}
