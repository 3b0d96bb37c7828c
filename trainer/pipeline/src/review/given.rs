//! What was answered at once. Few visitors complain of a wrong answer, so the keeper must look.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use super::groups::repeats;
use super::likely::Adviser;
use super::{Likely, Wording};
use crate::deliver::log::{Choice, Record};

/// An answer, and the questions that got it.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Given {
    /// The answer, as it is now.
    pub answer: Likely,
    /// The commonest first.
    pub wordings: Vec<Wording>,
}

/// The answers that these `records` got and that are still there, the commonest first.
pub(super) fn list<'r>(
    records: impl Iterator<Item = &'r Record>,
    adviser: &Adviser<'_>,
) -> Vec<Given> {
    let mut by_answer = BTreeMap::<_, Vec<_>>::new();
    for record in records {
        let given = (&record.answer, &record.row);
        by_answer.entry(given).or_default().push(record);
    }
    let mut by_answer = Vec::from_iter(by_answer);
    by_answer.sort_by_key(|own| Reverse(own.1.len()));
    let given = by_answer.into_iter().filter_map(|((answer, row), own)| {
        let (answer, row) = (answer.clone()?, row.clone());
        Some(Given {
            answer: adviser.describe(&Choice { answer, row }, 0, false)?,
            wordings: Vec::from_iter(repeats(&own).iter().map(|own| Wording::new(own, true))),
        })
    });
    given.collect()
}
