//! A panic handler that cannot be linked. The linker drops it only if nothing can panic.
//!
//! The programs in `bin/` are never run. They pass every input through `black_box`, so that the
//! proof holds for any blob and any text.
#![no_std]

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn this_code_can_panic() -> !;
    }
    this_code_can_panic()
}
