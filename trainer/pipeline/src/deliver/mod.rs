//! Gets a blob onto a device: as C source, as a UF2 file, or over a serial line.

pub mod c_source;
mod push;
pub mod uf2;

pub use push::{REPLY_TIME, push};
