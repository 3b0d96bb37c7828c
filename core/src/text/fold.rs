//! Removes differences of case, accent, width and Unicode normal form.

use super::fold_tables::{self, Step};
use crate::parts::Part;

/// The rows of a table that this build has, packed.
macro_rules! built {
    ($table:expr, $pack:ident) => {{
        const COUNT: usize = {
            let (mut count, mut rest) = (0, $table.as_slice());
            while let [row, after @ ..] = rest {
                (count, rest) = (count + is_built(row.0) as usize, after);
            }
            count
        };
        &$pack({
            let (mut kept, mut count, mut rest) = ([$table[0]; COUNT], 0, $table.as_slice());
            while let [row, after @ ..] = rest {
                if is_built(row.0) {
                    kept[count] = *row;
                    count += 1;
                }
                rest = after;
            }
            kept
        })
    }};
}

/// First and target, low byte first, and then the length above the step's two bits.
type Run = [u8; 5];

/// A character, the first that it folds to, and how far the others are from that.
type Expansion = (u16, u16, i8, i8);

/// Stands for the third character of an expansion that has two.
const ABSENT: i8 = i8::MIN;

// The tables are packed while compiling, as they are most of the tokeniser's flash.
static RUNS: &[Run] = built!(fold_tables::RUNS, pack_runs);
static VARIANTS: &[Run] = built!(fold_tables::VARIANTS, pack_runs);
static EXPANSIONS: &[Expansion] = built!(fold_tables::EXPANSIONS, pack_expansions);

/// Whether a character is one of European Latin, its accents, or its punctuation.
const fn is_latin(code: u16) -> bool {
    matches!(code, ..0x180 | 0x218..0x21C | 0x2B9..0x340 | 0x1E9E | 0x2000..0x2070 | 0x2212)
}

/// Whether this build folds the character.
#[inline(always)]
const fn is_built(code: u16) -> bool {
    Part::AllScripts.is_built() || is_latin(code)
}

/// Whether a text with this character is read amiss by a build without [`Part::AllScripts`].
pub fn needs_all_scripts(character: char) -> bool {
    let Ok(code) = u16::try_from(character) else {
        return false;
    };
    let is_folded = || fold(character) != [code, 0, 0] || fold_variant(code) != code;
    !is_latin(code) && (character.is_alphanumeric() || is_folded())
}

/// The plain form of a character beyond ASCII: up to three characters, padded with zero.
pub(super) fn fold(character: char) -> [u16; 3] {
    let code = character as u16;
    if let Some(syllable @ 0..11_172) = Part::AllScripts.keep(code.checked_sub(0xAC00)) {
        // Hangul is spelt out, which is also its decomposed form.
        let last = match syllable % 28 {
            0 => 0,
            last => 0x11A7 + last,
        };
        return [0x1100 + syllable / 588, 0x1161 + syllable % 588 / 28, last];
    }
    if let Some(target) = look_up(RUNS, code) {
        return [target, 0, 0];
    }
    let to_hiragana = if Part::AllScripts.is_built() && matches!(code, 0x30A1..=0x30F6) {
        0x60
    } else {
        0
    };
    let wanted = code - to_hiragana;
    match EXPANSIONS.get(EXPANSIONS.partition_point(|&(from, ..)| from < wanted)) {
        Some(&(from, first, second, third)) if from == wanted => {
            let at = |distance: i8| first.wrapping_add_signed(distance.into());
            let third = if third == ABSENT { 0 } else { at(third) };
            [first.wrapping_add(to_hiragana), at(second), third]
        }
        _ => [code, 0, 0],
    }
}

/// The one form that version 2 gives a folded character's variants.
pub(super) fn fold_variant(code: u16) -> u16 {
    look_up(VARIANTS, code).unwrap_or(code)
}

fn look_up(runs: &[Run], code: u16) -> Option<u16> {
    let after = runs.partition_point(|&[low, high, ..]| u16::from_le_bytes([low, high]) <= code);
    let &[low, high, target_low, target_high, shape] = runs.get(after.wrapping_sub(1))?;
    let offset = code.wrapping_sub(u16::from_le_bytes([low, high]));
    let moved = match shape & 3 {
        step if step == Step::Shift as u8 => offset,
        step if step == Step::Pairs as u8 => offset & !1,
        _ => 0,
    };
    let target = u16::from_le_bytes([target_low, target_high]);
    (offset < (shape >> 2).into()).then_some(target.wrapping_add(moved))
}

const fn pack_runs<const N: usize>(runs: [(u16, u8, Step, u16); N]) -> [Run; N] {
    let (mut packed, mut index) = ([[0; 5]; N], 0);
    while index < N {
        let (first, length, step, target) = runs[index];
        assert!(length < 64 && (index == 0 || runs[index - 1].0 < first));
        let (first, target) = (first.to_le_bytes(), target.to_le_bytes());
        packed[index] = [
            first[0],
            first[1],
            target[0],
            target[1],
            length << 2 | step as u8,
        ];
        index += 1;
    }
    packed
}

const fn pack_expansions<const N: usize>(expansions: [(u16, [u16; 3]); N]) -> [Expansion; N] {
    const fn distance(from: u16, to: u16) -> i8 {
        assert!(to == 0 || to.abs_diff(from) < 128);
        if to == 0 {
            ABSENT
        } else {
            to.wrapping_sub(from) as i8
        }
    }
    let (mut packed, mut index) = ([(0, 0, 0, 0); N], 0);
    while index < N {
        let (from, [first, second, third]) = expansions[index];
        packed[index] = (from, first, distance(first, second), distance(first, third));
        index += 1;
    }
    packed
}
