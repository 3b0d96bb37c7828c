//! A passage model's first stage, BM25, and the signals that core reads off a candidate's stems.

mod bm25;
mod stems;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use hcnn::format::{self, Precision};
use hcnn::passages::{self, Signal::*};
use hcnn::text::Features;

pub(super) use bm25::TermCounts;

use super::Checkpoint;
use super::checkpoint::{ArrayRecord, damaged};
use super::scorer::{Learner, Need, Scorer, ScorerInfo, Settings, Signal, SizeVariant, Source};
use crate::blob::{PackedStrings, Sections, index};
use crate::content::folds::MIN_HELD_OUT;
use crate::content::{Content, Example, Kind, Synonyms};
use crate::{Observer, Progress, Result};

pub(super) const LEARNER: Learner = Learner {
    kind: Kind::Passages,
    learn: |fitting| {
        let (checkpoint, observer) = (fitting.checkpoint, fitting.observer);
        let progress = Progress::new(observer, "indexing the passages", checkpoint.whole() + 1);
        let records = (0..=checkpoint.whole())
            .map(|fold| progress.advance(1).map(|()| learn_fold(checkpoint, fold)));
        Ok(Some(("bm25".into(), records.collect::<Result<_>>()?)))
    },
    open: |checkpoint, _| {
        let whole = FirstStage::of_fold(checkpoint, checkpoint.whole())?;
        let mut sections = Sections::default();
        whole.write(&Settings::default(), &mut sections);
        let by_fold = HashMap::from([(checkpoint.whole(), whole)]);
        Ok(Some(Box::new(Retrieval {
            checkpoint,
            bytes: sections.0.len(),
            by_fold,
        })))
    },
};

/// How many passages the first stage picks: the paper's N.
const CANDIDATES: u8 = 15;

/// A signal whose weight is about `mean`, and at `least` so much.
const fn signal(name: &'static str, own: passages::Signal, mean: f32, least: f32) -> Signal {
    const L2_STRENGTH: f32 = 0.2;
    Signal::new(name, Source::Passage(own), [mean, L2_STRENGTH, least])
}

/// Every signal, in core's order. The first eight are this scorer's. Without its floor, a weight
/// could learn that passages with questions of their own are wrong.
pub(crate) const SIGNALS: [Signal; 10] = [
    signal("bm25", Bm25, 1.7, 0.0),
    signal("coverage", Coverage, 0.0, f32::MIN),
    signal("heading_coverage", HeadingCoverage, 5.0, 0.0),
    signal("heading_share", HeadingShare, 4.0, 0.0),
    signal("best_sentence", BestSentence, 3.0, 0.0),
    signal("first_sentence", FirstSentence, 2.0, f32::MIN),
    signal("pairs", Pairs, 0.5, f32::MIN),
    signal("length", Length, 0.0, f32::MIN),
    signal("meaning", Embedding, 8.0, 0.0),
    signal("recursive", Recursive, 0.5, 0.0),
];

/// The passages' index, and their stems or else their headings.
pub(super) struct FirstStage {
    sections: Sections,
    headings: PackedStrings,
}

/// A synonym is searched as a heading of the passages that have its phrase.
fn learn_fold(checkpoint: &Checkpoint, fold: usize) -> ArrayRecord {
    let (content, mut questions) = (&checkpoint.content, searched(checkpoint, fold));
    let synonyms = Synonyms::new(&content.synonyms);
    let added = content.passages().zip(0..).map(|(passage, answer)| {
        Example::question(
            Some(answer),
            synonyms.of_phrases_in(&passage.join("\n")).join(", "),
        )
    });
    let added = Vec::from_iter(added.filter(|own| !own.text.is_empty()));
    questions.extend(added.iter().chain(&content.suggested));
    learn(content, &questions)
}

/// BM25's postings, where each of `questions` is searched as one more heading of its passage.
fn learn(content: &Content, questions: &[&Example]) -> ArrayRecord {
    let mut lines = vec![String::new(); content.answers.len()];
    for Example { text, answer, .. } in questions {
        if let Some(passage) = *answer {
            lines[passage] += &(text.replace('\n', " ") + "\n");
        }
    }
    let record = ArrayRecord::default().with_postings("postings", &bm25::postings(content, &lines));
    record.with_texts("headings", lines)
}

impl FirstStage {
    fn of_fold(checkpoint: &Checkpoint, fold: usize) -> Result<Self> {
        let record = checkpoint.record_or("bm25", fold, || Ok(learn_fold(checkpoint, fold)))?;
        Self::of_record(&checkpoint.content, &record)
    }

    /// One that searches no question.
    pub(super) fn new(content: &Content) -> Result<Self> {
        Self::of_record(content, &learn(content, &[]))
    }

    fn of_record(content: &Content, record: &ArrayRecord) -> Result<Self> {
        let lines = record
            .texts("headings")
            .filter(|own| own.len() == content.answers.len())
            .ok_or_else(damaged)?;
        let postings = record
            .postings("postings", lines.len())
            .ok_or_else(damaged)?;
        let mut sections = Sections::default();
        index::encode(
            &mut sections,
            &postings,
            (lines.len(), Features::WORDS),
            1.0,
        );
        let passages = content.passages().zip(&lines);
        let passages = Vec::from_iter(passages.map(|([title, text], lines)| [title, lines, text]));
        let mut headings = PackedStrings::default();
        match stems::section(&passages) {
            Some(stems) => sections.append(&stems),
            None => {
                headings = PackedStrings::new(
                    passages
                        .iter()
                        .flat_map(|&[title, lines, _]| [title, lines]),
                )
            }
        }
        Ok(Self { sections, headings })
    }

    pub(super) fn write(&self, settings: &Settings, sections: &mut Sections) {
        sections.append(&self.sections);
        sections.add(&format::Passages {
            candidates: CANDIDATES,
            headings: self.headings.view(),
            weights: settings.passages,
        });
    }
}

/// The questions that become headings in a fold.
fn searched(checkpoint: &Checkpoint, fold: usize) -> Vec<&Example> {
    let content = &checkpoint.content;
    let mut counts = vec![0; content.answers.len()];
    (content.questions.iter().filter_map(|q| q.answer)).for_each(|passage| counts[passage] += 1);
    let all: usize = counts.iter().sum();
    // Unless most questions share their passage, one that is held out is not like a visitor's.
    let have_siblings = 2 * counts.iter().filter(|&&count| count > 1).sum::<usize>() > all;
    // A heading reads like a question, so where many passages have one and many have none, those
    // with none would seldom be found.
    let bare = (content.titles.iter().zip(&counts))
        .filter(|(title, count)| title.is_empty() && **count == 0);
    let is_even = all < MIN_HELD_OUT || 10 * bare.count() <= counts.len();
    if checkpoint.options.is_paper() || !(have_siblings || is_even && fold == checkpoint.whole()) {
        return Vec::new();
    }
    checkpoint.training(fold)
}

struct Retrieval<'c> {
    checkpoint: &'c Checkpoint,
    bytes: usize,
    by_fold: HashMap<usize, FirstStage>,
}

impl Scorer for Retrieval<'_> {
    fn info(&self) -> ScorerInfo {
        let mut signals = SIGNALS[..8].to_vec();
        if self.checkpoint.options.is_paper() {
            signals = vec![signals[0].fixed(0.0)];
        }
        signals[0].stands_alone = true;
        ScorerInfo {
            name: "retrieval",
            need: Need::FirstStage,
            instructions: 0,
            least: self.bytes,
            signals,
        }
    }

    fn variants(&self, bytes: Option<usize>) -> Vec<SizeVariant> {
        let fits = bytes.is_none_or(|bytes| bytes >= self.bytes);
        Vec::from_iter(fits.then_some(SizeVariant::whole(Precision::Int8, 0, self.bytes)))
    }

    fn prepare(&mut self, fold: usize, _: &[SizeVariant], _: &dyn Observer) -> Result<()> {
        if let Entry::Vacant(place) = self.by_fold.entry(fold) {
            place.insert(FirstStage::of_fold(self.checkpoint, fold)?);
        }
        Ok(())
    }

    fn write(&self, fold: usize, _: SizeVariant, settings: &Settings, sections: &mut Sections) {
        self.by_fold[&fold].write(settings, sections);
    }
}
