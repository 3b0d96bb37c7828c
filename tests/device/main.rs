//! The engine on devices: mocked on the host, emulated, and called from C.
//!
//! `cargo xtask test --quick` leaves out `emulated` and `from_c`.

mod choices;
mod clock;
mod console;
mod emulated;
mod formats;
mod from_c;
mod log_flash;
mod misses;
mod mock_flash;
mod models;
mod push;
mod ring;
mod screen;
mod storage;
mod update;
