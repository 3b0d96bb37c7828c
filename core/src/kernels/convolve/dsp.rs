//! A window on Cortex-M4, M7 and M33, where the compiler would spill registers.
//!
//! The loops use all fourteen, so they save r6 and r7, which `asm!` does not offer. r0 to r2 hold
//! the rows' codes, which are found by counting up to zero from before the rows' ends.
#![allow(unsafe_code)]

use core::arch::asm;

use super::{TANH, TANH_MIDDLE, TANH_SHIFT, Window};

/// Runs `lines` with the operands that both loops have, and `hcnn_pool`, which adds the tanh of
/// r12 to a sum.
macro_rules! window_asm {
    ($window:ident, $blocks:ident, $bytes:ident, [$($line:literal),* $(,)?], $($operands:tt)*) => {
        asm!(
            ".macro hcnn_pool sum",
            "usat r12, #10, r12, asr #{shift}",
            "ldrsh r12, [r9, r12, lsl #1]",
            "add \\sum, r12",
            ".endm",
            $($line,)*
            ".purgem hcnn_pool",
            shift = const TANH_SHIFT,
            $($operands)*
            inout("r0") $window.terms[0].row.as_ptr().add($bytes) => _,
            inout("r1") $window.terms[1].row.as_ptr().add($bytes) => _,
            inout("r2") $window.terms[2].row.as_ptr().add($bytes) => _,
            inout("r3") $bytes.wrapping_neg() => _,
            inout("r4") $window.offset.wrapping_add(TANH_MIDDLE) => _,
            inout("r5") $window.terms[0].factor => _,
            inout("r12") $window.terms[1].factor => _,
            in("r8") $window.terms[2].factor,
            in("r9") TANH.as_ptr(),
            inout("r10") $window.bias.as_ptr() => _,
            inout("r11") $blocks.as_mut_ptr() => _,
            out("lr") _,
        )
    };
}

#[inline(always)]
pub(super) fn pool<const BITS: usize>(window: &Window<'_>, pooled: &mut [i32]) {
    let Some(blocks) = window.blocks::<BITS>(pooled) else {
        return;
    };
    let bytes = BITS * blocks.len();
    if BITS == 2 {
        // SAFETY: there is a block, and the rows and the bias cover them all. `ldr` and `ldrh` take
        // any alignment, `usat` keeps within the table, and r6, r7 and sp are restored.
        unsafe {
            window_asm!(
                window,
                blocks,
                bytes,
                [
                    ".macro hcnn_dimension sum, codes, i",
                    "ldr r12, [r10], #4",
                    "ubfx lr, \\codes, #((\\i) / 2 * 4), #4",
                    "ldr lr, [sp, lr, lsl #2]",
                    "add r12, lr",
                    "ubfx lr, r2, #((\\i) * 2), #2",
                    "mla r12, lr, r8, r12",
                    "hcnn_pool \\sum",
                    ".endm",
                    "push {{r0-r2, r6, r7}}",
                    // The offset and the first two terms have sixteen sums, which go on the stack.
                    "mov lr, r5",
                    "add r4, r4, r12, lsl #2",
                    ".rept 4",
                    "sub r4, r4, r12",
                    "add r5, r4, lr",
                    "add r6, r5, lr",
                    "add r7, r6, lr",
                    "push {{r4-r7}}",
                    ".endr",
                    "2:",
                    "ldrd r0, r1, [sp, #64]",
                    "ldr r2, [sp, #72]",
                    "ldrh r0, [r0, r3]",
                    "ldrh r1, [r1, r3]",
                    "ldrh r2, [r2, r3]",
                    // A swap leaves both codes of each even dimension in r0, and of each odd one in r1.
                    "eor lr, r1, r0, lsr #2",
                    "and lr, lr, #0x33333333",
                    "eor r1, r1, lr",
                    "eor r0, r0, lr, lsl #2",
                    ".irp first, 0, 4",
                    "ldm r11, {{r4-r7}}",
                    "hcnn_dimension r4, r0, \\first",
                    "hcnn_dimension r5, r1, \\first+1",
                    "hcnn_dimension r6, r0, \\first+2",
                    "hcnn_dimension r7, r1, \\first+3",
                    "stm r11!, {{r4-r7}}",
                    ".endr",
                    "adds r3, #2",
                    "bne 2b",
                    "add sp, #76",
                    "pop {{r6, r7}}",
                    ".purgem hcnn_dimension",
                ],
            );
        }
    } else {
        // SAFETY: as above.
        unsafe {
            window_asm!(window, blocks, bytes, [
                ".macro hcnn_dimension sum, i",
                "ldr r12, [r10], #4",
                "add r12, r4",
                "ubfx lr, r0, #((\\i) * {bits}), #{bits}",
                "mla r12, lr, r5, r12",
                "ubfx lr, r1, #((\\i) * {bits}), #{bits}",
                "mla r12, lr, r3, r12",
                "ubfx lr, r2, #((\\i) * {bits}), #{bits}",
                "mla r12, lr, r8, r12",
                "hcnn_pool \\sum",
                ".endm",
                "push {{r0-r3, r6, r7}}",
                "mov r3, r12",
                "2:",
                "ldm sp, {{r0-r2, r6}}",
                "ldr r0, [r0, r6]",
                "ldr r1, [r1, r6]",
                "ldr r2, [r2, r6]",
                // Nothing else in the loop sets the flags.
                "adds r6, #4",
                "str r6, [sp, #12]",
                ".irp first, 0, 2, 4, 6",
                ".if \\first * {bits} < 32",
                "ldrd r6, r7, [r11]",
                "hcnn_dimension r6, \\first",
                "hcnn_dimension r7, \\first+1",
                "stm r11!, {{r6, r7}}",
                ".endif",
                ".endr",
                "bne 2b",
                "add sp, #16",
                "pop {{r6, r7}}",
                ".purgem hcnn_dimension",
            ], bits = const BITS,);
        }
    }
}
