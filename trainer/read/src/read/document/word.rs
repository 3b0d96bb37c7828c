//! A Word document's body. Its headers and footers are other parts, and are never opened.

use std::collections::HashMap;

use anyhow::Result;

use super::builder::{Builder, Role};
use super::{Document, Kind};
use crate::read::archive::Archive;
use crate::read::xml::{self, Attributes, Xml};
use crate::read::{InputFormat, Source};

const KIND: &str = "a Word document";

/// Deleted text, fields' codes, earlier formatting, and a drawing's second copy for older programs.
const SKIPPED: [&str; 9] = [
    "del",
    "moveFrom",
    "instrText",
    "pPrChange",
    "rPrChange",
    "Fallback",
    "tabs",
    "rt",
    "tblStylePr",
];

/// Word's outline level for text that is no heading.
const BODY_LEVEL: usize = 9;

/// What a style or a paragraph says of itself. Whatever it does not say, it takes from its `parent`.
#[derive(Clone, Default)]
struct Format {
    parent: Option<String>,
    level: Option<usize>,
    is_bold: Option<bool>,
    is_contents: bool,
    list: Option<usize>,
    list_level: usize,
}

type Styles = HashMap<String, Format>;

fn is_on(tag: &Attributes<'_>) -> bool {
    !matches!(tag.get("val").as_deref(), Some("0" | "false" | "off"))
}

impl Format {
    fn set(&mut self, name: &str, tag: &Attributes<'_>) {
        match name {
            "basedOn" | "pStyle" | "rStyle" => self.parent = tag.get("val"),
            "outlineLvl" => self.level = tag.number("val"),
            "b" => self.is_bold = Some(is_on(tag)),
            "numId" => self.list = tag.number("val"),
            "ilvl" => self.list_level = tag.number("val").unwrap_or(0).min(BODY_LEVEL),
            _ => {}
        }
    }

    fn inherited<T>(&self, styles: &Styles, own: impl Fn(&Self) -> Option<T>) -> Option<T> {
        // Styles may be based on each other in a circle.
        let line = std::iter::successors(Some(self), |own| styles.get(own.parent.as_ref()?));
        line.take(16).find_map(own)
    }
}

/// A style's id is in the author's language, but a built-in style's name is English.
fn styles(part: &Source) -> Result<Styles> {
    let (mut styles, mut id, mut format) = (Styles::new(), None, Format::default());
    xml::walk(part, &SKIPPED, |event| {
        match event {
            Xml::Open("style", tag) => (id, format) = (tag.get("styleId"), Format::default()),
            Xml::Open("name", tag) => {
                let name = tag.get("val").unwrap_or_default().to_lowercase();
                let level = name
                    .strip_prefix("heading ")
                    .and_then(|own| own.parse().ok());
                format.level = level.map(|own: usize| own.saturating_sub(1));
                format.is_contents = name.starts_with("toc ") || name == "table of figures";
            }
            Xml::Open(name, tag) => format.set(name, &tag),
            Xml::Close("style") => styles.extend(id.take().map(|id| (id, format.clone()))),
            _ => {}
        }
        Ok(())
    })?;
    Ok(styles)
}

/// Gives a list's items their bullets or numbers, which are not in the text.
#[derive(Default)]
struct Lists {
    /// Each list's definition, and each level of a definition that has numbers.
    definitions: HashMap<usize, usize>,
    numbered: HashMap<(usize, usize), bool>,
    counts: HashMap<usize, Vec<usize>>,
}

impl Lists {
    fn read(part: &Source) -> Result<Self> {
        let (mut lists, mut id, mut level) = (Self::default(), 0, 0);
        xml::walk(part, &["lvlOverride"], |event| {
            if let Xml::Open(name, tag) = event {
                let number = |name| tag.number(name).unwrap_or(0);
                match name {
                    "abstractNum" => id = number("abstractNumId"),
                    "num" => id = number("numId"),
                    "lvl" => level = number("ilvl"),
                    "abstractNumId" => _ = lists.definitions.insert(id, number("val")),
                    "numFmt" => {
                        let is_numbered = !tag.any("val", "bullet");
                        lists.numbered.insert((id, level), is_numbered);
                    }
                    _ => {}
                }
            }
            Ok(())
        })?;
        Ok(lists)
    }

    fn next_bullet(&mut self, list: usize, level: usize) -> String {
        let counts = self.counts.entry(list).or_default();
        counts.resize(level + 1, 0);
        counts[level] += 1;
        let definition = self.definitions.get(&list);
        match definition.and_then(|&own| self.numbered.get(&(own, level))) {
            Some(true) => format!("{}.", counts[level]),
            _ => "-".into(),
        }
    }
}

pub(super) fn read(source: &Source) -> Result<Document> {
    let mut archive = Archive::open(source, KIND)?;
    let mut optional = |name| archive.has(name).then(|| archive.part(name)).transpose();
    let styles = optional("word/styles.xml")?.map_or(Ok(Styles::new()), |own| styles(&own))?;
    let lists = optional("word/numbering.xml")?.map(|own| Lists::read(&own));
    let mut lists = lists.transpose()?.unwrap_or_default();
    // Word for the web gives it a number.
    let numbered = Some("word/document2.xml").filter(|own| archive.has(own));
    let body = archive.part(numbered.unwrap_or("word/document.xml"))?;

    let mut builder = Builder::new(InputFormat::Word);
    // A text box's paragraphs lie inside another paragraph.
    let mut paragraphs = Vec::<Format>::new();
    let (mut run, mut in_text, mut is_hidden) = (None::<Format>, false, false);
    let (mut count, mut tables) = (0, 0_usize);
    xml::walk(&body, &SKIPPED, |event| {
        let mut write = |text: &str| {
            let mut formats = run.iter().chain(paragraphs.last());
            let is_bold = formats.find_map(|own| own.inherited(&styles, |own| own.is_bold));
            if !is_hidden {
                builder.write(text, is_bold.unwrap_or(false), count);
            }
        };
        match event {
            Xml::Text(text) if in_text => write(text),
            Xml::Open("tab", _) => write(" "),
            Xml::Open("noBreakHyphen", _) => write("-"),
            Xml::Open("br" | "cr", _) => builder.break_line(),
            Xml::Open("t", _) => in_text = true,
            Xml::Close("t") => in_text = false,
            Xml::Open("r", _) => (run, is_hidden) = (Some(Format::default()), false),
            Xml::Close("r") => run = None,
            Xml::Open("vanish", tag) => is_hidden = is_on(&tag),
            Xml::Open("tbl", _) => tables += 1,
            Xml::Close("tbl") => {
                tables = tables.saturating_sub(1);
                builder.set_depth(2 * tables.min(1));
            }
            Xml::Open("tr", _) => builder.set_depth(2),
            Xml::Open("tc", _) => builder.next_cell(),
            Xml::Close("tr") if tables == 1 => {
                builder.end(Role::Other(Kind::Row));
                builder.set_depth(1);
            }
            Xml::Open("p", _) => {
                if !builder.text().ends_with('|') {
                    builder.break_line();
                }
                (count, run) = (count + 1, None);
                paragraphs.push(Format::default());
            }
            Xml::Close("p") => {
                let own = paragraphs.pop().unwrap_or_default();
                let level = own.inherited(&styles, |own| own.level);
                let list = own.inherited(&styles, |own| own.list);
                let is_contents = own.inherited(&styles, |own| own.is_contents.then_some(()));
                match (
                    level.filter(|&own| own < BODY_LEVEL),
                    list.filter(|&own| own != 0),
                ) {
                    _ if is_contents.is_some() => builder.discard(),
                    (Some(level), _) => _ = builder.end(Role::Heading(level.min(5) + 1, None)),
                    _ if tables > 0 || builder.text().is_empty() => {}
                    (_, Some(list)) => {
                        _ = builder.end(Role::Item(lists.next_bullet(list, own.list_level)))
                    }
                    _ => _ = builder.end(Role::Other(Kind::Paragraph)),
                }
            }
            // A paragraph's own bold is that of its closing mark alone.
            Xml::Open("b" | "rStyle", _) if run.is_none() => {}
            Xml::Open(name, tag) => {
                if let Some(format) = run.as_mut().or(paragraphs.last_mut()) {
                    format.set(name, &tag);
                }
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(builder.finish())
}
