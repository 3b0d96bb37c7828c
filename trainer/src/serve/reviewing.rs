//! Shows the logged misses, and writes the keeper's decisions into the sheets.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hcnn_pipeline::Silent;
use hcnn_pipeline::edit::{Addition, Sheet, Target, side_sheet};
use hcnn_pipeline::message::{quoted, shortened};
use hcnn_pipeline::read::{Answer, Dataset, Source};
use hcnn_pipeline::review::{Review, for_sheet};
use hcnn_pipeline::words::phrasing;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::Workbench;
use super::building::Asked;
use super::folder::unused;
use super::history::Write;
use super::settings::Settings;
use super::sheets::Role;
use crate::files;
use crate::project::Project;
use crate::publish::versions::published;
use crate::review::{LOGS, REVIEWED, kept_logs, log_paths, reviewed};

/// The page shows the commonest. The rest move up as those are dealt with.
const SHOWN_GROUPS: usize = 200;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Decision {
    Answer { answer: String, row: Option<String> },
    New { text: String },
    Decline,
    SetAside,
}

#[derive(Deserialize)]
pub(super) struct Settlement {
    /// Each question, and its language.
    questions: Vec<(String, Option<String>)>,
    #[serde(flatten)]
    decision: Decision,
}

impl Workbench {
    pub(super) fn review(&self) -> Result<Json> {
        let ((records, faults), reading) = (kept_logs(&Silent), self.reading());
        let blob = self
            .built()
            .map(|own| own.draft.blob.clone())
            .or(published()?);
        let reviewed = reviewed(files::read_if_any(REVIEWED.as_ref())?.as_deref())?;
        let mut review = Review::new(&records, reading.data.as_ref(), blob.as_deref(), &reviewed)?;
        let pending = review.groups.len();
        review.groups.truncate(SHOWN_GROUPS);
        let logs = Vec::from_iter(log_paths().iter().map(|path| files::name(path)));
        Ok(json!({ "review": review, "pending": pending, "logs": logs, "faults": faults }))
    }

    /// Gives the name of the sheet that the questions went into, if any.
    pub(super) fn settle(&self, settlement: &Settlement) -> Result<Option<String>> {
        let (mut history, project, reading) = (self.history(), Project::load()?, self.reading());
        let (first, _) = settlement
            .questions
            .first()
            .context("choose a question first")?;
        let (mut writes, mut sheet) = (Vec::new(), None);
        if !matches!(settlement.decision, Decision::SetAside) {
            let data = reading
                .data
                .as_ref()
                .context("mend the sheet's error first")?;
            let addition = addition(settlement, data)?;
            let (path, added) = add(&addition, Role::Questions, data, &project)?;
            (writes, sheet) = (added, Some(files::name(&path)));
        }
        let records = kept_logs(&Silent).0;
        if !records.is_empty() {
            writes.push(Write::of(REVIEWED.as_ref(), |old| {
                let mut reviewed = reviewed(old)?;
                reviewed.add(settlement.questions.iter().map(|own| &*own.0), &records);
                Ok(serde_json::to_vec(&reviewed)?)
            })?);
        }
        let verb = if sheet.is_some() { "add" } else { "set aside" };
        history.write(&format!("{verb} {}", quoted(first)), writes)?;
        Ok(sheet)
    }

    /// Makes a test of the draft's reply to a question, and gives the name of its sheet.
    pub(super) fn add_test(&self, asked: &Asked) -> Result<String> {
        let (mut history, project, reading) = (self.history(), Project::load()?, self.reading());
        let data = reading
            .data
            .as_ref()
            .context("mend the sheet's error first")?;
        let alone = Asked {
            question: asked.question.clone(),
            before: Vec::new(),
        };
        let ((reply, _), (own, _)) = (self.reply(asked)?, self.reply(&alone)?);
        ensure!(
            (&reply.answer, &reply.row) == (&own.answer, &own.row),
            "this reply depends on the question before it; start again, and ask it by itself"
        );
        let target = match &reply.answer {
            Some(label) => Target::Expected(answer(label, data)?, reply.row),
            None => Target::Decline,
        };
        let questions = vec![(for_sheet(&asked.question, None, data), None)];
        let (path, writes) = add(&Addition { questions, target }, Role::Tests, data, &project)?;
        history.write(&format!("add the test {}", quoted(&asked.question)), writes)?;
        Ok(files::name(&path))
    }

    /// Gives the name that the log is kept under. One that is kept already is not kept twice.
    pub(super) fn keep_log(&self, name: &Path, bytes: &[u8]) -> Result<String> {
        let mut history = self.history();
        let is_same = |path: &PathBuf| std::fs::read(path).is_ok_and(|own| own == bytes);
        let path = log_paths().into_iter().find(is_same);
        let path = path.unwrap_or_else(|| unused(&Path::new(LOGS).join(name)));
        let (name, write) = (files::name(&path), Write::of(&path, |_| Ok(bytes.into()))?);
        history
            .write(&format!("add {name}"), vec![write])
            .map(|()| name)
    }

    pub(super) fn forget_log(&self, name: &str) -> Result<()> {
        let mut history = self.history();
        let path = log_paths()
            .into_iter()
            .find(|path| files::name(path) == name);
        let mut write = Write::of(&path.context("that log is gone")?, |_| Ok(Vec::new()))?;
        write.after = None;
        history.write(&format!("delete {name}"), vec![write])
    }
}

fn answer(label: &str, data: &Dataset) -> Result<Answer> {
    let found = data.answers.iter().find(|own| own.label == label).cloned();
    found.with_context(|| format!("no sheet has the answer {} now", quoted(label)))
}

fn addition(settlement: &Settlement, data: &Dataset) -> Result<Addition> {
    let (target, about) = match &settlement.decision {
        Decision::Answer { answer: label, row } => (
            Target::Answer(answer(label, data)?),
            Some((&**label, row.as_deref())),
        ),
        Decision::New { text } => (Target::New(text.clone()), None),
        Decision::Decline | Decision::SetAside => (Target::Decline, None),
    };
    let (mut questions, mut listed) = (Vec::<(String, _)>::new(), None);
    for (question, language) in &settlement.questions {
        let question = for_sheet(question, about, data);
        let is_same = |text: &str| phrasing(text) == phrasing(&question);
        match data.questions.iter().find(|own| is_same(&own.text)) {
            Some(own) => listed = Some(own),
            None if questions.iter().any(|own| is_same(&own.0)) => {}
            None => questions.push((question, language.clone())),
        }
    }
    let label = |own: Option<usize>| own.map(|answer| &*data.answers[answer].label);
    let is_new = matches!(target, Target::New(_));
    if let Some(own) = listed.filter(|own| {
        questions.is_empty() && (is_new || label(own.answer) != about.map(|own| own.0))
    }) {
        bail!(
            "\"{}\" is a question at {} already; change it there",
            shortened(&own.text),
            own.place
        );
    }
    Ok(Addition { questions, target })
}

/// The sheet of `role` that `addition` goes into, and the writes that put it there. That is the sheet
/// that has its answer, or else the first that can be edited, or else a new one.
fn add(
    addition: &Addition,
    role: Role,
    data: &Dataset,
    project: &Project,
) -> Result<(PathBuf, Vec<Write>)> {
    let paths = if role == Role::Tests {
        &project.tests
    } else {
        &project.data
    };
    let open = |path: &Path, bytes: &[u8]| -> Result<Sheet> {
        let sheet = role.open(&Source::new(&files::name(path), bytes)?, project)?;
        sheet.context("the sheet cannot be edited")
    };
    let editable = paths
        .iter()
        .filter(|path| files::check_inside(path).is_ok())
        .filter_map(|path| {
            let sheet = open(path, &std::fs::read(path).ok()?).ok()?;
            Some((path, sheet.suits(&addition.target)?))
        });
    let best = editable
        .min_by_key(|(_, has_answer)| !has_answer)
        .map(|own| own.0.clone());
    let (path, is_listed) = match best {
        Some(path) => (path, true),
        None if role == Role::Tests => (unused("tests.csv".as_ref()), false),
        None => (unused("additions.csv".as_ref()), false),
    };
    let mut writes = vec![Write::of(&path, |old| {
        let empty = || side_sheet(&role.options(project), role == Role::Tests);
        let old = old.map_or_else(empty, |old| Ok(old.into()))?;
        Ok(open(&path, &old)?.with(addition, data)?)
    })?];
    if !is_listed {
        writes.push(Settings::listing(role, &path, None)?);
    }
    Ok((path, writes))
}
