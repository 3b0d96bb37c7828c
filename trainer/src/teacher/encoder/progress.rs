//! Shows how far a long task has come and how long it will take.

use std::io::{IsTerminal, stderr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anstream::{eprint, eprintln};

/// A line on standard error: redrawn on a terminal, repeated now and then in a log.
pub struct Progress {
    task: String,
    total: usize,
    started: Instant,
    on_terminal: bool,
    /// The work done, and when it was last shown.
    state: Mutex<(usize, Option<Instant>)>,
}

impl Progress {
    pub fn new(task: String, total: usize) -> Self {
        Self {
            task,
            total,
            started: Instant::now(),
            on_terminal: stderr().is_terminal(),
            state: Mutex::new((0, None)),
        }
    }

    pub fn advance(&self, work: usize) {
        let Ok(mut state) = self.state.lock() else {
            return;
        };
        let (done, shown) = &mut *state;
        *done += work;
        let pause = if self.on_terminal || shown.is_none() {
            1
        } else {
            15
        };
        if shown.unwrap_or(self.started).elapsed() < Duration::from_secs(pause) {
            return;
        }
        *shown = Some(Instant::now());
        let share = (*done as f64 / self.total as f64).min(1.0);
        let left = (self.started.elapsed().as_secs_f64() * (1.0 / share - 1.0)) as u64;
        let (task, percent) = (&self.task, 100.0 * share);
        let line = format!("{task}: {percent:.0}%, {}:{:02} left", left / 60, left % 60);
        if self.on_terminal {
            eprint!("\r{line}\x1b[K");
        } else {
            eprintln!("{line}");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.on_terminal {
            eprint!("\r\x1b[K");
        }
    }
}
