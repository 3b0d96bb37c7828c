//! The line mode for a host controller: one request a line, one line of JSON in reply, no echo.

use embedded_io::{Read, Write};
use hcnn::conversation::Reply;
use hcnn::update::{ESCAPE, ESCAPE_MASK, START};
use hcnn::{Engine, Model, Ranking};

use crate::clock::Clock;
use crate::cost::{Cost, measure};
use crate::json;
use crate::line::{Line, is_blank};
use crate::misses::Misses;
use crate::port::Port;
use crate::{Board, Loaded, Running};

/// Begins a host controller's request (ASCII SOH, Ctrl-A). A letter follows, then the text.
pub const REQUEST: u8 = 0x01;

const QUESTION: u8 = b'Q';
const MEASURED_QUESTION: u8 = b'M';
const NEXT_QUESTION: u8 = b'C';
const LANGUAGE: u8 = b'G';
const MORE: u8 = b'+';
const INFO: u8 = b'I';
const TIME: u8 = b'T';
const MEASURED_LOAD: u8 = b'L';

/// Serves the request whose [`REQUEST`] byte was just read. Returns `None` at the end of input.
pub fn serve(
    port: &mut Port<impl Read + Write>,
    line: &mut Line,
    loaded: &mut Loaded<'_, '_>,
    board: &mut impl Board,
    misses: &mut Misses,
    clock: &mut Clock,
) -> Option<()> {
    let kind = port.read().ok()?;
    if !kind.is_ascii_graphic() {
        port.unread(kind);
    }
    let mut cost = (kind == MEASURED_QUESTION).then(Cost::default);
    let mut fresh = kind != MORE;
    // The engine rests until the buffer is full, so a short request cannot overrun the UART.
    let mut feed = |text: &[u8]| {
        if let (QUESTION | MEASURED_QUESTION | NEXT_QUESTION | MORE, Ok(Running { engine, .. })) =
            (kind, &mut *loaded)
        {
            measure(cost.as_mut(), board, &mut || {
                if core::mem::take(&mut fresh) {
                    engine.reset();
                }
                engine.push(text);
            });
        }
    };
    line.clear();
    if !read_text(port, |byte| line.push(byte, &mut feed))? {
        return Some(());
    }
    feed(line.tail());
    clock.tell(loaded, board);

    match (kind, loaded) {
        _ if port.take_lost_input() => {
            json::write_refusal(port, "input was lost; send less at a time");
        }
        _ if Misses::serves(kind) => {
            port.start_line();
            misses.serve(port, kind, line.tail(), board);
        }
        // A board that cannot count would keep a stale time, so it does not know this request.
        (TIME, _) if let Some(uptime) = board.uptime() => {
            if !misses.lock.is_open() {
                json::write_refusal(port, "locked");
            } else if clock.set(line.tail(), uptime.seconds) {
                port.start_line();
                let time = str::from_utf8(line.tail()).unwrap_or_default();
                hcnn::json::string(port, br#"{"time":"#, time);
                port.write(b"}\r\n");
            } else {
                json::write_refusal(port, "bad time");
            }
        }
        (_, Err(error)) => json::write_error(port, error),
        (MEASURED_LOAD, Ok(Running { blob, .. })) => measure_load(port, blob, board),
        (INFO, Ok(Running { model, .. })) => json::write_info(port, model),
        (QUESTION | MEASURED_QUESTION | NEXT_QUESTION | MORE, Ok(running)) => {
            let question = line.whole().filter(|_| kind != MORE);
            if kind != NEXT_QUESTION {
                running.context.reset();
            }
            if kind == MORE {
                misses.retract();
            }
            answer(
                port,
                running,
                question.unwrap_or_default(),
                cost,
                board,
                misses,
            );
            if question.is_some_and(is_blank) {
                running.context.reset();
            }
        }
        (LANGUAGE, Ok(running)) => {
            let is_set = (running.conversation).set_language(&mut running.context, line.tail());
            if is_set || line.tail().is_empty() {
                json::write_info(port, running.model);
            } else {
                json::write_refusal(port, "unknown language");
            }
        }
        _ => json::write_refusal(port, "unknown request"),
    }
    Some(())
}

/// Hands each byte of a request's text to `take`. Returns false if a new request or a frame cut
/// the line short, and `None` at the end of input.
pub fn read_text(port: &mut Port<impl Read + Write>, mut take: impl FnMut(u8)) -> Option<bool> {
    let mut mask = 0;
    loop {
        match port.read().ok()? {
            b'\n' => return Some(true),
            byte @ (REQUEST | START) => {
                port.unread(byte);
                return Some(false);
            }
            ESCAPE => mask = ESCAPE_MASK,
            byte => take(byte ^ core::mem::take(&mut mask)),
        }
    }
}

// Not inlined, so that its ranking is off the stack while a load is measured.
#[inline(never)]
fn answer(
    port: &mut Port<impl Read + Write>,
    running: &mut Running<'_, '_>,
    question: &[u8],
    mut cost: Option<Cost>,
    board: &mut impl Board,
    misses: &mut Misses,
) {
    let (conversation, context) = (&*running.conversation, &mut running.context);
    let before = *context;
    let (mut engine, mut ranked) = (Some(&mut *running.engine), None);
    measure(cost.as_mut(), board, &mut || {
        ranked = engine
            .take()
            .map(|engine| conversation.answer(engine, context, question));
    });
    if let Some(cost) = &mut cost {
        // The engine's state is on the stack too, in a caller's frame.
        cost.stack_bytes += size_of::<Model<'_>>() + size_of::<Engine<'_>>();
    }
    if let Some((reply, ranking)) = &ranked {
        write_reply(port, reply, ranking);
        json::end(port, cost);
        // A measured question is no visitor's.
        let asked = if cost.is_some() { b"" } else { question };
        misses.note(conversation, &before, asked, reply);
    }
}

// Not inlined, so that its texts are off the stack while the engine works.
#[inline(never)]
fn write_reply(port: &mut Port<impl Read + Write>, reply: &Reply<'_>, ranking: &Ranking<'_>) {
    let top = reply
        .top(ranking)
        .map(|guess| (guess.label, guess.probability));
    port.start_line();
    hcnn::json::reply(port, reply, top);
}

fn measure_load(port: &mut Port<impl Read + Write>, blob: &[u8], board: &mut impl Board) {
    let mut cost = Cost::default();
    measure(Some(&mut cost), board, &mut || {
        core::hint::black_box(&Model::from_bytes(blob));
    });
    json::write_cost(port, cost);
}
