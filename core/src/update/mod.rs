//! Replaces the model in the field, so that a power cut at any moment leaves the old model or the
//! new one.
//!
//! A device has two slots of [`Flash`]. It runs the first one that holds a valid model
//! ([`active_slot`]), and an [`Installer`] fills the other. [`Updater`] drives an installer from
//! the serial protocol that `trainer push` speaks. With the feature `signatures`, an installer
//! can be given a public key, and then takes only what `trainer sign` has signed.

mod error;
mod flash;
#[doc(hidden)]
pub mod frame;
mod installer;
#[doc(hidden)]
pub mod message;
#[cfg(feature = "signatures")]
#[doc(hidden)]
pub mod signature;
mod updater;

pub use error::UpdateError;
pub use flash::{Flash, FlashError, Slot, WRITE_UNIT, active_slot, read_model};
#[doc(inline)]
pub use frame::{ESCAPE, ESCAPE_MASK, START};
pub use installer::{Candidate, Installer};
pub use updater::{Progress, Updater};
