//! Says what each file was taken for, so that a misreading shows at once.

use std::collections::{HashMap, HashSet};

use super::{Dataset, Question};
use crate::message::{counted, quoted};

/// A line for each of `files`, which are a name and what kind of file it was read as.
pub(super) fn summaries(data: &Dataset, files: &[(String, String)]) -> Vec<String> {
    let mut by_file = HashMap::<_, Vec<&Question>>::new();
    for question in &data.questions {
        let own = by_file.entry(&question.place.file).or_default();
        own.push(question);
    }
    let summary = |(name, kind): &(String, String)| {
        let own = by_file.get(name).map_or(&[][..], Vec::as_slice);
        if own.is_empty() {
            return format!("took {name} for {kind}, with no questions of its own");
        }
        let answered = Vec::from_iter(own.iter().filter_map(|own| Some((own, own.answer?))));
        let answers: HashSet<_> = answered.iter().map(|own| own.1).collect();
        let mut line = format!(
            "took {name} for {kind}: {} for {}",
            counted(answered.len(), "question"),
            counted(answers.len(), "answer")
        );
        if own.len() > answered.len() {
            line += &format!(", and {} to decline", own.len() - answered.len());
        }
        if let Some(&(question, answer)) = answered.first() {
            let [question, answer] = [&*question.text, data.answers[answer].shown()].map(quoted);
            line += &format!(". For example, {question} gets {answer}");
        }
        line
    };
    files.iter().map(summary).collect()
}
