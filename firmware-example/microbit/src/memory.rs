//! Copies and clears memory in a kilobyte less than Rust's own routines, which these replace. Each
//! goes by words if its addresses and its length allow, and otherwise by bytes.

// SAFETY: they do what Arm's run-time ABI says, and change only r0 to r3.
core::arch::global_asm!(
    ".section .text.small_memory_routines, \"ax\"
    .irp name, __aeabi_memcpy, __aeabi_memcpy4, __aeabi_memclr, __aeabi_memclr4
        .global \\name
        .type \\name, %function
    .endr

    __aeabi_memcpy:
    __aeabi_memcpy4:
        movs r3, r0
        orrs r3, r1
        orrs r3, r2
        lsls r3, #30
        beq 5f
        b 3f
    2:  ldrb r3, [r1, r2]
        strb r3, [r0, r2]
    3:  subs r2, #1
        bhs 2b
        bx lr
    4:  ldr r3, [r1, r2]
        str r3, [r0, r2]
    5:  subs r2, #4
        bhs 4b
        bx lr

    __aeabi_memclr:
    __aeabi_memclr4:
        movs r2, #0
        movs r3, r0
        orrs r3, r1
        lsls r3, #30
        beq 5f
        b 3f
    2:  strb r2, [r0, r1]
    3:  subs r1, #1
        bhs 2b
        bx lr
    4:  str r2, [r0, r1]
    5:  subs r1, #4
        bhs 4b
        bx lr"
);
