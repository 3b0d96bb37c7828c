//! Opening hours and dates as people write them. The lists of words are model-written.

mod items;
mod lexer;
mod rules;

use chrono::NaiveDate;
use opening_hours::{OpeningHours, RuleKind};

use crate::words::listed_parts;
use items::Item;
use lexer::Token;

const WORDS: &str = include_str!("words.txt");

/// A longer cell is prose.
const LONGEST: usize = 2000;

/// The parts of one of a language's lists of days, months and words for times.
pub fn list(code: &str, name: &str) -> Vec<&'static str> {
    listed_parts(WORDS, code, name).next().unwrap_or_default()
}

/// Each date with a name in a language: its month, its day, and its names between commas.
pub fn named_dates(code: &str) -> impl Iterator<Item = (u32, u32, &'static str)> + use<> {
    list(code, "dates").into_iter().filter_map(|part| {
        let (number, names) = part.split_once(' ')?;
        number
            .parse()
            .ok()
            .map(|own: u32| (own / 100, own % 100, names))
    })
}

/// The languages in which a cell may be written, English first.
fn languages() -> impl Iterator<Item = &'static str> {
    WORDS
        .lines()
        .filter_map(|line| Some(line.split_once(" cells ")?.0))
}

/// Why a cell cannot be read for sure, and how to mend it.
pub type Unclear = String;

/// When a place is open.
#[derive(Clone, Debug)]
pub struct Schedule(OpeningHours);

impl Schedule {
    /// `None` if `text` is no schedule, or has words that the calendar alone cannot settle, such as
    /// "bank holidays" or "dusk", or names no days: "9 to 5" seldom includes Sunday.
    pub fn parse(text: &str) -> Result<Option<Self>, Unclear> {
        if text.len() > LONGEST {
            return Ok(None);
        }
        let syntax = match is_openstreetmap(text) {
            true => Some(text.trim().to_owned()),
            false => {
                let mut all = languages().map(|code| lexer::tokens(text, code));
                let is_days =
                    |own: &Token| matches!(own, Token::Days(_) | Token::Month(_) | Token::AllDay);
                let tokens = all.find(|own| !own.contains(&Token::Other));
                let Some(tokens) = tokens.filter(|own| own.iter().any(is_days)) else {
                    return Ok(None);
                };
                items::read(&tokens)?
                    .map(|own| rules::syntax(&own))
                    .transpose()?
                    .flatten()
            }
        };
        Ok(syntax.and_then(|own| own.parse().ok()).map(Self))
    }

    /// The minutes at which it opens and closes on `date`. A night's hours are cut at midnight.
    pub fn on(&self, date: NaiveDate) -> Vec<[u16; 2]> {
        let mut spans = Vec::<[u16; 2]>::new();
        for own in self
            .0
            .schedule_at(date)
            .into_iter()
            .filter(|own| own.kind == RuleKind::Open)
        {
            let [opens, closes] =
                [own.range.start, own.range.end].map(|own| own.mins_from_midnight());
            match spans.last_mut().filter(|last| last[1] == opens) {
                Some(last) => last[1] = closes,
                None => spans.push([opens, closes]),
            }
        }
        spans
    }

    /// A cell for the hours that an answer's `text` seems to hold, in the text's own words.
    pub fn propose(text: &str) -> Option<String> {
        let text = Some(text).filter(|own| own.len() <= LONGEST)?;
        languages().find_map(|code| {
            let tokens = lexer::placed_tokens(text, code);
            let runs = tokens
                .split(|own| matches!(own.0, Token::Other | Token::Stop))
                .filter_map(|run| {
                    let is_telling =
                        |own: &&(Token, _)| !matches!(own.0, Token::And | Token::To | Token::Colon);
                    let (start, end) = (
                        run.iter().find(is_telling)?.1.start,
                        run.iter().rfind(is_telling)?.1.end,
                    );
                    let items = items::read(&lexer::tokens(&text[start..end], code)).ok()??;
                    items.iter().any(Item::is_state).then(|| &text[start..end])
                });
            let cell = Vec::from_iter(runs).join("; ");
            Self::parse(&cell).ok()?.map(|_| cell)
        })
    }
}

/// Whether `text` is in OpenStreetMap's syntax, and can be worked out from the calendar alone.
fn is_openstreetmap(text: &str) -> bool {
    let lower = text.to_lowercase();
    let needs_more = [
        "ph", "sh", "dawn", "dusk", "sunrise", "sunset", "unknown", "\"",
    ];
    // To a person 9:00-5:00 ends in the afternoon, and 17:00+ has no end.
    let is_loose =
        |own: &[u8]| matches!(own, [..b'0' | b';'.., b'0'..=b'9', b':', _] | [b':', _, _, b'+']);
    (lower.contains(':') && lower.contains(char::is_alphabetic) || lower.contains("24/7"))
        && !needs_more.iter().any(|own| lower.contains(own))
        && !format!(" {lower}").as_bytes().windows(4).any(is_loose)
        && text.trim().parse::<OpeningHours>().is_ok()
}

/// The day that a cell names, with its year.
pub fn date(text: &str) -> Result<NaiveDate, Unclear> {
    // A workbook may add midnight to it.
    let text = text
        .trim_end_matches("00:00:00")
        .trim_end_matches([' ', 'T']);
    for code in languages() {
        let mut tokens = lexer::tokens(text, code);
        tokens.retain(|own| !matches!(own, Token::Days(_) | Token::And | Token::Stop));
        if let Some((
            items::Date {
                year: Some(year @ 2000..2100),
                month,
                day,
            },
            [],
        )) = items::date(&tokens)?
        {
            return NaiveDate::from_ymd_opt(year as i32, month, day)
                .ok_or("there is no such day. Correct it".into());
        }
    }
    Err("it is not a date with a year. Write one such as 14 March 2027".into())
}
