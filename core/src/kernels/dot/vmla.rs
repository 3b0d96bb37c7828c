//! f32 rows on a Cortex-M's FPU. VMLA rounds the product and then the sum, as the two separate
//! operations do; the fused instruction is VFMA.
#![allow(unsafe_code)]

use core::arch::asm;

use super::{covers, each_group, portable};
use crate::format::Precision;
use crate::memory::copy;

#[inline(always)]
pub(super) fn floats(weights: &[[u8; 16]], inputs: &[f32], sums: &mut [f32]) {
    let (whole, last) = sums.as_chunks_mut();
    groups(weights, inputs, whole);
    if !last.is_empty()
        && let Some(rest) = weights.get(whole.len().wrapping_mul(inputs.len())..)
    {
        let mut padded = [[0.0; 4]];
        groups(rest, inputs, &mut padded);
        copy(last, &padded[0]);
    }
}

/// Eight columns a turn, and then the rest. The FPU loads only aligned words, so other weights
/// reach it by way of the stack.
#[inline(never)]
fn groups(weights: &[[u8; 16]], inputs: &[f32], sums: &mut [[f32; 4]]) {
    if !covers(weights, sums.len(), inputs.len()) {
        return sums.as_flattened_mut().fill(0.0);
    }
    // SAFETY: there are sums and inputs, and weights for them all. r6, r7 and sp are restored.
    unsafe {
        asm!(
            ".macro hcnn_column x, a, b, c, d",
            "vmla.f32 s0, \\a, \\x",
            "vmla.f32 s1, \\b, \\x",
            "vmla.f32 s2, \\c, \\x",
            "vmla.f32 s3, \\d, \\x",
            ".endm",
            ".macro hcnn_turn from",
            "vldm r3!, {{s4-s11}}",
            "vldm \\from!, {{s12-s27}}",
            "hcnn_column s4, s12, s13, s14, s15",
            "hcnn_column s5, s16, s17, s18, s19",
            "hcnn_column s6, s20, s21, s22, s23",
            "hcnn_column s7, s24, s25, s26, s27",
            "vldm \\from!, {{s12-s27}}",
            "hcnn_column s8, s12, s13, s14, s15",
            "hcnn_column s9, s16, s17, s18, s19",
            "hcnn_column s10, s20, s21, s22, s23",
            "hcnn_column s11, s24, s25, s26, s27",
            "subs r2, #8",
            ".endm",
            "push {{r2, r3, r6, r7}}",
            "2:",
            "ldrd r2, r3, [sp]",
            "movs r4, #0",
            "vmov s0, s1, r4, r4",
            "vmov s2, s3, r4, r4",
            "subs r2, #8",
            "blo 5f",
            "lsls r4, r1, #30",
            "beq 4f",

            "3:",
            // The stack grows down, so the last eight words go first.
            ".irp offset, 96, 64, 32, 0",
            "ldr r4, [r1, #\\offset]",
            "ldr r5, [r1, #\\offset + 4]",
            "ldr r6, [r1, #\\offset + 8]",
            "ldr r7, [r1, #\\offset + 12]",
            "ldr r8, [r1, #\\offset + 16]",
            "ldr r9, [r1, #\\offset + 20]",
            "ldr r10, [r1, #\\offset + 24]",
            "ldr r11, [r1, #\\offset + 28]",
            "push {{r4-r11}}",
            ".endr",
            "adds r1, #128",
            "hcnn_turn sp",
            "bhs 3b",
            "b 5f",

            "4:",
            "hcnn_turn r1",
            "bhs 4b",

            "5:",
            "adds r2, #8",
            "beq 7f",
            "6:",
            ".irp word, r4, r5, r6, r7",
            "ldr \\word, [r1], #4",
            ".endr",
            "vmov s12, s13, r4, r5",
            "vmov s14, s15, r6, r7",
            "vldm r3!, {{s4}}",
            "hcnn_column s4, s12, s13, s14, s15",
            "subs r2, #1",
            "bne 6b",
            "7:",
            "vstm r0!, {{s0-s3}}",
            "cmp r0, r12",
            "bne 2b",
            "pop {{r2, r3, r6, r7}}",
            ".purgem hcnn_column",
            ".purgem hcnn_turn",
            inout("r0") sums.as_mut_ptr() => _,
            inout("r1") weights.as_ptr() => _,
            in("r2") inputs.len(),
            in("r3") inputs.as_ptr(),
            in("r12") sums.as_ptr_range().end,
            out("r4") _, out("r5") _, out("r8") _, out("r9") _, out("r10") _, out("r11") _,
            out("d0") _, out("d1") _, out("d2") _, out("d3") _, out("d4") _, out("d5") _,
            out("d6") _, out("d7") _, out("d8") _, out("d9") _, out("d10") _, out("d11") _,
            out("d12") _, out("d13") _,
        );
    }
}

/// Rows of whole words at 8 bits, as a network's layers usually are, have a loop of their own.
#[inline(always)]
pub(super) fn float_codes(
    precision: Precision,
    weights: &[[u8; 16]],
    inputs: &[f32],
    sums: &mut [f32],
) {
    let (Precision::Int8, (words @ [_, ..], [])) = (precision, inputs.as_chunks::<4>()) else {
        return portable::float_codes(precision, weights, inputs, sums);
    };
    each_group(weights, words.len(), sums, |group| {
        let mut sums = [0.0; 4];
        // SAFETY: there are inputs, and `each_group` gives an item for each four. `ldr` takes any alignment.
        unsafe {
            asm!(
                "vldm {sums}, {{s0-s3}}",
                "2:",
                ".irp word, r4, r5, r8, r9",
                "ldr \\word, [r1], #4",
                ".endr",
                "vldm r3!, {{s4-s7}}",
                ".macro hcnn_column x, bit",
                "ubfx r0, r4, #\\bit, #8",
                "ubfx r12, r5, #\\bit, #8",
                "vmov s8, s9, r0, r12",
                "ubfx r0, r8, #\\bit, #8",
                "ubfx r12, r9, #\\bit, #8",
                "vmov s10, s11, r0, r12",
                ".irp code, s8, s9, s10, s11",
                "vcvt.f32.u32 \\code, \\code",
                ".endr",
                "vmla.f32 s0, s8, \\x",
                "vmla.f32 s1, s9, \\x",
                "vmla.f32 s2, s10, \\x",
                "vmla.f32 s3, s11, \\x",
                ".endm",
                "hcnn_column s4, 0",
                "hcnn_column s5, 16",
                "hcnn_column s6, 8",
                "hcnn_column s7, 24",
                ".purgem hcnn_column",
                "cmp r3, r2",
                "bne 2b",
                "vstm {sums}, {{s0-s3}}",
                sums = in(reg) sums.as_mut_ptr(),
                inout("r1") group.as_ptr() => _,
                in("r2") words.as_ptr_range().end,
                inout("r3") words.as_ptr() => _,
                out("r0") _, out("r4") _, out("r5") _, out("r8") _, out("r9") _, out("r12") _,
                out("d0") _, out("d1") _, out("d2") _, out("d3") _, out("d4") _, out("d5") _,
            );
        }
        sums
    });
}
