//! How a front end follows the work, and stops it.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Error, Result};

/// How much a message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Something was assumed or left out.
    Note,
    /// The result may not be what the user wants.
    Warning,
}

/// Hears of the work, from any thread.
pub trait Observer: Sync {
    /// One line for the user, safe to print.
    fn tell(&self, _level: Level, _message: &str) {}

    /// `done` parts of `task` are done. The last call for a task has `done` equal to `total`.
    fn progress(&self, _task: &str, _done: usize, _total: usize) {}

    /// Asked often. Once it is true, the stage fails with [`Error::Cancelled`].
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Ignores everything.
pub struct Silent;

impl Observer for Silent {}

/// Counts the parts of one task.
pub struct Progress<'a> {
    observer: &'a dyn Observer,
    task: &'a str,
    total: usize,
    done: AtomicUsize,
}

impl<'a> Progress<'a> {
    /// Starts a task of at most `total` parts.
    pub fn new(observer: &'a dyn Observer, task: &'a str, total: usize) -> Self {
        let done = AtomicUsize::new(0);
        Self {
            observer,
            task,
            total,
            done,
        }
    }

    /// Counts `parts` more, which may be none, and fails if the work is cancelled.
    pub fn advance(&self, parts: usize) -> Result<()> {
        let done = self.done.fetch_add(parts, Ordering::Relaxed) + parts;
        if done < self.total {
            self.observer.progress(self.task, done, self.total);
        }
        if self.observer.is_cancelled() {
            return Err(Error::Cancelled);
        }
        Ok(())
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.observer.progress(self.task, self.total, self.total);
    }
}
