//! Runs core's comparison of its kernels as a Linux program, and prints which kernels those were.
//!
//! It is built for the bare-metal targets, so it needs no cross compiler and no C library, and
//! tests the very code that a firmware gets.
#![no_std]
#![no_main]

use core::arch::asm;
use core::fmt::{self, Write};

/// Linux's numbers for `write` and `exit`.
const CALLS: (usize, usize) = if cfg!(target_arch = "arm") {
    (4, 1)
} else {
    (64, 93)
};

/// # Safety
///
/// The arguments must suit the call.
unsafe fn system_call(number: usize, [a, b, c]: [usize; 3]) {
    // SAFETY: the caller vouches for the call, and r7, which `asm!` does not offer, is restored.
    unsafe {
        #[cfg(target_arch = "arm")]
        asm!(
            "push {{r7}}", "mov r7, r3", "svc 0", "pop {{r7}}",
            inout("r0") a => _, in("r1") b, in("r2") c, in("r3") number,
        );
        #[cfg(target_arch = "aarch64")]
        asm!("svc 0", inout("x0") a => _, in("x1") b, in("x2") c, in("x8") number);
    }
}

/// A file descriptor.
struct Stream(usize);

impl Write for Stream {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // SAFETY: `write` only reads the text.
        unsafe { system_call(CALLS.0, [self.0, text.as_ptr() as usize, text.len()]) };
        Ok(())
    }
}

fn exit(status: usize) -> ! {
    loop {
        // SAFETY: `exit` takes only a number.
        unsafe { system_call(CALLS.1, [status, 0, 0]) };
    }
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    _ = writeln!(Stream(1), "{}", hcnn::check_kernels());
    exit(0)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    _ = writeln!(Stream(2), "{info}");
    exit(1)
}
