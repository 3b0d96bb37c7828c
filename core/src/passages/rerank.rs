//! The second stage: measures a passage's signals, and joins them into its score.

use super::overlap::{Overlap, Passage};
use super::question::Question;
use super::recursive::Comparer;
use super::signal::{ScoredPassage, Signal, Trace};
use crate::format::{Answers, Meaning, Passages, Recursive};
use crate::memory::Memory;

/// The second stage's sections, and what it keeps of a question for all the passages.
pub(super) struct Reranker<'e> {
    answers: &'e Answers<'e>,
    passages: &'e Passages<'e>,
    comparer: Option<Comparer<'e>>,
    meaning: Option<&'e Meaning<'e>>,
    /// The question's pretrained vector.
    vector: &'e mut [f32],
    /// The root of the question's total IDF.
    root_idf: f32,
}

impl<'e> Reranker<'e> {
    pub(super) fn new(
        answers: &'e Answers<'e>,
        passages: &'e Passages<'e>,
        recursive: Option<&'e Recursive<'e>>,
        meaning: Option<&'e Meaning<'e>>,
        memory: &mut Memory<'e>,
    ) -> Self {
        Self {
            answers,
            passages,
            comparer: recursive.map(|network| Comparer::new(network, memory)),
            meaning,
            vector: memory.take(meaning.map_or(0, |meaning| meaning.words.dimensions())),
            root_idf: 0.0,
        }
    }

    /// Must come before [`Self::score`], with the same question.
    pub(super) fn read(&mut self, question: &Question<'_>) {
        if let Some(comparer) = &mut self.comparer {
            comparer.read(question);
        }
        if let Some(meaning) = self.meaning {
            meaning.embed(question, self.vector);
        }
        self.root_idf = libm::sqrtf(question.total_idf());
    }

    /// The score of the passage at `position`, and its coverage of the question.
    // Not inlined, so that its stack is not added to the first stage's.
    #[inline(never)]
    pub(super) fn score(
        &mut self,
        question: &Question<'_>,
        position: usize,
        bm25: f32,
        observe: &mut dyn FnMut(Trace<'_>),
    ) -> (f32, f32) {
        let passage = self.passage(position);
        let overlap = Overlap::measure(question, passage);
        let (mut signals, best_sentences) = (overlap.signals, overlap.best_sentences());
        signals[Signal::Bm25 as usize] = bm25 / self.root_idf;
        if let Some(meaning) = self.meaning {
            signals[Signal::Meaning as usize] = meaning.cosine(self.vector, position);
        }
        if let Some(comparer) = &mut self.comparer {
            signals[Signal::Recursive as usize] =
                comparer.score(question, (position, passage), best_sentences, observe);
        }
        observe(Trace::Candidate(ScoredPassage {
            passage: position,
            signals: &signals,
            best_sentences,
        }));
        let weighted = signals.iter().zip(self.passages.weights);
        let score = weighted.fold(0.0, |sum, (signal, weight)| sum + signal * weight);
        (score, signals[Signal::Coverage as usize])
    }

    fn passage(&self, position: usize) -> Passage<'e> {
        let headings = &self.passages.headings;
        Passage {
            title: headings.string(2 * position).unwrap_or_default(),
            questions: headings.string(2 * position + 1).unwrap_or_default(),
            text: self.answers.text(position).unwrap_or_default(),
        }
    }
}
