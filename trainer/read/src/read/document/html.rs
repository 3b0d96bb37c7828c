//! A saved web page, without its menus, scripts and footer.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::builder::{Builder, Role};
use super::{Document, Kind, SUMMARY_LEVEL, numbering, schema_org};
use crate::message::listed;
use crate::read::look::{Face, Look, Shift};
use crate::read::names::is_in;
use crate::read::source::Lines;
use crate::read::{InputFormat, ReadOptions, Source, tidy};
use crate::words::count_words;

const HIDDEN: &str = "title script style template noscript svg iframe canvas select textarea nav \
    footer dialog audio video";
const HIDDEN_ROLES: &str = "navigation contentinfo banner search dialog";
const BLOCKS: &str = "address article aside blockquote body button caption center dd details div \
    dl dt fieldset figcaption figure form h1 h2 h3 h4 h5 h6 header hgroup hr label legend li main \
    menu ol p pre section summary table tbody tfoot thead tr ul";
const VOID: &str = "area base br col embed hr img input link meta param source track wbr";

/// Deeper elements are not tracked, as in a browser.
const MAX_DEPTH: usize = 256;

/// A link to a place on the page that has this many words says something itself.
const SENTENCE_WORDS: usize = 5;

/// The classes of an element whose text is a picture's name, or is only for screen readers.
const UNSEEN: [&str; 5] = [
    "material-icons",
    "material-symbols",
    "sr-only",
    "visually-hidden",
    "screen-reader",
];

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
    look: Look,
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
    /// If it is a numbered list: its next number, the step to the one after, and its style.
    numbering: Option<(isize, isize, String)>,
}

/// What must be known of a page before it is read.
#[derive(Default)]
struct Survey {
    /// With a `main` element, the rest is left out.
    has_main: bool,
    ids: HashSet<String>,
    /// The declarations of each rule that selects by one class alone.
    classes: HashMap<String, String>,
}

#[derive(Default)]
struct Page {
    builder: Builder,
    root: Style,
    open: Vec<Element>,
    anchor: Option<String>,
    /// Whether the block is the first of a list's item.
    is_item: bool,
    /// The lines of the blocks that are hidden until a visitor unfolds them, or for good.
    folded: Vec<usize>,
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

/// The last value that `css` gives to a `property`.
fn declared<'a>(css: &'a str, property: &str) -> Option<&'a str> {
    let mut declarations = css.rsplit(';').filter_map(|own| own.split_once(':'));
    let (_, value) = declarations.find(|own| own.0.trim() == property)?;
    Some(value.trim_end_matches("!important").trim())
}

impl Survey {
    fn new(html: &str) -> Self {
        let (mut survey, mut in_style) = (Self::default(), false);
        for token in tokens(html) {
            match &token {
                Token::StartTag(tag) => {
                    survey.has_main |= is_main(tag);
                    survey
                        .ids
                        .extend(attribute(tag, "id").or(attribute(tag, "name")));
                }
                Token::String(css) if in_style => {
                    let css = String::from_utf8_lossy(css).to_lowercase();
                    // What follows the first `@media` may be for other screens.
                    let rules = css.split("@media").next().unwrap_or_default().split('}');
                    let rules = rules
                        .filter_map(|own| own.rsplit_once('{'))
                        .filter(|own| own.1.len() < 1000);
                    survey.classes.extend(rules.filter_map(|(selector, body)| {
                        Some((selector.trim().strip_prefix('.')?.into(), body.into()))
                    }));
                }
                _ => {}
            }
            in_style = matches!(token, Token::StartTag(tag) if tag.name.as_slice() == b"style");
        }
        survey
    }
}

pub(super) fn read(
    source: &Source,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Document> {
    let html = source.text(options)?;
    let mut survey = Survey::new(&html);
    survey.has_main = survey.has_main
        && !parse(&html, &survey)
            .builder
            .finish(InputFormat::Html)
            .text
            .is_empty();
    let page = parse(&html, &survey);
    if !page.folded.is_empty() {
        let (name, lines) = (source.name(), listed(page.folded));
        notes.push(format!(
            "{name}: read text that the page hides, as it may unfold, at lines {lines}"
        ));
    }
    let mut document = page.builder.finish(InputFormat::Html);
    let text_of = |html: &str| {
        parse(html, &Survey::default())
            .builder
            .finish(InputFormat::Html)
            .text
    };
    document.declared = schema_org::pairs(source, page.scripts, text_of);
    Ok(document)
}

fn parse(html: &str, survey: &Survey) -> Page {
    let lines = Lines::new(html);
    let mut page = Page::default();
    page.root.in_main = !survey.has_main;
    for token in tokens(html) {
        match token {
            Token::StartTag(tag) => page.start(&tag, survey, lines.at(tag.span.start)),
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
    page
}

impl Page {
    fn style(&self) -> Style {
        self.open.last().map_or(self.root, |own| own.style)
    }

    fn write(&mut self, text: &str, line: usize) {
        let style = self.style();
        if let Some((_, script)) = self.scripts.last_mut().filter(|_| self.in_script) {
            *script += text;
        } else if style.is_hidden || !style.in_main {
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
            self.builder.write(text, style.look, line);
        }
    }

    fn start(&mut self, tag: &StartTag<usize>, survey: &Survey, line: usize) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let value = |name| attribute(tag, name).unwrap_or_default().to_lowercase();
        self.close_implied(&name);
        let outer = self.style();
        let is_named = outer.in_question && value("itemprop") == "name";
        let heading = heading_level(&name).or(is_named.then_some(SUMMARY_LEVEL));
        let classes = value("class");
        let rules = classes
            .split_whitespace()
            .filter_map(|own| survey.classes.get(own));
        let css = Vec::from_iter(rules.take(16).cloned().chain([value("style")])).join(";");
        let is_folded = attribute(tag, "hidden").is_some()
            || declared(&css, "display") == Some("none")
            || declared(&css, "visibility") == Some("hidden");
        let is_unseen = |class: &str| UNSEEN.iter().any(|own| class.starts_with(own));
        let is_icon = is_folded
            || name != "a" && classes.split_whitespace().any(is_unseen)
            || value("aria-hidden") == "true" && is_in("i span a", &name);
        let is_hidden = outer.is_hidden
            || is_in(HIDDEN, &name)
            || is_in(HIDDEN_ROLES, &value("role"))
            || is_icon && !is_in(BLOCKS, &name);
        // Whatever lies in a heading is part of its one line.
        let is_block = (is_in(BLOCKS, &name) || is_named) && outer.heading.is_none() && !is_hidden;
        if is_block {
            self.end_block();
            self.folded.extend(is_folded.then_some(line));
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
                let number =
                    list.and_then(|own| own.numbering.as_mut())
                        .map(|(next, step, style)| {
                            let number = value("value").parse().unwrap_or(*next);
                            *next = number.saturating_add(*step);
                            numbering::spelt(number.max(0).unsigned_abs(), style) + "."
                        });
                (self.builder.bullet, self.is_item) = (Some(number.unwrap_or("-".into())), true);
            }
            _ if !is_block && is_in(BLOCKS, &name) => {
                self.builder.write(" ", Look::default(), line)
            }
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
        if heading.is_some() {
            self.builder.bullet = None;
        }
        let (item, address) = (
            value("itemtype"),
            attribute(tag, "href").unwrap_or_default(),
        );
        // A browser saves a link within the page with the page's whole address.
        let is_jump = address.split_once('#').is_some_and(|(page, place)| {
            page.is_empty() || matches!(place, "" | "top") || survey.ids.contains(place)
        });
        let style = Style {
            depth: outer.depth + usize::from(is_block),
            is_hidden,
            in_main: outer.in_main || is_main(tag),
            look: look(outer.look, &name, &css, attribute(tag, "face")),
            is_code: outer.is_code || name == "pre",
            in_row: name == "tr" || outer.in_row && !is_block,
            in_jump: outer.in_jump || name == "a" && is_jump,
            in_question: item.ends_with("/question") || outer.in_question && item.is_empty(),
            heading: outer.heading.or(heading),
        };
        self.builder.set_depth(style.depth);
        let numbering = (name == "ol").then(|| {
            let style = declared(&css, "list-style-type").or(declared(&css, "list-style"));
            let style = style.map(String::from).or(attribute(tag, "type"));
            let start = value("start").parse().ok();
            let is_reversed = attribute(tag, "reversed").and(start).is_some();
            (
                start.unwrap_or(1),
                if is_reversed { -1 } else { 1 },
                style.unwrap_or_default(),
            )
        });
        self.open.push(Element {
            name,
            style,
            is_block,
            numbering,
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
            if is_item {
                (self.builder.bullet, self.is_item) = (None, false);
            }
            self.open.pop();
            self.builder.set_depth(self.style().depth);
        }
    }

    fn end_block(&mut self) {
        let (style, text) = (self.style(), self.builder.text());
        let is_jump = !std::mem::take(&mut self.has_prose)
            && text.contains(char::is_alphabetic)
            && (self.is_item || count_words(text) < SENTENCE_WORDS);
        let role = match style.heading {
            Some(level) => Role::Heading(level, self.anchor.take()),
            // A table of contents or "Back to top", unless it is a question that unfolds.
            _ if is_jump && !tidy::ends_asking(text) => return self.builder.discard(),
            _ if style.is_code => Role::Other(Kind::Code),
            _ if style.in_row => Role::Other(Kind::Row),
            _ if self.is_item => Role::Other(Kind::List),
            _ => Role::Other(Kind::Paragraph),
        };
        self.is_item &= !self.builder.end(role);
    }
}

/// The look of an element called `name`, with these declarations and any `face`, within `outer`.
fn look(outer: Look, name: &str, css: &str, face: Option<String>) -> Look {
    let weight = declared(css, "font-weight");
    let is_heavy =
        |own: &str| own.starts_with("bold") || own.parse().is_ok_and(|own: u32| own >= 600);
    let shift = declared(css, "vertical-align").filter(|own| own.starts_with("su"));
    let shift = shift.or(Some(name).filter(|own| is_in("sup sub", own)));
    let face = declared(css, "font-family")
        .and_then(|own| own.split(',').next())
        .or(face.as_deref());
    let mut lines = ["text-decoration", "text-decoration-line"]
        .into_iter()
        .filter_map(|own| declared(css, own));
    Look {
        is_bold: weight.map_or(outer.is_bold || is_in("b strong button", name), is_heavy),
        is_struck: outer.is_struck
            || is_in("del s strike", name)
            || lines.any(|own| own.contains("line-through")),
        shift: shift.map_or(outer.shift, Shift::named),
        face: face.map_or(outer.face, Face::named),
    }
}
