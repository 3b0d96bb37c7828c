//! The second stage: measures a passage's signals, and joins them into its score.

use super::MAX_BEST_SENTENCES;
use super::embeddings::{Embedding, Nearness};
use super::idf::real;
use super::manual::Manual;
use super::matcher::Matcher;
use super::overlap::Overlap;
use super::question::{Question, STEM};
use super::recursive::Comparer;
use super::sentence;
use super::signal::{ScoredPassage, Signal, Trace};
use crate::format::{Embeddings, Field, Recursive, Signals};
use crate::kernels::{Real, sqrt};
use crate::memory::Memory;

/// The second stage's sections, and what it keeps of a question for all the passages.
pub(super) struct Reranker<'e> {
    manual: Manual<'e>,
    weights: &'e Signals,
    matcher: Option<&'e mut Matcher>,
    embedding: Option<Embedding<'e>>,
    comparer: Option<Comparer<'e>>,
    /// The question's, in the unit of its words' IDFs.
    total_idf: f32,
    /// Turns the first stage's sum into its signal.
    bm25_unit: f32,
}

impl<'e> Reranker<'e> {
    pub(super) fn new(
        manual: Manual<'e>,
        weights: &'e Signals,
        recursive: Option<&'e Recursive<'e>>,
        embeddings: Option<&'e Embeddings<'e>>,
        memory: &mut Memory<'e>,
    ) -> Self {
        Self {
            matcher: manual.stems.and_then(|_| Matcher::new(memory)),
            embedding: embeddings.map(|embeddings| Embedding::new(embeddings, memory)),
            comparer: recursive.map(|network| Comparer::new(network, memory)),
            manual,
            weights,
            total_idf: 0.0,
            bm25_unit: 0.0,
        }
    }

    /// Must come before [`Self::score`], with the same question.
    pub(super) fn read(&mut self, question: &Question<'_>, bm25_unit: f32) {
        if let (Some(matcher), Some(stems)) = (&mut self.matcher, self.manual.stems) {
            matcher.fill(question, stems);
        }
        if let Some(embedding) = &mut self.embedding {
            embedding.read(question);
        }
        if let Some(comparer) = &mut self.comparer {
            comparer.read(question);
        }
        let total_idf = question.total_idf();
        self.total_idf = total_idf as f32;
        self.bm25_unit = bm25_unit / sqrt(real(total_idf));
    }

    /// What the question's embedding adds in the first stage. Format 1 retrieves by words alone.
    pub(super) fn nearness(&self) -> Option<Nearness<'_>> {
        let embedding = (self.embedding.as_ref()).filter(|_| self.manual.rules.is_version_2())?;
        Some(Nearness::new(embedding, self.bm25_unit))
    }

    /// The sentence of a passage's text that covers most of the question.
    pub(super) fn best_sentence(&self, question: &Question<'_>, passage: usize) -> Option<&'e str> {
        let text = self.manual.answers.text(passage)?;
        sentence::best(text, question, self.manual.rules)
    }

    /// The score of a passage with this sum from the first stage, and how much of the question it
    /// accounts for: its coverage, or its cosine if that retrieves too and is greater.
    // Not inlined, so that its stack is not added to the first stage's.
    #[inline(never)]
    pub(super) fn score(
        &mut self,
        question: &Question<'_>,
        (passage, sum): (usize, i32),
        observe: &mut dyn FnMut(Trace<'_>),
    ) -> (f32, f32) {
        let mut room = [0; MAX_BEST_SENTENCES];
        let (mut signals, best_sentences) = self.overlap(question, passage, &mut room);
        signals[Signal::Bm25 as usize] = sum as f32 * self.bm25_unit;
        if let Some(embedding) = &self.embedding {
            signals[Signal::Embedding as usize] = embedding.cosine(passage);
        }
        if let Some(comparer) = &mut self.comparer {
            signals[Signal::Recursive as usize] =
                comparer.score(question, (&self.manual, passage), best_sentences, observe);
        }
        observe(Trace::Candidate(ScoredPassage {
            passage,
            signals: &signals,
            best_sentences,
        }));
        let weighted = signals.iter().zip(self.weights);
        let score = weighted.fold(0.0, |sum, (signal, weight)| sum + signal * weight);
        let [coverage, cosine] = [Signal::Coverage, Signal::Embedding].map(|s| signals[s as usize]);
        let is_nearer = self.manual.rules.is_version_2() && cosine.rank() > coverage.rank();
        (score, if is_nearer { cosine.min(1.0) } else { coverage })
    }

    /// The signals that a passage's words give, and its best sentences.
    // Not inlined, so that its stack is not added to the recursive network's.
    #[inline(never)]
    fn overlap<'b>(
        &self,
        question: &Question<'_>,
        passage: usize,
        room: &'b mut [u32; MAX_BEST_SENTENCES],
    ) -> (Signals, &'b [u32]) {
        let mut overlap = Overlap::new(question.words());
        if let (Some(matcher), Some(stems)) = (&self.matcher, self.manual.stems) {
            for (field, numbers) in stems.of(passage) {
                read_stored(&mut overlap, matcher, field, numbers);
            }
        } else {
            let find =
                |&stem: &u32| (question.words().iter()).position(|word| word.hashes[STEM] == stem);
            (self.manual).read(passage, &mut |field, stems| {
                overlap.read(field, stems, find)
            });
        }
        (
            overlap.signals(self.total_idf),
            overlap.best_sentences(room),
        )
    }
}

// Not inlined, so that its loop has the registers to itself.
#[inline(never)]
fn read_stored(overlap: &mut Overlap<'_>, matcher: &Matcher, field: Field, numbers: &[[u8; 2]]) {
    overlap.read(field, numbers, |number| matcher.find(number));
}
