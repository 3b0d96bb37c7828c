//! The wide filters at 8 bits on Cortex-M4, M7 and M33, in three instructions for four weights.
//!
//! By Winograd's inner product, a·x + b·y = (a + y)(b + x) − a·b − x·y. UXTAB16 adds as it unpacks,
//! so the sums cost nothing and half of the multiplications go. The blob stores each row's Σ a·b.
#![allow(unsafe_code)]

use core::arch::asm;

/// Sets `sums` to each row's product with `inputs`, plus Σ x·y. There are whole groups of rows.
#[inline(never)]
pub(super) fn codes(weights: &[[u8; 16]], products: &[[u8; 16]], inputs: &[u32], sums: &mut [i32]) {
    let (inputs, mut weights) = (inputs.as_chunks::<8>().0, weights.as_chunks::<4>().0);
    let is_aligned = weights.as_ptr().cast::<u32>().is_aligned();
    for (sums, &products) in sums.as_chunks_mut::<4>().0.iter_mut().zip(products) {
        let Some((group @ [_, ..], later)) = weights.split_at_checked(inputs.len()) else {
            return;
        };
        let [a, b, c, d] = bytemuck::must_cast::<_, [i32; 4]>(products);
        let start = [
            a.wrapping_neg(),
            b.wrapping_neg(),
            c.wrapping_neg(),
            d.wrapping_neg(),
        ];
        // SAFETY: there are inputs, and weights for each. Only aligned ones are loaded as such.
        *sums = unsafe {
            match is_aligned {
                true => add_group::<1>(group, inputs, start),
                false => add_group::<0>(group, inputs, start),
            }
        };
        weights = later;
    }
}

/// # Safety
///
/// `group` and `inputs` have one length, which is not zero. `ALIGNED` is 1 only if `group` is.
#[inline(always)]
unsafe fn add_group<const ALIGNED: usize>(
    group: &[[[u8; 16]; 4]],
    inputs: &[[u32; 8]],
    mut sums: [i32; 4],
) -> [i32; 4] {
    // SAFETY: the loop stays within both slices, and restores r6 and r7, which `asm!` does not offer.
    unsafe {
        asm!(
            ".macro hcnn_word sum, word",
            "uxtab16 lr, r7, \\word",
            "uxtab16 \\word, r6, \\word, ror #8",
            "smlad \\sum, lr, \\word, \\sum",
            ".endm",
            "push {{r6, r7}}",
            "2:",
            ".rept 4",
            ".if {aligned}",
            "ldm r1!, {{r8-r11}}",
            ".else",
            ".irp word, r8, r9, r10, r11",
            "ldr \\word, [r1], #4",
            ".endr",
            ".endif",
            "ldm r3!, {{r6, r7}}",
            "hcnn_word r0, r8",
            "hcnn_word r4, r9",
            "hcnn_word r5, r10",
            "hcnn_word r12, r11",
            ".endr",
            "cmp r3, r2",
            "bne 2b",
            "pop {{r6, r7}}",
            ".purgem hcnn_word",
            aligned = const ALIGNED,
            inout("r1") group.as_ptr() => _,
            in("r2") inputs.as_ptr_range().end,
            inout("r3") inputs.as_ptr() => _,
            inout("r0") sums[0], inout("r4") sums[1], inout("r5") sums[2], inout("r12") sums[3],
            out("r8") _, out("r9") _, out("r10") _, out("r11") _, out("lr") _,
        );
    }
    sums
}
