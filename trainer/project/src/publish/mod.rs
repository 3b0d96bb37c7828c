//! Makes the current folder's model, compares it with the last, and publishes it if its tests hold.

pub mod versions;

use std::fmt;

use anyhow::{Context, Result, ensure};
use hcnn::Model;
use hcnn_pipeline::deliver::web::SiteFile;
use hcnn_pipeline::deliver::{archive, web};
use hcnn_pipeline::learn::Checkpoint;
use hcnn_pipeline::measure::{Changes, Difference, Item, Profile, Snapshot, Standing, TestResults};
use hcnn_pipeline::message::counted;
use hcnn_pipeline::read::Dataset;
use hcnn_pipeline::{Observer, Silent, pack, require};
use serde::Serialize;
use ts_rs::TS;

use crate::project::Project;
use crate::{files, review, site};
use versions::{CHECKPOINT, EDITION, MODEL, SITE, Versions};

/// A terminal lists this many of each kind of change.
const SHOWN: usize = 30;

/// A model that is not published yet.
pub struct Draft {
    checkpoint: Checkpoint,
    pub blob: Vec<u8>,
}

/// What publishing a draft would change, and whether it may be.
#[derive(Serialize, TS)]
pub struct Comparison {
    /// The number of the published version, if that model is one.
    pub since: Option<u32>,
    pub old: Option<Profile>,
    pub new: Profile,
    /// Whether the model and the site are those that are published.
    pub is_same: bool,
    pub differences: Vec<Difference>,
    /// The logged questions that would get another reply.
    pub replies: Option<Changes>,
    pub tests: Option<TestResults>,
    #[serde(skip)]
    edition: Snapshot,
    #[serde(skip)]
    pub site: Vec<SiteFile>,
}

impl Draft {
    /// Fits and exports, and writes nothing.
    pub fn new(project: &Project, observer: &dyn Observer) -> Result<Self> {
        require!(
            !project.is_empty(),
            Usage,
            "this folder's trainer.toml names no questions; run `trainer serve` or `trainer init` to start one"
        );
        project
            .export
            .check(project.kind())
            .context(Project::FILE)?;
        let checkpoint = project.fit_all(true, CHECKPOINT.as_ref(), observer)?;
        let mut options = project.export.clone();
        options.screen = project.screen.clone();
        let blob = pack::export(&checkpoint, &options, observer)?.blob;
        Ok(Self { checkpoint, blob })
    }

    /// Runs the `tests` that [`read_tests`] gave, and compares it with the published model.
    pub fn compare(
        &self,
        project: &Project,
        tests: Option<&Dataset>,
        observer: &dyn Observer,
    ) -> Result<Comparison> {
        let (last, versions) = (versions::published()?, Versions::read()?);
        let version = last.as_ref().and_then(|last| versions.of(last));
        let site = site::gather(".".as_ref(), &project.screen, &self.blob, observer)?;
        let zipped = archive::zip(&site)?;
        let mut edition = Snapshot::new(&self.checkpoint.content);
        add_settings(&mut edition, &site);

        let new = Model::from_bytes(&self.blob)?;
        let (mut differences, mut replies) = (Vec::new(), None);
        if let Some(last) = &last {
            let old = Model::from_bytes(last)?;
            differences = match version.and_then(|own| own.edition()) {
                Some(before) => edition.since(&before),
                None => Snapshot::of_model(&new).since(&Snapshot::of_model(&old)),
            };
            let logged = review::kept_logs(&Silent).0;
            if !logged.is_empty() {
                let typed = logged.iter().filter(|own| !own.button);
                let questions = typed.map(|own| &*own.question);
                replies = Some(Changes::of_unlabelled([last, &self.blob], questions)?);
            }
        }
        let test = |tests| TestResults::new(&self.blob, &versions.models(), tests, observer);
        Ok(Comparison {
            since: version.map(|own| own.number),
            old: last.as_deref().map(Profile::new).transpose()?,
            new: Profile::new(&self.blob)?,
            is_same: version.is_some_and(|own| own.is(&self.blob, &zipped)),
            differences,
            replies,
            tests: tests.map(test).transpose()?,
            edition,
            site,
        })
    }

    /// Keeps it as a version and puts it in place, unless a test stops it. Gives the version's number.
    pub fn publish(
        &self,
        comparison: &Comparison,
        note: &str,
        allows_failing: bool,
    ) -> Result<u32> {
        if let Some(tests) = &comparison.tests {
            let (broken, failing) = (
                tests.count(Standing::Broken),
                tests.count(Standing::Failing),
            );
            let stays = match comparison.old {
                Some(_) => format!("{MODEL} stays as it was"),
                None => "nothing is published".into(),
            };
            ensure!(
                broken == 0,
                "this breaks {}, so {stays}; mend the sheet, or the test if it is out of date",
                counted(broken, "test")
            );
            ensure!(
                failing == 0 || allows_failing,
                "this fails {}, so {stays}; mend the sheet, or add --allow-failing, as no earlier model did better",
                counted(failing, "test")
            );
        }
        let _lock = Versions::lock()?;
        let mut versions = Versions::read()?;
        if let Some(number) = comparison.since.filter(|_| comparison.is_same) {
            return versions.choose(number).map(|()| number);
        }
        versions.keep_published()?;
        let others = [
            (CHECKPOINT, &self.checkpoint.to_bytes()[..]),
            (SITE, &archive::zip(&comparison.site)?),
            (EDITION, &serde_json::to_vec(&comparison.edition)?),
        ];
        let number = versions.add(note, &self.blob, &others)?;
        versions.choose(number).map(|()| number)
    }
}

/// The questions of the project's `tests`, if it lists any files.
pub fn read_tests(project: &Project, observer: &dyn Observer) -> Result<Option<Dataset>> {
    let tests =
        (!project.tests.is_empty()).then(|| project.read_held_out(&project.tests, observer));
    tests.transpose()
}

/// Adds the tables of `trainer.toml`, and the site's pictures, whose names follow their bytes.
fn add_settings(edition: &mut Snapshot, site: &[SiteFile]) {
    let settings = Project::as_json();
    let tables = settings.as_object().into_iter().flatten();
    for (table, entries) in tables.filter_map(|(name, own)| Some((name, own.as_object()?))) {
        for (key, value) in entries {
            let text = value
                .as_str()
                .map_or_else(|| value.to_string(), String::from);
            edition.set(Item::Setting, &format!("{table}: {key}"), &text);
        }
    }
    for picture in site.iter().filter(|file| file.path != web::PAGE) {
        edition.set(Item::Setting, &picture.path, "");
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.old, self.since) {
            (None, _) => writeln!(f, "there is no earlier model to compare with")?,
            (_, Some(number)) => writeln!(f, "compared with version {number}")?,
            (_, None) => writeln!(f, "compared with {}", files::name(MODEL.as_ref()))?,
        }
        let old = self.old.as_ref().unwrap_or(&self.new).lines();
        for ((name, new), (_, old)) in self.new.lines().into_iter().zip(old) {
            let change = if old == new {
                new
            } else {
                format!("{old} → {new}")
            };
            writeln!(f, "  {name:<23}{change}")?;
        }
        for kind in self.differences.chunk_by(|a, b| a.item == b.item) {
            kind.iter()
                .take(SHOWN)
                .try_for_each(|own| writeln!(f, "{own}"))?;
            if kind.len() > SHOWN {
                writeln!(f, "{:9}and {} more", "", kind.len() - SHOWN)?;
            }
        }
        if let Some(replies) = &self.replies {
            write!(f, "\nin the logs, {replies:.SHOWN$}")?;
        }
        self.tests
            .iter()
            .try_for_each(|tests| write!(f, "\n{tests}"))
    }
}
