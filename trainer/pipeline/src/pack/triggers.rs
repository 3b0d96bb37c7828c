//! The phrases that give their answer wherever they occur, as people in a hurry type them.

use std::collections::{BTreeMap, HashSet};

use hcnn::format::keys::Phrase;
use hcnn::format::{Override, Triggers};

use super::overrides::{row, undisputed};
use crate::blob::Sections;
use crate::content::english::inflections;
use crate::content::typos::{neighbour_typos, typos};
use crate::content::{Content, Example, Synonyms, conversation_words as lists};
use crate::learn::distilled::KNOWN;
use crate::message::quoted;
use crate::words::{Word, placed_words};
use crate::{Result, require};

/// With more phrases than this, their typos would outweigh the model.
const MOST_MISSPELT: usize = 64;

/// `text` with each word in turn inflected or misspelt. `words` are the sheet's.
fn variants(text: &str, words: &HashSet<Word>, has_typos: bool) -> Vec<String> {
    let (placed, mut found) = (placed_words(text), Vec::new());
    let is_word = |word: &Word| words.contains(word) || KNOWN.contains(word);
    let is_spelt = |own: &&(Word, _)| own.0.len() >= 4 && own.0.iter().all(|c| c.is_alphabetic());
    for (word, place) in placed.iter().filter(is_spelt) {
        // By itself a short word has too many neighbours: "fire" is not "fired", nor "fir".
        let is_telling = placed.len() > 1 || word.len() > 4;
        let mut others = Vec::from_iter(inflections(word).filter(|own| is_telling && is_word(own)));
        others.push([word, &['s'][..]].concat());
        let misspelt = typos(word).chain(neighbour_typos(word).filter(|_| is_telling));
        others.extend(misspelt.filter(|own| has_typos && !is_word(own)));
        let swapped = |other| {
            [
                &text[..place.start],
                &String::from_iter::<Word>(other),
                &text[place.end..],
            ]
            .concat()
        };
        found.extend(others.into_iter().map(swapped));
    }
    found
}

/// The section, if there are any triggers. A phrase's synonyms and contractions trigger too.
pub(super) fn section(content: &Content) -> Result<Sections> {
    let (mut sections, mut lengths) = (Sections::default(), 0);
    if content.triggers.is_empty() {
        return Ok(sections);
    }
    let groups = [
        content.synonyms.clone(),
        lists::groups(&content.languages(), "contractions"),
    ]
    .concat();
    let synonyms = Synonyms::new(&groups);
    let words = content.vocabulary();
    let has_typos = content.triggers.len() <= MOST_MISSPELT;
    let (mut typed, mut reworded) = (BTreeMap::new(), Vec::new());
    for Example { answer, text, .. } in &content.triggers {
        let phrase = Phrase::new(text.as_bytes());
        require!(
            phrase.is_some(),
            Input,
            "the phrase {} in the `always` column must have 1 to {} words",
            quoted(text),
            Triggers::MAX_WORDS
        );
        let mut others = synonyms.reword(text);
        others.extend(Vec::from_iter(
            others
                .iter()
                .flat_map(|own| variants(own, &words, has_typos)),
        ));
        others.extend(variants(text, &words, has_typos));
        let others = others
            .iter()
            .filter_map(|other| Phrase::new(other.as_bytes()));
        for (i, phrase) in phrase.into_iter().chain(others).enumerate() {
            lengths |= phrase.length_bit;
            let own = row(phrase.hash, *answer);
            reworded.push(own);
            let is_alone = i > 0 || *typed.entry(own.hash).or_insert(own) == own;
            require!(
                is_alone,
                Input,
                "the phrase {} is in the `always` column of two answers; keep it for one",
                quoted(text)
            );
        }
    }
    for row in undisputed(reworded) {
        typed.entry(row.hash).or_insert(row);
    }
    let rows = &Vec::from_iter(typed.into_values().flat_map(Override::to_bytes));
    sections.add(&Triggers { lengths, rows });
    Ok(sections)
}
