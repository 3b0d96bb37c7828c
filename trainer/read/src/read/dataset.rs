//! Questions and their answers, whatever file they came from.

use std::collections::HashMap;

use serde::Serialize;
use ts_rs::TS;

use super::script::{Marginalia, Script};
use super::{Place, Problems};
use crate::message::{counted, quoted};
use crate::words::{phrasing, words};
use crate::{Level, Observer};

/// In place of an answer, and before a question: whatever answer that question has.
pub const SAME_AS: &str = "(same as)";

/// Before the name of an answer that was deleted, so that no later answer inherits what named it.
pub const GONE: &str = "(gone) ";

/// Something that the model can say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Answer {
    /// The answer's name as the file spells it, or its whole text when it has no name.
    pub label: String,
    /// What to show the visitor, when that is not the label.
    pub text: Option<String>,
}

impl Answer {
    /// What the visitor sees.
    pub fn shown(&self) -> &str {
        self.text.as_ref().unwrap_or(&self.label)
    }
}

/// The part of a data set that its file assigns a question to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// For fitting.
    Train,
    /// For choosing settings.
    Dev,
    /// For reporting.
    Test,
}

/// One way to ask for an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// The question's words.
    pub text: String,
    /// An index into [`Dataset::answers`], or `None` for a question to decline.
    pub answer: Option<usize>,
    /// `None` when the file has no splits.
    pub split: Option<Split>,
    /// What a test file calls it, in lower case. A question to decline may be `near` the subject, or `far`.
    pub kind: Option<String>,
    /// Where it was read.
    pub place: Place,
}

impl AsRef<str> for Question {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl Question {
    /// Whether `fit` learns from it.
    pub fn is_training(&self) -> bool {
        matches!(self.split, None | Some(Split::Train))
    }

    /// Whether `eval` asks it.
    pub fn is_test(&self) -> bool {
        matches!(self.split, None | Some(Split::Test))
    }
}

/// A phrase of the `always` column, which gives its answer wherever it occurs in a question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trigger {
    /// Its words.
    pub phrase: String,
    /// An index into [`Dataset::answers`], or `None` to decline.
    pub answer: Option<usize>,
    /// Where it was read.
    pub place: Place,
}

impl Trigger {
    /// Whether `question` has its words, one after the other.
    pub fn occurs_in(&self, question: &str) -> bool {
        let (own, all) = (words(&self.phrase), words(question));
        !own.is_empty() && all.windows(own.len()).any(|run| run == own)
    }
}

/// Everything read from one or more files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dataset {
    /// Distinct by label, in order of first appearance.
    #[doc(hidden)]
    pub answers: Vec<Answer>,
    /// In file order.
    #[doc(hidden)]
    pub questions: Vec<Question>,
    /// In file order, whatever the split of their rows.
    #[doc(hidden)]
    pub triggers: Vec<Trigger>,
    /// Logged questions that nobody answered, for a teacher to learn from.
    pub unlabelled: Vec<String>,
    /// Questions for the same answers that a language model wrote.
    pub suggested: Option<Box<Dataset>>,
    /// Groups of words and phrases that mean the same.
    pub synonyms: Vec<Vec<String>>,
    /// Its tables, follow-ups and languages.
    #[doc(hidden)]
    pub script: Script,
    /// Where those were read.
    #[doc(hidden)]
    pub marginalia: Marginalia,
    /// Each document's questions and answers in order. Their pairing is a guess, to be checked.
    #[doc(hidden)]
    pub documents: Vec<Vec<(Place, [String; 2])>>,
    /// What could not be read.
    #[doc(hidden)]
    pub problems: Problems,
    /// What was left out or assumed, to tell the user. Each is one line, safe to print.
    pub notes: Vec<String>,
    /// What each file was taken for, with counts and an example. Each is one line, safe to print.
    pub summaries: Vec<String>,
}

impl Dataset {
    /// Gives each answer the label that `known` has for its text, unless its own label is known and
    /// does not contradict that. A contradiction gets a note.
    ///
    /// A test file need not know the labels of the file that a model was fitted to, and may number
    /// its rows afresh.
    #[doc(hidden)]
    pub fn adopt_labels<'k>(
        &mut self,
        known: impl IntoIterator<Item = (&'k str, impl AsRef<str>)>,
        observer: &dyn Observer,
    ) {
        let (mut by_label, mut by_text) = (HashMap::new(), HashMap::new());
        let known = Vec::from_iter(known);
        for (label, text) in known.iter().map(|(label, text)| (*label, text.as_ref())) {
            by_label.insert(label, text);
            by_text.entry(text).or_insert(label);
        }
        let mut overruled = Vec::new();
        for answer in &mut self.answers {
            let text = answer.text.as_deref().unwrap_or(&answer.label);
            let label = match by_label.get(answer.label.as_str()) {
                Some(&known) if answer.text.is_none() || known == text => None,
                Some(_) => by_text.get(text).inspect(|label| {
                    overruled.push(format!("{} is {}", quoted(&answer.label), quoted(label)));
                }),
                // Beside row numbers, a file's answer column may hold the labels.
                None => {
                    (by_label.get_key_value(text).map(|(label, _)| label)).or(by_text.get(text))
                }
            };
            if let Some(&label) = label {
                let old_label = std::mem::replace(&mut answer.label, label.to_owned());
                answer.text.get_or_insert(old_label);
            }
        }
        if let Some(first) = overruled.first() {
            let count = counted(overruled.len(), "answer");
            let note = format!(
                "going by the text for {count} whose id belongs to another answer, so {first}"
            );
            observer.tell(Level::Note, &note);
        }
    }

    /// Each answer's label, and what it shows.
    #[doc(hidden)]
    pub fn labelled_texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.answers.iter().map(|a| (a.label.as_str(), a.shown()))
    }

    /// Every question's answer, and then every trigger's.
    pub(super) fn answer_numbers(&mut self) -> impl Iterator<Item = &mut Option<usize>> {
        let questions = self.questions.iter_mut().map(|q| &mut q.answer);
        questions.chain(self.triggers.iter_mut().map(|t| &mut t.answer))
    }

    /// Gives each question whose answer is [`SAME_AS`] and another question the answer of that one.
    pub(super) fn follow_same_as(&mut self) {
        let named = Vec::from_iter(
            self.answers
                .iter()
                .map(|own| own.label.strip_prefix(SAME_AS)),
        );
        if named.iter().all(Option::is_none) {
            return;
        }
        let plain = self
            .questions
            .iter()
            .rev()
            .filter(|own| own.answer.is_none_or(|at| named[at].is_none()));
        let answers: HashMap<_, _> = plain.map(|own| (phrasing(&own.text), own.answer)).collect();
        let questions = self
            .questions
            .iter_mut()
            .map(|own| (&mut own.answer, &own.place));
        let triggers = self
            .triggers
            .iter_mut()
            .map(|own| (&mut own.answer, &own.place));
        for (answer, place) in questions.chain(triggers) {
            let Some(other) = answer.and_then(|at| named[at]) else {
                continue;
            };
            *answer = answers.get(&phrasing(other)).copied().unwrap_or_else(|| {
                let other = quoted(other.trim());
                self.problems.all.push(format!(
                    "{place}: no row asks {other}. After {SAME_AS}, write a question that has the answer"
                ));
                None
            });
        }
    }

    /// Makes an answer that is given only as text the same as the named answer with that text.
    pub(super) fn join_unnamed_answers(&mut self) {
        let answers = std::mem::take(&mut self.answers);
        let numbered = answers.iter().enumerate().rev();
        let named: HashMap<_, _> = numbered
            .filter_map(|(number, answer)| Some((answer.text.as_ref()?, number)))
            .collect();
        let (mut renumbered, mut kept) = (HashMap::new(), Vec::new());
        for number in self.answer_numbers().flatten() {
            let answer = &answers[*number];
            let same = named.get(&answer.label).filter(|_| answer.text.is_none());
            let old = *same.unwrap_or(number);
            *number = *renumbered.entry(old).or_insert_with(|| {
                kept.push(answers[old].clone());
                kept.len() - 1
            });
        }
        self.answers = kept;
    }

    /// Adds the questions of `other` that belong to `split` or to none, as that split, and its triggers.
    #[doc(hidden)]
    pub fn append(&mut self, mut other: Self, split: Split, observer: &dyn Observer) {
        other.adopt_labels(self.labelled_texts(), observer);
        let labels = self.answers.iter().map(|answer| answer.label.clone());
        let mut numbers: HashMap<_, _> = labels.zip(0..).collect();
        (other.questions).retain_mut(|question| *question.split.get_or_insert(split) == split);
        let answers = std::mem::take(&mut other.answers);
        for number in other.answer_numbers().flatten() {
            let answer = &answers[*number];
            *number = *numbers.entry(answer.label.clone()).or_insert_with(|| {
                self.answers.push(answer.clone());
                self.answers.len() - 1
            });
        }
        self.questions.extend(other.questions);
        self.triggers.extend(other.triggers);
    }
}
