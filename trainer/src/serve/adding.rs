//! Takes a dropped file into the project, and starts new sheets.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hcnn_pipeline::Silent;
use hcnn_pipeline::deliver::{log, web};
use hcnn_pipeline::edit::{csv, side_sheet};
use hcnn_pipeline::read::script::Directory;
use hcnn_pipeline::read::{self, Grid, Holds, InputFormat, Source, passages};
use serde::{Deserialize, Serialize};

use super::Workbench;
use super::folder::{file_name, unused};
use super::history::Write;
use super::http::Request;
use super::settings::Settings;
use super::sheets::{Role, find};
use crate::files::{self, has_extension};
use crate::project::Project;
use crate::starter;

const PICTURES: [&str; 7] = ["png", "jpg", "jpeg", "gif", "webp", "avif", "svg"];

/// A shorter document that has questions is an FAQ, however much else it says.
const LONG_MANUAL_BYTES: usize = 4000;

/// What became of a file.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum Taken {
    Sheet {
        name: String,
    },
    Log {
        name: String,
    },
    Picture {
        name: String,
    },
    /// Nothing was written. The keeper must say what it is, which may be this.
    Unclear {
        role: Role,
    },
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum NewSheet {
    /// The town hall of `trainer init --conversations`.
    Example,
    /// One of [`sheets_in_folder`].
    Found {
        name: String,
    },
    Empty {
        role: Role,
    },
}

/// The files that a folder with no project may have been made for.
pub(super) fn sheets_in_folder() -> Vec<String> {
    let paths = files::list(".".as_ref()).into_iter();
    let is_read = |path: &Path| InputFormat::of_extension(&path.extension()?.to_string_lossy());
    let own = paths.filter(|path| is_read(path).is_some() && files::check_inside(path).is_ok());
    own.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()))
        .collect()
}

/// Fails for a file that no way of reading will help.
fn guess(source: &Source, project: &Project) -> Result<Role> {
    let format = source.format(&project.read)?;
    let manual = || {
        let is_sheet =
            || Grid::read(source, &project.read, Holds::Questions).is_ok_and(|own| own.is_some());
        let may_be =
            format.is_document() || has_extension(source.name().as_ref(), &["txt"]) && !is_sheet();
        may_be.then(|| passages::read(source, &project.read))
    };
    if let Ok(data) = read::read_bytes(source.name(), source.bytes(), &project.read) {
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
    if !project.is_empty() && Directory::read(source, &project.read).is_ok() {
        return Ok(Role::Table);
    }
    Ok(match manual() {
        Some(Ok(_)) => Role::Passages,
        // A scan, or a damaged file.
        Some(Err(error)) if matches!(format, InputFormat::Pdf | InputFormat::Word) => bail!(error),
        _ => Role::Questions,
    })
}

impl Workbench {
    pub(super) fn take_file(&self, request: &Request) -> Result<Taken> {
        let (name, bytes) = (file_name(request.parameter("name")?)?, &request.body[..]);
        if has_extension(&name, &PICTURES) {
            let mut history = self.history();
            let path = place(&Path::new(web::PICTURES).join(name), bytes);
            let name = files::name(&path).replace('\\', "/");
            let write = Write::of(&path, |_| Ok(bytes.into()))?;
            history.write(&format!("add {name}"), vec![write])?;
            return Ok(Taken::Picture { name });
        }
        ensure!(
            !request.query.contains_key("picture"),
            "{} is no picture that a screen can show; save it as PNG, JPEG or SVG",
            files::name(&name)
        );
        let (source, project) = (Source::new(&files::name(&name), bytes)?, Project::load()?);
        match log::read(&source, &Silent) {
            Ok(records) if !records.is_empty() => {
                return self.keep_log(&name, bytes).map(|name| Taken::Log { name });
            }
            Err(error) if request.query.contains_key("log") => bail!(error),
            _ => ensure!(!bytes.trim_ascii().is_empty(), "{} is empty", source.name()),
        }
        ensure!(
            !has_extension(&name, &["toml"]),
            "{} holds settings, and no questions",
            source.name()
        );
        let guessed = guess(&source, &project)?;
        let replaced = request
            .query
            .get("replaces")
            .map(|own| find(&project, own))
            .transpose()?;
        let role = match (&replaced, request.query.get("role")) {
            (Some((_, role)), _) => *role,
            (_, Some(role)) => serde_json::from_value(role.as_str().into())?,
            _ if project.is_empty() => guessed,
            _ => return Ok(Taken::Unclear { role: guessed }),
        };
        let old = replaced.map(|own| own.0);
        let path = match &old {
            // Its name stays, as the questions call a table by it.
            Some(old) if old.extension() == name.extension() => old.clone(),
            Some(old) => place(
                &old.with_extension(name.extension().unwrap_or_default()),
                bytes,
            ),
            None => place(&name, bytes),
        };
        self.add_sheet(role, &path, bytes, old.as_deref())
            .map(|name| Taken::Sheet { name })
    }

    fn add_sheet(
        &self,
        role: Role,
        path: &Path,
        bytes: &[u8],
        old: Option<&Path>,
    ) -> Result<String> {
        let (mut history, name) = (self.history(), files::name(path));
        let writes = vec![
            Write::of(path, |_| Ok(bytes.into()))?,
            Settings::listing(role, path, old)?,
        ];
        history.write(&format!("add {name}"), writes).map(|()| name)
    }

    /// Gives the name of the sheet to show.
    pub(super) fn start_sheet(&self, new: NewSheet) -> Result<String> {
        let project = Project::load()?;
        match new {
            NewSheet::Found { name } => {
                ensure!(sheets_in_folder().contains(&name), "that file is gone");
                let source = files::open(name.as_ref())?;
                self.add_sheet(
                    guess(&source, &project)?,
                    name.as_ref(),
                    source.bytes(),
                    None,
                )
            }
            NewSheet::Empty { role } => {
                let header =
                    |names: &[&str]| csv([names.iter().map(|&own| own.into()).collect()], b',');
                let (name, bytes) = match role {
                    Role::Questions if project.is_empty() => {
                        ("questions.csv", header(&["id", "question", "answer"]))
                    }
                    Role::Questions => ("additions.csv", side_sheet(&project.read, false)?),
                    Role::Tests => ("tests.csv", side_sheet(&project.read, true)?),
                    Role::Table => (
                        "directory.csv",
                        header(&["name", "aliases", "room", "phone", "hours"]),
                    ),
                    Role::Synonyms => ("synonyms.csv", header(&["word", "same as"])),
                    Role::Passages | Role::Suggested => bail!("such a file cannot be started here"),
                };
                self.add_sheet(role, &unused(name.as_ref()), &bytes, None)
            }
            NewSheet::Example => {
                let mut history = self.history();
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
                history.write("start from the example", writes)?;
                Ok(sheets[0].1.into())
            }
        }
    }
}

/// `path`, unless a file with other `bytes` is there.
fn place(path: &Path, bytes: &[u8]) -> PathBuf {
    match std::fs::read(path) {
        Ok(own) if own == bytes => path.into(),
        _ => unused(path),
    }
}
