//! What a log may keep of a question.
//!
//! ```
//! let kept = hcnn::log::Masked(b"I am ann@example.org, card 4111 1111, room 204");
//! assert_eq!(kept.to_string(), "I am [email], card [number], room 204");
//! ```

use core::fmt::{self, Write as _};

/// The most bytes of a question that are kept.
pub const MAX_LENGTH: usize = 256;

/// A room, a year or a time has fewer.
const LEAST_DIGITS: usize = 5;

/// The most spaces and marks between two digits of one number, as in `(020) 7946`.
const LONGEST_GAP: usize = 3;

/// Displays a question without its long numbers and e-mail addresses, on one line, with single
/// spaces, and in at most [`MAX_LENGTH`] bytes. The question need not be UTF-8.
#[derive(Clone, Copy, Debug)]
pub struct Masked<'a>(pub &'a [u8]);

impl fmt::Display for Masked<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut length, mut owes_space) = (0, false);
        for chunk in self.0.utf8_chunks() {
            let mut rest = chunk.valid();
            while let Some(first) = rest.chars().next() {
                let mut own = [0; 4];
                let (piece, taken) = if is_space(first) {
                    ("", first.len_utf8())
                } else if let Some(taken) = address(rest) {
                    ("[email]", taken)
                } else if let Some(taken) = number(rest) {
                    ("[number]", taken)
                } else {
                    (&*first.encode_utf8(&mut own), first.len_utf8())
                };
                rest = rest.get(taken..).unwrap_or_default();
                if piece.is_empty() {
                    owes_space = length > 0;
                    continue;
                }
                length += piece.len() + usize::from(owes_space);
                if length > MAX_LENGTH {
                    return Ok(());
                }
                if core::mem::take(&mut owes_space) {
                    f.write_char(' ')?;
                }
                f.write_str(piece)?;
            }
            owes_space = length > 0;
        }
        Ok(())
    }
}

fn is_space(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            ' ' | '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{2028}' | '\u{2029}'
        )
        || matches!(character, '\u{202f}' | '\u{3000}' | '\u{feff}')
}

/// The length of the address that `text` starts with. Half of one counts too.
fn address(text: &str) -> Option<usize> {
    let (mut end, mut count, mut has_at) = (0, 0, false);
    for (at, character) in text.char_indices() {
        match character {
            '@' | '＠' => has_at = true,
            // A sentence's full stop is no part of it.
            '.' if count > 0 => continue,
            '.' | ',' | ';' | ':' | '?' | '!' | '"' | '(' | ')' | '<' | '>' | '[' | ']' => break,
            '－' | '．' | '０'..='９' | 'Ａ'..='ｚ' => {}
            // Chinese and Japanese put no space before or after it.
            _ if is_space(character) || character >= '\u{2e80}' => break,
            _ => {}
        }
        (end, count) = (at + character.len_utf8(), count + 1);
    }
    (has_at && count > 1).then_some(end)
}

/// The length of the long number that `text` starts with.
fn number(text: &str) -> Option<usize> {
    let (mut end, mut digits, mut gap) = (0, 0, 0);
    for (at, character) in text.char_indices() {
        if is_digit(character) {
            (end, digits, gap) = (at + character.len_utf8(), digits + 1, 0);
        } else if digits > 0 && gap < LONGEST_GAP && is_gap(character) {
            gap += 1;
        } else {
            break;
        }
    }
    (digits >= LEAST_DIGITS).then_some(end)
}

fn is_gap(character: char) -> bool {
    is_space(character)
        || matches!(
            character,
            '-' | '.' | ',' | '/' | '_' | '(' | ')' | '－' | '．' | 'ー'
        )
        || matches!(character, '\u{200b}'..='\u{2015}' | '\u{202a}'..='\u{202e}' | '\u{2212}')
}

fn is_digit(character: char) -> bool {
    match character as u32 {
        // The scripts of India and Sri Lanka have theirs at the same place in each block.
        code @ 0x900..0xE00 => matches!(code & 0x7F, 0x66..=0x6F),
        0x30..=0x39 | 0x660..=0x669 | 0x6F0..=0x6F9 | 0xFF10..=0xFF19 => true,
        0xE50..=0xE59 | 0xED0..=0xED9 | 0xF20..=0xF29 | 0x1040..=0x1049 | 0x17E0..=0x17E9 => true,
        _ => false,
    }
}
