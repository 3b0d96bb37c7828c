//! A passage model's sections, and both stages in turn.

use super::Trace;
use super::manual::Manual;
use super::question::Question;
use super::rerank::Reranker;
use super::retrieve::{Shortlist, bm25_unit};
use crate::format::{
    Answers, Body, Embeddings, Error, Index, Malformed, Passages, Recursive, Section, Signals,
    Stems, checked, in_range,
};
use crate::kernels::Real;
use crate::memory::Memory;
use crate::scorers::scores::{MIN_TOP_K, Scale, Scores, TopScore, top_three};
use crate::text::{Rules, Token};

/// The sections that rank passages.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranker<'a> {
    passages: Passages<'a>,
    index: Index<'a>,
    stems: Option<Stems<'a>>,
    recursive: Option<Recursive<'a>>,
    embeddings: Option<Embeddings<'a>>,
}

/// Those of a ranker's own sections that have been found in a blob.
#[derive(Default)]
pub(crate) struct RankerSections<'a> {
    passages: Option<Passages<'a>>,
    stems: Option<Stems<'a>>,
    recursive: Option<Recursive<'a>>,
    embeddings: Option<Embeddings<'a>>,
}

impl<'a> RankerSections<'a> {
    /// Decodes `section` if it is a ranker's, and returns whether it is.
    pub(crate) fn take(&mut self, section: &Section<'a>) -> Result<bool, Malformed> {
        match section.tag {
            tag if tag == Passages::TAG => section.decode_into(&mut self.passages)?,
            tag if tag == Stems::TAG => section.decode_into(&mut self.stems)?,
            tag if tag == Recursive::TAG => section.decode_into(&mut self.recursive)?,
            tag if tag == Embeddings::TAG => section.decode_into(&mut self.embeddings)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Validates them, if there are any, for a blob with `count` answers.
    pub(crate) fn check(&self, index: &Option<Index<'a>>, count: usize) -> Result<(), Error> {
        let Self {
            passages,
            stems,
            recursive,
            embeddings,
        } = self;
        if passages.is_none() && stems.is_none() && recursive.is_none() && embeddings.is_none() {
            return Ok(());
        }
        checked(passages, |passages| {
            let headings = &passages.headings;
            passages.candidates != 0
                && (stems.is_some() || headings.is_valid() && headings.count() == count)
                && passages.weights.into_iter().all(in_range)
        })?;
        if stems.is_some() {
            checked(stems, |stems| stems.is_valid(count))?;
        }
        if recursive.is_some() {
            checked(recursive, Recursive::is_valid)?;
        }
        if embeddings.is_some() {
            checked(embeddings, |embeddings| embeddings.is_valid(count))?;
        }
        // Either kind of model has its index checked in the same way, beforehand.
        checked(index, |_| true).map(|_| ())
    }

    /// The ranker that the checked sections make up.
    pub(crate) fn ranker(&self, index: &Option<Index<'a>>) -> Option<Ranker<'a>> {
        Some(Ranker {
            passages: self.passages?,
            index: (*index)?,
            stems: self.stems,
            recursive: self.recursive,
            embeddings: self.embeddings,
        })
    }
}

impl Ranker<'_> {
    pub(crate) const fn weights(&self) -> Signals {
        self.passages.weights
    }
}

/// The ranker's state while it reads one question.
pub(crate) struct RankerState<'e> {
    index: &'e Index<'e>,
    /// The passages.
    count: usize,
    question: Question<'e>,
    /// A copy of `question` that can take the last word without disturbing the original.
    draft: Question<'e>,
    shortlist: Shortlist<'e>,
    reranker: Reranker<'e>,
    scores: &'e mut [i32],
    top_k: [TopScore; MIN_TOP_K],
}

impl<'e> RankerState<'e> {
    pub(crate) fn new(
        ranker: &'e Ranker<'e>,
        answers: &'e Answers<'e>,
        rules: Rules,
        memory: &mut Memory<'e>,
    ) -> Self {
        let candidates = answers.count().min(ranker.passages.candidates.into());
        let (recursive, embeddings) = (ranker.recursive.as_ref(), ranker.embeddings.as_ref());
        let manual = Manual {
            answers,
            headings: &ranker.passages.headings,
            stems: ranker.stems.as_ref(),
            rules,
        };
        Self {
            index: &ranker.index,
            count: answers.count(),
            question: Question::new(rules, memory),
            draft: Question::new(rules, memory),
            shortlist: Shortlist::new(candidates, memory),
            reranker: Reranker::new(
                manual,
                &ranker.passages.weights,
                recursive,
                embeddings,
                memory,
            ),
            scores: memory.take(candidates),
            top_k: Default::default(),
        }
    }

    pub(crate) fn reset(&mut self) {
        self.question.clear();
    }

    pub(crate) fn start_ending(&mut self) {
        self.draft.copy_from(&self.question);
    }

    pub(crate) fn read(&mut self, token: Token<'_>, is_last: bool) {
        match token.word() {
            Some(word) if is_last => self.draft.push(word, self.index, self.count),
            Some(word) => self.question.push(word, self.index, self.count),
            None => self.question.end_sentence(),
        }
    }

    /// The shortlist's scores. It has room for `wanted`.
    #[inline(never)]
    pub(crate) fn score(
        &mut self,
        wanted: Option<usize>,
        observe: &mut dyn FnMut(Trace<'_>),
    ) -> Scores<'_> {
        self.reranker.read(&self.draft, bm25_unit(self.index));
        let (index, question) = (self.index, &self.draft);
        let nearness = self.reranker.nearness();
        self.shortlist.fill((index, self.count), question, nearness);
        if let Some(passage) = wanted {
            self.shortlist.include(index, passage, question);
        }
        let mut best_coverage = 0;
        for (candidate, value) in self.shortlist.iter().zip(&mut *self.scores) {
            let (score, coverage) = self.reranker.score(question, candidate, observe);
            (*value, best_coverage) = (score.rank(), best_coverage.max(coverage.rank()));
        }
        Scores {
            values: self.scores,
            shortlist: self.shortlist.passages,
            scale: Scale::PLAIN,
            top_k: top_three(self.scores, &mut self.top_k),
            known_share: best_coverage,
            are_floats: true,
            support: None,
        }
    }

    pub(crate) fn best_sentence(&self, passage: usize) -> Option<&'e str> {
        self.reranker.best_sentence(&self.draft, passage)
    }

    /// The score that [`Self::score`] would give `passage` if the shortlist had room for it.
    pub(crate) fn score_of(&mut self, passage: usize) -> Option<f32> {
        if passage >= self.count {
            return None;
        }
        self.reranker.read(&self.draft, bm25_unit(self.index));
        let sum = self.shortlist.sum_of(self.index, passage, &self.draft);
        let (score, _) = self
            .reranker
            .score(&self.draft, (passage, sum), &mut |_| {});
        Some(score)
    }
}
