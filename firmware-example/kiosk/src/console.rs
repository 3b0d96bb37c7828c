//! The console for a person at a terminal.

use embedded_io::{Read, Write};
use hcnn::{Model, Ranking};

use crate::line::Line;
use crate::port::Port;
use crate::{Board, Loaded, Running};

const CTRL_C: u8 = 0x03;
const BACKSPACE: u8 = 0x08;
const CTRL_U: u8 = 0x15;
const ESC: u8 = 0x1B;
const DELETE: u8 = 0x7F;

const CHOICES: usize = 3;
const CHOICE_WIDTH: usize = 70;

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
    choices: [Option<usize>; CHOICES],
}

impl Console {
    pub fn new() -> Self {
        Self {
            prompted: false,
            sequence: Sequence::Outside,
            choices: [None; CHOICES],
        }
    }

    /// Says which model is running, or why none is.
    pub fn greet(&mut self, port: &mut Port<impl Read + Write>, loaded: &Loaded<'_, '_>) {
        port.start_line();
        match loaded {
            Ok(Running { model, .. }) => {
                write!(port, "Ask me a question. ({} answers", model.answer_count());
                if !model.content_version().is_empty() {
                    port.write(b", version ");
                    show(port, model.content_version().chars());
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
        let offered = core::mem::take(&mut self.choices);
        let typed = line.whole().map(<[u8]>::trim_ascii);
        let lost_input = port.take_lost_input();
        let (model, engine) = match loaded {
            Ok(Running { model, engine, .. }) if typed != Some(b"") => (*model, engine),
            _ => return self.greet(port, loaded),
        };
        if lost_input {
            return port.write(b"Some of that was lost on the line. Please type it again.");
        }
        if let Some(&[digit @ b'1'..=b'9']) = typed
            && let Some(&Some(index)) = offered.get(usize::from(digit - b'1'))
        {
            return give_answer(port, model, index, board);
        }

        engine.push(line.tail());
        let ranking = engine.rank();
        if let Some(guess) = ranking.answer() {
            return give_answer(port, model, guess.index, board);
        }
        self.choices = close_guesses(&ranking, model.threshold());
        if self.choices[0].is_none() {
            return show(port, ranking.text().chars());
        }
        port.write(b"Did you mean:\r\n");
        for (number, &index) in (1usize..).zip(self.choices.iter().flatten()) {
            write!(port, "  {number}. ");
            show_choice(port, model, index);
        }
        port.write(b"Type a number, or ask again.");
    }
}

/// The guesses worth offering for a declined question: none if the model knew no word or was not
/// half way to answering, and otherwise those at least a quarter as likely as the best.
fn close_guesses(ranking: &Ranking<'_>, threshold: f32) -> [Option<usize>; CHOICES] {
    let mut choices = [None; CHOICES];
    if ranking.known_share() > 0.0 && ranking.confidence() >= threshold / 2.0 {
        let mut best = 0.0f32;
        for (choice, guess) in choices.iter_mut().zip(ranking.top()) {
            best = best.max(guess.probability);
            *choice = (guess.probability >= best / 4.0).then_some(guess.index);
        }
    }
    choices
}

fn give_answer(
    port: &mut Port<impl Read + Write>,
    model: &Model<'_>,
    index: usize,
    board: &mut impl Board,
) {
    show(port, model.text(index).unwrap_or_default().chars());
    board.answered(model.label(index).unwrap_or_default());
}

/// One line: the label as words, then as much of the text as fits.
fn show_choice(port: &mut Port<impl Read + Write>, model: &Model<'_>, index: usize) {
    let label = model.label(index).unwrap_or_default();
    let text = model.text(index).unwrap_or_default();
    let parts = [label, ": ", text];
    let parts = &parts[..if label == text { 1 } else { 3 }];
    let characters = parts.iter().flat_map(|part| part.chars());
    let mut characters = characters.map(|c| if c == '_' || c == '\n' { ' ' } else { c });
    show(port, characters.by_ref().take(CHOICE_WIDTH));
    if characters.next().is_some() {
        port.write(b"...");
    }
    port.write(b"\r\n");
}

/// Writes the model's text without the control characters that would command the terminal.
fn show(port: &mut Port<impl Read + Write>, text: impl Iterator<Item = char>) {
    for character in text {
        if character == '\n' {
            port.write(b"\r\n");
        } else if character == '\t' || !character.is_control() {
            port.write(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
}
