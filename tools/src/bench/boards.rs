//! What the engine costs on each emulated board.

use anyhow::Result;

use super::steps::Made;
use super::{Bench, table, teacher};
use crate::firmware::Board;
use crate::image::Image;
use crate::line_mode::{Kiosk, Measured};
use crate::{no_panic, targets};

const ROWS: [(Board, &str, &str); 6] = [
    (Board::Stm32f405, "quiz-history", "768KiB"),
    (Board::Stm32f405, "clinc150", "256KiB"),
    (Board::Stm32f405, "clinc150", "96KiB"),
    (Board::Mps2An505, "clinc150", "256KiB"),
    (Board::Microbit, "clinc150", "96KiB"),
    (Board::Hifive1, "clinc150", "96KiB"),
];

/// A longer test file is sampled evenly.
const MOST_QUESTIONS: usize = 700;

pub(super) const HEADINGS: &str = "Board | Set | Blob KiB | Median instructions | Most instructions | \
                                   RAM to answer | RAM to load | RAM stated | Loading, a byte | Same as the host";

pub(super) fn run(bench: &Bench) -> Result<()> {
    table::start("The engine's size", "Core | Parts | Code | Tables | Both");
    for (core, target) in [
        ("Cortex-M4", targets::CORTEX_M4F),
        ("Cortex-M0", targets::CORTEX_M0),
    ] {
        for (parts, is_lean) in [("All", false), ("An English FAQ's", true)] {
            let engine = Image::read(&no_panic::link_engine(target, is_lean)?)?;
            let (code, both) = (engine.code_bytes()?, engine.flash_bytes()?);
            table::row(
                core,
                &[format!("{parts} | {code} | {} | {both}", both - code)],
            );
        }
    }
    table::start("The firmware's size", "Board | Bytes");
    for board in Board::ALL {
        table::row(
            board.name(),
            &[Image::read(&board.build()?)?.flash_bytes()?.to_string()],
        );
    }
    table::start("On the emulated boards", HEADINGS);
    for (board, set, size) in ROWS.into_iter().filter(|(_, set, _)| bench.includes(set)) {
        measure(bench, board, set, &bench.usual_model(set, size)?)?;
    }
    let (board, set, _) = ROWS[0];
    if bench.includes(set) {
        let taught = bench.fit(set, &format!("{} --seed 1", teacher::ENGLISH))?;
        measure(
            bench,
            board,
            set,
            &bench.export(&taught, "--max-size 512KiB")?,
        )?;
    }
    Ok(())
}

fn sample(bench: &Bench, set: &str) -> Result<Vec<String>> {
    let test = bench.rows(set, "test")?;
    let step = test.len().div_ceil(MOST_QUESTIONS).max(1);
    Ok(test
        .into_iter()
        .step_by(step)
        .map(|row| row.question)
        .collect())
}

fn ask_all(kiosk: &mut Kiosk, questions: &[String]) -> Result<Vec<Measured>> {
    questions
        .iter()
        .map(|question| kiosk.ask(question.as_bytes()))
        .collect()
}

fn sorted_instructions(replies: &[Measured]) -> Vec<u64> {
    let mut instructions: Vec<_> = replies
        .iter()
        .map(|reply| reply.cost.instructions)
        .collect();
    instructions.sort_unstable();
    instructions
}

/// Prints a row under [`HEADINGS`].
pub(super) fn measure(bench: &Bench, board: Board, set: &str, model: &Made) -> Result<()> {
    let questions = sample(bench, set)?;
    let mut kiosk = Kiosk::start(board, &board.build()?, &model.path)?;
    let replies = ask_all(&mut kiosk, &questions)?;
    let instructions = sorted_instructions(&replies);
    let stack_bytes = replies
        .iter()
        .fold(0, |most, reply| reply.cost.stack_bytes.max(most));
    let same = (replies.iter().zip(bench.ask(model, &questions)?))
        .filter(|(reply, on_host)| reply.answer == *on_host)
        .count();
    let stated = bench.inspect(model)?;
    let workspace_bytes: u64 = serde_json::from_value(stated["workspace_bytes"].clone())?;
    let load = kiosk.load()?;
    let cells = [
        set.to_owned(),
        format!("{:.0}", model.kib()?),
        instructions[instructions.len() / 2].to_string(),
        instructions[instructions.len() - 1].to_string(),
        (workspace_bytes + stack_bytes).to_string(),
        (workspace_bytes + load.stack_bytes).to_string(),
        stated["ram_bytes"].to_string(),
        format!("{:.1}", load.instructions as f64 / (1024.0 * model.kib()?)),
        format!("{same} of {}", questions.len()),
    ];
    table::row(board.name(), &cells);
    Ok(())
}
