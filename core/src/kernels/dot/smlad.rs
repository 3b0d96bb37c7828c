//! Two multiply-adds an instruction, with the DSP extension of Cortex-M4, M7 and M33.
//!
//! The loops use all fourteen registers, so they save r6 and r7, which `asm!` does not offer.
//! r1 walks the weights, r3 walks the inputs as far as r2, and r4 to r7 are a group's sums.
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
    // SAFETY: there are sums and inputs, and weights for them all.
    unsafe {
        if PAIRS == 2 {
            bytes(weights, inputs, sums);
        } else {
            packed(weights, inputs, sums);
        }
    }
}

/// Runs `group` once for each four of `sums`, and stores as many of its sums as there is room for.
/// `start` runs once, and may leave an address in lr. `again` takes r3 to r7 for a new group from
/// the stack, where that address follows them, and jumps into `group`.
macro_rules! each_group {
    (
        $weights:ident, $inputs:ident, $sums:ident,
        start: [$($start:literal),* $(,)?],
        group: [$($group:literal),* $(,)?],
        again: [$($again:literal),* $(,)?],
        $($operands:tt)*
    ) => {
        asm!(
            "push {{r4-r7}}",
            ".irp sum, r4, r5, r6, r7",
            "movs \\sum, #0",
            ".endr",
            $($start,)*
            "push {{r3-r7, lr}}",
            $($group,)*
            "ldrd r8, r9, [sp, #24]",
            "subs r9, r8, r9",
            "bhs 7f",
            "stm r8!, {{r4-r7}}",
            "str r8, [sp, #24]",
            $($again,)*
            // The last group, of which r9 bytes are padding.
            "6:",
            "str r4, [r8]",
            "cmp r9, #8",
            "it ls",
            "strls r5, [r8, #4]",
            "it lo",
            "strlo r6, [r8, #8]",
            "b 8f",
            "7:",
            "bne 6b",
            "stm r8, {{r4-r7}}",
            "8:",
            "ldrd r6, r7, [sp, #32]",
            "add sp, #40",
            $($operands)*
            inout("r1") $weights.as_ptr() => _,
            in("r2") $inputs.as_ptr_range().end,
            inout("r3") $inputs.as_ptr() => _,
            inout("r4") $sums.as_mut_ptr() => _,
            inout("r5") $sums.as_ptr_range().end.wrapping_sub(4) => _,
            out("r8") _, out("r9") _, out("r10") _, out("r11") _, out("r12") _, out("lr") _,
        )
    };
}

/// 8-bit codes, four words of each row a turn. A group enters its first turn part of the way in.
/// Aligned weights have a loop of their own, since `ldm` takes no others.
///
/// # Safety
///
/// Neither `inputs` nor `sums` is empty, and `weights` has an item for each input of each group.
#[inline(always)]
unsafe fn bytes<const PAIRS: usize>(
    weights: &[[u8; 16]],
    inputs: &[[u32; PAIRS]],
    sums: &mut [i32],
) {
    let is_aligned = weights.as_ptr().cast::<u32>().is_aligned();
    let entry = inputs.len() % 4 + if is_aligned { 0 } else { 4 };
    // SAFETY: the loops stay within what the caller vouches for, and restore r6, r7 and sp.
    unsafe {
        each_group!(
            weights, inputs, sums,
            start: [
                "adr lr, 2f",
                "ldrh r0, [lr, r0, lsl #1]",
                "add lr, r0",
            ],
            group: [
                ".macro hcnn_word sum, word, first, second",
                "uxtb16 lr, \\word",
                "uxtb16 \\word, \\word, ror #8",
                "smlad \\sum, lr, \\first, \\sum",
                "smlad \\sum, \\word, \\second, \\sum",
                ".endm",
                ".macro hcnn_unaligned first, second",
                ".irp sum, r4, r5, r6, r7",
                "ldr r0, [r1], #4",
                "hcnn_word \\sum, r0, \\first, \\second",
                ".endr",
                ".endm",
                "bx lr",
                // Each label's last digit is the words left in its turn. The 1 means Thumb.
                ".p2align 2",
                "2:",
                ".irp entry, 34f, 31f, 32f, 33f, 44f, 41f, 42f, 43f",
                ".hword \\entry - 2b + 1",
                ".endr",

                "41:",
                "ldrd r10, r11, [r3], #8",
                "b 51f",
                "43:",
                "ldrd r10, r11, [r3], #8",
                "b 53f",
                "44:",
                "ldm r3!, {{r8-r11}}",
                "hcnn_unaligned r8, r9",
                "53:",
                "hcnn_unaligned r10, r11",
                "42:",
                "ldm r3!, {{r8-r11}}",
                "hcnn_unaligned r8, r9",
                "51:",
                "hcnn_unaligned r10, r11",
                "cmp r3, r2",
                "bne 44b",
                "b 5f",

                ".irp entry, 34, 33, 32, 31",
                "\\entry:",
                "ldm r1!, {{r8-r11}}",
                "ldrd r0, r12, [r3], #8",
                "hcnn_word r4, r8, r0, r12",
                "hcnn_word r5, r9, r0, r12",
                "hcnn_word r6, r10, r0, r12",
                "hcnn_word r7, r11, r0, r12",
                ".endr",
                "cmp r3, r2",
                "bne 34b",
                "5:",
                ".purgem hcnn_word",
                ".purgem hcnn_unaligned",
            ],
            again: ["ldm sp, {{r3-r7, pc}}"],
            inout("r0") entry => _,
        );
    }
}

/// 4-bit and 2-bit codes: four pairs of inputs stay in registers while the rows' words pass.
///
/// # Safety
///
/// As for [`bytes`].
#[inline(always)]
unsafe fn packed<const PAIRS: usize>(
    weights: &[[u8; 16]],
    inputs: &[[u32; PAIRS]],
    sums: &mut [i32],
) {
    // SAFETY: as in `bytes`. `ldr` takes any alignment.
    unsafe {
        each_group!(
            weights, inputs, sums,
            start: [],
            group: [
                ".macro hcnn_row sum, offset, first",
                ".if \\first + 4 < {pairs}",
                "ldr r12, [r1, #\\offset]",
                ".else",
                "ldr r12, [r1], #4",
                ".endif",
                "and lr, r0, r12, lsr #(\\first * {bits})",
                "smlad \\sum, lr, r8, \\sum",
                "and lr, r0, r12, lsr #((\\first + 1) * {bits})",
                "smlad \\sum, lr, r9, \\sum",
                "and lr, r0, r12, lsr #((\\first + 2) * {bits})",
                "smlad \\sum, lr, r10, \\sum",
                "and lr, r0, r12, lsr #((\\first + 3) * {bits})",
                "smlad \\sum, lr, r11, \\sum",
                ".endm",
                "2:",
                ".irp first, 0, 4",
                ".if \\first < {pairs}",
                "ldm r3!, {{r8-r11}}",
                "hcnn_row r4, 0, \\first",
                "hcnn_row r5, 4, \\first",
                "hcnn_row r6, 8, \\first",
                "hcnn_row r7, 12, \\first",
                ".endif",
                ".endr",
                "cmp r3, r2",
                "bne 2b",
                ".purgem hcnn_row",
            ],
            again: ["ldm sp, {{r3-r7}}", "b 2b"],
            pairs = const PAIRS,
            bits = const 16 / PAIRS,
            in("r0") ((1 << (16 / PAIRS)) - 1) * 0x1_0001,
        );
    }
}
