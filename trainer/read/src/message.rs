//! Words for messages, and users' text made safe to print in them.

/// `text` on one line, with nothing that a terminal would act on.
///
/// Line breaks and tabs become a space. Other control characters, and those that reverse the
/// direction of the text, are spelt out, as in `\u{1b}`.
pub fn plain(text: &str) -> String {
    plain_lines(text).replace(['\n', '\t'], " ")
}

/// Like [`plain`], but keeps line breaks and tabs: for text that is printed as a block.
pub fn plain_lines(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            '\n' | '\r' | '\u{2028}' | '\u{2029}' => safe.push('\n'),
            '\t' => safe.push(c),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => safe.extend(c.escape_unicode()),
            _ if c.is_control() => safe.extend(c.escape_unicode()),
            _ => safe.push(c),
        }
    }
    safe
}

/// A line of `json` with DEL and the C1 controls escaped too, which JSON itself lets through.
pub fn plain_json(json: &str) -> String {
    let escaped = |c: char| match c.is_control() {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.into(),
    };
    json.chars().map(escaped).collect()
}

/// The start of `text`, [`plain`]: an answer's label may be its whole text.
pub fn shortened(text: &str) -> String {
    const SHOWN_CHARS: usize = 60;
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => plain(&text[..end]) + "…",
        None => plain(text),
    }
}

/// `text` [`shortened`] and in quotation marks, to name it in a message.
pub fn quoted(text: impl AsRef<str>) -> String {
    format!("\"{}\"", shortened(text.as_ref()))
}

/// Two texts [`quoted`], each from just before where they differ if that would be cut off.
pub fn differing(one: &str, other: &str) -> [String; 2] {
    const CONTEXT_CHARS: usize = 20;
    let pairs = one.char_indices().zip(other.chars());
    let shared = Vec::from_iter(pairs.map_while(|((at, own), other)| (own == other).then_some(at)));
    [one, other].map(
        |text| match shared.len() > 2 * CONTEXT_CHARS && one != other {
            true => quoted(format!(
                "…{}",
                &text[shared[shared.len() - CONTEXT_CHARS]..]
            )),
            false => quoted(text),
        },
    )
}

/// "1 question" or "2 questions", for a `noun` whose plural ends in a plain s.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A share as "93.6%", or a dash if there is none.
pub fn percent(share: impl Into<Option<f64>>) -> String {
    let share = share.into().filter(|share| !share.is_nan());
    share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

/// The first few `items` with commas between them, and how many more there are.
pub fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    const SHOWN_ITEMS: usize = 12;
    let mut items = items.into_iter().map(|item| item.to_string());
    let shown: Vec<_> = items.by_ref().take(SHOWN_ITEMS).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_sequences_are_spelt_out() {
        assert_eq!(plain("a\x1b[2J\x07\u{9b}"), r"a\u{1b}[2J\u{7}\u{9b}");
        assert_eq!(plain("a\u{202e}b"), r"a\u{202e}b");
    }

    #[test]
    fn a_carriage_return_cannot_overwrite_a_line() {
        assert_eq!(plain("a\r\nb\rc\td"), "a b c d");
        assert_eq!(plain_lines("a\r\nb\rc\td"), "a\nb\nc\td");
    }

    #[test]
    fn two_long_texts_are_shown_where_they_differ() {
        let start = "é".repeat(100);
        let shown = differing(&format!("{start} at nine"), &format!("{start} at ten"));
        let expected = ["nine", "ten"].map(|end| format!("\"…{} at {end}\"", "é".repeat(16)));
        assert_eq!(shown, expected);
        assert_eq!(differing("At nine", "At"), ["\"At nine\"", "\"At\""]);
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(quoted("café 北京"), "\"café 北京\"");
        assert_eq!(quoted("é".repeat(61)), format!("\"{}…\"", "é".repeat(60)));
    }
}
