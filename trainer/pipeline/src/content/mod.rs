//! What a model learns from, in an order that follows the texts and not their rows.

pub mod check;
mod common_words;
pub mod conversation_words;
pub(crate) mod english;
pub mod folds;
mod gather;
mod hours;
mod neighbour_cosine;
mod respell;
mod rows;
mod synonyms;
pub(crate) mod typos;

use std::collections::{HashMap, HashSet};

use serde::Serialize;

pub(crate) use respell::Respeller;
pub use synonyms::Synonyms;

use crate::read::Answer;
use crate::read::script::Script;
use crate::read::stand_in::is_name;
use crate::words::{Word, count_words, tokens};

/// A text and its answer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Example {
    /// A position in [`Content::answers`], or `None` for a question to decline.
    pub answer: Option<usize>,
    /// Its words.
    pub text: String,
    /// Who wrote it, and as what.
    pub origin: Origin,
}

/// Where a text comes from, which sets how much it counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Origin {
    /// One of the keeper's questions.
    #[default]
    Question,
    /// An answer's label.
    Label,
    /// An answer's text.
    Text,
    /// A question that a language model wrote.
    Suggested,
    /// One of the keeper's questions or labels, with a synonym or another spelling in place of a phrase.
    Reworded,
}

impl Example {
    /// A text of any origin.
    pub fn new(answer: Option<usize>, text: impl Into<String>, origin: Origin) -> Self {
        let text = text.into();
        Self {
            answer,
            text,
            origin,
        }
    }

    /// One of the keeper's questions.
    pub fn question(answer: Option<usize>, text: impl Into<String>) -> Self {
        Self::new(answer, text, Origin::Question)
    }
}

impl AsRef<str> for Example {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

/// The two kinds of model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Chooses among fixed answers.
    Answers,
    /// Ranks the passages of a manual.
    Passages,
}

/// The answers or passages, and the questions that ask for them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Content {
    /// What the model can say, in the order of the labels.
    pub answers: Vec<Answer>,
    /// Each passage's title, which may be empty. Fixed answers have none.
    pub titles: Vec<String>,
    /// The training questions, sorted.
    pub questions: Vec<Example>,
    /// Questions that the user set apart, sorted.
    pub dev: Vec<Example>,
    /// Logged questions with no answers, sorted.
    pub unlabelled: Vec<String>,
    /// Questions that a language model wrote, sorted. They are never held out.
    pub suggested: Vec<Example>,
    /// Phrases that give their answer wherever they occur, sorted.
    pub triggers: Vec<Example>,
    /// Groups of words and phrases that mean the same, sorted.
    pub synonyms: Vec<Vec<String>>,
    /// Each answer's first question in the keeper's own words, which is empty if it has none.
    pub first_questions: Vec<String>,
    /// Its tables, follow-ups and languages.
    pub script: Script,
}

/// Questions that average this many words are paragraphs.
const PARAGRAPH_WORDS: usize = 40;

impl Content {
    /// The kind of model that it is for.
    pub fn kind(&self) -> Kind {
        match self.titles[..] {
            [] => Kind::Answers,
            _ => Kind::Passages,
        }
    }

    /// The labels of the answers, and then of those that are only follow-ups.
    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> {
        let follow_ups = self
            .script
            .follow_ups
            .iter()
            .map(|own| &*own.question.label);
        let (all, mut seen) = (
            self.answers.iter().map(|own| &*own.label).chain(follow_ups),
            HashSet::new(),
        );
        all.filter(move |own| seen.insert(*own))
    }

    /// Each passage's title and text.
    pub fn passages(&self) -> impl Iterator<Item = [&str; 2]> {
        let titled = self.titles.iter().zip(&self.answers);
        titled.map(|(title, passage)| [title, passage.shown()])
    }

    /// Every text that it may be learnt from.
    pub fn texts(&self) -> Vec<&str> {
        let answers = self.answers.iter().flat_map(|a| [&a.label, a.shown()]);
        let questions = self
            .questions
            .iter()
            .chain(&self.suggested)
            .map(|question| &question.text);
        let questions = questions.chain(self.synonyms.iter().flatten());
        let others = questions.chain(&self.titles).chain(&self.unlabelled);
        answers.chain(others.map(String::as_str)).collect()
    }

    /// The words of those.
    pub(crate) fn vocabulary(&self) -> HashSet<Word> {
        self.texts().into_iter().flat_map(tokens).collect()
    }

    /// Whether it is fixed answers to questions that are not paragraphs.
    pub fn has_short_questions(&self) -> bool {
        self.kind() == Kind::Answers && self.mean_words() < PARAGRAPH_WORDS
    }

    /// The mean number of training questions for an answer.
    pub fn questions_per_answer(&self) -> f32 {
        self.questions.len() as f32 / self.answers.len().max(1) as f32
    }

    /// Whether the answers have too few questions to show most of the words that visitors use.
    pub fn is_few_shot(&self) -> bool {
        self.questions_per_answer() < 10.0
    }

    /// The mean length of the questions, in words.
    pub fn mean_words(&self) -> usize {
        let words = self.questions.iter().map(|q| count_words(&q.text));
        words.sum::<usize>() / self.questions.len().max(1)
    }

    /// Each answer's name and text, which are evidence as good as one more question.
    ///
    /// Beside paragraphs, a name of a word or two is left out: each of its words would weigh as much
    /// as a whole question, and paragraphs name their neighbours more often than their own answer.
    pub fn evidence(&self) -> Vec<Example> {
        let (least, mut all) = (self.mean_words() / PARAGRAPH_WORDS * 4, self.descriptions());
        all.retain(|own| count_words(&own.text) >= least);
        all
    }

    /// Each answer's name and text, however short.
    pub fn descriptions(&self) -> Vec<Example> {
        let mut translated = HashMap::<_, Vec<_>>::new();
        for own in self
            .script
            .texts
            .iter()
            .filter(|own| own.language != self.script.own_language())
        {
            translated.entry(&own.label).or_default().push(&own.text);
        }
        let examples = self.answers.iter().zip(0..).flat_map(|(own, index)| {
            let name = is_name(&own.label).then(|| spaced(&own.label));
            // An answer with no label of its own is labelled by its text.
            let is_text = own.text.is_none() && own.label.contains(' ');
            let name = name.map(|name| (name, if is_text { Origin::Text } else { Origin::Label }));
            let texts = (own
                .text
                .iter()
                .chain(translated.get(&own.label).into_iter().flatten().copied()))
            .map(|text| (text.clone(), Origin::Text));
            let texts = name.into_iter().chain(texts);
            texts.map(move |(text, origin)| Example::new(Some(index), text, origin))
        });
        examples.collect()
    }
}

/// How many of `questions` have an answer.
pub fn answerable(questions: &[Example]) -> usize {
    questions.iter().filter(|q| q.answer.is_some()).count()
}

/// Puts spaces into `openingHours`. The tokeniser splits `opening_hours` by itself.
fn spaced(label: &str) -> String {
    let mut spaced = String::new();
    for character in label.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    spaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_texts_are_evidence_but_row_numbers_are_not() {
        let answer = |label: &str, text: &str| Answer {
            label: label.into(),
            text: Some(text.into()),
        };
        let content = Content {
            answers: vec![answer("openingHours", "At nine."), answer("Q17", "Yes.")],
            ..Content::default()
        };
        let texts: Vec<_> = content.evidence().into_iter().map(|e| e.text).collect();
        assert_eq!(texts, ["opening Hours", "At nine.", "Yes."]);
    }
}
