//! Has a language model write more questions, and keeps them in a sheet that the keeper can prune.
//!
//! A front end opens [`Suggestions`], and either lends it a [`Chat`] or passes text to and from a
//! person. It then saves two files: the sheet, and the record of what was asked.

mod chat;
mod names;
mod prompt;
mod record;
pub mod reply;
mod sheet;
mod sift;

use std::collections::{BTreeSet, HashMap};
use std::fmt;

pub use chat::{Chat, Reply};
pub use names::examples;
pub use prompt::Prompt;
pub use sheet::delimiter_of;

use crate::content::Content;
use crate::message::{counted, quoted};
use crate::read::{DECLINE_LABEL, GONE, ReadOptions, Source};
use crate::words::phrasing;
use crate::{Level, Observer, Result, require};
use names::{Name, Names};
use record::{Entry, Record};
use reply::List;
use sheet::{Row, Sheet};
use sift::Similarity;

/// How many questions to ask for, for each answer.
pub const DEFAULT_COUNT: usize = 10;

/// The most answers that one request for questions to decline lists, to fit a small context.
const GROUP: usize = 150;

/// What one list of questions is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// The answer or passage at this position in the content.
    Answer(usize),
    /// What this group of answers leaves unanswered.
    Decline(usize),
}

/// The files that an earlier run left, if any.
#[derive(Default)]
pub struct Earlier {
    /// Without it the record is ignored, so deleting the sheet starts afresh.
    pub sheet: Option<Source>,
    /// Without it, the answers that have rows count as asked.
    pub record: Option<Source>,
    /// How to read the sheet.
    pub options: ReadOptions,
    /// What separates the cells of a new sheet, if not a comma.
    pub delimiter: Option<u8>,
}

/// What became of the questions that came back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// New rows with an answer.
    pub added: usize,
    /// New rows to decline.
    pub to_decline: usize,
    /// Already in a sheet, or deleted from this one.
    pub repeats: usize,
    /// Closer to another answer, or written for two.
    pub misplaced: usize,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "added {} and {} to decline; left out {} and {} that fit another answer",
            counted(self.added, "model-written question"),
            self.to_decline,
            counted(self.repeats, "repeat"),
            self.misplaced
        )
    }
}

/// The sheet of suggestions for some content, and what is still to be asked.
pub struct Suggestions<'c> {
    content: &'c Content,
    count: usize,
    names: Names<'c>,
    similarity: Similarity,
    sheet: Sheet,
    /// For each answer that was asked about, its text at the time.
    asked: Vec<Option<String>>,
    asked_groups: BTreeSet<usize>,
    /// The phrasing of every question that the sheet has ever held.
    offered: BTreeSet<u32>,
    /// The phrasings that this run added, and for which answer.
    fresh: HashMap<u32, Option<usize>>,
    tally: Tally,
}

impl<'c> Suggestions<'c> {
    /// Takes up where an `earlier` run stopped, to ask for `count` questions an answer.
    pub fn open(
        content: &'c Content,
        count: usize,
        earlier: &Earlier,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (sheet, record) = match (&earlier.sheet, &earlier.record) {
            (None, _) => (Sheet::new(earlier.delimiter)?, None),
            (Some(sheet), record) => (
                Sheet::read(sheet, &earlier.options, record.is_some())?,
                record.as_ref().map(Record::read).transpose()?,
            ),
        };
        let mut this = Self {
            content,
            count,
            names: Names::new(content),
            similarity: Similarity::new(content),
            sheet,
            asked: vec![None; content.answers.len()],
            asked_groups: BTreeSet::new(),
            offered: BTreeSet::new(),
            fresh: HashMap::new(),
            tally: Tally::default(),
        };
        if record.is_none() && this.sheet.rows.iter().any(Row::declines) {
            this.asked_groups.extend(0..this.groups());
        }
        this.follow_edits(record.unwrap_or_default(), observer);
        this.doubt_declines(observer);
        Ok(this)
    }

    /// Gives each row the present label and text of its answer.
    fn follow_edits(&mut self, record: Record, observer: &dyn Observer) {
        self.offered = record.offered;
        self.asked_groups.extend(record.groups);
        let mut entries = record.answers;
        let labels = entries.iter().map(|entry| entry.name.label.clone());
        let mut by_label: HashMap<_, _> = labels.zip(0..).collect();
        for row in &self.sheet.rows {
            self.offered.insert(phrasing(&row.question));
            if !row.declines() && !by_label.contains_key(&row.name.label) {
                by_label.insert(row.name.label.clone(), entries.len());
                entries.push(Entry {
                    name: row.name.clone(),
                    asked: Some(row.name.text.clone()),
                });
            }
        }
        let owners = self.names.owners(entries.iter().map(|entry| &entry.name));
        for (entry, owner) in entries.into_iter().zip(&owners) {
            if let Some(answer) = *owner {
                self.asked[answer] = self.asked[answer].take().or(entry.asked);
            }
        }
        let mut orphans = Vec::new();
        for row in self.sheet.rows.iter_mut().filter(|row| !row.declines()) {
            let owner = self.names.exact(&row.name);
            if let Some(answer) = owner.or(owners[by_label[&row.name.label]]) {
                row.name = self.names.of(answer).clone();
                continue;
            }
            orphans.push(quoted(&row.question));
            if !row.name.label.starts_with(GONE) {
                row.name.label.insert_str(0, GONE);
            }
        }
        if let Some(first) = orphans.first() {
            let (rows, mark) = (counted(orphans.len(), "suggestion"), GONE.trim());
            let note = format!(
                "no answer fits {rows} any longer, such as {first}; delete the rows labelled {mark}"
            );
            observer.tell(Level::Note, &note);
        }
    }

    /// An answer that is new may cover what an earlier run said to decline.
    fn doubt_declines(&self, observer: &dyn Observer) {
        for row in self.sheet.rows.iter().filter(|row| row.declines()) {
            let answer = self.similarity.answer_to(&row.question);
            if let Some(answer) = answer.filter(|&answer| self.is_pending(answer)) {
                let (question, answer) = (quoted(&row.question), self.describe_answer(answer));
                let warning = format!(
                    "{question} is a suggestion to decline; delete it if {answer} now answers it"
                );
                observer.tell(Level::Warning, &warning);
            }
        }
    }

    fn groups(&self) -> usize {
        self.content.answers.len().div_ceil(GROUP)
    }

    fn is_pending(&self, answer: usize) -> bool {
        self.asked[answer].as_ref() != Some(&self.names.of(answer).text)
    }

    /// The new and the changed answers, and then the questions to decline if none were asked for.
    pub fn pending(&self) -> Vec<Subject> {
        let answers = (0..self.asked.len()).filter(|&answer| self.is_pending(answer));
        let groups = (0..self.groups()).filter(|group| !self.asked_groups.contains(group));
        (answers.map(Subject::Answer))
            .chain(groups.map(Subject::Decline))
            .collect()
    }

    fn describe_answer(&self, answer: usize) -> String {
        quoted(&self.content.answers[answer].label)
    }

    /// Reads what a chat assistant wrote back to any of the [`parts`](Self::parts).
    pub fn read_reply(&mut self, source: &Source, observer: &dyn Observer) -> Result<()> {
        let (text, name) = (source.text(&ReadOptions::default())?, source.name());
        require!(
            !text.starts_with("{\\rtf"),
            Input,
            "{name} is rich text; save the reply as plain text"
        );
        let lists = reply::lists(&text, None);
        let answers = (0..self.asked.len()).map(Subject::Answer);
        let subjects: HashMap<_, _> = (answers.chain((0..self.groups()).map(Subject::Decline)))
            .map(|subject| (self.id(subject), subject))
            .collect();
        let (mut known, mut unknown) = (0, 0);
        for list in &lists {
            match list.id.as_ref().map(|id| subjects.get(id)) {
                Some(Some(&subject)) => {
                    known += 1;
                    self.take(subject, list);
                }
                Some(None) => unknown += 1,
                None => {}
            }
        }
        let strangers = format!(
            "{name}: left out {} whose id fits no answer, as happens when an answer is edited \
             after the prompt is printed",
            counted(unknown, "list")
        );
        require!(known > 0 || unknown == 0, Input, "{strangers}");
        require!(
            known > 0,
            Input,
            "{name} holds no questions under an id such as {}; copy the assistant's whole reply \
             to what --print-prompt wrote",
            self.id(Subject::Answer(0))
        );
        if unknown > 0 {
            observer.tell(Level::Warning, &strangers);
        }
        Ok(())
    }

    /// Adds what is worth keeping of a list. One that was cut off early is asked for again.
    fn take(&mut self, subject: Subject, list: &List) {
        let wanted = self.wanted(subject);
        let is_done = !list.is_cut || 2 * list.questions.len() >= wanted;
        let answer = match subject {
            Subject::Answer(answer) => {
                if is_done {
                    self.asked[answer] = Some(self.names.of(answer).text.clone());
                }
                Some(answer)
            }
            Subject::Decline(group) => {
                self.asked_groups.extend(is_done.then_some(group));
                None
            }
        };
        // A model that runs on would let one answer outweigh the rest.
        for question in list.questions.iter().take(3 * wanted) {
            self.add(answer, question);
        }
    }

    fn add(&mut self, answer: Option<usize>, question: &str) {
        let key = phrasing(question);
        if self.names.is_keepers(key) {
            self.tally.repeats += 1;
        } else if self.similarity.is_misplaced(question, answer) {
            self.tally.misplaced += 1;
        } else if let Some(&other) = self.fresh.get(&key).filter(|&&other| other != answer) {
            // Nothing says which of the two is right.
            self.fresh.remove(&key);
            self.sheet.rows.retain(|row| phrasing(&row.question) != key);
            *self.counter(other) -= 1;
            self.tally.misplaced += 2;
        } else if self.offered.insert(key) {
            let name = answer.map_or_else(
                || Name::new(DECLINE_LABEL, ""),
                |answer| self.names.of(answer).clone(),
            );
            self.sheet.add(question, name);
            self.fresh.insert(key, answer);
            *self.counter(answer) += 1;
        } else {
            self.tally.repeats += 1;
        }
    }

    fn counter(&mut self, answer: Option<usize>) -> &mut usize {
        match answer {
            Some(_) => &mut self.tally.added,
            None => &mut self.tally.to_decline,
        }
    }

    /// What this run has done so far.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// How many rows the sheet has.
    pub fn rows(&self) -> usize {
        self.sheet
            .rows
            .iter()
            .filter(|row| !row.question.is_empty())
            .count()
    }

    /// The sheet, as CSV. Save it before the record, so that a stop between the two loses nothing.
    pub fn sheet(&self) -> Result<Vec<u8>> {
        self.sheet.to_bytes()
    }

    /// The record, as JSON.
    pub fn record(&self) -> Vec<u8> {
        let entries = self.asked.iter().enumerate().map(|(answer, asked)| Entry {
            name: self.names.of(answer).clone(),
            asked: asked.clone(),
        });
        Record {
            answers: entries.collect(),
            groups: self.asked_groups.clone(),
            offered: self.offered.clone(),
        }
        .to_bytes()
    }
}
