//! `suggest`, by paste or by endpoint.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use hcnn_pipeline::content::Content;
use hcnn_pipeline::read::Source;
use hcnn_pipeline::suggest::{DEFAULT_COUNT, Subject, Suggestions};
use hcnn_pipeline::{Level, Observer, Silent};
use hcnn_project::chat::{self, Client, Limits};
use hcnn_project::files;
use hcnn_project::http::Environment;
use hcnn_project::project::Project;
use hcnn_project::roles::Role;
use hcnn_project::settings::Settings;
use hcnn_project::suggestions::SuggestionFiles;
use hcnn_project::writes::Write;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::job::{Job, JobKind};
use crate::{Workbench, lock};

/// It may hold a key, and so has no `Debug`.
#[derive(Deserialize, TS)]
#[serde(untagged)]
pub enum Way {
    Paste {
        reply: String,
    },
    Endpoint {
        endpoint: String,
        model: String,
        key: String,
    },
}

/// What to paste into a chat assistant.
#[derive(Serialize, TS)]
pub struct Prompt {
    parts: Vec<String>,
    /// How many it asks about.
    answers: usize,
    /// How many suggestions the sheet has.
    rows: usize,
    sheet: String,
}

/// The project's content, and the files of its suggestions.
fn open() -> Result<(Project, Content, SuggestionFiles)> {
    let mut project = Project::load()?;
    let listed = std::mem::take(&mut project.suggested).into_iter();
    let mut own = listed.filter(|path| files::has_extension(path, &["csv"]));
    let output = SuggestionFiles::new(&own.next().unwrap_or(SuggestionFiles::USUAL.into()));
    [&output.sheet, &output.record]
        .iter()
        .try_for_each(|path| files::check_inside(path))?;
    let (manual, data, _) = project.read_all(&Silent)?;
    Ok((
        project,
        Content::new(manual.as_deref(), &data, None, &Silent)?,
        output,
    ))
}

impl Workbench {
    pub fn prompt(&self) -> Result<Prompt> {
        let (project, content, output) = open()?;
        let suggestions =
            Suggestions::open(&content, DEFAULT_COUNT, &output.earlier(&project)?, &Silent)?;
        let pending = suggestions.pending().into_iter();
        Ok(Prompt {
            parts: suggestions.parts(),
            answers: pending
                .filter(|own| matches!(own, Subject::Answer(_)))
                .count(),
            rows: suggestions.rows(),
            sheet: files::name(&output.sheet),
        })
    }

    pub fn suggest(self: &Arc<Self>, way: Way) -> Result<()> {
        self.start(JobKind::Suggest, move |workbench, job| {
            let (project, content, mut output) = open()?;
            let paths = [output.sheet.clone(), output.record.clone()];
            let mut steps = Vec::new();
            for path in paths {
                steps.push((files::read_if_any(&path)?, path));
            }
            let mut suggestions =
                Suggestions::open(&content, DEFAULT_COUNT, &output.earlier(&project)?, job)?;
            let result = gather(&way, &mut suggestions, &mut output, job);
            // What came back before a failure is saved, and is used.
            if output.is_written && suggestions.rows() > 0 {
                workbench.note_suggestions(&output.sheet, steps)?;
            }
            result.map(|()| suggestions.tally().to_string())
        })
    }

    /// Lists the `sheet`, and makes one step of that and of the files that were `before`.
    fn note_suggestions(
        &self,
        sheet: &Path,
        before: Vec<(Option<Vec<u8>>, PathBuf)>,
    ) -> Result<()> {
        let (mut folder, mut writes) = (lock(&self.folder), Vec::new());
        for (before, path) in before {
            let after = files::read_if_any(&path)?;
            writes.push(Write {
                path,
                before,
                after,
            });
        }
        let listing = Settings::write(|settings| {
            settings.list(Role::Suggested, sheet, None);
            Ok(())
        })?;
        listing.perform()?;
        writes.push(listing);
        folder
            .history
            .add("add suggested questions", writes, |_| Ok(()))
            .map(drop)
    }
}

fn gather(
    way: &Way,
    suggestions: &mut Suggestions<'_>,
    output: &mut SuggestionFiles,
    job: &Job,
) -> Result<()> {
    match way {
        Way::Paste { reply } => {
            suggestions.read_reply(&Source::new("the reply", reply.as_bytes())?, job)?;
            output.save(suggestions)
        }
        Way::Endpoint {
            endpoint,
            model,
            key,
        } => {
            let mut environment = Environment::read();
            if !key.trim().is_empty() {
                environment.set(chat::KEY, key);
            }
            let client = Client::new(endpoint.trim(), model.trim(), Limits::USUAL, &environment)?;
            if client.is_exposed {
                job.tell(Level::Warning, chat::EXPOSED);
            }
            Ok(suggestions.ask(&client, &mut |now| Ok(output.save(now)?), job)?)
        }
    }
}
