//! The mistakes that visitors make in typing a word. Few mistype a first letter, so that stays.

use crate::maths::draws::Draws;
use crate::words::Word;

/// A letter may be typed for its neighbour here.
const NEIGHBOURS: [&str; 5] = ["qwertyuiop", "asdfghjkl", "zxcvbnm", "aeia", "aou"];

/// What happens to one letter.
#[derive(Clone, Copy)]
pub(crate) enum Typo {
    Dropped,
    Doubled,
    /// With the next one, if there is one.
    Swapped,
    Replaced(char),
}

impl Typo {
    /// `word` with this typo at `place`.
    pub(crate) fn at(self, word: &[char], place: usize) -> Word {
        let mut typed = word.to_vec();
        match self {
            Self::Dropped => _ = typed.remove(place),
            Self::Doubled => typed.insert(place, word[place]),
            Self::Swapped => typed.swap(place, (place + 1).min(word.len() - 1)),
            Self::Replaced(letter) => typed[place] = letter,
        }
        typed
    }
}

/// `word` with any one letter dropped, swapped or doubled.
pub(crate) fn typos(word: &[char]) -> impl Iterator<Item = Word> {
    let kinds = [Typo::Dropped, Typo::Swapped, Typo::Doubled];
    let each = (1..word.len()).flat_map(move |place| kinds.map(|typo| typo.at(word, place)));
    each.filter(move |typo| typo != word)
}

/// `word` with any one letter replaced by a neighbour.
pub(crate) fn neighbour_typos(word: &[char]) -> impl Iterator<Item = Word> {
    let pairs = NEIGHBOURS
        .iter()
        .flat_map(|row| row.chars().zip(row.chars().skip(1)));
    let pairs = pairs.flat_map(|(a, b)| [(a, b), (b, a)]);
    pairs.flat_map(move |(old, new)| {
        let places = (1..word.len()).filter(move |&place| word[place] == old);
        places.map(move |place| Typo::Replaced(new).at(word, place))
    })
}

/// `text` with a typo in one of its longer words, which follows from the text.
pub(crate) fn misspelt(text: &str) -> String {
    let (mut draws, letters) = (Draws::new("typo", text, 0), Vec::from_iter(text.chars()));
    let inside = letters
        .windows(5)
        .enumerate()
        .filter(|own| own.1.iter().all(|c| c.is_alphabetic()));
    let places = Vec::from_iter(inside.map(|own| own.0));
    let Some(last) = places.len().checked_sub(1) else {
        return text.into();
    };
    let place = places[draws.between(0, last)] + draws.between(1, 3);
    let typo = match draws.between(0, 3) {
        0 => Typo::Dropped,
        1 => Typo::Doubled,
        2 => Typo::Swapped,
        _ => Typo::Replaced(letters[places[draws.between(0, last)]]),
    };
    String::from_iter(typo.at(&letters, place))
}
