use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hcnn_pipeline::content::Kind;
use hcnn_pipeline::deliver::{Firmware, c_source, uf2, web};
use hcnn_pipeline::measure::Description;
use hcnn_pipeline::pack::{Board, Export, ExportOptions, TextStorage, export};
use hcnn_project::files::has_extension;
use hcnn_project::project::{Project, adds_to};
use hcnn_project::{files, firmware, site, sources};

use super::guard::Guard;
use super::settings::{checked, project_unless};
use super::{bad_usage, show, wrote};
use crate::terminal::{Terminal, warn};

const UNMEASURED: &str = "accuracy         unmeasured, which is usual with few questions an answer; \
    `trainer eval` measures it on a test file\n";

/// What a blob's file may be called without a warning.
const BLOB_EXTENSIONS: [&str; 3] = ["hcnn", "bin", "blob"];

/// Turns a checkpoint into the model that a device runs, or into a screen for visitors
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  trainer export model.ckpt --max-size 96KiB -o model.hcnn\n  \
    trainer export --format web -o site"
)]
pub struct Args {
    /// What `trainer fit` wrote [default: model.ckpt, with trainer.toml's options]
    checkpoint: Option<PathBuf>,
    /// The model to write [default: model.hcnn, model.c, model.uf2 or the folder site]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The kind of file [default: by the output's extension, or else blob]
    #[arg(long)]
    format: Option<Format>,
    /// The board's firmware as a UF2 file, to get one such file with both it and the model
    #[arg(long, value_name = "FILE")]
    firmware: Option<PathBuf>,
    #[command(flatten)]
    export: ExportOptions,
    /// Export even if the files have changed since the checkpoint was fitted
    #[arg(long)]
    allow_stale: bool,
    /// Turn off trainer.toml's labels-only
    #[arg(long, conflicts_with = "labels_only")]
    no_labels_only: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// The model itself, for `ask`, `push` or a debug probe
    Blob,
    /// A C array, and a header beside it
    C,
    /// A file to drag onto a Raspberry Pi Pico, or another board that takes UF2
    Uf2,
    /// A folder whose index.html is the visitor's screen
    Web,
}

impl Format {
    fn usual_output(self) -> &'static str {
        match self {
            Self::Blob => "model.hcnn",
            Self::C => "model.c",
            Self::Uf2 => "model.uf2",
            Self::Web => "site",
        }
    }

    fn guard(self) -> Guard {
        match self {
            Self::Blob => Guard::BLOB,
            Self::C => Guard::C,
            Self::Uf2 => Guard::UF2,
            Self::Web => Guard::SITE,
        }
    }

    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "c" | "h" => Some(Self::C),
            "uf2" => Some(Self::Uf2),
            _ => None,
        }
    }

    /// The files to write. C's are the array and the header, whichever of the two `output` names.
    fn paths(self, output: PathBuf) -> Result<Vec<PathBuf>> {
        if self == Self::Web {
            return Ok(vec![page_in(&output)?]);
        }
        if self != Self::C {
            return Ok(vec![output]);
        }
        array_name(&output)?;
        let header = output.with_extension("h");
        let source = if output == header {
            output.with_extension("c")
        } else {
            output
        };
        Ok(vec![source, header])
    }

    /// Writes the files of [`Self::paths`]. Pictures are found in the project's `folder`.
    fn write(
        self,
        blob: &[u8],
        paths: &[PathBuf],
        project: &Project,
        options: &ExportOptions,
        folder: &Path,
        firmware: Option<Firmware>,
    ) -> Result<()> {
        let contents = match self {
            Self::Blob => vec![blob.to_vec()],
            Self::Uf2 if let Some(firmware) = firmware => vec![firmware.join(blob)?],
            Self::Uf2 => {
                let (family, address) = uf2_place(options)?;
                vec![uf2::encode(family, address, blob)]
            }
            Self::C => {
                let c = c_source::generate(&array_name(&paths[0])?, blob)?;
                vec![c.source.into(), c.header.into()]
            }
            Self::Web => {
                let site = site::gather(folder, &project.screen, blob, &Terminal)?;
                return site::write(paths[0].parent().unwrap_or(folder), &site);
            }
        };
        let mut files = paths.iter().zip(contents);
        files.try_for_each(|(path, bytes)| files::replace(path, &bytes))
    }
}

/// Where the page of a site in `folder` goes.
fn page_in(folder: &Path) -> Result<PathBuf> {
    if folder.is_file() || has_extension(folder, &["html", "htm"]) {
        return Err(bad_usage(format!(
            "a site is a folder, and {} is the name of a file; write -o site",
            files::name(folder)
        )));
    }
    Ok(folder.join(web::PAGE))
}

/// Warns of a name such as `model.js`, which promises something other than a blob.
fn warn_of_extension(output: &Path) {
    if output.extension().is_some() && !has_extension(output, &BLOB_EXTENSIONS) {
        warn(format!(
            "{} will hold the plain model, as its extension is none of .hcnn, .c and .uf2. For a \
             web page write --format web -o site; --format blob silences this",
            files::name(output)
        ));
    }
}

fn array_name(output: &Path) -> hcnn_pipeline::Result<String> {
    c_source::identifier(&output.file_stem().unwrap_or_default().to_string_lossy())
}

/// A UF2 file is for the Pico, unless another board is named.
fn choose_board(options: &mut ExportOptions, format: Format) -> Result<()> {
    if format == Format::Uf2 {
        if options.own_board.is_none() {
            options.board.get_or_insert(Board::Pico);
        }
        uf2_place(options)?;
    }
    Ok(())
}

fn uf2_place(options: &ExportOptions) -> Result<(u32, u32)> {
    Ok(options
        .board_spec()
        .context("no board is named")?
        .uf2_place()?)
}

impl Args {
    pub fn run(self) -> Result<()> {
        let project = project_unless(self.checkpoint.is_some(), |file| {
            adds_to(&self.export, &file.export)
                || self.format == Some(Format::Web) && file.screen != Default::default()
        })?;
        let mut options = checked(&self.export, &project.export, |export| {
            export.check(Kind::Answers)
        })?;
        options.labels_only &= !self.no_labels_only;
        let format = self.format.or_else(|| Format::of(self.output.as_ref()?));
        let format = format.or(self.firmware.as_ref().map(|_| Format::Uf2));
        if self.firmware.is_some() && format != Some(Format::Uf2) {
            return Err(bad_usage(
                "a firmware goes only in a UF2 file; write --format uf2",
            ));
        }
        if let (None, Some(output)) = (format, &self.output) {
            warn_of_extension(output);
        }
        let format = format.unwrap_or(Format::Blob);
        project.screen.check().context(Project::FILE)?;
        options.screen = project.screen.clone();
        choose_board(&mut options, format)?;
        if format == Format::C {
            // `hcnn_answer` and `hcnn_decide` point into the model for their text.
            options.text.get_or_insert(TextStorage::Plain);
        }
        let outputs = format.paths(self.output.unwrap_or(format.usual_output().into()))?;
        let path = self.checkpoint.unwrap_or("model.ckpt".into());
        // A site's folder is made only once there is something to put in it.
        let is_checked = |output: &&PathBuf| format != Format::Web || output.exists();
        for output in outputs.iter().filter(is_checked) {
            format.guard().check(
                output,
                project
                    .inputs()
                    .chain([&*path])
                    .chain(self.firmware.as_deref()),
            )?;
        }
        let read = |path: &PathBuf| firmware::read(path, files::open(path)?.bytes(), &options);
        let firmware = self.firmware.as_ref().map(read).transpose()?;

        let checkpoint = files::read_checkpoint(&path)?;
        sources::check(&checkpoint, &path, &project, self.allow_stale, &Terminal)?;
        let Export { blob, held_out } = export(&checkpoint, &options, &Terminal)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        format.write(&blob, &outputs, &project, &options, folder, firmware)?;
        show(Description::new(&blob)?)?;
        show(held_out.map_or(UNMEASURED.into(), |held_out| held_out.to_string()))?;
        outputs.iter().try_for_each(|path| show(wrote(path)))
    }
}
