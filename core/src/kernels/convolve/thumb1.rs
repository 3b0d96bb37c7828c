//! A window on Cortex-M0, a byte of each row at a time, with no register spilt.
#![allow(unsafe_code)]

use core::arch::asm;

use super::{TANH, TANH_MIDDLE, TANH_SHIFT, Window};

#[inline(always)]
pub(super) fn pool<const BITS: usize>(window: &Window<'_>, pooled: &mut [i32]) {
    let Some(blocks) = window.blocks::<BITS>(pooled) else {
        return;
    };
    let [a, b, c] = &window.terms;
    let address = |row: &[u8]| row.as_ptr().expose_provenance();
    let pooled = blocks.as_mut_ptr_range();
    // For r8 to r12, r3 to r5 and lr. `asm!` can fill none of the high registers here.
    let registers = [
        address(a.row),
        address(b.row).wrapping_sub(address(a.row)),
        address(c.row).wrapping_sub(address(b.row)),
        window.offset.wrapping_add(TANH_MIDDLE) as usize,
        pooled.end.addr(),
        a.factor as usize,
        b.factor as usize,
        c.factor as usize,
        TANH.as_ptr().expose_provenance(),
    ];
    // SAFETY: there is a block, and the rows and the bias, which are read by the byte, cover them
    // all. The step is clamped to the table, and r6 and r7 are restored.
    unsafe {
        asm!(
            // Adds a term to r7. r6 holds a byte of each row, or at 8 bits points to the next one.
            ".macro hcnn_term factor, bit, gap",
            ".if {bits} == 8",
            "ldrb r0, [r6]",
            ".ifnb \\gap",
            "add r6, \\gap",
            ".endif",
            ".else",
            "lsls r0, r6, #(32 - {bits} - (\\bit))",
            "lsrs r0, r0, #(32 - {bits})",
            ".endif",
            "muls r0, \\factor, r0",
            "adds r7, r0",
            ".endm",

            "push {{r6, r7}}",
            "ldm r0!, {{r3-r7}}",
            "mov r8, r3",
            "mov r9, r4",
            "mov r10, r5",
            "mov r11, r6",
            "mov r12, r7",
            "ldm r0!, {{r3-r6}}",
            "mov lr, r6",

            "2:",
            "mov r6, r8",
            "adds r0, r6, #1",
            "mov r8, r0",
            ".if {bits} < 8",
            "ldrb r7, [r6]",
            "add r6, r9",
            "ldrb r0, [r6]",
            "add r6, r10",
            "ldrb r6, [r6]",
            "lsls r6, r6, #8",
            "adds r6, r0",
            "lsls r6, r6, #8",
            "adds r6, r7",
            ".endif",

            ".irp i, 0, 1, 2, 3",
            ".if \\i * {bits} < 8",
            "ldrb r7, [r1, #(4 * \\i + 3)]",
            ".irp byte, 2, 1, 0",
            "lsls r7, r7, #8",
            "ldrb r0, [r1, #(4 * \\i + \\byte)]",
            "adds r7, r0",
            ".endr",
            "add r7, r11",
            "hcnn_term r3, (\\i * {bits}), r9",
            "hcnn_term r4, (\\i * {bits} + 8), r10",
            "hcnn_term r5, (\\i * {bits} + 16)",
            "asrs r7, r7, #{shift}",
            "lsrs r0, r7, #10",
            "beq 3f",
            // Past an end of the table: 0 if negative, or else 1023.
            "mvns r7, r7",
            "lsrs r7, r7, #22",
            "3:",
            "lsls r7, r7, #1",
            "mov r0, lr",
            "ldrsh r7, [r0, r7]",
            "ldr r0, [r2]",
            "adds r0, r7",
            "stm r2!, {{r0}}",
            ".endif",
            ".endr",

            "adds r1, #(32 / {bits})",
            "cmp r2, r12",
            // Four dimensions are too far for a conditional branch.
            "beq 4f",
            "b 2b",
            "4:",
            "pop {{r6, r7}}",
            ".purgem hcnn_term",
            bits = const BITS,
            shift = const TANH_SHIFT,
            inout("r0") registers.as_ptr() => _,
            inout("r1") window.bias.as_ptr() => _,
            inout("r2") pooled.start => _,
            out("r3") _, out("r4") _, out("r5") _, out("r8") _, out("r9") _, out("r10") _,
            out("r11") _, out("r12") _, out("lr") _,
        );
    }
}
