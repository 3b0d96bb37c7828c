//! Takes a dropped file into the project, and starts new sheets.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hcnn_pipeline::deliver::{log, web};
use hcnn_pipeline::edit::{csv, side_sheet};
use hcnn_pipeline::read::{
    self, Grid, Holds, InputFormat, Question, ReadOptions, Source, passages,
};
use hcnn_project::files::{self, has_extension};
use hcnn_project::firmware;
use hcnn_project::project::Project;
use hcnn_project::roles::Role;
use hcnn_project::settings::Settings;
use hcnn_project::starter;
use hcnn_project::writes::Write;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::folder::{Done, Folder, file_name, unused};
use crate::reading::Notes;
use crate::reviewing::keep_log;
use crate::sheets::find;

const PICTURES: [&str; 7] = ["png", "jpg", "jpeg", "gif", "webp", "avif", "svg"];

/// A shorter document that has questions is an FAQ, however much else it says.
const LONG_MANUAL_BYTES: usize = 4000;

/// What the keeper has said of a file.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct Upload {
    name: String,
    /// What it must be, if not a sheet.
    wanted: Option<Wanted>,
    role: Option<Role>,
    /// The sheet that it is a newer version of.
    replaces: Option<String>,
    /// Whether they have seen the pairs that were found in it, or the rows that it lacks.
    is_checked: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
enum Wanted {
    Picture,
    Log,
}

/// What became of a file.
#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Taken {
    Sheet(Done),
    Log(Done),
    Picture(Done),
    Firmware(Done),
    /// Nothing was written. The keeper must say what it is, which may be this.
    Unclear {
        role: Role,
    },
    /// Nothing was written. It is a document, which seems to hold these questions and answers.
    Unchecked {
        pairs: Vec<(String, String)>,
    },
    /// Nothing was written. It lacks these rows of the sheet that it would replace.
    Lacking {
        rows: Vec<Vec<String>>,
    },
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum NewSheet {
    /// The town hall of `trainer init --conversations`.
    Example,
    Empty {
        role: Role,
    },
}

/// The files that a folder with no project may have been made for.
pub fn sheets_in_folder() -> Vec<String> {
    let paths = files::list(".".as_ref()).into_iter();
    let is_read = |path: &Path| InputFormat::of_extension(&path.extension()?.to_string_lossy());
    let own = paths.filter(|path| is_read(path).is_some() && files::check_inside(path).is_ok());
    own.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()))
        .collect()
}

/// The bytes of one of those.
pub fn found(name: &String) -> Result<Vec<u8>> {
    ensure!(sheets_in_folder().contains(name), "that file is gone");
    Ok(files::open(name.as_ref())?.bytes().into())
}

/// Fails for a file that no way of reading will help.
fn guess(source: &Source) -> Result<Role> {
    let options = &ReadOptions::default();
    // The page can ask for the encoding of a text.
    let format = match source.format(options) {
        Err(_) if has_extension(source.name().as_ref(), &["txt"]) => return Ok(Role::Questions),
        format => format?,
    };
    let is_sheet = Grid::read(source, options, Holds::Questions).is_ok_and(|own| own.is_some());
    let manual = || {
        let may_be =
            format.is_document() || has_extension(source.name().as_ref(), &["txt"]) && !is_sheet;
        may_be.then(|| passages::read(source, options))
    };
    let read = read::read_bytes(source.name(), source.bytes(), options);
    if let Ok(data) = &read {
        // Any document reads as questions, if its headings are taken for those. And a long manual
        // may have a page of real ones.
        let asked = data
            .questions
            .iter()
            .filter(|own| own.text.contains(['?', '？', '؟']));
        let is_headed = format != InputFormat::Text
            && 3 * asked.count() < data.questions.len()
            && 2 * data.answers.len() > data.questions.len();
        let texts = data.answers.iter().map(|own| own.shown());
        let answered: usize = texts
            .chain(data.questions.iter().map(|own| &*own.text))
            .map(str::len)
            .sum();
        let is_manual = manual().and_then(Result::ok).is_some_and(|manual| {
            let whole: usize = manual.passages.iter().map(|own| own.text.len()).sum();
            is_headed || whole > LONG_MANUAL_BYTES.max(4 * answered)
        });
        return Ok(if is_manual {
            Role::Passages
        } else {
            Role::Questions
        });
    }
    let is_table = || Grid::read(source, options, Holds::Table).is_ok_and(|own| own.is_some());
    Ok(match (manual(), read) {
        (None, _) if !is_sheet && is_table() => Role::Table,
        (Some(Ok(_)), _) => Role::Passages,
        // A scan, or a damaged file.
        (Some(Err(error)), _) if matches!(format, InputFormat::Pdf | InputFormat::Word) => {
            bail!(error)
        }
        (_, Err(error)) if format == InputFormat::Dialogflow => bail!(error),
        _ => Role::Questions,
    })
}

impl Folder {
    pub fn take_file(&mut self, upload: &Upload, bytes: &[u8]) -> Result<Taken> {
        let name = file_name(&upload.name)?;
        let (source, project) = (Source::new(&files::name(&name), bytes)?, Project::load()?);
        if has_extension(&name, &PICTURES) || upload.wanted == Some(Wanted::Picture) {
            ensure!(
                web::is_picture(bytes),
                "{} is no picture that a screen can show; save it as PNG, JPEG or SVG",
                source.name()
            );
            let path = place(&Path::new(web::PICTURES).join(name), bytes);
            let (name, write) = (
                files::name(&path).replace('\\', "/"),
                Write::of(&path, |_| Ok(bytes.into()))?,
            );
            let done = self.step(&format!("add {name}"), format!("added {name}"), vec![write])?;
            return Ok(Taken::Picture(done.about(name.as_ref())));
        }
        if has_extension(&name, &["uf2"]) && upload.wanted.is_none() {
            firmware::read(&name, bytes, &project.export)?;
            let path = firmware::usual_path(&project.export);
            let (name, write) = (files::name(&path), Write::of(&path, |_| Ok(bytes.into()))?);
            let said = format!("added the firmware, as {name}");
            let done = self.step(&format!("add {name}"), said, vec![write])?;
            return Ok(Taken::Firmware(done.about(&path)));
        }
        let notes = Notes::default();
        match log::read(&source, &notes) {
            Ok(records) if !records.is_empty() => {
                let said = [vec![keep_log(&name, bytes)?], notes.into_lines()].concat();
                return Ok(Taken::Log(Done::saying(said.join(". "))));
            }
            Err(error) if upload.wanted.is_some() => bail!(error),
            _ => ensure!(!bytes.trim_ascii().is_empty(), "{} is empty", source.name()),
        }
        ensure!(
            !has_extension(&name, &["toml"]),
            "{} holds settings, and no questions",
            source.name()
        );
        let guessed = guess(&source)?;
        let replaced = upload
            .replaces
            .as_ref()
            .map(|own| find(&project, own))
            .transpose()?;
        let first = project.sheets().next().is_none().then_some(guessed);
        let Some(role) = replaced.as_ref().map(|own| own.1).or(upload.role).or(first) else {
            return Ok(Taken::Unclear { role: guessed });
        };
        let mut options = ReadOptions::default();
        if role == Role::Questions
            && upload.is_checked.is_none()
            && source.format(&options).is_ok_and(InputFormat::is_document)
        {
            let data = read::read_bytes(source.name(), bytes, &options)?;
            let pair =
                |own: &Question| Some((own.text.clone(), data.answers[own.answer?].shown().into()));
            return Ok(Taken::Unchecked {
                pairs: data.questions.iter().filter_map(pair).collect(),
            });
        }
        let Some((old, _)) = replaced else {
            return self
                .add_sheet(role, &place(&name, bytes), bytes, None, &options)
                .map(Taken::Sheet);
        };
        // Its name stays, as the questions call a table by it.
        let path = match old.with_extension(name.extension().unwrap_or_default()) {
            path if path == old => path,
            path => place(&path, bytes),
        };
        options = role
            .holds()
            .options(&role.options(&project.read), &files::name(&old));
        let old_options = options.clone();
        // Any bytes pass for text in the old file's encoding.
        options.encoding.take_if(|_| str::from_utf8(bytes).is_ok());
        if upload.is_checked.is_none()
            && let Ok(kept) = files::open(&old)
        {
            let new = HashSet::<_>::from_iter(filled_cells(&source, &options, role));
            let mut rows = filled_cells(&kept, &old_options, role);
            rows.retain(|row| !new.contains(row));
            if !rows.is_empty() {
                return Ok(Taken::Lacking { rows });
            }
        }
        self.add_sheet(role, &path, bytes, Some(&old), &options)
            .map(Taken::Sheet)
    }

    fn add_sheet(
        &mut self,
        role: Role,
        path: &Path,
        bytes: &[u8],
        old: Option<&Path>,
        options: &ReadOptions,
    ) -> Result<Done> {
        let name = files::name(path);
        let [verb, done] = old.map_or(["add", "added"], |_| ["replace", "replaced"]);
        let writes = vec![
            Write::of(path, |_| Ok(bytes.into()))?,
            Settings::listing(role, path, old, options)?,
        ];
        Ok(self
            .step(&format!("{verb} {name}"), format!("{done} {name}"), writes)?
            .about(path))
    }

    pub fn start_sheet(&mut self, new: NewSheet) -> Result<Done> {
        let options = &ReadOptions::default();
        let header = |names: &[&str]| csv([names.iter().map(|&own| own.into()).collect()], b',');
        let (role, name, bytes) = match new {
            NewSheet::Example => return self.start_example(),
            NewSheet::Empty { role } => match role {
                Role::Questions if Project::load()?.is_empty() => {
                    (role, "questions.csv", header(&["id", "question", "answer"]))
                }
                Role::Questions => (role, "additions.csv", side_sheet(false)),
                Role::Tests => (role, "tests.csv", side_sheet(true)),
                Role::Table => (
                    role,
                    "directory.csv",
                    header(&["name", "aliases", "room", "phone", "hours"]),
                ),
                Role::Synonyms => (role, "synonyms.csv", header(&["word", "same as"])),
                Role::Passages | Role::Suggested => bail!("such a file cannot be started here"),
            },
        };
        self.add_sheet(role, &unused(name.as_ref()), &bytes, None, options)
    }

    fn start_example(&mut self) -> Result<Done> {
        let [_, questions, directory] = starter::TOWN_HALL;
        let sheets = [
            (Role::Questions, "questions.csv", questions),
            (Role::Table, "directory.csv", directory),
        ];
        let mut writes = Vec::new();
        for (_, name, text) in sheets {
            writes.push(Write::of(name.as_ref(), |old| {
                let sheet = old.is_none().then(|| starter::for_excel(text));
                sheet.with_context(|| {
                    format!("{name} exists already; use that, or start in another folder")
                })
            })?);
        }
        writes.push(Settings::write(|settings| {
            sheets
                .iter()
                .for_each(|(role, name, _)| settings.list(*role, name.as_ref(), None));
            Ok(())
        })?);
        let done = self.step(
            "start from the example",
            "started from the example".into(),
            writes,
        )?;
        Ok(done.about(sheets[0].1.as_ref()))
    }
}

/// What each row of a sheet holds, and nothing for any other file.
fn filled_cells(source: &Source, options: &ReadOptions, role: Role) -> Vec<Vec<String>> {
    let grid = Grid::read(source, options, role.holds()).ok().flatten();
    let rows = grid.into_iter().flat_map(|own| own.rows);
    rows.map(|row| Vec::from_iter(row.cells.into_iter().filter(|cell| !cell.is_empty())))
        .collect()
}

/// `path`, unless a file with other `bytes` is there.
fn place(path: &Path, bytes: &[u8]) -> PathBuf {
    match std::fs::read(path) {
        Ok(own) if own == bytes => path.into(),
        _ => unused(path),
    }
}
