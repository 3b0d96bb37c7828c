//! How a sheet names an answer, and how to find that answer again after the keeper has edited it.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::content::{Content, Example};
use crate::edit::BY_QUESTION;
use crate::message::counted;
use crate::read::Dataset;
use crate::words::phrasing;
use crate::{Level, Observer};

/// Excel's cells hold 32,767 UTF-16 units, and a character may take two.
const CELL_CHARS: usize = 16_000;

/// An answer's label and text, as the sheet has them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Name {
    pub label: String,
    pub text: String,
}

impl Name {
    pub(super) fn new(label: &str, text: &str) -> Self {
        let cell = |text| start(text, CELL_CHARS).trim_end().to_owned();
        Self {
            label: cell(label),
            text: cell(text),
        }
    }
}

/// At most the first `chars` characters of `text`.
pub(super) fn start(text: &str, chars: usize) -> &str {
    let end = text.char_indices().nth(chars);
    end.map_or(text, |(end, _)| &text[..end])
}

/// The present names of the answers.
pub(super) struct Names<'c> {
    names: Vec<Name>,
    /// The keeper's, by answer.
    questions: Vec<Vec<&'c str>>,
    /// The answer of each of the keeper's phrasings, if it has exactly one.
    by_question: HashMap<u32, Option<usize>>,
    by_label: HashMap<String, usize>,
    by_text: HashMap<String, Vec<usize>>,
}

impl<'c> Names<'c> {
    pub(super) fn new(content: &'c Content) -> Self {
        let mut this = Self {
            names: Vec::new(),
            questions: vec![Vec::new(); content.answers.len()],
            by_question: HashMap::new(),
            by_label: HashMap::new(),
            by_text: HashMap::new(),
        };
        for Example { answer, text, .. } in &content.questions {
            let owner = this.by_question.entry(phrasing(text)).or_insert(*answer);
            *owner = owner.filter(|_| owner == answer);
            // A visitor's words must not reach a language model.
            if let Some(answer) = answer.filter(|_| !content.script.visitors.contains(text)) {
                this.questions[answer].push(text);
            }
        }
        for (index, answer) in content.answers.iter().enumerate() {
            let is_own = |question: &&&str| this.by_question[&phrasing(question)].is_some();
            let label = match (&answer.text, this.questions[index].iter().find(is_own)) {
                (None, Some(question)) => format!("{BY_QUESTION}{question}"),
                _ => answer.label.clone(),
            };
            let name = Name::new(&label, answer.shown());
            this.by_label.insert(name.label.clone(), index);
            let alike = this.by_text.entry(name.text.clone());
            alike.or_default().push(index);
            this.names.push(name);
        }
        this
    }

    pub(super) fn of(&self, answer: usize) -> &Name {
        &self.names[answer]
    }

    pub(super) fn questions(&self, answer: usize) -> &[&'c str] {
        &self.questions[answer]
    }

    pub(super) fn is_keepers(&self, phrasing: u32) -> bool {
        self.by_question.contains_key(&phrasing)
    }

    fn labelled(&self, label: &str) -> Option<usize> {
        let by_question = || {
            *self
                .by_question
                .get(&phrasing(label.strip_prefix(BY_QUESTION)?))?
        };
        self.by_label.get(label).copied().or_else(by_question)
    }

    /// The answer that both the label and the text fit.
    pub(super) fn exact(&self, name: &Name) -> Option<usize> {
        let is_same = |&answer: &usize| self.names[answer].text == name.text;
        self.labelled(&name.label).filter(is_same)
    }

    /// The answer that each of these earlier names now means. A name that only half fits gets no
    /// answer that another fits better.
    pub(super) fn owners<'n>(&self, names: impl Iterator<Item = &'n Name>) -> Vec<Option<usize>> {
        let by_label = |name: &Name| self.labelled(&name.label);
        let by_text = |name: &Name| match self.by_text.get(&name.text)?[..] {
            [answer] => Some(answer),
            _ => None,
        };
        // Serial numbers shift when a row is added, so beside one the text says more.
        let is_serial = |name: &Name| {
            !name.label.starts_with(BY_QUESTION) && name.label.contains(char::is_numeric)
        };
        let rules: [&dyn Fn(&Name) -> _; 4] = [
            &|name| self.exact(name),
            &|name| by_text(name).filter(|_| is_serial(name)),
            &by_label,
            &by_text,
        ];
        let mut owners: Vec<_> = names.map(|name| (name, None)).collect();
        let mut is_taken = vec![false; self.names.len()];
        for rule in rules {
            for (name, owner) in owners.iter_mut().filter(|(_, owner)| owner.is_none()) {
                *owner = rule(name).filter(|&answer| !is_taken[answer]);
            }
            for answer in owners.iter().filter_map(|(_, owner)| *owner) {
                is_taken[answer] = true;
            }
        }
        // Two answers that the keeper has made one, or a row that gives only one of the two cells.
        let last_resort = |name: &Name| {
            if name.label.starts_with(BY_QUESTION) || name.text.is_empty() {
                by_label(name)
            } else {
                by_text(name).filter(|_| name.label.is_empty() || name.label == name.text)
            }
        };
        let owners = owners.into_iter();
        owners
            .map(|(name, owner)| owner.or_else(|| last_resort(name)))
            .collect()
    }
}

/// The questions of a sheet of suggestions, read as any other file is, with the answers of `content`
/// that they are for. It follows the keeper's edits as `suggest` does, and notes rows that fit none.
pub fn examples(content: &Content, suggested: &Dataset, observer: &dyn Observer) -> Vec<Example> {
    let names = suggested.labelled_texts();
    let names: Vec<_> = names.map(|(label, text)| Name::new(label, text)).collect();
    let owners = Names::new(content).owners(names.iter());
    let (mut examples, mut strangers) = (Vec::new(), Vec::new());
    for question in &suggested.questions {
        match question.answer.map(|answer| owners[answer]) {
            Some(None) => strangers.push(&question.place),
            answer => examples.push(Example {
                answer: answer.flatten(),
                text: question.text.clone(),
                origin: crate::content::Origin::Suggested,
            }),
        }
    }
    if let Some(first) = strangers.first() {
        let count = counted(strangers.len(), "suggestion");
        let note = format!("left out {count} whose answer is gone, first at {first}");
        observer.tell(Level::Note, &note);
    }
    examples.sort();
    examples
}
