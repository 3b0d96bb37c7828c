//! A Word document's body. Its headers and footers are other parts, and are never opened.

use std::collections::HashMap;

use anyhow::Result;

use super::builder::{Builder, Role};
use super::numbering::Lists;
use super::{Document, Kind};
use crate::read::archive::Archive;
use crate::read::look::{Face, Look, Shift};
use crate::read::xml::{self, Attributes, Xml};
use crate::read::{InputFormat, Source};

const KIND: &str = "a Word document";

/// Deleted text, fields' codes, earlier formatting, and a drawing's second copy for older programs.
const SKIPPED: &str = "del moveFrom instrText pPrChange rPrChange Fallback tabs rt tblStylePr";

/// Word's outline level for text that is no heading.
const BODY_LEVEL: usize = 9;

/// Text that is moved by fewer half-points only sits a little off its line.
const LEAST_SHIFT: u32 = 4;

/// What a style, a paragraph or a run says of itself. It takes the rest from its `parent`.
#[derive(Clone, Default)]
struct Format {
    parent: Option<String>,
    level: Option<usize>,
    is_contents: bool,
    list: Option<usize>,
    list_level: Option<usize>,
    is_bold: Option<bool>,
    is_struck: [Option<bool>; 2],
    is_hidden: Option<bool>,
    shift: Option<Shift>,
    face: Option<Face>,
}

type Styles = HashMap<String, Format>;

impl Format {
    fn set(&mut self, name: &str, tag: &Attributes<'_>) {
        let is_on = || tag.is_on("val").or(Some(true));
        let is_far = || {
            tag.value()
                .parse()
                .is_ok_and(|own: i32| own.unsigned_abs() >= LEAST_SHIFT)
        };
        match name {
            "basedOn" | "pStyle" | "rStyle" => self.parent = tag.get("val"),
            "outlineLvl" => self.level = tag.number("val"),
            "numId" => self.list = tag.number("val"),
            "ilvl" => self.list_level = tag.number("val"),
            "b" => self.is_bold = is_on(),
            "strike" | "dstrike" => self.is_struck[usize::from(name == "strike")] = is_on(),
            "vanish" => self.is_hidden = is_on(),
            "vertAlign" => self.shift = Some(Shift::named(&tag.value())),
            "position" if is_far() => self.shift = Some(Shift::named(&tag.value())),
            "rFonts" => self.face = tag.get("ascii").map(|own| Face::named(&own)),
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
    xml::walk(part, SKIPPED, |event| {
        match event {
            Xml::Open("style", tag) => (id, format) = (tag.get("styleId"), Format::default()),
            Xml::Open("name", tag) => {
                let name = tag.value().to_lowercase();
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

/// The body, while it is read.
#[derive(Default)]
struct Body {
    styles: Styles,
    lists: Lists,
    builder: Builder,
    /// The open paragraphs, as a text box's lie inside another, each with whether it has had text.
    paragraphs: Vec<(Format, bool)>,
    run: Option<Format>,
    /// That of the part of an equation that is open.
    shift: Option<Shift>,
    in_text: bool,
    /// The paragraphs so far, and the tables that are open.
    count: usize,
    tables: usize,
    /// The paragraphs that refer to a footnote.
    footnotes: Vec<usize>,
}

pub(super) fn read(source: &Source, notes: &mut Vec<String>) -> Result<Document> {
    let mut archive = Archive::open(source, KIND)?;
    let mut optional = |name| archive.has(name).then(|| archive.part(name)).transpose();
    let styles = optional("word/styles.xml")?.map(|own| styles(&own));
    let lists = optional("word/numbering.xml")?.map(|own| Lists::read(&own));
    let mut body = Body {
        styles: styles.transpose()?.unwrap_or_default(),
        lists: lists.transpose()?.unwrap_or_default(),
        ..Body::default()
    };
    // Word for the web gives it a number.
    let numbered = Some("word/document2.xml").filter(|own| archive.has(own));
    let part = archive.part(numbered.unwrap_or("word/document.xml"))?;
    xml::walk(&part, SKIPPED, |event| {
        body.visit(event);
        Ok(())
    })?;
    notes.extend(source.left_out("a footnote", &body.footnotes));
    Ok(body.builder.finish(InputFormat::Word))
}

impl Body {
    fn visit(&mut self, event: Xml<'_>) {
        match event {
            Xml::Text(text) if self.in_text => self.write(text, None),
            Xml::Open("tab", _) => self.write(" ", None),
            Xml::Open("noBreakHyphen", _) => self.write("-", None),
            Xml::Open("den", _) => self.write("/", None),
            Xml::Open("sym", tag) => {
                let code = u32::from_str_radix(&tag.get("char").unwrap_or_default(), 16);
                let sign = String::from_iter(code.ok().and_then(char::from_u32));
                self.write(&sign, tag.get("font").map(|own| Face::named(&own)));
            }
            Xml::Open(name @ ("sup" | "sub"), _) => self.shift = Some(Shift::named(name)),
            Xml::Close("sup" | "sub") => self.shift = None,
            Xml::Open("footnoteReference" | "endnoteReference", _) => {
                self.footnotes.push(self.count)
            }
            Xml::Open("br" | "cr", _) => self.builder.break_line(),
            Xml::Open("t", _) => self.in_text = true,
            Xml::Close("t") => self.in_text = false,
            Xml::Open("r", _) => self.run = Some(Format::default()),
            Xml::Close("r") => self.run = None,
            Xml::Open("tbl", _) => self.tables += 1,
            Xml::Close("tbl") => {
                self.tables = self.tables.saturating_sub(1);
                self.builder.set_depth(2 * self.tables.min(1));
            }
            Xml::Open("tr", _) => self.builder.set_depth(2),
            Xml::Open("tc", _) => self.builder.next_cell(),
            Xml::Close("tr") if self.tables == 1 => {
                self.builder.end(Role::Other(Kind::Row));
                self.builder.set_depth(1);
            }
            Xml::Open("p", _) => {
                if !self.builder.text().ends_with('|') {
                    self.builder.break_line();
                }
                (self.count, self.run) = (self.count + 1, None);
                self.paragraphs.push(Default::default());
            }
            Xml::Close("p") => self.end_paragraph(),
            Xml::Open(name, tag) => match (&mut self.run, self.paragraphs.last_mut()) {
                (Some(run), _) => run.set(name, &tag),
                // The rest is the look of the paragraph's closing mark alone.
                (_, Some((own, _)))
                    if matches!(name, "pStyle" | "outlineLvl" | "numId" | "ilvl") =>
                {
                    own.set(name, &tag)
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn setting<T>(&self, own: impl Fn(&Format) -> Option<T>) -> Option<T> {
        let mut formats = self
            .run
            .iter()
            .chain(self.paragraphs.last().map(|own| &own.0));
        formats.find_map(|format| format.inherited(&self.styles, &own))
    }

    fn level(&self) -> Option<usize> {
        self.setting(|own| own.level)
            .filter(|&own| own < BODY_LEVEL)
    }

    fn list(&self) -> Option<usize> {
        self.setting(|own| own.list).filter(|&own| own != 0)
    }

    /// Counts the paragraph in its list, once.
    fn start_item(&mut self) {
        let is_new =
            (self.paragraphs.last_mut()).is_some_and(|own| !std::mem::replace(&mut own.1, true));
        if let Some(list) = self.list().filter(|_| is_new) {
            let bullet = self
                .lists
                .next(list, self.setting(|own| own.list_level).unwrap_or(0));
            // A heading's number would become part of a passage's id.
            self.builder.bullet = Some(bullet).filter(|_| self.level().is_none());
        }
    }

    fn write(&mut self, text: &str, face: Option<Face>) {
        self.start_item();
        let look = Look {
            is_bold: self.setting(|own| own.is_bold) == Some(true),
            is_struck: (0..2).any(|kind| self.setting(|own| own.is_struck[kind]) == Some(true)),
            shift: self
                .shift
                .or(self.setting(|own| own.shift))
                .unwrap_or_default(),
            face: face.or(self.setting(|own| own.face)).unwrap_or_default(),
        };
        if self.setting(|own| own.is_hidden) != Some(true) {
            self.builder.write(text, look, self.count);
        }
    }

    fn end_paragraph(&mut self) {
        self.start_item();
        self.builder.bullet = None;
        match (self.level(), self.list()) {
            _ if self.setting(|own| own.is_contents.then_some(())).is_some() => {
                self.builder.discard()
            }
            (Some(level), _) => _ = self.builder.end(Role::Heading(level.min(5) + 1, None)),
            _ if self.tables > 0 => {}
            (_, Some(_)) => _ = self.builder.end(Role::Other(Kind::List)),
            _ => _ = self.builder.end(Role::Other(Kind::Paragraph)),
        }
        self.paragraphs.pop();
    }
}
