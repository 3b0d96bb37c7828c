//! An answer with no question is asked for by its name, or by the start of its text.

use std::collections::HashSet;

use super::{Dataset, Question};
use crate::message::counted;
use crate::words::sentence_texts;

/// Whether a label says something of its answer. One such as 17 or Q17 is a row's id.
pub fn is_name(label: &str) -> bool {
    let mut letters = label.split(|c: char| !c.is_alphabetic());
    letters.any(|run| run.len() >= 3) || !label.contains(|c: char| c.is_ascii_digit())
}

/// A synthetic question for the answer with this label and text.
pub(super) fn question<'a>(label: &'a str, text: Option<&'a str>) -> &'a str {
    match text {
        Some(_) if is_name(label) => label,
        // A short label with no text is a name, which may have a stop in it.
        None if label.len() <= 60 => label,
        _ => sentence_texts(text.unwrap_or(label))
            .next()
            .unwrap_or(label),
    }
}

/// Removes those of the questions at `synthetic` whose answer has another, and notes the rest.
pub(super) fn settle(data: &mut Dataset, synthetic: &HashSet<usize>) {
    let numbered = || data.questions.iter().zip(0..);
    let real = numbered().filter(|(own, i)| own.is_training() && !synthetic.contains(i));
    let mut asked: HashSet<_> = real.map(|(own, _)| own.answer).chain([None]).collect();
    let (mut position, mut kept) = (0.., Vec::new());
    data.questions.retain(|Question { answer, place, .. }| {
        let is_real = position.next().is_some_and(|i| !synthetic.contains(&i));
        let is_needed = !is_real && asked.insert(*answer);
        kept.extend(is_needed.then(|| place.clone()));
        is_real || is_needed
    });
    if let Some(first) = kept.first() {
        data.notes.push(format!(
            "{} with no question, first at {first}, will be found by name and text alone; \
             add a question to have one found more often",
            counted(kept.len(), "answer")
        ));
    }
}
