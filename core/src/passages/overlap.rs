//! Measures which of a question's words a candidate has, and where, by reading its text.

use super::question::Question;
use super::retrieve::keep_best;
use super::{MAX_BEST_SENTENCES, Signal, Signals};

/// A passage's three strings.
#[derive(Clone, Copy)]
pub(super) struct Passage<'a> {
    pub(super) title: &'a str,
    /// One a line.
    pub(super) questions: &'a str,
    pub(super) text: &'a str,
}

/// A bit for each word of the question.
type Matches = u64;

/// What one candidate shares with the question.
pub(super) struct Overlap<'q> {
    question: &'q Question<'q>,
    total_idf: f32,
    anywhere: Matches,
    /// The words that were found straight after the word that they follow in the question.
    paired: Matches,
    sentence_count: usize,
    best_coverages: [i32; MAX_BEST_SENTENCES],
    best_sentences: [u32; MAX_BEST_SENTENCES],
    pub(super) signals: Signals,
}

impl<'q> Overlap<'q> {
    #[inline(never)]
    pub(super) fn measure(question: &'q Question<'q>, passage: Passage<'_>) -> Self {
        let mut overlap = Self {
            question,
            total_idf: question.total_idf(),
            anywhere: 0,
            paired: 0,
            sentence_count: 0,
            best_coverages: [i32::MIN; MAX_BEST_SENTENCES],
            best_sentences: [0; MAX_BEST_SENTENCES],
            signals: Signals::default(),
        };
        overlap.read_heading(passage.title, true);
        for line in passage.questions.as_bytes().split(|&byte| byte == b'\n') {
            overlap.read_heading(str::from_utf8(line).unwrap_or_default(), false);
        }
        let mut words = 0;
        question.rules.sentences(passage.text, &mut |stems| {
            let (matches, _) = overlap.find(stems);
            let coverage = overlap.add_sentence(matches);
            overlap.raise(Signal::BestSentence, coverage);
            if words == 0 {
                overlap.raise(Signal::FirstSentence, coverage);
            }
            words += stems.len();
        });
        overlap.raise(Signal::Length, libm::logf(words as f32 + 1.0));
        overlap.raise(Signal::Coverage, overlap.coverage(overlap.anywhere));
        overlap.raise(Signal::Pairs, overlap.pair_coverage());
        overlap
    }

    /// The numbers of the sentences that cover most of the question, best first.
    pub(super) fn best_sentences(&self) -> &[u32] {
        let all = &self.best_sentences;
        all.get(..self.sentence_count).unwrap_or(all)
    }

    fn read_heading(&mut self, heading: &str, is_title: bool) {
        let (mut all, mut shared, mut words) = (0, 0, 0);
        self.question.rules.sentences(heading, &mut |stems| {
            let (matches, count) = self.find(stems);
            (all, shared, words) = (all | matches, shared + count, words + stems.len());
            if is_title {
                self.add_sentence(matches);
            }
        });
        self.raise(Signal::HeadingCoverage, self.coverage(all));
        self.raise(Signal::HeadingShare, shared as f32 / words.max(1) as f32);
    }

    /// The question's words that are among `stems`, and how many of `stems` those account for.
    fn find(&mut self, stems: &[u32]) -> (Matches, usize) {
        let (mut all, mut previous, mut count) = (0, 0, 0);
        for &stem in stems {
            let words = self.question.words().iter().rev();
            let matches = words.fold(0, |matches, word| {
                matches << 1 | Matches::from(word.stem.hash == stem)
            });
            self.paired |= matches & previous << 1;
            (all, previous, count) = (all | matches, matches, count + usize::from(matches != 0));
        }
        self.anywhere |= all;
        (all, count)
    }

    fn add_sentence(&mut self, matches: Matches) -> f32 {
        let coverage = self.coverage(matches);
        let (key, number) = (coverage.to_bits() as i32, self.sentence_count as u32);
        keep_best(
            &mut self.best_coverages,
            &mut self.best_sentences,
            key,
            number,
        );
        self.sentence_count += 1;
        coverage
    }

    fn coverage(&self, matches: Matches) -> f32 {
        self.share(matches, |idf, _| idf)
    }

    /// A pair is worth its commoner word, so that "the museum" adds little to "museum".
    fn pair_coverage(&self) -> f32 {
        self.share(self.paired, f32::min)
    }

    /// `worth` takes the IDF of a word that matches, and of the word before it.
    fn share(&self, mut matches: Matches, worth: impl Fn(f32, f32) -> f32) -> f32 {
        let (mut sum, mut previous) = (0.0, 0.0);
        for word in self.question.words() {
            if matches & 1 != 0 {
                sum += worth(word.stem.idf, previous);
            }
            (matches, previous) = (matches >> 1, word.stem.idf);
        }
        sum / self.total_idf
    }

    fn raise(&mut self, signal: Signal, value: f32) {
        let kept = &mut self.signals[signal as usize];
        *kept = kept.max(value);
    }
}
