//! Delimited text cut into cells as they are spelt, so that it can be put together again unchanged.

use std::borrow::Cow;

use crate::read::limits::MAX_COLUMNS;

const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// One row of a spreadsheet, blank or not.
#[derive(Clone, Debug)]
pub(crate) struct Record<'t> {
    /// With their quotation marks and padding.
    pub cells: Vec<Cow<'t, str>>,
    /// Its line break, which the last may lack.
    pub end: &'static str,
}

impl Record<'_> {
    /// How many lines it takes.
    pub(crate) fn lines(&self) -> usize {
        let breaks =
            |cell: &Cow<'_, str>| cell.matches(LINE_ENDS).count() - cell.matches("\r\n").count();
        1 + self.cells.iter().map(breaks).sum::<usize>()
    }

    /// The reverse of [`split`].
    pub(crate) fn spelt(&self, delimiter: char) -> String {
        self.cells.join(delimiter.encode_utf8(&mut [0; 4])) + self.end
    }

    pub(crate) fn into_owned(self) -> Record<'static> {
        let cells = self.cells.into_iter().map(|own| own.into_owned().into());
        Record {
            cells: cells.collect(),
            end: self.end,
        }
    }
}

/// What a `cell` says.
pub(crate) fn text(cell: &str) -> String {
    let cell = cell.trim();
    match is_quoted(cell) {
        true => cell[1..cell.len() - 1].replace("\"\"", "\""),
        false => cell.into(),
    }
}

/// Whether `cell` is one text between quotation marks.
pub(crate) fn is_quoted(cell: &str) -> bool {
    cell.starts_with('"') && closing_quote(cell) == Some(cell.len())
}

/// Whether a quotation mark opens `cell`, and none closes it.
pub(crate) fn is_unclosed(cell: &str) -> bool {
    cell.trim().starts_with('"') && closing_quote(cell.trim()).is_none()
}

/// The offset just past the mark that closes the one at the start of `cell`.
fn closing_quote(cell: &str) -> Option<usize> {
    let mut end = 1;
    loop {
        end += cell[end..].find('"')? + 1;
        if !cell[end..].starts_with('"') {
            return Some(end);
        }
        end += 1;
    }
}

/// Cuts `text` into records, with quotation marks as people type them.
///
/// The `csv` crate would split `a, "b, c"` in three, drop the marks from `"Dino" hall`, let a mark
/// that is never closed swallow the rows below it, and forget how each cell was spelt.
pub(crate) fn split(mut text: &str, delimiter: char) -> impl Iterator<Item = Record<'_>> {
    let is_end = move |c: char| c == delimiter || LINE_ENDS.contains(&c);
    let is_padding = move |c: char| c.is_whitespace() && !is_end(c);
    std::iter::from_fn(move || {
        let mut cells = Vec::new();
        while !text.is_empty() || !cells.is_empty() {
            let cell = text.trim_start_matches(is_padding);
            let closed = cell.starts_with('"').then(|| closing_quote(cell)).flatten();
            let after = closed.map(|end| cell[end..].trim_start_matches(is_padding));
            let end = match after.filter(|after| after.is_empty() || after.starts_with(is_end)) {
                Some(after) => text.len() - after.len(),
                None => text.find(is_end).unwrap_or(text.len()),
            };
            cells.push(text[..end].into());
            text = &text[end..];
            // The reader refuses a row that is wider.
            if let Some(next) = text
                .strip_prefix(delimiter)
                .filter(|_| cells.len() <= MAX_COLUMNS)
            {
                text = next;
                continue;
            }
            let mut ends = ["\r\n", "\n", "\r"].into_iter();
            let end = ends.find(|end| text.starts_with(end)).unwrap_or("");
            text = &text[end.len()..];
            return Some(Record { cells, end });
        }
        None
    })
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
            let records = split(&text, ',').map(|own| own.spelt(','));
            assert_eq!(String::from_iter(records), text);
        }
    }

    #[test]
    fn quotation_marks_are_read_as_people_type_them() {
        let records = Vec::from_iter(split(
            "a, \"b,\n\"\"c\"\"\" ,\"Dino\" hall,\"open\r\nd",
            ',',
        ));
        let texts: Vec<_> = records[0].cells.iter().map(|own| text(own)).collect();
        assert_eq!(texts, ["a", "b,\n\"c\"", "\"Dino\" hall", "\"open"]);
        assert_eq!(records.len(), 2);
    }
}
