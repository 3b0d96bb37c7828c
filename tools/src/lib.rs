//! The project's tasks, as a library that the tests share with `cargo xtask`.

pub mod apt;
pub mod base;
pub mod bench;
pub mod c_library;
pub mod checks;
mod consent;
pub mod costs;
pub mod demo;
pub mod emulator;
pub mod firmware;
pub mod fuzz;
pub mod image;
pub mod kernels;
pub mod line_mode;
pub mod no_panic;
pub mod package;
pub mod pico;
pub mod process;
pub mod programs;
pub mod release;
pub mod targets;
pub mod touch;
pub mod trainer;
pub mod web;
pub mod windows;
pub mod xtensa;
