//! Fits the words' and the passages' vectors to a teacher's embeddings of texts from the manual.

use std::collections::{HashMap, HashSet};

use hcnn::text::word_hash;
use nalgebra::DMatrix;

use crate::content::{Content, Example};
use crate::learn::Architecture;
use crate::learn::Checkpoint;
use crate::learn::checkpoint::ArrayRecord;
use crate::learn::distilled::distiller::{Pace, Role, distil, targets};
use crate::learn::distilled::student::{bag, wordless};
use crate::learn::network::{Entry, Lexicon};
use crate::learn::retrieval::TermCounts;
use crate::learn::teacher::everyday_words::{self, CLOSEST_QUESTIONS, log_odds};
use crate::learn::teacher::{Teacher, directions, embed};
use crate::maths::draws::key;
use crate::maths::similarity::{largest, nearest, principal_axes, unit_columns};
use crate::words::{Word, count_words, sentence_texts, sentences};
use crate::{Observer, Progress, Result};

/// How many of the teacher's words get a vector, besides the passages' own.
const EVERYDAY_WORDS: usize = 5_000;

/// A passage's words that are rarer than this many others get no vector. BM25 finds them anyway.
const OWN_WORDS: usize = 20_000;

/// The most sentences that stand in for questions, which bounds the teacher's work.
const MOST_SENTENCES: usize = 4_000;

/// The length that the rarest words' vectors start with.
const FIRST_LENGTH: f32 = 1.75;

/// The most of that length for a word such as "how", which is rare in a manual but not in questions.
const COMMON_WORTH: f32 = 0.3;

/// How far a passage moves towards its heading, and towards its questions, as the device reads them.
const SHIFT: f32 = 0.3;

/// The mean passage is subtracted in proportion to the passages, as if this many more were zero.
const UNCENTRED: f32 = 5.0;

/// Small, so that the words decide only the axes that few passages leave free.
const WORDS_WEIGHT: f32 = 0.05;

/// From this many passages on, vectors are longer, and work that visits every passage is left out.
const MANY_PASSAGES: usize = 2_000;

pub(super) const PACE: Pace = Pace::of_words(4, 0.005);

/// All that the teacher is asked, in the student's space. One set serves every fold.
pub(super) struct Targets<'c> {
    checkpoint: &'c Checkpoint,
    /// Likeliest first.
    words: Vec<Word>,
    start: DMatrix<f32>,
    passages: DMatrix<f32>,
    /// The words of each passage's last heading.
    headings: Vec<Vec<u32>>,
    /// The words of the questions, and then of the texts that are made from the passages.
    bags: Vec<Vec<u32>>,
    targets: DMatrix<f32>,
}

impl<'c> Targets<'c> {
    pub(super) fn new(
        checkpoint: &'c Checkpoint,
        teacher: &dyn Teacher,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let content = &checkpoint.content;
        let mut counts = TermCounts::new(content);
        let wholes = Vec::from_iter(content.passages().map(|passage| passage.join(" ")));
        let words = choose_words(content, &mut counts, (teacher, observer), &wholes)?;
        let common = content.common_words();
        let mut start = directions(teacher, &counts.spelt(&Vec::from_iter(&words)), observer)?;
        for (mut vector, word) in start.column_iter_mut().zip(&words) {
            let worth = if common.contains(word) {
                COMMON_WORTH
            } else {
                1.0
            };
            vector *= FIRST_LENGTH * counts.relative_idf(word).min(worth);
        }

        let headings = Vec::from_iter(content.titles.iter().map(|title| last_heading(title)));
        let mut texts = Vec::from_iter(asked(content).map(|question| &*question.text));
        let first_whole = texts.len();
        texts.extend(wholes.iter().map(String::as_str));
        let mut made_up = Vec::from_iter(content.titles.iter().map(String::as_str));
        made_up.extend(headings.iter().copied().chain(some_sentences(content)));
        let mut seen = HashSet::new();
        texts.extend(
            made_up
                .into_iter()
                .filter(|text| !text.is_empty() && seen.insert(*text)),
        );
        let mut targets = embed(teacher, &texts, observer)?;

        let columns: HashMap<&str, usize> = texts.iter().copied().zip(0..).collect();
        let mut passages = targets.columns(first_whole, wholes.len()).into_owned();
        for (passage, mut vector) in passages.column_iter_mut().enumerate() {
            let titles = [&*content.titles[passage], headings[passage]];
            for title in titles.into_iter().filter(|title| !title.is_empty()) {
                vector += targets.column(columns[title]);
            }
        }
        let mut passages = unit_columns(passages);
        let mean = passages.column_sum() / (wholes.len() as f32 + UNCENTRED);
        // A text that the teacher has no opinion of teaches nothing.
        let is_known = Vec::from_iter(targets.column_iter().map(|target| target.amax() > 0.0));
        for mut vector in passages.column_iter_mut().chain(targets.column_iter_mut()) {
            vector -= &mean;
        }

        // Only the directions in which the passages differ can tell them apart.
        let spread = |all: &DMatrix<f32>| all * all.transpose() / all.norm_squared().max(1e-12);
        let dimensions = if wholes.len() < MANY_PASSAGES {
            96
        } else {
            128
        };
        let axes = principal_axes(
            spread(&passages) + spread(&start) * WORDS_WEIGHT,
            dimensions.min(teacher.dimensions()),
        );
        let rows: HashMap<&Word, u32> = words.iter().zip(0..).collect();
        let bag = |text: &str| {
            let words = sentences(text).into_iter().flatten();
            let mut bag = Vec::from_iter(words.filter_map(|word| rows.get(&word).copied()));
            bag.sort_unstable();
            bag.dedup();
            bag
        };
        let bags = texts
            .iter()
            .zip(is_known)
            .map(|(text, is_known)| bag(if is_known { text } else { "" }));
        Ok(Self {
            checkpoint,
            start: &axes * start,
            passages: unit_columns(&axes * passages),
            headings: headings.into_iter().map(bag).collect(),
            bags: bags.collect(),
            targets: &axes * targets,
            words,
        })
    }

    /// The vectors that are learnt without a fold's held-out questions.
    pub(super) fn record(&self, fold: usize, progress: &Progress<'_>) -> Result<ArrayRecord> {
        let mut bags = self.bags.clone();
        for (position, bag) in bags.iter_mut().enumerate() {
            bag.retain(|_| !self.checkpoint.holds_out(fold, position));
        }
        let shape = bag(
            Architecture::Flat,
            self.start.nrows(),
            self.passages.ncols(),
        );
        let mut network = wordless(shape, &self.passages);
        for ((word, start), rank) in self.words.iter().zip(self.start.column_iter()).zip(1..) {
            network.push(
                Entry {
                    text: String::from_iter(word),
                    frequency: (rank as f32).recip(),
                },
                start.as_slice(),
            );
        }
        // The questions and the headings also say which passage they ask for.
        let role = |answer: Option<usize>| answer.map_or(Role::Text, |own| Role::Answer(own, 1.0));
        let roles = asked(&self.checkpoint.content)
            .map(|own| role(own.answer))
            .chain(std::iter::repeat(Role::Text));
        let texts = bags.iter().map(|bag| vec![bag.clone()]).zip(roles);
        let mut taught = targets(&network, texts.collect(), self.targets.clone());
        let headings = self
            .headings
            .iter()
            .zip(0..)
            .map(|(bag, own)| (vec![bag.clone()], role(Some(own))));
        taught.extend(targets(&network, headings.collect(), self.passages.clone()));
        let network = distil(
            network,
            &taught,
            PACE,
            self.checkpoint.options.seed(),
            progress,
        )?;
        // With a window of one word, the word convolution is the tanh of each vector.
        let words =
            DMatrix::from_column_slice(shape.dimensions, self.words.len(), network.vectors())
                .map(libm::tanhf);
        let direction = |bag: &Vec<u32>| {
            let columns = Vec::from_iter(bag.iter().map(|&row| row as usize));
            words
                .select_columns(&columns)
                .column_sum()
                .try_normalize(1e-12)
        };

        let mut questions = DMatrix::zeros(words.nrows(), self.headings.len());
        for (question, bag) in asked(&self.checkpoint.content).zip(&bags) {
            if let Some((passage, direction)) = question.answer.zip(direction(bag)) {
                questions.column_mut(passage).axpy(1.0, &direction, 1.0);
            }
        }
        let mut passages = &self.passages + unit_columns(questions) * SHIFT;
        for (mut passage, heading) in passages.column_iter_mut().zip(&self.headings) {
            direction(heading).inspect(|heading| passage.axpy(SHIFT, heading, 1.0));
        }
        Ok(ArrayRecord::default()
            .with_integers("dimensions", [words.nrows()])
            .with_integers(
                "hashes",
                self.words.iter().map(|word| word_hash(word) as usize),
            )
            .with_floats("words", words.as_slice())
            .with_floats("passages", unit_columns(passages).as_slice()))
    }
}

/// The training questions, and then the suggested ones.
fn asked(content: &Content) -> impl Iterator<Item = &Example> {
    content.questions.iter().chain(&content.suggested)
}

/// A title lists the headings above its passage.
fn last_heading(title: &str) -> &str {
    title.rsplit(" / ").next().unwrap_or(title)
}

/// Sentences of about a question's length. Each one's own hash decides if it is chosen.
fn some_sentences(content: &Content) -> Vec<&str> {
    let all = content
        .passages()
        .flat_map(|[_, text]| sentence_texts(text));
    let mut all = Vec::from_iter(all.filter(|text| (3..=40).contains(&count_words(text))));
    all.sort_by_cached_key(|text| key(text));
    all.truncate(MOST_SENTENCES);
    all
}

/// The passages' words and everyday ones in turns, so that a cut loses the rarest of both lists.
fn choose_words(
    content: &Content,
    counts: &mut TermCounts,
    (teacher, observer): (&dyn Teacher, &dyn Observer),
    passages: &[String],
) -> Result<Vec<Word>> {
    let mut everyday = everyday_words::choose(&teacher.vocabulary()?, &content.texts());
    // A short manual lacks most of the words that visitors have for its subject.
    if passages.len() < MANY_PASSAGES {
        let meanings = directions(teacher, &everyday, observer)?;
        let related = nearest(
            &meanings,
            &embed(teacher, passages, observer)?,
            CLOSEST_QUESTIONS,
        );
        let likeliest = largest(&log_odds(&related, |_| true), EVERYDAY_WORDS).into_iter();
        everyday = likeliest.map(|(word, _)| everyday[word].clone()).collect();
    }
    let everyday = everyday
        .into_iter()
        .take(EVERYDAY_WORDS)
        .filter_map(|typed| {
            let word = sentences(&typed).pop()?.pop()?;
            counts.spellings.entry(word.clone()).or_insert(typed);
            Some(word)
        });
    let everyday: Vec<Word> = everyday.collect();
    let own = counts.words.iter().take(OWN_WORDS).cloned();
    let mut ranked = Vec::from_iter(own.enumerate().chain(everyday.into_iter().enumerate()));
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut seen = HashSet::new();
    let words = ranked.into_iter().map(|(_, word)| word);
    Ok(words
        .filter(|word| seen.insert(word.clone()))
        .take(Lexicon::MAX_ROWS)
        .collect())
}
