//! Remembers a project's answers and its directories' rows, to tell what each has become.

use serde::{Deserialize, Serialize};

use super::pairing::Pairing;
use super::references::{Entry, Renames, Successions};
use crate::read::Dataset;
use crate::words::phrasing;

/// So many of those that were deleted are remembered, in case they come back.
const MOST_GONE: usize = 1000;

/// The answers and the rows, as they were last seen.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    answers: Vec<Entry>,
    rows: Vec<Entry>,
}

impl Ledger {
    /// Moves on to `data`, and gives what has become of each name.
    pub fn advance<'d>(&mut self, data: &'d Dataset) -> Renames<'d> {
        let mut answers = Vec::from_iter(data.answers.iter().map(|own| Entry {
            label: own.label.clone(),
            text: own.text.clone(),
            ..Entry::default()
        }));
        let mut questions = vec![Vec::new(); answers.len()];
        for (answer, question) in data
            .questions
            .iter()
            .filter_map(|own| own.answer.zip(Some(&own.text)))
        {
            answers[answer].phrasings.push(phrasing(question));
            questions[answer]
                .extend((!data.script.visitors.contains(question)).then_some(&**question));
        }
        let rows = data
            .script
            .tables
            .iter()
            .flat_map(|table| table.ids().zip(&table.rows));
        let rows = rows.map(|(id, cells)| Entry {
            label: id.into(),
            phrasings: cells
                .iter()
                .filter(|own| !own.is_empty())
                .map(|own| phrasing(own))
                .collect(),
            ..Entry::default()
        });
        let is_whole = data.problems.all.is_empty();
        Renames {
            answers: advance(&mut self.answers, answers, is_whole, |_, _| true),
            // Another person may have the same room.
            rows: advance(&mut self.rows, rows.collect(), is_whole, |old, new| {
                2 * old
                    .phrasings
                    .iter()
                    .filter(|own| new.phrasings.contains(own))
                    .count()
                    > old.phrasings.len()
            }),
            questions,
        }
    }
}

/// Unless the sheets were read whole, what is missing may only have a mistake in its row.
fn advance(
    known: &mut Vec<Entry>,
    new: Vec<Entry>,
    is_whole: bool,
    alike: fn(&Entry, &Entry) -> bool,
) -> Successions {
    let mut pairing = Pairing::new(known, &new);
    pairing.by_shared(|own| [(&own.label, &own.text)], |_, _| true);
    pairing.by_shared(
        |own| own.phrasings.iter().map(|key| (&own.label, key)),
        |_, _| true,
    );
    // Before the id, as serial numbers shift when a row is added.
    pairing.by_shared(|own| [own.shown()], |_, _| true);
    pairing.by_shared(|own| [&own.label], |old, _| !old.is_gone);
    pairing.by_shared(|own| &own.phrasings, alike);

    let successors = pairing.successors;
    let successions = Successions::new(std::mem::take(known), new, successors, is_whole);
    known.extend(
        successions
            .new
            .iter()
            .cloned()
            .chain(successions.missing().take(MOST_GONE)),
    );
    successions
}
