//! Publishes the draft, and takes the published model to a file or a device.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use hcnn_pipeline::Silent;
use hcnn_pipeline::deliver::Firmware;
use hcnn_pipeline::deliver::log::{self, Record};
use hcnn_pipeline::message::{counted, quoted};
use hcnn_pipeline::read::{Dataset, Split};
use hcnn_pipeline::report::{Evaluation, FOLDS};
use hcnn_project::device::{Device, USUAL_BAUD, ports};
use hcnn_project::project::Project;
use hcnn_project::publish::versions::{CHECKPOINT, MODEL, SITE, Versions, published};
use hcnn_project::publish::{Comparison, read_tests};
use hcnn_project::{files, firmware, fitting};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::job::JobKind;
use crate::reading::Notes;
use crate::reviewing::keep_log;
use crate::{Workbench, lock};

#[derive(Deserialize, TS)]
pub struct PublishRequest {
    note: String,
    allows_failing: bool,
}

#[derive(Serialize, TS)]
pub struct Checked {
    comparison: Comparison,
    warnings: Vec<String>,
}

/// For a board that takes UF2 files.
#[derive(Serialize, TS)]
pub struct FirmwareFound {
    /// The firmware that [`KIOSK`] is made with, if there is any.
    file: Option<String>,
}

/// Firmware and model in one file. It is made when it is asked for, as the firmware may change.
const KIOSK: &str = "kiosk.uf2";

/// Fails as the download would, since a browser shows no message for that.
pub fn firmware_found() -> Result<Option<FirmwareFound>> {
    let options = Project::load()?.export;
    if options
        .board_spec()
        .is_none_or(|own| own.uf2_family.is_none())
    {
        return Ok(None);
    }
    let found = firmware::find(&options)?;
    if let Some(((_, firmware), blob)) = found.as_ref().zip(published()?) {
        joined(firmware, &blob)?;
    }
    let file = found.map(|(path, _)| files::name(&path));
    Ok(Some(FirmwareFound { file }))
}

fn joined(firmware: &Firmware, blob: &[u8]) -> Result<Vec<u8>> {
    (firmware.join(blob)).context("this version does not suit the board, so publish again")
}

pub fn download(number: u32, name: &str) -> Result<Vec<u8>> {
    if name == KIOSK {
        let found = firmware::find(&Project::load()?.export)?;
        let (_, firmware) =
            found.context("there is no firmware; drop its UF2 file on this page")?;
        return joined(&firmware, &download(number, MODEL)?);
    }
    ensure!(
        [MODEL, SITE].contains(&name),
        "a version has no file {}",
        quoted(name)
    );
    let bytes = Versions::read()?.get(number)?.file(name)?;
    bytes.with_context(|| format!("version {number} has no {name}"))
}

impl Workbench {
    pub fn comparison(&self) -> Result<Checked> {
        let (project, notes) = (Project::load()?, Notes::default());
        let (built, tests) = (self.fresh(&project)?, read_tests(&project, &Silent)?);
        let comparison = built.draft.compare(&project, tests.as_ref(), &notes)?;
        Ok(Checked {
            comparison,
            warnings: notes.into_lines(),
        })
    }

    pub fn publish(&self, request: &PublishRequest) -> Result<u32> {
        let project = Project::load()?;
        [MODEL, CHECKPOINT]
            .iter()
            .try_for_each(|own| files::check_inside(own.as_ref()))?;
        let (built, tests) = (self.fresh(&project)?, read_tests(&project, &Silent)?);
        let comparison = built.draft.compare(&project, tests.as_ref(), &Silent)?;
        built
            .draft
            .publish(&comparison, &request.note, request.allows_failing)
    }

    /// Cross-validates, or for a manual asks the tests.
    pub fn start_report(self: &Arc<Self>) -> Result<()> {
        let project = Project::load()?;
        self.start(JobKind::Report, move |workbench, job| {
            let evaluation = if project.passages.is_some() {
                let tests = read_tests(&project, job)?
                    .context("a manual is measured by its tests; add some first")?;
                let built = workbench.fresh(&project)?;
                Evaluation::on_test_files(&built.draft.blob, None, "the tests", tests, job)?
            } else {
                let (_, mut data, dev) = project.read_all(job)?;
                data.append(dev.unwrap_or_default(), Split::Dev, job);
                let fit = |data: &Dataset| fitting::fit(None, data, None, &project.fit, job);
                let deal = (FOLDS.into(), project.fit.seed.unwrap_or(1));
                Evaluation::cross_validated(&data, deal, fit, project.export.clone(), job)?
            };
            let names = project
                .passages
                .iter()
                .chain(&project.data)
                .map(|own| files::name(own));
            let page = evaluation.html(&Vec::from_iter(names).join(", "), None, &[], None)?;
            *lock(&workbench.report) = Some(page);
            Ok(String::new())
        })
    }

    pub fn devices(&self) -> Vec<PathBuf> {
        self.devices.iter().cloned().chain(ports()).collect()
    }

    /// The page may name only a port that it was offered.
    fn device(&self, name: &str) -> Result<PathBuf> {
        let found = self
            .devices()
            .into_iter()
            .find(|own| own.as_os_str() == name);
        found.with_context(|| format!("there is no serial port {}; check the cable", quoted(name)))
    }

    pub fn push(self: &Arc<Self>, name: &str) -> Result<()> {
        let (port, blob) = (self.device(name)?, published()?.context("publish first")?);
        self.start(JobKind::Device, move |_, job| {
            Device::open(&port, USUAL_BAUD)?.push(&blob, None, job)
        })
    }

    /// Moves a device's misses into the project's logs. It keeps more if the project's log is on.
    pub fn fetch(self: &Arc<Self>, name: &str) -> Result<()> {
        let (port, keeps) = (
            self.device(name)?,
            Project::load()?.screen.log.then_some(true),
        );
        self.start(JobKind::Device, move |_, job| {
            let store = |records: &[Record]| {
                keep_log("device.jsonl".as_ref(), log::write(records).as_bytes()).map(drop)
            };
            let (count, is_keeping) =
                Device::open(&port, USUAL_BAUD)?.fetch(keeps, None, store, job)?;
            let next = match is_keeping {
                true => "It keeps more",
                false => "It keeps none; turn the log on in Settings, and fetch again",
            };
            Ok(format!(
                "the device had kept {}. {next}",
                counted(count, "question")
            ))
        })
    }
}
