//! The manual's commands work and print what it shows, and its links lead somewhere.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::{env, fs};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TextMergeStream};
use xtask::process::{output, root, search_path};
use xtask::{cmd, trainer};

/// Printed between the outputs of two blocks.
const SEPARATOR: &str = "end-of-block";

#[derive(Default)]
struct Page {
    /// Each fenced block's mark and text.
    blocks: Vec<(String, String)>,
    links: Vec<String>,
    anchors: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let (text, mut page) = (fs::read_to_string(path).unwrap(), Self::default());
        let mut events = TextMergeStream::new(Parser::new_ext(&text, Options::ENABLE_TABLES));
        while let Some(event) = events.next() {
            let Event::Start(tag) = event else { continue };
            let inside = (events.by_ref()).take_while(|own| *own != Event::End(tag.to_end()));
            let words = inside.filter_map(|own| match own {
                Event::Text(words) | Event::Code(words) => Some(words.into_string()),
                _ => None,
            });
            match &tag {
                Tag::CodeBlock(CodeBlockKind::Fenced(mark)) => {
                    page.blocks.push((mark.to_string(), words.collect()));
                }
                Tag::Heading { .. } => page.anchors.push(anchor(&String::from_iter(words))),
                Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                    page.links.push(dest_url.to_string());
                }
                _ => {}
            }
        }
        page
    }
}

/// As GitHub makes it.
fn anchor(heading: &str) -> String {
    let heading = heading.to_lowercase().replace(' ', "-");
    heading.replace(
        |own: char| !own.is_alphanumeric() && !"-_".contains(own),
        "",
    )
}

/// A line without its figures and spacing, which change with every new base or kernel.
fn wording(line: &str) -> String {
    line.replace(|own: char| own.is_ascii_digit() || " .,-".contains(own), "")
}

/// Runs a page's `sh` blocks as one script, in an empty folder. The lines of a `text` block that
/// comes next must be among that block's output, in order.
fn follow(name: &str, variables: &[(&str, &Path)]) {
    let blocks = Page::read(&root().join("docs").join(name)).blocks;
    let steps = Vec::from_iter((0..blocks.len()).filter(|&place| blocks[place].0 == "sh"));
    let script = (steps.iter()).fold("exec 2>&1\n".to_owned(), |script, &place| {
        format!("{script}{}echo {SEPARATOR}\n", blocks[place].1)
    });
    let [programs, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(trainer::build().unwrap(), programs.path().join("trainer")).unwrap();
    let mut path = Vec::from_iter(env::split_paths(&search_path()));
    path.insert(0, programs.path().to_owned());
    let mut shell = cmd!("sh -ec {script}");
    shell.env("PATH", env::join_paths(path).unwrap());
    shell.envs(variables.iter().copied()).current_dir(&folder);
    let result = shell.output().unwrap();
    let printed = String::from_utf8_lossy(&result.stdout);
    assert!(result.status.success(), "{name} stopped:\n{printed}");

    let mut compared = 0;
    for (place, printed) in steps.iter().zip(printed.split(SEPARATOR)) {
        let shown = blocks.get(place + 1).filter(|(mark, _)| mark == "text");
        let mut lines = printed.lines().map(wording);
        let shown = shown.into_iter().flat_map(|(_, text)| text.lines());
        for line in shown.filter(|line| !wording(line).is_empty()) {
            let is_printed = lines.any(|own| own == wording(line));
            assert!(is_printed, "{name} shows {line:?}, but got:\n{printed}");
            compared += 1;
        }
    }
    assert!(compared > 0, "{name} shows no output");
}

#[test]
fn the_keepers_path_works() {
    follow("spreadsheet.md", &[]);
}

#[test]
fn the_contributors_path_works() {
    follow("development.md", &[]);
}

/// `cargo xtask test --quick` leaves out a module of this name.
mod from_c {
    use xtask::c_library::{self, Kinds};

    #[test]
    fn the_engineers_path_works() {
        let library = c_library::build(None, Kinds::AnswersAndPassages, "ar".as_ref()).unwrap();
        let variables = [("CPATH", &*library), ("LIBRARY_PATH", &*library)];
        super::follow("guide.md", &variables);
    }
}

/// They install, serve, flash a board, or would run these very tests.
#[test]
fn the_commands_that_cannot_be_run_here_still_parse() {
    let (trainer, xtask) = (trainer::build().unwrap(), env!("CARGO_BIN_EXE_xtask"));
    let blocks = pages().flat_map(|path| Page::read(&path).blocks);
    for (_, text) in blocks.filter(|(mark, _)| mark == "sh,ignore") {
        for line in text.lines() {
            let words = line.split_whitespace();
            let words =
                Vec::from_iter(words.take_while(|own| !own.starts_with(['#', '<', '>', '&'])));
            let command = match words[..] {
                ["trainer", ref rest @ ..] => cmd!("{trainer} {rest...} --help"),
                ["cargo", "xtask", ref rest @ ..] => cmd!("{xtask} {rest...} --help"),
                ["cargo", "test" | "run" | "install", ..] => {
                    let rest = &words[1..];
                    cmd!("cargo {rest...} --help")
                }
                _ => continue,
            };
            assert!(output(command).unwrap().contains("Usage:"), "{line}");
        }
    }
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let docs = fs::read_dir(root().join("docs")).unwrap();
    let docs = docs.map(|entry| entry.unwrap().path());
    let all = docs.chain(["README.md", "CHANGELOG.md"].map(|name| root().join(name)));
    all.filter(|path| path.extension() == Some("md".as_ref()))
}

#[test]
fn every_relative_link_leads_somewhere() {
    let mut broken = Vec::new();
    for path in pages() {
        let links = Page::read(&path).links;
        for link in links.iter().filter(|link| !link.contains(':')) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => path.clone(),
                _ => path.with_file_name(file),
            };
            let has_anchor = || Page::read(&target).anchors.iter().any(|own| own == anchor);
            if !(target.exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
