//! What a log may keep of a question.

use core::ffi::c_char;
use core::fmt::Write;

use hcnn::log::Masked;

use crate::buffer::Buffer;
use crate::pointers::maybe_empty;
use crate::status::{hcnn_status, status_of};

/// The bytes that hold any masked question, and its NUL.
pub const HCNN_MASKED_SIZE: usize = 257;
const _: () = assert!(HCNN_MASKED_SIZE == hcnn::log::MAX_LENGTH + 1);

/// Writes what a log may keep of a question, as `hcnn_turn_text` does: one line of UTF-8, with
/// `[email]` for each address and `[number]` for five or more digits. Names stay. `buffer` must not
/// overlap `question`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hcnn_mask(
    question: *const c_char,
    question_length: usize,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> hcnn_status {
    // SAFETY: the crate's contract.
    status_of(|| unsafe {
        let masked = Masked(maybe_empty(question.cast(), question_length)?);
        let mut buffer = Buffer::new(buffer, capacity)?;
        _ = write!(buffer, "{masked}");
        buffer.end(length)
    })
}
