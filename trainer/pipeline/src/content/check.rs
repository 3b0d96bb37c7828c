//! Finds what in a data set would hurt a model, or flatter its score.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::Serialize;

use crate::message::{listed, quoted};
use crate::read::passages::Passage;
use crate::read::tidy::answer_key;
use crate::read::{Dataset, Place, Question};
use crate::words::phrasing;

/// With fewer questions than this, an answer is seldom found from a new phrasing.
pub const DEFAULT_MIN_QUESTIONS: usize = 3;

/// What is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Fault {
    /// The same question stands under two answers.
    ConflictingQuestion,
    /// Two answers differ only in case, spacing or a closing full stop.
    SimilarAnswers,
    /// An answer has too few training questions.
    FewQuestions,
    /// A test or dev question is also a training question.
    LeakedQuestion,
    /// A test or dev question has an answer that no training question has.
    UntrainedAnswer,
    /// A question stands in two files, one of which may be meant for testing.
    RepeatedQuestion,
    /// A question names a passage that the manual does not have.
    UnknownPassage,
}

/// One fault in the data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub kind: Fault,
    /// Where to mend it.
    #[serde(flatten)]
    pub place: Place,
    /// The other place involved, if there is one.
    pub other: Option<Place>,
    /// The fault in words, safe to print.
    pub message: String,
}

impl Finding {
    fn new(kind: Fault, place: &Place, other: Option<&Place>, message: String) -> Self {
        Self {
            kind,
            place: place.clone(),
            other: other.cloned(),
            message,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}

/// Everything found in `data`, kind by kind. Questions with no split count as training.
pub fn check(data: &Dataset, min_questions: usize) -> Vec<Finding> {
    let mut findings = repeated_questions(data);
    findings.extend(similar_answers(data));
    findings.extend(thin_answers(data, min_questions));
    findings.sort_by_key(|finding| finding.kind as u8);
    findings
}

/// Like [`check`], for questions that name `passages`. A passage needs no question of its own.
pub fn check_with_passages(data: &Dataset, passages: &[Passage]) -> Vec<Finding> {
    let ids: HashSet<_> = passages.iter().map(|passage| &passage.id).collect();
    let mut findings = repeated_questions(data);
    findings.extend(data.questions.iter().filter_map(|question| {
        let id = &data.answers[question.answer?].label;
        let message = (!ids.contains(id)).then(|| unknown_id(id, passages))?;
        Some(Finding::new(
            Fault::UnknownPassage,
            &question.place,
            None,
            message,
        ))
    }));
    findings.sort_by_key(|finding| finding.kind as u8);
    findings
}

/// What to say of a question whose `id` none of `passages` has.
pub(super) fn unknown_id(id: &str, passages: &[Passage]) -> String {
    let first = passages.iter().take(3).map(|passage| quoted(&passage.id));
    let (id, first) = (quoted(id), listed(first));
    format!("no passage has the id {id}: the first ids are {first}")
}

fn answer_name(data: &Dataset, question: &Question) -> String {
    quoted(
        question
            .answer
            .map_or("decline", |i| &data.answers[i].label),
    )
}

fn repeated_questions(data: &Dataset) -> Vec<Finding> {
    let (training, held_out): (Vec<_>, Vec<_>) =
        data.questions.iter().partition(|q| q.is_training());
    let mut firsts = HashMap::new();
    let mut findings = Vec::new();
    for question in training.into_iter().chain(held_out) {
        let first: &Question = firsts.entry(phrasing(&question.text)).or_insert(question);
        let (text, other) = (quoted(&question.text), &first.place);
        let mut found = |kind, fault: &str| {
            let message = format!("{text} {fault} at {other}");
            findings.push(Finding::new(kind, &question.place, Some(other), message));
        };
        if first.answer != question.answer {
            let (here, there) = (answer_name(data, question), answer_name(data, first));
            let fault = format!("has the answer {here} here, but {there}");
            found(Fault::ConflictingQuestion, &fault);
        } else if first.is_training() && !question.is_training() {
            found(Fault::LeakedQuestion, "is also a training question,");
        } else if first.place.file != question.place.file {
            found(Fault::RepeatedQuestion, "is also in another file,");
        }
    }
    findings
}

/// Each answer's first question, with the answer's index.
fn first_questions(data: &Dataset) -> impl Iterator<Item = (usize, &Question)> {
    let mut seen = HashSet::new();
    let answered = data.questions.iter().filter_map(|q| Some((q.answer?, q)));
    answered.filter(move |(answer, _)| seen.insert(*answer))
}

/// The answers that were probably meant to be one.
pub fn similar_answers(data: &Dataset) -> Vec<Finding> {
    let (mut labels, mut texts) = (HashMap::new(), HashMap::new());
    let mut findings = Vec::new();
    for (index, question) in first_questions(data) {
        let answer = &data.answers[index];
        let text = answer.shown();
        let same_label: &Question = labels.entry(answer_key(&answer.label)).or_insert(question);
        let same_text: &Question = texts.entry(answer_key(text)).or_insert(question);
        let (first, relation) = if same_label.answer != question.answer {
            (same_label, "is spelt almost like")
        } else if same_text.answer != question.answer {
            (same_text, "has the same text as")
        } else {
            continue;
        };
        let (here, there) = (answer_name(data, question), answer_name(data, first));
        let (place, other) = (&question.place, Some(&first.place));
        let message = format!("the answer {here} {relation} {there} at {}", first.place);
        findings.push(Finding::new(Fault::SimilarAnswers, place, other, message));
    }
    findings
}

fn thin_answers(data: &Dataset, min_questions: usize) -> Vec<Finding> {
    let mut phrasings = vec![HashSet::new(); data.answers.len()];
    for question in data.questions.iter().filter(|q| q.is_training()) {
        if let Some(answer) = question.answer {
            phrasings[answer].insert(phrasing(&question.text));
        }
    }
    let finding = |(answer, question): (usize, &Question)| {
        let (kind, count) = match phrasings[answer].len() {
            0 => (Fault::UntrainedAnswer, "no training questions".to_owned()),
            count if count >= min_questions => return None,
            1 => (Fault::FewQuestions, "only 1 question".to_owned()),
            n => (Fault::FewQuestions, format!("only {n} different questions")),
        };
        let message = format!("the answer {} has {count}", answer_name(data, question));
        Some(Finding::new(kind, &question.place, None, message))
    };
    first_questions(data).filter_map(finding).collect()
}
