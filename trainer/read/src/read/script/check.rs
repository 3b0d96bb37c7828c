//! Makes sure that a script's ids, tables and columns exist, and that its loops have a way out.

use std::collections::{HashMap, HashSet};

use hcnn::format::Dialogue as Section;

use super::directory::{Directory, check_rows};
use super::{Piece, pieces};
use crate::message::{listed, quoted};
use crate::read::Dataset;
use crate::{Error, Result, require};

impl Dataset {
    /// Checks the `choices` and `after` columns, once every file is read.
    pub(in crate::read) fn check_follow_ups(&mut self) -> Result<()> {
        let script = &self.script;
        require!(
            script.languages.len() <= Section::MAX_LANGUAGES,
            Input,
            "the sheet has {} languages, and a model holds {}; make a model for each group of them",
            script.languages.len(),
            Section::MAX_LANGUAGES
        );
        let mut reached: HashSet<_> = self.answers.iter().map(|a| &a.label).collect();
        let mut known = reached.clone();
        known.extend(script.follow_ups.iter().map(|own| &own.question.label));
        let mut offered = HashMap::<_, Vec<_>>::new();
        for (from, to) in &script.choices {
            offered.entry(from).or_default().push(to);
        }
        let follows = (script.follow_ups.iter())
            .flat_map(|own| own.after.iter().map(|from| (from, &own.question.label)));
        let steps: Vec<_> = follows
            .chain(script.choices.iter().map(|c| (&c.0, &c.1)))
            .collect();
        let mut count = 0;
        while std::mem::replace(&mut count, reached.len()) < reached.len() {
            for (from, to) in &steps {
                if reached.contains(from) {
                    reached.insert(to);
                }
            }
        }
        let unknown = self
            .marginalia
            .references
            .iter()
            .filter(|own| !known.contains(&own.1));
        self.problems.all.extend(unknown.map(|(_, id, cell)| {
            let id = quoted(id);
            format!("{cell} names {id}, which is no answer's id. Correct it, and put semicolons between ids")
        }));
        if !self.problems.all.is_empty() {
            return Ok(());
        }
        for (label, id, cell) in &self.marginalia.references {
            require!(
                reached.contains(label),
                Input,
                "{cell}: nobody can reach {}, as it follows only answers that are follow-ups \
                 themselves. Empty the `after` cell of the one that comes first",
                quoted(label)
            );
            let only = |from: &String| {
                offered
                    .get(from)
                    .filter(|all| all.len() == 1)
                    .map(|all| all[0])
            };
            let mut path = std::iter::successors(only(label), |&own| only(own)).take(offered.len());
            require!(
                only(label) != Some(id) || !path.any(|own| own == label),
                Input,
                "{cell}: the only choice after {} leads back to it, so a visitor goes round in \
                 circles. Remove it, or add another choice",
                quoted(label)
            );
        }
        Ok(())
    }

    /// Gives the braces in its questions and answers their meaning. With no tables they stay text.
    #[doc(hidden)]
    pub fn set_tables(&mut self, mut tables: Vec<Directory>) -> Result<()> {
        if tables.is_empty() {
            return Ok(());
        }
        self.notes
            .extend(tables.iter_mut().flat_map(|own| own.notes.drain(..)));
        (self.marginalia.unread_hours)
            .extend(tables.iter_mut().flat_map(|own| own.unread_hours.drain(..)));
        check_rows(
            "the directories",
            tables.iter().map(|own| own.rows.len()).sum(),
        )?;
        for (place, table) in tables.iter().enumerate() {
            require!(
                !tables[..place].iter().any(|own| own.is_called(&table.name)),
                Input,
                "two directories are called {}; rename one of the files",
                quoted(&table.name)
            );
        }
        let (mut uses, mut asked) = (Vec::<(String, usize)>::new(), HashSet::new());
        for (label, is_question, text, cell) in &self.marginalia.braces {
            for piece in pieces(text) {
                let Piece::Hole(name, column) = piece else {
                    continue;
                };
                let found = find(&tables, name, column, cell);
                let Ok(table) = found.map_err(|own| self.problems.all.push(own.to_string())) else {
                    continue;
                };
                match uses.iter().find(|own| own.0 == *label) {
                    None => uses.push((label.clone(), table)),
                    Some(own) => {
                        require!(
                            own.1 == table,
                            Input,
                            "{cell} uses the directory {}, but its answer already uses {}. Give each directory its own answer",
                            quoted(name),
                            quoted(&tables[own.1].name)
                        );
                    }
                }
                asked.extend(is_question.then_some(label));
            }
        }
        if !self.problems.all.is_empty() {
            return Ok(());
        }
        let script = &self.script;
        asked.extend(script.follow_ups.iter().map(|own| &own.question.label));
        for (label, _, _, cell) in &self.marginalia.braces {
            if let Some((_, table)) = uses.iter().find(|own| own.0 == *label) {
                require!(
                    asked.contains(label),
                    Input,
                    "{cell} fills in a row, but no question of its answer names one. Write {{{}}} in a question",
                    tables[*table].name
                );
            }
        }
        let table_of = |label: &String| uses.iter().find(|own| own.0 == *label).map(|own| own.1);
        for (label, id, cell) in &self.marginalia.references {
            let is_choice = script.choices.iter().any(|c| (&c.0, &c.1) == (label, id));
            let (from, to) = if is_choice { (label, id) } else { (id, label) };
            require!(
                table_of(to).is_none_or(|table| table_of(from) == Some(table)),
                Input,
                "{cell}: {} needs a row, and {} is about no row of its directory. Remove the id",
                quoted(to),
                quoted(from)
            );
        }
        for (place, table) in tables.iter().enumerate() {
            if uses.iter().all(|own| own.1 != place) {
                let name = quoted(format!("{{{}}}", table.name));
                self.notes.push(format!(
                    "no question has {name}, so that directory is not used"
                ));
            }
        }
        (self.script.tables, self.script.uses) = (tables, uses);
        Ok(())
    }
}

/// The position of the table that a placeholder in `cell` names.
fn find(tables: &[Directory], name: &str, column: Option<&str>, cell: &str) -> Result<usize> {
    let found = tables.iter().position(|own| own.is_called(name));
    let table = found.ok_or_else(|| {
        let (name, all) = (quoted(name), listed(tables.iter().map(|t| quoted(&t.name))));
        Error::Input(format!(
            "{cell} names the directory {name}, but there is only {all}. Correct it, or add the file with --table"
        ))
    })?;
    if let Some(column) = column {
        require!(
            tables[table].column(column).is_some(),
            Input,
            "{cell} names the column {}, but {} has only {}",
            quoted(column),
            quoted(name),
            listed(tables[table].columns.iter().map(quoted))
        );
    }
    Ok(table)
}
