//! The blob's layout, shared by the engine that reads it and the trainer that writes it.
//!
//! `docs/format.md` specifies the bytes. Firmware needs none of this module.

mod frame;
mod header;
#[cfg(feature = "passages")]
mod passages;
mod sections;

pub use frame::{Body, Section, Tag, sections};
pub use header::{CRC, FORMAT_VERSION, Header};
#[cfg(feature = "passages")]
pub use passages::*;
pub use sections::*;
