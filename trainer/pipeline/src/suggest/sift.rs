//! How like each answer a text is: the TF-IDF cosine with the keeper's own words.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::names::start;
use crate::content::Content;
use crate::maths::idf::{Smoothing, idf};
use crate::maths::similarity::largest;
use crate::words::words;

/// Words that start with the same letters count as one, which serves for a stemmer in any language.
const STEM_CHARS: usize = 5;

/// What an answer's label and text weigh, where a question has 1.
const TEXT_WEIGHT: f32 = 0.5;

/// How far another answer may lead a suggestion's own. It is wide, because the suggestions that
/// teach most share no word with their answer.
const MARGIN: f32 = 0.25;

/// From this cosine on, an answer is taken to cover a question that was to be declined.
const COVERED: f32 = 0.5;

type Vector = BTreeMap<String, f32>;

pub(super) struct Similarity {
    /// By answer, of length 1.
    vectors: Vec<Vector>,
    /// By stem: the answers that have it, and its weight in each.
    postings: HashMap<String, Vec<(usize, f32)>>,
}

fn stems(text: &str) -> BTreeSet<String> {
    let stem = |word: &String| start(word, STEM_CHARS).to_owned();
    words(text).iter().map(stem).collect()
}

impl Similarity {
    pub(super) fn new(content: &Content) -> Self {
        let mut counts = vec![Vector::new(); content.answers.len()];
        let evidence = content.evidence();
        let questions = content.questions.iter().map(|q| (q.answer, &q.text, 1.0));
        let texts = evidence.iter().map(|e| (e.answer, &e.text, TEXT_WEIGHT));
        let titles = (content.titles.iter().enumerate()).map(|(at, title)| (Some(at), title, 1.0));
        for (answer, text, weight) in questions.chain(texts).chain(titles) {
            let Some(answer) = answer else { continue };
            for stem in stems(text) {
                *counts[answer].entry(stem).or_default() += weight;
            }
        }
        let mut this = Self {
            vectors: vec![Vector::new(); counts.len()],
            postings: HashMap::new(),
        };
        for (answer, counts) in counts.iter().enumerate() {
            for stem in counts.keys() {
                let postings = this.postings.entry(stem.clone());
                postings.or_default().push((answer, 0.0));
            }
        }
        this.vectors = counts.into_iter().map(|c| this.weighed(c)).collect();
        for (stem, postings) in &mut this.postings {
            for (answer, weight) in postings {
                *weight = this.vectors[*answer][stem];
            }
        }
        this
    }

    fn weighed(&self, mut counts: Vector) -> Vector {
        for (stem, count) in &mut counts {
            let frequency = self.postings.get(stem).map_or(0, Vec::len);
            *count *= idf(frequency, self.vectors.len(), Smoothing::Bm25);
        }
        let length = counts.values().map(|w| w * w).sum::<f32>().sqrt();
        counts.values_mut().for_each(|weight| *weight /= length);
        counts
    }

    fn cosines(&self, vector: &Vector) -> Vec<f32> {
        let mut cosines = vec![0.0; self.vectors.len()];
        for (stem, weight) in vector {
            for (answer, own) in self.postings.get(stem).into_iter().flatten() {
                cosines[*answer] += weight * own;
            }
        }
        cosines
    }

    fn scores(&self, text: &str) -> Vec<f32> {
        let counts = stems(text).into_iter().map(|stem| (stem, 1.0));
        self.cosines(&self.weighed(counts.collect()))
    }

    /// Up to `count` other answers that share words with `answer`, the most alike first.
    pub(super) fn neighbours(&self, answer: usize, count: usize) -> Vec<usize> {
        let mut cosines = self.cosines(&self.vectors[answer]);
        cosines[answer] = 0.0;
        let nearest = largest(&cosines, count).into_iter();
        nearest.filter(|n| n.1 > 0.0).map(|n| n.0).collect()
    }

    /// The answer that plainly covers `question`, if one does.
    pub(super) fn answer_to(&self, question: &str) -> Option<usize> {
        let (answer, cosine) = largest(&self.scores(question), 1).pop()?;
        (cosine >= COVERED).then_some(answer)
    }

    /// Whether `question` plainly belongs to another answer than `own`, which is `None` to decline.
    pub(super) fn is_misplaced(&self, question: &str, own: Option<usize>) -> bool {
        let Some(own) = own else {
            return self.answer_to(question).is_some();
        };
        let scores = self.scores(question);
        scores.iter().any(|score| score - scores[own] > MARGIN)
    }
}
