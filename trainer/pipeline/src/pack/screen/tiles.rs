//! The starting questions.

use std::collections::HashSet;

use hcnn::conversation::{Context, Conversation};
use serde::Serialize;

use super::speaking;
use crate::learn::distilled::topics::most_asked;
use crate::message::quoted;
use crate::read::GONE;
use crate::run::Runner;
use crate::words::phrasing;
use crate::{Level, Observer, Result};

/// How many there are when the keeper names none.
const USUAL_COUNT: usize = 6;

/// A longer question makes a poor tile.
const BRIEF: usize = 60;

/// A starting question in one language.
#[derive(Serialize)]
pub(super) struct Tile {
    answer: String,
    row: Option<String>,
    pub(super) question: String,
    #[serde(skip)]
    pub(super) given: [u16; 2],
    /// Whether the question is in the keeper's own words.
    #[serde(skip)]
    pub(super) is_reworded: bool,
}

/// An answer to start from, and the keeper's own words for it.
pub(super) struct Start<'a> {
    context: Context,
    words: Option<&'a str>,
}

impl Start<'_> {
    pub(super) fn tile(&self, conversation: &Conversation<'_>, code: &str) -> Option<Tile> {
        let mut context = self.context;
        let words = (self.words).filter(|_| conversation.last_reply(&context).language() == code);
        conversation.set_language(&mut context, code.as_bytes());
        let choice = conversation.understood(&context)?;
        Some(Tile {
            answer: choice.label.into(),
            row: choice.row.map(String::from),
            question: words.map_or_else(|| choice.question.collect(), String::from),
            given: context.given(),
            is_reworded: words.is_some(),
        })
    }
}

/// What the keeper's `tiles` lead to. One that would not lead to an answer is left out.
pub(super) fn named<'a>(
    conversation: &Conversation<'_>,
    tiles: &'a [String],
    observer: &dyn Observer,
) -> Result<Vec<Start<'a>>> {
    let (mut runner, mut starts) = (Runner::new(conversation.model(), None), Vec::new());
    for tile in tiles {
        let mut context = Context::new();
        if conversation.give(&mut context, tile, None).is_some() {
            starts.push(Start {
                context,
                words: None,
            });
            continue;
        }
        let reply = conversation.ask(&mut runner.engine()?, &mut context, tile.as_bytes());
        // Such a word is meant as an id, even if it resembles some other answer's question.
        let is_id = tile.contains(['-', '_'])
            && !tile.contains(|own: char| own == ' ' || own.is_uppercase());
        if reply.label().is_some() && !is_id && !tile.starts_with(GONE) {
            starts.push(Start {
                context,
                words: Some(tile),
            });
        } else {
            let warning = format!(
                "the tile {} is left out; make it an answer's id, or a question that the model answers",
                quoted(tile)
            );
            observer.tell(Level::Warning, &warning);
        }
    }
    Ok(starts)
}

/// Brief and distinct questions: those that visitors ask most, and then others, spread evenly over the answers.
pub(super) fn usual(conversation: &Conversation<'_>) -> Vec<Start<'static>> {
    let (model, mut brief) = (conversation.model(), Vec::new());
    let first = speaking(
        conversation,
        conversation.languages().next().unwrap_or_default(),
    );
    let mut follow_ups: Vec<_> = conversation.follow_up_labels().collect();
    follow_ups.sort_unstable();
    let mut seen = HashSet::new();
    for context in conversation.every_answer(first) {
        let Some(choice) = conversation.understood(&context) else {
            continue;
        };
        let question: String = choice.question.collect();
        let is_asking = question.ends_with(['?', '？', '؟']);
        // A bare id is no question.
        let is_worded = question != choice.label || is_asking || question.contains(' ');
        if choice.row.is_none()
            && follow_ups.binary_search(&choice.label).is_err()
            && is_worded
            && question.chars().count() <= BRIEF
            && seen.insert(phrasing(&question))
        {
            brief.push((is_asking, context, question));
        }
    }
    // Small talk rarely ends in a question mark.
    if brief.iter().filter(|own| own.0).count() >= USUAL_COUNT.min(model.answer_count()) {
        brief.retain(|own| own.0);
    }
    let mut places = most_asked(&Vec::from_iter(brief.iter().map(|own| &*own.2)));
    let count = USUAL_COUNT.min(brief.len());
    places.extend((0..count).map(|place| (2 * place + 1) * brief.len() / (2 * count)));
    let mut taken = HashSet::new();
    places.retain(|&place| taken.insert(place));
    let start = |place: usize| Start {
        context: brief[place].1,
        words: None,
    };
    places.into_iter().take(count).map(start).collect()
}
