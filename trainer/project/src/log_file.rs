//! Adds to a log on disk, and keeps it within its bound.

use std::fs::{self, File, OpenOptions};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hcnn_pipeline::Silent;
use hcnn_pipeline::deliver::log::{self, MAX_RECORDS, Record};

use crate::files;

/// A full log drops this many of its oldest records, so that it is seldom rewritten.
const DROPPED: usize = MAX_RECORDS / 10;

pub struct LogFile {
    path: PathBuf,
    count: usize,
}

impl LogFile {
    /// Makes the file if need be, and refuses one that is no log.
    pub fn open(path: &Path) -> Result<Self> {
        ensure!(
            !path.exists() || path.is_file(),
            "{} is not a file; name one for the log, such as log.jsonl",
            files::name(path)
        );
        let mut log = Self {
            path: path.into(),
            count: 0,
        };
        log.edit(|_| Ok(()))?;
        log.count = log::read(&files::open(path)?, &Silent)?.len();
        Ok(log)
    }

    pub fn add(&mut self, record: &Record) -> Result<()> {
        if self.count >= MAX_RECORDS {
            let bytes = fs::read(&self.path).with_context(|| self.fault())?;
            let lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
            let kept = &lines[lines.len().saturating_sub(MAX_RECORDS - DROPPED)..];
            files::replace(&self.path, &kept.concat())?;
            self.count = kept.len();
        }
        self.count += 1;
        self.edit(|file| {
            // A line that was cut short must not take this one with it.
            let is_cut = file.seek(SeekFrom::End(0))? > 0 && !ends_with(file, "\n")?;
            file.write_all((if is_cut { "\n" } else { "" }.to_owned() + &record.line()).as_bytes())
        })
    }

    /// Replaces the last record, unless another program has added one since.
    pub fn amend(&mut self, old: &Record, new: &Record) -> Result<()> {
        self.edit(|file| {
            let old = old.line();
            if ends_with(file, &old)? {
                let start = file.seek(SeekFrom::End(-(old.len() as i64)))?;
                let new = new.line();
                file.write_all(new.as_bytes())?;
                file.set_len(start + new.len() as u64)?;
            }
            Ok(())
        })
    }

    /// Waits until what was added is on the disk.
    pub fn sync(&self) -> Result<()> {
        self.edit(|file| file.sync_all())
    }

    fn edit(&self, edit: impl FnOnce(&mut File) -> std::io::Result<()>) -> Result<()> {
        let mut options = OpenOptions::new();
        let file = options.read(true).write(true).create(true).open(&self.path);
        let edited = file.and_then(|mut file| {
            // Not every file system has locks, and one writer needs none.
            _ = file.lock();
            edit(&mut file)
        });
        edited.with_context(|| self.fault())
    }

    fn fault(&self) -> String {
        format!("cannot write {}", files::name(&self.path))
    }
}

/// Leaves the file at its end.
fn ends_with(file: &mut File, text: &str) -> std::io::Result<bool> {
    let (length, mut end) = (file.metadata()?.len(), Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(text.len() as u64)))?;
    file.read_to_end(&mut end)?;
    Ok(end == text.as_bytes())
}

/// The date in UTC, as [`Record::day`] has it.
pub fn today() -> String {
    chrono::Utc::now().date_naive().to_string()
}
