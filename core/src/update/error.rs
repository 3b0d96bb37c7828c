//! Why an update was refused.

use core::fmt;

use super::FlashError;
use crate::format::Error;

/// Why an update was refused. The device goes on with a whole model after each of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UpdateError {
    /// A frame was too long or failed its checksum.
    DamagedFrame,
    /// The request belongs to a later version of the protocol.
    UnknownRequest,
    /// The device has a single slot, which an update would have to overwrite.
    NoSpareSlot,
    /// The file is larger than a slot.
    TooLarge,
    /// No transfer has begun, or its bytes do not add up to the length announced.
    OutOfOrder,
    /// The flash driver failed, or the flash did not keep what was written.
    Flash,
    /// The model is damaged or cannot run on this device.
    Model(Error),
    /// The firmware's own check, such as a signature check, said no.
    Rejected,
    /// The device has no key, and is not in its maintenance mode.
    Locked,
    /// The device has a key, and the file has no signature.
    #[cfg(feature = "signatures")]
    Unsigned,
    /// Another key signed the file, or it has been altered since.
    #[cfg(feature = "signatures")]
    WrongSignature,
    /// The model's sequence number is below the running model's.
    #[cfg(feature = "signatures")]
    Older,
}

impl UpdateError {
    /// The status that stands for this error in a reply. Success is 0.
    pub const fn code(self) -> u8 {
        match self {
            Self::DamagedFrame => 1,
            Self::UnknownRequest => 2,
            Self::NoSpareSlot => 3,
            Self::TooLarge => 4,
            Self::OutOfOrder => 5,
            Self::Flash => 6,
            Self::Model(_) => 7,
            Self::Rejected => 8,
            Self::Locked => 12,
            #[cfg(feature = "signatures")]
            Self::Unsigned => 9,
            #[cfg(feature = "signatures")]
            Self::WrongSignature => 10,
            #[cfg(feature = "signatures")]
            Self::Older => 11,
        }
    }

    /// The cause in words, with no need for `core::fmt`.
    pub fn message(self) -> &'static str {
        match self {
            Self::DamagedFrame => "a frame was damaged on the line",
            Self::UnknownRequest => "the firmware does not know this request",
            Self::NoSpareSlot => "the device has no second slot for an update",
            Self::TooLarge => "the model is larger than a slot",
            Self::OutOfOrder => "the transfer was interrupted; start it again",
            Self::Flash => "the flash could not be read, erased or written",
            Self::Model(error) => error.message(),
            Self::Rejected => "the firmware's own check rejected the model",
            Self::Locked => "locked",
            #[cfg(feature = "signatures")]
            Self::Unsigned => "the model is not signed; use `trainer sign`",
            #[cfg(feature = "signatures")]
            Self::WrongSignature => "the model was signed with another key, or altered since",
            #[cfg(feature = "signatures")]
            Self::Older => {
                "the model is older than the running one; to go back to it, sign it again"
            }
        }
    }
}

impl fmt::Display for UpdateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Model(error) => error.fmt(f),
            _ => f.write_str(self.message()),
        }
    }
}

impl core::error::Error for UpdateError {}

impl From<Error> for UpdateError {
    fn from(error: Error) -> Self {
        Self::Model(error)
    }
}

impl From<FlashError> for UpdateError {
    fn from(_: FlashError) -> Self {
        Self::Flash
    }
}
