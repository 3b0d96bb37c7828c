//! Writes what was read, from whatever format, as the project's own sheet.

use std::collections::{HashMap, HashSet};

use super::{as_text, csv};
use crate::message::counted;
use crate::read::script::{ASKED_BY, Script, VISITOR};
use crate::read::{DECLINE_LABEL, Dataset, Split};

/// Two CSV files that read back as the data set that they were made from.
pub struct Converted {
    /// The questions and answers.
    pub sheet: Vec<u8>,
    /// The synonyms, if there are any.
    pub synonyms: Option<Vec<u8>>,
    /// What a sheet has no place for.
    pub notes: Vec<String>,
}

const TIMES: [&str; 3] = ["hours", "show_from", "show_until"];

/// A row's cells, by their columns' names.
type Row = HashMap<String, String>;

/// Whether a label that has no text is a name, and not the text itself.
fn is_name(label: &str) -> bool {
    !label.contains(char::is_whitespace)
        && !label.ends_with(|c: char| !c.is_alphanumeric())
        && label.len() <= 60
}

struct Rows<'a> {
    script: &'a Script,
    rows: Vec<Row>,
    /// The text of each label in the first language.
    texts: HashMap<&'a str, &'a str>,
    /// The ids of answers that have none, but that a `choices` or `after` cell must name.
    new_ids: HashMap<&'a str, String>,
    /// The position of each label's first row.
    firsts: HashMap<&'a str, usize>,
}

impl<'a> Rows<'a> {
    fn new(data: &'a Dataset) -> Self {
        let script = &data.script;
        let own = script
            .texts
            .iter()
            .filter(|own| own.language == script.own_language());
        let named = data
            .answers
            .iter()
            .filter_map(|own| Some((&*own.label, own.text.as_deref()?)));
        let mut texts: HashMap<_, _> = own
            .map(|own| (&*own.label, &*own.text))
            .chain(named)
            .collect();
        texts.retain(|label, text| label != text);
        let follow_ups = script.follow_ups.iter();
        let linked = (script.choices.iter().flat_map(|own| [&own.0, &own.1]))
            .chain(follow_ups.flat_map(|own| own.after.iter().chain([&own.question.label])));
        let taken: HashSet<_> = data
            .answers
            .iter()
            .map(|own| &own.label)
            .chain(linked.clone())
            .collect();
        let mut free = (1..)
            .map(|number| format!("a{number}"))
            .filter(|own| !taken.contains(own));
        let mut new_ids = HashMap::new();
        for label in linked.filter(|own| !is_name(own) && !texts.contains_key(own.as_str())) {
            (new_ids.entry(&**label)).or_insert_with(|| free.next().unwrap_or_default());
        }
        Self {
            script,
            rows: Vec::new(),
            texts,
            new_ids,
            firsts: HashMap::new(),
        }
    }

    fn id(&self, label: &'a str) -> &str {
        self.new_ids.get(label).map_or(label, String::as_str)
    }

    fn column(&self, stem: &str, language: &str) -> String {
        match language == self.script.own_language() {
            true => stem.into(),
            false => format!("{stem}_{language}"),
        }
    }

    /// Starts a row. Only an id's first has its text.
    fn add(&mut self, label: &'a str) -> &mut Row {
        let is_first = *self.firsts.entry(label).or_insert(self.rows.len()) == self.rows.len();
        let text = self.texts.get(label).copied();
        let has_id = text.is_some() || is_name(label) || self.new_ids.contains_key(label);
        let (id, text) = match has_id || label == DECLINE_LABEL {
            true if is_first && label != DECLINE_LABEL => (self.id(label), text.unwrap_or(label)),
            true => (self.id(label), ""),
            false => ("", label),
        };
        let mut row = Row::from([("id".into(), id.into()), ("answer".into(), text.into())]);
        if self.script.own_language() != Script::USUAL_LANGUAGE {
            row.insert("language".into(), self.script.own_language().into());
        }
        self.rows.push_mut(row)
    }

    fn first(&mut self, label: &'a str) -> &mut Row {
        match self.firsts.get(label) {
            Some(&first) => &mut self.rows[first],
            None => self.add(label),
        }
    }
}

fn append(row: &mut Row, column: &str, item: &str) {
    let cell = row.entry(column.into()).or_default();
    *cell += if cell.is_empty() { "" } else { "; " };
    *cell += item;
}

/// Keeps a spreadsheet program from making a date or a number of a short text.
fn cell(text: &str) -> String {
    match text.split_whitespace().nth(2).is_none() && text.contains(char::is_numeric) {
        true => as_text(text),
        false => text.into(),
    }
}

/// `data` as sheets, with only the columns that it needs.
pub fn converted(data: &Dataset) -> Converted {
    let (script, mut rows) = (&data.script, Rows::new(data));
    let label =
        |answer: Option<usize>| answer.map_or(DECLINE_LABEL, |own| &data.answers[own].label);
    let languages: HashMap<_, _> = (script.questions.iter())
        .map(|own| ((&*own.label, &*own.text), &*own.language))
        .collect();
    let mut written = HashSet::new();
    for question in &data.questions {
        let key = (label(question.answer), &*question.text);
        // A word may be spelt alike in two languages, and is then listed once for each.
        let language = languages.get(&key).filter(|_| written.insert(key));
        let column = rows.column("question", language.unwrap_or(&script.own_language()));
        let row = rows.add(key.0);
        row.insert(column, question.text.clone());
        if script.visitors.contains(&question.text) {
            row.insert(ASKED_BY.into(), VISITOR.into());
        }
        row.extend(question.kind.clone().map(|kind| ("kind".into(), kind)));
        row.extend(question.split.map(|split| {
            let fold = match split {
                Split::Train => "train",
                Split::Dev => "dev",
                Split::Test => "test",
            };
            ("fold".into(), fold.into())
        }));
    }
    for own in &script.follow_ups {
        let after = Vec::from_iter(own.after.iter().map(|label| rows.id(label))).join("; ");
        let column = rows.column("question", &own.question.language);
        let cells = [(column, own.question.text.clone()), ("after".into(), after)];
        rows.add(&own.question.label).extend(cells);
    }
    for own in script.texts.iter().chain(&script.small_talk) {
        let column = rows.column("answer", &own.language);
        rows.first(&own.label).insert(column, own.text.clone());
    }
    for (label, times) in &script.times {
        let [from, until] = [times.from, times.until].map(|own| own.map(|own| own.to_string()));
        let cells = TIMES.into_iter().zip([times.hours.clone(), from, until]);
        rows.first(label)
            .extend(cells.filter_map(|(name, text)| Some((name.into(), text?))));
    }
    for (from, to) in &script.choices {
        let id = rows.id(to).to_owned();
        append(rows.first(from), "choices", &id);
    }
    for trigger in &data.triggers {
        append(rows.first(label(trigger.answer)), "always", &trigger.phrase);
    }

    let translated = script.languages.iter().skip(1);
    let translated =
        translated.flat_map(|own| ["question", "answer"].map(|stem| rows.column(stem, own)));
    let optional = [
        "choices", "after", "always", "language", "fold", "kind", ASKED_BY,
    ]
    .map(String::from);
    let is_used = |name: &String| rows.rows.iter().any(|row| row.contains_key(name));
    let mut columns = Vec::from(["id", "question", "answer"].map(String::from));
    columns.extend(
        translated
            .chain(TIMES.map(String::from))
            .chain(optional)
            .filter(is_used),
    );
    let cells = |row: &Row| {
        Vec::from_iter(
            columns
                .iter()
                .map(|own| cell(row.get(own).map_or("", String::as_str))),
        )
    };
    let header = vec!["word".into(), "same as".into()];
    let groups = data
        .synonyms
        .iter()
        .map(|own| own.iter().map(|word| cell(word)).collect());
    let buttons = counted(script.buttons.len(), "button");
    let note =
        format!("a choice now shows its answer's first question, which may reword {buttons}");
    Converted {
        sheet: csv(
            std::iter::once(columns.clone()).chain(rows.rows.iter().map(cells)),
            b',',
        ),
        synonyms: (!data.synonyms.is_empty())
            .then(|| csv(std::iter::once(header).chain(groups), b',')),
        notes: Vec::from_iter((!script.buttons.is_empty()).then_some(note)),
    }
}
