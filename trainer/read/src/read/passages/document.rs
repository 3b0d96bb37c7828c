//! Cuts a document at its headings and paragraphs.

use std::ops::Range;

use super::outline::Outline;
use super::{Found, LONGEST_HEADING};
use crate::read::document::{
    Block, Document, Kind, LINE_LEVEL, Section, is_contents, without_dividers,
};
use crate::read::{InputFormat, tidy};
use crate::words::count_words;

/// Outside Markdown, a passage of this many bytes takes no more of a list or a table.
const LONG_PASSAGE: usize = 1200;

/// Outside Markdown, a paragraph of fewer words is a caption or a cell, and no passage by itself.
const FEW_WORDS: usize = 8;

/// `is_one_of_several` keeps the document's own title in those of its passages.
pub(super) fn read(document: &Document, is_one_of_several: bool) -> Vec<Found> {
    let sections = sections(document);
    let mut outline = Outline::default();
    let preamble = sections
        .first()
        .map_or(document.text.len(), |own| own.start);
    cut(document, 0..preamble, &mut outline);

    // A heading above all the others names the document, and tells no passage from another.
    let mut later = sections.iter().skip(1);
    let is_document_title = later.all(|later| later.level > sections[0].level);
    let mut above: Vec<&Section> = Vec::new();
    for (position, section) in sections.iter().enumerate() {
        above.retain(|outer| outer.level < section.level);
        let path: Vec<_> = above.iter().chain([&section]).map(|s| &*s.title).collect();
        outline.start(path.join(" / "), &section.title, section.anchor.as_deref());
        cut(document, section.body.clone(), &mut outline);
        if position > 0 || !is_document_title || is_one_of_several {
            above.push(section);
        }
    }
    if document.format == InputFormat::Pdf {
        for (page, passage) in &mut outline.found {
            passage.id = format!("page-{page}/{}", passage.id);
        }
    }
    outline.found
}

/// The headings and, as people seldom use a word processor's styles, the bold lines above a text.
fn sections(document: &Document) -> Vec<Section> {
    let mut sections = document.headings.clone();
    if document.is_markdown() {
        return sections;
    }
    let is_title = |block: &Block| {
        let text = &document.text[block.span.clone()];
        matches!(block.kind, Kind::Paragraph | Kind::List)
            && document.is_bold(block.span.clone())
            && tidy::line(text).chars().count() <= LONGEST_HEADING
            && text.contains(char::is_alphabetic)
            && !tidy::is_sentence(text)
    };
    let above_text = document
        .blocks
        .windows(2)
        .filter(|own| is_title(&own[0]) && own[1].kind != Kind::Heading && !is_title(&own[1]));
    sections.extend(above_text.map(|own| Section {
        level: LINE_LEVEL,
        line: document.lines.at(own[0].span.start),
        title: document.words(own[0].span.clone()),
        anchor: None,
        start: own[0].span.start,
        body: own[0].span.end..own[0].span.end,
    }));
    sections.sort_by_key(|own| own.start);
    let mut end = document.text.len();
    for section in sections.iter_mut().rev() {
        section.body.end = std::mem::replace(&mut end, section.start);
    }
    sections
}

fn cut(document: &Document, body: Range<usize>, outline: &mut Outline) {
    let (is_markdown, mut previous) = (document.is_markdown(), None::<&Block>);
    for block in document.blocks_in(body) {
        let mut text = &document.text[block.span.clone()];
        if is_markdown && block.kind != Kind::Row {
            text = without_dividers(text);
        }
        if text.is_empty() || is_contents(text) {
            continue;
        }
        let is_fragment =
            |text: &str| !is_markdown && !tidy::is_sentence(text) && count_words(text) < FEW_WORDS;
        let last = outline.last_text();
        let continues = block.kind != Kind::Paragraph
            || is_fragment(text)
            || last.len() < LONG_PASSAGE && is_fragment(last);
        let is_next_line = previous
            .replace(block)
            .is_some_and(|own| own.kind == block.kind && own.span.end + 1 == block.span.start);
        let joint = if is_next_line { "\n" } else { "\n\n" };
        let joint = (continues && (is_markdown || last.len() < LONG_PASSAGE)).then_some(joint);
        outline.add(document.lines.at(block.span.start), text, joint);
    }
}
