use std::time::{Duration, SystemTime};

use anyhow::Result;
use hcnn_pipeline::message::plain;
use hcnn_project::follow::follow_in_folder;
use hcnn_project::project::Project;
use hcnn_project::publish::versions::{self, CHECKPOINT, MODEL, Versions};
use hcnn_project::publish::{Draft, read_tests};

use super::guard::Guard;
use super::{rendered, show};
use crate::terminal::{Terminal, note};

/// Fits and exports a new version, if its tests pass, and shows what has changed
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  trainer publish --note \"summer hours\"\n  \
    trainer publish --list\n  trainer publish --restore 3"
)]
pub struct Args {
    /// Words to know this version by
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true
    )]
    note: String,
    /// Publish despite tests that no version has passed. A broken test still stops it
    #[arg(long)]
    allow_failing: bool,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
    /// Only list the versions that are kept
    #[arg(long, exclusive = true)]
    list: bool,
    /// Only put this earlier version back, with its checkpoint and any site. The sheets stay as they are
    #[arg(long, value_name = "N", exclusive = true)]
    restore: Option<u32>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        if self.list {
            return list();
        }
        if let Some(number) = self.restore {
            Versions::restore(number)?;
            return show(format!("{MODEL} is version {number} again\n"));
        }
        follow_in_folder(&Terminal);
        let project = Project::load()?;
        Guard::BLOB.check(MODEL.as_ref(), project.inputs())?;
        Guard::CHECKPOINT.check(CHECKPOINT.as_ref(), project.inputs())?;
        // A mistake in these should not wait for the fit.
        project.screen.check()?;
        let tests = read_tests(&project, &Terminal)?;
        let draft = Draft::new(&project, &Terminal)?;
        let comparison = draft.compare(&project, tests.as_ref(), &Terminal)?;
        show(rendered(&comparison, self.json)?)?;
        let number = draft.publish(&comparison, &self.note, self.allow_failing)?;
        if tests.is_none() {
            note(
                "no test was run; list files of questions and their answers under `tests` in trainer.toml",
            );
        }
        show(match comparison.is_same {
            _ if self.json => String::new(),
            true => format!("\nnothing has changed, so {MODEL} is still version {number}\n"),
            false => format!("\nwrote {MODEL} and {CHECKPOINT}, as version {number}\n"),
        })
    }
}

fn list() -> Result<()> {
    let versions = Versions::read()?;
    let published = versions::published()?.and_then(|blob| Some(versions.of(&blob)?.number));
    if versions.all.is_empty() {
        note("nothing has been published in this folder");
    }
    versions.all.iter().rev().try_for_each(|own| {
        let mark = if published == Some(own.number) {
            '*'
        } else {
            ' '
        };
        let time = httpdate::fmt_http_date(SystemTime::UNIX_EPOCH + Duration::from_secs(own.time));
        let (version, note) = (plain(&own.profile.content_version), plain(&own.note));
        let line = format!("{mark}{:4}  {time}  {version}  {note}", own.number);
        show(format!("{}\n", line.trim_end()))
    })
}
