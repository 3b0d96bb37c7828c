//! Finds `{directory}` and `{directory.room}` in a text.

/// A part of a question or an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'t> {
    /// Words as they stand.
    Text(&'t str),
    /// A table's name, and perhaps a column's.
    Hole(&'t str, Option<&'t str>),
}

/// The parts of `text`. Braces around anything but a name or two stay text.
pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let is_name = |name: &str| {
        name.starts_with(char::is_alphanumeric)
            && (name.chars()).all(|c| c.is_alphanumeric() || " _-.".contains(c))
    };
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (open, _) in text.match_indices('{') {
        let inside = &text[open + 1..];
        let end = inside
            .find(['{', '}'])
            .filter(|&end| inside[end..].starts_with('}'));
        let Some(end) = end.filter(|&end| is_name(inside[..end].trim())) else {
            continue;
        };
        pieces.push(Piece::Text(&text[start..open]));
        pieces.push(match inside[..end].split_once('.') {
            Some((table, column)) => Piece::Hole(table.trim(), Some(column.trim())),
            None => Piece::Hole(inside[..end].trim(), None),
        });
        start = open + end + 2;
    }
    pieces.push(Piece::Text(&text[start..]));
    pieces
}
