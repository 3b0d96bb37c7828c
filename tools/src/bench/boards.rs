//! What the engine costs on each emulated board, with real questions.

use anyhow::Result;

use super::steps::Made;
use super::{Bench, table};
use crate::firmware::Board;
use crate::line_mode::Kiosk;

/// Each board, set and `--max-size`. The board chooses the arithmetic, unless that follows.
const ROWS: [(Board, &str, &str); 8] = [
    (Board::Stm32f405, "clinc150-1shot", "383KiB"),
    (
        Board::Stm32f405,
        "clinc150-1shot",
        "383KiB --arithmetic fixed",
    ),
    (Board::Pico, "clinc150-1shot", "383KiB"),
    (Board::Mps2An505, "clinc150-1shot", "383KiB"),
    (Board::Hifive1, "clinc150-1shot", "383KiB"),
    (Board::Microbit, "clinc150-1shot", "96KiB"),
    (Board::Stm32f405, "clinc150", "256KiB --only index"),
    (Board::Stm32f405, "quiz-history", "768KiB"),
];

/// A longer test file is sampled evenly.
const MOST_QUESTIONS: usize = 300;

pub(super) const HEADINGS: &str = "Board | Set | Blob KiB | Median instructions | Most instructions | \
                                   RAM to answer | RAM to load | RAM stated | Loading, a byte | Same as the host";

pub(super) fn run(bench: &Bench) -> Result<()> {
    table::start("On the emulated boards", HEADINGS);
    for (board, set, size) in ROWS.into_iter().filter(|(_, set, _)| bench.includes(set)) {
        let options = format!("--board {} --max-size {size}", board.name());
        let model = bench.export(&bench.fit(set, "--seed 1")?, &options)?;
        measure(bench, board, &format!("{set}, {size}"), set, &model)?;
    }
    Ok(())
}

/// Prints a row under [`HEADINGS`].
pub(super) fn measure(
    bench: &Bench,
    board: Board,
    name: &str,
    set: &str,
    model: &Made,
) -> Result<()> {
    let test = bench.rows(set, "test")?;
    let step = test.len().div_ceil(MOST_QUESTIONS).max(1);
    let questions = Vec::from_iter(test.into_iter().step_by(step).map(|row| row.question));
    let mut kiosk = Kiosk::start(board, &board.build()?, &model.path)?;
    let replies = questions.iter().map(|text| kiosk.ask(text.as_bytes()));
    let replies = replies.collect::<Result<Vec<_>>>()?;
    let mut instructions = Vec::from_iter(replies.iter().map(|reply| reply.cost.instructions));
    instructions.sort_unstable();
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
        name.to_owned(),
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
