//! Shows the project's sheets with their findings, and edits them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hcnn_pipeline::Silent;
use hcnn_pipeline::content::Content;
use hcnn_pipeline::edit::{Conflict, Edit, Sheet, csv};
use hcnn_pipeline::message::quoted;
use hcnn_pipeline::read::{Grid, Holds, Source, sheet_names};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::Workbench;
use super::folder::unused;
use super::history::Write;
use super::settings::Settings;
use crate::files::check_inside;
use crate::project::Project;
use crate::{ReadOptions, files};

/// What a file is to the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Role {
    Questions,
    Passages,
    Table,
    Synonyms,
    Suggested,
    Tests,
}

impl Role {
    /// Where `trainer.toml` names such files.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Questions => "data",
            Self::Passages => "passages",
            Self::Table => "tables",
            Self::Synonyms => "synonyms",
            Self::Suggested => "suggested",
            Self::Tests => "tests",
        }
    }

    pub(super) fn is_list(self) -> bool {
        self != Self::Passages
    }

    fn holds(self) -> Holds {
        match self {
            Self::Questions | Self::Suggested | Self::Tests => Holds::Questions,
            Self::Table => Holds::Table,
            Self::Synonyms => Holds::Synonyms,
            Self::Passages => Holds::Unknown,
        }
    }

    pub(super) fn options(self, project: &Project) -> ReadOptions {
        let mut options = match self {
            Self::Suggested => ReadOptions::default(),
            _ => project.read.clone(),
        };
        options.fold.take_if(|_| self == Self::Tests);
        options
    }

    /// `None` if `source` cannot be edited.
    pub(super) fn open(self, source: &Source, project: &Project) -> Result<Option<Sheet>> {
        if self == Self::Passages {
            return Ok(None);
        }
        Ok(Sheet::open(source, &self.options(project), self.holds())?)
    }
}

/// The files that the page shows.
pub(super) fn sheets(project: &Project) -> Vec<(&Path, Role)> {
    let lists = [
        (project.passages.as_slice(), Role::Passages),
        (&project.data, Role::Questions),
        (&project.tables, Role::Table),
        (&project.synonyms, Role::Synonyms),
        (&project.suggested, Role::Suggested),
        (&project.tests, Role::Tests),
    ];
    let lists = lists.into_iter();
    lists
        .flat_map(|(paths, role)| paths.iter().map(move |path| (&**path, role)))
        .collect()
}

/// The sheet that the page calls `name`. No other path ever comes from the page.
pub(super) fn find(project: &Project, name: &str) -> Result<(PathBuf, Role)> {
    let found = sheets(project)
        .into_iter()
        .find(|(path, _)| files::name(path) == name);
    let (path, role) =
        found.with_context(|| format!("the project has no sheet {}", quoted(name)))?;
    Ok((path.into(), role))
}

#[derive(Deserialize)]
pub(super) struct EditRequest {
    sheet: String,
    columns: Vec<String>,
    #[serde(flatten)]
    edit: Edit,
}

impl Workbench {
    /// A sheet's cells, and whether they can be edited.
    fn grid(&self, source: &Source, role: Role, project: &Project) -> Result<(Grid, bool)> {
        if let Some(sheet) = role.open(source, project)? {
            return Ok((sheet.into_grid(), true));
        }
        let options = role.options(project);
        let grid = match Grid::read(source, &options, role.holds())? {
            Some(grid) => grid,
            // In some formats, an answer's text is in another file than its questions.
            None if role == Role::Questions => {
                Grid::of_questions(&crate::read(&project.data, &options)?, source.name())
            }
            None => {
                let path = [source.name().into()];
                Grid::of_questions(&crate::read(&path, &options)?, source.name())
            }
        };
        Ok((grid, false))
    }

    pub(super) fn sheet(&self, name: &str) -> Result<Json> {
        let project = Project::load()?;
        let (path, role) = find(&project, name)?;
        check_inside(&path)?;
        let reading = self.reading();
        let findings = reading.findings.iter().filter(|own| own.file == name);
        let mut sheet = json!({ "name": name, "role": role, "findings": Vec::from_iter(findings) });
        if role == Role::Passages {
            match files::read_manual(&path, &project.read, &Silent) {
                Ok(manual) => {
                    sheet["grid"] = serde_json::to_value(Grid::of_passages(&manual.passages))?;
                    sheet["is_editable"] = false.into();
                }
                Err(error) => sheet["error"] = format!("{error:#}").into(),
            }
            return Ok(sheet);
        }
        let source = files::open(&path)?;
        match self.grid(&source, role, &project) {
            Ok((grid, is_editable)) => {
                sheet["grid"] = serde_json::to_value(grid)?;
                sheet["is_editable"] = is_editable.into();
            }
            Err(error) => sheet["error"] = format!("{error:#}").into(),
        }
        // What the keeper may choose from, to say how the file is to be read.
        if role == Role::Questions && (sheet["grid"]["roles"].is_null() || reading.data.is_none()) {
            let any = Grid::read(&source, &project.read, Holds::Unknown)
                .ok()
                .flatten();
            sheet["headings"] = any.map_or(Vec::new(), |grid| grid.columns).into();
            sheet["tabs"] = sheet_names(&source).into();
        }
        Ok(sheet)
    }

    pub(super) fn edit(&self, request: &EditRequest) -> Result<Option<Conflict>> {
        let (mut history, project) = (self.history(), Project::load()?);
        let (path, role) = find(&project, &request.sheet)?;
        let mut conflict = None;
        let write = Write::of(&path, |old| {
            let old = old.with_context(|| format!("{} is gone", request.sheet))?;
            let sheet = role.open(&Source::new(&request.sheet, old)?, &project)?;
            let sheet = sheet.context("this file is never rewritten; edit a CSV copy of it")?;
            Ok(sheet
                .apply(&request.columns, &request.edit)?
                .unwrap_or_else(|own| {
                    conflict = Some(own);
                    old.into()
                }))
        })?;
        let name = match &request.edit {
            Edit::Change { row, .. } => format!("change row {} of", row.number),
            Edit::Remove { row } => format!("delete row {} of", row.number),
            Edit::Add { .. } => "add a row to".into(),
            Edit::AddColumn { .. } => "add a column to".into(),
        };
        history.write(&format!("{name} {}", request.sheet), vec![write])?;
        Ok(conflict)
    }

    /// Puts a CSV copy of a sheet in its place in the project, and gives the copy's name.
    pub(super) fn copy(&self, name: &str) -> Result<String> {
        let (mut history, project) = (self.history(), Project::load()?);
        let (path, role) = find(&project, name)?;
        check_inside(&path)?;
        ensure!(
            role.is_list(),
            "a manual is edited in the program that made it"
        );
        let copy = path.with_extension("csv");
        // The questions call a table by its file's name.
        ensure!(
            role != Role::Table || !copy.exists(),
            "{} exists already; move it away first",
            files::name(&copy)
        );
        let (copy, (grid, _)) = (
            unused(&copy),
            self.grid(&files::open(&path)?, role, &project)?,
        );
        let header = (role != Role::Synonyms && !project.read.no_header).then_some(grid.columns);
        let rows = header
            .into_iter()
            .chain(grid.rows.into_iter().map(|row| row.cells));
        let writes = vec![
            Write::of(&copy, |_| Ok(csv(rows, b',')))?,
            Settings::listing(role, &copy, Some(&path))?,
        ];
        let before = content(&project);
        history.write(&format!("copy {name} as CSV"), writes)?;
        if before.is_some() && content(&Project::load()?) != before {
            history.take_back()?;
            anyhow::bail!(
                "a CSV copy would not hold all that {name} does, so none was made. Edit the file in \
                 the program that made it, or add rows in a second sheet"
            );
        }
        Ok(files::name(&copy))
    }

    /// Takes a sheet out of the project, and leaves its file.
    pub(super) fn unlist(&self, name: &str) -> Result<()> {
        let mut history = self.history();
        let (path, role) = find(&Project::load()?, name)?;
        let write = Settings::write(|settings| {
            settings.unlist(role, &path);
            Ok(())
        })?;
        history.write(&format!("stop using {name}"), vec![write])
    }
}

/// All that a model would learn from, if the files can be read.
fn content(project: &Project) -> Option<Content> {
    let (manual, data, dev) = project.read_all(&Silent).ok()?;
    Content::new(manual.as_deref(), &data, dev.as_ref(), &Silent).ok()
}
