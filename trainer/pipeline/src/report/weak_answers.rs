//! The answers that most need the keeper's attention.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use hcnn::Model;

use super::misses::Miss;
use crate::Result;
use crate::content::Content;
use crate::read::script::pieces;
use crate::run::Runner;
use crate::words::placed_words;

/// A rival with this share of the probability is close enough to be chosen for other words.
const CLOSE: f32 = 0.1;

/// An answer whose questions missed it.
pub(super) struct WeakAnswer<'a> {
    /// `None` for the questions to decline.
    pub label: Option<&'a str>,
    /// How many of them got another answer.
    pub wrong: usize,
    /// Those with a wrong answer first.
    pub misses: Vec<&'a Miss<'a>>,
}

/// Those with the most wrong answers first. An answer that was among the choices needs no mending.
pub(super) fn weak_answers<'a>(misses: &'a [Miss<'a>]) -> Vec<WeakAnswer<'a>> {
    let mut by_answer = BTreeMap::<_, Vec<_>>::new();
    for miss in misses.iter().filter(|miss| !miss.outcome.is_served()) {
        by_answer
            .entry(miss.outcome.expected)
            .or_default()
            .push(miss);
    }
    let weak = by_answer.into_iter().map(|(label, mut misses)| {
        misses.sort_by_key(|miss| miss.outcome.declined);
        WeakAnswer {
            label,
            wrong: misses.partition_point(|miss| !miss.outcome.declined),
            misses,
        }
    });
    let mut weak: Vec<_> = weak.collect();
    weak.sort_by_key(|own| Reverse((own.wrong, own.misses.len())));
    weak
}

/// An answer with one question, which cannot be held out to measure it.
pub(super) struct LoneAnswer {
    pub label: String,
    pub question: String,
    /// The question's key words, which is about what a visitor types.
    pub key_words: String,
    /// The other answer that those bring up most, if it is close, and its probability.
    pub rival: Option<(String, f32)>,
}

/// Those with the closest rival first. `model` was fitted to `content`.
pub(super) fn lone_answers(
    model: &Model<'_>,
    content: &Content,
    is_measured: impl Fn(&str) -> bool,
) -> Result<Vec<LoneAnswer>> {
    let (common, mut runner) = (content.common_words(), Runner::new(model, None));
    let mut lone = Vec::new();
    for (answer, question) in content.answers.iter().zip(&content.first_questions) {
        if is_measured(&answer.label) || pieces(question).len() > 1 {
            continue;
        }
        let mut words = placed_words(question);
        words.retain(|(word, _)| !common.contains(word));
        let mut words: Vec<_> = words.into_iter().map(|(_, span)| &question[span]).collect();
        words.dedup();
        let key_words = if words.is_empty() {
            question.clone()
        } else {
            words.join(" ")
        };
        let rival = runner.ask(key_words.as_bytes(), |ranking| {
            let rival = ranking.top().find(|guess| guess.label != answer.label)?;
            (rival.probability >= CLOSE).then(|| (rival.label.to_owned(), rival.probability))
        })?;
        lone.push(LoneAnswer {
            label: answer.label.clone(),
            question: question.clone(),
            key_words,
            rival,
        });
    }
    let closeness = |own: &LoneAnswer| own.rival.as_ref().map_or(0.0, |rival| rival.1);
    lone.sort_by(|a, b| closeness(b).total_cmp(&closeness(a)));
    // Two that are each other's rival are one thing to mend.
    let mut pairs = BTreeSet::new();
    for own in &mut lone {
        own.rival
            .take_if(|rival| !pairs.insert(BTreeSet::from([own.label.clone(), rival.0.clone()])));
    }
    lone.sort_by_key(|own| own.rival.is_none());
    Ok(lone)
}
