//! The workbench: the server behind the keeper's page, whose source is `web/workbench`.
//!
//! The folder's files are the only truth. The server holds just what it can make again from them.

mod adding;
mod building;
mod folder;
mod history;
mod http;
mod job;
mod overview;
mod publishing;
mod reviewing;
mod routes;
mod settings;
mod sheets;
mod suggesting;

use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};

use building::Built;
use history::History;
use job::{Job, Kind};
use overview::Reading;

#[derive(Default)]
struct Workbench {
    /// Held through each write, so that two pages take turns.
    history: Mutex<History>,
    reading: Mutex<Option<Arc<Reading>>>,
    built: Mutex<Option<Arc<Built>>>,
    /// The latest of each kind.
    jobs: Mutex<Vec<Arc<Job>>>,
    /// The stamp of the files that the latest build started from, whatever came of it.
    attempted: Mutex<Option<String>>,
    report: Mutex<Option<String>>,
    /// Serial ports that the command line named.
    devices: Vec<PathBuf>,
}

/// Serves the current folder until the process ends.
pub fn run(listener: TcpListener, devices: Vec<PathBuf>) -> Result<()> {
    let workbench = Arc::new(Workbench {
        history: Mutex::new(History::open()),
        devices,
        ..Workbench::default()
    });
    http::serve(listener, move |request| workbench.respond(&request))
}

/// A request that failed half-way has left nothing that the next cannot use.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workbench {
    fn history(&self) -> MutexGuard<'_, History> {
        lock(&self.history)
    }

    fn start(
        self: &Arc<Self>,
        kind: Kind,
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

    fn cancel(&self, kind: Kind) {
        let jobs = lock(&self.jobs);
        jobs.iter()
            .filter(|job| job.status().kind == kind)
            .for_each(|job| job.cancel());
    }
}
