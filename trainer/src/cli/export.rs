use std::path::{Path, PathBuf};

use anyhow::Result;
use hcnn_pipeline::content::Kind;
use hcnn_pipeline::deliver::{c_source, uf2};
use hcnn_pipeline::measure::Description;
use hcnn_pipeline::pack::{Board, Export, ExportOptions, export};

use super::guard::Guard;
use super::settings::{checked, project_unless};
use super::{bad_usage, show, wrote};
use crate::project::adds_to;
use crate::terminal::{Terminal, note, warn};
use crate::{files, sources};

const UNMEASURED: &str = "accuracy         unmeasured, as no question could be held out; the \
    threshold is the usual one\n";

/// Turns a checkpoint into the model that a device runs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer export model.ckpt --max-size 96KiB -o model.hcnn")]
pub struct Args {
    /// What `trainer fit` wrote [default: model.ckpt, with trainer.toml's options]
    checkpoint: Option<PathBuf>,
    /// The model to write [default: model.hcnn, model.c or model.uf2]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The kind of file [default: by the output's extension, or else blob]
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    export: ExportOptions,
    /// Undoes trainer.toml's labels-only
    #[arg(long, conflicts_with = "labels_only")]
    no_labels_only: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// The model itself, for `ask`, `push` or a debug probe
    Blob,
    /// A C array, and a header beside it
    C,
    /// A file to drag onto a Raspberry Pi Pico
    Uf2,
}

impl Format {
    fn extension(self) -> &'static str {
        match self {
            Self::Blob => "hcnn",
            Self::C => "c",
            Self::Uf2 => "uf2",
        }
    }

    fn guard(self) -> Guard {
        match self {
            Self::Blob => Guard::BLOB,
            Self::C => Guard::C,
            Self::Uf2 => Guard::UF2,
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

    /// What goes in each of [`Self::paths`].
    fn contents(self, blob: &[u8], output: &Path) -> Result<Vec<Vec<u8>>> {
        Ok(match self {
            Self::Blob => vec![blob.to_vec()],
            Self::Uf2 => vec![uf2::encode(Board::Pico.model_address(), blob)],
            Self::C => {
                let c = c_source::generate(&array_name(output)?, blob)?;
                vec![c.source.into(), c.header.into()]
            }
        })
    }
}

fn array_name(output: &Path) -> hcnn_pipeline::Result<String> {
    c_source::identifier(&output.file_stem().unwrap_or_default().to_string_lossy())
}

/// A UF2 file is for the Pico.
fn choose_board(options: &mut ExportOptions, format: Format) -> Result<()> {
    if format == Format::Uf2 && *options.board.get_or_insert(Board::Pico) != Board::Pico {
        return Err(bad_usage(
            "only the Pico takes a UF2 file; add --board pico",
        ));
    }
    Ok(())
}

impl Args {
    pub fn run(self) -> Result<()> {
        let project = project_unless(self.checkpoint.is_some(), |file| {
            adds_to(&self.export, &file.export)
        })?;
        let mut options = checked(&self.export, &project.export, |export| {
            export.check(Kind::Answers)
        })?;
        options.labels_only &= !self.no_labels_only;
        let format = self.format.or_else(|| Format::of(self.output.as_ref()?));
        let format = format.unwrap_or(Format::Blob);
        choose_board(&mut options, format)?;
        let default = || Path::new("model").with_extension(format.extension());
        let outputs = format.paths(self.output.unwrap_or_else(default))?;
        let path = self.checkpoint.unwrap_or("model.ckpt".into());
        for output in &outputs {
            format
                .guard()
                .check(output, project.inputs().chain([&*path]))?;
        }

        let checkpoint = files::read_checkpoint(&path)?;
        let name = files::name(&path);
        if checkpoint.is_migrated {
            note(format!(
                "{name} does not record its sources; if any has changed, run `trainer fit` again"
            ));
        } else {
            for change in sources::changes(&checkpoint, &path, &project) {
                warn(format!(
                    "{change} since {name} was fitted; run `trainer fit`, or the old answers ship"
                ));
            }
        }
        let Export { blob, held_out } = export(&checkpoint, &options, &Terminal)?;
        for (path, bytes) in outputs.iter().zip(format.contents(&blob, &outputs[0])?) {
            files::replace(path, &bytes)?;
        }
        show(Description::new(&blob)?)?;
        show(held_out.map_or(UNMEASURED.into(), |held_out| held_out.to_string()))?;
        outputs.iter().try_for_each(|path| show(wrote(path)))
    }
}
