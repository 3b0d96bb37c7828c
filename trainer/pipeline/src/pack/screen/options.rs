//! The keeper's settings for the screen: `[screen]` in `trainer.toml`.

use std::collections::BTreeMap;

use hcnn::format::ScreenSettings;
use serde::Deserialize;

use super::languages::word_names;
use crate::message::{listed, quoted};
use crate::{Result, require};

/// More would not fit on a screen.
const MAX_TILES: usize = 12;

/// How the visitor's screen looks and behaves. Everything has a default.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ScreenOptions {
    /// The name at the top.
    pub title: Option<Translated>,
    /// The heading above the field.
    pub welcome: Option<Translated>,
    /// Where to turn when the kiosk does not know. It may use Markdown.
    pub help: Option<Translated>,
    /// A picture in the project's folder.
    pub logo: Option<String>,
    /// That of the top and of the buttons.
    #[serde(alias = "color")]
    pub colour: Option<Colour>,
    /// The starting questions: each an answer's id, or a question that the model answers.
    pub tiles: Option<Vec<String>>,
    /// How long after the last touch the screen starts again; 0 for never.
    pub idle_seconds: Option<u32>,
    /// Whether there is a keyboard on the screen, as there is by default.
    pub keyboard: Option<bool>,
    /// Whether questions are suggested during typing, as they are by default.
    pub suggestions: Option<bool>,
    /// Whether the page keeps what is asked.
    pub log: bool,
    /// What staff type to reach the log. It is in the page's source, so it stops only passers-by.
    pub log_pin: Option<String>,
    /// By a language's code, the screen's own words to replace.
    pub words: BTreeMap<String, BTreeMap<String, String>>,
}

impl ScreenOptions {
    /// Refuses a setting that is out of range, with the remedy.
    pub fn check(&self) -> Result<()> {
        let tiles = self.tiles.as_ref().map_or(0, Vec::len);
        require!(
            tiles <= MAX_TILES,
            Input,
            "the screen has {tiles} tiles; keep at most {MAX_TILES}"
        );
        require!(
            matches!(self.idle_seconds, None | Some(0 | 5..=86_400)),
            Input,
            "the idle time must be from 5 to 86400 seconds, or 0 for never; see [screen] idle-seconds"
        );
        let is_pin = |pin: &String| !pin.is_empty() && pin.bytes().all(|own| own.is_ascii_digit());
        require!(
            self.log_pin.as_ref().is_none_or(is_pin),
            Input,
            "the PIN must be digits, as in \"2468\"; see [screen] log-pin"
        );
        for name in self.words.values().flat_map(BTreeMap::keys) {
            require!(
                word_names().any(|own| own == name),
                Input,
                "[screen.words] has no word {}; choose from {}",
                quoted(name),
                word_names().collect::<Vec<_>>().join(", ")
            );
        }
        Ok(())
    }

    pub(crate) fn idle_seconds(&self) -> u32 {
        self.idle_seconds
            .unwrap_or(ScreenSettings::USUAL.idle_seconds)
    }

    /// A warning for the languages that it names and that are not `known`.
    pub(crate) fn unknown_languages(&self, known: &[&str]) -> Option<String> {
        let texts = [&self.title, &self.welcome, &self.help]
            .into_iter()
            .flatten();
        let codes = texts.filter_map(|text| match text {
            Translated::Same(_) => None,
            Translated::Each(texts) => Some(texts.keys()),
        });
        let mut codes: Vec<_> = codes.flatten().chain(self.words.keys()).collect();
        codes.retain(|code| !known.contains(&code.as_str()));
        codes.sort();
        codes.dedup();
        (!codes.is_empty()).then(|| {
            format!(
                "the screen has words in {}, which the model does not speak; its languages are {}",
                listed(codes.iter().map(quoted)),
                listed(known.iter().map(quoted))
            )
        })
    }
}

/// A text of the keeper's.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a text in quotation marks, or one for each language, as in { en = \"Hello\", fr = \"Bonjour\" }"
)]
pub enum Translated {
    /// For every language.
    Same(String),
    /// By a language's code.
    Each(BTreeMap<String, String>),
}

impl Translated {
    pub(crate) fn get(&self, code: &str) -> Option<&str> {
        match self {
            Self::Same(text) => Some(text),
            Self::Each(texts) => texts.get(code).map(String::as_str),
        }
    }
}

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Colour(pub [u8; 3]);

impl Default for Colour {
    fn default() -> Self {
        Self(ScreenSettings::USUAL.colour)
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.trim().trim_start_matches('#').chars();
        let digits: Option<Vec<_>> = digits.map(|own| Some(own.to_digit(16)? as u8)).collect();
        match digits.as_deref() {
            Some(&[r, g, b]) => Ok(Self([r, g, b].map(|digit| 17 * digit))),
            Some(&[r, s, g, h, b, c]) => Ok(Self([16 * r + s, 16 * g + h, 16 * b + c])),
            _ => Err(format!(
                "{} is not a colour; write its hexadecimal code, as in \"#14536b\"",
                quoted(text)
            )),
        }
    }
}
