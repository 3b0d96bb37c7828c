//! What the page asks for every second: the state of the folder, and of the work on it.

use std::path::PathBuf;

use hcnn_pipeline::read::Place;
use hcnn_project::project::Project;
use hcnn_project::publish::versions::{MODEL, Versions, published};
use hcnn_project::roles::Role;
use hcnn_project::{files, firmware, review, teacher};
use serde::Serialize;
use ts_rs::TS;

use crate::building::DraftStatus;
use crate::folder::is_open_elsewhere;
use crate::history::Step;
use crate::job::JobStatus;
use crate::reading::{Reading, Remark, Severity};
use crate::stamp::stamp;
use crate::{Workbench, adding, lock};

#[derive(Serialize, TS)]
pub struct Overview {
    /// Changes with any file of the project.
    stamp: String,
    folder: String,
    /// The files that a folder with no sheets yet may have been made for.
    found: Option<Vec<String>>,
    sheets: Vec<Listed>,
    errors: Vec<Remark>,
    notes: Vec<String>,
    is_readable: bool,
    questions: usize,
    answers: usize,
    /// Their codes, the sheet's own first.
    languages: Vec<String>,
    /// Those of `trainer.toml`, by table and key.
    #[ts(type = "Record<string, Record<string, unknown> | undefined> | null")]
    settings: serde_json::Value,
    /// The usual ones, if this trainer can run any.
    teachers: Option<[(&'static str, &'static str); 2]>,
    draft: DraftStatus,
    jobs: Vec<JobStatus>,
    version: Option<u32>,
    undo: Option<Step>,
    redo: Option<Step>,
}

#[derive(Serialize, TS)]
struct Listed {
    name: String,
    role: Role,
    findings: usize,
    /// Whether a spreadsheet program has it open.
    is_open: bool,
}

/// An answer, or a directory's row, for the keeper to choose.
#[derive(Serialize, TS)]
pub struct Topic {
    /// The answer's label, or the row's id.
    label: String,
    /// The answer's first question in the keeper's words, or the row's name.
    question: String,
    text: String,
    place: Option<Place>,
    /// The file that has the row.
    directory: Option<String>,
}

impl Reading {
    /// Changes with any file that the page shows anything of.
    pub fn folder_stamp(&self) -> String {
        // A log is never edited, and there may be many.
        let sized = |path: PathBuf| (path.metadata().map_or(0, |own| own.len()), path);
        let logs = Vec::from_iter(review::log_paths().into_iter().map(sized));
        let dated = |path: PathBuf| {
            (
                path.metadata().and_then(|own| own.modified()).ok(),
                sized(path),
            )
        };
        let firmware = Vec::from_iter(firmware::paths().into_iter().map(dated));
        stamp(
            (&self.stamp, logs, firmware),
            [MODEL, review::REVIEWED, Versions::INDEX],
        )
    }
}

impl Workbench {
    pub fn overview(&self) -> Overview {
        // Read first: whatever a finished job has made is then in the rest.
        let jobs = Vec::from_iter(lock(&self.jobs).iter().map(|job| job.status()));
        let (folder, loaded) = (self.folder(), Project::load());
        let (reading, [undo, redo]) = (&folder.reading, folder.history.next());
        let is_new = loaded
            .as_ref()
            .is_ok_and(|own| own.sheets().next().is_none());
        let project = loaded.unwrap_or_default();
        let listed = project.sheets().map(|(path, role)| {
            let name = files::name(path);
            let own = reading.findings.iter().filter(|own| own.file == name);
            let findings = own.filter(|own| own.severity != Severity::Hint).count();
            Listed {
                name,
                role,
                findings,
                is_open: is_open_elsewhere(path),
            }
        });
        let errors = reading
            .findings
            .iter()
            .filter(|own| own.severity == Severity::Error);
        let (versions, script) = (Versions::read().unwrap_or_default(), &reading.data.script);
        let others = script.languages.iter().skip(1).cloned();
        Overview {
            stamp: reading.folder_stamp(),
            folder: files::name(&std::env::current_dir().unwrap_or_default()),
            found: is_new.then(adding::sheets_in_folder),
            sheets: listed.collect(),
            errors: errors.cloned().collect(),
            notes: reading.notes.clone(),
            is_readable: reading.is_whole(),
            questions: reading.data.questions.len(),
            answers: reading.data.answers.len(),
            languages: std::iter::once(script.own_language().into())
                .chain(others)
                .collect(),
            settings: Project::as_json(),
            teachers: cfg!(feature = "teacher").then_some(teacher::USUAL),
            draft: self.draft_status(&project),
            jobs,
            version: published()
                .ok()
                .flatten()
                .and_then(|blob| Some(versions.of(&blob)?.number)),
            undo,
            redo,
        }
    }

    pub fn topics(&self) -> Vec<Topic> {
        let (reading, project) = (self.reading(), Project::load().unwrap_or_default());
        let (data, mut firsts) = (&reading.data, vec![None; reading.data.answers.len()]);
        for question in data
            .questions
            .iter()
            .rev()
            .filter(|own| !data.script.visitors.contains(&own.text))
        {
            question
                .answer
                .inspect(|&answer| firsts[answer] = Some(question));
        }
        let answers = data
            .answers
            .iter()
            .zip(firsts)
            .map(|(answer, first)| Topic {
                label: answer.label.clone(),
                question: first.map_or(String::new(), |own| own.text.clone()),
                text: answer.shown().into(),
                place: (first.map(|own| own.place.clone())).filter(|own| !own.is_default()),
                directory: None,
            });
        let rows = project
            .tables
            .iter()
            .zip(&data.script.tables)
            .flat_map(|(path, table)| {
                let name = table.column("name").unwrap_or(0);
                table.ids().zip(&table.rows).map(move |(id, cells)| {
                    let others = cells
                        .iter()
                        .filter(|own| !["", id, &cells[name]].contains(&own.as_str()));
                    Topic {
                        label: id.into(),
                        question: cells[name].clone(),
                        text: Vec::from_iter(others.cloned()).join(" · "),
                        place: None,
                        directory: Some(files::name(path)),
                    }
                })
            });
        answers.chain(rows).collect()
    }
}
