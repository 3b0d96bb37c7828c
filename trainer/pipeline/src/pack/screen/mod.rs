//! What both kinds of screen show besides the replies, and the section that takes it to a chip.

mod keys;
mod languages;
mod options;
mod tiles;

use std::collections::BTreeSet;

use hcnn::Model;
use hcnn::conversation::{Context, Conversation, Screen, Word};
use hcnn::format::{Choices, DRAWN, ScreenSettings, SmallTalk};

pub(crate) use languages::{Language, describe};
pub use options::{Colour, ScreenOptions, Translated};

use crate::blob::{self, PackedStrings, Sections};
use crate::message::{listed, plain, quoted};
use crate::{Level, Observer, Result};

/// A new visitor who has chosen the language with this code.
pub(crate) fn speaking(conversation: &Conversation<'_>, code: &str) -> Context {
    let mut context = Context::new();
    conversation.set_language(&mut context, code.as_bytes());
    context
}

/// The section for the model in `blob`.
pub(super) fn section(
    blob: &[u8],
    options: &ScreenOptions,
    observer: &dyn Observer,
) -> Result<Sections> {
    let model = Model::from_bytes(blob)?;
    // A chip has no other keyboard to turn to.
    let with_keys = ScreenOptions {
        keyboard: None,
        ..options.clone()
    };
    let languages = describe(&Conversation::new(&model, blob)?, &with_keys, observer)?;
    let tiles = languages.iter().take(1).flat_map(|own| &own.tiles);
    let tiles = Vec::from_iter(tiles.flat_map(|own| own.given).flat_map(u16::to_le_bytes));
    let strings = PackedStrings::new(languages.iter().flat_map(|language| {
        let words = ScreenSettings::WORDS.map(|name| language.words[name].clone());
        let layers = language.keys.iter().flat_map(|own| &own.layers);
        let keys = Vec::from_iter(layers.map(|rows| rows.join("\n"))).join("\t");
        let tiles = language.tiles.iter();
        let reworded = tiles.map(|own| if own.is_reworded { &*own.question } else { "" }.into());
        words.into_iter().chain([keys]).chain(reworded)
    }));
    Ok(Sections::of(&ScreenSettings {
        colour: options.colour.unwrap_or_default().0,
        idle_seconds: options.idle_seconds(),
        suggests: options.suggestions != Some(false),
        tiles: &tiles,
        strings: strings.view().strings,
        ends: strings.view().ends,
    }))
}

/// Names the characters of `blob` that the example screen on `board` cannot draw.
pub(super) fn check_fonts(blob: &[u8], board: &str, observer: &dyn Observer) -> Result<()> {
    let model = Model::from_bytes(blob)?;
    let conversation = Conversation::new(&model, blob)?;
    let (screen, mut lacking) = (Screen::new(&conversation, blob), BTreeSet::new());
    let mut check = |piece: &str| {
        let is_drawn = |own: &char| DRAWN.iter().any(|all| all.contains(own));
        lacking.extend(
            piece
                .chars()
                .filter(|own| !is_drawn(own) && !own.is_control()),
        );
    };
    check(blob::section::<SmallTalk<'_>>(blob).map_or("", |own| own.strings));
    check(blob::section::<Choices<'_>>(blob).map_or("", |own| own.text));
    for code in conversation.languages() {
        let start = speaking(&conversation, code);
        for context in conversation.every_answer(start).chain([start]) {
            let reply = conversation.last_reply(&context);
            let question = reply.understood().into_iter().flatten();
            question.chain(reply.text()).for_each(&mut check);
        }
        let words = [
            Word::Title,
            Word::Welcome,
            Word::Field,
            Word::Ask,
            Word::Help,
            Word::Idle,
            Word::Notice,
        ];
        let tiles = screen
            .tiles(&conversation, &start)
            .flat_map(|own| own.question);
        tiles
            .chain(words.map(|own| screen.word(&start, own)))
            .for_each(&mut check);
    }
    if !lacking.is_empty() {
        let named = lacking
            .iter()
            .map(|own| format!("{} (U+{:04X})", quoted(own.to_string()), u32::from(*own)));
        let warning = format!(
            "the fonts of {} cannot draw {}, and show a box for each; reword those texts, or use the web screen",
            plain(board),
            listed(named)
        );
        observer.tell(Level::Warning, &warning);
    }
    Ok(())
}
