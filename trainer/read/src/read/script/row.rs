//! Reads what one row of a sheet adds to the script.

use anyhow::Result;

use super::{FollowUp, PHRASE_LABELS, Script, ScriptColumns, Wording};
use crate::read::collector::{Collector, Found};
use crate::read::table::{Row, Table};
use crate::read::{Source, tidy};

/// A row, and the label of its answer; `None` is to decline.
pub(crate) struct ScriptRow<'a> {
    pub source: &'a Source,
    pub table: &'a Table,
    pub columns: &'a ScriptColumns,
    pub row: &'a Row,
    pub label: Option<String>,
}

impl ScriptRow<'_> {
    fn cell(&self, column: usize) -> String {
        let cell = self.table.name_cell(self.row, column);
        format!("{}: {cell}", self.row.place(self.source))
    }

    /// Whether it holds the words for declining or the like, and no question.
    pub(crate) fn is_phrase(&self) -> bool {
        (self.label.as_ref()).is_some_and(|label| PHRASE_LABELS.contains(&&*label.to_lowercase()))
    }

    /// The language of its columns with no suffix.
    pub(crate) fn language(&self, out: &mut Collector<'_>) -> String {
        let script = &mut out.data.script;
        let language = self.columns.language(self.row);
        let is_said = language.is_some() || !self.columns.translations.is_empty();
        let language = language.unwrap_or(script.own_language().into());
        if is_said && script.languages.is_empty() && !out.data.questions.is_empty() {
            script.languages.push(Script::USUAL_LANGUAGE.into());
        }
        if is_said && !script.languages.contains(&language) {
            script.languages.push(language.clone());
        }
        language
    }

    /// Notes the language of `text`, and its cell if it may have a hole.
    fn wording(
        &self,
        (text, column): (&str, usize),
        language: &str,
        is_question: bool,
        out: &mut Collector<'_>,
    ) -> Option<Wording> {
        let languages = &mut out.data.script.languages;
        if language != Script::USUAL_LANGUAGE || !languages.is_empty() {
            languages.extend(Some(language.to_owned()).filter(|own| !languages.contains(own)));
        }
        let label = self.label.clone()?;
        if text.contains('{') {
            let brace = (label.clone(), is_question, text.into(), self.cell(column));
            out.data.marginalia.braces.push(brace);
        }
        Some(Wording {
            label: if self.is_phrase() {
                label.to_lowercase()
            } else {
                label
            },
            language: language.into(),
            text: if is_question {
                tidy::line(text)
            } else {
                tidy::block(text)
            },
        })
    }

    /// Notes any hole in the label, which is the answer's text too where it has no other.
    pub(crate) fn note_label(&self, column: usize, out: &mut Collector<'_>) {
        if let Some(label) = self.label.as_ref().filter(|label| label.contains('{')) {
            let brace = (label.clone(), false, label.clone(), self.cell(column));
            out.data.marginalia.braces.push(brace);
        }
    }

    /// Takes the answer's text, from a column.
    pub(crate) fn add_text(
        &self,
        text: (&str, usize),
        language: &str,
        out: &mut Collector<'_>,
    ) -> Result<()> {
        let Some(own) = self.wording(text, language, false, out) else {
            return Ok(());
        };
        if language == out.data.script.own_language() && !self.is_phrase() {
            return out.describe(self.row.place(self.source), &own.label, text.0);
        }
        out.translate(own, &self.cell(text.1))
    }

    /// Takes a question, from a column.
    pub(crate) fn add_question(
        &self,
        found: Found<'_>,
        column: usize,
        language: &str,
        out: &mut Collector<'_>,
    ) -> Result<()> {
        let question = self.wording((found.question, column), language, true, out);
        let after = self.ids(self.columns.after)?;
        if self.columns.is_visitors(self.row) {
            *out.visitors.entry(tidy::line(found.question)).or_default() += 1;
        }
        if let Some(expectation) = self.columns.expectation(self.row) {
            let expected = (found.place.clone(), tidy::line(found.question), expectation);
            out.data.marginalia.expectations.push(expected);
        }
        match question {
            Some(question) if !after.is_empty() => {
                anyhow::ensure!(
                    found.always.is_empty(),
                    "{}: a row cannot have both `after` and `always`. Empty one of the two",
                    found.place
                );
                (out.data.marginalia.follow_ups).push((question.label.clone(), found.place));
                out.data
                    .script
                    .follow_ups
                    .push(FollowUp { question, after });
                return Ok(());
            }
            Some(question) if language != out.data.script.own_language() => {
                out.data.script.questions.push(question);
            }
            _ => {}
        }
        out.add(found)
    }

    fn ids(&self, column: Option<usize>) -> Result<Vec<String>> {
        let ids = self.table.list(self.source, self.row, column)?;
        Ok(ids.into_iter().map(tidy::block).collect())
    }

    /// Takes its choices, and QnA Maker's prompts.
    pub(crate) fn add_links(&self, out: &mut Collector<'_>) -> Result<()> {
        let (Some(label), columns) = (&self.label, self.columns) else {
            return Ok(());
        };
        for column in [columns.choices, columns.after].into_iter().flatten() {
            for id in self.ids(Some(column))? {
                let choice = (label.clone(), id.clone());
                if Some(column) == columns.choices && !out.data.script.choices.contains(&choice) {
                    out.data.script.choices.push(choice);
                }
                (out.data.marginalia.references).push((label.clone(), id, self.cell(column)));
            }
        }
        if let Some(number) = columns.number.and_then(|own| self.row.cell(own).as_text()) {
            out.prompts.labels.insert(number.into(), label.clone());
        }
        if columns.is_context_only(self.row) {
            out.prompts.context_only.insert(label.clone());
        }
        let prompts = columns.prompts(self.source, self.table, self.row)?;
        (out.prompts.shown).extend(prompts.into_iter().map(|prompt| (label.clone(), prompt)));
        Ok(())
    }
}
