//! Joins what the readers find into one data set.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Result, bail, ensure};
use wildmatch::WildMatch;

use super::filter::{Filter, split_named};
use super::limits::{MAX_ANSWERS, MAX_QUESTIONS, MAX_ROW_BYTES};
use super::script::{FollowUp, Prompts, Wording};
use super::summary::summaries;
use super::{Answer, Dataset, Place, Question, ReadOptions, Source, Trigger, stand_in, tidy};
use crate::message::{differing, listed, quoted};

/// The label that means "decline" in any file, with no option.
pub const DECLINE_LABEL: &str = "(decline)";

/// A question as a reader found it.
pub(super) struct Found<'a> {
    pub place: Place,
    pub question: &'a str,
    /// The answer's name or else its text, or `None` to decline.
    pub label: Option<&'a str>,
    pub fold: Option<&'a str>,
    pub category: Option<&'a str>,
    pub kind: Option<&'a str>,
    /// Phrases that always give its answer.
    pub always: Vec<&'a str>,
}

impl<'a> Found<'a> {
    /// A question from a format that says no more of it.
    pub(super) fn new(place: Place, question: &'a str, label: &'a str) -> Self {
        Self {
            place,
            question,
            label: Some(label),
            fold: None,
            category: None,
            kind: None,
            always: Vec::new(),
        }
    }
}

/// What may need saying of a label, once it is known that a question has it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Remark {
    /// It should have a text if other intents do.
    Intent,
    SeveralResponses,
    OnlyConditional,
    Placeholder,
}

#[derive(Default)]
pub(super) struct Collector<'a> {
    pub(super) data: Dataset,
    /// Those of the current file.
    pub(super) prompts: Prompts,
    /// How many rows say of each question that a visitor wrote it.
    pub(super) visitors: HashMap<String, isize>,
    /// The position in the script of each label's text in each other language.
    translations: HashMap<(String, String), usize>,
    fold: Filter<'a>,
    category: Filter<'a>,
    /// The patterns of `--decline`, each with whether a label has matched it.
    decline: Vec<(WildMatch, bool)>,
    numbers: HashMap<String, usize>,
    texts: HashMap<String, (String, Place)>,
    /// Labels that must get a text from some row, each with the error to give if none does.
    promised: Vec<(String, String)>,
    /// The positions of the questions that were made from an answer that has none.
    synthetic: HashSet<usize>,
    remarks: BTreeMap<Remark, BTreeSet<String>>,
    /// The name of each file so far, and what it was taken for.
    files: Vec<(String, String)>,
    pub(super) file_has_content: bool,
}

impl<'a> Collector<'a> {
    pub(super) fn new(options: &'a ReadOptions) -> Self {
        let decline = |pattern: &String| (WildMatch::new_case_insensitive(pattern), false);
        Self {
            fold: Filter::new("fold", options.fold.as_deref()),
            category: Filter::new("category", options.category.as_deref()),
            decline: options.decline.iter().map(decline).collect(),
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, found: Found<'_>) -> Result<()> {
        let Found { place, fold, .. } = found;
        self.file_has_content = true;
        check_length(&place, "question", found.question)?;
        let text = tidy::line(found.question);
        ensure!(!text.is_empty(), "{place}: the question is empty");

        let in_fold = self.fold.admits_fold(fold);
        if !(self.category.admits(found.category) && in_fold) {
            return Ok(());
        }
        ensure!(
            self.data.questions.len() < MAX_QUESTIONS,
            "{place}: there are more than {MAX_QUESTIONS} questions, the limit"
        );
        let answer = match found.label {
            Some(label) => self.number(&place, label)?,
            None => None,
        };
        let split = fold.and_then(split_named).filter(|_| !self.fold.is_set());
        self.data
            .triggers
            .extend(found.always.into_iter().map(|phrase| Trigger {
                phrase: tidy::line(phrase),
                answer,
                place: place.clone(),
            }));
        self.data.questions.push(Question {
            text,
            answer,
            split,
            kind: found.kind.map(|kind| tidy::line(kind).to_lowercase()),
            place,
        });
        Ok(())
    }

    /// Takes a question that was made from its answer, unless the answer turns out to have one.
    pub(super) fn add_synthetic(&mut self, found: Found<'_>) -> Result<()> {
        let position = self.data.questions.len();
        self.add(found)?;
        self.synthetic.extend(position..self.data.questions.len());
        Ok(())
    }

    /// Takes a question that counts only straight after the answers labelled `after`.
    pub(super) fn add_follow_up(&mut self, found: Found<'_>, language: &str, after: &[String]) {
        let Some(label) = found.label.map(tidy::block) else {
            return;
        };
        let question = Wording {
            label: label.clone(),
            language: language.into(),
            text: tidy::line(found.question),
        };
        let after = after.iter().map(|own| tidy::block(own)).collect();
        self.data.marginalia.follow_ups.push((label, found.place));
        (self.data.script.follow_ups).push(FollowUp { question, after });
    }

    /// The index of the answer called `label`, or `None` if that means "decline".
    fn number(&mut self, place: &Place, label: &str) -> Result<Option<usize>> {
        check_length(place, "answer", label)?;
        let label = tidy::block(label);
        ensure!(!label.is_empty(), "{place}: the answer is empty");
        if let Some(&number) = self.numbers.get(&label) {
            return Ok(Some(number));
        }
        if self.declines(&label) {
            return Ok(None);
        }
        let number = self.data.answers.len();
        ensure!(
            number < MAX_ANSWERS,
            "{place}: there are more than {MAX_ANSWERS} answers, the most that a model holds. \
             Check that the right column is read as the answer (--answer-column, --label-column)"
        );
        self.numbers.insert(label.clone(), number);
        self.data.answers.push(Answer { label, text: None });
        Ok(Some(number))
    }

    fn declines(&mut self, label: &str) -> bool {
        let mut declines = label.eq_ignore_ascii_case(DECLINE_LABEL);
        for (pattern, matched) in &mut self.decline {
            if pattern.matches(label) {
                (*matched, declines) = (true, true);
            }
        }
        declines
    }

    /// Gives the answer called `label` its text, whichever file holds its questions.
    pub(super) fn describe(&mut self, place: Place, label: &str, text: &str) -> Result<()> {
        self.file_has_content = true;
        check_length(&place, "answer", text)?;
        let (label, text) = (tidy::block(label), tidy::block(text));
        if self.declines(&label) {
            return Ok(());
        }
        match self.texts.entry(label) {
            Entry::Vacant(entry) => drop(entry.insert((text, place))),
            Entry::Occupied(entry) => {
                let (label, (first, first_place)) = (quoted(entry.key()), entry.get());
                let (here, there) = (tidy::line(&text), tidy::line(first));
                if here != there {
                    let [here, there] = differing(&here, &there);
                    bail!(
                        "{place}: {label} has a different answer at {first_place}: {here} here, but \
                         {there} there. Give each id one text or, in a sheet, name the answers' \
                         own column with --label-column to ignore the ids"
                    );
                }
            }
        }
        Ok(())
    }

    /// Keeps a text that is not an answer's first, which was read in `cell`.
    pub(super) fn translate(&mut self, own: Wording, cell: &str) -> Result<()> {
        self.file_has_content = true;
        let (texts, key) = (
            &mut self.data.script.texts,
            (own.label.clone(), own.language.clone()),
        );
        let place = *self.translations.entry(key).or_insert(texts.len());
        if let Some(first) = texts.get(place) {
            let (here, there) = (tidy::line(&own.text), tidy::line(&first.text));
            let [shown, first_shown] = differing(&here, &there);
            ensure!(
                here == there,
                "{cell}: {} already has a different answer in this language: {shown} here, but \
                 {first_shown} before. Keep one of them",
                quoted(&own.label)
            );
        }
        texts.extend((place == texts.len()).then_some(own));
        Ok(())
    }

    /// Fails with `error` at the end, unless something has described `label` by then.
    pub(super) fn expect_text(&mut self, label: &str, error: String) {
        self.promised.push((tidy::block(label), error));
    }

    pub(super) fn remark(&mut self, remark: Remark, label: &str) {
        let labels = self.remarks.entry(remark).or_default();
        labels.insert(tidy::block(label));
    }

    /// Tells the user of something left out or assumed.
    pub(super) fn note(&mut self, note: String) {
        self.data.notes.push(note);
    }

    /// Notes, once for all of them, that `what` was left out at each of `lines`.
    pub(super) fn left_out(&mut self, source: &Source, what: &str, lines: &[usize]) {
        self.data.notes.extend(source.left_out(what, lines));
    }

    /// Lets the current file hold no questions.
    pub(super) fn excuse_file(&mut self) {
        self.file_has_content = true;
    }

    /// Notes that a file of a project has no `what` to read.
    pub(super) fn pass_over(&mut self, source: &Source, what: &str) {
        self.note(format!("{}: left out, as it has no {what}", source.name()));
        self.excuse_file();
    }

    /// `kind` completes "took the file for …".
    pub(super) fn end_file(&mut self, source: &Source, kind: String) -> Result<()> {
        let name = source.name();
        self.files.push((name.into(), kind));
        ensure!(
            std::mem::take(&mut self.file_has_content) || !self.data.problems.all.is_empty(),
            "{name} holds no questions"
        );
        std::mem::take(&mut self.prompts).resolve(&mut self.data);
        for filter in [&mut self.fold, &mut self.category] {
            self.data.notes.extend(filter.end_file(name));
        }
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        let script = &self.data.script;
        let follow_ups: BTreeSet<_> = script
            .follow_ups
            .iter()
            .map(|own| own.question.label.clone())
            .collect();
        // An answer that is only in another language is shown in that.
        for Wording { label, text, .. } in &script.texts {
            self.texts.entry(label.clone()).or_insert_with(|| {
                self.data.marginalia.borrowed.push(label.clone());
                (text.clone(), Place::new("", 0))
            });
        }
        self.check_promises(&follow_ups);
        self.fold.check_matched()?;
        self.category.check_matched()?;
        ensure!(
            !self.data.questions.is_empty() || !self.data.problems.all.is_empty(),
            "no questions were found. Rasa's responses need their nlu files beside them; \
             --fold and --category must both fit a question"
        );
        self.decline_by_text();
        stand_in::settle(&mut self.data, &self.synthetic);
        self.note_surprises(&follow_ups);
        for label in follow_ups {
            if let Some((text, _)) = self.texts.get(&label).cloned() {
                let language = self.data.script.own_language().into();
                self.data.script.texts.push(Wording {
                    label,
                    language,
                    text,
                });
            }
        }
        for answer in &mut self.data.answers {
            let text = self.texts.remove(&answer.label).map(|(text, _)| text);
            answer.text = text.filter(|text| *text != answer.label);
        }
        self.data.follow_same_as();
        self.data.join_unnamed_answers();
        self.settle_visitors();
        self.data.summaries = summaries(&self.data, &self.files);
        Ok(self.data.check_follow_ups()?)
    }

    /// Reports each label that never got its text, and takes its answer away.
    fn check_promises(&mut self, follow_ups: &BTreeSet<String>) {
        let described = self.texts.keys();
        let spelt: BTreeMap<_, _> = described.map(|own| (tidy::answer_key(own), own)).collect();
        let mut broken = HashSet::new();
        for (label, mut error) in std::mem::take(&mut self.promised) {
            let is_asked = self.numbers.contains_key(&label) || follow_ups.contains(&label);
            if is_asked && !self.texts.contains_key(&label) {
                if let Some(other) = spelt.get(&tidy::answer_key(&label)) {
                    error += &format!(". Or is {} meant to be {}?", quoted(&label), quoted(other));
                }
                self.data.problems.all.push(error);
                broken.extend(self.numbers.get(&label).copied());
            }
        }
        for answer in self.data.answer_numbers() {
            answer.take_if(|number| broken.contains(number));
        }
    }

    /// A question is a visitor's only if no other row has those very words.
    fn settle_visitors(&mut self) {
        for question in &self.data.questions {
            self.visitors
                .entry(question.text.clone())
                .and_modify(|count| *count -= 1);
        }
        let own = self.visitors.drain().filter(|&(_, count)| count >= 0);
        self.data.script.visitors = own.map(|(text, _)| text).collect();
    }

    /// Declines every question of a label whose text means "decline".
    fn decline_by_text(&mut self) {
        let (mut declined, mut by_pattern) = (BTreeSet::new(), Vec::new());
        for number in 0..self.data.answers.len() {
            let label = self.data.answers[number].label.clone();
            if let Some((text, _)) = self.texts.get(&label).cloned()
                && self.declines(&text)
            {
                declined.insert(number);
                if !text.eq_ignore_ascii_case(DECLINE_LABEL) {
                    by_pattern.push(quoted(&label));
                }
            }
        }
        for answer in self.data.answer_numbers() {
            answer.take_if(|number| declined.contains(number));
        }
        // A pattern meant for labels may catch a real answer.
        if !by_pattern.is_empty() {
            let labels = listed(by_pattern);
            self.note(format!("--decline matches the text of {labels}"));
        }
    }

    fn note_surprises(&mut self, follow_ups: &BTreeSet<String>) {
        let notes = &mut self.data.notes;
        for (remark, mut labels) in std::mem::take(&mut self.remarks) {
            labels.retain(|label| self.numbers.contains_key(label) || follow_ups.contains(label));
            let what = match remark {
                Remark::Intent if self.texts.is_empty() => {
                    continue;
                }
                Remark::Intent => {
                    labels.retain(|label| !self.texts.contains_key(label));
                    "intents with no response answer with their name"
                }
                Remark::SeveralResponses => "took the first of several responses for",
                Remark::OnlyConditional => {
                    "took a response that is meant for one channel or condition, as there is no other, for"
                }
                Remark::Placeholder => {
                    "visitors will see a placeholder, which nothing fills in, in the response to"
                }
            };
            if !labels.is_empty() {
                notes.push(format!("{what}: {}", listed(labels.iter().map(quoted))));
            }
        }
        for (pattern, _) in self.decline.iter().filter(|(_, matched)| !matched) {
            let pattern = quoted(pattern.pattern());
            notes.push(format!("--decline {pattern} matches no label"));
        }
        notes.extend(self.fold.unknown_folds());
    }
}

fn check_length(place: &Place, what: &str, text: &str) -> Result<()> {
    ensure!(
        text.len() <= MAX_ROW_BYTES,
        "{place}: the {what} is longer than {} MiB, the limit",
        MAX_ROW_BYTES >> 20
    );
    Ok(())
}
