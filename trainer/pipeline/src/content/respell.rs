//! The other ways to write a text's numbers and abbreviations: two, II and 2nd for 2, or MRI for M.R.I.

use std::ops::Range;

use hcnn::text::is_number;

use super::conversation_words as lists;
use crate::words::placed_words;

/// A text of many numbers gets no more respellings than this.
const MOST: usize = 8;

/// The verbs that English joins to a particle, as in "checkout" and "pickup".
const VERBS: [&str; 10] = [
    "back", "check", "drop", "log", "pay", "pick", "print", "set", "sign", "top",
];

/// Knows the number words of some languages.
pub(crate) struct Respeller {
    /// Each number's spellings, its digits first.
    numbers: Vec<Vec<String>>,
}

impl Respeller {
    /// Spells numbers in letters up to `most`.
    pub(crate) fn new(languages: &[&str], most: u32) -> Self {
        let mut numbers = lists::groups(languages, "numbers");
        numbers.retain(|group| group[0].parse().is_ok_and(|own: u32| own <= most));
        Self { numbers }
    }

    /// `text` with each number or abbreviation in turn written in each other way.
    pub(crate) fn respell(&self, text: &str) -> Vec<String> {
        let (words, mut found) = (placed_words(text), Vec::new());
        let mut swap = |place: Range<usize>, new: &str| {
            let own = [&text[..place.start], new, &text[place.end..]].concat();
            if !own.eq_ignore_ascii_case(text) && !found.contains(&own) {
                found.push(own);
            }
        };
        for (word, place) in &words {
            let (typed, after) = (text[place.clone()].to_lowercase(), &text[place.end..]);
            let suffix = ["st", "nd", "rd", "th"]
                .iter()
                .any(|own| after.starts_with(own))
                && is_number(word);
            let end = place.end + 2 * usize::from(suffix);
            // A number that touches other signs is part of a code.
            let is_apart = (place.start == 0 || text[..place.start].ends_with(' '))
                && !text[end..].starts_with(|c: char| c.is_alphanumeric() || "-:/".contains(c));
            let roman = [("I", "1"), ("V", "5"), ("X", "10")]
                .into_iter()
                .find(|own| text[place.start..] == *own.0);
            let value = roman.map_or(&*typed, |own| own.1);
            for group in self
                .numbers
                .iter()
                .filter(|group| is_apart && group.iter().any(|own| own == value))
            {
                group.iter().for_each(|other| swap(place.start..end, other));
            }
            for particle in ["in", "out", "up", "off"] {
                let verb = typed
                    .strip_suffix(particle)
                    .filter(|verb| VERBS.contains(verb));
                verb.inspect(|verb| swap(place.clone(), &format!("{verb} {particle}")));
            }
            if is_number(word) {
                in_other_digits(&typed)
                    .iter()
                    .for_each(|other| swap(place.clone(), other));
                if let [b'-', b'0'..=b'9', ..] = after.as_bytes() {
                    swap(place.end..place.end + 1, ".");
                }
            } else if (2..=4).contains(&word.len())
                && text[place.clone()]
                    .bytes()
                    .all(|own| own.is_ascii_uppercase())
                && !word.iter().all(|own| "ivx".contains(*own))
                && text != text.to_uppercase()
            {
                swap(
                    place.clone(),
                    &Vec::from_iter(word.iter().map(char::to_string)).join("."),
                );
            }
        }
        let is_capital =
            |place: &Range<usize>| matches!(text[place.clone()].as_bytes(), [b'A'..=b'Z']);
        for run in words.chunk_by(|a, b| {
            is_capital(&a.1)
                && !is_number(&b.0)
                && (is_capital(&b.1) || text.get(a.1.end..b.1.start) == Some("-"))
        }) {
            if let [first, .., last] = run {
                swap(
                    first.1.start..last.1.end,
                    &String::from_iter(run.iter().flat_map(|own| &own.0)),
                );
            }
        }
        found.truncate(MOST);
        found
    }
}

/// A number with or without its leading zeros and its separators.
fn in_other_digits(number: &str) -> Vec<String> {
    let parts = Vec::from_iter(number.split(['.', ',']));
    match parts[..] {
        [whole] if whole.starts_with('0') && whole != "0" => vec![
            whole
                .parse()
                .map_or(whole.into(), |own: u64| own.to_string()),
        ],
        [whole] if whole.is_ascii() && (4..=6).contains(&whole.len()) && whole.ends_with('0') => {
            let (thousands, rest) = whole.split_at(whole.len() - 3);
            vec![format!("{thousands},{rest}")]
        }
        [_] => Vec::new(),
        _ if parts[1..].iter().all(|part| part.len() == 3) => vec![parts.concat()],
        [_, part] if part.len() == 2 => vec![parts.join("-")],
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_abbreviations_get_their_other_spellings() {
        for (text, expected) in [
            ("Hall II", &["Hall 2", "Hall two", "Hall second"][..]),
            (
                "the 1st floor",
                &["the 1 floor", "the one floor", "the first floor"],
            ),
            ("Hall I", &["Hall 1", "Hall one", "Hall first"]),
            ("B.014", &["B.14"]),
            ("pay 1,000", &["pay 1000"]),
            ("pay 2500", &["pay 2,500"]),
            ("room 2.04", &["room 2-04"]),
            ("room 21-10", &["room 21.10"]),
            ("M.R.I. Suite", &["mri. Suite"]),
            ("MRI Suite", &["m.r.i Suite"]),
            ("X-Ray", &["xray"]),
            ("late checkout", &["late check out"]),
            ("Can I get covid-2?", &[]),
        ] {
            assert_eq!(
                Respeller::new(&["en"], 12).respell(text),
                expected,
                "{text}"
            );
        }
    }
}
