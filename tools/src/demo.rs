//! `cargo xtask demo`: from the starter questions to a conversation with an emulated chip, or
//! from a campus's to its screen.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::emulator::{qemu, with_console};
use crate::firmware::Board;
use crate::line_mode::Kiosk;
use crate::process::{self, output, output_dir, root};
use crate::programs::{self, QEMU_ARM};
use crate::trainer::{self, SAMPLE_QUESTIONS};

const BOARD: Board = Board::Stm32f405;

pub fn run() -> Result<()> {
    let trainer = trainer::build()?;
    fs::remove_dir_all(output_dir("demo")?)?;
    let model = trainer::starter_model(&trainer, &output_dir("demo")?)?;
    eprintln!("The model is {}", model.display());
    match programs::require(&[QEMU_ARM]).and_then(|()| BOARD.build()) {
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
    for name in ["trainer.toml", "questions.csv", "directory.csv", "logo.svg"] {
        fs::copy(
            root().join("tests/data/kiosk-campus").join(name),
            dir.join(name),
        )?;
    }
    for step in ["fit", "export --format web -o site"] {
        eprintln!("$ trainer {step}");
        process::run(
            Command::new(&trainer)
                .current_dir(&dir)
                .args(step.split(' ')),
        )?;
    }
    let page = dir.join("site").join("index.html");
    eprintln!("\nThis is the screen. If no browser shows it, open it in one:");
    println!("{}", page.display());
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let mut open = Command::new(opener);
    open.arg(&page).stdin(Stdio::null());
    // It may last as long as the browser does, and a machine with no desktop has none.
    _ = open.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    Ok(())
}

fn on_the_chip(firmware: &Path, model: &Path) -> Result<()> {
    if io::stdin().is_terminal() {
        eprintln!("\nThis is an emulated STM32F405 in a museum's kiosk. Ctrl-C leaves.");
        return converse(with_console(&mut qemu(BOARD, firmware, Some(model))?));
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
    let ask = || {
        let mut command = Command::new(trainer);
        command.arg("ask").arg(model);
        command
    };
    if io::stdin().is_terminal() {
        eprintln!("\nAsk the museum's kiosk a question. Ctrl-C leaves.");
        return converse(&mut ask());
    }
    for question in SAMPLE_QUESTIONS {
        println!("> {question}\n{}", output(ask().arg(question))?);
    }
    Ok(())
}

/// Hands the terminal to `command`.
pub fn converse(command: &mut Command) -> Result<()> {
    ensure!(
        command.status()?.success(),
        "{:?} failed",
        command.get_program()
    );
    Ok(())
}
