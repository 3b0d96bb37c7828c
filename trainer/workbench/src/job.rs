//! Work that takes a while, which the page follows and can cancel.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use hcnn_pipeline::{Error, Level, Observer};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::lock;
use crate::wording::for_page;

const MAX_NOTES: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum JobKind {
    Build,
    Suggest,
    Report,
    Device,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "state", content = "message", rename_all = "kebab-case")]
pub enum JobState {
    Running,
    Done(String),
    Failed(String),
    Cancelled,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct JobStatus {
    pub kind: JobKind,
    #[serde(flatten)]
    pub outcome: JobState,
    task: String,
    /// Of the task, from 0 to 1.
    share: f32,
    warnings: Vec<String>,
}

pub struct Job {
    status: Mutex<JobStatus>,
    is_cancelled: AtomicBool,
}

impl Job {
    /// Runs `work` on a thread of its own. It gives what to tell the keeper.
    pub fn start(
        kind: JobKind,
        work: impl FnOnce(&Self) -> Result<String> + Send + 'static,
    ) -> Arc<Self> {
        let job = Arc::new(Self {
            status: Mutex::new(JobStatus {
                kind,
                outcome: JobState::Running,
                task: String::new(),
                share: 0.0,
                warnings: Vec::new(),
            }),
            is_cancelled: AtomicBool::new(false),
        });
        let own = job.clone();
        std::thread::spawn(move || {
            let result = catch_unwind(AssertUnwindSafe(|| work(&own)));
            let failed = |_| Err(anyhow!("the trainer failed; its terminal says how"));
            lock(&own.status).outcome = match result.unwrap_or_else(failed) {
                Ok(message) => JobState::Done(message),
                Err(error) if error.downcast_ref() == Some(&Error::Cancelled) => {
                    JobState::Cancelled
                }
                Err(error) => JobState::Failed(for_page(&format!("{error:#}"))),
            };
        });
        job
    }

    pub fn status(&self) -> JobStatus {
        lock(&self.status).clone()
    }

    pub fn is_running(&self) -> bool {
        lock(&self.status).outcome == JobState::Running
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Observer for Job {
    fn tell(&self, level: Level, message: &str) {
        let (warnings, message) = (&mut lock(&self.status).warnings, for_page(message));
        let is_new = !warnings.contains(&message);
        if level == Level::Warning && is_new && warnings.len() < MAX_NOTES {
            warnings.push(message);
        }
    }

    fn progress(&self, task: &str, done: usize, total: usize) {
        let mut status = lock(&self.status);
        task.clone_into(&mut status.task);
        status.share = done as f32 / total.max(1) as f32;
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}
