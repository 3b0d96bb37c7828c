//! The `hcnn` engine as a WebAssembly module. `web/engine` is its typed wrapper.
//!
//! An instance holds one model and one visitor. The host puts a call's input where
//! `hcnn_reserve` says, and the call passes its result as JSON, in pieces, to the one import:
//! `hcnn.write(start, length)`, which must not call back. `null` says that there is no such thing.
#![cfg(target_arch = "wasm32")]
#![no_std]
#![deny(missing_docs)]

mod memory;
mod visit;

use core::cell::UnsafeCell;

use hcnn::conversation::Conversation;
use hcnn::json::{self, Sink};
use hcnn::log::Masked;
use hcnn::{Engine, Error, Model};

use memory::Memory;
use visit::Visit;

#[link(wasm_import_module = "hcnn")]
unsafe extern "C" {
    safe fn write(start: *const u8, length: usize);
}

struct Host;

impl Sink for Host {
    fn write(&mut self, bytes: &[u8]) {
        write(bytes.as_ptr(), bytes.len());
    }
}

struct Instance {
    memory: Memory,
    visit: Option<Visit<'static>>,
}

struct Global(UnsafeCell<Instance>);

// SAFETY: the module has one thread.
unsafe impl Sync for Global {}

static INSTANCE: Global = Global(UnsafeCell::new(Instance {
    memory: Memory::new(),
    visit: None,
}));

fn with_instance<R>(work: impl FnOnce(&mut Instance) -> R) -> R {
    // SAFETY: each export calls this once, and the host's `write` calls none of them.
    work(unsafe { &mut *INSTANCE.0.get() })
}

/// Runs `work` on the visit and the input. If either has nothing to give, the result is `null`.
fn with_visit(work: impl FnOnce(&mut Visit<'static>, &[u8]) -> Option<()>) {
    with_instance(|Instance { memory, visit }| {
        let written = visit.as_mut().and_then(|own| work(own, memory.input()));
        written.unwrap_or_else(|| Host.write(b"null"));
    });
}

/// Makes room for an input of `length` bytes, and returns where; or null if there is no memory.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_reserve(length: usize) -> *mut u8 {
    with_instance(|own| own.memory.reserve(length).unwrap_or_default())
}

/// Takes the input as the model. Gives its description, or an `error`.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_open() {
    with_instance(|Instance { memory, visit }| match open(memory) {
        Ok(opened) => visit.insert(opened).describe(&mut Host),
        Err(error) => {
            json::displayed(&mut Host, br#"{"error":"#, &error);
            Host.write(b"}");
        }
    });
}

fn open(memory: &mut Memory) -> Result<Visit<'static>, Error> {
    let blob = memory.keep_input();
    let model = Model::from_bytes(blob)?;
    let needed = model.workspace_words();
    let no_memory = Error::WorkspaceTooSmall { needed, given: 0 };
    let model = memory.keep(model).ok_or(no_memory)?;
    let workspace = memory.keep_words(needed).ok_or(no_memory)?;
    let engine = Engine::new(model, workspace)?;
    Ok(Visit::new(Conversation::new(model, blob)?, engine))
}

/// Takes the input as the visitor's next question, and gives the reply.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_ask() {
    with_visit(|visit, question| {
        visit.ask(&mut Host, question);
        Some(())
    });
}

/// Gives the reply to the last reply's choice at `place`, from 0.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_pick(place: usize) {
    with_visit(|visit, _| visit.pick(&mut Host, place));
}

/// Gives the answer whose label is the input's first `label_length` bytes. Any others are its row.
/// A trial leaves the conversation where it is.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_give(label_length: usize, is_trial: bool) {
    with_visit(|visit, input| {
        let (label, row) = str::from_utf8(input).ok()?.split_at_checked(label_length)?;
        let row = Some(row).filter(|row| !row.is_empty());
        visit.give(&mut Host, label, row, is_trial)
    });
}

/// Takes the input as the start of a question, and gives a reply whose choices complete it.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_complete() {
    with_visit(|visit, typed| {
        visit.complete(&mut Host, typed);
        Some(())
    });
}

/// As [`hcnn_pick`], among the choices that [`hcnn_complete`] last gave.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_pick_completion(place: usize) {
    with_visit(|visit, _| visit.pick_completion(&mut Host, place));
}

/// Gives the last answer as a choice.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_understood() {
    with_visit(|visit, _| visit.understood(&mut Host));
}

/// Takes the input as a language's code, or if it is empty has the language detected. Gives the
/// last reply again, in that language.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_set_language() {
    with_visit(|visit, code| visit.set_language(&mut Host, code));
}

/// Takes the input as the local time, such as `2027-03-14T15:00`; any other text is no time. Gives
/// the last reply again, at that time.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_set_time() {
    with_visit(|visit, time| {
        visit.set_time(&mut Host, time);
        Some(())
    });
}

/// Forgets the visitor, but keeps a language that was set. Gives `null`.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_reset() {
    with_visit(|visit, _| {
        visit.reset();
        None
    });
}

/// Takes the input as a question, and gives what a log may keep of it.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_mask() {
    with_instance(|own| json::displayed(&mut Host, b"", &Masked(own.memory.input())));
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}
