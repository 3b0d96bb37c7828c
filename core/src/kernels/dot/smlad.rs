//! Two multiply-adds an instruction, with the DSP extension of Cortex-M4 and M7.
//!
//! The loops use fourteen registers, two more than `asm!` offers, so they are naked functions.
//! Weights are read with `ldr`, which takes any alignment.
#![allow(unsafe_code)]

use core::arch::naked_asm;

#[inline(always)]
pub(super) fn dot<const PAIRS: usize>(
    group: &[[u8; 16]],
    inputs: &[[u32; PAIRS]],
    sums: &mut [i32; 4],
) {
    let steps = group.len().min(inputs.len());
    let (group, inputs) = (group.as_ptr().cast(), inputs.as_ptr().cast());
    // SAFETY: both slices hold `steps` items, which is all that the loops read, and
    // `inputs` is aligned as `ldm` needs.
    unsafe {
        if PAIRS == 2 {
            bytes(sums, group, steps, inputs);
        } else {
            packed::<PAIRS>(sums, group, steps, inputs);
        }
    }
}

/// 8-bit codes, eight steps a turn and then the rest.
#[unsafe(naked)]
unsafe extern "C" fn bytes(
    sums: *mut [i32; 4],
    group: *const u8,
    steps: usize,
    inputs: *const u32,
) {
    naked_asm!(
        ".macro hcnn_step first, second",
        ".irp sum, r4, r5, r6, r7",
        "ldr r12, [r1], #4",
        "uxtb16 lr, r12",
        "uxtb16 r12, r12, ror #8",
        "smlad \\sum, lr, \\first, \\sum",
        "smlad \\sum, r12, \\second, \\sum",
        ".endr",
        ".endm",
        "push {{r4-r11, lr}}",
        ".irp sum, r4, r5, r6, r7",
        "movs \\sum, #0",
        ".endr",
        "subs r2, #8",
        "blo 3f",
        "2:",
        ".rept 4",
        "ldm r3!, {{r8-r11}}",
        "hcnn_step r8, r9",
        "hcnn_step r10, r11",
        ".endr",
        "subs r2, #8",
        "bhs 2b",
        "3:",
        "adds r2, #8",
        "beq 5f",
        "4:",
        "ldrd r8, r9, [r3], #8",
        "hcnn_step r8, r9",
        "subs r2, #1",
        "bne 4b",
        "5:",
        "stm r0, {{r4-r7}}",
        "pop {{r4-r11, pc}}",
        ".purgem hcnn_step",
    )
}

/// 4-bit and 2-bit codes: four pairs of inputs stay in registers while the rows' words pass.
#[unsafe(naked)]
unsafe extern "C" fn packed<const PAIRS: usize>(
    sums: *mut [i32; 4],
    group: *const u8,
    steps: usize,
    inputs: *const u32,
) {
    naked_asm!(
        ".macro hcnn_row sum, offset, first",
        "ldr r12, [r1, #\\offset]",
        "and lr, r0, r12, lsr #(\\first * {bits})",
        "smlad \\sum, lr, r8, \\sum",
        "and lr, r0, r12, lsr #((\\first + 1) * {bits})",
        "smlad \\sum, lr, r9, \\sum",
        "and lr, r0, r12, lsr #((\\first + 2) * {bits})",
        "smlad \\sum, lr, r10, \\sum",
        "and lr, r0, r12, lsr #((\\first + 3) * {bits})",
        "smlad \\sum, lr, r11, \\sum",
        ".endm",
        "push {{r0, r4-r11, lr}}",
        ".irp sum, r4, r5, r6, r7",
        "movs \\sum, #0",
        ".endr",
        "mov r0, #{mask}",
        "add r2, r1, r2, lsl #4",
        "b 3f",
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
        "adds r1, #16",
        "3:",
        "cmp r1, r2",
        "bne 2b",
        "pop {{r0}}",
        "stm r0, {{r4-r7}}",
        "pop {{r4-r11, pc}}",
        ".purgem hcnn_row",
        pairs = const PAIRS,
        bits = const 16 / PAIRS,
        mask = const ((1 << (16 / PAIRS)) - 1) * 0x1_0001,
    )
}
