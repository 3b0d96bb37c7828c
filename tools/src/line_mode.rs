//! Asks an emulated kiosk questions, as a host controller would.

use std::io::{self, BufRead};
use std::path::Path;

use anyhow::{Context, Result, bail};
use hcnn::update::frame;
use serde::{Deserialize, Serialize};

use crate::emulator::{Emulator, console, ticks_per_instruction};
use crate::firmware::Board;

const MEASURED_QUESTION: &[u8] = b"\x01M";
const MEASURED_LOAD: &[u8] = b"\x01L\n";

/// A line of `trainer ask --json`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Answer {
    pub answer: Option<String>,
    pub text: String,
    pub confidence: f32,
    pub top: Vec<Guess>,
    /// This and `choices` are absent from the replies stored with blobs of format 1.
    #[serde(default)]
    pub row: Option<String>,
    #[serde(default)]
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Choice {
    pub answer: String,
    pub row: Option<String>,
    pub question: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Guess {
    pub answer: String,
    pub probability: f32,
}

/// A line of `cargo xtask emulate`.
#[derive(Debug, Serialize)]
pub struct Measured {
    #[serde(flatten)]
    pub answer: Answer,
    #[serde(flatten)]
    pub cost: Cost,
}

/// What the chip measured.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Cost {
    /// The engine's work, without the UART's. These are instructions, not cycles.
    pub instructions: u64,
    /// The `Model`, the `Engine`, and the deepest call into the engine.
    pub stack_bytes: u64,
}

/// What a reply holds besides the answer.
#[derive(Deserialize)]
struct Extras {
    error: Option<String>,
    #[serde(default)]
    ticks: u64,
    #[serde(default)]
    stack_bytes: u64,
}

/// The kiosk, running on an emulated board.
pub struct Kiosk {
    board: Board,
    emulator: Emulator,
}

impl Kiosk {
    /// Boots `firmware` with `model` in flash. Fails with the chip's own words if it refuses it.
    pub fn start(board: Board, firmware: &Path, model: &Path) -> Result<Self> {
        let mut emulator = Emulator::start(&mut console(board, firmware, Some(model))?)?;
        // Input sent before the greeting would find the UART off.
        let greeting = emulator.read_line()?;
        if let Some(cause) = greeting.strip_prefix("No usable model: ") {
            bail!("{} refuses {}: {cause}", board.name(), model.display());
        }
        Ok(Self { board, emulator })
    }

    /// Asks one question, which may hold any bytes.
    pub fn ask(&mut self, question: &[u8]) -> Result<Measured> {
        let mut request = MEASURED_QUESTION.to_vec();
        for &byte in question {
            frame::escape(byte, &mut |byte| request.push(byte));
        }
        request.push(b'\n');
        let (reply, cost) = self.exchange(&request)?;
        Ok(Measured {
            answer: serde_json::from_str(&reply)?,
            cost,
        })
    }

    /// Asks the next question of a conversation, and returns the reply's JSON.
    pub fn converse(&mut self, question: &str) -> Result<String> {
        Ok(self.exchange(format!("\x01C{question}\n").as_bytes())?.0)
    }

    /// Sets the local time, such as `2027-03-14T15:00`. The port must be open.
    pub fn set_time(&mut self, now: &str) -> Result<()> {
        self.exchange(format!("\x01T{now}\n").as_bytes()).map(drop)
    }

    /// What `Model::from_bytes` costs.
    pub fn load(&mut self) -> Result<Cost> {
        Ok(self.exchange(MEASURED_LOAD)?.1)
    }

    fn exchange(&mut self, request: &[u8]) -> Result<(String, Cost)> {
        self.emulator.write(request)?;
        let mut reply = self.emulator.read_line()?;
        if reply == "> " {
            reply = self.emulator.read_line()?;
        }
        let extras: Extras = serde_json::from_str(&reply)
            .with_context(|| format!("the emulated chip said {reply:?}"))?;
        if let Some(error) = extras.error {
            bail!("{}: {error}", self.board.name());
        }
        let cost = Cost {
            instructions: (extras.ticks as f64 / ticks_per_instruction(self.board)).round() as u64,
            stack_bytes: extras.stack_bytes,
        };
        Ok((reply, cost))
    }
}

/// The lines of `input` as `trainer ask` cuts them: at LF, less a trailing CR.
pub fn questions(input: impl BufRead) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    input.split(b'\n').map(|line| {
        let mut line = line?;
        line.pop_if(|last| *last == b'\r');
        Ok(line)
    })
}
