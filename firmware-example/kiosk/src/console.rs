//! The console for a person at a terminal.

use embedded_io::{Read, Write};
use hcnn::{Model, Offer, Outcome};

use crate::line::Line;
use crate::port::Port;
use crate::{Board, Loaded, Running};

const CTRL_C: u8 = 0x03;
const BACKSPACE: u8 = 0x08;
const CTRL_U: u8 = 0x15;
const ESC: u8 = 0x1B;
const DELETE: u8 = 0x7F;

/// How far into an escape sequence, such as an arrow key's, the terminal is.
#[derive(Clone, Copy)]
enum Sequence {
    Outside,
    Begun,
    Parameters,
}

pub struct Console {
    prompted: bool,
    sequence: Sequence,
    /// The answers last offered, which a number picks.
    offer: Offer,
}

impl Console {
    pub fn new() -> Self {
        Self {
            prompted: false,
            sequence: Sequence::Outside,
            offer: Offer::default(),
        }
    }

    /// Says which model is running, or why none is.
    pub fn greet(&mut self, port: &mut Port<impl Read + Write>, loaded: &Loaded<'_, '_>) {
        port.start_line();
        match loaded {
            Ok(Running { model, .. }) => {
                port.write_integer(b"Ask me a question. (", model.answer_count() as u64);
                port.write(b" answers");
                if !model.content_version().is_empty() {
                    port.write(b", version ");
                    show(port, model.content_version(), b"\r\n");
                }
                port.write(b")");
            }
            Err(error) => write!(port, "No usable model: {error}"),
        }
        self.prompted = false;
        self.prompt(port);
    }

    pub fn press(
        &mut self,
        key: u8,
        port: &mut Port<impl Read + Write>,
        line: &mut Line,
        loaded: &mut Loaded<'_, '_>,
        board: &mut impl Board,
    ) {
        if !self.prompted {
            self.start_question(port, line, loaded);
        }
        let sequence = core::mem::replace(&mut self.sequence, Sequence::Outside);
        match (key, sequence) {
            (b'\n', _) => {
                port.write(b"\r\n");
                self.enter(port, line, loaded, board);
                self.start_question(port, line, loaded);
            }
            (CTRL_C | CTRL_U, _) => {
                self.prompted = false;
                self.start_question(port, line, loaded);
            }
            (BACKSPACE | DELETE, _) if line.pop() => port.write(b"\x08 \x08"),
            (BACKSPACE | DELETE, _) => {}
            (ESC, _) => self.sequence = Sequence::Begun,
            (b'[' | b'O', Sequence::Begun) | (0x20..0x40, Sequence::Parameters) => {
                self.sequence = Sequence::Parameters;
            }
            (_, Sequence::Parameters) => {}
            (b'\t' | 0x20.., _) => {
                let key = key.max(b' ');
                port.write(&[key]);
                line.push(key, |older| {
                    if let Ok(Running { engine, .. }) = loaded {
                        engine.push(older);
                    }
                });
            }
            _ => {}
        }
    }

    fn prompt(&mut self, port: &mut Port<impl Read + Write>) {
        if !core::mem::replace(&mut self.prompted, true) {
            port.start_line();
            port.write(b"> ");
        }
    }

    fn start_question(
        &mut self,
        port: &mut Port<impl Read + Write>,
        line: &mut Line,
        loaded: &mut Loaded<'_, '_>,
    ) {
        line.clear();
        if let Ok(Running { engine, .. }) = loaded {
            engine.reset();
        }
        self.prompt(port);
    }

    fn enter(
        &mut self,
        port: &mut Port<impl Read + Write>,
        line: &Line,
        loaded: &mut Loaded<'_, '_>,
        board: &mut impl Board,
    ) {
        self.prompted = false;
        let offer = core::mem::take(&mut self.offer);
        let typed = line.whole().map(<[u8]>::trim_ascii);
        let lost_input = port.take_lost_input();
        let (model, engine) = match loaded {
            Ok(Running { model, engine, .. }) if typed != Some(b"") => (*model, engine),
            _ => return self.greet(port, loaded),
        };
        if lost_input {
            return port.write(b"Some of that was lost on the line. Please type it again.");
        }
        if let Some(index) = typed.and_then(|typed| offer.pick(typed)) {
            return give_answer(port, model, index, board);
        }

        engine.push(line.tail());
        let ranking = engine.rank();
        if let Some(guess) = ranking.answer() {
            return give_answer(port, model, guess.index, board);
        }
        show(port, ranking.heading(), b"\r\n");
        if ranking.outcome() == Outcome::Choices {
            self.offer = Offer::new(&ranking);
            for (number, choice) in (1..).zip(ranking.choices()) {
                port.write_integer(b"\r\n  ", number);
                port.write(b". ");
                show(port, choice.question, b" ");
            }
            port.write(b"\r\nType a number, or ask again.");
        }
    }
}

fn give_answer(
    port: &mut Port<impl Read + Write>,
    model: &Model<'_>,
    index: usize,
    board: &mut impl Board,
) {
    show(port, model.text(index).unwrap_or_default(), b"\r\n");
    board.answered(model.label(index).unwrap_or_default());
}

/// Writes the model's text without the control characters that would command the terminal.
fn show(port: &mut Port<impl Read + Write>, text: &str, line_break: &[u8]) {
    for character in text.chars() {
        if character == '\n' {
            port.write(line_break);
        } else if character == '\t' || !character.is_control() {
            port.write_character(character);
        }
    }
}
