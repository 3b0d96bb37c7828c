//! Notices that an update has taken a model from under an engine, which C's types cannot prevent.

use hcnn::format::Header;

use crate::status::{Failure, HCNN_MODEL_GONE};

/// A model's header as it was when the model was checked.
///
/// An update erases a slot's header before it touches the rest, and writes it last. So while the
/// header, with its checksum, is the same, the model is.
#[derive(Clone, Copy)]
pub(crate) struct Seal {
    place: *const [u8; Header::SIZE],
    header: [u8; Header::SIZE],
}

impl Seal {
    /// `model` is the caller's own pointer, which unlike a borrow outlives a change to the bytes.
    ///
    /// # Safety
    ///
    /// It must point to a checked model.
    pub unsafe fn new(model: *const core::ffi::c_void) -> Self {
        let place = model.cast();
        // SAFETY: every model starts with a header.
        Self {
            place,
            header: unsafe { *place },
        }
    }

    /// The model's first byte.
    pub const fn start(&self) -> *const core::ffi::c_void {
        self.place.cast()
    }

    /// Must pass before anything that borrows the model is itself borrowed.
    ///
    /// # Safety
    ///
    /// The model's memory must still be readable.
    #[inline(never)]
    pub unsafe fn check(&self) -> Result<(), Failure> {
        // SAFETY: the caller's promise.
        let is_whole = unsafe { *self.place } == self.header;
        is_whole.then_some(()).ok_or(Failure(HCNN_MODEL_GONE))
    }
}
