//! What is wrong in the files, gathered so that the keeper hears of it all at once.

use crate::{Error, Result};

/// So many show that the file is read in the wrong way, or is past a limit, and reading stops.
const MOST: usize = 50;

/// Each problem starts with its file, and any line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problems {
    /// In the order in which they were found.
    pub all: Vec<String>,
    /// Whether more than single rows is missing from what was read.
    pub is_partial: bool,
}

impl Problems {
    /// Keeps any error of one row. Fails once there are too many to go on.
    pub(crate) fn of_row(
        &mut self,
        source: &str,
        result: anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.all.extend(result.err().map(|own| format!("{own:#}")));
        anyhow::ensure!(
            self.all.len() < MOST,
            "{source}: the rest is not checked, until these are mended"
        );
        Ok(())
    }

    /// Keeps the error of a whole file, or else gives what was read from it.
    pub fn of_file<T>(&mut self, result: Result<T, impl Into<Error>>) -> Option<T> {
        let error = match result {
            Ok(read) => return Some(read),
            Err(error) => error.into().to_string(),
        };
        self.all.extend(error.lines().map(String::from));
        self.is_partial = true;
        None
    }

    /// Fails if there is any, with a line for each.
    pub fn check(&self) -> Result<()> {
        match self.all[..] {
            [] => Ok(()),
            _ => Err(Error::Input(
                self.all[..self.all.len().min(MOST + 1)].join("\n"),
            )),
        }
    }
}
