//! Compares the Arm kernels with the portable ones, under qemu-user.

use anyhow::{Context, Result, ensure};

use crate::cmd;
use crate::firmware::{binary, firmware_cargo};
use crate::process::{output, run};
use crate::targets::{AARCH64, CORTEX_M0, CORTEX_M4F, CORTEX_M33};

const PROGRAM: &str = "kernel-check";

/// A target, the compiler's flags, and the kernels that those must select.
const BUILDS: [(&str, &str, &str); 5] = [
    (AARCH64, "", "NEON"),
    (CORTEX_M0, "", "Thumb-1"),
    (CORTEX_M4F, "", "SMLAD"),
    (CORTEX_M33, "-C target-cpu=cortex-m33", "SMLAD"),
    // A Cortex-M33 may lack the DSP extension.
    (CORTEX_M33, "", "portable"),
];

pub fn check() -> Result<()> {
    for (target, flags, expected) in BUILDS {
        run(firmware_cargo("build", PROGRAM, target)?.env("RUSTFLAGS", flags))?;
        let family = if target == AARCH64 { "aarch64" } else { "arm" };
        let checked = output(cmd!("qemu-{family}").arg(binary(PROGRAM, target)))
            .with_context(|| format!("the {expected} kernels fail on {target}"))?;
        ensure!(
            checked == expected,
            "{target} {flags} selects the {checked} kernels, not the {expected} ones"
        );
        eprintln!("{target}: the {checked} kernels equal their definitions");
    }
    Ok(())
}
