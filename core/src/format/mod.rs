//! The blob's layout, shared by the engine that reads it and the trainer that writes it.
//!
//! `docs/format.md` says how these types become bytes. Firmware needs none of this module.

mod answers;
mod compressed_text;
mod decision;
mod dialogue;
mod digits;
mod drawn;
mod error;
mod frame;
mod header;
mod key_words;
pub mod keys;
#[cfg(feature = "passages")]
mod passages;
pub(crate) mod rows;
mod screen;
mod sections;
mod small_talk;
mod tag;
mod timetable;
mod version;
mod vocabulary;

pub(crate) use answers::string;
pub use compressed_text::*;
pub use decision::*;
pub use dialogue::{Dialogue, Link};
pub use drawn::DRAWN;
pub use error::Error;
pub use frame::{Body, Section, sections};
pub(crate) use frame::{Malformed, checked};
pub use header::{CRC, Header};
pub use key_words::KeyWords;
#[cfg(feature = "passages")]
pub use passages::*;
pub use screen::ScreenSettings;
pub use sections::*;
pub use small_talk::SmallTalk;
pub use tag::Tag;
pub use timetable::{Fact, Saying, TimeWord, Timetable};
pub use version::FORMAT_VERSION;
