//! `cargo xtask demo`: from the starter questions to a conversation with an emulated chip, or
//! from a campus's to its screen.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Stdio;

use anyhow::Result;

use crate::emulator::{check_emulated, console};
use crate::firmware::Board;
use crate::line_mode::Kiosk;
use crate::process::{interact, output, output_dir, root};
use crate::trainer::{self, SAMPLE_QUESTIONS};
use crate::{cmd, programs, touch};

pub fn run(board: Board) -> Result<()> {
    check_emulated(board)?;
    let trainer = trainer::build()?;
    fs::remove_dir_all(output_dir("demo")?)?;
    let dir = output_dir("demo")?;
    let export = format!("export --board {}", board.name());
    trainer::run_steps(&trainer, &dir, &["init", "fit", &export])?;
    let model = dir.join("model.hcnn");
    eprintln!("The model is {}", model.display());
    let emulator = match board {
        Board::Pico => "node",
        Board::Hifive1 => "qemu-system-riscv32",
        _ => "qemu-system-arm",
    };
    match programs::require(&[emulator]).and_then(|()| board.build()) {
        Ok(firmware) => on_the_chip(board, &firmware, &model),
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
    show(&dir.join("site").join("index.html"))
}

/// Puts the museum on an emulated Pico with a touch screen: in the browser, or for `screenshots` of a visit.
pub fn touch(screenshots: Option<&Path>) -> Result<()> {
    let trainer = trainer::build()?;
    fs::remove_dir_all(output_dir("demo-touch")?)?;
    let dir = output_dir("demo-touch")?;
    touch::museum(&trainer, &dir)?;
    let uf2 = touch::blocks(&dir)?;
    let Some(folder) = screenshots else {
        fs::write(dir.join("index.html"), touch::page(&uf2)?)?;
        return show(&dir.join("index.html"));
    };
    fs::create_dir_all(folder)?;
    let mut pico = touch::Panel::start(&uf2)?;
    for (name, steps) in touch::VISIT {
        steps.iter().try_for_each(|&step| pico.take(step))?;
        let path = folder.join(format!("{name}.png"));
        fs::write(&path, touch::png(&pico.picture()?)?)?;
        println!("{}", path.display());
    }
    Ok(())
}

fn show(page: &Path) -> Result<()> {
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

fn on_the_chip(board: Board, firmware: &Path, model: &Path) -> Result<()> {
    if io::stdin().is_terminal() {
        eprintln!(
            "\nThis is an emulated {} in a museum's kiosk. Ctrl-C leaves.",
            board.name()
        );
        return interact(console(board, firmware, Some(model))?);
    }
    eprintln!("\nAsking an emulated {}:", board.name());
    let mut kiosk = Kiosk::start(board, firmware, model)?;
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
