//! Makes up short texts that show everyday words in the company of the user's questions.
//!
//! The texts need not be grammatical: the student only has to see what each word does to the
//! teacher's output. They ignore the seed, and an edited question changes only its own share of
//! them, so a refit finds nearly all of them in the cache.

use std::collections::{BTreeSet, HashMap};

use nalgebra::DMatrix;
use rayon::prelude::*;

use crate::maths::draws::{Draws, key};
use crate::maths::similarity::{Neighbour, nearest};
use crate::words::{is_unspaced, words};

/// The likeliest words get the most texts: (how many words, copies of each kind of text).
const TIERS: [(usize, usize); 3] = [(500, 4), (2_000, 2), (6_000, 1)];
/// With fewer questions there is less to tell apart, and fewer words get texts.
const WORDS_PER_QUESTION: usize = 40;
const REWORDED_TEXTS: usize = 8_000;
const SPLICED_TEXTS: usize = 5_000;
const MOST_COPIES: usize = 24;
const LONGEST_TEXT: usize = 12;
const SYNONYMS: usize = 15;
const SIMILAR_QUESTIONS: usize = 20;

/// A synthetic text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Synthetic {
    pub text: String,
    /// The questions that it quotes.
    pub sources: [usize; 2],
}

/// What texts are made of. Each matrix has a column for each entry of the list before it.
pub struct Material<'a> {
    pub questions: &'a [&'a str],
    pub question_embeddings: &'a DMatrix<f32>,
    pub words: &'a [String],
    pub word_embeddings: &'a DMatrix<f32>,
    /// For each word, the questions closest to it in meaning.
    pub related_questions: &'a [Vec<Neighbour>],
    /// Indices of words, those likeliest to be typed first.
    pub likeliest: &'a [usize],
    /// Multiplies the number of texts.
    pub scale: usize,
}

/// Every kind of text, without repeats.
pub fn synthesise(material: &Material) -> Vec<Synthetic> {
    let writer = Writer {
        material,
        questions: material
            .questions
            .iter()
            .map(|question| split(question))
            .collect(),
        question_keys: material
            .questions
            .iter()
            .map(|question| key(question))
            .collect(),
        word_keys: material.words.iter().map(|word| key(word)).collect(),
    };
    let mut texts = [writer.insertions(), writer.rewordings(), writer.splices()].concat();
    texts.sort_by(|a, b| a.text.cmp(&b.text));
    texts.dedup_by(|a, b| a.text == b.text);
    texts
}

struct Writer<'a> {
    material: &'a Material<'a>,
    questions: Vec<Vec<&'a str>>,
    question_keys: Vec<u64>,
    word_keys: Vec<u64>,
}

impl<'a> Writer<'a> {
    /// Puts each likely word into a few words of a related question, and of any question.
    fn insertions(&self) -> Vec<Synthetic> {
        let Material {
            words,
            likeliest,
            related_questions,
            ..
        } = self.material;
        let commonest = || likeliest.iter().copied().take(TIERS[1].0);
        let write = |word: usize, copy: usize, related: bool| {
            let mut draws = Draws::new(if related { "related" } else { "any" }, &words[word], copy);
            let question = if related {
                draws.choose(
                    related_questions[word].iter().map(|near| near.0),
                    &self.question_keys,
                )
            } else {
                draws.choose(0..self.questions.len(), &self.question_keys)
            }?;
            let length = draws.between(3, if related { 7 } else { 5 });
            let mut text = excerpt(&self.questions[question], length, &mut draws);
            let company = (!related).then(|| draws.choose(commonest(), &self.word_keys));
            for word in [word].into_iter().chain(company.flatten()) {
                text.insert(draws.between(0, text.len()), &words[word]);
            }
            Some(join(&text, [question; 2]))
        };
        let ranked = likeliest
            .par_iter()
            .take(WORDS_PER_QUESTION * self.questions.len());
        let texts = ranked.enumerate().flat_map_iter(|(rank, &word)| {
            let copies = TIERS
                .iter()
                .find(|tier| rank < self.material.scale * tier.0)
                .map_or(0, |tier| tier.1);
            (0..copies).flat_map(move |copy| [write(word, copy, true), write(word, copy, false)])
        });
        texts.flatten().collect()
    }

    /// Swaps about a third of a question's words for words of similar meaning.
    fn rewordings(&self) -> Vec<Synthetic> {
        let synonyms = self.synonyms();
        self.for_each_question("reworded", REWORDED_TEXTS, |question, draws| {
            let mut text = excerpt(&self.questions[question], LONGEST_TEXT, draws);
            for word in &mut text {
                let choices = synonyms.get(word).into_iter().flatten().copied();
                let synonym = draws.choose(choices, &self.word_keys);
                if let (0..3, Some(synonym)) = (draws.between(0, 9), synonym) {
                    *word = &self.material.words[synonym];
                }
            }
            join(&text, [question; 2])
        })
    }

    /// For each word of the questions that the teacher lists, the closest likely words.
    fn synonyms(&self) -> HashMap<&'a str, Vec<usize>> {
        let Material {
            likeliest,
            word_embeddings,
            ..
        } = self.material;
        let listed: HashMap<_, _> = self
            .material
            .words
            .iter()
            .map(|word| words(word))
            .zip(0..)
            .collect();
        let typed: BTreeSet<&str> = self.questions.iter().flatten().copied().collect();
        let (typed, indices): (Vec<&str>, Vec<usize>) = typed
            .into_iter()
            .filter_map(|word| Some((word, listed.get(&words(word))?)))
            .unzip();
        let likely = &likeliest[..likeliest.len().min(TIERS[2].0)];
        let closest = nearest(
            &word_embeddings.select_columns(&indices),
            &word_embeddings.select_columns(likely),
            SYNONYMS,
        );
        let as_words = |near: Vec<Neighbour>| near.iter().map(|near| likely[near.0]).collect();
        typed
            .into_iter()
            .zip(closest.into_iter().map(as_words))
            .collect()
    }

    /// Ends the start of a question with the end of a similar one.
    fn splices(&self) -> Vec<Synthetic> {
        let embeddings = self.material.question_embeddings;
        let similar = nearest(embeddings, embeddings, SIMILAR_QUESTIONS);
        self.for_each_question("spliced", SPLICED_TEXTS, |question, draws| {
            let others = similar[question].iter().map(|near| near.0);
            let other = draws
                .choose(others, &self.question_keys)
                .unwrap_or(question);
            let mut text = excerpt(&self.questions[question], LONGEST_TEXT, draws);
            let end = excerpt(&self.questions[other], LONGEST_TEXT, draws);
            text.truncate(draws.between(1, text.len() * 2 / 3 + 1));
            text.extend(&end[draws.between(end.len() / 3, end.len().saturating_sub(1))..]);
            join(&text, [question, other])
        })
    }

    /// About `total` texts, as many for each question.
    fn for_each_question(
        &self,
        kind: &str,
        total: usize,
        write: impl Fn(usize, &mut Draws) -> Synthetic,
    ) -> Vec<Synthetic> {
        let copies = (self.material.scale * total / self.questions.len().max(1)).min(MOST_COPIES);
        let mut texts = Vec::new();
        for (question, text) in self.material.questions.iter().enumerate() {
            texts
                .extend((0..copies).map(|copy| write(question, &mut Draws::new(kind, text, copy))));
        }
        texts
    }
}

/// At most `length` consecutive words.
fn excerpt<'a>(words: &[&'a str], length: usize, draws: &mut Draws) -> Vec<&'a str> {
    let start = draws.between(0, words.len().saturating_sub(length));
    words[start..].iter().take(length).copied().collect()
}

/// A text's words with their case and accents, which the teacher may need.
fn split(text: &str) -> Vec<&str> {
    let runs = text
        .split_whitespace()
        .flat_map(|run| run.split_inclusive(is_unspaced));
    let trimmed = runs.map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()));
    trimmed
        .filter(|word| word.contains(char::is_alphanumeric))
        .collect()
}

fn join(words: &[&str], sources: [usize; 2]) -> Synthetic {
    let mut text = String::new();
    for word in words {
        if !(text.is_empty() || text.ends_with(is_unspaced) && word.starts_with(is_unspaced)) {
            text.push(' ');
        }
        text.push_str(word);
    }
    Synthetic { text, sources }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_keep_their_spelling_and_unspaced_scripts_stay_unspaced() {
        for (text, expected) in [
            ("\"Where's the Café?\" - now", "Where's the Café now"),
            ("你几岁？ OK", "你几岁 OK"),
        ] {
            assert_eq!(join(&split(text), [0; 2]).text, expected);
        }
        assert_eq!(split("你几岁").len(), 3);
    }
}
