//! The build script of every board: links with the board's `memory.x`.

fn main() {
    let board = std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets it");
    println!("cargo::rustc-link-search={board}");
    // cortex-m-rt's script includes memory.x, but riscv-rt's expects it to come first.
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "riscv32") {
        println!("cargo::rustc-link-arg=-Tmemory.x");
    }
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg=-T{board}/../memory-map/regions.x");
    // Keeps the ELF header out of the loaded image, where it would land on a boot loader.
    println!("cargo::rustc-link-arg=--nmagic");
    // Folds identical functions into one, as the micro:bit has only 64 KiB for its program.
    println!("cargo::rustc-link-arg=--icf=all");
    println!("cargo::rerun-if-changed=memory.x");
    println!("cargo::rerun-if-changed=../memory-map/regions.x");
}
