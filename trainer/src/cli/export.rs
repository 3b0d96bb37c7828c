use std::path::{Path, PathBuf};

use anstream::eprintln;
use anyhow::Result;

use super::guard::Guard;
use super::{bad_usage, checked, project_unless, show, wrote};
use crate::checkpoint::Checkpoint;
use crate::device::{Board, c_source, uf2_for_pico};
use crate::export::{Export, ExportOptions};
use crate::inspect::Description;
use crate::output;
use crate::project::{Project, adds_to};
use crate::terminal::plain;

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
        array_name(&output).map_err(bad_usage)?;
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
            Self::Uf2 => vec![uf2_for_pico(blob)],
            Self::C => {
                let c = c_source::generate(&array_name(output)?, blob)?;
                vec![c.source.into(), c.header.into()]
            }
        })
    }
}

fn array_name(output: &Path) -> Result<String> {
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

/// Someone who edits the questions and forgets to fit would ship the old answers.
fn warn_if_stale(checkpoint: &Path, project: &Project) {
    let changed = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let Some(fitted) = changed(checkpoint) else {
        return;
    };
    if let Some(input) = project.inputs().find(|input| changed(input) > Some(fitted)) {
        eprintln!(
            "warning: {} is newer than {}; run `trainer fit` to take in its changes",
            plain(&input.to_string_lossy()),
            checkpoint.display()
        );
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let project = project_unless(self.checkpoint.is_some(), |file| {
            adds_to(&self.export, &file.export)
        })?;
        let mut options = checked(&self.export, &project.export, ExportOptions::check)?;
        let format = self.format.or_else(|| Format::of(self.output.as_ref()?));
        let format = format.unwrap_or(Format::Blob);
        choose_board(&mut options, format)?;
        let default = || Path::new("model").with_extension(format.extension());
        let outputs = format.paths(self.output.unwrap_or_else(default))?;
        let path = self.checkpoint.unwrap_or("model.ckpt".into());
        for output in &outputs {
            format
                .guard()
                .check(output, project.inputs().chain([&path]))?;
        }

        warn_if_stale(&path, &project);
        let checkpoint = Checkpoint::load(&path)?;
        if let Checkpoint::Passages(_) = checkpoint {
            checked(
                &self.export,
                &project.export,
                ExportOptions::check_for_passages,
            )?;
        }
        let Export { blob, held_out } = checkpoint.export_and_describe(&options)?;
        for (path, bytes) in outputs.iter().zip(format.contents(&blob, &outputs[0])?) {
            output::replace(path, &bytes)?;
        }
        show(Description::new(&blob)?)?;
        show(held_out.as_deref().unwrap_or(UNMEASURED))?;
        outputs.iter().try_for_each(|path| show(wrote(path)))
    }
}
