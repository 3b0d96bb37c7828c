//! What the readers and `check` make of the files as they are.

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use hcnn_pipeline::content::check::{Fault, check_all};
use hcnn_pipeline::learn::missing_topics;
use hcnn_pipeline::read::{Answer, Dataset, Split};
use hcnn_pipeline::{Level, Observer, Silent};
use hcnn_project::files;
use hcnn_project::follow::follow;
use hcnn_project::project::Project;
use hcnn_project::publish::read_tests;
use hcnn_project::writes::Write;
use serde::Serialize;
use ts_rs::TS;

use crate::stamp::stamp;
use crate::wording::{for_page, options_in};
use crate::{hours, lock};

/// One question is enough, but the page points out an answer with fewer than this.
const ADVISED_QUESTIONS: usize = 3;

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// No model can be made.
    Error,
    Warning,
    /// The answer has few questions.
    Hint,
}

/// What to show beside a row.
#[derive(Clone, Serialize, TS)]
pub struct Remark {
    pub severity: Severity,
    /// Empty if it is of no one sheet.
    pub file: String,
    line: Option<usize>,
    message: String,
    /// The options for reading that might help.
    options: Vec<String>,
}

impl Remark {
    fn new(severity: Severity, file: &str, line: Option<usize>, message: &str) -> Self {
        let (file, options) = (file.into(), options_in(message));
        Self {
            severity,
            file,
            line,
            message: for_page(message),
            options,
        }
    }

    /// A reader's message starts with its file and line.
    pub fn of_problem(whole: &str, project: &Project) -> Self {
        let mut names = project.sheets().map(|own| files::name(own.0));
        let file = names
            .find(|name| whole.starts_with(name))
            .unwrap_or_default();
        let placed = whole[file.len()..].strip_prefix(':').and_then(|rest| {
            let (place, message) = rest.split_once(": ")?;
            Some((place.split(' ').next()?.parse().ok()?, message))
        });
        let message = placed.map_or(whole, |own| own.1);
        Self::new(Severity::Error, &file, placed.map(|own| own.0), message)
    }
}

#[derive(Default)]
pub struct Reading {
    pub stamp: String,
    /// Without what cannot be read. A manual's passages are among its answers.
    pub data: Dataset,
    pub findings: Vec<Remark>,
    pub notes: Vec<String>,
}

/// Keeps what it is told, in the page's words.
#[derive(Default)]
pub struct Notes(Mutex<Vec<String>>);

impl Notes {
    pub fn into_lines(self) -> Vec<String> {
        std::mem::take(&mut lock(&self.0))
    }
}

impl Observer for Notes {
    fn tell(&self, _: Level, message: &str) {
        lock(&self.0).push(for_page(message));
    }
}

fn present_stamp() -> String {
    let project = Project::load().unwrap_or_default();
    let tests = project.tests.iter().map(|path| &**path);
    stamp(
        (),
        project
            .inputs()
            .chain(tests)
            .chain([Path::new(Project::FILE)]),
    )
}

impl Reading {
    /// First has whatever names an answer follow it, and adds what that rewrites to `writes`.
    pub fn new(writes: &mut Vec<Write>) -> Self {
        let mut reading = Self {
            stamp: present_stamp(),
            ..Self::default()
        };
        match Project::load() {
            Ok(project) if project.is_empty() => {}
            Ok(project) => {
                let is_first = writes.is_empty();
                reading.read(&project, writes);
                if is_first && !writes.is_empty() {
                    return Self::new(writes);
                }
            }
            Err(error) => reading.findings.push(Remark::new(
                Severity::Error,
                "",
                None,
                &format!("{error:#}"),
            )),
        }
        reading
    }

    pub fn is_stale(&self) -> bool {
        self.stamp != present_stamp()
    }

    pub fn is_whole(&self) -> bool {
        self.data.problems.all.is_empty() && !self.data.answers.is_empty()
    }

    /// All that the files hold.
    pub fn whole(&self) -> Result<&Dataset> {
        ensure!(self.is_whole(), "a sheet must be mended first");
        Ok(&self.data)
    }

    fn read(&mut self, project: &Project, writes: &mut Vec<Write>) {
        let notes = Notes::default();
        let (manual, mut data, dev) = project.read_leniently(&notes);
        let mut problems = data.problems.clone();
        match follow(project, &data) {
            Ok(followed) => writes.extend(followed),
            Err(error) => problems.all.push(format!("{error:#}")),
        }
        problems.of_file(read_tests(project, &Silent));
        (self.findings).extend(
            problems
                .all
                .iter()
                .map(|own| Remark::of_problem(own, project)),
        );

        let dev = dev.map(|dev| (dev, Split::Dev));
        let found = check_all(manual.as_deref(), &mut data, dev, ADVISED_QUESTIONS, &notes);
        self.findings.extend(found.into_iter().map(|own| {
            let severity = if own.kind == Fault::FewQuestions {
                Severity::Hint
            } else {
                Severity::Warning
            };
            Remark::new(
                severity,
                &own.place.file,
                Some(own.place.line),
                &own.message,
            )
        }));
        for (place, (path, table)) in project.tables.iter().zip(&data.script.tables).enumerate() {
            if data.script.uses.iter().all(|own| own.1 != place) {
                let message = format!(
                    "visitors cannot ask about these yet, as no column is plainly meant for them. Add a question such as \"Where is {{{}}}?\"",
                    table.name
                );
                self.findings.push(Remark::new(
                    Severity::Warning,
                    &files::name(path),
                    None,
                    &message,
                ));
            }
        }
        // The page shows a note under the sheet that it starts with.
        if let Some(path) = project.data.first().filter(|_| manual.is_none())
            && let Some(advice) = missing_topics(&data)
        {
            notes.tell(Level::Note, &format!("{}: {advice}", files::name(path)));
        }
        for place in hours::unconfirmed(&data) {
            let message = "confirm the opening hours of this answer, so that the kiosk can say whether it is open";
            (self.findings).push(Remark::new(
                Severity::Warning,
                &place.file,
                Some(place.line),
                message,
            ));
        }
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
        (self.data, self.notes) = (data, notes.into_lines());
    }
}
