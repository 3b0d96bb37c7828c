//! Puts a checkpoint's scorers together as blobs, and runs those on held-out questions.

use hcnn::Engine;
use hcnn::format::{Arithmetic, Calibration, Info, Latin, ScoredRows};
use hcnn::text::needs_all_scripts;

use super::{ExportOptions, Part, calibrator};
use crate::blob::{Sections, UNCALIBRATED, UNVERSIONED};
use crate::content::Example;
use crate::learn::scorer::{Choices, Cut, Outline, Scorer, Signal, Weights};
use crate::learn::{Checkpoint, SCORERS, distilled};
use crate::{Level, Observer, Progress, Result, require, run};

/// A cut of each scorer, or `None` to leave it out.
pub(super) type Plan = Vec<Option<Cut>>;

/// Every answer's score is kept for every held-out question, so with very many answers only some
/// questions are measured.
const MAX_SCORES: usize = 2_000_000;

/// A fold, and questions that it was not fitted to.
pub(super) struct Trial<'c> {
    pub(super) fold: usize,
    questions: Vec<&'c Example>,
}

/// What all the blobs of one export share.
pub(super) struct Packer<'c> {
    pub(super) scorers: Vec<Box<dyn Scorer + 'c>>,
    pub(super) outlines: Vec<Outline>,
    /// None when nothing could be held out.
    pub(super) trials: Vec<Trial<'c>>,
    pub(super) observer: &'c dyn Observer,
    pub(super) fixed: Sections,
    /// A student finds answers that share no word with the question, so it must score them all.
    pub(super) may_rerank: bool,
    pub(super) has_base: bool,
    /// What the calibrator will add to `fixed`.
    pub(super) calibrator_bytes: usize,
}

impl<'c> Packer<'c> {
    pub(super) fn new(
        checkpoint: &'c Checkpoint,
        options: &ExportOptions,
        observer: &'c dyn Observer,
    ) -> Result<Self> {
        let content = &checkpoint.content;
        let choices = Choices {
            precision: options.weights.map(Into::into),
            arithmetic: options.arithmetic(),
            only: options.only.map(|part| match part {
                Part::Network => "network",
                Part::Index => "index",
            }),
        };
        let mut scorers = Vec::new();
        for learner in SCORERS.iter().filter(|l| l.kind == content.kind()) {
            scorers.extend((learner.open)(checkpoint, &choices)?);
        }
        require!(
            !scorers.is_empty(),
            Input,
            "the checkpoint has no network; run `trainer fit` again"
        );

        let decline_text = options
            .decline_text
            .as_deref()
            .unwrap_or("Sorry, I don't know.");
        let said = (
            &content.answers,
            &content.titles,
            &content.questions,
            (&content.suggested, &content.triggers, &content.synonyms),
            decline_text,
            options.labels_only,
        );
        let matched = serde_json::to_string(&(&said, &content.script)).unwrap_or_default();
        let script = super::script::section(content, options)?;
        let content_version = options.content_version.as_deref().unwrap_or(UNVERSIONED);
        let mut fixed = Sections::default();
        fixed.add(&Info {
            content_version,
            decline_text,
        });
        fixed.add_answers(
            &super::script::plain_answers(content, decline_text),
            !options.labels_only,
        );
        fixed.0.extend(script.0);
        if checkpoint.rows > 0 {
            fixed.add(&ScoredRows(checkpoint.rows as u16));
        }
        if !matched.chars().any(needs_all_scripts) {
            fixed.add(&Latin {});
        }
        fixed.0.extend(super::triggers::section(content)?.0);
        if checkpoint.has_key_words() {
            fixed.0.extend(super::details::section(content).0);
        }

        let held_out: Vec<_> = (0..=checkpoint.whole())
            .map(|fold| checkpoint.held_out(fold))
            .collect();
        // A passage model scores only its candidates.
        let scores = content.answers.len() - content.titles.len() + 1;
        let stride = held_out
            .concat()
            .len()
            .div_ceil((MAX_SCORES / scores).max(400));
        let trials = held_out
            .into_iter()
            .zip(0..)
            .filter(|(all, _)| !all.is_empty());
        let trials = trials.map(|(all, fold)| Trial {
            fold,
            questions: all.into_iter().step_by(stride).collect(),
        });
        Ok(Self {
            outlines: scorers.iter().map(|scorer| scorer.outline()).collect(),
            scorers,
            trials: trials.collect(),
            observer,
            fixed,
            may_rerank: !checkpoint.is_distilled() && choices.arithmetic == Arithmetic::Fixed,
            has_base: distilled::has_base(checkpoint),
            calibrator_bytes: usize::from(checkpoint.has_key_words())
                * calibrator::section(&Default::default(), &Weights::new())
                    .0
                    .len(),
        })
    }

    /// Takes a scorer away, and tells the user: "leaving out the network, which" and the `reason`.
    pub(super) fn leave_out(&mut self, scorer: usize, reason: &str) {
        self.scorers.remove(scorer);
        let name = self.outlines.remove(scorer).name;
        let note = format!("leaving out the {name}, which {reason}");
        self.observer.tell(Level::Note, &note);
    }

    /// How many of the held-out questions have an answer.
    pub(super) fn answerable(&self) -> usize {
        let questions = self.trials.iter().flat_map(|trial| &trial.questions);
        questions
            .filter(|question| question.answer.is_some())
            .count()
    }

    /// The bytes that a blob takes besides its scorers.
    pub(super) fn overhead(&self) -> usize {
        let sections = self.sections(0, &Plan::new(), &Weights::new(), UNCALIBRATED);
        sections.finish().len()
    }

    /// The signals of the scorers that `plan` keeps.
    pub(super) fn signals(&self, plan: &Plan) -> Vec<Signal> {
        let kept = self
            .outlines
            .iter()
            .zip(plan)
            .filter(|(_, cut)| cut.is_some());
        kept.flat_map(|(outline, _)| outline.signals.clone())
            .collect()
    }

    /// Makes a fold ready to be packed by any of `plans`.
    pub(super) fn prepare(&mut self, fold: usize, plans: &[Plan]) -> Result<()> {
        for (i, scorer) in self.scorers.iter_mut().enumerate() {
            let cuts: Vec<Cut> = plans.iter().filter_map(|plan| plan[i]).collect();
            scorer.prepare(fold, &cuts, self.observer)?;
        }
        Ok(())
    }

    pub(super) fn sections(
        &self,
        fold: usize,
        plan: &Plan,
        weights: &Weights,
        calibration: Calibration,
    ) -> Sections {
        let mut sections = self.fixed.clone();
        sections.add(&calibration);
        for (scorer, cut) in self.scorers.iter().zip(plan) {
            cut.inspect(|&cut| scorer.write(fold, cut, weights, &mut sections));
        }
        sections
    }

    /// What `read` makes of each held-out question, and the size of a blob that answered.
    pub(super) fn run<R: Send>(
        &self,
        plan: &Plan,
        weights: &Weights,
        read: impl Fn(&Example, &mut Engine<'_>) -> R + Sync,
    ) -> Result<(Vec<R>, usize)> {
        let questions = self.trials.iter().map(|trial| trial.questions.len()).sum();
        let progress = Progress::new(self.observer, "measuring", questions);
        let (mut results, mut size) = (Vec::new(), 0);
        for Trial { fold, questions } in &self.trials {
            let blob = self.sections(*fold, plan, weights, UNCALIBRATED).finish();
            results.extend(run::each(
                &blob,
                questions,
                &progress,
                |question, engine| read(question, engine),
            )?);
            size = blob.len();
        }
        Ok((results, size))
    }
}
