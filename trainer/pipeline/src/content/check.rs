//! Finds what in a data set would hurt a model, or flatter its score.

use std::collections::{HashMap, HashSet};
use std::fmt;

use hcnn::format::Triggers;
use hcnn::format::keys::Phrase;
use serde::Serialize;

use crate::Observer;
use crate::message::{differing, listed, quoted};
use crate::read::passages::Passage;
use crate::read::tidy::answer_key;
use crate::read::{Dataset, Place, Question, Split, Trigger};
use crate::words::phrasing;

/// What is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Fault {
    /// Questions that a model cannot tell apart stand under two answers.
    ConflictingQuestion,
    /// So do phrases of the `always` column.
    ConflictingTrigger,
    /// A phrase of the `always` column has no word, or too many.
    UnusableTrigger,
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
    /// An answer lacks a text in one of the sheet's languages, and is shown in the first.
    MissingTranslation,
    /// An answer has no question in the keeper's words, to show on a button.
    OnlyVisitors,
    /// An `hours` cell is no schedule, and is shown as it is.
    UnreadHours,
    /// An answer's last day has passed.
    Ended,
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

/// Adds the `held_out` questions to `data`, and checks them all, with
/// the passages of a `manual` if there is one.
pub fn check_all(
    manual: Option<&[Passage]>,
    data: &mut Dataset,
    held_out: impl IntoIterator<Item = (Dataset, Split)>,
    min_questions: usize,
    observer: &dyn Observer,
) -> Vec<Finding> {
    // Questions that quote a passage get its id.
    let ids = || manual.into_iter().flatten().map(|p| (&*p.id, &*p.text));
    data.adopt_labels(ids(), observer);
    for (mut other, split) in held_out {
        other.adopt_labels(ids(), observer);
        data.append(other, split, observer);
    }
    match manual {
        Some(manual) => check_with_passages(data, manual),
        None => check(data, min_questions),
    }
}

/// Everything found in `data`, kind by kind. Questions with no split count as training.
pub fn check(data: &Dataset, min_questions: usize) -> Vec<Finding> {
    let mut findings = repeated_questions(data);
    findings.extend(faulty_triggers(data));
    findings.extend(similar_answers(data));
    findings.extend(missing_translations(data));
    findings.extend(only_visitors(data));
    findings.extend(times(data));
    findings.extend(few_shot_answers(data, min_questions));
    findings.retain(|finding| !finding.place.is_default());
    findings.sort_by_key(|finding| finding.kind as u8);
    findings
}

/// Like [`check`], for questions that name `passages`. A passage needs no question of its own.
pub fn check_with_passages(data: &Dataset, passages: &[Passage]) -> Vec<Finding> {
    let ids: HashSet<_> = passages.iter().map(|passage| &passage.id).collect();
    let mut findings = repeated_questions(data);
    findings.extend(faulty_triggers(data));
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

/// A line for each of `findings`, but one for all the answers with fewer than `min_questions`.
pub fn summary(findings: &[Finding], min_questions: usize) -> Vec<String> {
    let (few_shot, others): (Vec<_>, Vec<_>) =
        findings.iter().partition(|f| f.kind == Fault::FewQuestions);
    let mut lines: Vec<_> = others.iter().map(ToString::to_string).collect();
    let more = match few_shot.len() {
        0 => return lines,
        1 => String::new(),
        count => format!(
            ", and {} more (--json lists them) have fewer than {min_questions}",
            count - 1
        ),
    };
    lines.push(format!(
        "{}{more}. That works, and more make it better: add some, or have `trainer suggest` write them",
        few_shot[0]
 ));
    lines
}

/// What to say of a question whose `id` none of `passages` has.
pub(super) fn unknown_id(id: &str, passages: &[Passage]) -> String {
    let first = passages.iter().take(3).map(|passage| quoted(&passage.id));
    let (id, first) = (quoted(id), listed(first));
    format!("no passage has the id {id}: the first ids are {first}")
}

fn answer_name(data: &Dataset, answer: Option<usize>) -> String {
    quoted(answer.map_or("decline", |i| &data.answers[i].label))
}

/// The names of two answers, which may be long texts that start alike.
fn answer_names(data: &Dataset, answers: [Option<usize>; 2]) -> [String; 2] {
    let [one, other] = answers.map(|own| own.map_or("decline", |i| &data.answers[i].label));
    differing(one, other)
}

fn missing_translations(data: &Dataset) -> Vec<Finding> {
    let script = &data.script;
    let translated: HashSet<_> = script
        .texts
        .iter()
        .map(|own| (&own.label, &own.language))
        .collect();
    let answers = first_questions(data).filter(|(_, question)| question.is_training());
    let answers = answers.map(|(answer, first)| (&data.answers[answer].label, &first.place));
    let follow_ups = data
        .marginalia
        .follow_ups
        .iter()
        .map(|own| (&own.0, &own.1));
    let (mut findings, mut seen) = (Vec::new(), HashSet::new());
    let foreign: HashSet<_> = script.questions.iter().map(|own| &own.text).collect();
    for question in data
        .questions
        .iter()
        .filter(|own| !foreign.contains(&own.text))
    {
        let label = question.answer.map(|answer| &data.answers[answer].label);
        if let Some(label) =
            label.filter(|own| data.marginalia.borrowed.contains(own) && seen.insert(*own))
        {
            let (label, own) = (quoted(label), script.own_language());
            let message =
                format!("{label} has no answer in {own}, so it is shown in another language");
            findings.push(Finding::new(
                Fault::MissingTranslation,
                &question.place,
                None,
                message,
            ));
        }
    }
    for (label, place) in answers.chain(follow_ups).filter(|own| seen.insert(own.0)) {
        // Questions in a language do not promise answers in it, until one answer has a text.
        let others = script.languages.iter().skip(1);
        for code in others.filter(|&code| !translated.contains(&(label, code))) {
            if script.texts.iter().any(|own| own.language == *code) {
                let (label, own) = (quoted(label), script.own_language());
                let message = format!("{label} has no answer_{code}, so it is shown in {own}");
                findings.push(Finding::new(
                    Fault::MissingTranslation,
                    place,
                    None,
                    message,
                ));
            }
        }
    }
    findings
}

fn only_visitors(data: &Dataset) -> impl Iterator<Item = Finding> {
    let keepers = data
        .questions
        .iter()
        .filter(|own| !data.script.visitors.contains(&own.text));
    let shown: HashSet<_> = keepers.filter_map(|own| own.answer).collect();
    let hidden = first_questions(data).filter(move |(answer, _)| !shown.contains(answer));
    hidden.map(|(answer, first)| {
        let answer = answer_name(data, Some(answer));
        let message = format!("the answer {answer} has only visitors' words, which are never shown. Add a question of your own");
        Finding::new(Fault::OnlyVisitors, &first.place, None, message)
    })
}

fn times(data: &Dataset) -> impl Iterator<Item = Finding> {
    let unread = data.marginalia.unread_hours.iter().map(|(place, text)| {
        let message = format!(
            "the hours {} are shown as they are, so the kiosk cannot say whether it is open. For that, write only days, dates and times, as in Mon-Fri 9am-5pm; 25 Dec closed",
            quoted(text)
        );
        Finding::new(Fault::UnreadHours, place, None, message)
    });
    let ended = first_questions(data).filter_map(|(answer, first)| {
        let until = data
            .script
            .times
            .get(&data.answers[answer].label)?
            .until
            .filter(|&own| Some(own) < data.script.today)?;
        let message = format!(
            "the answer {} ended on {until}. Remove it, or give it new dates",
            answer_name(data, Some(answer))
        );
        Some(Finding::new(Fault::Ended, &first.place, None, message))
    });
    unread.chain(ended)
}

fn faulty_triggers(data: &Dataset) -> Vec<Finding> {
    let mut firsts = HashMap::new();
    let finding = |trigger: &Trigger| {
        let (text, place) = (quoted(&trigger.phrase), &trigger.place);
        let Some(Phrase { hash, .. }) = Phrase::new(trigger.phrase.as_bytes()) else {
            let message = format!(
                "the phrase {text} must have 1 to {} words",
                Triggers::MAX_WORDS
            );
            return Some(Finding::new(Fault::UnusableTrigger, place, None, message));
        };
        let (first, other) = firsts
            .entry(hash)
            .or_insert((trigger.answer, place.clone()));
        (*first != trigger.answer).then(|| {
            let [here, there] = answer_names(data, [trigger.answer, *first]);
            let message = format!("{text} always gives {here} here, but {there} at {other}");
            Finding::new(Fault::ConflictingTrigger, place, Some(other), message)
        })
    };
    data.triggers.iter().filter_map(finding).collect()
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
        let times = |own: &Question| data.script.times.get(&data.answers[own.answer?].label);
        if times(first)
            .zip(times(question))
            .is_some_and(|(one, other)| !one.overlaps(other))
        {
            continue;
        } else if first.answer != question.answer {
            let [here, there] = answer_names(data, [question.answer, first.answer]);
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
        let [here, there] = answer_names(data, [question.answer, first.answer]);
        let (place, other) = (&question.place, Some(&first.place));
        let message = format!("the answer {here} {relation} {there} at {}", first.place);
        findings.push(Finding::new(Fault::SimilarAnswers, place, other, message));
    }
    findings
}

fn few_shot_answers(data: &Dataset, min_questions: usize) -> Vec<Finding> {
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
        let message = format!("the answer {} has {count}", answer_name(data, Some(answer)));
        Some(Finding::new(kind, &question.place, None, message))
    };
    first_questions(data).filter_map(finding).collect()
}
