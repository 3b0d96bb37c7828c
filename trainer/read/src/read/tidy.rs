//! Removes the differences between texts that their authors cannot see.

use unicode_normalization::UnicodeNormalization;

/// `text` without the spaces, zero-width ones too, at either end.
pub fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
}

/// `text` on one line, with single spaces and composed accents.
pub fn line(text: &str) -> String {
    let words: Vec<_> = trimmed(text).split_whitespace().collect();
    composed(words.join(" "))
}

/// `text` with its lines and indentation, but no trailing spaces, and with composed accents.
pub fn block(text: &str) -> String {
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

/// Latin, CJK, Arabic, Greek, Armenian and Ethiopic.
pub const QUESTION_MARKS: [char; 6] = ['?', '？', '؟', '\u{37e}', '՞', '፧'];

/// What ends a sentence or a clause: Latin, CJK, Indic, Arabic, Armenian, Ethiopic, Burmese, Khmer,
/// Tibetan and Mongolian. A question may be a heading.
const STOPS: &str = ".!:;,…。．｡！：；，、।॥۔،؛։።፣፤။၊។៕།᠃";
const CLOSING_BRACKETS: &str = ")]）］】";
const CLOSING_QUOTES: &str = "\"'”’“‘»«›‹」』";

/// "Rear light (some models)" is a heading. With more words, such a line is likelier a sentence.
const MOST_WORDS_WITH_ASIDE: usize = 4;

/// Whether `line` ends as a statement does, and no heading.
pub fn is_sentence(line: &str) -> bool {
    let is_bracket = |c| CLOSING_BRACKETS.contains(c);
    let bare = line.trim_end_matches(|c| {
        is_bracket(c) || CLOSING_QUOTES.contains(c) || char::is_whitespace(c)
    });
    bare.ends_with(|c| STOPS.contains(c))
        || line.ends_with(is_bracket) && line.split_whitespace().count() > MOST_WORDS_WITH_ASIDE
}

/// Whether a question mark follows the last word of `line`.
pub fn ends_asking(line: &str) -> bool {
    let words = line.trim_end_matches(|c: char| !c.is_alphanumeric());
    !words.is_empty() && line[words.len()..].contains(QUESTION_MARKS)
}

/// A column's name without its case, spaces or punctuation.
pub fn column_key(name: &str) -> String {
    let key: String = name.nfc().filter(|c| c.is_alphanumeric()).collect();
    if key.is_empty() {
        trimmed(name).to_owned()
    } else {
        key.to_lowercase()
    }
}

/// What is left of an answer without its case, spacing, letter width or closing full stop.
pub fn answer_key(answer: &str) -> String {
    let kept = answer.nfkc().filter(|&c| !c.is_whitespace() && c != '_');
    kept.collect::<String>()
        .trim_end_matches(['.', '。'])
        .to_lowercase()
}
