//! The XML of an office document, as a run of tags and texts.

use anyhow::{Result, bail};
use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use super::names::is_in;
use super::{ReadOptions, Source};
use crate::message::shortened;

/// Names have no namespace prefix.
pub(crate) enum Xml<'a> {
    Open(&'a str, Attributes<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub(crate) struct Attributes<'a>(&'a BytesStart<'a>);

impl Attributes<'_> {
    pub(crate) fn get(&self, name: &str) -> Option<String> {
        let mut all = self.0.attributes();
        let mut all = all.with_checks(false).map_while(Result::ok);
        let found = all.find(|own| own.key.local_name().as_ref() == name)?;
        Some(unescape(&found.value).ok()?.into())
    }

    /// The `val` in which Office's tags keep their setting, or else nothing.
    pub(crate) fn value(&self) -> String {
        self.get("val").unwrap_or_default()
    }

    /// Whether the switch called `name` is on. A tag such as `<b/>` has none, and is on by itself.
    pub(crate) fn is_on(&self, name: &str) -> Option<bool> {
        Some(!matches!(&*self.get(name)?, "0" | "false" | "off"))
    }

    pub(crate) fn number(&self, name: &str) -> Option<usize> {
        self.get(name)?.parse().ok()
    }
}

/// Calls `visit` for all that `part` holds, except the elements that `skipped` lists.
pub(crate) fn walk(
    part: &Source,
    skipped: &str,
    mut visit: impl FnMut(Xml<'_>) -> Result<()>,
) -> Result<()> {
    let text = part.text(&ReadOptions::default())?;
    let mut reader = quick_xml::Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    let mut depth = 0_usize;
    let fault = loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) if is_in(skipped, tag.local_name().as_ref()) => {
                if let Err(error) = reader.read_to_end(tag.name()) {
                    break error.to_string();
                }
            }
            Ok(Event::Start(tag)) => {
                depth += 1;
                visit(Xml::Open(tag.local_name().as_ref(), Attributes(&tag)))?;
            }
            Ok(Event::End(tag)) => {
                depth = depth.saturating_sub(1);
                visit(Xml::Close(tag.local_name().as_ref()))?;
            }
            Ok(Event::Text(text)) => visit(Xml::Text(&text.xml10_content()))?,
            Ok(Event::CData(text)) => visit(Xml::Text(&text.xml10_content()))?,
            Ok(Event::GeneralRef(name)) => match name.resolve_char_ref() {
                Ok(Some(letter)) => visit(Xml::Text(letter.encode_utf8(&mut [0; 4])))?,
                _ => match resolve_predefined_entity(&name.xml10_content()) {
                    Some(text) => visit(Xml::Text(text))?,
                    None => break "an entity is not known".into(),
                },
            },
            Ok(Event::Eof) if depth == 0 => return Ok(()),
            Ok(Event::Eof) => break "it is cut short".into(),
            Ok(_) => {}
            Err(error) => break error.to_string(),
        }
    };
    let (name, fault) = (part.name(), shortened(&fault));
    bail!("{name} is damaged ({fault}). Save the file again")
}
