//! A Markdown file's text, without what a page made from it would not show.

use std::ops::Range;

use anyhow::{Result, bail};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use crate::read::{Lines, Source};

/// A part of the text, and what to put in its place.
type Edit = (Range<usize>, String);

/// The text with no comments or link definitions, and where the file's lines lie in it.
///
/// A link to a definition is written out, and a no-break space after a heading's `#` is a space.
pub(super) fn markdown_text(source: &Source, text: &str) -> Result<(String, Lines)> {
    let text = text.replace("#\u{a0}", "# ");
    let (mut edits, code) = links_and_code(&text);
    let mut closed = 0;
    for (start, _) in text.match_indices("<!--") {
        let next_code = code.get(code.partition_point(|span| span.end <= start));
        let is_code = next_code.is_some_and(|span| span.contains(&start));
        if start < closed || is_code || text[..start].ends_with('\\') {
            continue;
        }
        let Some(length) = text[start..].find("-->") else {
            bail!(
                "{}: this comment is never closed. End it with -->, or write \\<!-- to show it",
                source.place(Lines::new(&text).at(start))
            );
        };
        closed = start + length + "-->".len();
        edits.push((start..closed, String::new()));
    }
    edits.sort_by_key(|(span, _)| span.start);
    Ok(edited(&text, edits))
}

/// The edits that do away with link definitions, and where the code is, in order.
fn links_and_code(text: &str) -> (Vec<Edit>, Vec<Range<usize>>) {
    let parser = Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
    let definitions = parser.reference_definitions().iter();
    let mut edits: Vec<Edit> = definitions
        .map(|(_, definition)| (definition.span.clone(), String::new()))
        .collect();
    let (mut code, mut gaps, mut covered) = (Vec::new(), Vec::new(), 0);
    for (event, span) in parser.into_offset_iter() {
        if span.start > covered {
            gaps.push(covered..span.start);
        }
        covered = covered.max(span.end);
        match event {
            Event::Code(_) | Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => {
                code.push(span);
            }
            Event::Start(
                Tag::Link {
                    link_type,
                    dest_url,
                    ..
                }
                | Tag::Image {
                    link_type,
                    dest_url,
                    ..
                },
            ) => {
                let name = reference(text, span, link_type);
                edits.extend(name.map(|name| (name, format!("({dest_url})"))));
            }
            _ => {}
        }
    }
    // The parser lists a name once, but `[//]: # (remark)` recurs. Nothing else lies between blocks.
    for gap in gaps.into_iter().chain(std::iter::once(covered..text.len())) {
        let between = text[gap.clone()].trim_end();
        if let Some(start) = between.find('[') {
            edits.push((gap.start + start..gap.start + between.len(), String::new()));
        }
    }
    (edits, code)
}

/// Where the link at `span` names its definition, after its own words.
fn reference(text: &str, span: Range<usize>, kind: LinkType) -> Option<Range<usize>> {
    match kind {
        LinkType::Collapsed if text[span.end..].starts_with("[]") => Some(span.end..span.end + 2),
        LinkType::Reference | LinkType::Collapsed => Some(text[..span.end].rfind('[')?..span.end),
        LinkType::Shortcut => Some(span.end..span.end),
        _ => None,
    }
}

fn edited(text: &str, edits: Vec<Edit>) -> (String, Lines) {
    let (mut kept, mut starts, mut done) = (String::new(), Vec::new(), 0);
    let end = (text.len()..text.len(), String::new());
    for (span, replacement) in edits.into_iter().chain([end]) {
        if span.end < done {
            continue;
        }
        let start = span.start.max(done);
        let before = &text[done..start];
        let breaks = before.match_indices('\n');
        starts.extend(breaks.map(|(at, _)| kept.len() + at + 1));
        kept += before;
        kept += &replacement;
        // The spaces or blank lines on the two sides of a cut do not add up.
        let mut rest = &text[span.end..];
        if kept.is_empty() || kept.ends_with([' ', '\n']) {
            rest = rest.trim_start_matches(' ');
        }
        if kept.is_empty() || kept.ends_with("\n\n") {
            rest = rest.trim_start_matches('\n');
        } else if kept.ends_with('\n') && rest.starts_with("\n\n") {
            rest = &rest[1..];
        }
        done = text.len() - rest.len();
        starts.extend(text[start..done].matches('\n').map(|_| kept.len()));
    }
    (kept, Lines(starts))
}
