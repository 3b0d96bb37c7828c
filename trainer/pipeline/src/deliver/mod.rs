//! Gets a blob to its visitors, as C source, a UF2 file, a web page or over a serial line; and
//! brings back what they asked.

pub mod archive;
pub mod c_source;
mod firmware;
pub mod log;
mod misses;
mod push;
pub mod signing;
pub mod uf2;
pub mod web;

pub use firmware::Firmware;
pub use misses::{Kept, Misses};
pub use push::{REPLY_TIME, push};
