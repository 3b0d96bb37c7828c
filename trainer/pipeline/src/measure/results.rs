//! Whether a model passes the keeper's tests, and whether those before it did.

use std::collections::HashMap;
use std::fmt;

use hcnn::Model;
use serde::Serialize;
use ts_rs::TS;

use super::{Outcome, offered, outcomes};
use crate::message::{counted, listed, plain, quoted};
use crate::read::{Answer, Dataset, Place};
use crate::{Observer, Result, Silent};

/// What became of a test, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// An earlier model passed it, and this one does not.
    Broken,
    /// No model has passed it.
    Failing,
    /// This model passes it, and the published one does not.
    Fixed,
}

/// A test that does not simply go on passing.
#[derive(Clone, Debug, Serialize, TS)]
pub struct TestResult {
    /// What became of it.
    pub standing: Standing,
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// Its words.
    pub question: String,
    /// `None` if it should be declined.
    pub expected: Option<Answer>,
    /// `None` if the model gave no answer.
    pub got: Option<Answer>,
    /// What the model offered in place of one.
    pub choices: Vec<Answer>,
}

/// How a model did on the tests.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct TestResults {
    /// How many there are.
    pub total: usize,
    /// How many it passes.
    pub passed: usize,
    /// Worst first, and then in file order.
    pub results: Vec<TestResult>,
}

impl TestResults {
    /// Asks `blob`, and the `earlier` models, the test questions of `tests`. The first of those is
    /// the one that is published.
    pub fn new(
        blob: &[u8],
        earlier: &[Vec<u8>],
        tests: &Dataset,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut tests = tests.clone();
        tests.adopt_labels(offered(&Model::from_bytes(blob)?), observer);
        let texts: HashMap<_, _> = offered(&Model::from_bytes(blob)?).collect();
        let answer = |label: &str| super::answer(label, texts.get(label).map_or(label, |own| own));
        // An earlier model may have another id for the same text.
        let mut described = tests.clone();
        for own in &mut described.answers {
            own.text = answer(&own.label).text.or(own.text.take());
        }
        let passes = |blob: &Vec<u8>| {
            let mut tests = described.clone();
            tests.adopt_labels(offered(&Model::from_bytes(blob)?), &Silent);
            Ok(outcomes(blob, &tests, None, observer)?
                .iter()
                .map(Outcome::passes)
                .collect())
        };
        let passed: Vec<Vec<bool>> = earlier.iter().map(passes).collect::<Result<_>>()?;
        let mut all = Self::default();
        for (position, outcome) in outcomes(blob, &tests, None, observer)?.iter().enumerate() {
            all.total += 1;
            all.passed += usize::from(outcome.passes());
            let mut before = passed.iter().map(|own| own[position]);
            let standing = match outcome.passes() {
                false if before.any(|has_passed| has_passed) => Standing::Broken,
                false => Standing::Failing,
                true if before.next() == Some(false) => Standing::Fixed,
                true => continue,
            };
            all.results.push(TestResult {
                standing,
                place: outcome.question.place.clone(),
                question: outcome.question.text.clone(),
                expected: outcome.expected.map(answer),
                got: (!outcome.declined).then(|| answer(&outcome.guess)),
                choices: outcome.choices.iter().map(|label| answer(label)).collect(),
            });
        }
        all.results.sort_by_key(|result| result.standing);
        Ok(all)
    }

    /// How many tests have this standing.
    pub fn count(&self, standing: Standing) -> usize {
        self.results
            .iter()
            .filter(|own| own.standing == standing)
            .count()
    }
}

impl fmt::Display for TestResults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "passed {} of {}",
            self.passed,
            counted(self.total, "test")
        )?;
        for own in &self.results {
            let name = |answer: &Answer| quoted(&answer.label);
            let expected = own.expected.as_ref().map_or("no answer".into(), name);
            let got = match &own.got {
                Some(_) if own.got == own.expected && own.standing != Standing::Fixed => {
                    "it in another language".into()
                }
                Some(answer) => name(answer),
                None if own.choices.is_empty() => "no answer".into(),
                None => format!("only the choices {}", listed(own.choices.iter().map(name))),
            };
            let standing = format!("{:?}", own.standing).to_lowercase();
            writeln!(f, "{standing:<9}{}: {}", own.place, plain(&own.question))?;
            if own.standing != Standing::Fixed {
                writeln!(f, "{:9}expected {expected}, and got {got}", "")?;
            }
        }
        Ok(())
    }
}
