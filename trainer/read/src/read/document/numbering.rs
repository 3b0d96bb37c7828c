//! The bullets, numbers and letters of a list's items, which are not in a document's text.

use std::collections::HashMap;

use anyhow::Result;

use crate::read::Source;
use crate::read::xml::{self, Xml};

/// Word's lists have this many levels.
const LEVELS: usize = 9;

const ROMAN: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];

/// `number` in a `style` that Word, HTML or CSS names.
pub(super) fn spelt(number: usize, style: &str) -> String {
    let kind = style
        .to_lowercase()
        .replace("upper", "")
        .replace("lower", "");
    let letter = || char::from(b'a' + ((number - 1) % 26) as u8).to_string();
    let small = match (kind.trim_start_matches('-'), number) {
        ("decimalzero" | "decimal-leading-zero", _) => format!("{number:02}"),
        ("i" | "roman", 1..40) => "x".repeat(number / 10) + ROMAN[number % 10],
        ("a" | "letter" | "alpha" | "latin", 1..200) => letter().repeat(number.div_ceil(26)),
        _ => number.to_string(),
    };
    match style.starts_with("upper") || matches!(style, "I" | "A") {
        true => small.to_uppercase(),
        false => small,
    }
}

#[derive(Clone, Default)]
struct Level {
    start: Option<usize>,
    style: Option<String>,
    /// As in `%1.%2)`, where each number is a level's.
    pattern: Option<String>,
}

/// A Word document's lists.
#[derive(Default)]
pub(super) struct Lists {
    /// Each list's definition. Lists that share one go on from each other's numbers.
    definitions: HashMap<usize, usize>,
    /// By whether a list or its definition says so, by the id of that, and by the level.
    levels: HashMap<(bool, usize, usize), Level>,
    /// The lists and levels that start again at their first item.
    restarts: HashMap<(usize, usize), usize>,
    numbers: HashMap<usize, [Option<usize>; LEVELS]>,
}

impl Lists {
    pub(super) fn read(part: &Source) -> Result<Self> {
        let (mut lists, mut key) = (Self::default(), (false, 0, 0));
        xml::walk(part, "Choice", |event| {
            let Xml::Open(name, tag) = event else {
                return Ok(());
            };
            let number = |name| tag.number(name).unwrap_or(0);
            let level = lists.levels.entry(key).or_default();
            match name {
                "abstractNum" => key = (false, number("abstractNumId"), 0),
                "num" => key = (true, number("numId"), 0),
                "lvl" | "lvlOverride" => key.2 = number("ilvl"),
                "abstractNumId" => _ = lists.definitions.insert(key.1, number("val")),
                "startOverride" => _ = lists.restarts.insert((key.1, key.2), number("val")),
                "start" => level.start = tag.number("val"),
                "numFmt" => level.style = tag.get("val"),
                "lvlText" => level.pattern = tag.get("val").filter(|own| own.len() < 64),
                _ => {}
            }
            Ok(())
        })?;
        Ok(lists)
    }

    /// Counts an item, and gives what stands before it.
    pub(super) fn next(&mut self, list: usize, depth: usize) -> String {
        let Some(&definition) = self.definitions.get(&list) else {
            return "-".into();
        };
        let level = |depth| {
            let keys = [(true, list, depth), (false, definition, depth)];
            let mut levels = keys.iter().filter_map(|key| self.levels.get(key));
            levels
                .find(|own| own.style.is_some())
                .cloned()
                .unwrap_or_default()
        };
        let (depth, numbers) = (
            depth.min(LEVELS - 1),
            self.numbers.entry(definition).or_default(),
        );
        let (own, next) = (
            level(depth),
            numbers[depth].map(|own| own.saturating_add(1)),
        );
        numbers[depth] = self
            .restarts
            .remove(&(list, depth))
            .or(next)
            .or(own.start)
            .or(Some(1));
        numbers[depth + 1..].fill(None);
        if own.style.is_none_or(|own| own == "bullet") {
            return "-".into();
        }
        let mut text = own.pattern.unwrap_or(format!("%{}.", depth + 1));
        for (depth, number) in numbers.iter().enumerate().take(depth + 1) {
            let Level { start, style, .. } = level(depth);
            let number = match &*style.unwrap_or_default() {
                "none" => String::new(),
                style => spelt(number.or(start).unwrap_or(1), style),
            };
            text = text.replace(&format!("%{}", depth + 1), &number);
        }
        text.trim().into()
    }
}
