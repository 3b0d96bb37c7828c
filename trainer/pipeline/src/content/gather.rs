//! Sorts what was read into questions to train on and questions to measure with.

use std::collections::{BTreeMap, HashSet};

use super::check::unknown_id;
use super::{Content, Example, answerable};
use crate::message::counted;
use crate::read::passages::{Passage, refuse};
use crate::read::{Answer, Dataset, Place, Question, Split};
use crate::words::{count_words, phrasing};
use crate::{Level, Observer, Result, require};

/// Labels sort as text, and those that are numbers as numbers.
fn order(label: &str) -> (Option<u64>, &str) {
    (label.parse().ok(), label)
}

impl Content {
    /// The training questions of `data`, with their own answers or with the passages of a `manual`.
    /// The dev questions are those of `dev`, or else those that `data` marks so.
    pub fn new(
        manual: Option<&[Passage]>,
        data: &Dataset,
        dev: Option<&Dataset>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut data = data.clone();
        let passages = manual.unwrap_or_default();
        data.adopt_labels(passages.iter().map(|p| (&*p.id, &*p.text)), observer);
        if let Some(dev) = dev {
            let mut dev = dev.clone();
            dev.adopt_labels(passages.iter().map(|p| (&*p.id, &*p.text)), observer);
            data.questions.retain(Question::is_training);
            data.append(dev, Split::Dev, observer);
        }
        let mut answers = BTreeMap::new();
        for Passage { id, title, text } in passages {
            let answer = Answer {
                label: id.clone(),
                text: Some(text.clone()),
            };
            answers.insert(order(id), (answer, Some(title.clone())));
        }
        for question in data
            .questions
            .iter()
            .filter(|q| q.is_training() && manual.is_none())
        {
            if let Some(answer) = question.answer.map(|answer| &data.answers[answer]) {
                answers
                    .entry(order(&answer.label))
                    .or_insert_with(|| (answer.clone(), None));
            }
        }
        require!(
            !answers.is_empty(),
            Input,
            "there is no training question with an answer; add some, or choose others with --fold"
        );
        let (answers, titles): (_, Vec<_>) = answers.into_values().unzip();
        let mut content = Self {
            answers,
            titles: titles.into_iter().flatten().collect(),
            unlabelled: data.unlabelled.clone(),
            script: data.script.clone(),
            ..Self::default()
        };
        let mut strangers = Vec::new();
        for question in data
            .questions
            .iter()
            .filter(|q| q.split != Some(Split::Test))
        {
            let label = question.answer.map(|answer| &data.answers[answer].label);
            let found = label.map(|label| content.position(label).ok_or(label));
            let text = question.text.clone();
            match found.transpose() {
                Err(label) => strangers.push((question.place.clone(), unknown_id(label, passages))),
                Ok(answer) if question.is_training() => {
                    content.questions.push(Example::question(answer, text))
                }
                Ok(answer) => content.dev.push(Example::question(answer, text)),
            }
        }
        if manual.is_some() {
            refuse(strangers)?;
        } else if let Some((first, _)) = strangers.first() {
            let count = counted(strangers.len(), "dev question");
            let warning =
                format!("left out {count} whose answer no training question has, first at {first}");
            observer.tell(Level::Warning, &warning);
        }
        require!(
            manual.is_some() || content.questions.iter().any(|q| count_words(&q.text) > 0),
            Input,
            "no question has a word in it; check --question-column"
        );
        require!(
            answerable(&content.dev) > 0 || (dev.is_none() && content.dev.is_empty()),
            Input,
            "no dev question has one of the training answers; leave --dev out, or choose --fold train"
        );
        content.drop_seen_dev_questions(observer);
        content.first_questions = vec![String::new(); content.answers.len()];
        let keepers = content
            .questions
            .iter()
            .filter(|own| !data.script.visitors.contains(&own.text));
        for Example { answer, text, .. } in keepers.rev() {
            answer.inspect(|&answer| content.first_questions[answer].clone_from(text));
        }
        content.add_extras(&data);
        content.add_hours();
        content.questions.sort();
        content.dev.sort();
        content.unlabelled.sort();
        Ok(content)
    }

    fn position(&self, label: &str) -> Option<usize> {
        self.answers
            .binary_search_by(|own| order(&own.label).cmp(&order(label)))
            .ok()
    }

    /// Takes in the triggers and the synonyms of `data`.
    fn add_extras(&mut self, data: &Dataset) {
        let own = |answers: &[Answer], answer: Option<usize>| match answer {
            Some(answer) => self.position(&answers[answer].label).map(Some),
            None => Some(None),
        };
        let triggers = data
            .triggers
            .iter()
            .filter_map(|t| Some(Example::question(own(&data.answers, t.answer)?, &t.phrase)));
        let mut triggers: Vec<_> = triggers.collect();
        triggers.sort();
        self.triggers = triggers;
        self.synonyms.clone_from(&data.synonyms);
        self.synonyms.sort();
    }

    /// Its questions, as if read from a file called `name`. It keeps no lines, so they are numbered.
    pub fn to_dataset(&self, name: &str) -> Dataset {
        let splits = self
            .questions
            .iter()
            .map(|q| (q, None))
            .chain(self.dev.iter().map(|q| (q, Some(Split::Dev))));
        let questions = splits
            .zip(1..)
            .map(|((Example { answer, text, .. }, split), line)| Question {
                text: text.clone(),
                answer: *answer,
                split,
                kind: None,
                place: Place::new(name, line),
            });
        let mut data = Dataset::default();
        data.answers.clone_from(&self.answers);
        data.questions.extend(questions);
        data
    }

    /// Gives `data` all that it learnt from besides the questions.
    pub fn lend_extras(&self, data: &mut Dataset) {
        let suggested = Self {
            answers: self.answers.clone(),
            questions: self.suggested.clone(),
            ..Self::default()
        };
        data.suggested =
            (!self.suggested.is_empty()).then(|| Box::new(suggested.to_dataset("suggestions")));
        data.unlabelled.clone_from(&self.unlabelled);
        data.synonyms.clone_from(&self.synonyms);
        data.script.clone_from(&self.script);
    }

    /// Whether the two train on the same texts.
    pub fn has_questions_of(&self, other: &Self) -> bool {
        let [own, others] = [self, other]
            .map(|content| HashSet::<_>::from_iter(content.questions.iter().map(|q| &q.text)));
        own == others
    }

    /// A dev question that is also trained on would flatter the model.
    fn drop_seen_dev_questions(&mut self, observer: &dyn Observer) {
        let seen: HashSet<_> = self.questions.iter().map(|q| phrasing(&q.text)).collect();
        let repeats = self
            .dev
            .extract_if(.., |q| seen.contains(&phrasing(&q.text)));
        if let count @ 1.. = repeats.count() {
            let count = counted(count, "dev question");
            observer.tell(
                Level::Note,
                &format!("left out {count} that the training questions repeat"),
            );
        }
    }
}
