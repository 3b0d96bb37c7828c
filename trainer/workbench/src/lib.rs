//! The workbench: the server behind the keeper's page, whose source is `web/workbench`.
//!
//! The folder's files are the only truth. What the server keeps beside them, it can do without.

mod adding;
mod building;
mod claim;
mod folder;
mod history;
mod hours;
mod http;
mod job;
mod overview;
mod publishing;
mod reading;
mod reviewing;
mod routes;
mod settings;
mod sheets;
mod stamp;
mod suggesting;
#[cfg(test)]
mod typescript;
mod wording;

use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};

use building::Built;
pub use claim::Claim;
use folder::Folder;
use job::{Job, JobKind};
use reading::Reading;
use reviewing::Misses;

#[derive(Default)]
struct Workbench {
    /// Held through each write, so that two pages take turns.
    folder: Mutex<Folder>,
    built: Mutex<Option<Arc<Built>>>,
    /// The latest of each kind.
    jobs: Mutex<Vec<Arc<Job>>>,
    /// The stamp of the files that the latest build started from, whatever came of it.
    attempted: Mutex<Option<String>>,
    report: Mutex<Option<String>>,
    /// The last review, and the stamp of what it was made from.
    misses: Mutex<(String, Misses)>,
    /// Serial ports that the command line named.
    devices: Vec<PathBuf>,
}

/// Serves the current folder until the process ends.
pub fn run(listener: TcpListener, claim: Claim, devices: Vec<PathBuf>) -> Result<()> {
    let workbench = Workbench {
        folder: Mutex::new(Folder::open()?),
        devices,
        ..Workbench::default()
    };
    http::serve(
        listener,
        &claim,
        routes::all().router.with_state(Arc::new(workbench)),
    )
}

/// A request that failed half-way has left nothing that the next cannot use.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workbench {
    /// The folder, once it has caught up with any other program's edits.
    fn folder(&self) -> MutexGuard<'_, Folder> {
        let mut folder = lock(&self.folder);
        folder.refresh();
        folder
    }

    fn reading(&self) -> Arc<Reading> {
        self.folder().reading.clone()
    }

    fn start(
        self: &Arc<Self>,
        kind: JobKind,
        work: impl FnOnce(&Self, &Job) -> Result<String> + Send + 'static,
    ) -> Result<()> {
        let (mut jobs, own) = (lock(&self.jobs), self.clone());
        jobs.retain(|job| job.status().kind != kind || job.is_running());
        let is_free = jobs.iter().all(|job| job.status().kind != kind);
        ensure!(
            is_free,
            "that is under way already; wait for it, or cancel it"
        );
        jobs.push(Job::start(kind, move |job| work(&own, job)));
        Ok(())
    }

    fn cancel(&self, kind: JobKind) -> Result<()> {
        let jobs = lock(&self.jobs);
        let job = jobs.iter().find(|job| job.status().kind == kind);
        job.map(|job| job.cancel()).context("that is not under way")
    }
}
