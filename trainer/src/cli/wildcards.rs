//! Expands `*` and `?`, which Windows' shells leave to the program.
//!
//! Only where the command takes a file, whose name can have neither there: a question ends in `?`,
//! and `--decline` takes patterns of its own.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::Result;
use glob::MatchOptions;
use hcnn_project::files;

use super::bad_usage;

/// `arguments`, with each pattern replaced by its files as a Unix shell would.
pub(super) fn expand(command: clap::Command, arguments: &[OsString]) -> Result<Vec<OsString>> {
    // A mistake is left for the real parse to report.
    let Ok(mut matches) = command.ignore_errors(true).try_get_matches_from(arguments) else {
        return Ok(arguments.to_vec());
    };
    while let Some((_, inner)) = matches.remove_subcommand() {
        matches = inner;
    }
    let paths =
        (matches.ids()).filter_map(|id| matches.try_get_many::<PathBuf>(id.as_str()).ok()?);
    let paths: Vec<_> = paths.flatten().map(|path| path.as_os_str()).collect();
    let mut expanded = Vec::new();
    for argument in arguments {
        match pattern(argument).filter(|_| paths.contains(&argument.as_os_str())) {
            Some(pattern) => expanded.extend(matching(pattern)?),
            None => expanded.push(argument.clone()),
        }
    }
    Ok(expanded)
}

/// The `?` of a long path's `\\?\` is no wildcard.
fn pattern(argument: &OsStr) -> Option<&str> {
    let has_wildcard = |text: &&str| text.trim_start_matches(r"\\?\").contains(['*', '?']);
    argument.to_str().filter(has_wildcard)
}

fn matching(pattern: &str) -> Result<Vec<OsString>> {
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    // A bracket is an ordinary letter on Windows.
    let found = glob::glob_with(&pattern.replace('[', "[[]"), options);
    // Excel keeps `~$questions.xlsx` beside a workbook that is open.
    let is_shown = |path: &PathBuf| {
        !(path.file_name()).is_some_and(|name| name.as_encoded_bytes().starts_with(b"~$"))
    };
    let found = found.into_iter().flatten().flatten().filter(is_shown);
    let found: Vec<_> = found.map(PathBuf::into_os_string).collect();
    if found.is_empty() {
        let name = files::name(Path::new(pattern));
        return Err(bad_usage(format!(
            "no file matches {name}; check the folder and the extension"
        )));
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Command;

    #[test]
    fn only_files_are_expanded() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["b.csv", "A.CSV", "~$a.csv", ".c.csv", "[1].txt", "1.txt"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        let prefix = folder.path().join("").display().to_string();
        let expanded = |typed: &str| {
            let words = typed.split(' ').map(|word| word.replace('@', &prefix));
            let words: Vec<_> = words.map(OsString::from).collect();
            let words = expand(Command::command(), &words)?.join(" ".as_ref());
            anyhow::Ok(words.to_string_lossy().replace(&prefix, "@"))
        };
        assert_eq!(
            expanded("trainer fit @*.csv --synonyms @[1].t?t").unwrap(),
            "trainer fit @A.CSV @b.csv --synonyms @[1].txt"
        );
        for kept in [
            "trainer ask model.hcnn @?.csv",
            "trainer fit q.csv --decline @*",
            r"trainer fit \\?\C:\q.csv",
            "trainer fit --help",
            "trainer nonsense @*",
        ] {
            assert_eq!(expanded(kept).unwrap(), kept);
        }
        let error = expanded("trainer check @*.xlsx").unwrap_err().to_string();
        assert!(error.starts_with("no file matches"), "{error}");
    }
}
