//! All that the screen shows in one language, other than the replies.

use std::collections::{BTreeMap, HashMap};

use hcnn::conversation::Conversation;
use serde::Serialize;

use super::keys::Keys;
use super::tiles::{self, Tile};
use super::{ScreenOptions, Translated, speaking};
use crate::message::{listed, quoted};
use crate::read::script::Script;
use crate::{Level, Observer, Result};

const WORDS: &str = include_str!("words.txt");

const RIGHT_TO_LEFT: [&str; 9] = ["ar", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"];

/// The likeliest language of a sheet that names none, by its letters. The first that has a fifth of
/// them wins, as Japanese uses Chinese characters too.
const SCRIPTS: [(&str, char, char); 9] = [
    ("ja", '\u{3040}', '\u{30ff}'),
    ("zh", '\u{4e00}', '\u{9fff}'),
    ("ko", '\u{ac00}', '\u{d7af}'),
    ("ar", '\u{600}', '\u{6ff}'),
    ("he", '\u{590}', '\u{5ff}'),
    ("ru", '\u{400}', '\u{4ff}'),
    ("el", '\u{370}', '\u{3ff}'),
    ("hi", '\u{900}', '\u{97f}'),
    ("th", '\u{e00}', '\u{e7f}'),
];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Language {
    /// What the model calls it.
    code: String,
    /// What it is to a browser.
    tag: String,
    is_right_to_left: bool,
    pub(super) words: BTreeMap<&'static str, String>,
    /// The language of `words`, which is English where there are none in this one.
    words_tag: String,
    pub(super) tiles: Vec<Tile>,
    pub(super) keys: Option<Keys>,
}

/// Each of the model's languages, its own first.
pub(crate) fn describe(
    conversation: &Conversation<'_>,
    options: &ScreenOptions,
    observer: &dyn Observer,
) -> Result<Vec<Language>> {
    let starts = match &options.tiles {
        Some(named) => tiles::named(conversation, named, observer)?,
        None => tiles::usual(conversation),
    };
    let codes: Vec<_> = conversation.languages().collect();
    let mut languages: Vec<Language> = Vec::new();
    for &code in &codes {
        let letters = letters(conversation, code);
        let guess = by_script(&letters).filter(|_| codes == [Script::USUAL_LANGUAGE]);
        if let Some(guess) = guess {
            let note = format!(
                "the sheet names no language, so the screen takes it for {0}. Give it a column \
                 `language` that says {0}, or another code, and it declines in that language too",
                quoted(guess)
            );
            observer.tell(Level::Note, &note);
        }
        let tag = guess.unwrap_or(code);
        let base = tag.split('-').next().unwrap_or(tag);
        let (words, is_translated) = words(options, tag, base, languages.first());
        if !is_translated {
            let note = format!(
                "the screen's own words are English in {0}; set them under [screen.words.{tag}]",
                quoted(tag)
            );
            observer.tell(Level::Note, &note);
        }
        let tiles = starts.iter().filter_map(|own| own.tile(conversation, code));
        languages.push(Language {
            code: code.into(),
            tag: tag.into(),
            is_right_to_left: RIGHT_TO_LEFT.contains(&base),
            words,
            words_tag: if is_translated {
                tag
            } else {
                Script::USUAL_LANGUAGE
            }
            .into(),
            tiles: tiles.collect(),
            keys: Keys::new(base, &letters).filter(|_| options.keyboard != Some(false)),
        });
    }
    if let (None, Some(Language { tiles, .. })) = (&options.tiles, languages.first())
        && !tiles.is_empty()
    {
        let note = format!(
            "the screen starts with {}; choose your own with `tiles` under [screen]",
            listed(tiles.iter().map(|tile| quoted(&tile.question)))
        );
        observer.tell(Level::Note, &note);
    }
    let tags: Vec<_> = languages.iter().map(|own| own.tag.as_str()).collect();
    if let Some(warning) = options.unknown_languages(&tags) {
        observer.tell(Level::Warning, &warning);
    }
    Ok(languages)
}

/// The names of the screen's own words.
pub(super) fn word_names() -> impl Iterator<Item = &'static str> {
    built_in("name").into_iter().flatten()
}

fn built_in(code: &str) -> Option<impl Iterator<Item = &'static str> + use<>> {
    let mut lines = WORDS.lines().filter_map(|line| line.split_once(' '));
    Some(lines.find(|line| line.0 == code)?.1.split(" | "))
}

/// The screen's words, and whether they are in the language of `tag`. A title that the keeper gave
/// only in the `first` language is a name, and stays.
fn words(
    options: &ScreenOptions,
    tag: &str,
    base: &str,
    first: Option<&Language>,
) -> (BTreeMap<&'static str, String>, bool) {
    let usual = built_in(base).or(built_in(Script::USUAL_LANGUAGE));
    let usual = usual.into_iter().flatten().map(String::from);
    let mut words: BTreeMap<_, _> = word_names().zip(usual).collect();
    let replaced = options.words.get(tag);
    for (name, word) in &mut words {
        let text = match *name {
            "title" => options.title.as_ref(),
            "welcome" => options.welcome.as_ref(),
            "help" => options.help.as_ref(),
            _ => None,
        };
        let in_first = |text: &'_ Translated| text.get(&first?.tag).map(String::from);
        let own = (replaced.and_then(|words| words.get(*name)).cloned())
            .or_else(|| text?.get(tag).map(String::from))
            .or_else(|| text.filter(|_| *name == "title").and_then(in_first));
        if let Some(own) = own.filter(|own| !own.trim().is_empty()) {
            *word = own;
        }
    }
    (words, built_in(base).is_some() || replaced.is_some())
}

/// The letters of a language's questions and answers in lower case, commonest first, with their counts.
fn letters(conversation: &Conversation<'_>, code: &str) -> Vec<(char, usize)> {
    let mut counts = HashMap::new();
    for context in conversation.every_answer(speaking(conversation, code)) {
        let question = conversation.understood(&context).map(|own| own.question);
        let pieces = question.into_iter().flatten();
        let pieces = pieces.chain(conversation.last_reply(&context).text());
        let is_letter = |own: &char| {
            own.is_alphabetic() || unicode_normalization::char::is_combining_mark(*own)
        };
        let letters = pieces.flat_map(str::chars).filter(is_letter);
        for letter in letters.filter_map(|own| own.to_lowercase().next()) {
            *counts.entry(letter).or_insert(0) += 1;
        }
    }
    let mut letters: Vec<_> = counts.into_iter().collect();
    letters.sort_by_key(|&(letter, count)| (std::cmp::Reverse(count), letter));
    letters
}

fn by_script(letters: &[(char, usize)]) -> Option<&'static str> {
    let count = |first, last| -> usize {
        let within = letters.iter().filter(|own| (first..=last).contains(&own.0));
        within.map(|own| own.1).sum()
    };
    let all = count('\0', char::MAX);
    let mut scripts = SCRIPTS.into_iter();
    Some(
        scripts
            .find(|&(_, first, last)| 5 * count(first, last) > all)?
            .0,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_every_word() {
        for line in WORDS.lines().filter(|line| !line.starts_with('#')) {
            assert_eq!(line.split(" | ").count(), word_names().count(), "{line}");
        }
    }
}
