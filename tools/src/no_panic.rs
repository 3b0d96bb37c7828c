//! Proves at link time that loading, answering, updating and the C library cannot panic.
//!
//! Each program's panic handler calls a function that does not exist, so it links only if the
//! compiler has removed every path to a panic. Checking a signature is the one exception: the Ed25519
//! crate keeps some bounds checks.
//!
//! The same programs show that one which never sets the time links none of the clock.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::c_library::{self, Kinds};
use crate::firmware::{binary, firmware_cargo, only_parts};
use crate::process::output;
use crate::targets;

const MISSING: &str = "undefined symbol: this_code_can_panic";

/// The parts that are no default.
const ALL: &str = "passages,compressed-text";

pub fn check() -> Result<()> {
    for target in [targets::CORTEX_M4F, targets::CORTEX_M0] {
        for (program, features) in [
            ("engine", ""),
            ("engine", ALL),
            ("details", ALL),
            ("conversation", ""),
            ("conversation", "time"),
            ("conversation", ALL),
            ("updater", ""),
            ("updater", ALL),
        ] {
            let linked = link(program, &["--features", features], target)
                .with_context(|| format!("cannot prove `{program}` free of panics on {target}"))?;
            check_clock(
                &String::from_utf8_lossy(&fs::read(linked)?),
                features == "time",
            )
            .with_context(|| format!("`{program}` on {target}"))?;
        }
        match link("panics", &[""; 0], target) {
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

/// In the names of the functions through which core reaches all of its clock.
const CLOCK: [&str; 3] = ["5clock5shows", "5clock6listen", "5clock4lead"];

fn check_clock(symbols: &str, sets_time: bool) -> Result<()> {
    for name in CLOCK {
        match (symbols.contains(name), sets_time) {
            (true, false) => bail!("it never sets the time, but links {name}"),
            (false, true) => bail!("the check did not find {name}"),
            _ => {}
        }
    }
    Ok(())
}

/// Links one program of `firmware-example/link-check`, and returns its ELF file.
fn link(program: &str, options: &[impl AsRef<OsStr>], target: &str) -> Result<PathBuf> {
    let mut command = firmware_cargo("build", "link-check", target)?;
    output(command.args(["--bin", program]).args(options))?;
    Ok(binary(program, target))
}

/// Links the program that only loads and answers, with every part or with only these.
pub fn link_engine(target: &str, parts: Option<&str>) -> Result<PathBuf> {
    link("engine", &parts.map(only_parts).unwrap_or_default(), target)
}

/// The section of the C library's panic handler.
const HALT: &str = ".text.halt_on_panic";
const SIGNATURES: &str = "hcnn_updater_require_signature";

/// The linker must drop the panic handler, unless the program asks for signatures.
fn link_c_library(target: &str, kinds: Kinds) -> Result<()> {
    let archive = c_library::build(Some(target), kinds, Path::new("ar"))?.join(c_library::ARCHIVE);
    let (work, exports) = (tempfile::tempdir()?, c_library::exports()?);
    let map_without = |unused: &str| {
        let kept = exports.iter().filter(|name| *name != unused);
        let mut link = targets::bundled_tool("rust-lld", "-flavor gnu --gc-sections --print-map")?;
        link.args(["--entry=hcnn_open", "-o"]);
        link.args([&work.path().join("program"), &archive]);
        output(link.args(kept.map(|name| format!("--undefined={name}"))))
    };
    let (unsigned, timeless) = (map_without(SIGNATURES)?, map_without("hcnn_set_time")?);
    ensure!(!unsigned.contains(HALT), "it links its panic handler");
    ensure!(
        timeless.contains(HALT),
        "the check did not find the Ed25519 crate's panics"
    );
    check_clock(&unsigned, true).and(check_clock(&timeless, false))
}
