//! Turns that a visitor takes with a button, and what to put on the buttons.

use core::ffi::c_char;

use hcnn::conversation::{Context, Reply, Text};

use crate::buffer::write;
use crate::conversation::{hcnn_context, hcnn_conversation, hcnn_topic, hcnn_turn, opened};
use crate::engine::{hcnn_engine, hcnn_text, running};
use crate::pointers::{exclusive, maybe_empty, output, shared};
use crate::status::{Failure, HCNN_OUT_OF_RANGE, hcnn_status, status_of};

/// Describes the button that leads to `reply`, and writes its words.
pub(crate) unsafe fn write_button(
    (reply, question): (Reply<'_>, Text<'_>),
    topic: *mut hcnn_topic,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Result<(), Failure> {
    // SAFETY: the crate's contract.
    unsafe { output(topic) }?.write(hcnn_topic {
        label: reply.label().unwrap_or_default().into(),
        row: reply.row().unwrap_or_default().into(),
    });
    // SAFETY: the crate's contract.
    unsafe { write(question, buffer, capacity, length) }
}

unsafe fn as_str<'a>(text: &hcnn_text) -> Result<&'a str, Failure> {
    // SAFETY: the crate's contract.
    let bytes = unsafe { maybe_empty(text.bytes.cast(), text.length) }?;
    str::from_utf8(bytes).or(Err(Failure(HCNN_OUT_OF_RANGE)))
}

/// Replies to the last reply's choice at `place`, from 0, and moves `context` on. Past the last it
/// gives `HCNN_OUT_OF_RANGE`, and changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_pick(
    conversation: *const hcnn_conversation,
    context: *mut hcnn_context,
    place: usize,
    turn: *mut hcnn_turn,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (own, turn) = unsafe { (opened(conversation)?, output(turn)?) };
        // SAFETY: the crate's contract.
        let reply = own.pick(unsafe { exclusive(context.cast()) }?, place);
        turn.write(reply.ok_or(Failure(HCNN_OUT_OF_RANGE))?.into());
        Ok(())
    })
}

/// Replies with the answer that has `topic`'s label, and moves `context` on. An answer that uses a
/// table needs a row, and any other an empty one. For a topic that the model lacks, or lacks today,
/// it gives `HCNN_OUT_OF_RANGE`, and changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_give(
    conversation: *const hcnn_conversation,
    context: *mut hcnn_context,
    topic: *const hcnn_topic,
    turn: *mut hcnn_turn,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (own, topic, turn) = unsafe { (opened(conversation)?, shared(topic)?, output(turn)?) };
        // SAFETY: the crate's contract.
        let (label, row) = unsafe { (as_str(&topic.label)?, as_str(&topic.row)?) };
        let row = Some(row).filter(|own| !own.is_empty());
        // SAFETY: the crate's contract.
        let reply = own.give(unsafe { exclusive(context.cast()) }?, label, row);
        turn.write(reply.ok_or(Failure(HCNN_OUT_OF_RANGE))?.into());
        Ok(())
    })
}

/// Suggests up to `HCNN_MAX_CHOICES` whole questions for what has been `typed` so far. They are the
/// `*count` choices of `*offer`, for `hcnn_turn_choice`. If the visitor takes one, pass `offer` to
/// `hcnn_pick`, and carry on with it in place of `context`.
///
/// It reads every question and every row's names, so call it when the typing pauses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_complete(
    engine: *mut hcnn_engine,
    conversation: *const hcnn_conversation,
    context: *const hcnn_context,
    typed: *const c_char,
    length: usize,
    offer: *mut hcnn_context,
    count: *mut usize,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (engine, own) = unsafe { (running(engine)?, opened(conversation)?) };
        // SAFETY: the crate's contract. The context is copied, as `offer` may be the same one.
        let (context, typed): (Context, _) =
            unsafe { (*shared(context.cast())?, maybe_empty(typed.cast(), length)?) };
        // SAFETY: the crate's contract.
        let (offer, count) = unsafe { (output(offer.cast())?, output(count)?) };
        let offer = offer.write(own.complete(engine, &context, typed));
        count.write(own.last_reply(offer).choices().count());
        Ok(())
    })
}

/// Describes the one at `place`, from 0, of all today's answers, for `hcnn_give`, and writes its
/// question as `hcnn_turn_text` does. An answer that uses a table comes once for each row, and a
/// follow-up does not come. Past the last it gives `HCNN_OUT_OF_RANGE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_list_answer(
    conversation: *const hcnn_conversation,
    context: *const hcnn_context,
    place: usize,
    topic: *mut hcnn_topic,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (own, context) = unsafe { (opened(conversation)?, shared(context.cast())?) };
        let found = own.topics(*context).nth(place);
        let reply = own.last_reply(&found.ok_or(Failure(HCNN_OUT_OF_RANGE))?);
        let button = (reply, reply.understood().unwrap_or_default());
        // SAFETY: the crate's contract.
        unsafe { write_button(button, topic, buffer, capacity, length) }
    })
}
