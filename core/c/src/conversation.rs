//! Tables, follow-ups and languages.

use core::ffi::{c_char, c_void};

use hcnn::conversation::{Context, Conversation, LocalTime, Reply, Screen};

use crate::buffer::write;
use crate::engine::{hcnn_engine, hcnn_text, model_of, running};
use crate::pointers::{byte_slice, check, exclusive, maybe_empty, output, shared};
use crate::reply::{hcnn_outcome, outcome_of};
use crate::seal::Seal;
use crate::status::{Failure, HCNN_OUT_OF_RANGE, hcnn_status, status_of};

/// A model's tables, follow-ups and languages, and the time. It points into the engine's memory and the model.
#[repr(C)]
pub struct hcnn_conversation {
    opaque: [usize; 22],
    more_opaque: [u32; 8],
}

/// What an `hcnn_conversation` holds.
struct Opened {
    seal: Seal,
    conversation: Conversation<'static>,
}

/// One visitor's conversation so far. It holds no pointer, and may be copied.
#[repr(C)]
pub struct hcnn_context {
    opaque: [u32; 5],
}

const _: () = assert!(size_of::<Opened>() <= size_of::<hcnn_conversation>());
const _: () = assert!(size_of::<Context>() == size_of::<hcnn_context>());

/// The reply to one question of a conversation. `hcnn_turn_text` gives its words.
#[repr(C)]
pub struct hcnn_turn {
    /// `HCNN_ANSWERED`, `HCNN_CHOICES` or `HCNN_DECLINED`.
    pub outcome: hcnn_outcome,
    /// The answer's label, or empty when there is no answer.
    pub label: hcnn_text,
    /// The id of the row that it is about, or else its name; or empty.
    pub row: hcnn_text,
    /// The code of the conversation's language.
    pub language: hcnn_text,
    /// From 0 to 1.
    pub confidence: f32,
    /// The guesses in place of an answer; or a second question that came with the first, and the
    /// answer's follow-ups. They may be more than three.
    pub choice_count: usize,
}

impl From<Reply<'_>> for hcnn_turn {
    #[inline(never)]
    fn from(reply: Reply<'_>) -> Self {
        Self {
            outcome: outcome_of(reply.outcome()),
            label: reply.label().unwrap_or_default().into(),
            row: reply.row().unwrap_or_default().into(),
            language: reply.language().into(),
            confidence: reply.confidence(),
            choice_count: reply.choices().count(),
        }
    }
}

/// What a choice, a tile or a listed answer leads to.
#[repr(C)]
pub struct hcnn_topic {
    /// The answer's label.
    pub label: hcnn_text,
    /// The row's id, or else its name; or empty.
    pub row: hcnn_text,
}

/// The date and the time on the wall where the kiosk stands.
#[repr(C)]
pub struct hcnn_time {
    /// From 2000 to 2099.
    pub year: u16,
    /// From 1 to 12.
    pub month: u8,
    /// From 1.
    pub day: u8,
    /// From 0 to 23.
    pub hour: u8,
    /// From 0 to 59.
    pub minute: u8,
}

/// Whether a place is open.
pub type hcnn_hours = i32;
/// The answer has no hours, no time is set, or the time that was asked about is unclear.
pub const HCNN_HOURS_UNKNOWN: hcnn_hours = 0;
/// It is open.
pub const HCNN_HOURS_OPEN: hcnn_hours = 1;
/// It is closed.
pub const HCNN_HOURS_CLOSED: hcnn_hours = 2;

pub(crate) unsafe fn opened<'a>(
    own: *const hcnn_conversation,
) -> Result<&'a Conversation<'static>, Failure> {
    let own = own.cast::<Opened>();
    check(own)?;
    // SAFETY: `hcnn_conversation_open` wrote one there.
    unsafe { (*own).seal.check().map(|()| &(*own).conversation) }
}

pub(crate) unsafe fn screen_of(own: *const hcnn_conversation) -> Result<Screen<'static>, Failure> {
    // SAFETY: the crate's contract, and the seal has just shown that the whole model is there.
    unsafe {
        let conversation = opened(own)?;
        let start = (*own.cast::<Opened>()).seal.start();
        let blob = byte_slice(start, conversation.model().size())?;
        Ok(Screen::new(conversation, blob))
    }
}

unsafe fn last_reply<'a>(
    conversation: *const hcnn_conversation,
    context: *const hcnn_context,
) -> Result<Reply<'a>, Failure> {
    // SAFETY: the crate's contract.
    unsafe { Ok(opened(conversation)?.last_reply(shared(context.cast())?)) }
}

/// Finds the conversation of the `model` that `engine` was opened with. A model with no tables,
/// follow-ups or languages has one too, for small talk and opening hours. It starts with no time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_conversation_open(
    engine: *const hcnn_engine,
    model: *const c_void,
    model_size: usize,
    conversation: *mut hcnn_conversation,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (own, blob) = unsafe { (model_of(engine)?, byte_slice(model, model_size)?) };
        // SAFETY: the crate's contract, and the size is asserted above.
        unsafe { output(conversation.cast()) }?.write(Opened {
            conversation: Conversation::new(own, blob)?,
            // SAFETY: the conversation has just checked that the model is there.
            seal: unsafe { Seal::new(model) },
        });
        Ok(())
    })
}

/// Starts a new visitor, whose language is to be detected. Call it before a context's first use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_context_reset(context: *mut hcnn_context) -> hcnn_status {
    // SAFETY: the crate's contract, and the size is asserted above.
    status_of(|| unsafe { output(context.cast()) }.map(|own| _ = own.write(Context::new())))
}

/// Sets `*code` to that of the model's language at `place`, from 0, which is the sheet's own. Past
/// the last it gives `HCNN_OUT_OF_RANGE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_list_language(
    conversation: *const hcnn_conversation,
    place: usize,
    code: *mut hcnn_text,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (own, code) = unsafe { (opened(conversation)?, output(code)?) };
        let found = own.languages().nth(place);
        code.write(found.ok_or(Failure(HCNN_OUT_OF_RANGE))?.into());
        Ok(())
    })
}

/// Makes every reply in `context` use a language, such as "fr". A code that the model lacks gives
/// `HCNN_OUT_OF_RANGE`, and the language is then detected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_set_language(
    conversation: *const hcnn_conversation,
    context: *mut hcnn_context,
    code: *const c_char,
    length: usize,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (own, context) = unsafe { (opened(conversation)?, exclusive(context.cast())?) };
        // SAFETY: the crate's contract.
        let is_set = own.set_language(context, unsafe { maybe_empty(code.cast(), length) }?);
        is_set.then_some(()).ok_or(Failure(HCNN_OUT_OF_RANGE))
    })
}

/// Sets the time for opening hours and dated answers. It does not run on, so call this before each
/// question. With a null `now`, or a time before the model was built, every answer exists and is its
/// plain text. A time that does not exist has that effect too, and gives `HCNN_OUT_OF_RANGE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_set_time(
    conversation: *mut hcnn_conversation,
    now: *const hcnn_time,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let own =
            unsafe { opened(conversation).and_then(|_| exclusive(conversation.cast::<Opened>())) }?;
        // SAFETY: the crate's contract.
        let now = (!now.is_null())
            .then(|| unsafe { shared(now) })
            .transpose()?;
        let time = now.and_then(|at| LocalTime::new(at.year, at.month, at.day, at.hour, at.minute));
        own.conversation.set_time(time);
        (time.is_some() || now.is_none())
            .then_some(())
            .ok_or(Failure(HCNN_OUT_OF_RANGE))
    })
}

/// Replies to a whole question, and moves `context` on. A typed number picks a choice; for a button,
/// call `hcnn_pick`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_converse(
    engine: *mut hcnn_engine,
    conversation: *const hcnn_conversation,
    context: *mut hcnn_context,
    question: *const c_char,
    length: usize,
    turn: *mut hcnn_turn,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (engine, own) = unsafe { (running(engine)?, opened(conversation)?) };
        // SAFETY: the crate's contract.
        let (context, turn) = unsafe { (exclusive(context.cast())?, output(turn)?) };
        // SAFETY: the crate's contract.
        let reply = own.ask(engine, context, unsafe {
            maybe_empty(question.cast(), length)
        }?);
        turn.write(reply.into());
        Ok(())
    })
}

/// Writes the last reply's text, with its row filled in, as `snprintf` would: `*length` is that of
/// the whole text, and `buffer` gets as many whole characters as fit before a NUL. It may be null
/// if `capacity` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_turn_text(
    conversation: *const hcnn_conversation,
    context: *const hcnn_context,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> hcnn_status {
    // SAFETY: the crate's contract.
    status_of(|| unsafe {
        let text = last_reply(conversation, context)?.text();
        write(text, buffer, capacity, length)
    })
}

/// Says whether the last answer's place is open at the time or on the day that was asked about, or
/// else now. The reply's text starts with the same in words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_turn_open(
    conversation: *const hcnn_conversation,
    context: *const hcnn_context,
    hours: *mut hcnn_hours,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (reply, hours) = unsafe { (last_reply(conversation, context)?, output(hours)?) };
        hours.write(match reply.open() {
            Some(true) => HCNN_HOURS_OPEN,
            Some(false) => HCNN_HOURS_CLOSED,
            None => HCNN_HOURS_UNKNOWN,
        });
        Ok(())
    })
}

/// Writes the last answer's own question as `hcnn_turn_text` does, or nothing for small talk or if
/// there was no answer. Show it with the answer, so that a visitor sees when it is not theirs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_turn_understood(
    conversation: *const hcnn_conversation,
    context: *const hcnn_context,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> hcnn_status {
    // SAFETY: the crate's contract.
    status_of(|| unsafe {
        let text = last_reply(conversation, context)?.understood();
        write(text.unwrap_or_default(), buffer, capacity, length)
    })
}

/// Describes the last reply's choice at `place`, from 0, and writes the words for its button as
/// `hcnn_turn_text` does. Past the last it gives `HCNN_OUT_OF_RANGE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_turn_choice(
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
        let reply = unsafe { last_reply(conversation, context) }?;
        let choice = reply.choice(place).ok_or(Failure(HCNN_OUT_OF_RANGE))?;
        // SAFETY: the crate's contract.
        unsafe { output(topic) }?.write(hcnn_topic {
            label: choice.label.into(),
            row: choice.row.unwrap_or_default().into(),
        });
        // SAFETY: the crate's contract.
        unsafe { write(choice.question, buffer, capacity, length) }
    })
}
