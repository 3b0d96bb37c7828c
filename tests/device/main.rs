//! The engine on devices: mocked on the host, emulated in QEMU, and called from C.

mod boards;
mod c_library;
mod console;
mod formats;
mod lean;
mod misses;
mod mock_flash;
mod models;
mod packages;
mod pasting;
mod push;
mod signing;
mod update;
