//! All that a keeper put into one model, in a form that can be kept and compared with the next.

use std::collections::BTreeMap;
use std::fmt;

use hcnn::Model;
use hcnn::format::Choices;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::offered;
use crate::blob::section;
use crate::content::Content;
use crate::message::{counted, plain, quoted};
use crate::read::DECLINE_LABEL;
use crate::read::script::Directory;
use crate::{Result, Size};

/// What an entry is, in the order of a listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Item {
    Answer,
    Translation,
    Row,
    Question,
    Trigger,
    Choice,
    Synonym,
    Setting,
}

/// The text of each item, by its name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot(BTreeMap<Item, BTreeMap<String, String>>);

/// An item that was added, changed or removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Difference {
    /// What it is.
    pub item: Item,
    /// What the keeper knows it by.
    pub name: String,
    /// `None` if it is new.
    pub old: Option<String>,
    /// `None` if it is gone.
    pub new: Option<String>,
}

impl Snapshot {
    /// Of what a model was fitted to.
    pub fn new(content: &Content) -> Self {
        let (mut snapshot, script) = (Self::default(), &content.script);
        // An answer that is labelled by its text would lose its name when it is reworded.
        let name = |answer: Option<usize>| match answer {
            None => DECLINE_LABEL,
            Some(at) => match (&content.answers[at].text, content.first_questions.get(at)) {
                (None, Some(first)) if !first.is_empty() => first,
                _ => &content.answers[at].label,
            },
        };
        for (position, answer) in content.answers.iter().enumerate() {
            snapshot.set(Item::Answer, name(Some(position)), answer.shown());
        }
        for own in &script.texts {
            match own.language == script.own_language() {
                true => snapshot.set(Item::Answer, &own.label, &own.text),
                false => {
                    let name = format!("{} ({})", own.label, own.language);
                    snapshot.set(Item::Translation, &name, &own.text);
                }
            }
        }
        for (item, examples) in [
            (Item::Question, &content.questions),
            (Item::Trigger, &content.triggers),
        ] {
            for example in examples {
                snapshot.set(item, &example.text, name(example.answer));
            }
        }
        for own in &script.follow_ups {
            let name = format!("{} (after {})", own.question.text, own.after.join(", "));
            snapshot.set(Item::Question, &name, &own.question.label);
        }
        for (from, to) in &script.choices {
            snapshot.set(Item::Choice, &format!("{to} after {from}"), "");
        }
        for group in &content.synonyms {
            snapshot.set(Item::Synonym, &group.join(", "), "");
        }
        script
            .tables
            .iter()
            .for_each(|table| snapshot.add_rows(table));
        if !content.suggested.is_empty() {
            let count = content.suggested.len().to_string();
            snapshot.set(Item::Setting, "model-written questions", &count);
        }
        snapshot
    }

    /// Of a model whose sheets are not known: only its answers.
    pub fn of_model(model: &Model<'_>) -> Self {
        let mut snapshot = Self::default();
        offered(model).for_each(|(label, text)| snapshot.set(Item::Answer, label, &text));
        snapshot
    }

    fn add_rows(&mut self, table: &Directory) {
        let [name, id] = ["name", "id"].map(|column| table.column(column));
        for row in &table.rows {
            let cell = |column: Option<usize>| column.map_or("", |column| &row[column]);
            let cells = table
                .columns
                .iter()
                .zip(row)
                .filter(|own| !own.1.is_empty());
            let cells: Vec<_> = cells
                .map(|(name, cell)| format!("{name}: {cell}"))
                .collect();
            let name = format!("{} ({})", cell(name), cell(id));
            self.set(Item::Row, name.trim_end_matches(" ()"), &cells.join("\n"));
        }
    }

    /// Adds an item. Namesakes share an entry, so that a change to either shows.
    pub fn set(&mut self, item: Item, name: &str, text: &str) {
        let entry = self.0.entry(item).or_default().entry(name.into());
        entry
            .and_modify(|own| *own += &format!("\n{text}"))
            .or_insert(text.into());
    }

    /// How it differs from an `old` one.
    pub fn since(&self, old: &Self) -> Vec<Difference> {
        let mut both = BTreeMap::<_, [Option<&String>; 2]>::new();
        for (side, snapshot) in [old, self].into_iter().enumerate() {
            for (item, entries) in &snapshot.0 {
                for (name, text) in entries {
                    both.entry((*item, name)).or_default()[side] = Some(text);
                }
            }
        }
        let changed = both.into_iter().filter(|(_, [old, new])| old != new);
        let difference = |((item, name), [old, new]): ((_, &String), [Option<&String>; 2])| {
            // Of a row, only the cells that differ.
            let own = |text: Option<&String>, other: Option<&String>| {
                let shared = other.filter(|_| item == Item::Row);
                let is_own = |line: &&str| shared.is_none_or(|o| o.lines().all(|l| l != *line));
                text.map(|text| Vec::from_iter(text.lines().filter(is_own)).join("\n"))
            };
            Difference {
                item,
                name: name.clone(),
                old: own(old, new),
                new: own(new, old),
            }
        };
        changed.map(difference).collect()
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let item = format!("{:?}", self.item).to_lowercase();
        let name = quoted(&self.name);
        match (&self.old, &self.new) {
            (Some(old), Some(new)) => {
                let (old, new) = (plain(old), plain(new));
                write!(
                    f,
                    "changed  {item} {name}\n{0:9}from: {old}\n{0:9}to:   {new}",
                    ""
                )
            }
            (None, _) => write!(f, "added    {item} {name}"),
            (_, None) => write!(f, "removed  {item} {name}"),
        }
    }
}

/// The figures of a blob that tell how it will behave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Profile {
    /// What a device reports.
    pub content_version: String,
    /// The blob's length.
    pub size_bytes: usize,
    /// How many answers or passages it has.
    pub answers: usize,
    /// The least confidence that is answered.
    pub threshold: f32,
    /// The least chance of a right choice at which it offers any; `None` if it never does.
    pub choice_threshold: Option<f32>,
}

impl Profile {
    /// Fails if core refuses `blob`.
    pub fn new(blob: &[u8]) -> Result<Self> {
        let model = Model::from_bytes(blob)?;
        Ok(Self {
            content_version: model.content_version().into(),
            size_bytes: model.size(),
            answers: model.answer_count(),
            threshold: model.threshold(),
            choice_threshold: section::<Choices<'_>>(blob).map(|choices| choices.offer),
        })
    }

    /// Each figure's name and value.
    pub fn lines(&self) -> [(&'static str, String); 5] {
        let choices = self.choice_threshold.map(|own| format!("{own:.2}"));
        [
            ("content version", plain(&self.content_version)),
            ("holds", counted(self.answers, "answer")),
            ("size", Size(self.size_bytes).to_string()),
            ("threshold to answer", format!("{:.2}", self.threshold)),
            ("threshold for choices", choices.unwrap_or("none".into())),
        ]
    }
}
