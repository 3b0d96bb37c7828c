//! Shows the pipeline's notes and progress on standard error.

use std::io::{IsTerminal, stderr};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use anstream::eprintln;
use hcnn_pipeline::{Level, Observer};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that is over sooner shows no progress.
const QUIET: Duration = Duration::from_millis(700);

/// A log gets a line this often in place of a bar.
const LOG_PAUSE: Duration = Duration::from_secs(5);

/// When progress is next to be shown, and the bar that shows it.
static SHOWN: LazyLock<Mutex<(Instant, Option<ProgressBar>)>> =
    LazyLock::new(|| Mutex::new((Instant::now() + QUIET, None)));

/// This process's standard error.
pub struct Terminal;

impl Observer for Terminal {
    fn tell(&self, level: Level, message: &str) {
        // The next progress draws the bar again.
        let _ = SHOWN.lock().map(|mut shown| shown.1 = None);
        match level {
            Level::Note => eprintln!("note: {message}"),
            Level::Warning => eprintln!("warning: {message}"),
        }
    }

    fn progress(&self, task: &str, done: usize, total: usize) {
        let Ok(mut shown) = SHOWN.lock() else { return };
        let (due, bar) = &mut *shown;
        bar.take_if(|bar| done == total || bar.message() != task);
        if done == total || Instant::now() < *due {
            return;
        }
        if bar.is_none() && !stderr().is_terminal() {
            *due = Instant::now() + LOG_PAUSE;
            return eprintln!("{task}: {}%", 100 * done / total);
        }
        let new = || {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
            let bar =
                ProgressBar::new(total as u64).with_style(style.expect("the template is valid"));
            bar.with_message(task.to_owned())
                .with_finish(ProgressFinish::AndClear)
        };
        bar.get_or_insert_with(new).set_position(done as u64);
    }
}

/// Tells the user of something assumed or left out.
pub fn note(message: impl AsRef<str>) {
    Terminal.tell(Level::Note, message.as_ref());
}

/// Tells the user that a result may not be what they want.
pub fn warn(message: impl AsRef<str>) {
    Terminal.tell(Level::Warning, message.as_ref());
}
