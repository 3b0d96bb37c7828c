//! Runs other programs, from the project's root.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use anyhow::{Context, Result, ensure};

/// The checkout.
pub fn root() -> &'static Path {
    let tools = Path::new(env!("CARGO_MANIFEST_DIR"));
    tools.parent().expect("tools/ is inside the checkout")
}

/// A folder under `target/` for what the tasks make.
pub fn output_dir(name: &str) -> Result<PathBuf> {
    let dir = root().join("target").join(name);
    fs::create_dir_all(&dir).with_context(|| format!("cannot create {}", dir.display()))?;
    Ok(dir)
}

/// Keeps other threads and processes out of the step called `name` until the result is dropped.
pub fn lock(name: &str) -> Result<File> {
    lock_file(&output_dir("locks")?.join(name))
}

/// As [`lock`], among all of the user's checkouts, which share what is installed.
pub fn lock_installing() -> Result<File> {
    let dir = cache_dir();
    fs::create_dir_all(&dir).with_context(|| format!("cannot create {}", dir.display()))?;
    lock_file(&dir.join("lock"))
}

fn lock_file(path: &Path) -> Result<File> {
    let file = File::create(path)?;
    file.lock()?;
    Ok(file)
}

/// The user's folder for programs that could not be installed harmlessly.
pub fn cache_dir() -> PathBuf {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let cache = chosen.filter(|dir| dir.is_absolute());
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache")));
    cache.unwrap_or(root().join("target")).join("hcnn-xtask")
}

/// `PATH`, then the programs in [`cache_dir`].
pub fn search_path() -> OsString {
    let path = env::var_os("PATH").unwrap_or_default();
    env::join_paths(env::split_paths(&path).chain([cache_dir().join("bin")])).unwrap_or(path)
}

/// A command that finds unpacked programs, as does whatever it starts.
pub fn command(name: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(name);
    command.env("PATH", search_path());
    command
}

/// `cargo` in the root, with arguments separated by spaces.
pub fn cargo(arguments: &str) -> Command {
    let mut command = outside_cargo(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root()).args(arguments.split(' '));
    command
}

/// A [`command`] that is cargo, or may start it.
pub fn outside_cargo(name: impl AsRef<OsStr>) -> Command {
    let mut command = command(name);
    // What cargo tells this program about itself would make nested builds start over.
    for (name, _) in env::vars_os() {
        let name = name.to_string_lossy();
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&*name);
        }
    }
    command
}

/// Runs a command to its end. It sees no input and its output counts as progress, because this
/// program's own standard streams carry questions and answers.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.stdin(Stdio::null()).stdout(io::stderr()).status();
    let status = status.with_context(|| format!("cannot start {:?}", command.get_program()))?;
    ensure!(status.success(), "{} failed", describe(command));
    Ok(())
}

/// Runs a command and returns what it printed. An error holds what it complained of.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output();
    let output = output.with_context(|| format!("cannot start {:?}", command.get_program()))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{} failed:\n{complaint}",
        describe(command)
    );
    Ok(String::from_utf8(output.stdout)?.trim_end().to_owned())
}

fn describe(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    format!("`{}`", words.join(" "))
}

/// A file with these bytes, which outlives the call.
pub fn cached(bytes: &[u8], extension: &str) -> Result<PathBuf> {
    let dir = output_dir("emulator")?;
    let mut file = tempfile::NamedTempFile::new_in(&dir)?;
    file.write_all(bytes)?;
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes);
    let path = dir.join(format!("{hash:016x}.{extension}"));
    file.persist(&path)?;
    Ok(path)
}
