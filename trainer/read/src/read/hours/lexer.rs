//! Cuts a cell into days, months, numbers and signs.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use super::{languages, list, named_dates};
use crate::words::{Word, tokens as words_of};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    /// Its value, and how many digits it has.
    Number(u32, usize),
    /// An hour, whether it starts with a zero, and its minutes.
    Time(u32, bool, u32),
    /// Three numbers or two, the last of them zero then, between slashes or the like.
    Numbers([u32; 3]),
    /// A bit for each day, Monday's the lowest.
    Days(u8),
    Month(u32),
    /// A month and a day.
    Date(u32, u32),
    /// Days after Easter Sunday.
    Easter(i8),
    Am,
    Pm,
    To,
    And,
    Colon,
    Stop,
    Closed,
    AllDay,
    Other,
}

/// Phrases, as their words. `None` is one that says nothing.
type Phrases = HashMap<Vec<Word>, Option<Token>>;

/// By language.
static PHRASES: LazyLock<HashMap<&str, Phrases>> =
    LazyLock::new(|| languages().map(|code| (code, phrases(code))).collect());

/// The most pieces of text that make a phrase.
const LONGEST: usize = 8;

fn phrases(code: &str) -> Phrases {
    use Token::{AllDay, Am, And, Closed, Date, Days, Easter, Month, Pm, Time, To};
    let mut all = HashMap::new();
    let mut add =
        |names: &str, token| all.extend(names.split(',').map(|own| (words_of(own), token)));
    (list(code, "months").iter().zip(1..))
        .for_each(|(names, month)| add(names, Some(Month(month))));
    for (names, day) in list(code, "days").iter().zip(0..) {
        let short = String::from_iter(names.chars().take(2));
        // "Ma" is a day in Dutch, but "me" and "do" are words in most texts.
        let short = if ["en", "de", "nl"].contains(&code) {
            &short
        } else {
            ""
        };
        add(&format!("{names},{short}"), Some(Days(1 << day)));
    }
    named_dates(code).for_each(|(month, day, names)| add(names, Some(Date(month, day))));
    add("good friday", Some(Easter(-2)));
    add("easter sunday,easter day", Some(Easter(0)));
    add("easter monday", Some(Easter(1)));
    add("am,a m", Some(Am));
    add("pm,p m", Some(Pm));
    let asks = list(code, "asks");
    add(asks[15], Some(Time(12, true, 0)));
    add(asks[16], Some(Time(0, true, 0)));
    let tokens = [To, Closed, Days(0x7F), Days(0x1F), Days(0x60), AllDay, And].map(Some);
    (list(code, "cells")
        .iter()
        .zip(tokens.into_iter().chain([None])))
    .for_each(|(names, token)| add(names, token));
    all.remove(&Vec::new());
    all
}

/// The runs of digits, the runs of letters, and each sign.
fn pieces(text: &str) -> Vec<Range<usize>> {
    let kind = |own: char| u8::from(own.is_ascii_digit()) + 2 * u8::from(own.is_alphabetic());
    let (mut pieces, mut last) = (Vec::<Range<usize>>::new(), 0);
    for (start, own) in text.char_indices() {
        let (end, is_same) = (
            start + own.len_utf8(),
            std::mem::replace(&mut last, kind(own)) == kind(own),
        );
        match pieces.last_mut().filter(|_| is_same && last != 0) {
            Some(piece) => piece.end = end,
            None if own.is_whitespace() && own != '\n' => {}
            None => pieces.push(start..end),
        }
    }
    pieces
}

/// The token that starts with a number, and how many of the `pieces` it takes.
fn numeric(pieces: &[&str]) -> Option<(Token, usize)> {
    let number = |own: &str| own.parse::<u32>().ok();
    let (first, time) = (number(pieces[0])?, |minutes| {
        Token::Time(
            pieces[0].parse().unwrap_or(0),
            pieces[0].starts_with('0'),
            minutes,
        )
    });
    let [second, third] = [2, 4].map(|at| pieces.get(at).and_then(|own| number(own)));
    let is_month = second.is_some_and(|own| (1..=12).contains(&own));
    Some(match (&pieces[1..], second, third) {
        (["/", _, "/", ..], Some(second), Some(third)) => {
            (Token::Numbers([first, second, third]), 5)
        }
        ([a @ ("-" | "."), _, b, ..], Some(second), Some(third))
            if a == b && first.max(third) > 999 =>
        {
            (Token::Numbers([first, second, third]), 5)
        }
        (["/", ..], Some(second), _) => (Token::Numbers([first, second, 0]), 3),
        ([".", _, ".", ..], Some(month), _) if is_month => (Token::Date(month, first), 4),
        ([":" | "." | "h" | "H", digits, ..], Some(minutes), _) if digits.len() == 2 => {
            (time(minutes), 3)
        }
        (["h" | "H", ..], ..) => (Token::Time(first, true, 0), 2),
        _ => (Token::Number(first, pieces[0].len()), 1),
    })
}

/// The tokens of `text` in a language, with their places.
pub(super) fn placed_tokens(text: &str, code: &str) -> Vec<(Token, Range<usize>)> {
    let (places, mut tokens, mut at) = (pieces(text), Vec::<(Token, Range<usize>)>::new(), 0);
    let pieces = Vec::from_iter(places.iter().map(|own| &text[own.clone()]));
    let is_word = |at: usize| pieces[at].starts_with(char::is_alphanumeric);
    while at < pieces.len() {
        let phrase = (at..pieces.len().min(at + LONGEST))
            .rev()
            .filter(|&last| is_word(at) && is_word(last))
            .find_map(|last| {
                let own = &text[places[at].start..places[last].end];
                // In "9-24h" and "until 24:00" the number is an hour.
                let is_hour =
                    pieces[at] == "24" && tokens.last().is_some_and(|own| own.0 == Token::To);
                let token = PHRASES[code]
                    .get(&words_of(own))
                    .filter(|_| !is_hour && !own.contains([':', ';', ',']))?;
                Some((*token, last + 1 - at))
            });
        let is_short =
            at > 0 && pieces[at - 1].len() <= 4 && places[at - 1].end == places[at].start;
        let before = tokens.last().map(|own| own.0);
        let other = || match pieces[at] {
            "-" | "–" | "—" | "~" | "‑" => Some(Token::To),
            "," | "&" | "+" | "/" => Some(Token::And),
            ":" => Some(Token::Colon),
            // "Mon." and "9 a.m. to 5", and the "25." of German.
            "." if is_short && matches!(before, Some(Token::Days(_) | Token::Month(_))) => None,
            "." if at > 0 && pieces[at - 1] == "m"
                || code == "de" && matches!(before, Some(Token::Number(..))) =>
            {
                None
            }
            "." | ";" | "\n" | "|" => Some(Token::Stop),
            "(" | ")" | "*" => None,
            _ => Some(Token::Other),
        };
        let number = || numeric(&pieces[at..]).map(|own| (Some(own.0), own.1));
        let (token, length) = phrase.or_else(number).unwrap_or_else(|| (other(), 1));
        tokens.extend(token.map(|own| (own, places[at].start..places[at + length - 1].end)));
        at += length;
    }
    tokens
}

pub(super) fn tokens(text: &str, code: &str) -> Vec<Token> {
    placed_tokens(text, code)
        .into_iter()
        .map(|own| own.0)
        .collect()
}
