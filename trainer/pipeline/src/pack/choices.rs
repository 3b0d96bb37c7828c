//! The section that lets a model offer choices, and what it shows for each.

use hcnn::format::{Answers, Choices};

use super::ExportOptions;
use crate::blob::{PackedStrings, Sections};
use crate::content::{Content, Kind};
use crate::read::script::{Piece, pieces};
use crate::read::tidy;

/// A guess is offered only if it is at least this likely beside the best: three logits below it.
const LEAST_CHOICE: f32 = 0.01;

/// A longer question is cut, as it must fit on a button.
const MOST_CHARACTERS: usize = 160;

/// What an answer's button shows: its first question, or a passage's title. An empty one stands for
/// the label.
fn button(content: &Content, position: usize, has_short_questions: bool) -> String {
    let answer = &content.answers[position];
    let first = content
        .first_questions
        .get(position)
        .map_or("", String::as_str);
    let shown = match content.kind() {
        Kind::Answers if has_short_questions => first,
        // A paragraph is no button, and its answer has a name.
        Kind::Answers => "",
        Kind::Passages => [&content.titles[position], first]
            .into_iter()
            .find(|text| !text.is_empty())
            .unwrap_or(answer.shown()),
    };
    // Only a conversation has a row to fill in.
    let unfilled = pieces(shown).into_iter().map(|piece| match piece {
        Piece::Text(text) => text,
        Piece::Hole(..) => "…",
    });
    let line = match content.script.table_of(&answer.label) {
        Some(_) => tidy::line(&String::from_iter(unfilled)),
        None => tidy::line(shown),
    };
    let ellipsis = line.chars().nth(MOST_CHARACTERS).map(|_| '…');
    line.chars().take(MOST_CHARACTERS).chain(ellipsis).collect()
}

/// Choices are offered when the chance that one of them is right is at least `offer`.
pub(super) fn section(content: &Content, options: &ExportOptions, offer: f32) -> Sections {
    let are_short = content.has_short_questions();
    let buttons =
        PackedStrings::new((0..content.answers.len()).map(|own| button(content, own, are_short)));
    let Answers { strings, ends } = buttons.view();
    Sections::of(&Choices {
        least_choice: LEAST_CHOICE,
        offer,
        text: options.choice_text.as_deref().unwrap_or("Did you mean:"),
        questions: strings,
        ends: if strings.is_empty() { &[] } else { ends },
    })
}
