//! Removes the differences between texts that their authors cannot see.

use unicode_normalization::UnicodeNormalization;

/// `text` without the spaces, zero-width ones too, at either end.
pub(crate) fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
}

/// `text` on one line, with single spaces and composed accents.
pub(crate) fn line(text: &str) -> String {
    let words: Vec<_> = trimmed(text).split_whitespace().collect();
    composed(words.join(" "))
}

/// `text` with its lines and indentation, but no trailing spaces, and with composed accents.
pub(crate) fn block(text: &str) -> String {
    let lines: Vec<_> = trimmed(text).lines().map(str::trim_end).collect();
    composed(lines.join("\n"))
}

fn composed(text: String) -> String {
    if text.is_ascii() {
        text
    } else {
        text.nfc().collect()
    }
}

/// A column's name without its case, spaces or punctuation.
pub(crate) fn column_key(name: &str) -> String {
    let key: String = name.nfc().filter(|c| c.is_alphanumeric()).collect();
    if key.is_empty() {
        trimmed(name).to_owned()
    } else {
        key.to_lowercase()
    }
}

/// What is left of an answer without its case, spacing, letter width or closing full stop.
pub(crate) fn answer_key(answer: &str) -> String {
    let kept = answer.nfkc().filter(|&c| !c.is_whitespace() && c != '_');
    kept.collect::<String>()
        .trim_end_matches(['.', '。'])
        .to_lowercase()
}
