//! A saved web page, without its menus, scripts and footer.

use anyhow::Result;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::builder::{Builder, Role};
use super::{Document, Kind, SUMMARY_LEVEL, schema_org};
use crate::read::source::Lines;
use crate::read::{InputFormat, ReadOptions, Source, tidy};

const HIDDEN: &str = "title script style template noscript svg iframe canvas select textarea nav \
    footer dialog audio video";
const HIDDEN_ROLES: &str = "navigation contentinfo banner search dialog";
const BLOCKS: &str = "address article aside blockquote body button caption center dd details div \
    dl dt fieldset figcaption figure form h1 h2 h3 h4 h5 h6 header hgroup hr label legend li main \
    menu ol p pre section summary table tbody tfoot thead tr ul";
const VOID: &str = "area base br col embed hr img input link meta param source track wbr";

/// Deeper elements are not tracked, as in a browser.
const MAX_DEPTH: usize = 256;

fn is_in(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}

fn heading_level(name: &str) -> Option<usize> {
    match name.as_bytes() {
        &[b'h', digit @ b'1'..=b'6'] => Some(usize::from(digit - b'0')),
        b"summary" | b"dt" => Some(SUMMARY_LEVEL),
        _ => None,
    }
}

/// What an element passes on to those inside it.
#[derive(Clone, Copy, Default)]
struct Style {
    /// The blocks that hold it.
    depth: usize,
    is_hidden: bool,
    in_main: bool,
    is_bold: bool,
    is_code: bool,
    in_row: bool,
    /// In a link to a place on a page.
    in_jump: bool,
    /// In what schema.org's microdata calls a Question.
    in_question: bool,
    heading: Option<usize>,
}

struct Element {
    name: String,
    style: Style,
    is_block: bool,
    /// The items so far, if it is a numbered list.
    count: Option<usize>,
}

struct Page {
    builder: Builder,
    open: Vec<Element>,
    /// With a `main` element, the rest is left out.
    has_main: bool,
    anchor: Option<String>,
    /// That of a list's item that has had no text yet.
    bullet: Option<String>,
    /// Whether the block has a word outside links to places.
    has_prose: bool,
    /// Each JSON-LD script and its line, and whether the last is still open.
    scripts: Vec<(usize, String)>,
    in_script: bool,
}

fn tokens(html: &str) -> impl Iterator<Item = Token<usize>> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

fn attribute(tag: &StartTag<usize>, name: &str) -> Option<String> {
    let value = tag.attributes.get(name.as_bytes())?;
    Some(String::from_utf8_lossy(value).into_owned())
}

fn is_main(tag: &StartTag<usize>) -> bool {
    tag.name.as_slice() == b"main" || attribute(tag, "role").is_some_and(|own| own == "main")
}

pub(super) fn read(source: &Source, options: &ReadOptions) -> Result<Document> {
    let html = source.text(options)?;
    let has_main = tokens(&html).any(|own| matches!(own, Token::StartTag(tag) if is_main(&tag)));
    let (mut document, mut scripts) = parse(&html, has_main);
    if has_main && document.text.is_empty() {
        (document, scripts) = parse(&html, false);
    }
    document.declared = schema_org::pairs(source, scripts, |html| parse(html, false).0.text);
    Ok(document)
}

fn parse(html: &str, has_main: bool) -> (Document, Vec<(usize, String)>) {
    let lines = Lines::new(html);
    let mut page = Page {
        builder: Builder::new(InputFormat::Html),
        open: Vec::new(),
        has_main,
        anchor: None,
        bullet: None,
        has_prose: false,
        scripts: Vec::new(),
        in_script: false,
    };
    for token in tokens(html) {
        match token {
            Token::StartTag(tag) => page.start(&tag, lines.at(tag.span.start)),
            Token::EndTag(tag) => page.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => {
                let blank = text.len() - text.trim_ascii_start().len();
                let line = lines.at(text.span.start + blank);
                page.write(&String::from_utf8_lossy(&text), line);
            }
            _ => {}
        }
    }
    page.close_from(0);
    (page.builder.finish(), page.scripts)
}

impl Page {
    fn style(&self) -> Style {
        self.open.last().map_or(Style::default(), |own| own.style)
    }

    fn write(&mut self, text: &str, line: usize) {
        let style = self.style();
        if let Some((_, script)) = self.scripts.last_mut().filter(|_| self.in_script) {
            *script += text;
        } else if style.is_hidden || self.has_main && !style.in_main {
        } else if style.is_code {
            self.has_prose = true;
            let is_first = self.builder.text().is_empty();
            let text = if is_first {
                text.trim_start_matches('\n')
            } else {
                text
            };
            self.builder.write_exactly(text, false, line);
        } else {
            self.has_prose |= !style.in_jump && text.contains(char::is_alphabetic);
            self.builder.write(text, style.is_bold, line);
        }
    }

    fn start(&mut self, tag: &StartTag<usize>, line: usize) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let value = |name| attribute(tag, name).unwrap_or_default().to_lowercase();
        self.close_implied(&name);
        let outer = self.style();
        let is_named = outer.in_question && value("itemprop") == "name";
        let heading = heading_level(&name).or(is_named.then_some(SUMMARY_LEVEL));
        let is_icon = value("class").contains("material-")
            || value("aria-hidden") == "true" && is_in("i span a", &name);
        let is_hidden = outer.is_hidden
            || is_in(HIDDEN, &name)
            || is_in(HIDDEN_ROLES, &value("role"))
            || is_icon && !is_in(BLOCKS, &name);
        // Whatever lies in a heading is part of its one line.
        let is_block = (is_in(BLOCKS, &name) || is_named) && outer.heading.is_none() && !is_hidden;
        if is_block {
            self.end_block();
        }
        match &*name {
            "script" if value("type") == "application/ld+json" => {
                self.scripts.push((line, String::new()));
                self.in_script = true;
            }
            _ if is_hidden => {}
            "br" => self.builder.break_line(),
            "td" | "th" => self.builder.next_cell(),
            "li" => {
                let mut lists = self.open.iter_mut().rev();
                let list = lists.find(|own| is_in("ol ul", &own.name));
                let number = list.and_then(|own| own.count.as_mut()).map(|count| {
                    *count += 1;
                    format!("{count}.")
                });
                self.bullet = Some(number.unwrap_or("-".into()));
            }
            _ if !is_block && is_in(BLOCKS, &name) => self.builder.write(" ", false, line),
            _ => {}
        }
        let is_closed = tag.self_closing && (outer.is_hidden || name == "svg");
        if is_in(VOID, &name) || is_closed || self.open.len() >= MAX_DEPTH && !self.in_script {
            return;
        }
        if heading.or(outer.heading).is_some() && self.anchor.is_none() {
            let anchor = attribute(tag, "id").or(attribute(tag, "name"));
            self.anchor = anchor.filter(|own| !own.trim().is_empty());
        }
        let item = value("itemtype");
        let style = Style {
            depth: outer.depth + usize::from(is_block),
            is_hidden,
            in_main: outer.in_main || is_main(tag),
            is_bold: outer.is_bold || is_in("b strong button", &name),
            is_code: outer.is_code || name == "pre",
            in_row: name == "tr" || outer.in_row && !is_block,
            in_jump: outer.in_jump || name == "a" && value("href").contains('#'),
            in_question: item.ends_with("/question") || outer.in_question && item.is_empty(),
            heading: outer.heading.or(heading),
        };
        self.builder.set_depth(style.depth);
        let count = (name == "ol").then_some(0);
        self.open.push(Element {
            name,
            style,
            is_block,
            count,
        });
    }

    /// Closes what HTML lets a page leave open before the element `name`.
    fn close_implied(&mut self, name: &str) {
        let (ended, within) = match name {
            "li" => ("li", "ul ol menu"),
            "dt" | "dd" => ("dt dd", "dl"),
            "td" | "th" => ("td th", "tr table"),
            "tr" => ("tr", "table"),
            "button" | "label" => return,
            _ if is_in(BLOCKS, name) => ("p", BLOCKS),
            _ => return,
        };
        let is_either = |own: &Element| is_in(ended, &own.name) || is_in(within, &own.name);
        let nearest = self.open.iter().rposition(is_either);
        if let Some(position) = nearest.filter(|&own| is_in(ended, &self.open[own].name)) {
            self.close_from(position);
        }
    }

    fn end(&mut self, name: &str) {
        self.in_script = false;
        let is_numbered = |name: &str| heading_level(name).is_some_and(|own| own < SUMMARY_LEVEL);
        let is_ended =
            |own: &Element| own.name == name || is_numbered(name) && is_numbered(&own.name);
        if let Some(position) = self.open.iter().rposition(is_ended) {
            self.close_from(position);
        }
    }

    fn close_from(&mut self, position: usize) {
        while let Some(element) = self.open.get(position..).and_then(<[_]>::last) {
            let is_item = element.name == "li";
            if element.is_block {
                self.end_block();
            }
            self.bullet.take_if(|_| is_item);
            self.open.pop();
            self.builder.set_depth(self.style().depth);
        }
    }

    fn end_block(&mut self) {
        let (style, text) = (self.style(), self.builder.text());
        let is_jump = !std::mem::take(&mut self.has_prose) && text.contains(char::is_alphabetic);
        let role = match (style.heading, &self.bullet) {
            (Some(level), _) => Role::Heading(level, self.anchor.take()),
            // A table of contents or "Back to top", unless it is a question that unfolds.
            _ if is_jump && !tidy::ends_asking(text) => return self.builder.discard(),
            _ if style.is_code => Role::Other(Kind::Code),
            _ if style.in_row => Role::Other(Kind::Row),
            (_, Some(bullet)) => Role::Item(bullet.clone()),
            _ => Role::Other(Kind::Paragraph),
        };
        if self.builder.end(role) {
            self.bullet = None;
        }
    }
}
