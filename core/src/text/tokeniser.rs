//! Cuts a stream of UTF-8 into words and sentences.

use super::class::{self, Class};
use super::fold::fold;

/// The most characters in a word. A longer run of letters becomes several words.
pub const MAX_WORD: usize = 24;

/// What the tokeniser finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A word in lower case and without accents; never empty.
    Word(&'a [char]),
    /// The end of a sentence, which may have had no words.
    SentenceEnd,
}

/// Takes text in pieces of any size, and gives the same tokens however it was cut.
///
/// ```
/// use hcnn::text::{Token, Tokeniser};
///
/// let mut words = Vec::new();
/// Tokeniser::tokenise("Où est le CAFÉ?".as_bytes(), &mut |token| {
///     if let Token::Word(word) = token {
///         words.push(String::from_iter(word));
///     }
/// });
/// assert_eq!(words, ["ou", "est", "le", "cafe"]);
/// ```
#[derive(Clone, Default)]
pub struct Tokeniser {
    decoder: utf8parse::Parser,
    /// The decoder has the start of a character.
    mid_character: bool,
    word: heapless::Vec<char, MAX_WORD>,
    /// `word` is a character that stands alone, so only a sign can join it.
    alone: bool,
    /// A stop was read, and space would make it a sentence's end.
    stopped: bool,
}

/// What the decoder made of one byte.
#[derive(Default)]
struct Decoded {
    character: Option<char>,
    is_invalid: bool,
}

impl utf8parse::Receiver for Decoded {
    fn codepoint(&mut self, character: char) {
        self.character = Some(character);
    }

    fn invalid_sequence(&mut self) {
        self.is_invalid = true;
    }
}

impl Tokeniser {
    /// Gives every token of a whole text. The last sentence's end is implied.
    pub fn tokenise(text: &[u8], emit: &mut dyn FnMut(Token<'_>)) {
        let mut tokeniser = Self::default();
        tokeniser.push(text, emit);
        tokeniser.end_word(emit);
    }

    /// Reads more text, and gives the tokens that it completes.
    pub fn push(&mut self, text: &[u8], emit: &mut dyn FnMut(Token<'_>)) {
        for &byte in text {
            let character = if byte.is_ascii() && !self.mid_character {
                Some(byte.into())
            } else {
                self.decode(byte, emit)
            };
            match character {
                None => {}
                // Most text is small letters that go on a word, so they skip the general rules.
                Some(letter @ 'a'..='z') if !self.alone && self.word.push(letter).is_ok() => {
                    self.stopped = false;
                }
                Some(ascii @ '\0'..='\x7F') => {
                    let ascii = ascii.to_ascii_lowercase();
                    self.take(ascii, class::of_ascii(ascii as u8), emit);
                }
                // Full-width stops need no space after them.
                Some(stop @ ('！' | '？')) => self.take(stop, Class::FullStop, emit),
                Some(rare @ '\u{10000}'..) => self.take(rare, class::of(rare), emit),
                Some(other) => {
                    for &code in fold(other).iter().take_while(|&&code| code != 0) {
                        let folded = char::from_u32(code.into()).unwrap_or(' ');
                        self.take(folded, class::of(folded), emit);
                    }
                }
            }
        }
    }

    /// The word that the text so far ends in, if more letters could still join it.
    pub fn unfinished_word(&self) -> Option<&[char]> {
        Some(self.word.as_slice()).filter(|word| !word.is_empty())
    }

    /// The character that `byte` completes. Invalid UTF-8 separates words.
    #[inline(never)]
    fn decode(&mut self, byte: u8, emit: &mut dyn FnMut(Token<'_>)) -> Option<char> {
        loop {
            let mut decoded = Decoded::default();
            self.decoder.advance(&mut decoded, byte);
            let is_unfinished = decoded.character.is_none() && !decoded.is_invalid;
            let was_unfinished = core::mem::replace(&mut self.mid_character, is_unfinished);
            if decoded.is_invalid {
                self.take(char::REPLACEMENT_CHARACTER, Class::Separator, emit);
            }
            // The byte that breaks a sequence may start the next character, so it is read again.
            if !(decoded.is_invalid && was_unfinished) {
                return decoded.character;
            }
        }
    }

    fn take(&mut self, character: char, class: Class, emit: &mut dyn FnMut(Token<'_>)) {
        match class {
            Class::Letter | Class::Alone | Class::Attached => {
                let starts_word = class == Class::Alone || (self.alone && class == Class::Letter);
                if starts_word || self.word.is_full() {
                    self.end_word(emit);
                }
                self.alone = class != Class::Letter;
                self.stopped = false;
                // A full word was emptied above.
                let _ = self.word.push(character);
            }
            Class::Ignored => {}
            _ => {
                let ends_sentence =
                    class == Class::FullStop || (class == Class::Space && self.stopped);
                self.stopped = match class {
                    Class::Stop => character != '.' || !self.is_abbreviation(),
                    Class::Closing => self.stopped,
                    _ => false,
                };
                self.end_word(emit);
                if ends_sentence {
                    emit(Token::SentenceEnd);
                }
            }
        }
    }

    fn is_abbreviation(&self) -> bool {
        matches!(
            self.word.as_slice(),
            ['a'..='z'] | ['m' | 'd' | 'j', 'r'] | ['s' | 'm', 't'] | ['v', 's'] | ['m', 'r', 's']
        )
    }

    fn end_word(&mut self, emit: &mut dyn FnMut(Token<'_>)) {
        if let Some(word) = self.unfinished_word() {
            emit(Token::Word(word));
        }
        self.word.clear();
    }
}
