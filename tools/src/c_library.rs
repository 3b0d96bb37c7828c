//! Builds the C library.
//!
//! Cargo's archive holds Rust's own `memcpy` and `__aeabi_*` routines, which clash with libgcc's
//! and newlib's. For bare metal, it is merged into one object that exports only `hcnn_*`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::firmware::only_parts;
use crate::process::{lock, output_dir, root, run};
use crate::targets::{self, bundled_tool};
use crate::{cmd, xtensa};

pub const ARCHIVE: &str = "libhcnn.a";
pub const HEADER: &str = "hcnn.h";

/// Cargo gives both kinds of library the same name, so one is finished before the next is begun.
const LOCK: &str = "c-library";

/// The kinds of model that a library runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kinds {
    Answers,
    AnswersAndPassages,
    /// Those that need only these parts of the engine.
    Only(&'static str),
}

impl Kinds {
    /// What `--no-passages` chooses.
    pub fn unless(no_passages: bool) -> Self {
        match no_passages {
            true => Self::Answers,
            false => Self::AnswersAndPassages,
        }
    }
}

/// Builds for `target`, or for this computer, and returns the folder with the archive and the
/// header. `ar` is any archiver that can index ELF objects.
pub fn build(target: Option<&str>, kinds: Kinds, ar: &Path) -> Result<PathBuf> {
    let _building = lock(LOCK)?;
    finish(&compile(target.as_slice(), kinds)?, target, kinds, ar)
}

/// [`build`] for each of `targets`, side by side. They are all Xtensa, or none is.
pub fn build_each(targets: &[&str], kinds: Kinds, ar: &Path) -> Result<Vec<PathBuf>> {
    let _building = lock(LOCK)?;
    let build_dir = compile(targets, kinds)?;
    let finished = |target| finish(&build_dir, Some(target), kinds, ar);
    targets.iter().copied().map(finished).collect()
}

/// With no `targets`, for this computer. All share the folder that it returns, and so the macros
/// and build scripts.
fn compile(targets: &[&str], kinds: Kinds) -> Result<PathBuf> {
    let (mut cargo, build_dir) = if targets.iter().copied().any(xtensa::has) {
        targets.iter().copied().try_for_each(xtensa::require)?;
        (xtensa::cargo_build(), output_dir("c/build-xtensa")?)
    } else {
        targets::require_each(targets)?;
        (cmd!("cargo build"), output_dir("c/build")?)
    };
    let targets = targets.iter().map(|target| format!("--target={target}"));
    let features = match kinds {
        Kinds::Answers => only_parts("default,compressed-text"),
        Kinds::AnswersAndPassages => Vec::new(),
        Kinds::Only(parts) => only_parts(parts),
    };
    cargo.args(["--package=hcnn-c", "--profile=firmware", "--target-dir"]);
    run(cargo.arg(&build_dir).args(targets).args(features))?;
    Ok(build_dir)
}

fn finish(build_dir: &Path, target: Option<&str>, kinds: Kinds, ar: &Path) -> Result<PathBuf> {
    let name = target.unwrap_or("host");
    let dir = match kinds {
        Kinds::Answers => format!("c/{name}-no-passages"),
        Kinds::AnswersAndPassages => format!("c/{name}"),
        Kinds::Only(_) => format!("c/{name}-lean"),
    };
    let is_msvc = target.map_or(cfg!(target_env = "msvc"), |own| own.ends_with("-msvc"));
    let built = match is_msvc {
        true => "firmware/hcnn_c.lib",
        false => "firmware/libhcnn_c.a",
    };
    let built = build_dir.join(target.unwrap_or("")).join(built);

    let dir = output_dir(&dir)?;
    let work = tempfile::tempdir_in(&dir)?;
    let work = work.path();
    if name.contains("-none") {
        let object = work.join("hcnn.o");
        seal(name, &built, &object)?;
        run(cmd!("{ar} rcs {work}/{ARCHIVE} {object}").current_dir("."))?;
    } else {
        fs::copy(built, work.join(ARCHIVE))?;
    }
    fs::copy(header(), work.join(HEADER))?;
    for file in [ARCHIVE, HEADER] {
        fs::rename(work.join(file), dir.join(file))?;
    }
    Ok(dir)
}

/// The functions that the header declares.
pub fn exports() -> Result<Vec<String>> {
    let header = fs::read_to_string(header())?;
    let code = header
        .lines()
        .filter(|line| line.starts_with(char::is_alphabetic));
    let names = code.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
    Ok(names
        .filter(|name| name.starts_with("hcnn_"))
        .map(str::to_owned)
        .collect())
}

pub fn header() -> PathBuf {
    root().join("core/c/include").join(HEADER)
}

fn seal(target: &str, archive: &Path, object: &Path) -> Result<()> {
    let tool = |name: &str, bundled: &str, options: &str| match xtensa::has(target) {
        true => Ok(xtensa::binutil(target, name)),
        false => bundled_tool(bundled, options),
    };
    let mut linker = tool("ld", "rust-lld", "-flavor gnu")?;
    linker.args(["--gc-sections", "--relocatable", "-o"]);
    linker.args([object, archive]);
    run(linker.args(exports()?.iter().map(|name| format!("--undefined={name}"))))?;
    let objcopy = |options: &str| {
        let mut objcopy = tool("objcopy", "rust-objcopy", "")?;
        run(objcopy
            .args(options.split(' '))
            .arg("--wildcard")
            .arg(object))
    };
    // Nothing unwinds, and the tables would pull libgcc's unwinder into the firmware.
    objcopy("-R *.ARM.exidx* -R *.ARM.extab* -R *.eh_frame* -R .llvm* --strip-debug")?;
    // GNU ld warns when some objects have this note and others, such as libgcc's, do not.
    objcopy("-R .note.GNU-stack")?;
    objcopy("--keep-global-symbol=hcnn_* --strip-unneeded")
}
