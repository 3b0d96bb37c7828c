//! Makes tests, suggestions, tiles and added rows follow the answers that they name.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::additions::ROW;
use super::{Sheet, as_text};
use crate::Result;
use crate::read::{GONE, Roles, SAME_AS, tidy};
use crate::words::phrasing;

/// Starts the label by which a suggestion names an answer with no id. One of its questions follows.
pub const BY_QUESTION: &str = "Q: ";

/// An answer, or a row.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry {
    /// Its id, or else its text.
    pub label: String,
    /// Its text, if it has an id.
    pub text: Option<String>,
    /// The phrasings of its questions, or of a row's cells.
    pub phrasings: Vec<u32>,
    pub is_gone: bool,
}

impl Entry {
    pub(super) fn shown(&self) -> &str {
        self.text.as_ref().unwrap_or(&self.label)
    }
}

/// What has become of some answers or rows.
pub(super) struct Successions {
    old: Vec<Entry>,
    pub new: Vec<Entry>,
    successors: Vec<Option<usize>>,
    is_whole: bool,
    /// The old ones, by whether they were gone and by their labels or texts.
    by_name: HashMap<(bool, String), usize>,
    by_phrasing: HashMap<u32, usize>,
    new_names: HashSet<String>,
    new_phrasings: HashSet<u32>,
}

impl Successions {
    pub(super) fn new(
        old: Vec<Entry>,
        new: Vec<Entry>,
        successors: Vec<Option<usize>>,
        is_whole: bool,
    ) -> Self {
        // Where two have the same name, a label counts before a text, and the first before the rest.
        let numbered = || old.iter().enumerate().rev();
        let texts = numbered().map(|(at, own)| ((own.is_gone, own.shown().into()), at));
        let labels = numbered().map(|(at, own)| ((own.is_gone, own.label.clone()), at));
        let phrasings =
            numbered().flat_map(|(at, own)| own.phrasings.iter().map(move |&key| (key, at)));
        Self {
            by_name: texts.chain(labels).collect(),
            by_phrasing: phrasings.collect(),
            new_names: new
                .iter()
                .flat_map(|own| [own.label.clone(), own.shown().into()])
                .collect(),
            new_phrasings: new.iter().flat_map(|own| own.phrasings.clone()).collect(),
            old,
            new,
            successors,
            is_whole,
        }
    }

    fn is_gone(&self, old: usize) -> bool {
        let own = &self.old[old];
        self.successors[old].is_none()
            && (self.is_whole || own.is_gone || self.new_names.contains(&own.label))
    }

    /// The old ones that no new one is.
    pub(super) fn missing(&self) -> impl Iterator<Item = Entry> {
        let missing = (0..self.old.len()).filter(|&old| self.successors[old].is_none());
        missing.map(|old| Entry {
            is_gone: self.is_gone(old),
            ..self.old[old].clone()
        })
    }

    /// The old one that `name` meant. If it `may_be_new`, one that is in use is taken to mean that.
    fn find(&self, name: &str, may_be_new: bool) -> Option<usize> {
        let (name, bare) = (tidy::block(name), name.strip_prefix(GONE).map(tidy::block));
        let found = self
            .by_name
            .get(&(bare.is_some(), bare.unwrap_or(name.clone())));
        found
            .copied()
            .filter(|_| !(may_be_new && self.new_names.contains(&name)))
    }

    /// What to write in place of `name`, if that is anything else.
    fn renamed(&self, name: &str, may_be_new: bool) -> Option<String> {
        let (old, bare) = (self.find(name, may_be_new)?, name.trim_start_matches(GONE));
        let renamed = match self.successors[old].map(|new| &self.new[new]) {
            Some(new) if self.old[old].label == tidy::block(bare) => new.label.clone(),
            Some(new) => new.shown().into(),
            None => self.is_gone(old).then(|| format!("{GONE}{bare}"))?,
        };
        Some(renamed).filter(|own| *own != tidy::block(name))
    }
}

/// What has become of a project's answers and rows since they were last seen.
pub struct Renames<'d> {
    pub(super) answers: Successions,
    pub(super) rows: Successions,
    /// Those in the keeper's own words, for each new answer.
    pub(super) questions: Vec<Vec<&'d str>>,
}

impl Renames<'_> {
    /// What to write in place of a `name` that is `prefix` and a question, if no row asks that now.
    /// Gives the position of its answer too.
    fn question(&self, name: &str, prefix: &str) -> Option<(String, Option<usize>)> {
        let (answers, bare) = (&self.answers, name.trim_start_matches(GONE));
        let key = phrasing(bare.strip_prefix(prefix)?);
        if answers.new_phrasings.contains(&key) {
            return (bare != name).then(|| (bare.into(), None));
        }
        let old = *answers.by_phrasing.get(&key)?;
        let Some(new) = answers.successors[old] else {
            return answers
                .is_gone(old)
                .then(|| (format!("{GONE}{bare}"), None));
        };
        let mut questions = self.questions[new].iter();
        let reworded = questions
            .clone()
            .find(|own| !answers.old[old].phrasings.contains(&phrasing(own)));
        Some((
            format!("{prefix}{}", reworded.or(questions.next())?),
            Some(new),
        ))
    }

    /// What a `tile` should say now, if that is anything else.
    pub fn tile(&self, tile: &str, may_be_new: bool) -> Option<String> {
        let renamed = match self.answers.find(tile, false) {
            Some(_) => self.answers.renamed(tile, may_be_new),
            None => self.question(tile, "").map(|own| own.0),
        };
        renamed.filter(|own| own != tile)
    }
}

impl Sheet {
    /// The file, with the present name of each answer that it names. One that `gives_answers` may
    /// have texts of its own. If it `may_be_new`, the keeper may have brought it up to date already.
    pub fn following(
        mut self,
        renames: &Renames<'_>,
        gives_answers: bool,
        may_be_new: bool,
    ) -> Result<Vec<u8>> {
        let Some(roles) = self.grid.roles.clone() else {
            return self.to_bytes();
        };
        let rows = 0..self.grid.rows.len();
        let described = rows
            .clone()
            .filter(|&own| gives_answers && !self.cell(own, roles.text).is_empty());
        let own: HashSet<_> = described
            .map(|own| self.cell(own, roles.label).to_owned())
            .collect();
        // Another file's ids follow. Among its own rows, what the keeper has left is meant.
        let renamed = |id: &str| {
            let has_id = renames.answers.old[renames.answers.find(id, may_be_new)?]
                .text
                .is_some();
            let renamed = renames.answers.renamed(id, may_be_new)?;
            (has_id && !own.contains(id) && !own.contains(&renamed)).then_some(renamed)
        };
        for position in rows {
            if !gives_answers {
                self.follow_row(position, &roles, renames, may_be_new);
                continue;
            }
            let column = self.naming_column(position, &roles);
            let label = self.cell(position, column);
            let same_as = renames
                .question(label, &format!("{SAME_AS} "))
                .map(|own| own.0);
            if let Some(label) = same_as
                .filter(|own| !own.starts_with(GONE))
                .or_else(|| renamed(label).filter(|_| column == roles.label))
            {
                self.set(position, column, &label);
            }
        }
        self.rename_items([roles.choices, roles.after], renamed);
        let named_rows = [ROW, "rows"].map(|name| self.grid.column(name));
        self.rename_items(named_rows, |id| renames.rows.renamed(id, may_be_new));
        self.to_bytes()
    }

    fn naming_column(&self, position: usize, roles: &Roles) -> usize {
        let is_unlabelled = self.cell(position, roles.label).is_empty();
        roles.text.filter(|_| is_unlabelled).unwrap_or(roles.label)
    }

    /// A test or a suggestion may repeat its answer's text beside the label, or have only the text.
    fn follow_row(
        &mut self,
        position: usize,
        roles: &Roles,
        renames: &Renames<'_>,
        may_be_new: bool,
    ) {
        let answers = &renames.answers;
        let column = self.naming_column(position, roles);
        let name = self.cell(position, column);
        let (renamed, answer) = match renames.question(name, BY_QUESTION) {
            Some((renamed, answer)) => (Some(renamed), answer),
            None => (
                answers.renamed(name, may_be_new),
                answers
                    .find(name, may_be_new)
                    .and_then(|old| answers.successors[old]),
            ),
        };
        if let Some(name) = renamed {
            self.set(position, column, &name);
        }
        let repeat = roles
            .text
            .filter(|&own| own != column && !self.cell(position, own).is_empty());
        if let Some((column, answer)) = repeat.zip(answer) {
            self.set(position, column, &as_text(answers.new[answer].shown()));
        }
    }
}
