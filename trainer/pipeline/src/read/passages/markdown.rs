//! Cuts Markdown at its headings and paragraphs.

use std::ops::Range;

use anyhow::Result;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::Found;
use super::outline::Outline;
use crate::read::sections::{Section, sections, without_dividers};
use crate::read::{ReadOptions, Source, is_contents, markdown_text};

pub(super) fn read(source: &Source, options: &ReadOptions) -> Result<Vec<Found>> {
    let (text, lines) = markdown_text(source, options)?;
    let sections = sections(&text, &lines);
    let mut outline = Outline::default();
    let cut = |outline: &mut Outline, span: Range<usize>| {
        for (block, continues) in blocks(&text[span.clone()], span.start == 0) {
            let start = span.start + block.start;
            let block = without_dividers(&text[start..span.start + block.end]);
            if !block.is_empty() && !is_contents(block) {
                outline.add(lines.at(start), block, continues);
            }
        }
    };
    let preamble = sections.first().map_or(text.len(), |first| first.start);
    cut(&mut outline, 0..preamble);

    // A heading above all the others names the document, and tells no passage from another.
    let mut later = sections.iter().skip(1);
    let is_document_title = later.all(|later| later.level > sections[0].level);
    let mut above: Vec<&Section> = Vec::new();
    for (position, section) in sections.iter().enumerate() {
        above.retain(|outer| outer.level < section.level);
        let path: Vec<_> = above.iter().chain([&section]).map(|s| &*s.title).collect();
        outline.start(path.join(" / "), &section.title, section.anchor.as_deref());
        cut(&mut outline, section.body.clone());
        if position > 0 || !is_document_title {
            above.push(section);
        }
    }
    Ok(outline.found)
}

/// Each outermost block, and whether it belongs with the paragraph before it, as all others do.
fn blocks(text: &str, starts_file: bool) -> Vec<(Range<usize>, bool)> {
    let mut options = Options::ENABLE_TABLES;
    options.set(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS, starts_file);
    let (mut blocks, mut depth) = (Vec::new(), 0_usize);
    for (event, span) in Parser::new_ext(text, options).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                if depth == 0 && !matches!(tag, Tag::MetadataBlock(_)) {
                    blocks.push((span, tag != Tag::Paragraph));
                }
                depth += 1;
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    blocks
}
