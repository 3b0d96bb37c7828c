//! Puts a document together, a block at a time, from a format that is not text itself.

use std::collections::HashSet;
use std::ops::Range;

use super::{Block, Document, Kind, Section};
use crate::read::look::Look;
use crate::read::{InputFormat, tidy};

/// What a block turns out to be.
pub(super) enum Role {
    /// With its level, and any anchor.
    Heading(usize, Option<String>),
    Other(Kind),
}

#[derive(Default)]
pub(super) struct Builder {
    document: Document,
    anchors: HashSet<String>,
    /// The block so far, its bold runs, and the line of its first word.
    text: String,
    bold: Vec<Range<usize>>,
    line: usize,
    has_space: bool,
    /// A list's bullet or number, to write before the next word.
    pub bullet: Option<String>,
    /// Those of [`Block`], for the block so far.
    depth: usize,
    shared: usize,
    /// The containers that are open, and the fewest since the last word.
    open: usize,
    fewest_open: usize,
}

impl Builder {
    /// The block so far.
    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn set_depth(&mut self, open: usize) {
        (self.open, self.fewest_open) = (open, self.fewest_open.min(open));
    }

    /// Adds `text`, with one space for each run of them.
    pub(super) fn write(&mut self, text: &str, look: Look, line: usize) {
        let struck = &mut self.document.struck;
        struck.extend((look.is_struck && struck.last() != Some(&line)).then_some(line));
        let text = look.plain(if self.has_space { "" } else { &self.text }, text);
        for (position, word) in text.split(char::is_whitespace).enumerate() {
            self.has_space |= position > 0;
            self.write_exactly(word, look.is_bold, line);
        }
    }

    pub(super) fn write_exactly(&mut self, text: &str, is_bold: bool, line: usize) {
        // A soft hyphen or a space of no width only says where a line may be broken.
        let text = text.replace(
            |c: char| matches!(c, '\u{ad}' | '\u{200b}') || c.is_control() && !c.is_whitespace(),
            "",
        );
        if text.is_empty() {
            return;
        }
        if self.text.is_empty() {
            (self.line, self.depth, self.shared) = (line, self.open, self.fewest_open);
        }
        self.fewest_open = self.open;
        let end = self.text.len();
        if std::mem::take(&mut self.has_space) && end > 0 && !self.text.ends_with('\n') {
            self.text.push(' ');
        }
        let start = self.text.len();
        if let Some(bullet) = self.bullet.take().filter(|own| !own.is_empty()) {
            self.text.extend([&bullet, " "]);
        }
        self.text += &text;
        match self.bold.last_mut() {
            _ if !is_bold => {}
            Some(last) if last.end == end => last.end = self.text.len(),
            _ => self.bold.push(start..self.text.len()),
        }
    }

    pub(super) fn break_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Starts a row's next cell.
    pub(super) fn next_cell(&mut self) {
        self.text.truncate(self.text.trim_end().len());
        if !self.text.is_empty() && !self.text.ends_with('|') {
            self.text += " |";
        }
        self.has_space = true;
    }

    /// Leaves the block so far out.
    pub(super) fn discard(&mut self) {
        if !self.text.is_empty() {
            self.fewest_open = self.fewest_open.min(self.shared);
        }
        self.text.clear();
        self.bold.clear();
    }

    /// Ends the block, and tells whether it had any text.
    pub(super) fn end(&mut self, role: Role) -> bool {
        let kind = match role {
            Role::Heading(..) => Kind::Heading,
            Role::Other(kind) => kind,
        };
        let unwanted = |c: char| c.is_whitespace() || kind == Kind::Row && c == '|';
        let text = self.text.trim_end_matches(unwanted);
        if tidy::trimmed(text).is_empty() {
            self.discard();
            return false;
        }
        let document = &mut self.document;
        if let Some(last) = document.blocks.last() {
            let is_next_item = last.kind == kind && matches!(kind, Kind::List | Kind::Row);
            document.text += if is_next_item { "\n" } else { "\n\n" };
        }
        let (start, starts) = (document.text.len(), &mut document.lines.0);
        starts.resize(starts.len().max(self.line.saturating_sub(1)), start);
        document.text += text;
        let end = document.text.len();
        let moved = |run: Range<usize>| start + run.start..end.min(start + run.end);
        let bold = self.bold.drain(..).map(moved);
        document.bold.extend(bold.filter(|run| !run.is_empty()));
        document.blocks.push(Block {
            span: start..end,
            kind,
            depth: self.depth,
            shared: self.shared,
        });
        if let Role::Heading(level, anchor) = role {
            if let Some(last) = document.headings.last_mut() {
                last.body.end = start;
            }
            // A link to the heading itself is often shown as one of these.
            let title = text.trim_end_matches('¶').trim_end_matches(" #");
            document.headings.push(Section {
                level,
                line: self.line,
                title: tidy::line(title),
                anchor: anchor.filter(|own| self.anchors.insert(own.clone())),
                start,
                body: end..end,
            });
        }
        self.text.clear();
        true
    }

    pub(super) fn finish(mut self, format: InputFormat) -> Document {
        self.end(Role::Other(Kind::Paragraph));
        if let Some(last) = self.document.headings.last_mut() {
            last.body.end = self.document.text.len();
        }
        self.document.format = format;
        self.document
    }
}
