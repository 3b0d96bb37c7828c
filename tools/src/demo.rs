//! `cargo xtask demo`: from the starter questions to a conversation with an emulated chip, or
//! from a campus's to its screen.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Stdio;

use anyhow::Result;

use crate::emulator::console;
use crate::firmware::Board;
use crate::line_mode::Kiosk;
use crate::process::{interact, output, output_dir, root};
use crate::trainer::{self, SAMPLE_QUESTIONS};
use crate::{cmd, programs};

const BOARD: Board = Board::Stm32f405;

pub fn run() -> Result<()> {
    let trainer = trainer::build()?;
    fs::remove_dir_all(output_dir("demo")?)?;
    let model = trainer::starter_model(&trainer, &output_dir("demo")?)?;
    eprintln!("The model is {}", model.display());
    match programs::require(&["qemu-system-arm"]).and_then(|()| BOARD.build()) {
        Ok(firmware) => on_the_chip(&firmware, &model),
        Err(error) => {
            eprintln!("\nThe emulator cannot run: {error:#}");
            eprintln!("Until then, this computer answers in the chip's place.");
            on_the_host(&trainer, &model)
        }
    }
}

/// Makes the campus kiosk's site, and hands it to the desktop's browser.
pub fn open_screen() -> Result<()> {
    let trainer = trainer::build()?;
    fs::remove_dir_all(output_dir("demo-screen")?)?;
    let dir = output_dir("demo-screen")?;
    let campus = root().join("tests/data/kiosk-campus");
    for name in ["trainer.toml", "questions.csv", "directory.csv", "logo.svg"] {
        fs::copy(campus.join(name), dir.join(name))?;
    }
    trainer::run_steps(&trainer, &dir, &["fit", "export --format web -o site"])?;
    let page = dir.join("site").join("index.html");
    eprintln!("\nThis is the screen. If no browser shows it, open it in one:");
    println!("{}", page.display());
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let mut open = cmd!("{opener} {page}");
    open.stdin(Stdio::null());
    // It may last as long as the browser does, and a machine with no desktop has none.
    _ = open.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    Ok(())
}

fn on_the_chip(firmware: &Path, model: &Path) -> Result<()> {
    if io::stdin().is_terminal() {
        eprintln!("\nThis is an emulated STM32F405 in a museum's kiosk. Ctrl-C leaves.");
        return interact(console(BOARD, firmware, Some(model))?);
    }
    eprintln!("\nAsking an emulated STM32F405:");
    let mut kiosk = Kiosk::start(BOARD, firmware, model)?;
    for question in SAMPLE_QUESTIONS {
        let reply = kiosk.ask(question.as_bytes())?;
        println!("> {question}\n{}", reply.answer.text);
        println!("  ({} instructions)", reply.cost.instructions);
    }
    Ok(())
}

fn on_the_host(trainer: &Path, model: &Path) -> Result<()> {
    if io::stdin().is_terminal() {
        eprintln!("\nAsk the museum's kiosk a question. Ctrl-C leaves.");
        return interact(cmd!("{trainer} ask {model}"));
    }
    for question in SAMPLE_QUESTIONS {
        println!(
            "> {question}\n{}",
            output(cmd!("{trainer} ask {model} {question}"))?
        );
    }
    Ok(())
}
