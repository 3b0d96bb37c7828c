//! What the page asks for every second: the state of the folder, and of the work on it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use hcnn_pipeline::content::check::{DEFAULT_MIN_QUESTIONS, Fault, check_all};
use hcnn_pipeline::read::{Answer, Dataset, Split};
use hcnn_pipeline::{Level, Observer, Silent};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::folder::{is_open_elsewhere, stamp};
use super::sheets::sheets;
use super::{Workbench, adding, lock};
use crate::project::Project;
use crate::publish::read_tests;
use crate::publish::versions::{MODEL, Versions, published};
use crate::{files, review, teacher};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Severity {
    /// No model can be made.
    Error,
    Warning,
    /// The answer has few questions.
    Hint,
}

/// What to show beside a row.
#[derive(Clone, Serialize)]
pub(super) struct Remark {
    pub severity: Severity,
    /// Empty if it is of no one sheet.
    pub file: String,
    line: Option<usize>,
    message: String,
}

impl Remark {
    /// A reader's message starts with its file and line.
    fn of_error(error: &anyhow::Error, project: &Project) -> Self {
        let whole = format!("{error:#}");
        let mut names = sheets(project)
            .into_iter()
            .map(|(path, _)| files::name(path));
        let file = names
            .find(|name| whole.starts_with(name))
            .unwrap_or_default();
        let placed = whole[file.len()..].strip_prefix(':').and_then(|rest| {
            let (place, message) = rest.split_once(": ")?;
            Some((place.split(' ').next()?.parse().ok()?, message))
        });
        Self {
            severity: Severity::Error,
            line: placed.map(|own| own.0),
            message: placed.map_or(&*whole, |own| own.1).into(),
            file,
        }
    }
}

/// What the readers and `check` make of the files as they are.
#[derive(Default)]
pub(super) struct Reading {
    stamp: String,
    /// `None` if they cannot be read. A manual's passages are among its answers.
    pub data: Option<Dataset>,
    pub findings: Vec<Remark>,
    notes: Vec<String>,
}

/// Keeps what it is told.
#[derive(Default)]
pub(super) struct Notes(Mutex<Vec<String>>);

impl Notes {
    pub(super) fn into_lines(self) -> Vec<String> {
        std::mem::take(&mut lock(&self.0))
    }
}

impl Observer for Notes {
    fn tell(&self, _: Level, message: &str) {
        lock(&self.0).push(message.into());
    }
}

impl Reading {
    fn new(stamp: String, project: &Result<Project>) -> Self {
        let mut reading = Self {
            stamp,
            ..Self::default()
        };
        match project {
            Ok(project) if project.is_empty() => {}
            Ok(project) => {
                let errors = [
                    reading.read(project).err(),
                    read_tests(project, &Silent).err(),
                ];
                let errors = errors
                    .iter()
                    .flatten()
                    .map(|own| Remark::of_error(own, project));
                reading.findings.splice(..0, errors);
            }
            Err(error) => reading
                .findings
                .push(Remark::of_error(error, &Project::default())),
        }
        reading
    }

    fn read(&mut self, project: &Project) -> Result<()> {
        let notes = Notes::default();
        let (manual, mut data, dev) = project.read_all(&notes)?;
        let (dev, version) = (dev.map(|dev| (dev, Split::Dev)), project.fit.format_version);
        let found = check_all(
            manual.as_deref(),
            &mut data,
            dev,
            version,
            DEFAULT_MIN_QUESTIONS,
            &notes,
        );
        self.findings.extend(found.into_iter().map(|own| Remark {
            severity: match own.kind {
                Fault::FewQuestions => Severity::Hint,
                _ => Severity::Warning,
            },
            file: own.place.file,
            line: Some(own.place.line),
            message: own.message,
        }));
        for passage in manual.into_iter().flatten() {
            let answer = Answer {
                label: passage.id,
                text: Some(passage.text),
            };
            match data
                .answers
                .iter_mut()
                .find(|own| own.label == answer.label)
            {
                Some(own) => *own = answer,
                None => data.answers.push(answer),
            }
        }
        (self.data, self.notes) = (Some(data), notes.into_lines());
        Ok(())
    }
}

impl Workbench {
    pub(super) fn reading(&self) -> Arc<Reading> {
        let project = Project::load();
        let named = project
            .iter()
            .flat_map(|own| own.inputs().chain(own.tests.iter().map(|path| &**path)));
        let mut reading = lock(&self.reading);
        let stamp = stamp((), named.chain([Path::new(Project::FILE)]));
        let fresh = reading.take().filter(|own| own.stamp == stamp);
        reading
            .insert(fresh.unwrap_or_else(|| Arc::new(Reading::new(stamp, &project))))
            .clone()
    }

    pub(super) fn overview(&self) -> Json {
        let (reading, loaded) = (self.reading(), Project::load());
        let is_new = loaded.as_ref().is_ok_and(Project::is_empty);
        let project = loaded.unwrap_or_default();
        let count = |file: Option<&str>, severity| {
            let own = reading
                .findings
                .iter()
                .filter(|own| file.is_none_or(|file| own.file == file));
            own.filter(|own| own.severity == severity).count()
        };
        let listed = sheets(&project).into_iter().map(|(path, role)| {
            let name = files::name(path);
            let findings = count(Some(&name), Severity::Error) + count(Some(&name), Severity::Warning);
            json!({ "name": name, "role": role, "findings": findings, "is_open": is_open_elsewhere(path) })
        });
        let errors = reading
            .findings
            .iter()
            .filter(|own| own.severity == Severity::Error);
        let (versions, [undo, redo]) =
            (Versions::read().unwrap_or_default(), self.history().next());
        let blob = published().ok().flatten();
        let version = blob.and_then(|blob| Some(versions.of(&blob)?.number));
        let folder = std::env::current_dir().unwrap_or_default();
        // A log is never edited, and there may be many.
        let sized = |path: PathBuf| (path.metadata().map_or(0, |own| own.len()), path);
        let logs = Vec::from_iter(review::log_paths().into_iter().map(sized));
        // Read first: whatever a finished job has made is then in the rest.
        let jobs = Vec::from_iter(lock(&self.jobs).iter().map(|job| job.status()));
        json!({
            "stamp": stamp((&reading.stamp, version, logs), [MODEL, review::REVIEWED]),
            "folder": files::name(&folder),
            "is_new": is_new,
            "found": if is_new { adding::sheets_in_folder() } else { Vec::new() },
            "sheets": Vec::from_iter(listed),
            "errors": Vec::from_iter(errors),
            "notes": reading.notes,
            "is_readable": reading.data.is_some(),
            "questions": reading.data.as_ref().map_or(0, |own| own.questions.len()),
            "answers": reading.data.as_ref().map_or(0, |own| own.answers.len()),
            "thin": count(None, Severity::Hint),
            "languages": reading.data.as_ref().map_or(&[][..], |own| &own.script.languages),
            "settings": Project::as_json(),
            "teacher": cfg!(feature = "teacher").then_some(teacher::USUAL),
            "draft": self.draft_status(&project),
            "jobs": jobs,
            "version": version,
            "undo": undo,
            "redo": redo,
        })
    }

    /// Each answer, with its first question, for the keeper to choose from.
    pub(super) fn answers(&self) -> Vec<Json> {
        let reading = self.reading();
        let Some(data) = &reading.data else {
            return Vec::new();
        };
        let mut firsts = vec![None; data.answers.len()];
        for question in data.questions.iter().rev() {
            question
                .answer
                .inspect(|&answer| firsts[answer] = Some(question));
        }
        let described = data.answers.iter().zip(firsts).map(|(answer, first)| {
            json!({
                "label": answer.label,
                "text": answer.shown(),
                "question": first.map_or("", |own| &own.text),
                "place": first.map(|own| &own.place),
            })
        });
        described.collect()
    }
}
