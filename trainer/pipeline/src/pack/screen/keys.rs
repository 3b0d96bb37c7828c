//! The keyboard on the screen, for a language.

use serde::Serialize;

/// The letters where those who write each language expect them, a row at a time.
const LAYOUTS: [(&str, [&str; 3]); 14] = [
    ("fr", ["azertyuiop", "qsdfghjklm", "wxcvbn'é"]),
    ("de", ["qwertzuiopü", "asdfghjklöä", "yxcvbnmß"]),
    ("cs hr hu sk sl", ["qwertzuiop", "asdfghjkl", "yxcvbnm"]),
    ("es", ["qwertyuiop", "asdfghjklñ", "zxcvbnm"]),
    ("pt", ["qwertyuiop", "asdfghjklç", "zxcvbnm"]),
    ("fi sv", ["qwertyuiopå", "asdfghjklöä", "zxcvbnm"]),
    ("da nb nn no", ["qwertyuiopå", "asdfghjklæø", "zxcvbnm"]),
    ("tr", ["qwertyuıopğü", "asdfghjklşi", "zxcvbnmöç"]),
    ("ru", ["йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю"]),
    ("uk", ["йцукенгшщзхї", "фівапролджє", "ячсмитьбю'"]),
    ("el", ["ςερτυθιοπ", "ασδφγηξκλ", "ζχψωβνμ"]),
    ("ar", ["ضصثقفغعهخحجد", "شسيبلاتنمكطذ", "ئءؤرىةوزظأ"]),
    ("fa", ["ضصثقفغعهخحجچ", "شسیبلاتنمکگ", "ظطزژرذدپوآ"]),
    ("he", ["קראטוןםפ", "שדגכעיחלךף", "זסבהנמצתץ"]),
];

const QWERTY: [&str; 3] = ["qwertyuiop", "asdfghjkl'", "zxcvbnm"];

/// These are typed through the system's input method, which a page cannot replace.
const COMPOSED: [&str; 3] = ["ja", "ko", "zh"];

const WIDEST_ROW: usize = 12;

/// The most letters that have a key, in an alphabet with no layout.
const MOST_LETTERS: usize = 6 * WIDEST_ROW;

/// Rows of keys, a character each.
#[derive(Serialize)]
pub(super) struct Keys {
    /// The letters come first, and then the digits, the marks and any rarer letters. Another script
    /// has a third layer of Latin letters, for names.
    pub(super) layers: Vec<Vec<String>>,
}

impl Keys {
    /// For the language `code`, whose texts have these `letters`, commonest first.
    pub(super) fn new(code: &str, letters: &[(char, usize)]) -> Option<Self> {
        let is_latin =
            |letter: char| letter < '\u{370}' || matches!(letter, '\u{1e00}'..='\u{1eff}');
        let letters = || letters.iter().map(|own| own.0);
        let others: Vec<_> = letters().filter(|&own| !is_latin(own)).collect();
        let layout = LAYOUTS
            .iter()
            .find(|own| own.0.split(' ').any(|own| own == code));
        let first = match layout {
            Some((_, rows)) => rows.map(String::from).to_vec(),
            None if COMPOSED.contains(&code) => return None,
            None if letters().next().is_none_or(is_latin) => QWERTY.map(String::from).to_vec(),
            None if others.len() > 2 * MOST_LETTERS => return None,
            None => in_rows(others.into_iter().take(MOST_LETTERS)),
        };
        let has_latin = first.concat().contains('a');
        let is_lacking = |&own: &char| is_latin(own) == has_latin && !first.concat().contains(own);
        let mut second = in_rows(letters().filter(is_lacking).take(WIDEST_ROW));
        second.insert(0, "1234567890".into());
        second.push("-/:.,'&+#?".into());
        let mut layers = vec![first, second];
        layers.extend((!has_latin).then(|| QWERTY.map(String::from).to_vec()));
        Some(Self { layers })
    }
}

/// `letters` in Unicode's order, which is mostly the alphabet's, in rows of about equal length.
fn in_rows(letters: impl Iterator<Item = char>) -> Vec<String> {
    let mut letters: Vec<_> = letters.collect();
    letters.sort_unstable();
    let rows = letters.len().div_ceil(WIDEST_ROW).max(1);
    let rows = letters.chunks(letters.len().div_ceil(rows).max(1));
    rows.map(String::from_iter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layers(code: &str, text: &str) -> Option<Vec<Vec<String>>> {
        let letters: Vec<_> = text.chars().map(|letter| (letter, 1)).collect();
        Keys::new(code, &letters).map(|keys| keys.layers)
    }

    #[test]
    fn every_letter_of_a_sheet_has_a_key() {
        for (code, text) in [
            ("pl", "ałżę"),
            ("ar", "اإآw"),
            ("ka", "აბგდw"),
            ("hi", "का्w"),
        ] {
            let keys = layers(code, text).unwrap().concat().concat();
            assert!(text.chars().all(|own| keys.contains(own)), "{code}: {keys}");
        }
        assert_eq!(layers("zh", "你好"), None);
    }

    #[test]
    fn a_latin_layout_has_the_whole_alphabet() {
        for rows in LAYOUTS.map(|own| own.1).iter().chain([&QWERTY]) {
            let keys = rows.concat();
            let count = ('a'..='z').filter(|&own| keys.contains(own)).count();
            assert!(matches!(count, 0 | 26), "{keys}");
        }
    }
}
