//! Runs a stage on a thread of its own, so that Python's thread can report on it and hear Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;
use std::{panic, thread};

use hcnn_pipeline::{Level, Observer};
use pyo3::prelude::*;

use crate::failed;

const PAUSE: Duration = Duration::from_millis(50);

/// What a program's main thread usually has.
const STACK: usize = 8 << 20;

#[derive(Default)]
struct News {
    messages: Vec<(Level, String)>,
    /// The latest count of each task, in the order that they began.
    progress: Vec<(String, usize, usize)>,
}

#[derive(Default)]
struct Inbox {
    news: Mutex<News>,
    is_cancelled: AtomicBool,
}

impl Inbox {
    fn with_news<R>(&self, change: impl FnOnce(&mut News) -> R) -> R {
        change(&mut self.news.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn deliver(&self, listener: &Bound<'_, PyAny>) -> PyResult<()> {
        let news = self.with_news(std::mem::take);
        for (level, message) in news.messages {
            listener.call_method1("tell", (level == Level::Warning, message))?;
        }
        for count in news.progress {
            listener.call_method1("progress", count)?;
        }
        listener.py().check_signals()
    }
}

impl Observer for Inbox {
    fn tell(&self, level: Level, message: &str) {
        self.with_news(|news| news.messages.push((level, message.into())));
    }

    fn progress(&self, task: &str, done: usize, total: usize) {
        self.with_news(|News { progress, .. }| {
            match progress.iter_mut().find(|own| own.0 == task) {
                Some(own) => (own.1, own.2) = (done, total),
                None => progress.push((task.into(), done, total)),
            }
        });
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// Runs `stage`, and calls `listener`'s `tell` and `progress` meanwhile. An exception from either,
/// or from a signal, cancels the stage and is raised once that has stopped.
pub fn watch<R: Send>(
    listener: &Bound<'_, PyAny>,
    stage: impl FnOnce(&dyn Observer) -> anyhow::Result<R> + Send,
) -> PyResult<R> {
    let (py, inbox) = (listener.py(), &Inbox::default());
    let (running, mut ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK);
        let worker = worker.spawn_scoped(scope, move || {
            let _running = running;
            stage(inbox)
        })?;
        let heard = loop {
            let ended = &mut ended;
            let waited = py.detach(move || ended.recv_timeout(PAUSE));
            let heard = inbox.deliver(listener);
            if heard.is_err() || waited == Err(mpsc::RecvTimeoutError::Disconnected) {
                break heard;
            }
        };
        inbox.is_cancelled.store(true, Ordering::Relaxed);
        let result = py.detach(|| worker.join());
        let result = result.unwrap_or_else(|cause| panic::resume_unwind(cause));
        heard.and_then(|()| result.map_err(failed))
    })
}
