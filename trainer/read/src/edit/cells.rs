//! Spells a cell so that a spreadsheet program shows it as the text that it is.

use crate::read::DECLINE_LABEL;

/// A zero-width space. It makes a cell text, and the readers trim it, as they would no apostrophe.
pub(super) const AS_TEXT: char = '\u{200b}';

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// A new CSV file of `rows`, in which no cell is a formula.
pub fn csv(rows: impl IntoIterator<Item = Vec<String>>, delimiter: u8) -> Vec<u8> {
    // Without a byte order mark, Excel would garble each £ and é.
    let (mut text, delimiter) = (String::from("\u{feff}"), char::from(delimiter));
    for row in rows {
        let cells = row
            .iter()
            .map(|own| spelt(&no_formula(own), delimiter, false));
        text += &Vec::from_iter(cells).join(&delimiter.to_string());
        text += "\r\n";
    }
    text.into()
}

/// `text` as a cell of delimited text, between quotation marks if it must be or `is_quoted`.
pub(super) fn spelt(text: &str, delimiter: char, is_quoted: bool) -> String {
    match is_quoted || text.contains([delimiter, '"', '\n', '\r']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.into(),
    }
}

/// `cell`, such that a spreadsheet takes it for no formula. A number stays one.
pub(super) fn no_formula(cell: &str) -> String {
    match cell.starts_with(FORMULA_STARTS) {
        true => format!("{AS_TEXT}{cell}"),
        false => cell.into(),
    }
}

/// `cell`, such that a spreadsheet takes it for no formula, number, date or truth value.
pub fn as_text(cell: &str) -> String {
    let mut words = cell.split(|c: char| !c.is_alphabetic());
    let may_be_date = words.next().is_some_and(|month| month.len() >= 3)
        && words.all(str::is_empty)
        && cell.contains(char::is_numeric);
    let is_truth = ["true", "false"].contains(&&*cell.to_lowercase());
    let is_text = cell.starts_with(char::is_alphabetic) && !may_be_date && !is_truth;
    if is_text || cell.is_empty() || cell == DECLINE_LABEL {
        cell.into()
    } else {
        format!("{AS_TEXT}{cell}")
    }
}

/// `question`, with no formula inside it for a program that splits cells at the other delimiter.
pub fn from_stranger(question: &str) -> String {
    let mut safe = String::new();
    for piece in question.split_inclusive([',', ';']) {
        let start = piece.trim_start_matches([' ', '"']);
        if !safe.is_empty() && start.starts_with(FORMULA_STARTS) {
            safe.push(AS_TEXT);
        }
        safe += piece;
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cells_that_a_spreadsheet_would_convert_are_marked() {
        for cell in [
            "=1+1", "+44 20", "-x", "@SUM(A1)", "＝1", "007", "1-2", "(5)", "mar1", "May 5", "True",
        ] {
            assert_eq!(as_text(cell), format!("\u{200b}{cell}"));
        }
        for cell in ["", "(decline)", "c12", "is it 5 or 6", "où", "北京"] {
            assert_eq!(as_text(cell), cell);
        }
    }

    #[test]
    fn a_formula_after_a_delimiter_is_marked_once() {
        let safe = from_stranger("a, b;=1+1, \"@c");
        assert_eq!(safe, "a, b;\u{200b}=1+1,\u{200b} \"@c");
        assert_eq!(from_stranger(&safe), safe);
    }
}
