//! Builds the draft, and shows it as the visitor's screen, with why it answers as it does.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use hcnn::Model;
use hcnn::conversation::{Context, Conversation};
use hcnn_pipeline::Silent;
use hcnn_pipeline::deliver::web::{self, SiteFile};
use hcnn_pipeline::measure::{Profile, Reply, explain, offered};
use hcnn_pipeline::read::Place;
use hcnn_pipeline::run::Runner;
use hcnn_pipeline::words::phrasing;
use hcnn_project::project::Project;
use hcnn_project::publish::Draft;
use hcnn_project::site;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::job::JobKind;
use crate::stamp::stamp;
use crate::{Workbench, lock};

/// A build that takes longer than this waits for the keeper to ask for the next.
const QUICK: Duration = Duration::from_secs(20);

const GUESSES: usize = 3;

pub struct Built {
    pub draft: Draft,
    /// Of what it was built from.
    stamp: String,
    time: Duration,
    /// The pictures that the answers name.
    pictures: Vec<String>,
    /// The site that was last shown, and the stamp of what it was made from.
    site: Mutex<(String, Vec<SiteFile>)>,
}

impl Built {
    fn site_stamp(&self, project: &Project) -> String {
        let pictures = self.pictures.iter().chain(&project.screen.logo);
        stamp(&self.stamp, pictures)
    }
}

/// Changes whenever a build would give another model.
fn model_stamp(project: &Project) -> String {
    let options = (
        &project.read,
        &project.fit,
        &project.export,
        &project.screen,
    );
    stamp(format!("{options:?}"), project.inputs())
}

/// A question that was put to the preview.
#[derive(Deserialize, TS)]
pub struct Turn {
    pub question: String,
    /// The same visitor's earlier ones.
    #[serde(default)]
    pub before: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct DraftStatus {
    /// Changes with the visitor's screen, once there is one.
    preview: Option<String>,
    is_fresh: bool,
    is_attempted: bool,
    /// Whether the page should start a build by itself.
    is_due: bool,
}

/// Why the draft replies as it does.
#[derive(Serialize, TS)]
pub struct Why {
    reply: Reply,
    /// Those of its best guesses.
    texts: Vec<Option<String>>,
    threshold: f32,
    /// Where a sheet has this very question.
    listed: Option<Place>,
    /// The phrase in it that always gives an answer.
    trigger: Option<String>,
}

impl Workbench {
    pub fn build(self: &Arc<Self>) -> Result<()> {
        let project = Project::load()?;
        let stamp = model_stamp(&project);
        let attempted = Some(stamp.clone());
        self.start(JobKind::Build, move |workbench, job| {
            let start = Instant::now();
            let draft = Draft::new(&project, job)?;
            let pictures = web::wanted_pictures(&draft.blob, &Default::default())?;
            *lock(&workbench.built) = Some(Arc::new(Built {
                pictures: pictures.into_iter().collect(),
                draft,
                stamp,
                time: start.elapsed(),
                site: Mutex::default(),
            }));
            Ok(String::new())
        })?;
        *lock(&self.attempted) = attempted;
        Ok(())
    }

    pub fn built(&self) -> Option<Arc<Built>> {
        lock(&self.built).clone()
    }

    /// The draft, if it was built from the files as they are.
    pub fn fresh(&self, project: &Project) -> Result<Arc<Built>> {
        let fresh = self.built().filter(|own| own.stamp == model_stamp(project));
        fresh.context("the files have changed since the last build; rebuild first")
    }

    pub fn draft_status(&self, project: &Project) -> DraftStatus {
        let (built, stamp) = (self.built(), model_stamp(project));
        let is_fresh = built.as_ref().is_some_and(|own| own.stamp == stamp);
        let is_attempted = lock(&self.attempted).as_ref() == Some(&stamp);
        DraftStatus {
            preview: built.as_ref().map(|own| own.site_stamp(project)),
            is_fresh,
            is_attempted,
            is_due: !is_fresh && !is_attempted && built.is_none_or(|own| own.time < QUICK),
        }
    }

    /// A file of the draft's site, with the screen's settings as they are now.
    pub fn preview(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let (Some(built), project) = (self.built(), Project::load()?) else {
            return Ok(None);
        };
        let (stamp, mut site) = (built.site_stamp(&project), lock(&built.site));
        if site.0 != stamp {
            let files = site::gather(".".as_ref(), &project.screen, &built.draft.blob, &Silent)?;
            *site = (stamp, files);
        }
        let file = site.1.iter().find(|file| file.path == path);
        Ok(file.map(|file| file.bytes.clone()))
    }

    /// The draft's reply, with the words that decided it.
    pub fn reply(&self, asked: &Turn) -> Result<(Reply, Arc<Built>)> {
        let built = self.built().context("there is no model to ask yet")?;
        let model = Model::from_bytes(&built.draft.blob)?;
        let mut conversation = Conversation::new(&model, &built.draft.blob)?;
        let (mut runner, mut context) = (Runner::new(&model, None), Context::new());
        conversation.set_time(hcnn_project::clock::now());
        let mut engine = runner.engine()?;
        for line in &asked.before {
            conversation.ask(&mut engine, &mut context, line.as_bytes());
        }
        let mut reply = Reply::new(
            &conversation,
            &mut engine,
            &mut context,
            asked.question.as_bytes(),
            GUESSES,
        );
        reply.explanation = Some(explain(&mut runner, &asked.question, None)?);
        Ok((reply, built.clone()))
    }

    pub fn why(&self, asked: &Turn) -> Result<Why> {
        let ((reply, built), reading) = (self.reply(asked)?, self.reading());
        let (model, data) = (Model::from_bytes(&built.draft.blob)?, &reading.data);
        let text = |label: &str| {
            offered(&model)
                .find(|own| own.0 == label)
                .map(|own| own.1.into())
        };
        let listed = data
            .questions
            .iter()
            .find(|own| phrasing(&own.text) == phrasing(&asked.question));
        let trigger = data
            .triggers
            .iter()
            .find(|own| own.occurs_in(&asked.question));
        Ok(Why {
            texts: reply.top.iter().map(|own| text(&own.answer)).collect(),
            reply,
            threshold: Profile::new(&built.draft.blob)?.threshold,
            listed: listed.map(|own| own.place.clone()),
            trigger: trigger.map(|own| own.phrase.clone()),
        })
    }
}
