//! The questions that two models answer differently.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fmt;

use hcnn::conversation::{Context, Conversation};
use hcnn::{Engine, Guess, Model};
use serde::Serialize;
use ts_rs::TS;

use super::{answer, offered, text};
use crate::message::{counted, listed, plain, quoted};
use crate::read::{Answer, Dataset, Place, Question};
use crate::run::{self, Runner};
use crate::words::phrasing;
use crate::{Progress, Result, Silent};

/// What a change did, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// It was right, and is not now.
    Broken,
    /// Neither model answers, and the right answer has left the choices; or a question to decline
    /// has gained choices.
    Worse,
    /// It was not right, and is now.
    Fixed,
    /// The reverse of [`Self::Worse`].
    Better,
    /// Neither is right, or no label tells whether the new answer rewords the old.
    Changed,
    /// The label is the same, and its text is not.
    Reworded,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Broken => "broken",
            Self::Worse => "worse",
            Self::Fixed => "fixed",
            Self::Better => "better",
            Self::Changed => "changed",
            Self::Reworded => "reworded",
        })
    }
}

/// One question whose answer changed. A label of `None` means that there was none.
#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Change {
    /// What the change did.
    pub verdict: Verdict,
    /// Where the question is.
    #[serde(flatten)]
    pub place: Place,
    /// Its words.
    pub question: String,
    /// The old model's label.
    pub old: Option<String>,
    /// The new model's label.
    pub new: Option<String>,
    /// The labels that the old model offered in place of an answer.
    pub old_choices: Vec<String>,
    /// The same of the new model.
    pub new_choices: Vec<String>,
}

impl Change {
    /// "old → new", safe to print.
    pub(crate) fn summary(&self) -> String {
        let name = |label: &Option<String>, choices: &[String]| match label {
            Some(label) => quoted(label),
            None if choices.is_empty() => "declined".to_owned(),
            None => format!("offered {}", listed(choices.iter().map(quoted))),
        };
        let new = name(&self.new, &self.new_choices);
        match self.verdict {
            Verdict::Reworded => format!("{new} has another text"),
            _ => format!("{} → {new}", name(&self.old, &self.old_choices)),
        }
    }
}

/// Every change between two models.
#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Changes {
    /// How many questions were asked of both.
    pub questions: usize,
    /// Worst first, and then in file order.
    pub changes: Vec<Change>,
}

impl Changes {
    /// Asks both models the questions of `data` that `is_asked`. `threshold` overrides their own.
    pub fn between(
        [old, new]: [&Model<'_>; 2],
        data: &Dataset,
        is_asked: fn(&Question) -> bool,
        threshold: Option<f32>,
    ) -> Result<Self> {
        let matcher = AnswerMatcher::new([old, new].map(|model| offered(model).collect()));
        let mut runners = [old, new].map(|model| (model, Runner::new(model, threshold)));
        let (mut questions, mut changes) = (0, Vec::new());
        for question in data.questions.iter().filter(|question| is_asked(question)) {
            questions += 1;
            let [old, new] = runners
                .each_mut()
                .map(|(model, runner)| reply(model, runner, question));
            let ((old, old_choices), (new, new_choices)) = (old?, new?);
            let expected = question.answer.map(|answer| &data.answers[answer]);
            let verdict = match (&old, &new) {
                (None, None) => matcher.verdict_on_choices([&old_choices, &new_choices], expected),
                _ => matcher.verdict(old.as_ref(), new.as_ref(), expected),
            };
            let labels = |choices: Vec<Answer>| choices.into_iter().map(|c| c.label).collect();
            changes.extend(verdict.map(|verdict| Change {
                verdict,
                place: question.place.clone(),
                question: question.text.clone(),
                old: old.map(|answer| answer.label),
                new: new.map(|answer| answer.label),
                old_choices: labels(old_choices),
                new_choices: labels(new_choices),
            }));
        }
        changes.sort_by_key(|change| change.verdict);
        Ok(Self { questions, changes })
    }

    /// Asks both blobs each of `questions` once, as a new visitor. With no right answer to go by, every
    /// change is `Verdict::Changed`, and a question's place is its number.
    pub fn of_unlabelled<'q>(
        blobs: [&[u8]; 2],
        questions: impl Iterator<Item = &'q str>,
    ) -> Result<Self> {
        let models = [Model::from_bytes(blobs[0])?, Model::from_bytes(blobs[1])?];
        let matcher = AnswerMatcher::new(models.each_ref().map(|model| offered(model).collect()));
        let mut seen = HashSet::new();
        let questions: Vec<_> = questions.filter(|own| seen.insert(phrasing(own))).collect();
        let replies = |side: usize| {
            let conversation = Conversation::new(&models[side], blobs[side])?;
            let reply = |question: &&str, engine: &mut Engine<'_>| {
                let said = conversation.ask(engine, &mut Context::new(), question.as_bytes());
                let given = said
                    .label()
                    .map(|label| answer(label, &said.text().to_string()));
                let choices = said.choices().filter(|_| given.is_none());
                let choices: Vec<String> = choices.map(|own| own.label.into()).collect();
                (given, choices)
            };
            let progress = Progress::new(&Silent, "", 0);
            run::each(blobs[side], &questions, &progress, reply)
        };
        let both = replies(0)?
            .into_iter()
            .zip(replies(1)?)
            .zip(questions.iter().zip(1..));
        let changed = both.filter(|((old, new), _)| !matcher.same(old.0.as_ref(), new.0.as_ref()));
        let changes = changed.map(|((old, new), (&question, number))| Change {
            verdict: Verdict::Changed,
            place: Place::new("question", number),
            question: question.into(),
            old: old.0.map(|answer| answer.label),
            new: new.0.map(|answer| answer.label),
            old_choices: old.1,
            new_choices: new.1,
        });
        Ok(Self {
            changes: changes.collect(),
            questions: questions.len(),
        })
    }

    /// How many changes there are of each kind, in words.
    pub(crate) fn tally(&self) -> String {
        let kinds = self.changes.chunk_by(|a, b| a.verdict == b.verdict);
        let kinds: Vec<_> = kinds
            .map(|kind| format!("{} {}", kind.len(), kind[0].verdict))
            .collect();
        let colon = if kinds.is_empty() { "" } else { ": " };
        format!(
            "the answer changes for {} of {}{colon}{}",
            self.changes.len(),
            counted(self.questions, "question"),
            kinds.join(", ")
        )
    }
}

/// The answer, and the choices.
fn reply(
    model: &Model<'_>,
    runner: &mut Runner<'_>,
    question: &Question,
) -> Result<(Option<Answer>, Vec<Answer>)> {
    let of = |guess: Guess<'_>| answer(guess.label, &text(model, guess.index).unwrap_or_default());
    Ok(runner.ask(question.text.as_bytes(), |ranking| {
        (
            ranking.answer().map(of),
            ranking.choices().map(of).collect(),
        )
    })?)
}

/// What the old and the new model offer, to tell which of their answers are the same.
struct AnswerMatcher<'m> {
    /// The new model's text for each label.
    latest: HashMap<&'m str, Cow<'m, str>>,
    /// The old model's texts, and the new one's.
    texts: [HashSet<Cow<'m, str>>; 2],
    /// Labels that a text has left or come to, as when rows are numbered afresh.
    shifted: HashSet<&'m str>,
}

impl<'m> AnswerMatcher<'m> {
    /// From each model's labels and texts.
    fn new([old, new]: [HashSet<(&'m str, Cow<'m, str>)>; 2]) -> Self {
        let mut shifted = HashSet::new();
        for (one, other) in [(&old, &new), (&new, &old)] {
            let arrived: HashSet<_> = other.difference(one).map(|(_, text)| text).collect();
            let left = one.difference(other).filter(|(_, t)| arrived.contains(t));
            shifted.extend(left.map(|(label, _)| *label));
        }
        Self {
            texts: [&old, &new]
                .map(|answers| answers.iter().map(|(_, text)| text.clone()).collect()),
            latest: new.into_iter().collect(),
            shifted,
        }
    }

    fn verdict(
        &self,
        old: Option<&Answer>,
        new: Option<&Answer>,
        expected: Option<&Answer>,
    ) -> Option<Verdict> {
        if self.same(old, new) {
            let (old, new) = (old?.text.as_ref()?, new?.text.as_ref()?);
            return (old != new).then_some(Verdict::Reworded);
        }
        if old.zip(new).is_some_and(|(a, b)| self.may_reword(a, b)) {
            return Some(Verdict::Changed);
        }
        let expected = expected.map(|answer| self.as_latest(answer));
        match [old, new].map(|given| self.same(given, expected.as_ref())) {
            [true, false] => Some(Verdict::Broken),
            [false, true] => Some(Verdict::Fixed),
            _ => Some(Verdict::Changed),
        }
    }

    /// For a question that neither model answers.
    fn verdict_on_choices(
        &self,
        choices: [&[Answer]; 2],
        expected: Option<&Answer>,
    ) -> Option<Verdict> {
        let expected = expected.map(|answer| self.as_latest(answer));
        let is_good = |choices: &[Answer]| match &expected {
            Some(_) => choices
                .iter()
                .any(|c| self.same(Some(c), expected.as_ref())),
            None => choices.is_empty(),
        };
        match choices.map(is_good) {
            [true, false] => Some(Verdict::Worse),
            [false, true] => Some(Verdict::Better),
            _ => None,
        }
    }

    /// A question's answer with the new model's text, as the questions' labels are the new model's.
    fn as_latest(&self, Answer { label, text }: &Answer) -> Answer {
        Answer {
            label: label.clone(),
            text: match self.latest.get(label.as_str()) {
                Some(latest) if latest != label => Some(latest.to_string()),
                _ => text.clone(),
            },
        }
    }

    fn same(&self, a: Option<&Answer>, b: Option<&Answer>) -> bool {
        let Some((a, b)) = a.zip(b) else {
            return a == b;
        };
        a.shown() == b.shown()
            || a.label == b.label && !self.shifted.contains(a.label.as_str())
            // Beside row numbers, a file's answer column may hold the labels.
            || a.text.as_ref() == Some(&b.label)
            || b.text.as_ref() == Some(&a.label)
    }

    /// Whether a text that is gone gave way to one that is new, with no label to go by.
    fn may_reword(&self, old: &Answer, new: &Answer) -> bool {
        let is_unnamed =
            |answer: &Answer| answer.text.is_none() || self.shifted.contains(answer.label.as_str());
        let [old_texts, new_texts] = &self.texts;
        (is_unnamed(old) || is_unnamed(new))
            && !new_texts.contains(old.shown())
            && !old_texts.contains(new.shown())
    }
}

impl fmt::Display for Changes {
    /// With `{:.10}`, it lists only the first ten.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.tally())?;
        let mut shown = self
            .changes
            .iter()
            .take(f.precision().unwrap_or(usize::MAX));
        shown.try_for_each(|change| {
            let (verdict, place, summary) = (change.verdict, &change.place, change.summary());
            let question = plain(&change.question);
            writeln!(f, "{verdict:<9}{place}: {question}\n{:9}{summary}", "")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verdicts_follow_the_expected_answer() {
        let answer = |label: &str, text: Option<&str>| Answer {
            label: label.into(),
            text: text.map(Into::into),
        };
        let (nine, ten) = (answer("hours", Some("Nine")), answer("hours", Some("Ten")));
        let (unnamed, other) = (answer("Nine", None), answer("shop", None));
        for (old, new, expected, outcome) in [
            (Some(&nine), None, Some(&nine), Some(Verdict::Broken)),
            (
                Some(&other),
                Some(&nine),
                Some(&unnamed),
                Some(Verdict::Fixed),
            ),
            (Some(&nine), None, None, Some(Verdict::Fixed)),
            (None, Some(&other), Some(&nine), Some(Verdict::Changed)),
            (Some(&nine), Some(&ten), Some(&ten), Some(Verdict::Reworded)),
            (Some(&unnamed), Some(&nine), Some(&nine), None),
            (None, None, Some(&nine), None),
        ] {
            let matcher = AnswerMatcher::new([old, new].map(|given| {
                let offered = given.into_iter().chain([&other]);
                offered
                    .map(|answer| (answer.label.as_str(), answer.shown().into()))
                    .collect()
            }));
            assert_eq!(
                matcher.verdict(old, new, expected),
                outcome,
                "{old:?} {new:?}"
            );
        }
    }

    #[test]
    fn shifted_numbers_and_unnamed_rewordings_are_neither_fixed_nor_broken() {
        let old = [("1", "Nine"), ("2", "Free"), ("Up", "Up")];
        let new = [
            ("1", "Cafe"),
            ("2", "Nine"),
            ("3", "Free"),
            ("Above", "Above"),
        ];
        let matcher = AnswerMatcher::new([&old[..], &new].map(|all| {
            all.iter()
                .map(|&(label, text)| (label, text.into()))
                .collect()
        }));
        for (answers, outcome) in [
            ([old[0], new[1], new[1]], None),
            ([old[1], new[1], ("2", "2")], Some(Verdict::Fixed)),
            ([old[1], new[1], ("3", "3")], Some(Verdict::Broken)),
            ([old[2], new[3], old[2]], Some(Verdict::Changed)),
            ([old[2], new[3], new[3]], Some(Verdict::Changed)),
        ] {
            let [old, new, expected] = answers.map(|(label, text)| answer(label, text));
            let verdict = matcher.verdict(Some(&old), Some(&new), Some(&expected));
            assert_eq!(verdict, outcome, "{answers:?}");
        }
    }
}
