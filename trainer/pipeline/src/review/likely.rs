//! The answers that a missed question may have been meant to get.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;

use hcnn::Model;
use hcnn::conversation::{Context, Conversation};
use serde::Serialize;
use ts_rs::TS;

use super::groups::is_near;
use crate::Result;
use crate::deliver::log::{Choice, Outcome, Record};
use crate::measure::{Reply, offered};
use crate::read::Dataset;
use crate::read::script::{Directory, Piece, pieces};
use crate::run::Runner;
use crate::words::{placed_words, tokens};

const MOST_LIKELY: usize = 3;

/// A guess with less of the probability than this is not worth the keeper's reading.
const LEAST_SHARE: f32 = 0.1;

/// An answer to propose.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Likely {
    /// Its label.
    pub answer: String,
    /// The table's row that it is about.
    pub row: Option<String>,
    /// What it says.
    pub text: String,
    /// How many visitors tapped it, and did not then say that it was no help.
    pub taps: usize,
    /// Whether the newest model gives it.
    pub is_given: bool,
}

impl Likely {
    /// Its text in the model that last gave it in these `records`, if that is among the `earlier`.
    pub(super) fn as_said(
        &self,
        records: &[&Record],
        earlier: &[(Model<'_>, &[u8])],
    ) -> Option<String> {
        let given = records
            .iter()
            .rfind(|own| own.answer.as_ref() == Some(&self.answer))?;
        let (model, blob) = earlier
            .iter()
            .find(|own| own.0.content_version() == given.content_version)?;
        let conversation = Conversation::new(model, blob).ok()?;
        let reply = conversation.give(&mut Context::new(), &self.answer, self.row.as_deref())?;
        Some(reply.text().collect())
    }
}

pub(super) struct Adviser<'a> {
    data: Option<&'a Dataset>,
    /// Each answer's text by its label; `None` with neither sheet nor model.
    texts: Option<HashMap<&'a str, Cow<'a, str>>>,
    model: Option<(Runner<'a>, Conversation<'a>)>,
}

impl<'a> Adviser<'a> {
    pub(super) fn new(
        data: Option<&'a Dataset>,
        model: Option<(&'a Model<'a>, &'a [u8])>,
    ) -> Result<Self> {
        let texts = match (data, model) {
            (_, Some((model, _))) if model.signal_weights().is_some() => {
                Some(offered(model).collect())
            }
            (Some(data), _) => Some(
                data.labelled_texts()
                    .map(|(label, text)| (label, text.into()))
                    .collect(),
            ),
            (None, model) => model.map(|(model, _)| offered(model).collect()),
        };
        let start = |(model, blob)| {
            Conversation::new(model, blob).map(|own| (Runner::new(model, None), own))
        };
        Ok(Self {
            data,
            texts,
            model: model.map(start).transpose()?,
        })
    }

    /// The likely answers to `question`, and the one that its `records` most complain of. With no
    /// question, the model is not asked.
    pub(super) fn advise(
        &mut self,
        question: Option<&str>,
        records: &[&Record],
    ) -> Result<(Vec<Likely>, Option<Likely>)> {
        let choice = |answer: &str, row: &Option<String>| Choice {
            answer: answer.into(),
            row: row.clone(),
        };
        let unhelpful = records.iter().filter(|own| own.outcome == Outcome::Answer);
        let rejected =
            tally(unhelpful.filter_map(|own| Some(choice(own.answer.as_ref()?, &own.row))));
        let offers = records.iter().filter(|own| own.outcome == Outcome::Choices);
        let content = offers.clone().filter(|own| own.helped != Some(false));
        let mut proposed = tally(content.filter_map(|own| own.picked.clone()));

        let mut given = None;
        if let Some(((runner, conversation), question)) = self.model.as_mut().zip(question) {
            let (engine, context) = (&mut runner.engine()?, &mut Context::new());
            let reply = Reply::new(
                conversation,
                engine,
                context,
                question.as_bytes(),
                MOST_LIKELY,
            );
            given = reply.answer.as_ref().map(|own| choice(own, &reply.row));
            let choices = reply.choices.iter().filter(|_| given.is_none());
            let top = reply
                .top
                .iter()
                .filter(|own| reply.confidence > 0.0 && own.probability >= LEAST_SHARE);
            let guesses = (given.iter().cloned())
                .chain(choices.map(|own| choice(&own.answer, &own.row)))
                .chain(top.map(|own| choice(&own.answer, &None)));
            proposed.extend(guesses.map(|own| (own, 0)));
        } else {
            proposed.extend(
                offers
                    .flat_map(|own| &own.choices)
                    .map(|own| (own.clone(), 0)),
            );
        }
        let mut likely = Vec::<Likely>::new();
        for (own, taps) in proposed {
            let is_listed = |other: &Likely| other.answer == own.answer && other.row == own.row;
            let is_rejected = taps == 0 && rejected.iter().any(|other| other.0 == own);
            if likely.len() < MOST_LIKELY && !is_rejected && !likely.iter().any(is_listed) {
                likely.extend(self.describe(&own, taps, given.as_ref() == Some(&own)));
            }
        }
        let rejected = rejected.first();
        Ok((
            likely,
            rejected.and_then(|own| self.describe(&own.0, 0, false)),
        ))
    }

    /// `None` for an answer that is gone, or that lacks the row that it needs.
    pub(super) fn describe(&self, choice: &Choice, taps: usize, is_given: bool) -> Option<Likely> {
        let mut text = match &self.texts {
            Some(texts) => texts.get(&*choice.answer)?.to_string(),
            None => choice.answer.clone(),
        };
        if let Some(table) = self.data.and_then(|data| table_of(data, &choice.answer)) {
            let row = row_of(table, choice.row.as_ref()?)?;
            let filled = pieces(&text).into_iter().map(|piece| match piece {
                Piece::Text(text) => text,
                Piece::Hole(_, column) => table
                    .column(column.unwrap_or("name"))
                    .map_or("", |at| &row[at]),
            });
            text = filled.collect();
        }
        Some(Likely {
            answer: choice.answer.clone(),
            row: choice.row.clone(),
            text,
            taps,
            is_given,
        })
    }
}

/// Each of `choices` with how often it occurs, the commonest first.
fn tally(choices: impl Iterator<Item = Choice>) -> Vec<(Choice, usize)> {
    let mut counts = Vec::<(Choice, usize)>::new();
    for choice in choices {
        match counts.iter_mut().find(|own| own.0 == choice) {
            Some(own) => own.1 += 1,
            None => counts.push((choice, 1)),
        }
    }
    counts.sort_by_key(|own| Reverse(own.1));
    counts
}

fn table_of<'d>(data: &'d Dataset, label: &str) -> Option<&'d Directory> {
    data.script.tables.get(data.script.table_of(label)?)
}

fn row_of<'t>(table: &'t Directory, id: &str) -> Option<&'t Vec<String>> {
    table
        .ids()
        .zip(&table.rows)
        .find(|own| own.0 == id)
        .map(|own| own.1)
}

/// A visitor's `question` as a sheet should hold it for an `answer`, which may be about a row.
///
/// Its own braces would be read as holes. The row's name becomes one, so that the question serves
/// for every row.
pub fn for_sheet(question: &str, answer: Option<(&str, Option<&str>)>, data: &Dataset) -> String {
    let question = question.replace('{', "(").replace('}', ")");
    let named = answer.and_then(|(label, row)| {
        let table = table_of(data, label)?;
        Some((table, row_of(table, row?)?))
    });
    let Some((table, row)) = named else {
        return question;
    };
    let is_name = |column: &String| {
        ["name", "alias"]
            .iter()
            .any(|own| column.to_lowercase().starts_with(own))
    };
    let names = table.columns.iter().zip(row).filter(|own| is_name(own.0));
    let names: Vec<_> = names.flat_map(|own| tokens(own.1)).collect();
    let words = placed_words(&question);
    let is_named = |own: &(Vec<char>, _)| names.iter().any(|name| is_near(&own.0, name));
    let first = words.iter().position(is_named);
    let run = first
        .zip(words.iter().rposition(is_named))
        .map(|(first, last)| &words[first..=last]);
    // A name may have one other word inside it, and a number alone is none.
    let is_name = |run: &&[(Vec<char>, _)]| {
        run.iter().filter(|own| !is_named(own)).count() <= 1
            && run
                .iter()
                .any(|own| own.0.iter().any(|letter| letter.is_alphabetic()))
    };
    match run.filter(is_name) {
        Some(run) => {
            let (before, after) = (
                &question[..run[0].1.start],
                &question[run[run.len() - 1].1.end..],
            );
            format!("{before}{{{}}}{after}", table.name)
        }
        None => question,
    }
}
