//! The console for a person at a terminal.

use embedded_io::{Read, Write};

use crate::line::{Line, is_blank};
use crate::misses::Misses;
use crate::port::Port;
use crate::{Board, Loaded, Running};

const CTRL_C: u8 = 0x03;
const BACKSPACE: u8 = 0x08;
const CTRL_U: u8 = 0x15;
const ESC: u8 = 0x1B;
const DELETE: u8 = 0x7F;

const NOTICE: &[u8] = b"Questions that get no answer are saved, to improve the answers.";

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
}

impl Console {
    pub fn new() -> Self {
        Self {
            prompted: false,
            sequence: Sequence::Outside,
        }
    }

    /// Says which model is running, or why none is.
    pub fn greet(
        &mut self,
        port: &mut Port<impl Read + Write>,
        loaded: &Loaded<'_, '_>,
        misses: &Misses,
    ) {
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
                if misses.is_keeping() {
                    port.write(b"\r\n");
                    port.write(NOTICE);
                }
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
        misses: &mut Misses,
    ) {
        if !self.prompted {
            self.start_question(port, line, loaded);
        }
        let sequence = core::mem::replace(&mut self.sequence, Sequence::Outside);
        match (key, sequence) {
            (b'\n', _) => {
                port.write(b"\r\n");
                self.enter(port, line, loaded, board, misses);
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

    // Not inlined, so that its ranking is off the stack while a host is served.
    #[inline(never)]
    fn enter(
        &mut self,
        port: &mut Port<impl Read + Write>,
        line: &Line,
        loaded: &mut Loaded<'_, '_>,
        board: &mut impl Board,
        misses: &mut Misses,
    ) {
        self.prompted = false;
        let typed = line.whole();
        let lost_input = port.take_lost_input();
        let Ok(running) = loaded else {
            return self.greet(port, loaded, misses);
        };
        if typed.is_some_and(is_blank) {
            running.context.reset();
            return self.greet(port, loaded, misses);
        }
        if lost_input {
            return port.write(b"Some of that was lost on the line. Please type it again.");
        }
        running.engine.push(line.tail());
        let question = typed.unwrap_or_default();
        let before = running.context;
        let (reply, _) =
            (running.conversation).answer(running.engine, &mut running.context, question);
        misses.note(running.conversation, &before, question, &reply);
        if let Some(question) = reply.understood() {
            port.write(b"Q: ");
            question.for_each(|piece| show(port, piece, b" "));
            port.write(b"\r\n");
        }
        reply.text().for_each(|piece| show(port, piece, b"\r\n"));
        let mut count = 0;
        while let Some(choice) = reply.choice(count) {
            count += 1;
            port.write_integer(b"\r\n  ", count as u64);
            port.write(b". ");
            choice.question.for_each(|piece| show(port, piece, b" "));
        }
        // A model's own languages have no words for this, and the numbers say it.
        if count > 0 && matches!(reply.language().as_bytes(), b"en") {
            port.write(b"\r\nType a number, or ask again.");
        }
        if let Some(label) = reply.label() {
            board.answered(label);
        } else if misses.is_keeping() {
            // Most visitors never see the greeting.
            port.write(b"\r\n");
            port.write(NOTICE);
        }
    }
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
