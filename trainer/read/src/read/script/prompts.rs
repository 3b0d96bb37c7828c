//! Turns QnA Maker's prompts into choices, and its context-only answers into follow-ups.

use std::collections::{HashMap, HashSet};

use super::{FollowUp, Wording};
use crate::message::{counted, quoted};
use crate::read::json::{Json, JsonFile};
use crate::read::{Dataset, Source, tidy};

/// A button under an answer.
pub(crate) struct Prompt {
    /// The number of the answer that it leads to, or `?` and one of its questions.
    pub target: String,
    pub text: String,
    pub is_context_only: bool,
    /// Where it was read.
    pub cell: String,
}

impl Prompt {
    pub(super) fn from_json(json: &str, cell: &str) -> Option<Vec<Self>> {
        let (file, source) = (JsonFile::new(json.into()), Source::of("", Vec::new()));
        let mut prompts = file.roots(&source).next()?.ok()?.items()?;
        prompts.sort_by_key(|own| own.text_at("displayOrder")?.parse::<i64>().ok());
        let prompt = |prompt: Json<'_>| {
            Some(Self {
                target: prompt.text_at("qnaId")?,
                text: tidy::line(&prompt.first("displayText")?.text()?),
                is_context_only: false,
                cell: cell.into(),
            })
        };
        prompts.into_iter().map(prompt).collect()
    }

    /// Reads `[Yes](#2)` or ``[Yes](#?a question) `context-only` ``.
    pub(crate) fn from_link(item: &str, cell: String) -> Option<Self> {
        let (text, rest) = item.trim().strip_prefix('[')?.split_once("](")?;
        let (target, after) = rest.rsplit_once(')')?;
        Some(Self {
            target: target
                .rsplit_once('#')
                .map_or(target, |own| own.1)
                .trim()
                .into(),
            text: tidy::line(text),
            is_context_only: after.contains("context-only"),
            cell,
        })
    }
}

/// The prompts of one file, whose numbers mean nothing in another.
#[derive(Default)]
pub(crate) struct Prompts {
    /// Each number's label.
    pub labels: HashMap<String, String>,
    /// Each prompt, after the label of the answer that shows it.
    pub shown: Vec<(String, Prompt)>,
    pub context_only: HashSet<String>,
}

impl Prompts {
    /// Moves them into the script of `data`.
    pub(crate) fn resolve(mut self, data: &mut Dataset) {
        if self.shown.is_empty() && self.context_only.is_empty() {
            return;
        }
        // A link may spell its question with hyphens.
        let key = |question: &str| format!("?{}", tidy::column_key(question));
        for question in &data.questions {
            if let Some(answer) = question.answer {
                let label = data.answers[answer].label.clone();
                self.labels.entry(key(&question.text)).or_insert(label);
            }
        }
        let (script, mut parents) = (&mut data.script, HashMap::<_, Vec<_>>::new());
        let language = script.own_language().to_owned();
        let wording = |label: &str, text: &str| Wording {
            label: label.into(),
            language: language.clone(),
            text: text.into(),
        };
        for (from, prompt) in self.shown {
            let to = self.labels.get(&prompt.target);
            let Some(to) = to.or(self.labels.get(&key(&prompt.target))) else {
                let (cell, target) = (&prompt.cell, quoted(&prompt.target));
                data.notes.push(format!(
                    "{cell} leads to {target}, which this file does not have, so it is left out"
                ));
                continue;
            };
            if prompt.is_context_only {
                self.context_only.insert(to.clone());
            }
            let choice = (from.clone(), to.clone());
            if !script.choices.contains(&choice) {
                script.choices.push(choice);
                script.buttons.push(wording(to, &prompt.text));
                script.follow_ups.push(FollowUp {
                    question: wording(to, &prompt.text),
                    after: vec![from.clone()],
                });
                parents.entry(to.clone()).or_default().push(from);
            }
        }
        let label = |answer: Option<usize>| Some(&data.answers[answer?].label);
        let moved = (data.questions).extract_if(.., |q| {
            label(q.answer).is_some_and(|own| self.context_only.contains(own))
        });
        let mut unreached = Vec::new();
        for question in moved {
            match label(question.answer).and_then(|own| parents.get_key_value(own)) {
                Some((label, after)) => script.follow_ups.push(FollowUp {
                    question: wording(label, &question.text),
                    after: after.clone(),
                }),
                None => unreached.push(question.place),
            }
        }
        if let Some(first) = unreached.first() {
            let count = counted(unreached.len(), "context-only question");
            (data.notes).push(format!("{first}: left out {count} that no prompt leads to"));
        }
    }
}
