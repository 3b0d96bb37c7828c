//! JSON or YAML as a tree that knows its lines, and is parsed only as deep as it is read.

use std::fmt;

use anyhow::{Result, anyhow};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::source::{Lines, typing_advice};
use super::{InputFormat, ReadOptions, Source, tidy, yaml};
use crate::message::plain;

/// One value or, as in JSON Lines, several.
pub(crate) struct JsonFile {
    text: String,
    lines: Lines,
}

impl JsonFile {
    pub(crate) fn new(text: String) -> Self {
        let lines = Lines::new(&text);
        Self { text, lines }
    }

    /// Reads JSON, or YAML as the same tree.
    pub(crate) fn read(source: &Source, options: &ReadOptions) -> Result<Self> {
        // Files that were joined end to end keep their byte order marks.
        let text = source.text(options)?.replace("\n\u{feff}", "\n");
        Ok(Self::new(match source.format(options)? {
            InputFormat::Rasa => yaml::as_json(source, &text)?,
            _ => text,
        }))
    }

    /// The outermost values.
    pub(crate) fn roots<'a>(
        &'a self,
        source: &'a Source,
    ) -> impl Iterator<Item = Result<Json<'a>>> {
        let mut values = serde_json::Deserializer::from_str(&self.text).into_iter();
        std::iter::from_fn(move || {
            let value = values.next()?.map_err(|error| {
                let place = source.place(self.lines.at(values.byte_offset()));
                anyhow!(
                    "{place}: the JSON that starts here is not valid: {}{}",
                    plain(&error.to_string()),
                    typing_advice(&self.text, error.line())
                )
            });
            Some(value.map(|raw| Json { file: self, raw }))
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    file: &'a JsonFile,
    raw: &'a RawValue,
}

impl<'a> Json<'a> {
    /// As the file spells it.
    pub(crate) fn raw(self) -> &'a str {
        self.raw.get()
    }

    /// Every value is a slice of the file's text, so its address gives its line.
    pub(crate) fn line(self) -> usize {
        let [own, start] = [self.raw(), &self.file.text].map(|text| text.as_ptr().addr());
        self.file.lines.at(own.saturating_sub(start))
    }

    /// An object's fields in file order, repeated names too.
    pub(crate) fn fields(self) -> Option<Vec<(String, Self)>> {
        let object = Some(self.raw()).filter(|raw| raw.starts_with('{'))?;
        let Fields(fields) = serde_json::from_str(object).ok()?;
        let field = |(name, raw)| (name, Self { raw, ..self });
        Some(fields.into_iter().map(field).collect())
    }

    pub(crate) fn items(self) -> Option<Vec<Self>> {
        let list = Some(self.raw()).filter(|raw| raw.starts_with('['))?;
        let items: Vec<_> = serde_json::from_str(list).ok()?;
        Some(items.into_iter().map(|raw| Self { raw, ..self }).collect())
    }

    /// A text, or a number or a truth value as it is written, so that 12.50 keeps its last digit.
    pub(crate) fn text(self) -> Option<String> {
        match self.raw().as_bytes().first()? {
            b'"' => serde_json::from_str(self.raw()).ok(),
            b'n' | b'[' | b'{' => None,
            _ => Some(self.raw().into()),
        }
    }

    /// Each item of a list by its position, or each field of an object by its name.
    pub(crate) fn children(self) -> Vec<(String, Self)> {
        let items = self.items().into_iter().flatten().enumerate();
        let items = items.map(|(position, item)| (position.to_string(), item));
        self.fields().unwrap_or_else(|| items.collect())
    }

    /// The values at a `path` such as `intents/*/name`, each with its own name. Case does not matter.
    pub(crate) fn at(self, path: &str) -> Vec<(String, Self)> {
        let mut found = vec![(String::new(), self)];
        for step in path.split('/').filter(|step| !step.is_empty()) {
            let children = found.iter().flat_map(|(_, value)| value.children());
            let is_wanted =
                |(name, _): &(String, _)| step == "*" || name.eq_ignore_ascii_case(step);
            found = children.filter(is_wanted).collect();
        }
        found
    }

    /// The first of [`Self::at`].
    pub(crate) fn first(self, path: &str) -> Option<Self> {
        self.at(path).first().map(|own| own.1)
    }

    /// The texts at `path`, or in a list there, that are not blank.
    pub(crate) fn texts(self, path: &str) -> Vec<String> {
        let values = self.at(path).into_iter();
        let values = values.flat_map(|(_, own)| own.items().unwrap_or(vec![own]));
        let texts = values.filter_map(Self::text);
        texts.filter(|own| !tidy::trimmed(own).is_empty()).collect()
    }

    /// The first of [`Self::texts`].
    pub(crate) fn text_at(self, path: &str) -> Option<String> {
        self.texts(path).into_iter().next()
    }
}

/// serde_json's own map would lose the order and any repeated name.
struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}
