//! Shows the project's sheets with their findings, and edits them.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use hcnn_pipeline::Silent;
use hcnn_pipeline::content::Content;
use hcnn_pipeline::edit::{Edit, Obstacle, csv};
use hcnn_pipeline::message::quoted;
use hcnn_pipeline::read::{Grid, Holds, InputFormat, ReadOptions, Source, sheet_names};
use hcnn_project::files::{self, check_inside};
use hcnn_project::project::Project;
use hcnn_project::roles::Role;
use hcnn_project::settings::Settings;
use hcnn_project::writes::Write;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::folder::{Done, Folder, unused};
use crate::reading::{Remark, Severity};

/// The sheet that the page calls `name`. No other path ever comes from the page.
pub fn find(project: &Project, name: &str) -> Result<(PathBuf, Role)> {
    let found = project.sheets().find(|own| files::name(own.0) == name);
    let (path, role) =
        found.with_context(|| format!("the project has no sheet {}", quoted(name)))?;
    Ok((path.into(), role))
}

#[derive(Serialize, TS)]
pub struct Sheet {
    name: String,
    role: Role,
    findings: Vec<Remark>,
    /// `None` if it cannot be read. No two of its columns have the same name.
    grid: Option<Grid>,
    access: Access,
    /// How it is read, and what the keeper may choose from to change that.
    #[ts(type = "Record<string, unknown>")]
    options: ReadOptions,
    headings: Vec<String>,
    tabs: Vec<String>,
    has_encoding: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
enum Access {
    Editable,
    ReadOnly,
    /// Its format cannot be written back as it is.
    Foreign,
}

#[derive(Deserialize, TS)]
pub struct EditRequest {
    sheet: String,
    edit: Edit,
}

#[derive(Serialize, TS)]
pub struct Edited {
    obstacle: Option<Obstacle>,
    done: Done,
    /// As it is now.
    sheet: Sheet,
}

fn grid(source: &Source, role: Role, project: &Project) -> Result<(Grid, Access)> {
    if let Some(sheet) = role.open(source, &project.read)? {
        let is_read_only = files::is_read_only(source.name().as_ref());
        return Ok((
            sheet.into_grid(),
            if is_read_only {
                Access::ReadOnly
            } else {
                Access::Editable
            },
        ));
    }
    let (options, own) = (role.options(&project.read), [source.name().into()]);
    // In some formats, an answer's text is in another file than its questions.
    let paths = if role == Role::Questions {
        &project.data[..]
    } else {
        &own
    };
    let grid = match Grid::read(source, &options, role.holds())? {
        Some(grid) => grid,
        None => Grid::of_questions(&files::read_data(paths, &options, &Silent)?, source.name()),
    };
    Ok((grid, Access::Foreign))
}

impl Folder {
    pub fn sheet(&mut self, name: &str) -> Result<Sheet> {
        let project = Project::load()?;
        let (path, role) = find(&project, name)?;
        check_inside(&path)?;
        let findings = self.reading.findings.iter().filter(|own| own.file == name);
        let mut sheet = Sheet {
            name: name.into(),
            role,
            findings: findings.cloned().collect(),
            grid: None,
            access: Access::Foreign,
            options: role.holds().options(&role.options(&project.read), name),
            headings: Vec::new(),
            tabs: Vec::new(),
            has_encoding: false,
        };
        let source = files::open(&path).map_err(anyhow::Error::from);
        if let Ok(source) = &source {
            let (format, any) = (
                source.format(&sheet.options),
                Grid::read(source, &sheet.options, Holds::Unknown),
            );
            sheet.headings = any.ok().flatten().map_or(Vec::new(), |grid| grid.columns);
            sheet.tabs = sheet_names(source);
            sheet.has_encoding = !matches!(
                format,
                Ok(InputFormat::Xlsx
                    | InputFormat::Word
                    | InputFormat::Pdf
                    | InputFormat::Dialogflow)
            );
        }
        let read = match role {
            Role::Passages => files::read_manual(&path, &project.read, &Silent)
                .map(|own| (Grid::of_passages(&own.passages), Access::Foreign)),
            _ => source.and_then(|source| grid(&source, role, &project)),
        };
        match read {
            Ok((mut grid, access)) => {
                let mut keys = self.keys(name);
                keys.assign(&mut grid);
                self.set_keys(name, keys)?;
                grid.columns = grid.names();
                (sheet.grid, sheet.access) = (Some(grid), access);
            }
            Err(_)
                if sheet
                    .findings
                    .iter()
                    .any(|own| own.severity == Severity::Error) => {}
            Err(error) => sheet
                .findings
                .push(Remark::of_problem(&format!("{error:#}"), &project)),
        }
        Ok(sheet)
    }

    pub fn edit(&mut self, EditRequest { sheet: name, edit }: &EditRequest) -> Result<Edited> {
        let project = Project::load()?;
        let (path, role) = find(&project, name)?;
        if let (Role::Suggested, Edit::Put(put)) = (role, edit) {
            let types = |column: &str| put.typed.keys().any(|own| own.eq_ignore_ascii_case(column));
            ensure!(
                types("label") || !types("answer"),
                "an answer is changed in its own sheet, and not among the suggestions"
            );
        }
        let (mut keys, mut obstacle) = (self.keys(name), None);
        let write = Write::of(&path, |old| {
            let old = old.with_context(|| format!("{name} is gone"))?;
            let sheet = role.open(&Source::new(name, old)?, &project.read)?;
            let sheet = sheet.context("this file is never rewritten; edit a CSV copy of it")?;
            Ok(sheet.apply(&mut keys, edit)?.unwrap_or_else(|own| {
                obstacle = Some(own);
                old.into()
            }))
        })?;
        let (step, message) = match edit {
            Edit::Put(put) if put.seen.is_some() => ("change a row of", "saved the row in"),
            Edit::Put(_) => ("add a row to", "added a row to"),
            Edit::Remove { .. } => ("delete a row of", "deleted the row from"),
            Edit::AddColumn { .. } => ("add a column to", "added the column to"),
        };
        let done = self.step(
            &format!("{step} {name}"),
            format!("{message} {name}"),
            vec![write],
        )?;
        self.set_keys(name, keys)?;
        Ok(Edited {
            obstacle,
            done,
            sheet: self.sheet(name)?,
        })
    }

    /// Puts a CSV copy of a sheet in its place in the project.
    pub fn copy(&mut self, name: &str) -> Result<Done> {
        let project = Project::load()?;
        let (path, role) = find(&project, name)?;
        check_inside(&path)?;
        ensure!(
            role != Role::Passages,
            "a manual is edited in the program that made it"
        );
        let copy = path.with_extension("csv");
        // The questions call a table by its file's name.
        ensure!(
            role != Role::Table || !copy.exists(),
            "{} exists already; move it away first",
            files::name(&copy)
        );
        let (copy, (grid, _)) = (unused(&copy), grid(&files::open(&path)?, role, &project)?);
        let mut options = role.holds().options(&role.options(&project.read), name);
        (
            options.input_format,
            options.encoding,
            options.delimiter,
            options.sheet,
        ) = Default::default();
        let header = (role != Role::Synonyms && !options.no_header).then_some(grid.columns);
        let rows = header
            .into_iter()
            .chain(grid.rows.into_iter().map(|row| row.cells));
        let writes = vec![
            Write::of(&copy, |_| Ok(csv(rows, b',')))?,
            Settings::listing(role, &copy, Some(&path), &options)?,
        ];
        let before = content(&project);
        let message = format!(
            "the project now uses {}. {name} is untouched",
            files::name(&copy)
        );
        let done = self.step(&format!("copy {name} as CSV"), message, writes)?;
        if before.is_some() && content(&Project::load()?) != before {
            self.history.take_back(done.step.unwrap_or_default())?;
            bail!(
                "a CSV copy would not hold all that {name} does, so none was made. Edit the file in \
                 the program that made it, or add rows in a second sheet"
            );
        }
        Ok(done.about(&copy))
    }
}

/// All that a model would learn from, if the files can be read.
fn content(project: &Project) -> Option<Content> {
    let (manual, data, dev) = project.read_all(&Silent).ok()?;
    Content::new(manual.as_deref(), &data, dev.as_ref(), &Silent).ok()
}
