//! Cuts a stream of UTF-8 into words and sentences.

mod version_2;

use super::class::{self, Class};
use super::fold::{fold, fold_variant};
use super::letters::Letters;
use super::rules::Rules;
use super::token::{Span, Token};

/// Takes text in pieces of any size, and gives the same tokens however it was cut.
///
/// ```
/// use hcnn::text::{Rules, Token};
///
/// let (text, mut words, mut typed) = ("Où est le CAFÉ?", Vec::new(), Vec::new());
/// Rules::V2.tokenise(text.as_bytes(), &mut |token| {
///     if let Token::Word(word, span, _) = token {
///         words.push(String::from_iter(word));
///         typed.push(&text[span.range()]);
///     }
/// });
/// assert_eq!(words, ["ou", "est", "le", "cafe"]);
/// assert_eq!(typed, ["Où", "est", "le", "CAFÉ"]);
/// ```
#[derive(Clone)]
// The flags come first, where Thumb's short instructions reach them.
#[repr(C)]
pub struct Tokeniser {
    rules: Rules,
    /// The decoder has the start of a character.
    mid_character: bool,
    /// A letter would not go on `word`, which is a number, stands alone, or has a sign after it.
    alone: bool,
    /// A stop was read, and space would make it a sentence's end.
    stopped: bool,
    /// `word` is a number.
    in_number: bool,
    signs: version_2::Signs,
    /// The hash of `word`'s marks.
    marks: u32,
    /// The bytes of the character that is being read. Between pieces it ends where the text does.
    character: Span,
    /// Where `word` is. While that is empty, this starts where the next character does.
    span: Span,
    decoder: utf8parse::Parser,
    word: Letters,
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

impl Rules {
    /// Gives every token of a whole text. The last sentence's end is implied.
    pub fn tokenise(self, text: &[u8], emit: &mut dyn FnMut(Token<'_>)) {
        let mut tokeniser = Tokeniser::new(self);
        tokeniser.push(text, emit);
        tokeniser.end_text(emit);
    }
}

impl Tokeniser {
    /// Starts a text.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            decoder: utf8parse::Parser::new(),
            mid_character: false,
            character: Span::default(),
            word: Letters::default(),
            span: Span::default(),
            alone: false,
            stopped: false,
            in_number: false,
            marks: 0,
            signs: version_2::Signs::default(),
        }
    }

    /// Starts another text, in fewer instructions than a new one would take.
    pub(crate) fn reset(&mut self) {
        (self.decoder, self.signs) = Default::default();
        (self.character, self.span, self.marks) = Default::default();
        (self.mid_character, self.alone, self.stopped, self.in_number) = Default::default();
        self.word.truncate(0);
    }

    /// Reads more text, and gives the tokens that it completes.
    #[inline(never)]
    pub fn push(&mut self, text: &[u8], emit: &mut dyn FnMut(Token<'_>)) {
        let (before, mut bytes) = (self.character.end, text.iter());
        while let Some(&byte) = bytes.next() {
            // Most text is small letters that go on a word, so they skip the general rules, and
            // are not even counted until something else comes.
            if byte.is_ascii_lowercase()
                && !(self.mid_character | self.alone)
                && self.word.push(byte.into())
            {
                self.stopped = false;
            } else {
                let offset = before.saturating_add(text.len() - bytes.len() - 1);
                self.read(byte, offset, emit);
            }
        }
        self.move_to(before.saturating_add(text.len()));
    }

    /// Gives the words that are left if the text ends here: at most one in version 1, and two in
    /// version 2 ("don't", "A-"). More text may be pushed afterwards.
    pub fn finish(&self, emit: &mut dyn FnMut(Token<'_>)) {
        // Most questions end in a stop, and leave nothing to copy the tokeniser for.
        if !self.word.is_empty() || self.signs.are_waiting() {
            self.clone().end_text(emit);
        }
    }

    fn end_text(&mut self, emit: &mut dyn FnMut(Token<'_>)) {
        self.settle_sign(' ', Class::Space, emit);
        self.end_word(emit);
        self.give_lone_sign(emit);
    }

    /// Catches up with the small letters before `offset`.
    fn move_to(&mut self, offset: usize) {
        if !self.mid_character {
            (self.character.start, self.span.end) = (offset, offset);
        }
        self.character.end = offset;
    }

    fn read(&mut self, byte: u8, offset: usize, emit: &mut dyn FnMut(Token<'_>)) {
        self.move_to(offset);
        self.character.end = offset.saturating_add(1);
        if byte == b' ' && !(self.mid_character | self.alone | self.stopped) {
            // Most spaces only end a word, so they skip the general rules too.
            self.end_word(emit);
            (self.signs.is_suffix, self.signs.has_eyes) = (false, false);
            self.span.start = self.character.end;
            return;
        }
        let character = if byte.is_ascii() && !self.mid_character {
            Some(byte.into())
        } else {
            self.decode(byte, offset, emit)
        };
        match character {
            None => {}
            Some(ascii @ '\0'..='\x7F') => {
                let ascii = ascii.to_ascii_lowercase();
                self.classify(ascii, class::of_ascii(ascii as u8), emit);
            }
            // Full-width stops need no space after them.
            Some(stop @ ('！' | '？')) => {
                let narrow = if stop == '！' { '!' } else { '?' };
                self.classify(narrow, Class::FullStop, emit);
            }
            Some(rare @ '\u{10000}'..) => self.classify(rare, class::of(rare), emit),
            Some(other) => {
                let folds_variants = self.rules.is_version_2();
                for &code in fold(other).iter().take_while(|&&code| code != 0) {
                    let code = if folds_variants {
                        fold_variant(code)
                    } else {
                        code
                    };
                    let folded = char::from_u32(code.into()).unwrap_or(' ');
                    self.classify(folded, class::of(folded), emit);
                }
                if folds_variants {
                    self.add_marks_of(other);
                }
            }
        }
    }

    /// The character that `byte` completes. Invalid UTF-8 separates words.
    #[inline(never)]
    fn decode(&mut self, byte: u8, offset: usize, emit: &mut dyn FnMut(Token<'_>)) -> Option<char> {
        loop {
            let mut decoded = Decoded::default();
            self.decoder.advance(&mut decoded, byte);
            let is_unfinished = decoded.character.is_none() && !decoded.is_invalid;
            let was_unfinished = core::mem::replace(&mut self.mid_character, is_unfinished);
            if decoded.is_invalid {
                self.classify(char::REPLACEMENT_CHARACTER, Class::Separator, emit);
            }
            // The byte that breaks a sequence may start the next character, so it is read again.
            if !(decoded.is_invalid && was_unfinished) {
                return decoded.character;
            }
            self.character.start = offset;
        }
    }

    fn classify(&mut self, character: char, class: Class, emit: &mut dyn FnMut(Token<'_>)) {
        match self.rules.is_version_2() {
            false => self.take(character, class, emit),
            true => self.take_with_signs(character, class, emit),
        }
    }

    fn take(&mut self, character: char, class: Class, emit: &mut dyn FnMut(Token<'_>)) {
        match class {
            Class::Letter | Class::Alone | Class::Attached | Class::Digit => {
                let starts_word = match class {
                    Class::Letter => self.alone,
                    Class::Digit => !self.in_number,
                    _ => class == Class::Alone,
                };
                if starts_word || self.word.is_full() {
                    self.end_word(emit);
                }
                self.alone = class != Class::Letter;
                self.in_number = class == Class::Digit;
                self.stopped = false;
                if self.word.is_empty() {
                    self.span.start = self.character.start;
                }
                // A full word was emptied above.
                self.word.push(character);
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
                // A lone sign is given last, and no sentence may end before it.
                if ends_sentence && !self.signs.may_stand_alone() {
                    emit(Token::SentenceEnd(self.character.end));
                }
            }
        }
        self.span.end = self.character.end;
        if self.word.is_empty() {
            self.span.start = self.character.end;
        }
    }

    fn is_abbreviation(&self) -> bool {
        !self.signs.is_suffix
            && matches!(
                &*self.word,
                ['a'..='z']
                    | ['m' | 'd' | 'j', 'r']
                    | ['s' | 'm', 't']
                    | ['v', 's']
                    | ['m', 'r', 's']
            )
    }

    fn end_word(&mut self, emit: &mut dyn FnMut(Token<'_>)) {
        if !self.word.is_empty() {
            if self.rules.is_version_2() {
                self.respell(emit);
            }
            emit(Token::Word(&self.word, self.span, self.marks));
        }
        self.word.truncate(0);
        (self.marks, self.in_number) = (0, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_stop_growing_at_the_largest() {
        const MAX: usize = usize::MAX;
        for piece in 1..=12 {
            let mut tokeniser = Tokeniser::new(Rules::V1);
            tokeniser.character.end = MAX - 6;
            let mut places = heapless::Vec::<_, 4>::new();
            for text in " ab cdé. f ".as_bytes().chunks(piece) {
                tokeniser.push(text, &mut |token| {
                    let place = match token {
                        Token::Word(_, span, _) => (span.start, span.end),
                        Token::SentenceEnd(offset) => (offset, offset),
                    };
                    places.push(place).unwrap();
                });
            }
            assert_eq!(
                places,
                [(MAX - 5, MAX - 3), (MAX - 2, MAX), (MAX, MAX), (MAX, MAX)]
            );
        }
    }
}
