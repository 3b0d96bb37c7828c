//! Stores the answers' text plain or compressed.

use super::{ExportOptions, TextStorage};
use crate::blob::Sections;
use crate::content::Kind;
use crate::read::Answer;
use crate::{Level, Observer};

/// Compressed text asks more of the program that shows it, which a smaller saving is not worth.
const LEAST_SAVING: usize = 8 << 10;

/// The sections with the labels and the texts.
pub(super) fn sections(
    answers: &[Answer],
    kind: Kind,
    options: &ExportOptions,
    observer: &dyn Observer,
) -> Sections {
    let mut plain = Sections::default();
    plain.add_answers(answers, !options.labels_only);
    let compressed = match options.text {
        Some(TextStorage::Compressed) => Sections::compressed(answers).or_else(|| {
            let warning = match answers.iter().all(|own| own.shown() == own.label) {
                true => "the text stays plain, as each answer is its own id; give the sheet an id column",
                false => "the text stays plain, as it has too many kinds of character to compress",
            };
            observer.tell(Level::Warning, warning);
            None
        }),
        None if plain.0.len() > LEAST_SAVING && options.needs_plain_text(kind).is_none() => {
            Sections::compressed(answers).filter(|own| own.0.len() + LEAST_SAVING <= plain.0.len())
        }
        _ => None,
    };
    compressed.unwrap_or(plain)
}
