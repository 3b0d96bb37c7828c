//! Error codes. Their numbers never change.

use core::ffi::{CStr, c_char};

use hcnn::Error;
use hcnn::update::UpdateError;

/// `HCNN_OK`, or why a call failed. Later releases may add codes.
pub type hcnn_status = i32;

/// Success.
pub const HCNN_OK: hcnn_status = 0;
/// A required pointer or callback is null.
pub const HCNN_NULL_POINTER: hcnn_status = 1;
/// A pointer lacks the alignment of its type, or memory lacks `HCNN_ALIGNMENT`.
pub const HCNN_MISALIGNED: hcnn_status = 2;
/// The memory is too small for the model or the updater.
pub const HCNN_MEMORY_TOO_SMALL: hcnn_status = 3;
/// A number is outside its range.
pub const HCNN_OUT_OF_RANGE: hcnn_status = 4;
/// The flash holds no model.
pub const HCNN_ERASED: hcnn_status = 10;
/// The bytes are not a model.
pub const HCNN_NOT_A_MODEL: hcnn_status = 11;
/// The model needs a later release of this library, or one that is built with passages.
pub const HCNN_UNSUPPORTED: hcnn_status = 12;
/// The model is cut short.
pub const HCNN_TRUNCATED: hcnn_status = 13;
/// The model's checksum is wrong.
pub const HCNN_DAMAGED: hcnn_status = 14;
/// The model's checksum is right but its content is impossible.
pub const HCNN_INVALID: hcnn_status = 15;
/// An update has erased the model that the engine was opened with.
pub const HCNN_MODEL_GONE: hcnn_status = 16;
/// The model's text is compressed, so only a conversation can give it.
pub const HCNN_COMPRESSED: hcnn_status = 17;
/// The device has one slot only.
pub const HCNN_NO_SPARE_SLOT: hcnn_status = 20;
/// The model is larger than a slot.
pub const HCNN_TOO_LARGE: hcnn_status = 21;
/// No transfer has begun, or its bytes do not add up to its length.
pub const HCNN_OUT_OF_ORDER: hcnn_status = 22;
/// A flash callback failed, or the flash did not keep what was written.
pub const HCNN_FLASH_FAILED: hcnn_status = 23;
/// The `accept` callback said no.
pub const HCNN_REJECTED: hcnn_status = 24;
/// The updater has a key, and the model has no signature.
pub const HCNN_UNSIGNED: hcnn_status = 25;
/// Another key signed the model, or it has been altered since.
pub const HCNN_WRONG_SIGNATURE: hcnn_status = 26;
/// The model's sequence number is below the running model's.
pub const HCNN_OLDER: hcnn_status = 27;

/// The status in words, as a constant NUL-terminated string. Never null.
#[unsafe(no_mangle)]
pub extern "C" fn hcnn_status_text(status: hcnn_status) -> *const c_char {
    let text: &CStr = match status {
        HCNN_OK => c"success",
        HCNN_NULL_POINTER => c"a required pointer is null",
        HCNN_MISALIGNED => c"a pointer is misaligned; memory needs HCNN_ALIGNMENT",
        HCNN_MEMORY_TOO_SMALL => c"too little memory; ask hcnn_memory_size or hcnn_updater_size",
        HCNN_OUT_OF_RANGE => c"a number is outside its range",
        HCNN_ERASED => c"no model: the flash is erased; write a model to it",
        HCNN_NOT_A_MODEL => c"not a model; use the file that `trainer export` wrote",
        HCNN_UNSUPPORTED => c"the model needs a newer library, or one built with passages",
        HCNN_TRUNCATED => c"the model is truncated or too large for its flash",
        HCNN_DAMAGED => c"the model is damaged (wrong checksum); copy it again",
        HCNN_INVALID => c"the model is invalid; export it again",
        HCNN_MODEL_GONE => c"an update replaced the model; call hcnn_active_model and hcnn_open",
        HCNN_COMPRESSED => c"the text is compressed; use hcnn_converse, or export --text plain",
        HCNN_NO_SPARE_SLOT => c"the device has no second slot for an update",
        HCNN_TOO_LARGE => c"the model is larger than a slot",
        HCNN_OUT_OF_ORDER => c"the transfer was interrupted; start it again",
        HCNN_FLASH_FAILED => c"the flash could not be read, erased or written",
        HCNN_REJECTED => c"the firmware's own check rejected the model",
        HCNN_UNSIGNED => c"the model is not signed; use `trainer sign`",
        HCNN_WRONG_SIGNATURE => c"the model was signed with another key, or altered since",
        HCNN_OLDER => c"the model is older than the running one",
        _ => c"unknown status",
    };
    text.as_ptr()
}

/// A status other than `HCNN_OK`.
pub(crate) struct Failure(pub hcnn_status);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(match error {
            Error::Erased => HCNN_ERASED,
            Error::NotAModel => HCNN_NOT_A_MODEL,
            Error::UnsupportedVersion { .. } | Error::UnknownSection(_) | Error::MissingPart(_) => {
                HCNN_UNSUPPORTED
            }
            Error::Truncated { .. } => HCNN_TRUNCATED,
            Error::Damaged => HCNN_DAMAGED,
            Error::WorkspaceTooSmall { .. } => HCNN_MEMORY_TOO_SMALL,
            _ => HCNN_INVALID,
        })
    }
}

impl From<UpdateError> for Failure {
    fn from(error: UpdateError) -> Self {
        Self(match error {
            UpdateError::Model(error) => return error.into(),
            UpdateError::NoSpareSlot => HCNN_NO_SPARE_SLOT,
            UpdateError::TooLarge => HCNN_TOO_LARGE,
            UpdateError::Flash => HCNN_FLASH_FAILED,
            UpdateError::Rejected => HCNN_REJECTED,
            UpdateError::Unsigned => HCNN_UNSIGNED,
            UpdateError::WrongSignature => HCNN_WRONG_SIGNATURE,
            UpdateError::Older => HCNN_OLDER,
            _ => HCNN_OUT_OF_ORDER,
        })
    }
}

/// Runs a function's body, in which `?` returns a status.
pub(crate) fn status_of(body: impl FnOnce() -> Result<(), Failure>) -> hcnn_status {
    body().map_or_else(|failure| failure.0, |()| HCNN_OK)
}
