//! Reads what one row of a sheet adds to the script.

use anyhow::Result;
use hcnn::format::SmallTalk;

use super::{DialogueColumns, PHRASE_LABELS, Script, Wording};
use crate::read::collector::{Collector, Found};
use crate::read::table::{Row, Table};
use crate::read::{Source, tidy};

/// A row, and the label of its answer; `None` is to decline.
pub(crate) struct DialogueRow<'a, 'o> {
    pub out: &'a mut Collector<'o>,
    pub source: &'a Source,
    pub table: &'a Table,
    pub columns: &'a DialogueColumns,
    pub row: &'a Row,
    pub label: Option<String>,
    pub has_question: bool,
}

impl DialogueRow<'_, '_> {
    pub(super) fn cell(&self, column: usize) -> String {
        let cell = self.table.name_cell(self.row, column);
        format!("{}: {cell}", self.row.place(self.source))
    }

    /// Whether it holds the words for declining or the like, and no question.
    pub(crate) fn is_phrase(&self) -> bool {
        self.is_among(&PHRASE_LABELS) || self.is_small_talk()
    }

    /// With a question, it is an answer like any other, which takes the place of the built-in one.
    fn is_small_talk(&self) -> bool {
        !self.has_question && self.is_among(&SmallTalk::LABELS)
    }

    fn is_among(&self, labels: &[&str]) -> bool {
        (self.label.as_ref()).is_some_and(|label| labels.contains(&&*label.to_lowercase()))
    }

    /// The language of its columns with no suffix.
    pub(crate) fn language(&mut self) -> String {
        let script = &mut self.out.data.script;
        let language = self.columns.language(self.row);
        let is_said = language.is_some() || !self.columns.translations.is_empty();
        let language = language.unwrap_or(script.own_language().into());
        if is_said && script.languages.is_empty() && !self.out.data.questions.is_empty() {
            script.languages.push(Script::USUAL_LANGUAGE.into());
        }
        if is_said && !script.languages.contains(&language) {
            script.languages.push(language.clone());
        }
        language
    }

    /// Notes the language of `text`, and its cell if it may have a placeholder.
    fn wording(
        &mut self,
        (text, column): (&str, usize),
        language: &str,
        is_question: bool,
    ) -> Option<Wording> {
        let languages = &mut self.out.data.script.languages;
        if language != Script::USUAL_LANGUAGE || !languages.is_empty() {
            languages.extend(Some(language.to_owned()).filter(|own| !languages.contains(own)));
        }
        let label = self.label.clone()?;
        if text.contains('{') {
            let brace = (label.clone(), is_question, text.into(), self.cell(column));
            self.out.data.marginalia.braces.push(brace);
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

    /// Notes any placeholder in the label, which is the answer's text too where it has no other.
    pub(crate) fn note_label(&mut self, column: usize) {
        if let Some(label) = self.label.as_ref().filter(|label| label.contains('{')) {
            let brace = (label.clone(), false, label.clone(), self.cell(column));
            self.out.data.marginalia.braces.push(brace);
        }
    }

    /// Takes the answer's text, from a column.
    pub(crate) fn add_text(&mut self, text: (&str, usize), language: &str) -> Result<()> {
        let Some(own) = self.wording(text, language, false) else {
            return Ok(());
        };
        if self.is_small_talk() {
            self.out.file_has_content = true;
            self.out.data.script.small_talk.push(own);
            return Ok(());
        }
        if language == self.out.data.script.own_language() && !self.is_phrase() {
            return self
                .out
                .describe(self.row.place(self.source), &own.label, text.0);
        }
        let cell = self.cell(text.1);
        self.out.translate(own, &cell)
    }

    /// Takes a question, from a column.
    pub(crate) fn add_question(
        &mut self,
        found: Found<'_>,
        column: usize,
        language: &str,
    ) -> Result<()> {
        let question = self.wording((found.question, column), language, true);
        let after = self.ids(self.columns.after)?;
        if self.columns.is_visitors(self.row) {
            *self
                .out
                .visitors
                .entry(tidy::line(found.question))
                .or_default() += 1;
        }
        if let Some(expectation) = self.columns.expectation(self.row) {
            let expected = (found.place.clone(), tidy::line(found.question), expectation);
            self.out.data.marginalia.expectations.push(expected);
        }
        match question {
            Some(question) if !after.is_empty() => {
                let (place, is_plain) = (&found.place, found.always.is_empty());
                anyhow::ensure!(
                    is_plain,
                    "{place}: a row cannot have both `after` and `always`. Empty one of the two"
                );
                self.out.add_follow_up(found, &question.language, &after);
                return Ok(());
            }
            Some(question) if language != self.out.data.script.own_language() => {
                self.out.data.script.questions.push(question);
            }
            _ => {}
        }
        self.out.add(found)
    }

    fn ids(&self, column: Option<usize>) -> Result<Vec<String>> {
        let ids = self.table.list(self.source, self.row, column)?;
        Ok(ids.into_iter().map(tidy::block).collect())
    }

    /// Takes its choices, and QnA Maker's prompts.
    pub(crate) fn add_links(&mut self) -> Result<()> {
        let (Some(label), columns) = (self.label.clone(), self.columns) else {
            return Ok(());
        };
        for column in [columns.choices, columns.after].into_iter().flatten() {
            for id in self.ids(Some(column))? {
                let choice = (label.clone(), id.clone());
                if Some(column) == columns.choices
                    && !self.out.data.script.choices.contains(&choice)
                {
                    self.out.data.script.choices.push(choice);
                }
                let reference = (label.clone(), id, self.cell(column));
                self.out.data.marginalia.references.push(reference);
            }
        }
        if let Some(number) = columns.number.and_then(|own| self.row.cell(own).as_text()) {
            self.out.prompts.labels.insert(number.into(), label.clone());
        }
        if columns.is_context_only(self.row) {
            self.out.prompts.context_only.insert(label.clone());
        }
        let prompts = columns.prompts(self.source, self.table, self.row)?;
        (self.out.prompts.shown).extend(prompts.into_iter().map(|prompt| (label.clone(), prompt)));
        Ok(())
    }
}
