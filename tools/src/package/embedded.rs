//! The packages of the C library. Each is its folder of `packages/`, with the header, the archives
//! and its example's model put where that ecosystem looks for them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::{VERSION, assembly, copy, folder, zip};
use crate::c_library::{self, ARCHIVE, HEADER, Kinds};
use crate::targets::{self, CORTEX_M0, CORTEX_M3, CORTEX_M4, CORTEX_M4F, RV32, RV32IMAFC, RV32IMC};
use crate::{trainer, xtensa};

/// Armv8-M runs the code of Armv6-M and Armv7-M, so the Cortex-M23, M33 and M55 need none of their own.
pub const TARGETS: [&str; 7] = [
    CORTEX_M0, CORTEX_M3, CORTEX_M4, CORTEX_M4F, RV32IMC, RV32, RV32IMAFC,
];

/// Arduino looks in `src/{build.mcu}/{fpu}-{float-abi}`, and then in `src/{build.mcu}`.
const ARDUINO_FOLDERS: [(&str, &str); 9] = [
    (CORTEX_M0, "cortex-m0 cortex-m0plus cortex-m23"),
    (CORTEX_M3, "cortex-m3"),
    (CORTEX_M4, "cortex-m4 cortex-m7 cortex-m33"),
    (
        CORTEX_M4F,
        "cortex-m4/fpv4-sp-d16-hard cortex-m7/fpv4-sp-d16-hard cortex-m7/fpv5-sp-d16-hard \
         cortex-m7/fpv5-d16-hard cortex-m33/fpv4-sp-d16-hard cortex-m33/fpv5-sp-d16-hard",
    ),
    (RV32IMC, "esp32c2 esp32c3"),
    (RV32, "esp32c5 esp32c6 esp32h2 rv32imac"),
    (RV32IMAFC, "esp32p4"),
    (xtensa::ESP32, "esp32"),
    (xtensa::ESP32_S3, "esp32s3"),
];

/// The boards whose cores lack `compiler.libraries.ldflags`, and so ignore those folders. Each gets
/// an archive as a source file, under a macro that its core defines.
pub const ARDUINO_SOURCES: [(&str, &str, &str); 2] = [
    (CORTEX_M3, "src/hcnn_due.S", "ARDUINO_ARCH_SAM"),
    (CORTEX_M4F, "src/hcnn_teensy4.S", "__IMXRT1062__"),
];

/// With the engine and a core, the sketch's model must fit the UNO R4's 240 KiB.
pub const ARDUINO_EXPORT: &str = "--max-size 48KiB";

#[derive(Args)]
pub struct Options {
    /// Leave out the code for passage models, which are then refused
    #[arg(long)]
    pub no_passages: bool,
    /// An archiver that can index ELF objects
    #[arg(long, default_value = "ar")]
    pub ar: PathBuf,
    /// The home page that the manifests name
    #[arg(long, default_value = "https://docs.rs/hcnn")]
    pub url: String,
    /// Whether to build for the ESP32 and ESP32-S3 [default: if Espressif's toolchain is installed]
    #[arg(long)]
    pub xtensa: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ecosystem {
    Arduino,
    EspIdf,
    Zephyr,
    C,
}

impl Ecosystem {
    pub fn name(self) -> &'static str {
        match self {
            Self::Arduino => "arduino",
            Self::EspIdf => "esp-idf",
            Self::Zephyr => "zephyr",
            Self::C => "c",
        }
    }

    /// The folder of its example's sources.
    pub fn example(self) -> &'static str {
        match self {
            Self::Arduino => "examples/Kiosk",
            Self::EspIdf => "examples/kiosk/main",
            Self::Zephyr => "samples/kiosk/src",
            Self::C => "example",
        }
    }

    fn targets(self) -> &'static [&'static str] {
        match self {
            Self::EspIdf => &[RV32IMC, RV32IMAFC],
            _ => &TARGETS,
        }
    }

    fn has_xtensa(self, wanted: Option<bool>) -> bool {
        let is_installed = || {
            let found = xtensa::TARGETS.into_iter().try_for_each(xtensa::require);
            let tell = |error: &_| eprintln!("Leaving out the ESP32 and ESP32-S3: {error}");
            found.inspect_err(tell).is_ok()
        };
        self != Self::Zephyr && wanted.unwrap_or_else(is_installed)
    }

    /// The folders that get `target`'s archive.
    fn archive_folders(self, target: &str) -> Vec<String> {
        if self != Self::Arduino {
            return vec![format!("lib/{target}")];
        }
        let own = ARDUINO_FOLDERS.iter().filter(|own| own.0 == target);
        let folders = own.flat_map(|own| own.1.split(' '));
        folders.map(|folder| format!("src/{folder}")).collect()
    }

    /// Writes its ZIP file into `dir`, and returns that.
    pub fn build(self, options: &Options, dir: &Path) -> Result<PathBuf> {
        let work = tempfile::tempdir()?;
        // Arduino and ESP-IDF take the folder's name as the library's.
        let contents = work.path().join("hcnn");
        fill_in(&folder().join(self.name()), &contents, &options.url)?;
        self.add_library(&contents, options)?;
        let example = contents.join(self.example());
        if self == Self::Arduino {
            add_model(&example, ARDUINO_EXPORT)?;
        } else {
            fill_in(&folder().join("console"), &example, &options.url)?;
            add_model(&example, "")?;
        }
        zip(&contents, dir, self.name())
    }

    fn add_library(self, contents: &Path, options: &Options) -> Result<()> {
        let kinds = Kinds::unless(options.no_passages);
        let built = c_library::build_each(self.targets(), kinds, &options.ar)?;
        let mut libraries: Vec<_> = self.targets().iter().copied().zip(built).collect();
        if self.has_xtensa(options.xtensa) {
            let built = c_library::build_each(&xtensa::TARGETS, kinds, &options.ar)?;
            libraries.extend(xtensa::TARGETS.into_iter().zip(built));
        }
        let host = targets::host()?;
        // For trying the example on a desktop. On Windows, Rust's own libraries would come with it.
        if self == Self::C && cfg!(unix) {
            libraries.push((&host, c_library::build(None, kinds, &options.ar)?));
        }
        for (target, built) in libraries {
            for folder in self.archive_folders(target) {
                copy(&built.join(ARCHIVE), &contents.join(folder).join(ARCHIVE))?;
            }
            for (own, file, board) in ARDUINO_SOURCES {
                if self == Self::Arduino && own == target {
                    let condition = format!("defined({board}) && !defined(PLATFORMIO)");
                    let source = assembly::source(&fs::read(built.join(ARCHIVE))?, &condition)?;
                    fs::write(contents.join(file), source)?;
                }
            }
        }
        let include = if self == Self::Arduino {
            "src"
        } else {
            "include"
        };
        copy(&c_library::header(), &contents.join(include).join(HEADER))
    }
}

/// Copies a folder of text files, with the version and the home page in place of their marks.
fn fill_in(from: &Path, to: &Path, url: &str) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            fill_in(&from, &to, url)?;
        } else {
            let text = fs::read_to_string(&from)
                .with_context(|| format!("{} is not text; remove it", from.display()))?;
            fs::write(to, text.replace("@VERSION@", VERSION).replace("@URL@", url))?;
        }
    }
    Ok(())
}

/// Writes the town hall's `model.c` and `model.h`, so that the example builds as it comes.
fn add_model(example: &Path, options: &str) -> Result<()> {
    let project = tempfile::tempdir()?;
    let export = format!("export --format c {options}");
    let steps = ["init --conversations", "fit", &export];
    trainer::run_steps(&trainer::build()?, project.path(), &steps)?;
    ["model.c", "model.h"]
        .iter()
        .try_for_each(|file| copy(&project.path().join(file), &example.join(file)))
}
