//! Proves at link time that loading, answering, updating and the C library cannot panic.
//!
//! Each program's panic handler calls a function that does not exist, so it links only if the
//! compiler has removed every path to a panic.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::c_library::{self, Kinds};
use crate::firmware::{binary, firmware_cargo};
use crate::process::{output, run};
use crate::targets;

const MISSING: &str = "undefined symbol: this_code_can_panic";

pub fn check() -> Result<()> {
    for target in [targets::CORTEX_M4F, targets::CORTEX_M0] {
        for (program, features) in [
            ("engine", ""),
            ("engine", "passages"),
            ("details", "passages"),
            ("conversation", ""),
            ("screen", ""),
            ("updater", ""),
            ("updater", "passages"),
        ] {
            link(program, features, target)
                .with_context(|| format!("cannot prove `{program}` free of panics on {target}"))?;
        }
        match link("panics", "", target) {
            Ok(_) => bail!("the check let a panicking program through on {target}"),
            Err(error) => ensure!(error.to_string().contains(MISSING), error),
        }
        for kinds in [Kinds::Answers, Kinds::AnswersAndPassages] {
            link_c_library(target, kinds).with_context(|| {
                format!("cannot prove the C library free of panics on {target}")
            })?;
        }
        eprintln!("{target}: no panic path in the engine, the updater or the C library");
    }
    Ok(())
}

/// Links one program of `firmware-example/link-check`, and returns its ELF file.
pub fn link(program: &str, features: &str, target: &str) -> Result<PathBuf> {
    let mut command = firmware_cargo("build", "link-check", target)?;
    output(command.args(["--bin", program, "--features", features]))?;
    Ok(binary(program, target))
}

/// The library's panic handler calls `abort`, and there is no libc here to supply it.
fn link_c_library(target: &str, kinds: Kinds) -> Result<()> {
    let archive = c_library::build(Some(target), kinds, Path::new("ar"))?.join(c_library::ARCHIVE);
    let work = tempfile::tempdir()?;
    let program = work.path().join("program");
    run(c_library::linker()?
        .args(["--entry=hcnn_open", "-o"])
        .args([program, archive]))
}
