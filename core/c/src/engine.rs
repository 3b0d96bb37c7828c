//! Loading a model and answering questions.

use core::ffi::{c_char, c_void};
use core::{ptr, slice};

use hcnn::{Engine, Guess, Model};

use crate::pointers::{byte_slice, check, exclusive, fill, maybe_empty, output, place, shared};
use crate::seal::Seal;
use crate::status::{Failure, HCNN_OUT_OF_RANGE, hcnn_status, status_of};

/// An engine. It lives in the caller's memory, which must not move, and needs no closing.
pub struct hcnn_engine {
    seal: Seal,
    model: Model<'static>,
    /// Borrows `model` and the workspace that follows this struct.
    engine: Engine<'static>,
}

// `trainer export --format c` writes this bound into its header.
const _: () = assert!(size_of::<hcnn_engine>() <= 512 + 160 * size_of::<usize>());

/// UTF-8 inside the model, NOT NUL-terminated: `printf("%.*s", (int)text.length, text.bytes)`.
#[repr(C)]
pub struct hcnn_text {
    /// Never null.
    pub bytes: *const c_char,
    /// In bytes.
    pub length: usize,
}

/// One of the model's answers.
#[repr(C)]
pub struct hcnn_guess {
    /// Its number in this model. Act on `label`, which stays the same from one model to the next.
    pub index: usize,
    /// Its name as the training file spells it.
    pub label: hcnn_text,
    /// What to show the visitor.
    pub text: hcnn_text,
    /// From 0 to 1.
    pub probability: f32,
}

/// The reply to a question.
#[repr(C)]
pub struct hcnn_result {
    /// False when the model declines.
    pub answered: bool,
    /// The answer's label, or empty when the model declines.
    pub label: hcnn_text,
    /// The answer's text, or the model's words for declining.
    pub text: hcnn_text,
    /// From 0 to 1. The model declines below its threshold.
    pub confidence: f32,
    /// How many guesses were written to `top`.
    pub top_count: usize,
}

/// Facts about a model.
#[repr(C)]
pub struct hcnn_info {
    /// The owner's name for this edition of the content.
    pub content_version: hcnn_text,
    /// The number of answers.
    pub answer_count: usize,
    /// The model's length in bytes.
    pub size: usize,
    /// The least confidence that the model answers, unless `hcnn_set_threshold` overrides it.
    pub threshold: f32,
}

impl From<&str> for hcnn_text {
    fn from(text: &str) -> Self {
        Self {
            bytes: if text.is_empty() {
                c"".as_ptr()
            } else {
                text.as_ptr().cast()
            },
            length: text.len(),
        }
    }
}

impl From<Guess<'_>> for hcnn_guess {
    fn from(guess: Guess<'_>) -> Self {
        Self {
            index: guess.index,
            label: guess.label.into(),
            text: guess.text.into(),
            probability: guess.probability,
        }
    }
}

impl From<&Model<'_>> for hcnn_info {
    fn from(model: &Model<'_>) -> Self {
        Self {
            content_version: model.content_version().into(),
            answer_count: model.answer_count(),
            size: model.size(),
            threshold: model.threshold(),
        }
    }
}

fn memory_size(model: &Model<'_>) -> usize {
    let workspace = model.workspace_words().saturating_mul(4);
    workspace.saturating_add(size_of::<hcnn_engine>())
}

/// The workspace that is left of `memory_size` bytes.
pub(crate) fn workspace_words(memory_size: usize) -> usize {
    memory_size.saturating_sub(size_of::<hcnn_engine>()) / 4
}

/// The newest model format that this library reads.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_format_version() -> u32 {
    hcnn::FORMAT_VERSION.into()
}

/// Checks a model and sets `*size` to the bytes of memory that `hcnn_open` needs for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_memory_size(
    model: *const c_void,
    model_size: usize,
    size: *mut usize,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (blob, size) = unsafe { (byte_slice(model, model_size)?, output(size)?) };
        size.write(memory_size(
            Model::from_bytes(blob).as_ref().map_err(|&error| error)?,
        ));
        Ok(())
    })
}

/// Checks a model and starts an engine in `memory`. On failure, `*engine` is null.
///
/// The model may have any alignment, and `model_size` may cover a whole flash region. It is used in
/// place, so it must stay as it is for as long as the engine and any `hcnn_text` are in use. Once an
/// update has erased it, the engine's functions give `HCNN_MODEL_GONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_open(
    model: *const c_void,
    model_size: usize,
    memory: *mut c_void,
    memory_size: usize,
    engine: *mut *mut hcnn_engine,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let engine = unsafe { output(engine) }?.write(ptr::null_mut());
        // SAFETY: the crate's contract.
        let (start, model) = (
            model,
            Model::from_bytes(unsafe { byte_slice(model, model_size) }?),
        );
        // Borrowed rather than moved, to keep a single copy on the stack.
        let model = model.as_ref().map_err(|&error| error)?;
        let state = place::<hcnn_engine>(memory, memory_size, self::memory_size(model))?;
        let words = model.workspace_words();
        // SAFETY: `place` checked that the memory holds the struct and then the workspace, and each
        // part is written before it is borrowed.
        unsafe {
            let workspace = state.add(1).cast::<u32>();
            workspace.write_bytes(0, words);
            (&raw mut (*state).seal).write(Seal::new(start));
            (&raw mut (*state).model).write(*model);
            let started = Engine::new(&(*state).model, slice::from_raw_parts_mut(workspace, words));
            (&raw mut (*state).engine).write(started?);
        }
        *engine = state;
        Ok(())
    })
}

unsafe fn check_seal(state: *const hcnn_engine) -> Result<(), Failure> {
    check(state)?;
    // SAFETY: the crate's contract. Only the seal is borrowed, as the rest may be stale.
    unsafe { (*state).seal.check() }
}

/// Borrows the engine alone, because it holds a shared borrow of the model beside it.
pub(crate) unsafe fn running<'a>(
    state: *mut hcnn_engine,
) -> Result<&'a mut Engine<'static>, Failure> {
    // SAFETY: the crate's contract.
    unsafe {
        check_seal(state)?;
        exclusive(&raw mut (*state).engine)
    }
}

/// Borrows the model alone, so that the engine beside it can still be changed.
pub(crate) unsafe fn model_of(
    state: *const hcnn_engine,
) -> Result<&'static Model<'static>, Failure> {
    // SAFETY: the crate's contract.
    unsafe {
        check_seal(state)?;
        shared(&raw const (*state).model)
    }
}

/// Describes the engine's model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_get_info(
    engine: *const hcnn_engine,
    info: *mut hcnn_info,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (model, info) = unsafe { (model_of(engine)?, output(info)?) };
        info.write(model.into());
        Ok(())
    })
}

/// Forgets the question, to start the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_reset(engine: *mut hcnn_engine) -> hcnn_status {
    // SAFETY: the crate's contract.
    status_of(|| unsafe { running(engine) }.map(Engine::reset))
}

/// Reads more of the question. A piece may have any length and may end inside a character.
/// `text` may be null if `length` is 0, here and wherever a function takes text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_push(
    engine: *mut hcnn_engine,
    text: *const c_char,
    length: usize,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (engine, text) = unsafe { (running(engine)?, maybe_empty(text.cast(), length)?) };
        engine.push(text);
        Ok(())
    })
}

/// Sets the least confidence that is answered, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_set_threshold(
    engine: *mut hcnn_engine,
    threshold: f32,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let engine = unsafe { running(engine) }?;
        if !(0.0..=1.0).contains(&threshold) {
            return Err(Failure(HCNN_OUT_OF_RANGE));
        }
        engine.set_threshold(threshold);
        Ok(())
    })
}

/// Answers the text so far, or declines. More may be pushed afterwards. This is for a program that
/// shows no choices: it declines where `hcnn_decide` offers them.
///
/// Up to `top_capacity` guesses go to `top`, best first, even when the model declines. `top` may be
/// null if `top_capacity` is 0. With compressed text it declines, and gives `HCNN_COMPRESSED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_answer(
    engine: *mut hcnn_engine,
    result: *mut hcnn_result,
    top: *mut hcnn_guess,
    top_capacity: usize,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (model, engine, result) =
            unsafe { (model_of(engine)?, running(engine)?, output(result)?) };
        if model.has_compressed_text() {
            result.write(hcnn_result {
                answered: false,
                label: "".into(),
                text: model.decline_text().into(),
                confidence: 0.0,
                top_count: 0,
            });
            return Err(Failure(crate::status::HCNN_COMPRESSED));
        }
        let ranking = engine.rank();
        // SAFETY: the crate's contract.
        let top_count = unsafe { fill(top, top_capacity, ranking.top()) }?;
        let answer = ranking.answer();
        result.write(hcnn_result {
            answered: answer.is_some(),
            label: answer.map_or("", |guess| guess.label).into(),
            text: ranking.text().into(),
            confidence: ranking.confidence(),
            top_count,
        });
        Ok(())
    })
}

/// Sets `*sentence` to the part of a passage's text that answers the question best, for a screen to
/// mark. `index` is a guess's. It is empty if no sentence stands out, or the model has no passages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_best_sentence(
    engine: *mut hcnn_engine,
    index: usize,
    sentence: *mut hcnn_text,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (engine, sentence) = unsafe { (running(engine)?, output(sentence)?) };
        sentence.write(engine.best_sentence(index).unwrap_or_default().into());
        Ok(())
    })
}
