//! Builds the pages and the WebAssembly engine, and proves that the trainer's copies match them.
//!
//! The copies are committed, so that installing the trainer needs neither Node nor a Rust target.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::process::{DENY_WARNINGS, install_once, output, output_dir, root, run};
use crate::{cmd, programs, targets};

/// Each folder of `web/` that is a page, and where the crate that embeds it has its copy.
const PAGES: [(&str, &str); 2] = [
    ("screen", "trainer/pipeline/assets/screen.html"),
    ("workbench", "trainer/workbench/assets/workbench.html"),
];

const ENGINE: &str = "trainer/pipeline/assets/engine.wasm";

/// Names the compiler that built [`ENGINE`].
const COMPILER: &str = "trainer/pipeline/assets/engine.txt";

const TARGET: &str = "wasm32-unknown-unknown";

pub const BROWSERS: [&str; 2] = ["chromium", "firefox-esr"];

/// What the linter needs.
const LEAST_NODE: [u32; 2] = [20, 19];

/// Installs Node, the npm packages, and the source that the engine is built with.
pub fn set_up() -> Result<()> {
    install_packages()?;
    targets::require_source()
}

/// One of the scripts in `web/emulator`, with rp2040js bundled in.
pub fn emulator(name: &str) -> Result<String> {
    install_packages()?;
    output(npm("build-emulator").arg(format!("emulator/{name}.ts")))
}

fn install_packages() -> Result<()> {
    programs::require(&["node", "npm"])?;
    let version = output(cmd!("node --version"))?;
    let parts = version.trim_start_matches('v').split('.');
    ensure!(
        parts
            .map_while(|part| part.parse::<u32>().ok())
            .ge(LEAST_NODE),
        "please install Node {}.{} or later; this is {version}",
        LEAST_NODE[0],
        LEAST_NODE[1]
    );
    let [list, modules] = ["package-lock.json", "node_modules"].map(|name| folder().join(name));
    install_once(
        &list,
        &modules,
        || run(cmd!("npm ci").current_dir(folder())),
    )
}

/// Runs Prettier, the type checker and ESLint on the pages, and Clippy on the engine.
pub fn lint() -> Result<()> {
    set_up()?;
    run(npm("lint"))?;
    run(engine_cargo("clippy")?.args(DENY_WARNINGS))
}

/// Runs the pages' tests in each browser. One of them starts an emulated board through `XTASK`.
pub fn test(trainer: &Path, is_all: bool) -> Result<()> {
    set_up()?;
    programs::require(&BROWSERS)?;
    let xtask = env::current_exe()?;
    let script = if is_all { "test-all" } else { "test" };
    run(npm(script).env("TRAINER", trainer).env("XTASK", xtask))
}

/// Writes the npm package into `dir`, and returns it. Its engine is the trainer's copy.
pub fn pack(dir: &Path) -> Result<PathBuf> {
    install_packages()?;
    output(npm("pack-engine").arg(dir)).map(PathBuf::from)
}

/// Builds everything, and fails if a copy differs; or with `update`, replaces the copies.
pub fn check(update: bool) -> Result<()> {
    set_up()?;
    let pages = output_dir("web/pages")?;
    run(npm("build").arg(&pages).args(PAGES.map(|own| own.0)))?;
    let mut built = Vec::new();
    for (page, copy) in PAGES {
        built.push((copy, fs::read(pages.join(page).with_extension("html"))?));
    }
    run(engine_cargo("build")?)?;
    let engine = fs::read(output_dir("web")?.join(TARGET).join("web/hcnn_wasm.wasm"))?;
    let compiler = targets::compiler()?;
    let recorded = fs::read_to_string(root().join(COMPILER)).unwrap_or(compiler.clone());
    if update || recorded.trim() == compiler {
        built.extend([(ENGINE, engine), (COMPILER, (compiler + "\n").into())]);
    } else {
        eprintln!(
            "warning: {ENGINE} was NOT compared, as only {} gives its bytes. The tests in browsers \
             still compare its replies with this checkout's",
            recorded.trim()
        );
    }
    if update {
        return (built.iter()).try_for_each(|(copy, bytes)| {
            fs::write(root().join(copy), bytes).with_context(|| format!("cannot write {copy}"))
        });
    }
    compare(root(), &built)?;
    eprintln!(
        "The trainer's {} web assets match their source.",
        built.len()
    );
    Ok(())
}

fn compare(root: &Path, built: &[(&str, Vec<u8>)]) -> Result<()> {
    let differs =
        |(copy, bytes): &&(&str, Vec<u8>)| fs::read(root.join(copy)).ok().as_ref() != Some(bytes);
    let stale: Vec<_> = built.iter().filter(differs).map(|own| own.0).collect();
    ensure!(
        stale.is_empty(),
        "the source no longer builds {}; run `cargo xtask web --update`, and commit the result",
        stale.join(" or ")
    );
    Ok(())
}

fn folder() -> PathBuf {
    root().join("web")
}

fn npm(script: &str) -> Command {
    let mut command = cmd!("npm run --silent {script} --");
    command.current_dir(folder());
    command
}

/// `cargo VERB` on the engine, giving the same bytes in any folder.
///
/// Rust's own `core` is always compiled with it: rustup's build of the target and one made here
/// from source need not give the same bytes, and not every machine can have rustup's.
fn engine_cargo(verb: &str) -> Result<Command> {
    let home = || Some(env::home_dir()?.join(".cargo"));
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(home);
    let folders = [
        (root().to_owned(), "hcnn"),
        (cargo_home.unwrap_or_default(), "cargo"),
        (targets::source_dir()?, "library"),
    ];
    let flags = folders.map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display()));
    let mut command = cmd!(
        "cargo {verb} --locked --package hcnn-wasm --profile web --target {TARGET} -Zbuild-std=core
        -Zbuild-std-features=compiler-builtins-mem"
    );
    command
        .env("CARGO_TARGET_DIR", output_dir("web")?)
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    Ok(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_that_differs_or_is_missing_is_named() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("page"), "old").unwrap();
        compare(folder.path(), &[("page", "old".into())]).unwrap();
        let built = [("page", "new".into()), ("engine", Vec::new())];
        let error = compare(folder.path(), &built).unwrap_err().to_string();
        assert!(error.contains("builds page or engine;"), "{error}");
    }
}
