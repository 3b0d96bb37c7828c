//! Cortex-M0, whose eight low registers are just enough for a group if none is wasted.
#![allow(unsafe_code)]

use core::arch::asm;

use super::covers;

#[inline(always)]
pub(super) fn codes<const PAIRS: usize>(
    weights: &[[u8; 16]],
    inputs: &[[u32; PAIRS]],
    sums: &mut [i32],
) {
    if !covers(weights, sums.len().div_ceil(4), inputs.len()) {
        return sums.fill(0);
    }
    // SAFETY: there are sums and inputs, and weights for them all. r6 and r7 are restored.
    unsafe {
        asm!(
            ".macro hcnn_column byte, shift=0",
            ".irp row, 4, 5, 6, 7",
            "ldrb r0, [r1, #(4 * (\\row - 4) + \\byte)]",
            ".if \\shift",
            "lsrs r0, r0, #\\shift",
            ".endif",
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
            ".if {pairs} == 2",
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
            ".else",
            // Half of each word a turn, with the factors that the portable kernel explains.
            ".irp code, 0, 1, 2, 3, 4, 5, 6, 7",
            ".if \\code < {pairs}",
            ".if \\code * {bits} % 8 == 0",
            "ldrh r2, [r3, #(4 * \\code)]",
            "sxth r2, r2",
            ".else",
            // After a byte's first code, r2 still holds the input below.
            ".if \\code * {bits} % 8 != {bits}",
            "ldrh r2, [r3, #(4 * \\code - 4)]",
            "sxth r2, r2",
            ".endif",
            "lsls r2, r2, #{bits}",
            "ldrh r0, [r3, #(4 * \\code)]",
            "sxth r0, r0",
            "subs r2, r0, r2",
            ".endif",
            "hcnn_column (\\code * {bits} / 8), (\\code * {bits} % 8)",
            ".endif",
            ".endr",
            "adds r1, #2",
            "adds r3, #2",
            "lsls r0, r3, #30",
            "beq 6f",
            // A turn is too long for a conditional branch.
            "5:",
            "b 3b",
            "6:",
            "adds r1, #12",
            "adds r3, #(4 * {pairs} - 4)",
            "cmp r3, r12",
            "bne 5b",
            ".endif",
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
            pairs = const PAIRS,
            bits = const 16 / PAIRS,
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
