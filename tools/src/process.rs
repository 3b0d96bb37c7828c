//! Runs other programs, from the project's root.

use std::borrow::BorrowMut;
use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, io};

use anyhow::{Context, Result, ensure};

/// Ends a Clippy command.
pub const DENY_WARNINGS: [&str; 3] = ["--", "-D", "warnings"];

/// Makes a command start in the root, and find the programs that were installed for it.
pub fn prepare(mut command: Command) -> Command {
    command.current_dir(root()).env("PATH", search_path());
    // What cargo tells this program about itself would make nested builds start over.
    for (name, _) in env::vars_os() {
        let name = name.to_string_lossy();
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&*name);
        }
    }
    command
}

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

/// `PATH`, then the folders of the running cargo and of the programs in [`cache_dir`].
pub fn search_path() -> OsString {
    let path = env::var_os("PATH").unwrap_or_default();
    let cargo = env::var_os("CARGO").map(|cargo| Path::new(&cargo).with_file_name(""));
    let folders = env::split_paths(&path).chain(cargo);
    env::join_paths(folders.chain([cache_dir().join("bin")])).unwrap_or(path)
}

/// Runs a command to its end. It sees no input and its output counts as progress, because this
/// program's own standard streams carry questions and answers.
pub fn run(mut command: impl BorrowMut<Command>) -> Result<()> {
    interact(
        command
            .borrow_mut()
            .stdin(Stdio::null())
            .stdout(io::stderr()),
    )
}

/// Hands the terminal to a command, until it ends.
pub fn interact(mut command: impl BorrowMut<Command>) -> Result<()> {
    let command = command.borrow_mut();
    let status = start(command, Command::status)?;
    ensure!(status.success(), "{} failed", describe(command));
    Ok(())
}

/// Runs a command and returns what it printed. An error holds what it complained of.
pub fn output(mut command: impl BorrowMut<Command>) -> Result<String> {
    let command = command.borrow_mut();
    let output = start(command, Command::output)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{} failed:\n{complaint}",
        describe(command)
    );
    Ok(String::from_utf8(output.stdout)?.trim_end().to_owned())
}

/// A command that runs in the background. Dropping it stops it.
pub struct Running(pub Child);

impl Running {
    pub fn start(mut command: impl BorrowMut<Command>) -> Result<Self> {
        start(command.borrow_mut(), Command::spawn).map(Self)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn start<T>(command: &mut Command, how: fn(&mut Command) -> io::Result<T>) -> Result<T> {
    how(command).with_context(|| format!("cannot start {}", command.get_program().display()))
}

/// Runs `install`, unless it has already filled `folder` for this version of the file `list`.
pub fn install_once(
    list: &Path,
    folder: &Path,
    install: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let _installing = lock(&list.file_name().unwrap_or_default().to_string_lossy())?;
    let (wanted, installed) = (fs::read(list)?, folder.join(".installed-lock.json"));
    if fs::read(&installed).ok().as_ref() != Some(&wanted) {
        install()?;
        fs::write(installed, wanted)?;
    }
    Ok(())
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
