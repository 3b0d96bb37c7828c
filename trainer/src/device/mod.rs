//! Gets a blob onto a device: what each board holds, the file formats, and the serial update.

mod board;
pub mod c_source;
mod push;
mod ram;
mod uf2;

pub use board::{Board, uf2_for_pico};
pub use push::{open_port, push};
pub use ram::ram_bytes;
