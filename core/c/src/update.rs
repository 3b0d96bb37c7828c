//! Updating the model through the caller's flash driver.

use core::ffi::c_void;
use core::ptr;

use hcnn::update::{
    Candidate, Flash, FlashError, Progress, Slot, UpdateError, Updater, WRITE_UNIT, active_slot,
    read_model,
};

use crate::engine::{hcnn_info, hcnn_text, workspace_words};
use crate::pointers::{byte_slice, exclusive, maybe_empty, output, place, shared};
use crate::status::{Failure, HCNN_NULL_POINTER, HCNN_OUT_OF_RANGE, hcnn_status, status_of};

/// What `hcnn_updater_receive` did with a byte.
pub type hcnn_progress = i32;

/// The byte is no part of an update: it belongs to your console.
pub const HCNN_BYTE_IGNORED: hcnn_progress = 0;
/// The byte was part of an update.
pub const HCNN_BYTE_TAKEN: hcnn_progress = 1;
/// The old model may be gone. Call `hcnn_active_model` and `hcnn_open` before the next question.
pub const HCNN_RELOAD: hcnn_progress = 2;

/// A valid model that awaits your verdict. The file is `header`, `body` and `trailer` in that order.
#[repr(C)]
pub struct hcnn_candidate {
    /// Facts about the model.
    pub info: hcnn_info,
    /// The model's first bytes, which are written to flash last.
    pub header: *const u8,
    /// Their number.
    pub header_size: usize,
    /// The rest of the model, in flash.
    pub body: *const u8,
    /// Its length.
    pub body_size: usize,
    /// Whatever followed the model in the file: the place for a signature.
    pub trailer: *const u8,
    /// Its length, which may be 0.
    pub trailer_size: usize,
}

/// The device, as the updater sees it. Slots are numbered 0 and 1, and offsets count from the start
/// of a slot. A callback must not call the updater.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct hcnn_device {
    /// `sizeof(hcnn_device)`, which lets later releases add fields.
    pub struct_size: usize,
    /// Passed to every callback.
    pub context: *mut c_void,
    /// The `memory_size` that you give `hcnn_open`. A model that needs more is refused.
    pub memory_size: usize,
    /// 2, or 1 to refuse updates.
    pub slot_count: u32,
    /// Bytes in a slot: a whole number of pages.
    pub slot_size: u32,
    /// Bytes that one `erase` clears: a multiple of 16.
    pub page_size: u32,
    /// Returns the address at which the whole slot can be read, or null on failure. Models run in
    /// place, so the flash must be memory-mapped.
    pub read: Option<unsafe extern "C" fn(context: *mut c_void, slot: u32) -> *const c_void>,
    /// Erases the page at `offset`, and returns true on success.
    pub erase: Option<unsafe extern "C" fn(context: *mut c_void, slot: u32, offset: u32) -> bool>,
    /// Programs erased flash, and returns true on success. `offset` and `size` are multiples of 16
    /// and of `write_size`, the bytes may span pages, and `bytes` may have any alignment.
    pub write: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            slot: u32,
            offset: u32,
            bytes: *const u8,
            size: usize,
        ) -> bool,
    >,
    /// Sends one byte of a reply. Only `hcnn_updater_receive` needs it.
    pub send: Option<unsafe extern "C" fn(context: *mut c_void, byte: u8)>,
    /// Returns true to let a valid model replace the running one. If null, every one may.
    pub accept: Option<
        unsafe extern "C" fn(context: *mut c_void, candidate: *const hcnn_candidate) -> bool,
    >,
    /// For flash whose pages differ: returns the size of the one that starts at `offset`. If null,
    /// each has `page_size`.
    pub page_size_at:
        Option<unsafe extern "C" fn(context: *mut c_void, slot: u32, offset: u32) -> u32>,
    /// Returns words, in UTF-8, for why a callback has just failed, which `trainer push` then shows.
    /// It may be null.
    pub cause: Option<unsafe extern "C" fn(context: *mut c_void) -> hcnn_text>,
    /// 32 for flash that writes 32 bytes at once, as the STM32H7's does. 0 stands for 16.
    pub write_size: u32,
}

/// An updater. It lives in the caller's memory and needs no closing.
pub struct hcnn_updater {
    device: hcnn_device,
    updater: Updater,
}

impl Flash for hcnn_device {
    fn has_second_slot(&self) -> bool {
        self.slot_count == 2
    }

    fn slot_size(&self) -> u32 {
        self.slot_size
    }

    fn page_size(&self) -> u32 {
        self.page_size
    }

    fn page_size_at(&self, slot: Slot, offset: u32) -> u32 {
        // SAFETY: the caller supplied the callback for this use.
        (self.page_size_at).map_or(self.page_size, |size| unsafe {
            size(self.context, slot as u32, offset)
        })
    }

    fn write_size(&self) -> u32 {
        self.write_size.max(WRITE_UNIT as u32)
    }

    fn cause(&self) -> &str {
        // SAFETY: the callback returns as many readable bytes as it says.
        let bytes = self.cause.and_then(|cause| unsafe {
            let text = cause(self.context);
            byte_slice(text.bytes.cast(), text.length).ok()
        });
        (bytes.and_then(|bytes| str::from_utf8(bytes).ok())).unwrap_or_default()
    }

    fn read(&self, slot: Slot) -> Result<&[u8], FlashError> {
        let read = self.read.ok_or(FlashError)?;
        // SAFETY: the callback returns null or `slot_size` readable bytes.
        unsafe { byte_slice(read(self.context, slot as u32), self.slot_size as usize) }
            .or(Err(FlashError))
    }

    fn erase(&mut self, slot: Slot, offset: u32) -> Result<(), FlashError> {
        let erase = self.erase.ok_or(FlashError)?;
        // SAFETY: the caller supplied the callback for this use.
        let done = unsafe { erase(self.context, slot as u32, offset) };
        done.then_some(()).ok_or(FlashError)
    }

    fn write(&mut self, slot: Slot, offset: u32, bytes: &[u8]) -> Result<(), FlashError> {
        let write = self.write.ok_or(FlashError)?;
        // SAFETY: the caller supplied the callback for this use.
        let done = unsafe {
            write(
                self.context,
                slot as u32,
                offset,
                bytes.as_ptr(),
                bytes.len(),
            )
        };
        done.then_some(()).ok_or(FlashError)
    }
}

impl hcnn_device {
    unsafe fn checked(device: *const Self) -> Result<Self, Failure> {
        // SAFETY: the crate's contract. The size comes first, and is read before the rest.
        let device = unsafe {
            if *shared(device.cast::<usize>())? != size_of::<Self>() {
                return Err(Failure(HCNN_OUT_OF_RANGE));
            }
            *shared(device)?
        };
        let can_program = device.erase.is_some() && device.write.is_some();
        match device.slot_count {
            _ if !matches!(device.write_size, 0 | 1 | 2 | 4 | 8 | 16 | 32) => {
                Err(Failure(HCNN_OUT_OF_RANGE))
            }
            0 | 3.. => Err(Failure(HCNN_OUT_OF_RANGE)),
            slots if device.read.is_none() || slots == 2 && !can_program => {
                Err(Failure(HCNN_NULL_POINTER))
            }
            _ => Ok(device),
        }
    }

    fn verdict(&self) -> impl FnOnce(&Candidate<'_>) -> bool + use<> {
        let (accept, context) = (self.accept, self.context);
        move |candidate| {
            let candidate = hcnn_candidate {
                info: candidate.model.into(),
                header: candidate.header.as_ptr(),
                header_size: candidate.header.len(),
                body: candidate.body.as_ptr(),
                body_size: candidate.body.len(),
                trailer: candidate.trailer.as_ptr(),
                trailer_size: candidate.trailer.len(),
            };
            // SAFETY: the caller supplied the callback for this use.
            accept.is_none_or(|accept| unsafe { accept(context, &candidate) })
        }
    }
}

/// Finds the slot to run: the first if its model is usable, or else the second. Pass it to `hcnn_open`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_active_model(
    device: *const hcnn_device,
    model: *mut *const c_void,
    model_size: *mut usize,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (device, model, model_size) = unsafe {
            (
                hcnn_device::checked(device)?,
                output(model)?,
                output(model_size)?,
            )
        };
        let (model, model_size) = (model.write(ptr::null()), model_size.write(0));
        let slot = active_slot(&device, workspace_words(device.memory_size))?;
        let bytes = read_model(&device, slot).map_err(UpdateError::from)?;
        (*model, *model_size) = (bytes.as_ptr().cast(), bytes.len());
        Ok(())
    })
}

/// The bytes of memory that `hcnn_updater_open` needs: at most 512.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_updater_size() -> usize {
    const { assert!(size_of::<hcnn_updater>() <= 512) };
    size_of::<hcnn_updater>()
}

/// Starts an updater in `memory`, with a copy of `*device`. On failure, `*updater` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_updater_open(
    device: *const hcnn_device,
    memory: *mut c_void,
    memory_size: usize,
    updater: *mut *mut hcnn_updater,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let handle = unsafe { output(updater) }?.write(ptr::null_mut());
        // SAFETY: the crate's contract.
        let device = unsafe { hcnn_device::checked(device) }?;
        let state = place::<hcnn_updater>(memory, memory_size, hcnn_updater_size())?;
        let updater = Updater::new(workspace_words(device.memory_size));
        // SAFETY: `place` checked the memory's size and alignment.
        unsafe { state.write(hcnn_updater { device, updater }) };
        *handle = state;
        Ok(())
    })
}

/// Makes the updater take only models that are signed for this Ed25519 key, and are no older than
/// the running one. `public_key` is the 32 bytes that `trainer keygen` printed, and must stay in
/// place. A firmware that never calls this links no cryptography, given `--gc-sections`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_updater_require_signature(
    updater: *mut hcnn_updater,
    public_key: *const u8,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (state, key) = unsafe { (exclusive(updater)?, shared(public_key.cast())?) };
        state.updater.installer().require_signature(key);
        Ok(())
    })
}

/// While it is locked, `hcnn_updater_receive` takes only signed models, and with no key none at all.
/// Lock it on any port that a visitor can reach, unless a button was held at start-up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_updater_set_locked(
    updater: *mut hcnn_updater,
    is_locked: bool,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        unsafe { exclusive(updater) }?.updater.set_locked(is_locked);
        Ok(())
    })
}

/// Serves `trainer push`: give it every byte from the serial line. An update's own failures go to
/// the sender, not into the status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_updater_receive(
    updater: *mut hcnn_updater,
    byte: u8,
    progress: *mut hcnn_progress,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (state, progress) = unsafe { (exclusive(updater)?, output(progress)?) };
        let (context, accept) = (state.device.context, state.device.verdict());
        let send = state.device.send.ok_or(Failure(HCNN_NULL_POINTER))?;
        // SAFETY: the caller supplied the callback for this use.
        let send = |byte| unsafe { send(context, byte) };
        progress.write(
            match state.updater.receive(byte, &mut state.device, accept, send) {
                Progress::Ignored => HCNN_BYTE_IGNORED,
                Progress::Reload => HCNN_RELOAD,
                _ => HCNN_BYTE_TAKEN,
            },
        );
        Ok(())
    })
}

/// Starts to install a file of `length` bytes that arrives by a transport of your own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_update_begin(updater: *mut hcnn_updater, length: u32) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let state = unsafe { exclusive(updater) }?;
        Ok(state.updater.installer().begin(&mut state.device, length)?)
    })
}

/// Takes the file's next bytes, in pieces of any size. The old model may go on answering.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_update_write(
    updater: *mut hcnn_updater,
    bytes: *const c_void,
    size: usize,
) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let (state, bytes) = unsafe { (exclusive(updater)?, maybe_empty(bytes, size)?) };
        Ok(state.updater.installer().write(&mut state.device, bytes)?)
    })
}

/// Validates the model, asks `accept`, and switches to it. Whatever the status, call
/// `hcnn_active_model` and `hcnn_open` before the next question.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_update_commit(updater: *mut hcnn_updater) -> hcnn_status {
    status_of(|| {
        // SAFETY: the crate's contract.
        let state = unsafe { exclusive(updater) }?;
        let accept = state.device.verdict();
        Ok(state
            .updater
            .installer()
            .commit(&mut state.device, accept)?)
    })
}
