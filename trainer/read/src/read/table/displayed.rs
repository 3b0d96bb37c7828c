//! A workbook's cell as Excel shows it: a price is "£12.50", not 12.5.

use calamine::DataRef;
use ssfmt::{DateSystem, FormatOptions};

use super::row::Cell;

/// Excel's own limit.
const MAX_FORMAT_CHARS: usize = 255;

const RETYPE: &str = "Type it as text, with an apostrophe in front";

/// A number format's id and code.
pub(super) type Format<'a> = (u32, &'a str);

pub(super) const GENERAL: Format<'_> = (0, "General");

pub(super) fn cell(value: &DataRef<'_>, (id, code): Format<'_>, is_1904: bool) -> Cell {
    let number = match value {
        // The usual way to hide one cell.
        _ if code == ";;;" => return Cell::Empty,
        DataRef::Empty => return Cell::Empty,
        DataRef::String(text) => return Cell::new(text),
        DataRef::SharedString(text) => return Cell::new(text),
        DataRef::Bool(truth) => return Cell::new(if *truth { "TRUE" } else { "FALSE" }),
        DataRef::Error(error) => return Cell::new(&error.to_string()),
        DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => {
            return Cell::Unreadable(format!(
                "holds a date or time with no display form. {RETYPE}"
            ));
        }
        DataRef::Int(number) => *number as f64,
        DataRef::Float(number) => *number,
        DataRef::DateTime(date) => date.as_f64(),
    };
    if depends_on_region(id, code) {
        return Cell::Unreadable(format!(
            "holds a date, time or price that each computer shows in its own way. {RETYPE}, or \
             give it a custom format such as yyyy-mm-dd"
        ));
    }
    match formatted(number, code, is_1904) {
        Some(text) if !text.trim().is_empty() => Cell::new(&text),
        _ => Cell::Unreadable(format!(
            "holds a number in a format that cannot be read. {RETYPE}"
        )),
    }
}

fn formatted(number: f64, code: &str, is_1904: bool) -> Option<String> {
    if !number.is_finite() || code.chars().nth(MAX_FORMAT_CHARS).is_some() {
        return None;
    }
    let is_general = code == "@" || code.eq_ignore_ascii_case("general");
    // A narrow column shows a telephone number as 4.47701E+11, which nobody means.
    if is_general && number.fract() == 0.0 && number.abs() < 1e15 {
        return Some(format!("{number:.0}"));
    }
    let mut options = FormatOptions::default();
    if is_1904 {
        options.date_system = DateSystem::Date1904;
    }
    let format = ssfmt::NumberFormat::parse(if is_general { "General" } else { code }).ok()?;
    format.try_format(number, &options).ok()
}

/// Whether the file leaves the look to the regional settings, or wants names in another language.
fn depends_on_region(id: u32, code: &str) -> bool {
    let code = code.to_ascii_lowercase();
    // ECMA-376 part 1, 18.8.30: a file need not spell out these built-in formats.
    let is_regional_builtin = match id {
        14 => code == "mm-dd-yy" || code == "m/d/yy",
        22 => code == "m/d/yy h:mm",
        42 | 44 => code.starts_with("_($*") || code == "general",
        5..=8 | 23..=36 | 50..=81 => code == "general",
        _ => false,
    };
    let locale = code
        .split_once("[$-")
        .and_then(|(_, rest)| rest.split_once(']'));
    is_regional_builtin
        || locale.is_some_and(|(locale, _)| {
            let is_system = matches!(locale, "f800" | "f400") || locale.starts_with("x-sys");
            let is_english = locale.ends_with("09") || locale.starts_with("en");
            is_system || !is_english && (code.contains("mmm") || code.contains("ddd"))
        })
}
