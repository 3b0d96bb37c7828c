//! Two multiply-adds an instruction, with the DSP extension of Cortex-M4 and M7.
//!
//! The loops use fourteen registers, two more than `asm!` offers, so they are naked functions.
//! Weights are read with `ldr`, which takes any alignment.
#![allow(unsafe_code)]

use core::arch::naked_asm;

#[inline(always)]
pub(super) fn dot<const PAIRS: usize>(group: &[[u8; 16]], inputs: &[[u32; PAIRS]]) -> [i32; 4] {
    let steps = group.len().min(inputs.len());
    let (group, inputs) = (group.as_ptr().cast(), inputs.as_ptr().cast());
    let mut sums = core::mem::MaybeUninit::uninit();
    // SAFETY: both slices hold `steps` items, which is all that the loops read, and each loop
    // writes all four sums.
    unsafe {
        if PAIRS == 2 {
            bytes(group, inputs, steps, sums.as_mut_ptr());
        } else {
            packed::<PAIRS>(group, inputs, steps, sums.as_mut_ptr());
        }
        sums.assume_init()
    }
}

/// 8-bit codes, four steps a turn and then the rest.
#[unsafe(naked)]
unsafe extern "C" fn bytes(
    group: *const u8,
    inputs: *const u32,
    steps: usize,
    sums: *mut [i32; 4],
) {
    naked_asm!(
        ".macro hcnn_step",
        "ldrd r8, r9, [r1], #8",
        ".irp sum, r4, r5, r6, r7",
        "ldr r12, [r0], #4",
        "uxtb16 lr, r12",
        "uxtb16 r12, r12, ror #8",
        "smlad \\sum, lr, r8, \\sum",
        "smlad \\sum, r12, r9, \\sum",
        ".endr",
        ".endm",
        "push {{r4-r9, lr}}",
        ".irp sum, r4, r5, r6, r7",
        "movs \\sum, #0",
        ".endr",
        "subs r2, #4",
        "blo 3f",
        "2:",
        ".rept 4",
        "hcnn_step",
        ".endr",
        "subs r2, #4",
        "bhs 2b",
        "3:",
        "adds r2, #4",
        "beq 5f",
        "4:",
        "hcnn_step",
        "subs r2, #1",
        "bne 4b",
        "5:",
        "stm r3, {{r4-r7}}",
        "pop {{r4-r9, pc}}",
        ".purgem hcnn_step",
    )
}

/// 4-bit and 2-bit codes: the four rows' words stay in registers while the inputs pass.
#[unsafe(naked)]
unsafe extern "C" fn packed<const PAIRS: usize>(
    group: *const u8,
    inputs: *const u32,
    steps: usize,
    sums: *mut [i32; 4],
) {
    naked_asm!(
        "push {{r3-r11, lr}}",
        ".irp sum, r4, r5, r6, r7",
        "movs \\sum, #0",
        ".endr",
        "mov r3, #{mask}",
        "cmp r2, #0",
        "beq 3f",
        "2:",
        ".irp word, r8, r9, r10, r11",
        "ldr \\word, [r0], #4",
        ".endr",
        ".irp pair, 0, 1, 2, 3, 4, 5, 6, 7",
        ".if \\pair < {pairs}",
        "ldr r12, [r1], #4",
        "and lr, r3, r8, lsr #(\\pair * {bits})",
        "smlad r4, lr, r12, r4",
        "and lr, r3, r9, lsr #(\\pair * {bits})",
        "smlad r5, lr, r12, r5",
        "and lr, r3, r10, lsr #(\\pair * {bits})",
        "smlad r6, lr, r12, r6",
        "and lr, r3, r11, lsr #(\\pair * {bits})",
        "smlad r7, lr, r12, r7",
        ".endif",
        ".endr",
        "subs r2, #1",
        "bne 2b",
        "3:",
        "ldr r3, [sp]",
        "stm r3, {{r4-r7}}",
        "pop {{r3-r11, pc}}",
        pairs = const PAIRS,
        bits = const 16 / PAIRS,
        mask = const ((1 << (16 / PAIRS)) - 1) * 0x1_0001,
    )
}
