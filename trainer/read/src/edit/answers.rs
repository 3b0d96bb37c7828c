//! Keeps the rows of one answer in step.

use super::{Obstacle, Put, Scope, Sheet};
use crate::read::table::items;
use crate::read::{DECLINE_LABEL, Roles, tidy};

fn declines(cell: &str) -> bool {
    cell.eq_ignore_ascii_case(DECLINE_LABEL)
}

impl Sheet {
    /// The positions of the other rows that have the same answer as this one, the later ones first.
    fn siblings(&self, position: usize) -> Vec<usize> {
        let (rows, roles) = (&self.grid.rows, self.grid.roles.as_ref());
        let label = roles.and_then(|own| own.label_in(&rows[position].cells));
        let first = rows[position]
            .first
            .filter(|_| !label.is_some_and(|own| declines(&own)));
        let others = (position + 1..rows.len()).chain(0..position);
        others
            .filter(|&other| first.is_some() && rows[other].first == first)
            .collect()
    }

    /// Gives the row at `position` these `cells`, and passes on to other rows what that means for them.
    pub(super) fn change(
        &mut self,
        position: usize,
        mut cells: Vec<String>,
        put: &Put,
    ) -> Result<(), Obstacle> {
        let mut renamed = None;
        if let Some(roles) = self.grid.roles.clone() {
            let has_id = roles.text.is_some() && !self.cell(position, roles.label).is_empty();
            let is_relabelled =
                roles.text.is_some() && cells[roles.label] != self.cell(position, roles.label);
            if is_relabelled && self.is_move(position, &cells[roles.label], &roles) {
                self.move_question(position, &mut cells, &roles, put.ends_answer)?;
            } else if has_id || self.scope(position, &cells, &roles, put.scope)? == Scope::All {
                let ids = [self.cell(position, roles.label), &cells[roles.label]].map(String::from);
                renamed = is_relabelled.then_some(([roles.choices, roles.after], ids));
                self.share(position, &cells, &roles);
            } else {
                self.hand_over(position, false);
            }
        }
        for (column, text) in cells.iter().enumerate() {
            self.set(position, column, text);
        }
        if let Some((lists, [old, new])) = renamed {
            self.rename_items(lists, |id| (id == old).then(|| new.clone()));
        }
        Ok(())
    }

    /// Whether another `id` takes only this question elsewhere. A new one in the row that has the
    /// text renames the answer.
    fn is_move(&self, position: usize, id: &str, roles: &Roles) -> bool {
        let holds_text = !self.cell(position, roles.text).is_empty();
        !holds_text || id.is_empty() || declines(id) || self.has_label(roles, id)
    }

    fn move_question(
        &mut self,
        position: usize,
        cells: &mut [String],
        roles: &Roles,
        ends_answer: bool,
    ) -> Result<(), Obstacle> {
        let (id, text) = (&cells[roles.label], self.cell(position, roles.text));
        let (is_decline, has_heir) = (declines(id), !self.siblings(position).is_empty());
        let has_own_text = !is_decline && !id.is_empty() && self.has_label(roles, id);
        if (is_decline || has_own_text) && !text.is_empty() && !has_heir && !ends_answer {
            return Err(Obstacle::LastOfAnswer { text: text.into() });
        }
        let texts = roles
            .texts()
            .filter(|_| has_own_text || is_decline && has_heir);
        let lists = roles
            .choices
            .into_iter()
            .chain(roles.always)
            .filter(|_| has_heir);
        for column in texts.chain(lists) {
            if cells[column] == self.cell(position, column) {
                cells[column].clear();
            }
        }
        self.hand_over(position, true);
        Ok(())
    }

    /// Without ids, rows may say "Yes." of different things, so only the keeper knows what is meant.
    fn scope(
        &self,
        position: usize,
        cells: &[String],
        roles: &Roles,
        given: Option<Scope>,
    ) -> Result<Scope, Obstacle> {
        let (column, siblings) = (roles.text.unwrap_or(roles.label), self.siblings(position));
        let old = self.cell(position, column);
        if cells[column] == old || siblings.is_empty() {
            return Ok(Scope::All);
        }
        if old.is_empty() || cells[column].is_empty() || declines(&cells[column]) {
            return Ok(Scope::This);
        }
        let questions = siblings
            .iter()
            .map(|&other| self.cell(other, roles.question).into());
        given.ok_or_else(|| Obstacle::Shared {
            questions: questions.collect(),
        })
    }

    /// A new text or id reaches the rows that repeat the old.
    fn share(&mut self, position: usize, cells: &[String], roles: &Roles) {
        let (old, siblings) = (
            self.grid.rows[position].cells.clone(),
            self.siblings(position),
        );
        let columns = roles.texts().chain([roles.label]);
        for column in columns.filter(|&own| !old[own].is_empty() && !cells[own].is_empty()) {
            for &other in &siblings {
                if old[column] != cells[column]
                    && tidy::line(self.cell(other, column)) == tidy::line(&old[column])
                {
                    self.set(other, column, &cells[column]);
                }
            }
        }
    }

    /// Changes each item of the lists in these `columns` for which `renamed` has another.
    pub(super) fn rename_items(
        &mut self,
        columns: [Option<usize>; 2],
        renamed: impl Fn(&str) -> Option<String>,
    ) {
        for column in columns.into_iter().flatten() {
            for position in 0..self.grid.rows.len() {
                let cell = self.cell(position, column);
                if items(cell).any(|own| renamed(own).is_some()) {
                    let all = items(cell).map(|own| renamed(own).unwrap_or(own.into()));
                    self.set(position, column, &Vec::from_iter(all).join("; "));
                }
            }
        }
    }

    /// Gives the next row of the same answer whatever only the row at `position` says of it: its texts,
    /// and `with_lists` its choices and the phrases that always give it.
    pub(super) fn hand_over(&mut self, position: usize, with_lists: bool) {
        let (Some(roles), siblings) = (self.grid.roles.clone(), self.siblings(position)) else {
            return;
        };
        let (Some(&next), own) = (siblings.first(), self.grid.rows[position].cells.clone()) else {
            return;
        };
        // A row that is filled down would otherwise take the answer from further up.
        let is_filled_down = roles.label_in(&self.grid.rows[next].cells).is_none();
        for column in roles.texts().chain([roles.label]) {
            let is_empty = |&other: &usize| self.cell(other, column).is_empty();
            if siblings.iter().all(is_empty) || is_filled_down && is_empty(&next) {
                self.set(next, column, &own[column]);
            }
        }
        // A follow-up can have no phrases.
        let heir = siblings
            .iter()
            .find(|&&other| self.cell(other, roles.after).is_empty());
        for column in roles
            .choices
            .into_iter()
            .chain(roles.always)
            .filter(|_| with_lists)
        {
            self.append(*heir.unwrap_or(&next), column, &own[column]);
        }
    }

    pub(super) fn has_label(&self, roles: &Roles, label: &str) -> bool {
        let mut rows = self.grid.rows.iter();
        rows.any(|row| tidy::block(&row.cells[roles.label]) == label)
    }
}
