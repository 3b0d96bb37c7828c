//! `cargo xtask windows`: builds the trainer for Windows, and uses it under Wine.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::process::{output, output_dir, run};
use crate::{cmd, programs, targets};

const TARGET: &str = "x86_64-pc-windows-gnu";
const MINGW: &str = "x86_64-w64-mingw32-gcc";

/// Together they use wildcards, backslashes, spaces, accents, and files that are replaced.
const STEPS: [&[&str]; 5] = [
    &["init", "--conversations"],
    &["fit", r"..\mon café\Q*.CSV", "--table", "director?.csv"],
    &["export", "model.ckpt"],
    &["publish"],
    &["export", "--format", "web", "-o", r"out\site"],
];

/// The last would match `model.hcnn` if a question were taken for a pattern.
const QUESTIONS: [(&str, Option<&str>); 3] = [
    ("what time does the tax office close?", Some("hours")),
    ("¿Dónde está Hacienda?", Some("where")),
    ("model.hcn?", None),
];

/// Takes it from `init` to the replies that this computer's trainer gives.
pub fn check() -> Result<()> {
    let (trainer, host) = (build()?, &crate::trainer::build()?);
    supply_randomness(&trainer)?;
    let work = tempfile::tempdir()?;
    let [theirs, ours] = ["mon café", "host"].map(|name| work.path().join(name));
    let prefix = output_dir("windows/wine")?;
    let windows = |arguments: &[&str]| {
        eprintln!("> trainer {}", arguments.join(" "));
        let mut wine = cmd!("wine {trainer} {arguments...}");
        // Wine would offer to download Mono and Gecko.
        wine.env("WINEDLLOVERRIDES", "mscoree,mshtml=");
        wine.env("WINEPREFIX", &prefix).env("WINEDEBUG", "-all");
        output(wine.env("LC_ALL", "C.UTF-8").current_dir(&theirs))
    };
    let here = |arguments: &[&str]| output(cmd!("{host} {arguments...}").current_dir(&ours));

    fs::create_dir(&theirs)?;
    STEPS.iter().try_for_each(|step| windows(step).map(drop))?;
    fs::create_dir(&ours)?;
    for step in [STEPS[0], &["publish"]] {
        here(step)?;
    }
    let is_same = fs::read(theirs.join("model.hcnn"))? == fs::read(ours.join("model.hcnn"))?;
    ensure!(
        is_same,
        "Windows published another model than this computer"
    );

    for (question, answer) in QUESTIONS {
        let ask = ["ask", "model.hcnn", "--json", question];
        let (reply, expected) = (windows(&ask)?, here(&ask)?);
        ensure!(
            reply == expected,
            "Windows said {reply}, and not {expected}"
        );
        let given = serde_json::from_str::<Value>(&reply)?["answer"].take();
        ensure!(
            answer.is_none_or(|answer| given == answer),
            "{question:?} got {given}"
        );
    }
    eprintln!("{} works under Wine.", trainer.display());
    Ok(())
}

/// Without the teacher and not optimised, which is minutes quicker. A release is built on Windows.
fn build() -> Result<PathBuf> {
    programs::require(&[MINGW, "wine"])?;
    targets::require(TARGET)?;
    let dir = output_dir("windows")?;
    run(cmd!(
        "cargo build --locked -p hcnn-trainer --no-default-features --target {TARGET} --target-dir {dir}"
    ))?;
    Ok(dir.join(TARGET).join("debug/trainer.exe"))
}

/// Rust's programs import `ProcessPrng`, which Debian's Wine 8 lacks. A library beside `program`
/// forwards it to the older function that does the same.
fn supply_randomness(program: &Path) -> Result<()> {
    let library = program.with_file_name("bcryptprimitives");
    let exports = "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n";
    fs::write(library.with_extension("def"), exports)?;
    run(cmd!("{MINGW} -shared -o {library}.dll {library}.def"))
}
