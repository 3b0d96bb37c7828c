//! The instructions of one dense layer on the Cortex-M4, counted in QEMU's trace of the kiosk.

use std::fs;

use anyhow::{Context, Result};

use super::steps::{Made, beside};
use super::{Bench, table};
use crate::cmd;
use crate::emulator::{Emulator, console};
use crate::firmware::Board;
use crate::line_mode::MEASURED_QUESTION;
use crate::process::output;

/// CNN-2 has one dense layer, of answers × dimensions. Its weights' values do not matter here.
const ONE_LAYER: &str =
    "--recipe paper --architecture cnn-2 --min-count 500 --skip-gram-epochs 0 --epochs 1";

pub(super) fn run(bench: &Bench) -> Result<()> {
    let checkpoint = bench.fit("quiz-history", ONE_LAYER)?;
    table::start(
        "One dense layer on the Cortex-M4",
        "Weights | Layer | Instructions | Per multiply-add",
    );
    for weights in ["f32", "int8", "int4", "int2"] {
        let model = bench.export(&checkpoint, &format!("--weights {weights} --labels-only"))?;
        let stated = bench.inspect(&model)?;
        let shape = stated["answers"]
            .as_u64()
            .zip(stated["network"]["dimensions"].as_u64());
        let (rows, columns) = shape.context("inspect gives no shape")?;
        let instructions =
            in_dense_layer(&trace(&model)?).context("no dense layer in the trace")?;
        let each = instructions as f64 / (rows * columns) as f64;
        let cells = [
            format!("{rows} × {columns}"),
            instructions.to_string(),
            format!("{each:.3}"),
        ];
        table::row(weights, &cells);
    }
    Ok(())
}

/// A line for each instruction of booting and answering one question, ending in its function.
fn trace(model: &Made) -> Result<String> {
    let (board, log) = (Board::Stm32f405, beside(&model.path, "trace"));
    let mut command = console(board, &board.build()?, Some(&model.path))?;
    // QEMU 8.1 renamed the option.
    match output(cmd!("qemu-system-arm -help"))?.contains("one-insn-per-tb") {
        true => command.args(["-accel", "tcg,one-insn-per-tb=on"]),
        false => command.arg("-singlestep"),
    };
    command.args(["-d", "exec,nochain", "-D"]).arg(&log);
    let mut emulator = Emulator::start(&mut command)?;
    emulator.read_line()?;
    emulator.write(&[MEASURED_QUESTION, b"name this war\n"].concat())?;
    while !emulator.read_line()?.contains('{') {}
    drop(emulator);
    let trace = fs::read_to_string(&log)?;
    fs::remove_file(log)?;
    Ok(trace)
}

/// What the layer's functions execute, with all that they call. A quantised layer has two: one
/// rounds the input, and one multiplies.
fn in_dense_layer(trace: &str) -> Option<usize> {
    let instructions = trace.lines().filter(|line| line.starts_with("Trace"));
    let functions: Vec<_> = instructions
        .filter_map(|line| line.rsplit(' ').next())
        .collect();
    let in_first_call = |[owner, function]: [&str; 2]| {
        let is_wanted = |name: &&str| name.contains(owner) && name.contains(function);
        let start = functions.iter().position(is_wanted)?;
        let caller = functions[..start].last()?;
        functions[start..].iter().position(|name| name == caller)
    };
    in_first_call(["Dense", "5apply"])
        .or_else(|| Some(in_first_call(["Input", "3new"])? + in_first_call(["Input", "4rows"])?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_includes_callees_and_ends_at_the_return() {
        let functions = [
            "rank",
            "Dense5apply",
            "dot",
            "dot",
            "Dense5apply",
            "rank",
            "dot",
        ];
        let trace = functions.map(|name| format!("Trace 0: 0x7f [0/0] {name}\n"));
        assert_eq!(in_dense_layer(&trace.concat()), Some(4));
        assert_eq!(in_dense_layer(&trace[0]), None);
    }
}
