//! The section that lets a model offer choices, and what it shows for each.

use hcnn::format::Choices;

use super::ExportOptions;
use crate::blob::Sections;
use crate::content::{Content, Kind};
use crate::read::script::{Piece, pieces};
use crate::read::tidy;

/// A guess is offered only if it is at least this likely beside the best: three logits below it.
const LEAST_CHOICE: f32 = 0.01;

/// A longer question is cut, as it must fit on a button.
const MOST_CHARACTERS: usize = 160;

/// Each answer's first question, or a passage's title. An empty one stands for the label.
pub(super) struct Buttons {
    questions: String,
    ends: Vec<u8>,
}

impl Buttons {
    pub(super) fn new(content: &Content) -> Self {
        let (mut questions, mut ends) = (String::new(), Vec::new());
        let has_short_questions = content.has_short_questions();
        for (i, answer) in content.answers.iter().enumerate() {
            let first = content.first_questions.get(i).map_or("", String::as_str);
            let shown = match content.kind() {
                Kind::Answers if has_short_questions => first,
                // A paragraph is no button, and its answer has a name.
                Kind::Answers => "",
                Kind::Passages => [&content.titles[i], first]
                    .into_iter()
                    .find(|text| !text.is_empty())
                    .unwrap_or(answer.shown()),
            };
            // Only a conversation has a row to fill in.
            let shown = match content.script.table_of(&answer.label) {
                Some(_) => {
                    tidy::line(&String::from_iter(pieces(shown).into_iter().map(
                        |piece| match piece {
                            Piece::Text(text) => text,
                            Piece::Hole(..) => "…",
                        },
                    )))
                }
                None => tidy::line(shown),
            };
            questions.extend(shown.chars().take(MOST_CHARACTERS));
            questions.extend(shown.chars().nth(MOST_CHARACTERS).map(|_| '…'));
            ends.extend((questions.len() as u32).to_le_bytes());
        }
        ends.truncate(if questions.is_empty() { 0 } else { usize::MAX });
        Self { questions, ends }
    }

    /// Choices are offered when the chance that one of them is right is at least `offer`.
    pub(super) fn section(&self, options: &ExportOptions, offer: f32) -> Sections {
        let mut sections = Sections::default();
        sections.add(&Choices {
            least_choice: LEAST_CHOICE,
            offer,
            text: options.choice_text.as_deref().unwrap_or("Did you mean:"),
            questions: &self.questions,
            ends: &self.ends,
        });
        sections
    }
}
