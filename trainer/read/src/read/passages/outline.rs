//! Names the paragraphs of a document after the headings above them.

use std::collections::HashMap;

use unicode_normalization::char::is_combining_mark;

use super::{Found, Passage};
use crate::read::tidy;
use crate::words::count_words;

/// The passages so far, and the heading that the next one will lie under.
#[derive(Default)]
pub(super) struct Outline {
    pub(super) found: Vec<Found>,
    title: String,
    /// Empty before the first heading.
    name: String,
    /// The passages under this heading.
    count: usize,
    /// How many headings have had each name.
    names: HashMap<String, usize>,
}

impl Outline {
    /// Starts a section that is named `anchor`, or else after the words of its `heading`.
    pub(super) fn start(&mut self, title: String, heading: &str, anchor: Option<&str>) {
        // A joiner lies within a word, and the last two only style an emoji.
        let unwritten = ['\'', '’', '\u{200d}', '\u{fe0f}', '\u{20e3}'];
        let heading = heading.to_lowercase().replace(unwritten, "");
        let words = heading
            .split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c))
            .filter(|word| !word.is_empty());
        let slug = Some(words.collect::<Vec<_>>().join("-")).filter(|slug| !slug.is_empty());
        let name = anchor.or(slug.as_deref()).unwrap_or("section").to_owned();
        let uses = self.names.entry(name.clone()).or_default();
        *uses += 1;
        // An anchor is the author's own id, so a repeated one is left to be reported.
        self.name = if *uses == 1 || anchor.is_some() {
            name
        } else {
            format!("{name}~{uses}")
        };
        (self.title, self.count) = (title, 0);
    }

    /// The text of the last passage under this heading, if any.
    pub(super) fn last_text(&self) -> &str {
        let last = self.found.last().filter(|_| self.count > 0);
        last.map_or("", |own| &own.1.text)
    }

    /// Adds a block of text. It joins the passage before it if it has a `joint` to, as a list does,
    /// or if that ends in a colon.
    pub(super) fn add(&mut self, line: usize, block: &str, joint: Option<&str>) {
        match self.found.last_mut().filter(|_| self.count > 0) {
            Some((_, last)) if joint.is_some() || last.text.ends_with([':', '：']) => {
                last.text += joint.unwrap_or("\n\n");
                last.text += &tidy::block(block);
            }
            _ if count_words(block) == 0 => {}
            _ => {
                self.count += 1;
                let id = match (self.name.as_str(), self.count) {
                    ("", count) => count.to_string(),
                    (name, 1) => name.into(),
                    (name, count) => format!("{name}/{count}"),
                };
                if self.name.is_empty() {
                    self.names.insert(id.clone(), 1);
                }
                let (title, text) = (self.title.clone(), tidy::block(block));
                self.found.push((line, Passage { id, title, text }));
            }
        }
    }
}
