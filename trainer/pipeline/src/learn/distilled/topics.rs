//! Which of the phrasebook's topics a sheet or a table's row is about, as the English base sees it.

use std::sync::LazyLock;

use super::Base;
use super::base::KNOWN_SHARE;
use crate::content::{Content, Origin};
use crate::maths::similarity::{Neighbour, nearest, unit_columns};
use crate::message::quoted;
use crate::read::phrasebook::{self, Topic};
use crate::read::{Dataset, Source};
use crate::words::{count_words, sentence_texts};

/// In the order of the base's entity vectors.
static TOPICS: LazyLock<Vec<Topic>> = LazyLock::new(|| {
    let bytes = include_bytes!("../../../base/phrasebook.jsonl");
    let read = Source::new("phrasebook.jsonl", &bytes[..]).and_then(|own| phrasebook::read(&own));
    read.expect("a test reads it")
});

/// A line of topics for any lobby, and then one for each kind of place. They are model-written, and
/// those that seem most asked come first.
const PLACES: &str = include_str!("../../../base/places.txt");

/// A text is about its nearest topic if their cosine is this much.
const ABOUT: f32 = 0.6;

/// A text may well answer any topic that is this near.
const TOUCHES: f32 = 0.45;

/// A sheet is of a kind of place if it is about one in so many of that kind's topics.
const ONE_IN: usize = 3;

/// The most topics that a keeper is told of.
const MOST_MISSING: usize = 5;

/// A lobby's sheet is shorter, and a longer one would take long to read.
const MOST_TEXTS: usize = 3_000;

/// The `count` nearest topics of each text, and none for one that is not English.
fn near(texts: &[&str], count: usize) -> Vec<Vec<Neighbour>> {
    let network = &Base::english().0;
    let reader = network.lexicon.reader();
    let topics = unit_columns(network.entities());
    let mut near = nearest(&network.directions(&reader, texts), &topics, count);
    for (near, text) in near.iter_mut().zip(texts) {
        near.retain(|_| reader.known_share(text) >= KNOWN_SHARE);
    }
    near
}

/// The topic that each text is about, if any, and its cosine.
fn about(texts: &[&str]) -> Vec<Option<(&'static Topic, f32)>> {
    let first = |near: Vec<Neighbour>| {
        let &(topic, cosine) = near.first().filter(|own| own.1 >= ABOUT)?;
        Some((TOPICS.get(topic)?, cosine))
    };
    near(texts, 1).into_iter().map(first).collect()
}

/// The topics of the kinds of place that `is_asked` fits: each kind's first, then its second, and so on.
fn usual(is_asked: impl Fn(&str) -> bool) -> Vec<&'static str> {
    let fits = |place: &&str| {
        let topics = place.split(' ');
        ONE_IN * topics.clone().filter(|own| is_asked(own)).count() >= topics.count()
    };
    let mut places = Vec::from_iter(PLACES.lines().filter(fits));
    // Every kind of place has a lobby.
    let lobby = PLACES.lines().next();
    places.extend(lobby.filter(|own| places.first().is_some_and(|first| first != own)));
    let mut all = Vec::from_iter(places.iter().flat_map(|own| own.split(' ').enumerate()));
    all.sort_by_key(|own| own.0);
    all.into_iter().map(|own| own.1).collect()
}

/// The positions of those `questions` that visitors usually ask, the most asked first.
pub(crate) fn most_asked(questions: &[&str]) -> Vec<usize> {
    let about = about(&questions[..questions.len().min(MOST_TEXTS)]);
    let best = |name: &str| {
        let all = about.iter().zip(0..);
        let own = all.filter_map(|(own, at)| Some((own.filter(|own| own.0.topic == name)?.1, at)));
        own.max_by(|a, b| a.0.total_cmp(&b.0)).map(|own| own.1)
    };
    // Hours, toilets and Wi-Fi lead wherever they are answered.
    let first = PLACES.split(' ').take(3);
    let names = first.chain(usual(|name| best(name).is_some()));
    names.filter_map(best).collect()
}

/// Advice on what visitors to this kind of place often ask, and `data` does not answer.
pub fn missing_topics(data: &Dataset) -> Option<String> {
    let questions = Vec::from_iter(data.questions.iter().map(|own| &*own.text));
    let answers = data.answers.iter();
    let mut texts = Vec::from_iter(answers.flat_map(|own| sentence_texts(own.shown())));
    let cells = data.script.tables.iter().flat_map(|own| &own.rows);
    texts.extend(cells.flatten().flat_map(|own| phrases(own)));
    texts.extend(&questions);
    texts.sort_unstable();
    texts.dedup();
    if texts.len().max(questions.len()) > MOST_TEXTS {
        return None;
    }
    let (asked, near) = (about(&questions), near(&texts, 5).concat());
    let mut missing = Vec::new();
    for name in usual(|name| asked.iter().flatten().any(|own| own.0.topic == name)) {
        let topic = TOPICS.iter().position(|own| own.topic == name)?;
        let question = quoted(&TOPICS[topic].formal[0]);
        let is_touched = near.iter().any(|own| own.0 == topic && own.1 >= TOUCHES);
        if !is_touched && !missing.contains(&question) {
            missing.push(question);
        }
    }
    missing.truncate(MOST_MISSING);
    let advice = "visitors to such a place often ask these, which seem to have no answer";
    (!missing.is_empty()).then(|| format!("{advice}: {}", missing.join(", ")))
}

/// The things that a cell lists.
fn phrases(cell: &str) -> impl Iterator<Item = &str> {
    let parts = cell.split([',', ';']).flat_map(|own| own.split(" with "));
    let parts = parts.flat_map(|own| own.split(" and ")).map(str::trim);
    parts.filter(|own| own.contains(char::is_alphabetic))
}

/// What each row is called: its names and descriptions, and the phrasebook's single words for the
/// topics that those are about. A topic that the sheet answers stays the sheet's.
pub(crate) fn row_words(content: &Content) -> Vec<(usize, String)> {
    let cells = content.row_examples().into_iter();
    let cells = cells.filter(|own| own.origin == Origin::Label);
    let mut all = Vec::from_iter(
        cells.filter_map(|own| Some((own.answer? - content.answers.len(), own.text))),
    );
    let (rows, texts): (Vec<_>, Vec<_>) = (all.iter())
        .flat_map(|(row, cell)| phrases(cell).map(|phrase| (*row, phrase)))
        .unzip();
    let questions = content.first_questions.iter().take(MOST_TEXTS);
    let answered = about(&Vec::from_iter(questions.map(String::as_str)));
    let is_free = |topic: &Topic| (answered.iter().flatten()).all(|own| own.0.topic != topic.topic);
    for (row, about) in rows.into_iter().zip(about(&texts)) {
        let topic = about.map(|own| own.0).filter(|own| is_free(own));
        let words = topic.iter().flat_map(|own| &own.typed);
        // Longer wordings have words that suit any subject.
        let words = words.filter(|own| count_words(own) == 1);
        all.extend(words.map(|own| (row, own.clone())));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_kind_of_place_is_also_a_lobby() {
        let library = usual(|name| name.ends_with("-books") || name == "printing");
        assert_eq!(library[..2], ["library-card", "opening-hours"]);
        assert!(usual(|name| name == "printing").is_empty());
    }

    #[test]
    fn the_base_the_phrasebook_and_the_places_agree() {
        assert_eq!(Base::english().0.shape.answers, TOPICS.len());
        assert!(TOPICS.iter().all(|own| !own.formal.is_empty()));
        for name in PLACES.split_whitespace() {
            let topic = TOPICS.iter().find(|own| own.topic == name).expect(name);
            let texts = Vec::from_iter(topic.formal.iter().map(String::as_str));
            let mut found = about(&texts).into_iter().flatten();
            assert!(found.any(|own| own.0.topic == name), "{name}");
        }
    }
}
