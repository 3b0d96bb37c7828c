//! What version 2 adds: signs whose meaning depends on their neighbours, marks, and respelling.

use core::mem;

use super::Tokeniser;
use crate::text::class::{self, Class};
use crate::text::hash::step;
use crate::text::token::{Span, Token};
use crate::text::{marks, negation, umlaut};

/// What is remembered of punctuation. Version 1 leaves it as it starts.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Signs {
    /// An ASCII sign that waits for the next character, or 0. The word before it waits too.
    held: u8,
    /// The word follows an apostrophe or a digit, so a single letter is no initial.
    pub(super) is_suffix: bool,
    /// A bracket would now be a face's mouth.
    pub(super) has_eyes: bool,
    has_words: bool,
    /// Where `held` is.
    held_span: Span,
    /// The last sign of a text that has had no word, or NUL, with its place and a hash of the others.
    lone: char,
    lone_span: Span,
    lone_marks: u32,
}

impl Signs {
    /// The text so far is punctuation.
    pub(super) fn may_stand_alone(&self) -> bool {
        !self.has_words && self.lone != '\0'
    }

    /// The end of the text could make a word of a sign.
    pub(super) fn are_waiting(&self) -> bool {
        self.held != 0 || self.may_stand_alone()
    }
}

impl Tokeniser {
    pub(super) fn take_with_signs(
        &mut self,
        character: char,
        class: Class,
        emit: &mut dyn FnMut(Token<'_>),
    ) {
        if class == Class::Ignored {
            return self.take(character, class, emit);
        }
        if self.signs.held != 0 {
            self.settle_sign(character, class, emit);
        }
        let has_eyes = mem::take(&mut self.signs.has_eyes) && self.word.is_empty();
        if matches!(class, Class::Letter | Class::Space) {
            let is_digit = character.is_ascii_digit();
            self.take(character, if is_digit { Class::Digit } else { class }, emit);
            self.signs.is_suffix = is_digit || (self.signs.is_suffix && class == Class::Letter);
            return;
        }
        if !self.signs.has_words && matches!(character, '!'..='~' | '¡'..='\u{FFFC}') {
            self.note_lone_sign(character);
        }
        self.signs.has_eyes = matches!(character, ':' | ';') || (has_eyes && character == '-');
        let class = match character {
            '<' | '=' | '>' | '*' | '±' | '¼'..='¾' => Class::Alone,
            '(' | ')' if has_eyes => Class::Alone,
            '\'' | '`' | ','..='/' | ':' => {
                (self.signs.held, self.signs.held_span) = (character as u8, self.character);
                // Keeps the next letter from going straight on to the word.
                self.alone = true;
                return;
            }
            _ => class,
        };
        self.take(character, class, emit);
        self.signs.is_suffix = false;
    }

    /// Reads the held sign, if there is one, now that the character after it is known.
    #[inline(never)]
    pub(super) fn settle_sign(
        &mut self,
        next: char,
        next_class: Class,
        emit: &mut dyn FnMut(Token<'_>),
    ) {
        let mut sign = mem::take(&mut self.signs.held);
        let last = *self.word.last().unwrap_or(&' ');
        let before_digit = next.is_ascii_digit();
        let is_apostrophe = matches!(sign, b'\'' | b'`');
        let mut class = class::of_ascii(sign);
        match sign {
            0 => return,
            _ if is_apostrophe && last == 'n' && next == 't' => return self.alone = false,
            b'-' if before_digit && last != '%' && class::of(last) != Class::Letter => {
                class = Class::Digit;
            }
            b'-' if next_class != Class::Letter && is_grade(&self.word) => class = Class::Alone,
            b'.' if before_digit && (self.in_number || (last == ' ' && !self.stopped)) => {
                class = Class::Digit;
            }
            b',' | b'/' | b':' if before_digit && self.in_number => {
                self.add_mark(sign);
                if sign == b',' {
                    (sign, class) = (b'.', Class::Digit);
                }
            }
            _ => {}
        }
        let next_span = mem::replace(&mut self.character, self.signs.held_span);
        self.span.end = self.character.start;
        self.take(sign.into(), class, emit);
        self.character = next_span;
        self.signs.is_suffix = is_apostrophe && last != ' ';
    }

    /// Adds the marks of the character that was just read.
    pub(super) fn add_marks_of(&mut self, character: char) {
        let mut marks = marks::of(character);
        while marks != 0 {
            self.add_mark(marks & 15);
            marks >>= 4;
        }
    }

    fn add_mark(&mut self, mark: u8) {
        self.marks = self.marks.wrapping_add(marks::hash(&self.word, mark));
    }

    /// Gives a finished word its one spelling, after giving the verb that it may be contracted with.
    pub(super) fn respell(&mut self, emit: &mut dyn FnMut(Token<'_>)) {
        self.signs.has_words = true;
        if let Some(verb) = negation::negated_verb(&self.word) {
            if !verb.is_empty() {
                emit(Token::Word(verb, self.span, 0));
            }
            self.word.truncate(0);
            negation::NO
                .iter()
                .for_each(|&letter| _ = self.word.push(letter));
        }
        let mut from = 0;
        while let Some(rest) = self.word.get(from..)
            && let Some(place) = rest
                .windows(2)
                .position(|pair| matches!(pair, ['a' | 'o' | 'u', 'e']))
        {
            from += place + 1;
            self.drop_umlauts_e(from);
        }
    }

    /// Takes out the `e` at `place` if it spells an umlaut.
    #[inline(never)]
    fn drop_umlauts_e(&mut self, place: usize) {
        if let Some((before, rest)) = self.word.split_at_mut_checked(place)
            && let [_, after @ ..] = &*rest
            && umlaut::is_spelt(before, after)
        {
            self.marks = (self.marks).wrapping_add(marks::hash(before, marks::DIAERESIS));
            // A plain copy would link `memmove`.
            (rest.iter_mut().rev()).fold(' ', |carried, letter| mem::replace(letter, carried));
            self.word.truncate(self.word.len().saturating_sub(1));
        }
    }

    fn note_lone_sign(&mut self, sign: char) {
        let signs = &mut self.signs;
        // "???" is "?".
        if sign != signs.lone {
            signs.lone_marks = step(signs.lone_marks, signs.lone as u32);
        }
        (signs.lone, signs.lone_span) = (sign, self.character);
    }

    /// Makes a word of a text that had only punctuation.
    pub(super) fn give_lone_sign(&self, emit: &mut dyn FnMut(Token<'_>)) {
        let signs = &self.signs;
        if signs.may_stand_alone() {
            emit(Token::Word(
                &[signs.lone],
                signs.lone_span,
                signs.lone_marks,
            ));
        }
    }
}

/// A blood group or a grade, after which a dash is a minus. After other words it is a hyphen, as in
/// "pre- and post-op".
fn is_grade(word: &[char]) -> bool {
    matches!(word, ['a'..='d' | 'o' | '0'] | ['a', 'b'] | ['r', 'h'])
}
