//! The `hcnn` engine as a C static library. `include/hcnn.h` is generated from this crate.
//!
//! Every function checks its pointers for null and alignment. The caller promises the rest: that
//! each points to as many bytes as it says, for as long as the header says.
#![cfg_attr(target_os = "none", no_std)]
#![deny(missing_docs)]
#![allow(non_camel_case_types, reason = "these are the names that C sees")]
#![allow(
    clippy::missing_safety_doc,
    reason = "one contract covers every function"
)]

mod buffer;
mod buttons;
mod conversation;
mod engine;
mod log;
mod pointers;
mod reply;
mod screen;
mod seal;
mod status;
mod update;

pub use buttons::*;
pub use conversation::*;
pub use engine::*;
pub use log::*;
pub use reply::*;
pub use screen::*;
pub use status::*;
pub use update::*;

/// The alignment, in bytes, of the memory given to `hcnn_open` and `hcnn_updater_open`. An array of
/// `uint64_t` has it.
pub const HCNN_ALIGNMENT: usize = 8;

#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    halt()
}

/// Only the Ed25519 crate's bounds checks lead here. The link check looks for this section.
#[cfg(target_os = "none")]
#[unsafe(link_section = ".text.halt_on_panic")]
#[inline(never)]
fn halt() -> ! {
    loop {
        core::hint::black_box(());
    }
}
