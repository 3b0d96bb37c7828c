//! 8-bit codes on Cortex-M0, whose eight low registers are just enough if none is wasted.
#![allow(unsafe_code)]

use core::arch::asm;

use super::{covers, portable};

#[inline(always)]
pub(super) fn codes<const PAIRS: usize>(
    weights: &[[u8; 16]],
    inputs: &[[u32; PAIRS]],
    sums: &mut [i32],
) {
    if PAIRS != 2 {
        return portable::codes(weights, inputs, sums);
    }
    if !covers(weights, sums.len().div_ceil(4), inputs.len()) {
        return sums.fill(0);
    }
    // SAFETY: there are sums and inputs, and weights for them all. r6 and r7 are restored.
    unsafe {
        asm!(
            ".macro hcnn_column byte",
            ".irp row, 4, 5, 6, 7",
            "ldrb r0, [r1, #(4 * (\\row - 4) + \\byte)]",
            "muls r0, r2, r0",
            "adds r\\row, r0",
            ".endr",
            ".endm",
            "push {{r0, r2, r3, r6, r7}}",
            "mov r12, r4",
            "2:",
            "ldr r3, [sp, #8]",
            ".irp sum, r4, r5, r6, r7",
            "movs \\sum, #0",
            ".endr",
            "3:",
            ".irp byte, 0, 1",
            "ldr r2, [r3]",
            "sxth r2, r2",
            "hcnn_column \\byte",
            "ldm r3!, {{r2}}",
            "asrs r2, r2, #16",
            "hcnn_column \\byte+2",
            ".endr",
            "adds r1, #16",
            "cmp r3, r12",
            "bne 3b",
            "pop {{r0, r2}}",
            ".irp sum, r4, r5, r6, r7",
            "stm r0!, {{\\sum}}",
            "cmp r0, r2",
            "beq 4f",
            ".endr",
            "push {{r0, r2}}",
            "b 2b",
            "4:",
            "pop {{r3, r6, r7}}",
            ".purgem hcnn_column",
            inout("r0") sums.as_mut_ptr() => _,
            inout("r1") weights.as_ptr() => _,
            inout("r2") sums.as_ptr_range().end => _,
            in("r3") inputs.as_ptr(),
            inout("r4") inputs.as_ptr_range().end => _,
            out("r5") _,
            out("r12") _,
        );
    }
}
