//! Cuts plain text at its blank lines, and takes a short line that stands alone for a heading.

use super::outline::Outline;
use super::{Found, LONGEST_HEADING};
use crate::message::{listed, quoted};
use crate::read::document::{Block, Document};
use crate::read::{Source, tidy};

/// Lines with their numbers.
type Lines<'t> = [(usize, &'t str)];

pub(super) fn read(source: &Source, document: &Document, notes: &mut Vec<String>) -> Vec<Found> {
    let numbered = |(start, line)| (document.lines.at(start), line);
    let lines = |block: &Block| Vec::from_iter(document.lines_in(block.span.clone()).map(numbered));
    let blocks = Vec::from_iter(document.blocks.iter().map(lines));
    let mut blocks = Vec::from_iter(blocks.iter().map(Vec::as_slice));
    // A word processor saves each paragraph as one line, with no blank lines between.
    if let [only] = blocks[..] {
        blocks = only.chunks(1).collect();
    }

    let (mut outline, mut guessed) = (Outline::default(), Vec::new());
    let headings: Vec<_> = blocks.iter().map(|block| heading(block)).collect();
    for (position, &block) in blocks.iter().enumerate() {
        let mut body = block;
        // A short line with no text below it is a passage, or it would be lost.
        let heads_text = headings.get(position + 1).is_some_and(Option::is_none);
        if let Some((title, rest)) = headings[position].filter(|_| heads_text || block.len() > 1) {
            if block.len() == 1 && !title.starts_with('#') {
                guessed.push(format!("{} (line {})", quoted(title), block[0].0));
            }
            let title = tidy::line(title.trim_start_matches('#'));
            outline.start(title.clone(), &title, None);
            body = rest;
        }
        if let [(line, first), ..] = body {
            let text: Vec<_> = body.iter().map(|(_, line)| *line).collect();
            outline.add(
                *line,
                &text.join("\n"),
                is_list_item(first).then_some("\n\n"),
            );
        }
    }
    if !guessed.is_empty() {
        notes.push(format!(
            "{}: taken as headings, which are not shown: {}. End a line with a full stop to make \
             it a passage",
            source.name(),
            listed(&guessed)
        ));
    }
    outline.found
}

/// The heading that a block is or starts with, and the lines below it.
fn heading<'b, 't>(block: &'b Lines<'t>) -> Option<(&'t str, &'b Lines<'t>)> {
    let is_rule =
        |line: &str| line.trim().len() >= 3 && line.trim().chars().all(|c| "=-".contains(c));
    let (&(_, first), rest) = block.split_first()?;
    let first = tidy::trimmed(first);
    let is_short = tidy::line(first).chars().count() <= LONGEST_HEADING
        && first.contains(char::is_alphanumeric);
    match rest {
        _ if !is_short || is_list_item(first) => None,
        [(_, second), rest @ ..] if is_rule(second) => Some((first, rest)),
        _ if first.starts_with("# ") || first.starts_with("##") => Some((first, rest)),
        [] if !tidy::is_sentence(first) => Some((first, rest)),
        _ => None,
    }
}

fn is_list_item(line: &str) -> bool {
    matches!(
        line.trim_start().split_once(' '),
        Some(("-" | "*" | "•", _))
    )
}
