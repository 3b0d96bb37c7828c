//! Indexes a slice, so it must fail to link. That shows that the check can fail.
#![no_std]
#![no_main]

use core::hint::black_box;

use link_check as _;

#[unsafe(no_mangle)]
extern "C" fn _start() {
    let blob: &[u8] = black_box(&[]);
    black_box(blob[0]);
}
