//! A page's lines of text, and what can be told of each by itself.

use std::collections::BTreeMap;

use crate::read::tidy;

/// Text on one baseline. `y` grows down the page.
#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    pub text: String,
    /// The length of the bold text that it starts with.
    pub bold: usize,
    pub left: f32,
    pub right: f32,
    pub y: f32,
    pub size: f32,
}

#[derive(Default)]
pub(super) struct Page {
    pub lines: Vec<Line>,
    /// The `y` of the paper's top and of its foot.
    pub edges: [f32; 2],
    pub has_picture: bool,
    /// The glyphs whose font does not say which letters they are.
    pub unknown: usize,
}

impl Line {
    pub(super) fn is_bold(&self) -> bool {
        self.bold > 0 && !self.text[self.bold..].contains(char::is_alphanumeric)
    }

    pub(super) fn asks(&self) -> bool {
        tidy::ends_asking(&self.text)
    }

    pub(super) fn ends_sentence(&self) -> bool {
        let text = self.text.trim_end();
        self.asks() || tidy::is_sentence(text) && !text.ends_with([',', ';', '，', '、'])
    }

    /// Whether it starts in the middle of a sentence.
    pub(super) fn goes_on(&self) -> bool {
        self.text
            .starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase())
    }

    pub(super) fn is_level_with(&self, other: &Self) -> bool {
        (self.y - other.y).abs() < 0.6 * self.size.max(other.size)
    }

    /// Adds the text to its right.
    pub(super) fn append(&mut self, next: &Self, has_space: bool) {
        // A bullet or a number before a bold run does not count against it.
        let plain = &self.text[self.bold..];
        let is_bold_so_far =
            next.bold > 0 && plain.len() < 16 && !plain.contains(char::is_alphabetic);
        if has_space && !self.text.ends_with(' ') {
            self.text.push(' ');
        }
        if is_bold_so_far {
            self.bold = self.text.len() + next.bold;
        }
        // Means, so that a raised or an outsize letter does not move the line.
        let share = next.text.len() as f32 / (self.text.len() + next.text.len()) as f32;
        self.size += (next.size - self.size) * share;
        self.y += (next.y - self.y) * share;
        self.text += &next.text;
        self.right = next.right;
    }
}

impl Page {
    pub(super) fn letters(&self) -> impl Iterator<Item = char> {
        let all = self.lines.iter().flat_map(|line| line.text.chars());
        all.filter(|own| own.is_alphabetic())
    }
}

/// The value that has the most weight, to the nearest `step`.
pub(super) fn commonest(values: impl Iterator<Item = (f32, usize)>, step: f32) -> Option<f32> {
    let mut weights = BTreeMap::<_, usize>::new();
    for (value, weight) in values {
        *weights.entry((value / step).round() as i32).or_default() += weight;
    }
    let heaviest = weights.into_iter().rev().max_by_key(|own| own.1)?;
    Some(heaviest.0 as f32 * step)
}

pub(super) fn body_size(pages: &[Page]) -> f32 {
    let lines = pages.iter().flat_map(|page| &page.lines);
    commonest(lines.map(|own| (own.size, own.text.len())), 0.25).unwrap_or(10.0)
}
