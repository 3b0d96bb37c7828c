//! Makes sure that each of the keeper's questions gets its own answer when it is typed as in the sheet.

use std::collections::BTreeMap;

use hcnn::format::{ExactQuestions, Override};

use crate::blob::Sections;
use crate::content::{Content, Example};
use crate::message::{counted, listed, quoted};
use crate::words::phrasing;
use crate::{Level, Observer, Progress, Result, run};

/// The most bytes that the section of exact questions takes.
pub(super) const fn exact_bytes(rows: usize) -> usize {
    16 + Override::SIZE * rows
}

pub(super) fn row(hash: u32, answer: Option<usize>) -> Override {
    Override {
        hash,
        answer: answer.map_or(Override::DECLINE, |answer| answer as u16),
    }
}

/// A row for each hash that only one answer claims, in order.
pub(super) fn undisputed(rows: impl IntoIterator<Item = Override>) -> Vec<Override> {
    let mut claims = BTreeMap::new();
    for row in rows {
        claims
            .entry(row.hash)
            .or_insert(Some(row))
            .take_if(|first| *first != row);
    }
    claims.into_values().flatten().collect()
}

/// The rows for the sheet's questions, less those that stand under two answers.
pub(super) fn exact_rows(content: &Content) -> Vec<Override> {
    undisputed(
        content
            .questions
            .iter()
            .map(|own| row(phrasing(&own.text), own.answer)),
    )
}

pub(super) fn exact_section(rows: &[Override]) -> Sections {
    let mut sections = Sections::default();
    if !rows.is_empty() {
        sections.add(&ExactQuestions {
            rows: &Vec::from_iter(rows.iter().flat_map(|row| row.to_bytes())),
        });
    }
    sections
}

/// Asks `blob` the sheet's own questions, and returns those that do not get their own reply.
pub(super) fn replay<'c>(
    blob: &[u8],
    content: &'c Content,
    observer: &dyn Observer,
) -> Result<Vec<&'c Example>> {
    let progress = Progress::new(observer, "asking the questions", content.questions.len());
    let holds = run::each(blob, &content.questions, &progress, |own, engine| {
        let ranking = engine.rank();
        ranking.answer().map(|guess| guess.index) == own.answer
            && ranking.choices().next().is_none()
    })?;
    let failed = content
        .questions
        .iter()
        .zip(holds)
        .filter(|(_, holds)| !holds);
    Ok(failed.map(|(own, _)| own).collect())
}

/// The one of `rows` that a question has, unless it stands under two answers.
pub(super) fn row_of(rows: &[Override], question: &Example) -> Option<Override> {
    let place = rows.binary_search_by_key(&phrasing(&question.text), |row| row.hash);
    Some(rows[place.ok()?])
}

/// Names the `failed` questions, each with its remedy.
pub(super) fn warn(failed: &[&Example], rows: &[Override], observer: &dyn Observer) {
    let (disputed, lost): (Vec<&&Example>, _) =
        failed.iter().partition(|own| row_of(rows, own).is_none());
    for (failed, remedy) in [
        (
            disputed,
            "each reads like a question of another answer, which `trainer check` shows",
        ),
        (lost, "raise --max-size"),
    ] {
        if !failed.is_empty() {
            let names = listed(failed.iter().map(|own| quoted(&own.text)));
            let count = counted(failed.len(), "question");
            observer.tell(
                Level::Warning,
                &format!("the model fails on {count} of the sheet itself; {remedy}: {names}"),
            );
        }
    }
}
