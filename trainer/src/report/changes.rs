//! The questions that two models answer differently.

use std::fmt;

use anyhow::Result;
use hcnn::Model;
use serde::Serialize;

use crate::data::{Answer, Dataset, Place, Question};
use crate::run::Runner;
use crate::terminal::{counted, plain, quoted};

/// What a change did, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// It was right, and is not now.
    Broken,
    /// It was not right, and is now.
    Fixed,
    /// Neither is right.
    Changed,
    /// The label is the same, and its text is not.
    Reworded,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Broken => "broken",
            Self::Fixed => "fixed",
            Self::Changed => "changed",
            Self::Reworded => "reworded",
        })
    }
}

/// One question whose answer changed. A label of `None` means declined.
#[derive(Clone, Debug, Serialize)]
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
}

impl Change {
    /// "old → new", safe to print.
    pub(super) fn summary(&self) -> String {
        let name = |label: &Option<String>| label.as_deref().map_or("declined".to_owned(), quoted);
        match self.verdict {
            Verdict::Reworded => format!("{} has another text", name(&self.new)),
            _ => format!("{} → {}", name(&self.old), name(&self.new)),
        }
    }
}

/// Every change between two models.
#[derive(Clone, Debug, Serialize)]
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
        let mut runners = [old, new].map(|model| Runner::new(model, threshold));
        let (mut questions, mut changes) = (0, Vec::new());
        for question in data.questions.iter().filter(|question| is_asked(question)) {
            questions += 1;
            let [old, new] = runners.each_mut().map(|runner| answer(runner, question));
            let (old, new) = (old?, new?);
            let expected = question.answer.map(|answer| &data.answers[answer]);
            if let Some(verdict) = verdict(old.as_ref(), new.as_ref(), expected) {
                let [old, new] = [old, new].map(|answer| answer.map(|answer| answer.label));
                let (place, question) = (question.place.clone(), question.text.clone());
                changes.push(Change {
                    verdict,
                    place,
                    question,
                    old,
                    new,
                });
            }
        }
        changes.sort_by_key(|change| change.verdict);
        Ok(Self { questions, changes })
    }

    /// How many changes there are of each kind, in words.
    pub(super) fn tally(&self) -> String {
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

fn answer(runner: &mut Runner<'_>, question: &Question) -> Result<Option<Answer>, hcnn::Error> {
    runner.ask(question.text.as_bytes(), |ranking| {
        let guess = ranking.answer()?;
        let text = (guess.text != guess.label).then(|| guess.text.to_owned());
        Some(Answer {
            label: guess.label.to_owned(),
            text,
        })
    })
}

fn verdict(
    old: Option<&Answer>,
    new: Option<&Answer>,
    expected: Option<&Answer>,
) -> Option<Verdict> {
    // One side may know by its text an answer that the other knows by a label.
    let same = |a: Option<&Answer>, b: Option<&Answer>| match a.zip(b) {
        Some((a, b)) => {
            a.label == b.label
                || a.text.as_ref() == Some(&b.label)
                || b.text.as_ref() == Some(&a.label)
        }
        None => a == b,
    };
    if same(old, new) {
        let (old, new) = (old?.text.as_ref()?, new?.text.as_ref()?);
        return (old != new).then_some(Verdict::Reworded);
    }
    Some(match (same(old, expected), same(new, expected)) {
        (true, false) => Verdict::Broken,
        (false, true) => Verdict::Fixed,
        _ => Verdict::Changed,
    })
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.tally())?;
        self.changes.iter().try_for_each(|change| {
            let Change {
                verdict,
                place,
                question,
                ..
            } = change;
            writeln!(
                f,
                "{verdict:<9}{place}: {}\n{:9}{}",
                plain(question),
                "",
                change.summary()
            )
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
            assert_eq!(verdict(old, new, expected), outcome, "{old:?} {new:?}");
        }
    }
}
