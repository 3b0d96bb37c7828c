//! The `Q:` and `A:` that people write before questions and answers, and the numbers.

use unicode_normalization::char::is_combining_mark;

use crate::read::names::{A_QUESTION, AN_ANSWER, is_in};
use crate::read::tidy;

const SHORT_QUESTION: &str = "q qn que ques 问 問";
/// Frage, pregunta, domanda, vraag, вопрос and soru. `P:` and `F:` are also a phone and a fax.
const OTHER_LETTERS: &str = "f p d v в s س";
const SHORT_ANSWER: &str = "a ans response reply r о 答 ج";

/// What may stand before a mark: emphasis, a heading's, a list's or a quotation's sign.
const MARKUP: [char; 10] = [
    '*', '_', '#', '>', '-', '•', ' ', '\t', '\u{a0}', '\u{3000}',
];

/// The most characters of bullets, numbers and emphasis before a question's mark.
const LONGEST_LEAD: usize = 16;

struct Mark<'a> {
    word: String,
    has_number: bool,
    /// The colon or the like.
    sign: Option<char>,
    rest: &'a str,
}

/// Reads the word that `text` starts with as a mark, as in `Q 1.2**:`.
fn mark(text: &str) -> Option<Mark<'_>> {
    let mut letters = text.char_indices().take(24);
    let (end, _) = letters.find(|&(_, c)| !c.is_alphabetic() && !is_combining_mark(c))?;
    let spaced = text[end..].trim_start_matches([' ', '\u{a0}', '#']);
    let unnumbered = without_digits(spaced);
    let has_number = unnumbered.len() < spaced.len();
    let signed = unnumbered.trim_start_matches(['*', '_', ' ', '\u{a0}']);
    let mut letters = signed.chars();
    let sign = letters.next().filter(|&sign| match sign {
        ':' | '：' | '、' => !letters.as_str().starts_with(['\\', '/']),
        '.' | ')' | '-' | '–' => letters.as_str().starts_with([' ', '\t', '*', '\u{a0}']),
        _ => false,
    });
    (end > 0 && (sign.is_some() || has_number)).then(|| Mark {
        word: tidy::column_key(&text[..end]),
        has_number,
        sign,
        rest: if sign.is_some() {
            letters.as_str()
        } else {
            unnumbered
        },
    })
}

/// `text` after any `12` or `1.2` at its start.
fn without_digits(mut text: &str) -> &str {
    loop {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        match rest.strip_prefix('.') {
            Some(next)
                if rest.len() < text.len() && next.starts_with(|c: char| c.is_ascii_digit()) =>
            {
                text = next
            }
            _ => return rest,
        }
    }
}

/// What follows the mark, if `line` starts with a question's.
pub(super) fn after_question_mark(line: &str) -> Option<&str> {
    let (start, _) = line
        .char_indices()
        .take(LONGEST_LEAD)
        .find(|own| own.1.is_alphabetic())?;
    let Mark {
        word,
        has_number,
        sign,
        rest,
    } = mark(&line[start..])?;
    let is_word = is_in(SHORT_QUESTION, &word) || is_in(A_QUESTION, &word);
    let asks = || rest.contains(tidy::QUESTION_MARKS);
    let is_mark = match sign {
        Some(':' | '：') => is_word || is_in(OTHER_LETTERS, &word) && asks(),
        Some(_) => is_word,
        None => is_word && has_number && rest.starts_with(' ') && asks(),
    };
    is_mark.then(|| rest.trim_start())
}

/// `answer` without its mark, if it has one. "A. " is one only where the question `was_marked`.
pub(super) fn without_answer_mark(answer: &str, was_marked: bool) -> Option<String> {
    let bare = answer.trim_start_matches(MARKUP);
    let Mark {
        word, sign, rest, ..
    } = mark(bare)?;
    if !(is_in(SHORT_ANSWER, &word) || is_in(AN_ANSWER, &word))
        || !(was_marked || matches!(sign?, ':' | '：'))
    {
        return None;
    }
    sign?;
    // The first item of a lettered list.
    if word == "a"
        && ["\nb.", "\nB.", "\nb)", "\nB)"]
            .iter()
            .any(|own| rest.contains(own))
        && !bare.starts_with("A:")
    {
        return None;
    }
    let before = &answer[..answer.len() - bare.len()];
    let opened = &before[before.trim_end_matches(['*', '_']).len()..];
    let is_closed = bare[..bare.len() - rest.len()].contains(['*', '_']);
    Some(match rest.strip_prefix(opened) {
        _ if is_closed => tidy::trimmed(rest).into(),
        Some(rest) => tidy::trimmed(rest).into(),
        // The whole answer is emphasised.
        None => format!("{opened}{}", tidy::trimmed(rest)),
    })
}

/// `question` after its number, if it has one such as `3.`, `3)`, `2.1`, `b)`, `iv.` or a keycap.
pub(super) fn after_number(question: &str) -> Option<&str> {
    let bare = question.strip_prefix('(').unwrap_or(question);
    let (first, _) = bare.split_once(' ').unwrap_or_default();
    let letters = first.strip_suffix(['.', ')']).filter(|own| {
        own.len() == 1 || own.chars().all(|c| "ivx".contains(c.to_ascii_lowercase()))
    });
    let rest = letters.map_or(without_digits(bare), |own| &bare[own.len()..]);
    let number = &bare[..bare.len() - rest.len()];
    let words = rest.trim_start_matches(|c: char| ".):、．）\u{fe0f}\u{20e3}".contains(c));
    // Keycaps have one digit each.
    let words = match rest.starts_with(['\u{fe0f}', '\u{20e3}']) {
        true => words
            .rsplit_once('\u{20e3}')
            .filter(|own| own.0.len() < 12)
            .map_or(words, |own| own.1),
        false => words,
    };
    let is_number = !number.is_empty() && (words.len() < rest.len() || number.contains('.'));
    let words = question.strip_prefix('🔟').or(is_number.then_some(words))?;
    Some(words.trim_start()).filter(|own| !own.is_empty())
}

/// A `title` after its number, or after the likes of "Part 2:".
pub(super) fn after_section_number(title: &str) -> Option<&str> {
    let (word, rest) = title.split_once(' ')?;
    let is_named = is_in("section part chapter category topic", &word.to_lowercase());
    let rest = rest
        .split_once(' ')
        .filter(|own| is_named && own.0.len() <= 4);
    rest.map(|own| own.1).or_else(|| after_number(title))
}

/// Whether a `line` tells a time, a price or an address, as no title does.
pub(super) fn has_data(line: &str) -> bool {
    let line = line.trim_end_matches(['*', '_', ':']);
    // "COVID-19" is a name, and a title may have a year.
    let is_year = |word: &str| word.len() == 4 && word.starts_with("20");
    let mut words = line
        .split_whitespace()
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    words.any(|word| word.starts_with(char::is_numeric) && !is_year(word))
        || line.contains([':', '@', '\n'])
        || line.contains("www.")
}
