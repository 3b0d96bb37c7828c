//! Puts a checkpoint's scorers together as blobs, and runs those on held-out questions.

use hcnn::Engine;
use hcnn::format::{Info, Latin, ScoredRows};
use hcnn::text::needs_all_scripts;

use super::{ExportOptions, Part, answers, details, dialogue, timetable, triggers};
use crate::blob::{Sections, UNCALIBRATED, UNVERSIONED};
use crate::content::Example;
use crate::learn::scorer::{
    Scorer, ScorerInfo, ScorerOptions, Settings, Signal, SizeVariant, Source,
};
use crate::learn::{Checkpoint, SCORERS};
use crate::{Level, Observer, Progress, Result, require, run};

/// A size variant of each scorer, or `None` to leave it out.
pub(super) type Plan = Vec<Option<SizeVariant>>;

/// Every answer's score is kept for every held-out question, so with very many answers only some
/// questions are measured.
const MAX_SCORES: usize = 2_000_000;

/// A fold, and questions that it was not fitted to.
pub(super) struct Trial<'c> {
    fold: usize,
    questions: Vec<&'c Example>,
}

/// What all the blobs of one export share.
pub(super) struct Packer<'c> {
    pub(super) checkpoint: &'c Checkpoint,
    pub(super) options: &'c ExportOptions,
    pub(super) scorers: Vec<Box<dyn Scorer + 'c>>,
    pub(super) infos: Vec<ScorerInfo>,
    /// None when nothing could be held out.
    pub(super) trials: Vec<Trial<'c>>,
    pub(super) observer: &'c dyn Observer,
    /// The sections that follow from the content alone.
    fixed: Sections,
}

/// The texts, and the tables that no budget or measurement bears on.
fn fixed_sections(
    checkpoint: &Checkpoint,
    options: &ExportOptions,
    observer: &dyn Observer,
) -> Result<Sections> {
    let content = &checkpoint.content;
    let decline_text = options
        .decline_text
        .as_deref()
        .unwrap_or("Sorry, I don't know.");
    let mut sections = Sections::of(&Info {
        content_version: options.content_version.as_deref().unwrap_or(UNVERSIONED),
        decline_text,
    });
    let shown = dialogue::plain_answers(content, decline_text);
    sections.append(&answers::sections(
        &shown,
        content.kind(),
        options,
        observer,
    ));
    sections.append(&dialogue::section(content, options)?);
    sections.append(&timetable::section(content)?);
    if checkpoint.rows > 0 {
        sections.add(&ScoredRows(checkpoint.rows as u16));
    }
    let texts = (
        &content.answers,
        &content.titles,
        &content.questions,
        &content.suggested,
        &content.triggers,
        &content.synonyms,
        &content.script,
        decline_text,
    );
    let texts = serde_json::to_string(&texts).unwrap_or_default();
    if !texts.chars().any(needs_all_scripts) {
        sections.add(&Latin {});
    }
    sections.append(&triggers::section(content)?);
    if checkpoint.has_key_words() {
        sections.append(&details::section(content));
    }
    Ok(sections)
}

/// The folds that hold out any question.
fn trials(checkpoint: &Checkpoint) -> Vec<Trial<'_>> {
    let held_out = Vec::from_iter((0..=checkpoint.whole()).map(|fold| checkpoint.held_out(fold)));
    // A passage model scores only its candidates.
    let scores = checkpoint.content.answers.len() - checkpoint.content.titles.len() + 1;
    let stride = held_out
        .concat()
        .len()
        .div_ceil((MAX_SCORES / scores).max(400));
    let folds = held_out
        .into_iter()
        .zip(0..)
        .filter(|(all, _)| !all.is_empty());
    let trials = folds.map(|(all, fold)| Trial {
        fold,
        questions: all.into_iter().step_by(stride).collect(),
    });
    trials.collect()
}

impl<'c> Packer<'c> {
    pub(super) fn new(
        checkpoint: &'c Checkpoint,
        options: &'c ExportOptions,
        observer: &'c dyn Observer,
    ) -> Result<Self> {
        let choices = ScorerOptions {
            precision: options.weights.map(Into::into),
            arithmetic: options.arithmetic(),
            only: options.only.map(|part| match part {
                Part::Network => Source::Network,
                Part::Index => Source::Index,
            }),
        };
        let mut scorers = Vec::new();
        for learner in SCORERS
            .iter()
            .filter(|l| l.kind == checkpoint.content.kind())
        {
            scorers.extend((learner.open)(checkpoint, &choices)?);
        }
        require!(
            !scorers.is_empty(),
            Input,
            "the checkpoint has no network; run `trainer fit` again"
        );
        Ok(Self {
            checkpoint,
            options,
            infos: scorers.iter().map(|scorer| scorer.info()).collect(),
            scorers,
            trials: trials(checkpoint),
            observer,
            fixed: fixed_sections(checkpoint, options, observer)?,
        })
    }

    /// Takes a scorer away, and tells the user: "leaving out the network, which" and the `reason`.
    pub(super) fn leave_out(&mut self, scorer: usize, reason: &str) {
        self.scorers.remove(scorer);
        let name = self.infos.remove(scorer).name;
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

    /// The scorers that `plan` keeps.
    pub(super) fn kept(&self, plan: &Plan) -> impl Iterator<Item = &ScorerInfo> {
        let all = self.infos.iter().zip(plan);
        all.filter_map(|(info, variant)| variant.and(Some(info)))
    }

    /// Their signals.
    pub(super) fn signals(&self, plan: &Plan) -> Vec<Signal> {
        self.kept(plan)
            .flat_map(|own| own.signals.clone())
            .collect()
    }

    /// Makes a fold ready to be packed by any of `plans`.
    pub(super) fn prepare(&mut self, fold: usize, plans: &[Plan]) -> Result<()> {
        for (i, scorer) in self.scorers.iter_mut().enumerate() {
            let variants: Vec<SizeVariant> = plans.iter().filter_map(|plan| plan[i]).collect();
            scorer.prepare(fold, &variants, self.observer)?;
        }
        Ok(())
    }

    /// Makes every trial's fold ready.
    pub(super) fn prepare_trials(&mut self, plans: &[Plan]) -> Result<()> {
        (0..self.trials.len()).try_for_each(|trial| self.prepare(self.trials[trial].fold, plans))
    }

    /// A fold's sections, with those of a `decision`.
    pub(super) fn sections(
        &self,
        fold: usize,
        plan: &Plan,
        settings: &Settings,
        decision: &Sections,
    ) -> Sections {
        let mut sections = self.fixed.clone();
        sections.append(decision);
        for (scorer, variant) in self.scorers.iter().zip(plan) {
            variant.inspect(|&variant| scorer.write(fold, variant, settings, &mut sections));
        }
        sections
    }

    /// What `read` makes of each held-out question, and the size of a blob that answered.
    pub(super) fn run<R: Send>(
        &self,
        plan: &Plan,
        settings: &Settings,
        read: impl Fn(&Example, &mut Engine<'_>) -> R + Sync,
    ) -> Result<(Vec<R>, usize)> {
        let questions = self.trials.iter().map(|trial| trial.questions.len()).sum();
        let progress = Progress::new(self.observer, "measuring", questions);
        let (mut results, mut size) = (Vec::new(), 0);
        for Trial { fold, questions } in &self.trials {
            let blob = self
                .sections(*fold, plan, settings, &Sections::of(&UNCALIBRATED))
                .finish();
            results.extend(run::each(&blob, questions, &progress, |own, engine| {
                read(own, engine)
            })?);
            size = blob.len();
        }
        Ok((results, size))
    }
}
