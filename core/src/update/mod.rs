//! Replaces the model in the field, so that a power cut at any moment leaves the old model or the
//! new one.
//!
//! A device has two slots of [`Flash`]. It runs the first one that holds a valid model
//! ([`active_slot`]), and an [`Installer`] fills the other. [`Updater`] drives an installer from
//! the serial protocol that `trainer push` speaks.

mod error;
mod flash;
#[doc(hidden)]
pub mod frame;
mod installer;
#[doc(hidden)]
pub mod message;
mod updater;

pub use error::UpdateError;
pub use flash::{Flash, FlashError, Slot, WRITE_UNIT, active_slot};
#[doc(inline)]
pub use frame::{ESCAPE, ESCAPE_MASK, START};
pub use installer::{Candidate, Installer};
pub use updater::{Progress, Updater};
