//! Decides whether the training questions are searched, as headings of their passages.

use super::fit::Fitted;
use crate::fit::{Recipe, examples};

/// How many questions each passage has.
fn question_counts(fitted: &Fitted) -> Vec<usize> {
    let mut counts = vec![0; fitted.passages.len()];
    fitted
        .questions
        .iter()
        .filter_map(|question| question.answer)
        .for_each(|passage| counts[passage] += 1);
    counts
}

/// Whether most questions share their passage with another. Only then is a held-out question, whose
/// passage has lost it, like a visitor's.
pub(super) fn questions_have_siblings(fitted: &Fitted) -> bool {
    let counts = question_counts(fitted);
    2 * counts.iter().filter(|&&count| count > 1).sum::<usize>() > counts.iter().sum()
}

/// Whether the questions become headings of their passages. A heading reads like a question, so
/// where many passages have one and many have none, those with none would seldom be found.
pub(super) fn questions_are_searched(fitted: &Fitted) -> bool {
    let counts = question_counts(fitted);
    let bare = fitted
        .passages
        .iter()
        .zip(&counts)
        .filter(|(p, count)| p.title.is_empty() && **count == 0);
    let are_few = counts.iter().sum::<usize>() < examples::MIN_HELD_OUT;
    fitted.recipe == Recipe::Default
        && (are_few || questions_have_siblings(fitted) || 10 * bare.count() <= counts.len())
}
