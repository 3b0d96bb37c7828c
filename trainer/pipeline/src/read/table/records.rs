//! Delimited text cut into cells as they are spelt, so that it can be put together again unchanged.

use super::delimited::closing_quote;

const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// One row of a spreadsheet, blank or not.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    /// With their quotation marks and padding.
    pub cells: Vec<String>,
    /// Its line break, which the last may lack.
    pub end: &'static str,
}

impl Record {
    /// The text of a cell, which is empty past the record's end.
    pub(crate) fn text(&self, column: usize) -> String {
        let spelt = self.cells.get(column).map_or("", |cell| cell.trim());
        let text = match is_quoted(spelt) {
            true => spelt[1..spelt.len() - 1].replace("\"\"", "\""),
            false => spelt.into(),
        };
        text.replace("\r\n", "\n").replace('\r', "\n")
    }
}

/// Whether `cell` is one text between quotation marks.
pub(crate) fn is_quoted(cell: &str) -> bool {
    cell.starts_with('"') && closing_quote(cell) == Some(cell.len())
}

/// Cuts `text` where the reader does. A mark that the reader refuses is text here, to be mended.
pub(crate) fn split(text: &str, delimiter: char) -> Vec<Record> {
    let is_end = |c: char| c == delimiter || LINE_ENDS.contains(&c);
    let is_padding = |c: char| c.is_whitespace() && !is_end(c);
    let (mut records, mut cells, mut rest) = (Vec::new(), Vec::new(), text);
    while !rest.is_empty() || !cells.is_empty() {
        let cell = rest.trim_start_matches(is_padding);
        let closed = cell.starts_with('"').then(|| closing_quote(cell)).flatten();
        let after = closed.map(|end| cell[end..].trim_start_matches(is_padding));
        let end = match after.filter(|after| after.is_empty() || after.starts_with(is_end)) {
            Some(after) => rest.len() - after.len(),
            None => rest.find(is_end).unwrap_or(rest.len()),
        };
        cells.push(rest[..end].to_owned());
        rest = &rest[end..];
        if let Some(next) = rest.strip_prefix(delimiter) {
            rest = next;
            continue;
        }
        let mut ends = ["\r\n", "\n", "\r"].into_iter();
        let end = ends.find(|end| rest.starts_with(end)).unwrap_or("");
        rest = &rest[end.len()..];
        let cells = std::mem::take(&mut cells);
        records.push(Record { cells, end });
    }
    records
}

/// The line at which each of `records` starts.
pub(crate) fn lines(records: &[Record]) -> impl Iterator<Item = usize> {
    records.iter().scan(1, |line, record| {
        let breaks = |cell: &String| cell.matches(LINE_ENDS).count() - cell.matches("\r\n").count();
        let next = *line + 1 + record.cells.iter().map(breaks).sum::<usize>();
        Some(std::mem::replace(line, next))
    })
}

/// The reverse of [`split`].
pub(crate) fn join(records: &[Record], delimiter: char) -> String {
    let delimiter = delimiter.to_string();
    let spelt = |record: &Record| record.cells.join(&delimiter) + record.end;
    records.iter().map(spelt).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_is_joined_as_it_was() {
        let mut draws = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let alphabet = ['"', '"', ',', ' ', '\r', '\n', 'a', 'é'];
            let text: String = (0..draws.usize(..14))
                .map(|_| alphabet[draws.usize(..alphabet.len())])
                .collect();
            assert_eq!(join(&split(&text, ','), ','), text);
        }
    }

    #[test]
    fn quotation_marks_are_read_as_people_type_them() {
        let records = split("a, \"b,\r\n\"\"c\"\"\" ,\"Dino\" hall,\"open\r\nd", ',');
        let texts: Vec<_> = (0..4).map(|column| records[0].text(column)).collect();
        assert_eq!(texts, ["a", "b,\n\"c\"", "\"Dino\" hall", "\"open"]);
        assert_eq!(records.len(), 2);
    }
}
