//! Markdown and MDX, whose text is kept as it is written.

use std::ops::Range;

use anyhow::Result;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::markdown_text::markdown_text;
use super::sections::sections;
use super::{Block, Document, Kind, mdx};
use crate::read::{InputFormat, ReadOptions, Source};

pub(super) fn read(source: &Source, options: &ReadOptions) -> Result<Document> {
    let mut text = source.text(options)?;
    if source.extension() == "mdx" {
        text = mdx::as_markdown(&text);
    }
    let (text, lines) = markdown_text(source, &text)?;
    let headings = sections(&text, &lines);
    let mut document = Document::new(InputFormat::Markdown, text, lines);
    let preamble = 0..headings
        .first()
        .map_or(document.text.len(), |own| own.start);
    for span in std::iter::once(preamble).chain(headings.iter().map(|own| own.body.clone())) {
        add_blocks(&mut document, span);
    }
    document.headings = headings;
    Ok(document)
}

/// Adds the outermost blocks of the text `between` two headings, and its emphasis.
fn add_blocks(document: &mut Document, between: Range<usize>) {
    let mut options = Options::ENABLE_TABLES;
    options.set(
        Options::ENABLE_YAML_STYLE_METADATA_BLOCKS,
        between.start == 0,
    );
    let (mut blocks, mut depth) = (Vec::new(), 0_usize);
    let (text, bold) = (&document.text[between.clone()], &mut document.bold);
    for (event, span) in Parser::new_ext(text, options).into_offset_iter() {
        let span = between.start + span.start..between.start + span.end;
        match event {
            Event::Start(tag) => {
                let is_emphasis = matches!(tag, Tag::Strong | Tag::Emphasis);
                if is_emphasis && bold.last().is_none_or(|last| last.end <= span.start) {
                    bold.push(span.clone());
                }
                match tag {
                    _ if depth > 0 => {}
                    Tag::MetadataBlock(_) => {}
                    Tag::Paragraph => blocks.push((span, Kind::Paragraph)),
                    Tag::CodeBlock(_) => blocks.push((span, Kind::Code)),
                    Tag::Table(_) => blocks.push((span, Kind::Row)),
                    _ => blocks.push((span, Kind::List)),
                }
                depth += 1;
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    for (span, kind) in blocks {
        let end = span.start + document.text[span.clone()].trim_end().len();
        let spans = match kind {
            Kind::Row => (document.lines_in(span.start..end))
                .map(|(start, row)| start..start + row.len())
                .collect(),
            _ => Vec::from_iter(Some(span.start..end)),
        };
        for (position, span) in spans.into_iter().enumerate() {
            let mut block = Block::new(span, kind);
            // A row lies in its table.
            if kind == Kind::Row {
                (block.depth, block.shared) = (2, position.min(1));
            }
            document.blocks.push(block);
        }
    }
}
