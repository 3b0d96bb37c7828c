//! Selects the kernels. No stable `cfg` names Arm's DSP extension.

use std::env;
use std::io::Write;
use std::process::{Command, Stdio};

const USES_DSP: &str = r#"#![no_std]
#[unsafe(no_mangle)]
pub fn probe() { unsafe { core::arch::asm!("smlad r0, r0, r0, r0", out("r0") _) } }"#;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(arm_dsp, arm_neon, arm_thumb1, x86_sse2)");
    let target = env::var("TARGET").unwrap_or_default();
    // Armv7E-M always has the extension. In Armv8-M it is optional, so the compiler is asked: it
    // takes the instruction only if its flags, such as `-C target-cpu=cortex-m33`, promise it.
    if target.starts_with("thumbv7em")
        || target.starts_with("thumbv8m.main") && compiles(USES_DSP, &target) == Some(true)
    {
        println!("cargo::rustc-cfg=arm_dsp");
    }
    if target.starts_with("thumbv6m") || target.starts_with("thumbv8m.base") {
        println!("cargo::rustc-cfg=arm_thumb1");
    }
    let has = |key: &str, wanted: &str| {
        let values = env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
        values.split(',').any(|value| value == wanted)
    };
    if has("ARCH", "aarch64") && has("FEATURE", "neon") && has("ENDIAN", "little") {
        println!("cargo::rustc-cfg=arm_neon");
    }
    if has("ARCH", "x86_64") && has("FEATURE", "sse2") {
        println!("cargo::rustc-cfg=x86_sse2");
    }
}

/// Whether `source` compiles with the flags that this crate gets.
fn compiles(source: &str, target: &str) -> Option<bool> {
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?)
        .args(["-", "--edition=2024", "--crate-type=lib", "--emit=obj"])
        .args(["--cap-lints=allow", "--target", target, "--out-dir"])
        .arg(env::var_os("OUT_DIR")?)
        .args(flags.split_terminator('\x1f'))
        // That flag would put off assembling, and so the answer.
        .arg("-Clinker-plugin-lto=no")
        .stdin(Stdio::piped())
        .spawn()
        .ok()?;
    rustc.stdin.take()?.write_all(source.as_bytes()).ok()?;
    Some(rustc.wait().ok()?.success())
}
