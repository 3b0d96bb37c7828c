//! Cuts Markdown at its headings, whether they are written in Markdown or in HTML.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::SUMMARY_LEVEL;
use crate::read::{Lines, tidy};

/// A heading and the text up to the next one.
#[derive(Clone, Debug)]
pub(crate) struct Section {
    /// 1 to 6, or else [`SUMMARY_LEVEL`] or [`super::LINE_LEVEL`].
    pub level: usize,
    pub line: usize,
    /// The heading without its markup.
    pub title: String,
    /// The name that the author gave the heading for links, if any.
    pub anchor: Option<String>,
    /// Where the heading's markup starts.
    pub start: usize,
    /// Where the text below the heading lies.
    pub body: Range<usize>,
}

/// The sections of `text`, in order. Headings in code, quotations and lists do not count.
pub(super) fn sections(text: &str, lines: &Lines) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    let mut add = |level, span: Range<usize>, title, anchor| {
        if let Some(last) = sections.last_mut() {
            if span.start < last.body.start {
                return;
            }
            last.body.end = span.start;
        }
        let (line, body) = (lines.at(span.start), span.end..text.len());
        sections.push(Section {
            level,
            line,
            title,
            anchor,
            start: span.start,
            body,
        });
    };
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut events = Parser::new_ext(text, options).into_offset_iter();
    let mut depth = 0_usize;
    while let Some((event, span)) = events.next() {
        match event {
            Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                let title = heading_text(events.by_ref().map(|(event, _)| event));
                let (title, anchor) = split_anchor(&title);
                let anchor = anchor.or_else(|| html_anchor(&text[span.clone()]));
                add(level as usize, span, title.to_owned(), anchor);
            }
            Event::Start(tag) => {
                if depth == 0 && tag == Tag::HtmlBlock {
                    for (level, span) in html_headings(text, span) {
                        let markup = &text[span.clone()];
                        add(level, span, inline_text(markup), html_anchor(markup));
                    }
                }
                depth += 1;
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    sections
}

/// `body` without the rules, anchors and folds at its end, which belong between sections.
pub(crate) fn without_dividers(body: &str) -> &str {
    let mut body = tidy::trimmed(body);
    let first_fold = body.find("<details").unwrap_or(body.len());
    loop {
        let (rest, last) = body.rsplit_once('\n').unwrap_or(("", body));
        let last = last.trim();
        let is_rule =
            last.chars().nth(2).is_some() && last.chars().all(|c| "-*_ =▬─━—".contains(c));
        let is_anchor =
            last.starts_with("<a ") && last.ends_with("></a>") && !last.contains("href");
        if is_rule || is_anchor || last.starts_with("<details") && !last.contains("</") {
            body = rest.trim_end();
        } else if let Some(rest) = body.strip_suffix("</details>")
            && rest.len() <= first_fold
        {
            body = rest.trim_end();
        } else {
            return body;
        }
    }
}

/// Whether every line of `text` links to a place in the same file.
pub(crate) fn is_contents(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    text.contains('\n') && lines.all(|line| line.contains("](#"))
}

/// The words of the heading that `events` is inside, which it then leaves.
fn heading_text<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let mut title = String::new();
    for event in events {
        match event {
            Event::Text(text) | Event::Code(text) => title.push_str(&text),
            Event::SoftBreak | Event::HardBreak => title.push(' '),
            Event::End(TagEnd::Heading(_)) => break,
            _ => {}
        }
    }
    tidy::line(&title)
}

/// Splits `Title {#anchor}`. The parser's own option for this would eat any `{words}`.
fn split_anchor(title: &str) -> (&str, Option<String>) {
    match title.strip_suffix('}').and_then(|t| t.rsplit_once("{#")) {
        Some((title, anchor)) if !anchor.is_empty() => (title.trim_end(), Some(anchor.to_owned())),
        _ => (title, None),
    }
}

/// The words of a line or two of Markdown or HTML.
pub(super) fn inline_text(markup: &str) -> String {
    // Read as a Markdown heading, it loses its tags and has its entities decoded.
    heading_text(Parser::new(&format!("# {}", tidy::line(markup))))
}

/// The first `id` or `name` attribute of a tag in `markup`.
fn html_anchor(markup: &str) -> Option<String> {
    let tags = markup.split('<').skip(1);
    let tags = tags.filter_map(|rest| Some(rest.split_once('>')?.0));
    let values = tags.flat_map(|tag| [" id=", " name="].map(|name| tag.split_once(name)));
    values.flatten().find_map(|(_, value)| {
        let anchor = value.strip_prefix(['"', '\''])?.split(['"', '\'']).next()?;
        (!anchor.trim().is_empty()).then(|| anchor.to_owned())
    })
}

/// The level and extent of each heading that opens in the HTML at `block`.
fn html_headings(text: &str, block: Range<usize>) -> Vec<(usize, Range<usize>)> {
    const TAGS: [&str; SUMMARY_LEVEL] = ["h1", "h2", "h3", "h4", "h5", "h6", "summary"];
    let mut headings = Vec::new();
    let mut next = block.start;
    while let Some(found) = text.get(next..block.end).and_then(|rest| rest.find('<')) {
        let start = next + found;
        let rest = &text[start..];
        next = start + 1;
        let name = tag_name(&rest[1..]);
        let Some(index) = TAGS.iter().position(|tag| tag.eq_ignore_ascii_case(name)) else {
            continue;
        };
        // The heading is closed only if the next tag of its name is a closing one.
        let mut tags = rest[1..].match_indices('<').map(|(at, _)| &rest[at + 2..]);
        let same =
            tags.find(|tag| tag_name(tag.trim_start_matches('/')).eq_ignore_ascii_case(name));
        if let Some(after) =
            same.and_then(|tag| tag.strip_prefix('/')?.get(name.len()..)?.strip_prefix('>'))
        {
            next = text.len() - after.len();
            headings.push((index + 1, start..next));
        }
    }
    headings
}

fn tag_name(tag: &str) -> &str {
    let end = tag.find(|c: char| !c.is_ascii_alphanumeric());
    &tag[..end.unwrap_or(tag.len())]
}
