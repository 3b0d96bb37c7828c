//! Keeps tests, suggestions, tiles and added rows on their answers, whichever program edits those.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use hcnn_pipeline::edit::Ledger;
use hcnn_pipeline::read::{Dataset, Source};
use hcnn_pipeline::{Level, Observer, Silent};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::project::Project;
use crate::roles::Role;
use crate::settings::Settings;
use crate::writes::{self, Write};

const LEDGER: &str = ".trainer/answers.json";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Seen {
    ledger: Ledger,
    /// Of each file that names answers. One that has changed since may have their new names already.
    digests: BTreeMap<String, String>,
}

/// Rewrites whatever has an old name for one of the answers of `data`, and gives what it wrote.
pub fn follow(project: &Project, data: &Dataset) -> Result<Vec<Write>> {
    if data.problems.is_partial || project.passages.is_some() || project.is_empty() {
        return Ok(Vec::new());
    }
    let before: Seen = files::remembered(LEDGER.as_ref());
    let (mut now, mut writes) = (before.clone(), Vec::new());
    let renames = now.ledger.advance(data);
    let has_changed = now.ledger != before.ledger;
    let is_new = |name: &str, bytes: &[u8]| before.digests.get(name) != Some(&files::digest(bytes));

    let names_answers =
        |own: &(_, Role)| matches!(own.1, Role::Questions | Role::Suggested | Role::Tests);
    for (path, role) in project.sheets().filter(names_answers) {
        if files::check_inside(path).is_err() || !path.is_file() || files::is_read_only(path) {
            continue;
        }
        let name = files::name(path);
        writes.push(Write::of(path, |old| {
            let old = old.unwrap_or_default();
            let source = Source::new(&name, old)?;
            let sheet = has_changed
                .then(|| role.open(&source, &project.read).ok()?)
                .flatten();
            let new = sheet
                .map(|own| own.following(&renames, role == Role::Questions, is_new(&name, old)));
            let new = new.transpose()?.unwrap_or(old.into());
            now.digests.insert(name.clone(), files::digest(&new));
            Ok(new)
        })?);
    }
    if let Some(tiles) = &project.screen.tiles {
        let may_be_new = is_new(Project::FILE, tiles.join("\n").as_bytes());
        let renamed = tiles
            .iter()
            .map(|own| renames.tile(own, may_be_new).unwrap_or(own.clone()));
        let renamed = Vec::from_iter(renamed);
        now.digests.insert(
            Project::FILE.into(),
            files::digest(renamed.join("\n").as_bytes()),
        );
        if renamed != *tiles {
            writes.push(Settings::write(|own| {
                own.set(&["screen"], "tiles", &renamed.into())
            })?);
        }
    }
    writes.retain(|own| own.before != own.after);
    writes::perform(&writes)?;
    if now != before {
        files::remember(LEDGER.as_ref(), &now)?;
    }
    Ok(writes)
}

/// [`follow`] for a command, in the current folder's project if anything in it names an answer.
pub fn follow_in_folder(observer: &dyn Observer) {
    let Ok(project) = Project::load() else { return };
    let lists = [&project.tests, &project.suggested, &project.data];
    if lists.iter().map(|own| own.len()).sum::<usize>() < 2 && project.screen.tiles.is_none() {
        return;
    }
    // A pipe can be read only once.
    if !project.inputs().all(Path::is_file) {
        return;
    }
    match follow(&project, &project.read_leniently(&Silent).1) {
        Ok(writes) => writes.iter().for_each(|own| {
            let note = format!(
                "updated {}, as answers that it names have changed",
                files::name(&own.path)
            );
            observer.tell(Level::Note, &note);
        }),
        Err(error) => observer.tell(Level::Warning, &format!("{error:#}")),
    }
}
