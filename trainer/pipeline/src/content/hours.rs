//! What opening hours add to the texts that a model learns from and shows.

use super::{Content, Example, Origin, conversation_words};
use crate::read::hours::list;
use crate::read::script::{Piece, pieces};
use crate::words::{Word, placed_words, stem, tokens};

impl Content {
    /// Whether it has hours or dates.
    pub fn needs_clock(&self) -> bool {
        let has_rows = self.used_tables().any(|own| own.1.hours_column().is_some());
        has_rows || !self.script.times.is_empty()
    }

    /// Keeps its date only if it needs a clock, and has each answer show any hours that are no schedule.
    pub(super) fn add_hours(&mut self) {
        self.script.today = self.script.today.filter(|_| self.needs_clock());
        for answer in &mut self.answers {
            let times = self
                .script
                .times
                .get(&answer.label)
                .filter(|own| own.schedule().is_none());
            if let Some(hours) = times
                .and_then(|own| own.hours.as_ref())
                .filter(|own| !answer.shown().contains(*own))
            {
                answer.text = Some(format!("{hours}\n\n{}", answer.shown()));
            }
        }
    }

    /// Whether an answer shows the hours of a table's row.
    pub(crate) fn shows_row_hours(&self, label: &str) -> bool {
        let Some(table) = self
            .script
            .table_of(label)
            .map(|own| &self.script.tables[own])
        else {
            return false;
        };
        let own = self
            .answers
            .iter()
            .find(|own| own.label == label)
            .map(|own| own.shown());
        let text = own
            .or(self.script.text(label, self.script.own_language()))
            .unwrap_or_default();
        let is_hours = |column| {
            table
                .column(column)
                .is_some_and(|own| Some(own) == table.hours_column())
        };
        pieces(text)
            .into_iter()
            .any(|own| matches!(own, Piece::Hole(_, Some(column)) if is_hours(column)))
    }

    /// Whether the answer at a position has a schedule of its own.
    pub(crate) fn has_schedule(&self, answer: usize) -> bool {
        (self.script.times.get(&self.answers[answer].label))
            .is_some_and(|own| own.schedule().is_some())
    }

    /// The words and phrases for days and times in its languages.
    pub(crate) fn time_phrases(&self) -> Vec<&'static str> {
        let lists = self
            .spoken()
            .into_iter()
            .flat_map(|code| ["asks", "days", "months", "dates"].map(|own| list(code, own)));
        lists.flatten().flat_map(|own| own.split(',')).collect()
    }

    /// The usual ways to ask whether a place is open, for each answer that has a schedule.
    pub(crate) fn hours_examples(&self) -> Vec<Example> {
        if self.script.times.is_empty() {
            return Vec::new();
        }
        let (mut examples, common) = (Vec::new(), self.common_words());
        for code in self.spoken() {
            let timely = Vec::from_iter(
                conversation_words::words(code, "time")
                    .concat()
                    .iter()
                    .map(|own| stem(own)),
            );
            let is_subject = |word: &Word| !common.contains(word) && !timely.contains(&stem(word));
            let (forms, own) = (
                list(code, "opens"),
                (0..self.answers.len()).filter(|&own| self.has_schedule(own)),
            );
            for answer in own {
                let question = self.question_in(answer, code);
                if !tokens(question)
                    .iter()
                    .any(|own| timely.contains(&stem(own)))
                {
                    continue;
                }
                // "When is the pool open?" is about the pool, and "When do you open?" about the whole place.
                let subject = Vec::from_iter(
                    placed_words(question)
                        .into_iter()
                        .filter(|own| is_subject(&own.0))
                        .map(|own| &question[own.1]),
                )
                .join(" ");
                let forms = forms
                    .get(usize::from(!subject.is_empty()))
                    .into_iter()
                    .flat_map(|own| own.split(','));
                examples.extend(forms.map(|form| Example {
                    answer: Some(answer),
                    text: form.replace("{}", &subject),
                    origin: Origin::Reworded,
                }));
            }
        }
        examples
    }

    /// An answer's first question in a language, or else nothing.
    fn question_in(&self, answer: usize, code: &str) -> &str {
        let mut translated = self.script.questions.iter();
        let own =
            translated.find(|own| own.label == self.answers[answer].label && own.language == code);
        let first = self
            .first_questions
            .get(answer)
            .filter(|_| self.spoken()[0] == code);
        own.map(|own| &own.text).or(first).map_or("", |own| own)
    }
}
