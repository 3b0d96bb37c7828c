//! The part that a folded character plays in a question.

/// What a character does to the word and the sentence around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    /// Part of a word.
    Letter,
    /// A word by itself: a symbol, or a character of a script written without spaces.
    Alone,
    /// A vowel or tone sign that joins the character before it.
    Attached,
    /// An accent or an invisible character.
    Ignored,
    /// White space, which confirms a sentence's end.
    Space,
    /// Ends a sentence if space follows.
    Stop,
    /// Ends a sentence at once.
    FullStop,
    /// A quote or bracket, which may stand between a stop and its space.
    Closing,
    /// Other punctuation.
    Separator,
    /// Part of a number, which version 2 keeps apart from letters.
    Digit,
}

pub(super) const fn of_ascii(byte: u8) -> Class {
    match byte {
        b'a'..=b'z' | b'0'..=b'9' => Class::Letter,
        b' ' | b'\t'..=b'\r' => Class::Space,
        b'.' | b'?' | b'!' => Class::Stop,
        b'"' | b'\'' | b')' | b']' => Class::Closing,
        b'$' | b'%' | b'+' | b'#' => Class::Alone,
        _ => Class::Separator,
    }
}

pub(super) fn of(character: char) -> Class {
    if character.is_ascii() {
        return of_ascii(character as u8);
    }
    let range = RANGES
        .partition_point(|range| start(range) <= character as u32)
        .wrapping_sub(1);
    let class = RANGES
        .get(range)
        .and_then(|&[low, ..]| CLASSES.get(usize::from(low & 15)));
    class.copied().unwrap_or(Class::Letter)
}

use Class::{Alone, Attached, Closing, FullStop, Ignored, Letter, Separator, Space, Stop};

static CLASSES: [Class; 9] = [
    Letter, Alone, Attached, Ignored, Space, Stop, FullStop, Closing, Separator,
];

/// A range that lasts until the next one starts, packed into three bytes.
const fn from(start: u32, class: Class) -> [u8; 3] {
    let [low, middle, high, _] = (start << 4 | class as u32).to_le_bytes();
    [low, middle, high]
}

fn start(&[low, middle, high]: &[u8; 3]) -> u32 {
    u32::from_le_bytes([low, middle, high, 0]) >> 4
}

#[rustfmt::skip]
static RANGES: &[[u8; 3]] = &[
    // Latin-1
    from(0x80, Separator), from(0xA0, Space), from(0xA1, Separator), from(0xA2, Alone),
    from(0xA6, Separator), from(0xAB, Closing), from(0xAC, Separator), from(0xAD, Ignored),
    from(0xAE, Separator), from(0xBB, Closing), from(0xBC, Separator), from(0xC0, Letter),
    from(0xD7, Separator), from(0xD8, Letter), from(0xF7, Separator), from(0xF8, Letter),
    // Modifier apostrophes and combining accents
    from(0x2B9, Closing), from(0x2C0, Separator), from(0x300, Ignored), from(0x370, Letter),
    // Greek, Armenian, Hebrew and Arabic punctuation and vowel points
    from(0x374, Separator), from(0x376, Letter), from(0x37E, Separator), from(0x37F, Letter),
    from(0x387, Separator), from(0x388, Letter), from(0x55A, Ignored), from(0x560, Letter),
    from(0x589, Stop), from(0x58A, Separator), from(0x591, Ignored), from(0x5BE, Separator),
    from(0x5BF, Ignored), from(0x5D0, Letter), from(0x5F3, Closing), from(0x5F5, Separator),
    from(0x61C, Ignored), from(0x61D, Stop), from(0x620, Letter), from(0x640, Ignored),
    from(0x641, Letter), from(0x64B, Ignored), from(0x660, Letter), from(0x66A, Separator),
    from(0x66E, Letter), from(0x670, Ignored), from(0x671, Letter), from(0x6D4, Stop),
    from(0x6D5, Letter),
    // Indic nuktas and dandas
    from(0x93C, Ignored), from(0x93D, Letter), from(0x964, FullStop), from(0x966, Letter),
    from(0x9BC, Ignored), from(0x9BD, Letter), from(0xA3C, Ignored), from(0xA3D, Letter),
    from(0xB3C, Ignored), from(0xB3D, Letter),
    // Thai, Lao, Tibetan and Myanmar
    from(0xE00, Alone), from(0xE31, Attached), from(0xE32, Alone), from(0xE34, Attached),
    from(0xE3F, Alone), from(0xE47, Attached), from(0xE4F, Alone), from(0xEB1, Attached),
    from(0xEB2, Alone), from(0xEB4, Attached), from(0xEBD, Alone), from(0xEC8, Attached),
    from(0xED0, Alone), from(0xF00, Separator), from(0xF20, Letter), from(0x1000, Alone),
    from(0x102B, Attached), from(0x103F, Alone), from(0x104A, Separator), from(0x104B, FullStop),
    from(0x104C, Alone), from(0x10A0, Letter),
    // Ethiopic punctuation, and Khmer
    from(0x1361, Separator), from(0x1369, Letter), from(0x1780, Alone), from(0x17B4, Attached),
    from(0x17D4, FullStop), from(0x17D6, Alone), from(0x1800, Letter),
    // Typographic spaces and punctuation, currencies, arrows and pictures
    from(0x2000, Space), from(0x200C, Ignored), from(0x2010, Separator), from(0x2018, Closing),
    from(0x2020, Separator), from(0x2026, Stop), from(0x2027, Separator), from(0x2028, Space),
    from(0x202A, Ignored), from(0x202F, Space), from(0x2030, Separator), from(0x205F, Space),
    from(0x2060, Ignored), from(0x2070, Separator), from(0x20A0, Alone), from(0x20D0, Ignored),
    from(0x2100, Separator), from(0x2600, Alone), from(0x27C0, Separator), from(0x2C00, Letter),
    from(0x2E00, Separator), from(0x2E80, Alone),
    // Chinese and Japanese
    from(0x3000, Space), from(0x3001, Separator), from(0x3002, FullStop), from(0x3003, Separator),
    from(0x3005, Alone), from(0x3008, Closing), from(0x3021, Alone), from(0x3099, Attached),
    from(0x309B, Alone), from(0x30FB, Separator), from(0x30FC, Alone), from(0xA4D0, Letter),
    from(0xE000, Separator), from(0xF900, Alone), from(0xFB00, Letter),
    // Variation selectors, the byte order mark and the replacement character
    from(0xFE00, Ignored), from(0xFE10, Separator), from(0xFE70, Letter), from(0xFEFF, Ignored),
    from(0xFF00, Separator), from(0x1_0000, Letter),
    // Emoji less their skin tones, rare Chinese characters, and tags
    from(0x1_F000, Alone), from(0x1_F3FB, Ignored), from(0x1_F400, Alone), from(0xE_0000, Ignored),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_are_in_order() {
        assert!(RANGES.is_sorted_by(|a, b| start(a) < start(b)));
        assert!(
            CLASSES
                .iter()
                .enumerate()
                .all(|(i, &class)| class as usize == i)
        );
    }
}
