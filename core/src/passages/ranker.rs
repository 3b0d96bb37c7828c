//! Runs both stages, and joins the signals into a score for each candidate.

use super::overlap::{Overlap, Passage};
use super::question::Question;
use super::recursive::Comparer;
use super::retrieve::Shortlist;
use super::{Candidate, Signal, Signals, Trace};
use crate::format::{Answers, Body, Index, Meaning, Passages, Recursive, Section, in_range};
use crate::memory::Memory;
use crate::model::checked;
use crate::text::Token;
use crate::{Error, Model, Ranking};

/// The sections that rank passages.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranker<'a> {
    passages: Passages<'a>,
    index: Index<'a>,
    recursive: Option<Recursive<'a>>,
    meaning: Option<Meaning<'a>>,
}

/// Those of a ranker's own sections that have been found in a blob.
#[derive(Default)]
pub(crate) struct Sections<'a> {
    passages: Option<Passages<'a>>,
    recursive: Option<Recursive<'a>>,
    meaning: Option<Meaning<'a>>,
}

impl<'a> Sections<'a> {
    /// Decodes `section` if it is a ranker's, and returns whether it is.
    pub(crate) fn take(&mut self, section: &Section<'a>) -> Result<bool, Error> {
        match section.tag {
            Passages::TAG => section.decode_into(&mut self.passages)?,
            Recursive::TAG => section.decode_into(&mut self.recursive)?,
            Meaning::TAG => section.decode_into(&mut self.meaning)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Validates them, if there are any, for a blob with `count` answers.
    pub(crate) fn check(&self, index: &Option<Index<'a>>, count: usize) -> Result<(), Error> {
        let Self {
            passages,
            recursive,
            meaning,
        } = self;
        if passages.is_none() && recursive.is_none() && meaning.is_none() {
            return Ok(());
        }
        checked(passages, |passages| {
            passages.candidates != 0
                && passages.headings.is_valid()
                && passages.headings.count() == count
                && passages.weights.into_iter().all(in_range)
        })?;
        if recursive.is_some() {
            checked(recursive, Recursive::is_valid)?;
        }
        if meaning.is_some() {
            checked(meaning, |meaning| meaning.is_valid(count))?;
        }
        // The model checks an index of either kind.
        checked(index, |_| true).map(|_| ())
    }

    /// The ranker that the checked sections make up.
    pub(crate) fn ranker(&self, index: &Option<Index<'a>>) -> Option<Ranker<'a>> {
        Some(Ranker {
            passages: self.passages?,
            index: (*index)?,
            recursive: self.recursive,
            meaning: self.meaning,
        })
    }
}

impl<'a> Ranker<'a> {
    pub(crate) const fn weights(&self) -> Signals {
        self.passages.weights
    }

    const fn count(&self) -> usize {
        self.passages.headings.count()
    }

    fn passage(&self, answers: &Answers<'a>, index: usize) -> Passage<'a> {
        let headings = &self.passages.headings;
        Passage {
            title: headings.string(2 * index).unwrap_or_default(),
            questions: headings.string(2 * index + 1).unwrap_or_default(),
            text: answers.text(index).unwrap_or_default(),
        }
    }
}

/// The ranker's state while it reads one question.
pub(crate) struct Reading<'e> {
    ranker: &'e Ranker<'e>,
    question: Question<'e>,
    /// A copy of `question` that can take the last word without disturbing the original.
    draft: Question<'e>,
    shortlist: Shortlist<'e>,
    comparer: Option<Comparer<'e>>,
    /// The question's pretrained vector.
    meaning: &'e mut [f32],
    scores: &'e mut [f32],
}

impl<'e> Reading<'e> {
    pub(crate) fn new(ranker: &'e Ranker<'e>, memory: &mut Memory<'e>) -> Self {
        let candidates = ranker.count().min(ranker.passages.candidates.into());
        Self {
            ranker,
            question: Question::new(memory),
            draft: Question::new(memory),
            shortlist: Shortlist::new(candidates, memory),
            comparer: ranker
                .recursive
                .as_ref()
                .map(|network| Comparer::new(network, memory)),
            meaning: memory.take(ranker.meaning.as_ref().map_or(0, |m| m.words.dimensions())),
            scores: memory.take(candidates),
        }
    }

    pub(crate) fn reset(&mut self) {
        self.question.clear();
    }

    pub(crate) fn read(&mut self, token: Token<'_>) {
        match token {
            Token::Word(word) => self
                .question
                .push(word, &self.ranker.index, self.ranker.count()),
            Token::SentenceEnd => self.question.end_sentence(),
        }
    }

    /// The ranking if the question ended with `last_word`.
    #[inline(never)]
    pub(crate) fn rank<'r>(
        &'r mut self,
        model: &'r Model<'r>,
        last_word: Option<&[char]>,
        threshold: f32,
        observe: &mut dyn FnMut(Trace<'_>),
    ) -> Ranking<'r> {
        let (ranker, question) = (self.ranker, &mut self.draft);
        question.copy_from(&self.question);
        if let Some(word) = last_word {
            question.push(word, &ranker.index, ranker.count());
        }
        self.shortlist.fill(&ranker.index, ranker.count(), question);
        if let Some(comparer) = &mut self.comparer {
            comparer.read(question);
        }
        if let Some(meaning) = &ranker.meaning {
            meaning.embed(question, self.meaning);
        }

        let (root_rarity, mut best_coverage) = (libm::sqrtf(question.total_rarity()), 0.0_f32);
        for ((index, bm25), score) in self.shortlist.iter(&ranker.index).zip(&mut *self.scores) {
            let passage = ranker.passage(&model.answers, index);
            let overlap = Overlap::measure(question, passage);
            let (mut signals, best_sentences) = (overlap.signals, overlap.best_sentences());
            signals[Signal::Bm25 as usize] = bm25 / root_rarity;
            if let Some(meaning) = &ranker.meaning {
                signals[Signal::Meaning as usize] = meaning.cosine(self.meaning, index);
            }
            if let Some(comparer) = &mut self.comparer {
                signals[Signal::Recursive as usize] =
                    comparer.score(question, (index, passage), best_sentences, observe);
            }
            let weighted = signals.iter().zip(ranker.passages.weights);
            *score = weighted.fold(0.0, |sum, (signal, weight)| sum + signal * weight);
            best_coverage = best_coverage.max(signals[Signal::Coverage as usize]);
            observe(Trace::Candidate(Candidate {
                passage: index,
                signals: &signals,
                best_sentences,
            }));
        }
        Ranking::new(model, self.scores, best_coverage, threshold).among(self.shortlist.passages)
    }
}
