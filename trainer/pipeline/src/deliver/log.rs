//! The log of what visitors asked: JSON Lines, the same from the screen, `ask` and a device.

use hcnn::log::Masked;
use serde::{Deserialize, Serialize};

use crate::measure::Reply;
use crate::message::{plain, plain_json};
use crate::read::{ReadOptions, Source};
use crate::{Observer, Result, require};

/// A log keeps this many of its newest records.
pub const MAX_RECORDS: usize = 5000;

/// One question, and what came of it. Nothing in it tells one visitor from another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The date in UTC, such as `2026-03-09`, where there is a clock. A time could identify the visitor.
    #[serde(default)]
    pub day: Option<String>,
    /// What was asked, [masked](hcnn::log::Masked).
    pub question: String,
    /// Whether the words are those of a tile, a suggestion or a follow-up, and not the visitor's own.
    #[serde(default)]
    pub button: bool,
    /// What the question got.
    pub outcome: Outcome,
    /// The answer's label.
    #[serde(default)]
    pub answer: Option<String>,
    /// The table's row that the answer is about.
    #[serde(default)]
    pub row: Option<String>,
    /// The guesses that were offered in place of an answer, or the answer's follow-ups.
    #[serde(default)]
    pub choices: Vec<Choice>,
    /// The one of those that the visitor took.
    #[serde(default)]
    pub picked: Option<Choice>,
    /// What the visitor said of the answer or the picked guess. "None of these" is `false` too.
    #[serde(default)]
    pub helped: Option<bool>,
    /// The code of the reply's language.
    #[serde(default)]
    pub language: String,
    /// That of the model that replied.
    #[serde(default)]
    pub content_version: String,
}

/// What a question got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// An answer.
    Answer,
    /// Guesses to choose from.
    Choices,
    /// Neither.
    Declined,
}

/// An answer that was offered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// Its label.
    pub answer: String,
    /// As [`Record::row`].
    #[serde(default)]
    pub row: Option<String>,
}

impl Record {
    /// The record of a `question` that has just got `reply`.
    pub fn new(question: &[u8], reply: &Reply, content_version: &str, day: Option<String>) -> Self {
        let choices = reply.choices.iter().map(|choice| Choice {
            answer: choice.answer.clone(),
            row: choice.row.clone(),
        });
        Self {
            day,
            question: Masked(question).to_string(),
            button: false,
            outcome: match (&reply.answer, &reply.choices[..]) {
                (Some(_), _) => Outcome::Answer,
                (None, []) => Outcome::Declined,
                (None, _) => Outcome::Choices,
            },
            answer: reply.answer.clone(),
            row: reply.row.clone(),
            choices: choices.collect(),
            picked: None,
            helped: None,
            language: reply.language.clone(),
            content_version: content_version.into(),
        }
    }

    /// Whether the visitor got no answer at once, or said that it did not help.
    pub fn is_miss(&self) -> bool {
        self.outcome != Outcome::Answer || self.helped == Some(false)
    }

    /// Its line of the log, with the line's end.
    pub fn line(&self) -> String {
        let json = serde_json::to_string(self).expect("a record has only strings for keys");
        plain_json(&json) + "\n"
    }
}

/// What a turn changes in a log.
#[derive(Debug, Default)]
pub struct Change {
    /// The visitor's last record, before and after a pick was noted in it.
    pub amended: Option<(Record, Record)>,
    /// The record to add.
    pub added: Option<Record>,
}

/// Turns one visitor's conversation into records, as `web/screen/log.ts` does.
#[derive(Debug, Default)]
pub struct Visit {
    /// The last record and the words on its buttons, while one may still be picked.
    last: Option<(Record, Vec<String>)>,
}

impl Visit {
    /// Notes the `record` of a turn that got `reply`. One that takes a choice is a pick.
    pub fn note(&mut self, mut record: Record, reply: &Reply) -> Change {
        let mut change = Change::default();
        let is_given =
            |own: &Choice| (Some(&own.answer), &own.row) == (record.answer.as_ref(), &record.row);
        if let Some((last, buttons)) = self.last.take()
            && let Some(place) = last.choices.iter().position(is_given)
        {
            let mut amended = last.clone();
            amended.picked = Some(last.choices[place].clone());
            let is_guess = last.outcome == Outcome::Choices;
            change.amended = Some((last, amended));
            // A guess settles the question that it was offered for. A follow-up is a new question.
            if is_guess {
                return change;
            }
            record.question = Masked(buttons[place].as_bytes()).to_string();
            record.button = true;
        }
        let buttons = reply.choices.iter().map(|own| own.question.clone());
        self.last = Some((record.clone(), buttons.collect()));
        change.added = Some(record);
        change
    }
}

/// The records of a log, oldest first. A damaged line, such as a power cut leaves, is left out with
/// a note; a file with nothing else is no log.
pub fn read(source: &Source, observer: &dyn Observer) -> Result<Vec<Record>> {
    // A line may be cut inside a character, or padded with NUL, which `Source::text` refuses.
    let text = (source.text(&ReadOptions::default()))
        .unwrap_or_else(|_| String::from_utf8_lossy(source.bytes()).replace('\0', ""));
    let (mut records, mut damaged, mut first_cause) = (Vec::new(), Vec::new(), None);
    for (number, line) in (1..).zip(text.lines()) {
        match serde_json::from_str(line) {
            Ok(record) => records.push(record),
            Err(_) if line.trim().is_empty() => {}
            Err(error) => {
                damaged.push(number);
                first_cause.get_or_insert(error);
            }
        }
    }
    if let Some(cause) = first_cause {
        let cause = plain(&cause.to_string());
        require!(
            !records.is_empty(),
            Input,
            "{} is not a log ({}). Use the file that the screen downloads, or that `trainer ask \
             --log` or `trainer fetch` writes",
            source.name(),
            cause.split(" at line ").next().unwrap_or_default()
        );
    }
    if let Some(note) = source.left_out("a damaged record", &damaged) {
        observer.tell(crate::Level::Note, &note);
    }
    Ok(records)
}

/// A log of these records.
pub fn write<'r>(records: impl IntoIterator<Item = &'r Record>) -> String {
    records.into_iter().map(Record::line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Silent;

    const LINE: &str = concat!(
        r#"{"day":"2026-03-09","question":"café?","button":false,"outcome":"choices","answer":null,"#,
        r#""row":null,"choices":[{"answer":"where","row":"cafe"}],"#,
        r#""picked":{"answer":"where","row":"cafe"},"helped":true,"language":"en","#,
        r#""content_version":"1.0"}"#,
        "\n"
    );

    fn records(bytes: &[u8]) -> Result<Vec<Record>> {
        read(&Source::new("log.jsonl", bytes)?, &Silent)
    }

    #[test]
    fn the_line_is_fixed() {
        assert_eq!(write(&records(LINE.as_bytes()).unwrap()), LINE);
    }

    #[test]
    fn a_cut_line_costs_only_itself_and_new_fields_are_ignored() {
        let cut = &LINE.as_bytes()[..LINE.find('é').unwrap() + 1];
        let later = br#"{"question":"hi","outcome":"declined","mood":3}"#;
        let log = [LINE.as_bytes(), cut, b"\0\0\r\n\n", later].concat();
        let questions = records(&log).unwrap().into_iter().map(|own| own.question);
        assert!(questions.eq(["café?", "hi"]));
    }

    #[test]
    fn an_empty_file_is_a_log_and_a_sheet_is_not() {
        assert_eq!(records(b"\n").unwrap(), []);
        let error = records(br#"{"question":"hi","answer":"a"}"#).unwrap_err();
        let expected = "log.jsonl is not a log (missing field `outcome`). Use";
        assert!(error.to_string().starts_with(expected), "{error}");
    }
}
