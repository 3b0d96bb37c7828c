//! Makes sure that what the keeper wrote holds: each question as typed, and each trigger.

use std::collections::BTreeMap;

use hcnn::format::{ExactQuestions, Override, Triggers};
use hcnn::overrides::Phrase;

use crate::blob::Sections;
use crate::content::{Content, Example, Synonyms};
use crate::message::{counted, listed, quoted};
use crate::words::phrasing;
use crate::{Level, Observer, Progress, Result, require, run};

/// The most bytes that the section of exact questions takes besides its rows.
pub(super) const EXACT_OVERHEAD: usize = 16;

fn row(hash: u32, answer: Option<usize>) -> Override {
    Override {
        hash,
        answer: answer.map_or(Override::DECLINE, |answer| answer as u16),
    }
}

/// A row for each hash that only one answer claims, in order.
fn undisputed(rows: impl IntoIterator<Item = Override>) -> Vec<Override> {
    let mut claims = BTreeMap::new();
    for row in rows {
        claims
            .entry(row.hash)
            .or_insert(Some(row))
            .take_if(|first| *first != row);
    }
    claims.into_values().flatten().collect()
}

/// The section of triggers, if there are any. A phrase's synonyms trigger too.
pub(super) fn triggers(content: &Content) -> Result<Sections> {
    let (synonyms, mut lengths) = (Synonyms::new(&content.synonyms), 0);
    let (mut typed, mut reworded) = (BTreeMap::new(), Vec::new());
    for Example { answer, text, .. } in &content.triggers {
        let phrase = Phrase::new(text.as_bytes());
        require!(
            phrase.is_some(),
            Input,
            "the phrase {} in the `always` column must have 1 to {} words",
            quoted(text),
            Triggers::MAX_WORDS
        );
        let others = synonyms
            .reword(text)
            .into_iter()
            .filter_map(|other| Phrase::new(other.as_bytes()));
        for (i, phrase) in phrase.into_iter().chain(others).enumerate() {
            lengths |= phrase.length_bit;
            let own = row(phrase.hash, *answer);
            reworded.push(own);
            let is_alone = i > 0 || *typed.entry(own.hash).or_insert(own) == own;
            require!(
                is_alone,
                Input,
                "the phrase {} is in the `always` column of two answers; keep it for one",
                quoted(text)
            );
        }
    }
    for row in undisputed(reworded) {
        typed.entry(row.hash).or_insert(row);
    }
    let mut sections = Sections::default();
    if !typed.is_empty() {
        let rows = &Vec::from_iter(typed.into_values().flat_map(Override::to_bytes));
        sections.add(&Triggers { lengths, rows });
    }
    Ok(sections)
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
    let progress = Progress::new(observer, "replaying the sheet", content.questions.len());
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

/// Names the `failed` questions, each with its remedy.
pub(super) fn warn(failed: &[&Example], rows: &[Override], remedy: &str, observer: &dyn Observer) {
    let is_disputed = |own: &&&Example| {
        rows.binary_search_by_key(&phrasing(&own.text), |row| row.hash)
            .is_err()
    };
    let (disputed, lost): (Vec<&&Example>, _) = failed.iter().partition(is_disputed);
    for (failed, remedy) in [
        (
            disputed,
            "each reads like a question of another answer, which `trainer check` shows",
        ),
        (lost, remedy),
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
