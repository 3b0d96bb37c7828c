//! A question-answering console for any board with a serial line.
//!
//! [`run`] serves three kinds of line on the same port, told apart by their first byte: a person's
//! typing, a host controller's requests, and the frames of `trainer push`. There are no modes, so
//! neither end can be left in the wrong one by a reset.
#![no_std]
#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod board;
mod clock;
mod console;
mod cost;
#[cfg(feature = "misses")]
mod journal;
mod json;
mod key;
mod line;
mod line_mode;
mod lock;
mod log_flash;
#[cfg_attr(not(feature = "misses"), path = "no_misses.rs")]
mod misses;
mod port;
mod ring;
mod storage;
mod uart;
#[cfg(feature = "usb")]
mod usb;
mod workspace;

use embedded_io::{Read, Write};
use hcnn::conversation::{Context, Conversation};
use hcnn::update::{Flash, Progress, START, Slot, UpdateError, Updater, active_slot, read_model};
use hcnn::{Engine, Model};

pub use board::{Board, Desk, Uptime};
pub use line_mode::REQUEST;
pub use log_flash::{LOG_PAGE, LogFlash};
pub use ring::Ring;
pub use storage::{OneSlot, TwoSlots};
pub use uart::{Overrun, Serial, Uart};
#[cfg(feature = "usb")]
pub use usb::{Impatient, UsbSerial};
pub use workspace::Workspace;

use clock::Clock;
use console::Console;
use line::Line;
use misses::Misses;
use port::{Port, Silence};

/// Serves the serial line until it reports the end of its input, which a UART never does.
pub fn run(
    serial: impl Read + Write,
    flash: &mut impl Flash,
    workspace: &mut (impl Workspace + ?Sized),
    board: &mut impl Board,
) {
    let mut port = Port::new(serial);
    let mut updater = Updater::new(workspace.words());
    let is_locked = !cfg!(feature = "open-port") && !board.is_in_maintenance();
    updater.set_locked(is_locked);
    key::require_signature(&mut updater);
    let mut misses = Misses::new(board, is_locked);
    let (mut clock, mut news) = (Clock::default(), News::UNTOLD);
    loop {
        let blob = active_blob(flash, workspace.words());
        let (misses, clock, news) = (&mut misses, &mut clock, &mut news);
        if answer_questions(&mut port, blob, workspace, board, misses, clock, news).is_none() {
            return;
        }
        match receive_frames(&mut port, &mut updater, flash, board) {
            Some(Progress::Reload) => *news = News::UNTOLD,
            Some(_) => {}
            None => return,
        }
    }
}

/// Who has yet to hear of a new model.
struct News {
    console: bool,
    screen: bool,
}

impl News {
    const UNTOLD: Self = Self {
        console: true,
        screen: true,
    };
}

struct Running<'r, 'a> {
    blob: &'a [u8],
    model: &'a Model<'a>,
    engine: &'r mut Engine<'a>,
    conversation: &'r mut Conversation<'a>,
    /// One visitor is served at a time, on the console or through a host.
    context: Context,
}

/// The running model, or why there is none.
type Loaded<'r, 'a> = Result<Running<'r, 'a>, UpdateError>;

fn active_blob(flash: &impl Flash, workspace_words: usize) -> Result<&[u8], UpdateError> {
    let slot = match flash.has_second_slot() {
        true => active_slot(flash, workspace_words)?,
        false => Slot::First,
    };
    Ok(read_model(flash, slot)?)
}

/// Returns when a frame begins, or with `None` at the end of input.
// Not inlined, so that the engine and the updater's second model never share the stack.
#[inline(never)]
fn answer_questions(
    port: &mut Port<impl Read + Write>,
    blob: Result<&[u8], UpdateError>,
    workspace: &mut (impl Workspace + ?Sized),
    board: &mut impl Board,
    misses: &mut Misses,
    clock: &mut Clock,
    news: &mut News,
) -> Option<()> {
    // The model and the engine are borrowed where they stand: each move would cost stack.
    let model = Model::from_bytes(blob.unwrap_or_default());
    let mut engine = match &model {
        Ok(model) => start_engine(model, workspace),
        Err(error) => Err(*error),
    };
    let mut conversation = match &model {
        Ok(model) => Conversation::new(model, blob.unwrap_or_default()),
        Err(error) => Err(*error),
    };
    let mut loaded = match (blob, &mut conversation, &mut engine) {
        (Ok(blob), Ok(conversation), Ok(engine)) => Ok(Running {
            blob,
            model: conversation.model(),
            engine,
            conversation,
            context: Context::new(),
        }),
        (Err(error), ..) => Err(error),
        (_, &mut Err(error), _) | (.., &mut Err(error)) => Err(error.into()),
    };
    let mut line = Line::new();
    let mut console = Console::new();
    if core::mem::take(&mut news.console) {
        console.greet(port, &loaded, misses);
    }
    loop {
        match port.poll() {
            Err(Silence::End) => return None,
            Err(Silence::Pause) => {
                clock.tell(&mut loaded, board);
                attend(
                    &mut loaded,
                    board,
                    misses,
                    core::mem::take(&mut news.screen),
                );
            }
            Ok(START) => {
                port.unread(START);
                return Some(());
            }
            Ok(REQUEST) => {
                console = Console::new();
                // One that is cut short is dropped, and the next poll says whether the input has ended.
                line_mode::serve(port, &mut line, &mut loaded, board, misses, clock);
            }
            Ok(key) => {
                if key == b'\n' {
                    clock.tell(&mut loaded, board);
                }
                console.press(key, port, &mut line, &mut loaded, board, misses);
            }
        }
    }
}

/// Lets the board serve a visitor of its own.
fn attend(loaded: &mut Loaded<'_, '_>, board: &mut impl Board, misses: &mut Misses, is_new: bool) {
    match loaded {
        Ok(running) => {
            let (conversation, is_logged) = (&*running.conversation, misses.is_keeping());
            board.attend(Ok(Desk {
                blob: running.blob,
                conversation,
                engine: running.engine,
                is_new,
                is_logged,
                log: &mut |before, question, after| {
                    misses.note(
                        conversation,
                        before,
                        question,
                        &conversation.last_reply(after),
                    );
                },
            }));
        }
        Err(error) => board.attend(Err(*error)),
    }
}

// Not inlined, so that the engine's temporary copies leave the stack.
#[inline(never)]
fn start_engine<'a>(
    model: &'a Model<'a>,
    workspace: &'a mut (impl Workspace + ?Sized),
) -> Result<Engine<'a>, hcnn::Error> {
    Engine::new(model, workspace.lend(model.workspace_words()))
}

/// Returns at a commit or at the first byte outside a frame. Loading checks the whole model, which
/// is too slow to repeat between frames.
#[inline(never)]
fn receive_frames(
    port: &mut Port<impl Read + Write>,
    updater: &mut Updater,
    flash: &mut impl Flash,
    board: &mut impl Board,
) -> Option<Progress> {
    loop {
        let byte = match port.read() {
            Ok(byte) => byte,
            Err(Silence::End) => return None,
            Err(Silence::Pause) => {
                updater.drop_frame();
                return Some(Progress::Ignored);
            }
        };
        if byte == REQUEST {
            // The host has given up on the frame: drop it, and serve the request.
            updater.drop_frame();
        }
        let accept = |candidate: &hcnn::update::Candidate<'_>| board.accept(candidate);
        match updater.receive(byte, flash, accept, |byte| port.write(&[byte])) {
            // Bytes lost inside a frame are its checksum's business.
            Progress::Taken => _ = port.take_lost_input(),
            Progress::Ignored => {
                port.unread(byte);
                return Some(Progress::Ignored);
            }
            progress => return Some(progress),
        }
    }
}
