//! Shows the logged misses, and writes the keeper's decisions into the sheets.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hcnn_pipeline::Silent;
use hcnn_pipeline::edit::{Addition, Asked, Sheet, Target, side_sheet};
use hcnn_pipeline::message::{counted, quoted};
use hcnn_pipeline::read::{Answer, Dataset, Question, ReadOptions, Source};
use hcnn_pipeline::review::{Review, for_sheet};
use hcnn_pipeline::words::phrasing;
use hcnn_project::files;
use hcnn_project::project::Project;
use hcnn_project::publish::read_tests;
use hcnn_project::publish::versions::Versions;
use hcnn_project::review::{LOGS, REVIEWED, kept_logs, log_paths, reviewed};
use hcnn_project::roles::Role;
use hcnn_project::settings::Settings;
use hcnn_project::writes::Write;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::building::Turn;
use crate::folder::{Done, Folder, unused};
use crate::reading::Notes;
use crate::sheets::find;
use crate::wording::for_page;
use crate::{Workbench, lock};

/// The page shows the commonest. The rest move up as those are dealt with.
const SHOWN_GROUPS: usize = 200;
const SHOWN_WORDINGS: usize = 20;

#[derive(Clone, Default, Serialize, TS)]
pub struct Misses {
    review: Review,
    /// How many groups there are in all.
    pending: usize,
    logs: Vec<String>,
    /// What could not be read of those.
    faults: Vec<String>,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Decision {
    Answer {
        answer: String,
        row: Option<String>,
    },
    /// The keeper's own question and its text, by language.
    New {
        texts: BTreeMap<String, [String; 2]>,
    },
    /// They ask about a directory's row, by another name.
    Alias {
        directory: String,
        row: String,
        alias: String,
    },
    Decline,
    SetAside,
}

#[derive(Deserialize, TS)]
pub struct Settlement {
    questions: Vec<Asked>,
    decision: Decision,
}

impl Workbench {
    pub fn review(&self) -> Result<Misses> {
        let (reading, built, mut last) = (self.reading(), self.built(), lock(&self.misses));
        let stamp = format!("{} {}", reading.folder_stamp(), built.is_some());
        if last.0 != stamp {
            let (notes, earlier) = (Notes::default(), Versions::read()?.models());
            let (records, faults) = kept_logs(&notes);
            let blob = built
                .as_ref()
                .map(|own| &own.draft.blob)
                .or(earlier.first());
            let reviewed = reviewed(files::read_if_any(REVIEWED.as_ref())?.as_deref())?;
            let mut review = Review::new(
                &records,
                reading.whole().ok(),
                blob.map(Vec::as_slice),
                &earlier,
                &reviewed,
            )?;
            let pending = review.groups.len();
            review.groups.truncate(SHOWN_GROUPS);
            review.given.truncate(SHOWN_GROUPS);
            for given in &mut review.given {
                given.wordings.truncate(SHOWN_WORDINGS);
            }
            let logs = log_paths().iter().map(|path| files::name(path)).collect();
            let faults = faults
                .iter()
                .map(|own| for_page(own))
                .chain(notes.into_lines())
                .collect();
            *last = (
                stamp,
                Misses {
                    review,
                    pending,
                    logs,
                    faults,
                },
            );
        }
        Ok(last.1.clone())
    }

    /// Makes a test of the draft's reply to a question.
    pub fn add_test(&self, turn: &Turn) -> Result<Done> {
        let (mut folder, project) = (self.folder(), Project::load()?);
        let alone = Turn {
            question: turn.question.clone(),
            before: Vec::new(),
        };
        let ((reply, _), (own, _), reading) = (
            self.reply(turn)?,
            self.reply(&alone)?,
            folder.reading.clone(),
        );
        ensure!(
            (&reply.answer, &reply.row) == (&own.answer, &own.row),
            "this reply depends on the question before it; start again, and ask it by itself"
        );
        let data = reading.whole()?;
        let question = for_sheet(&turn.question, None, data);
        let tests = read_tests(&project, &Silent)
            .ok()
            .flatten()
            .unwrap_or_default();
        if let Some(own) = tests
            .questions
            .iter()
            .find(|own| phrasing(&own.text) == phrasing(&question))
        {
            return Ok(Done::saying(for_page(&format!(
                "that is a test already, in {}",
                own.place
            ))));
        }
        let target = match &reply.answer {
            Some(label) => Target::Expected(answer(label, data)?, reply.row),
            None => Target::Decline,
        };
        let questions = vec![Asked {
            question,
            language: String::new(),
        }];
        let (path, writes) = add(
            &Addition {
                questions,
                target,
                are_tests: true,
            },
            data,
            &project,
        )?;
        folder.step(
            "add a test",
            format!("added a test to {}", files::name(&path)),
            writes,
        )
    }

    /// This cannot be undone, as no copy may stay.
    pub fn forget_log(&self, name: &str) -> Result<Done> {
        let path = log_paths()
            .into_iter()
            .find(|path| files::name(path) == name);
        std::fs::remove_file(path.context("that log is gone")?)
            .with_context(|| format!("cannot delete {name}"))?;
        *lock(&self.misses) = Default::default();
        Ok(Done::saying(format!("deleted {name}")))
    }
}

/// Keeps a log, outside the history, unless it is kept already. Gives what to tell the keeper.
pub fn keep_log(name: &Path, bytes: &[u8]) -> Result<String> {
    let is_same = |path: &PathBuf| std::fs::read(path).is_ok_and(|own| own == bytes);
    if let Some(path) = log_paths().into_iter().find(is_same) {
        return Ok(format!(
            "that log is here already, as {}",
            files::name(&path)
        ));
    }
    let path = unused(&Path::new(LOGS).join(name));
    Write::of(&path, |_| Ok(bytes.into()))?.perform()?;
    Ok(format!("added {}", files::name(&path)))
}

impl Folder {
    /// No step is named by a visitor's words, as the history outlasts the log.
    pub fn settle(
        &mut self,
        Settlement {
            questions,
            decision,
        }: &Settlement,
    ) -> Result<Done> {
        let (project, reading) = (Project::load()?, self.reading.clone());
        let (message, mut writes) = match decision {
            Decision::SetAside => (
                format!("set {} aside", counted(questions.len(), "question")),
                Vec::new(),
            ),
            Decision::Alias {
                directory,
                row,
                alias,
            } => {
                let write = Write::of(&find(&project, directory)?.0, |old| {
                    let sheet = Role::Table.open(
                        &Source::new(directory, old.unwrap_or_default())?,
                        &project.read,
                    )?;
                    Ok(sheet
                        .context("that file is never rewritten; edit a CSV copy of it")?
                        .with_alias(row, alias)?)
                })?;
                (
                    format!("added the name {} to {directory}", quoted(alias)),
                    vec![write],
                )
            }
            _ => {
                let addition = addition(questions, decision, reading.whole()?)?;
                let (path, writes) = add(&addition, reading.whole()?, &project)?;
                let what = match (
                    &addition.target,
                    counted(addition.questions.len(), "question"),
                ) {
                    (Target::New(_), _) => "the answer".into(),
                    (Target::Decline, count) => format!("{count} to decline"),
                    (_, count) => count,
                };
                (format!("added {what} to {}", files::name(&path)), writes)
            }
        };
        let records = kept_logs(&Silent).0;
        if !records.is_empty() {
            writes.push(Write::of(REVIEWED.as_ref(), |old| {
                let mut reviewed = reviewed(old)?;
                reviewed.add(questions.iter().map(|own| &*own.question), &records);
                Ok(serde_json::to_vec(&reviewed)?)
            })?);
        }
        self.step("settle a question", message, writes)
    }
}

fn answer(label: &str, data: &Dataset) -> Result<Answer> {
    let found = data.answers.iter().find(|own| own.label == label).cloned();
    found.with_context(|| format!("no sheet has the answer {} now", quoted(label)))
}

/// Those of the `asked` that no sheet has yet. One that a sheet gives another answer is refused.
fn addition(asked: &[Asked], decision: &Decision, data: &Dataset) -> Result<Addition> {
    let (mut written, mut about) = (Vec::new(), None);
    let target = match decision {
        Decision::Answer { answer: label, row } => {
            about = Some((&**label, row.as_deref()));
            Target::Answer(answer(label, data)?)
        }
        Decision::New { texts } => {
            written.extend(
                texts
                    .values()
                    .filter(|own| !own[0].trim().is_empty())
                    .map(|own| phrasing(&own[0])),
            );
            Target::New(texts.clone())
        }
        _ => Target::Decline,
    };
    let listed: HashMap<_, _> = data
        .questions
        .iter()
        .map(|own| (phrasing(&own.text), own))
        .collect();
    let mut clash = written.iter().find_map(|key| listed.get(key));
    let (mut questions, mut seen) = (Vec::new(), HashSet::<u32>::from_iter(written));
    for Asked { question, language } in asked {
        let question = for_sheet(question, about, data);
        if !listed.contains_key(&phrasing(&question)) && seen.insert(phrasing(&question)) {
            questions.push(Asked {
                question,
                language: language.clone(),
            });
        }
    }
    if seen.is_empty() {
        let label = |own: &Question| own.answer.map(|answer| &*data.answers[answer].label);
        let mut known = asked
            .iter()
            .filter_map(|own| listed.get(&phrasing(&own.question)));
        clash = known.find(|own| label(own) != about.map(|own| own.0));
    }
    if let Some(own) = clash {
        bail!(
            "{} is a question at {} already; change it there",
            quoted(&own.text),
            own.place
        );
    }
    Ok(Addition {
        questions,
        target,
        are_tests: false,
    })
}

/// The sheet that `addition` goes into, and the writes that put it there. That is the sheet that has
/// its answer, or else the first that can be edited, or else a new one.
fn add(addition: &Addition, data: &Dataset, project: &Project) -> Result<(PathBuf, Vec<Write>)> {
    let (role, paths, usual) = match addition.are_tests {
        true => (Role::Tests, &project.tests, "tests.csv"),
        false => (Role::Questions, &project.data, "additions.csv"),
    };
    let open = |path: &Path, bytes: &[u8], project: &Project| -> Result<Sheet> {
        let sheet = role.open(&Source::new(&files::name(path), bytes)?, &project.read)?;
        sheet.context("the sheet cannot be edited")
    };
    let writable = paths
        .iter()
        .filter(|path| files::check_inside(path).is_ok() && !files::is_read_only(path));
    let suited = writable.filter_map(|path| {
        let sheet = open(path, &std::fs::read(path).ok()?, project).ok()?;
        Some((path, sheet.suits(&addition.target)?))
    });
    if let Some((path, _)) = suited.min_by_key(|(_, has_answer)| !has_answer) {
        let write = Write::of(path, |old| {
            Ok(open(path, old.unwrap_or_default(), project)?.with(addition, data)?)
        })?;
        return Ok((path.clone(), vec![write]));
    }
    let path = unused(usual.as_ref());
    let sheet = open(&path, &side_sheet(addition.are_tests), &Project::default())?;
    let writes = vec![
        Write::of(&path, |_| Ok(sheet.with(addition, data)?))?,
        Settings::listing(role, &path, None, &ReadOptions::default())?,
    ];
    Ok((path, writes))
}
