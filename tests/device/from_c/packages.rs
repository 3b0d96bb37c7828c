//! The C library's packages, unzipped outside the checkout and used without Rust.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use xtask::c_library::{self, ARCHIVE};
use xtask::cmd;
use xtask::package::embedded::{ARDUINO_EXPORT, ARDUINO_SOURCES, Ecosystem, Options, TARGETS};
use xtask::process::{output, root};
use xtask::programs::{self, ARM_GCC, PYTHON, RISCV_GCC};
use xtask::targets::{CORTEX_M0, CORTEX_M3, CORTEX_M4, CORTEX_M4F, RV32, RV32IMAFC, RV32IMC};

use super::library::{WITH_BUTTONS, library};
use crate::models::{TOWN_HALL, export, printed_for, trainer_in};

/// The archive that suits a processor, the `build.mcu` of Arduino boards that have it, and the
/// values of its compiler's flags, which [`compiler`] names.
const PROCESSORS: [(&str, &str, &str); 20] = [
    (CORTEX_M0, "cortex-m0", "cortex-m0"),
    (CORTEX_M0, "cortex-m0plus", "cortex-m0plus"),
    (CORTEX_M0, "cortex-m23", "cortex-m23"),
    (CORTEX_M3, "cortex-m3", "cortex-m3"),
    (CORTEX_M3, "", "cortex-m33+nodsp"),
    (CORTEX_M4, "cortex-m4", "cortex-m4"),
    (CORTEX_M4, "cortex-m4", "cortex-m4 softfp fpv4-sp-d16"),
    (CORTEX_M4, "cortex-m7", "cortex-m7 softfp fpv5-d16"),
    (CORTEX_M4, "cortex-m33", "cortex-m33 softfp"),
    (CORTEX_M4, "", "cortex-m55"),
    (CORTEX_M4F, "cortex-m4", "cortex-m4 hard fpv4-sp-d16"),
    (CORTEX_M4F, "cortex-m7", "cortex-m7 hard fpv4-sp-d16"),
    (CORTEX_M4F, "cortex-m7", "cortex-m7 hard fpv5-sp-d16"),
    (CORTEX_M4F, "cortex-m7", "cortex-m7 hard fpv5-d16"),
    (CORTEX_M4F, "cortex-m33", "cortex-m33 hard fpv4-sp-d16"),
    (CORTEX_M4F, "cortex-m33", "cortex-m33 hard fpv5-sp-d16"),
    (CORTEX_M4F, "", "cortex-m55 hard"),
    (RV32IMC, "esp32c2 esp32c3", "rv32imc ilp32"),
    (RV32, "esp32c5 esp32c6 esp32h2 rv32imac", "rv32imac ilp32"),
    (RV32IMAFC, "esp32p4", "rv32imafc ilp32f"),
];

/// A processor's compiler, and its flags.
fn compiler(processor: &str) -> (&'static str, Vec<String>) {
    let (gcc, names) = match processor.starts_with("rv") {
        true => (RISCV_GCC, &["arch", "abi"][..]),
        false => (ARM_GCC, &["cpu", "float-abi", "fpu"][..]),
    };
    programs::require(&[gcc]).unwrap();
    let flags = names.iter().zip(processor.split(' '));
    (
        gcc,
        flags
            .map(|(name, value)| format!("-m{name}={value}"))
            .collect(),
    )
}

/// Ends lines in each way, picks a choice, follows on, changes language and starts a new visitor.
const TYPED: &str = "I need a copy of a certificate\r2\r\nwhere is the tax ofice\nwhen is it open\n\n\
    ¿Dónde está Hacienda?\nquantum chromodynamics\n";

/// What `trainer ask` prints for [`TYPED`], with a model of the town hall.
fn expected(model: &Path) -> String {
    let mut ask = trainer_in(&TOWN_HALL, "ask --conversation");
    ask.arg(model);
    let lines = TYPED.replace("\r\n", "\n").replace('\r', "\n");
    let visitors = lines.split("\n\n");
    let replies = visitors.map(|typed| printed_for(&mut ask, typed.as_bytes()));
    // A console shows the question above the answer, and `ask` below it.
    let replies = Vec::from_iter(replies).join("\n");
    let mut lines: Vec<String> = Vec::new();
    for line in replies.lines() {
        match line.strip_prefix("  answering: ") {
            Some(question) => lines.insert(lines.len() - 1, format!("Q: {question}")),
            None => lines.push(line.into()),
        }
    }
    lines.join("\n")
}

struct Unzipped(TempDir);

impl Unzipped {
    fn new(ecosystem: Ecosystem) -> Self {
        let options = Options {
            no_passages: false,
            ar: "ar".into(),
            url: "https://example.org/hcnn".into(),
            xtensa: Some(false),
        };
        let own = Self(tempfile::tempdir().unwrap());
        let zip = ecosystem.build(&options, own.0.path()).unwrap();
        programs::require(&["make"]).unwrap();
        output(cmd!("cmake -E tar xf {zip}").current_dir(&own.0)).unwrap();
        for file in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
            assert!(!own.read(file).contains("@VERSION@"));
        }
        assert!(own.path(ecosystem.example()).join("model.c").is_file());
        own
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("hcnn").join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Configures the example of the C package for a chip, and returns the archive that it links.
    fn archive_chosen_for(&self, processor: &str) -> anyhow::Result<String> {
        let (example, build) = (self.path("example"), tempfile::tempdir()?);
        let ((gcc, flags), build) = (compiler(processor), build.path());
        let flags = flags.join(" ");
        output(cmd!(
            "cmake -S {example} -B {build} -DCMAKE_SYSTEM_NAME=Generic -DCMAKE_C_COMPILER_FORCED=ON
            -DCMAKE_C_COMPILER={gcc} -DCMAKE_C_FLAGS={flags}"
        ))?;
        Ok(fs::read_to_string(
            build.join("CMakeFiles/kiosk.dir/link.txt"),
        )?)
    }
}

/// Links all of `archive` beside libgcc, with no libc, and fails at a warning.
fn link(archive: &Path, include: &Path, processor: &str) {
    let ((gcc, flags), work) = (compiler(processor), tempfile::tempdir().unwrap());
    let program = work.path().join("program");
    let link = cmd!(
        "{gcc} {flags...} -ffreestanding -nostdlib -Wl,--fatal-warnings -I{include} tests/c/link.c
        -Wl,--whole-archive {archive} -Wl,--no-whole-archive,--entry=main -lgcc -o {program}"
    );
    output(link).unwrap();
}

fn assert_sealed(archive: &Path, processor: &str) {
    let prefix = compiler(processor).0.trim_end_matches("gcc");
    let mut exports = c_library::exports().unwrap();
    exports.sort();
    let symbols = output(cmd!("{prefix}nm --extern-only --just-symbols {archive}")).unwrap();
    let symbols = (symbols.lines()).filter(|line| !line.is_empty() && !line.ends_with(':'));
    assert_eq!(Vec::from_iter(symbols), exports, "{archive:?}");
    let sizes = output(cmd!("{prefix}size {archive}")).unwrap();
    let sizes = Vec::from_iter(sizes.lines().nth(1).unwrap().split_whitespace());
    assert_eq!(sizes[1..3], ["0", "0"], "{archive:?} has data or bss");
}

fn archives_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let mut found: Vec<_> = entries
        .flat_map(|own| archives_in(&own.unwrap().path()))
        .collect();
    found.extend(folder.ends_with(ARCHIVE).then(|| folder.to_owned()));
    found.sort();
    found
}

#[test]
fn cmake_finds_each_processors_archive_which_links_with_no_clash_no_import_and_no_global() {
    let package = Unzipped::new(Ecosystem::C);
    for (target, _, processor) in PROCESSORS {
        let name = format!("lib/{target}/{ARCHIVE}");
        let linked = package.archive_chosen_for(processor).unwrap();
        assert!(linked.contains(&name), "{processor}: {linked}");
        link(&package.path(&name), &package.path("include"), processor);
        assert_sealed(&package.path(&name), processor);
    }
    for target in TARGETS {
        assert!(PROCESSORS.iter().any(|own| own.0 == target), "{target}");
    }
    for processor in ["cortex-a9", "cortex-m33+nodsp hard", "rv64gc"] {
        let refusal = package
            .archive_chosen_for(processor)
            .unwrap_err()
            .to_string();
        assert!(refusal.contains("hcnn has no archive"), "{refusal}");
    }
}

#[test]
fn the_c_example_converses_as_the_trainer_does() {
    let package = Unzipped::new(Ecosystem::C);
    let [example, build] = ["example", "build"].map(|name| package.path(name));
    let flags = "-Wall -Wextra -Wpedantic -Werror";
    output(cmd!(
        "cmake -S {example} -B {build} -DCMAKE_C_FLAGS={flags}"
    ))
    .unwrap();
    output(cmd!("cmake --build {build}")).unwrap();
    let mut kiosk = Command::new(package.path("build/kiosk"));
    let expected = expected(&TOWN_HALL.join("model.hcnn"));
    assert_eq!(printed_for(&mut kiosk, TYPED.as_bytes()), expected);
    let erased = TYPED.replace("2\r", "2é\x7f3\x08\r");
    assert_eq!(printed_for(&mut kiosk, erased.as_bytes()), expected);
    assert!(printed_for(&mut kiosk, &[b'a'; 257]).starts_with("That is too long"));
}

#[test]
fn the_arduino_ide_and_platformio_find_an_archive_that_links_for_each_board() {
    let package = Unzipped::new(Ecosystem::Arduino);
    let (src, mut used) = (package.path("src"), Vec::new());
    for (_, mcus, processor) in PROCESSORS {
        let [abi, fpu] = [1, 2].map(|place| processor.split(' ').nth(place).unwrap_or_default());
        for mcu in mcus.split_whitespace() {
            // The order of Arduino's library specification.
            let folders = [format!("src/{mcu}/{fpu}-{abi}"), format!("src/{mcu}")];
            let archives = folders.map(|folder| package.path(&folder).join(ARCHIVE));
            let archive = archives.into_iter().find(|own| own.is_file()).unwrap();
            link(&archive, &src, processor);

            let script = "import sys, pathlib, choose_archive as own; \
                print(own.folder_for(pathlib.Path(sys.argv[1]), sys.argv[2], sys.argv[3:]))";
            // For Arm, PlatformIO's `build.mcu` is the part's number.
            let mcu = mcu.strip_prefix("cortex").map_or(mcu, |_| "stm32");
            let (_, flags) = compiler(processor);
            let mut python = cmd!("{PYTHON} -c {script} {src} {mcu} {flags...}");
            let chosen = output(python.current_dir(package.path("extras"))).unwrap();
            let chosen = fs::read(Path::new(&chosen).join(ARCHIVE)).unwrap();
            assert!(chosen == fs::read(&archive).unwrap(), "{processor}");
            used.push(archive);
        }
    }
    used.sort();
    used.dedup();
    assert_eq!(used, archives_in(&src));

    let version = env!("CARGO_PKG_VERSION");
    let manifest: serde_json::Value = serde_json::from_str(&package.read("library.json")).unwrap();
    assert_eq!(manifest["version"], version);
    let script = manifest["build"]["extraScript"].as_str().unwrap();
    assert!(package.path(script).is_file());
    let properties = package.read("library.properties");
    assert!(properties.contains(&format!("\nversion={version}\n")));
}

#[test]
fn the_arduino_sketch_converses_as_the_trainer_does() {
    let package = Unzipped::new(Ecosystem::Arduino);
    let (library, mock) = (library(), root().join("tests/c/arduino"));
    let mut cxx = cmd!(
        "c++ -Wall -Wextra -Werror -fsanitize=address -Isrc -Iexamples/Kiosk -I{mock} {mock}/main.cpp
        -DARDUINO_ARCH_RENESAS -Dsbrk=heap_end src/HcnnKiosk.cpp {library}/{ARCHIVE} -xc examples/Kiosk/model.c -o sketch"
    );
    output(cxx.current_dir(package.path(""))).unwrap();
    let mut sketch = Command::new(package.path("sketch"));
    let printed = printed_for(sketch.arg(&*WITH_BUTTONS), TYPED.as_bytes());
    let model = export(&TOWN_HALL, ARDUINO_EXPORT, "arduino.hcnn");
    assert_eq!(printed.split_once('\n').unwrap().1, expected(&model));
}

#[test]
fn the_due_and_the_teensy_get_the_archives_own_code_from_a_source_file() {
    let package = Unzipped::new(Ecosystem::Arduino);
    let run = |mut command: Command| output(command.current_dir(package.path(""))).unwrap();
    let script = "SECTIONS { .all 0x80000 : SUBALIGN(32) { *(.text* .rodata*) } }";
    fs::write(package.path("link.ld"), script).unwrap();
    let boards = [
        ("cortex-m3", "cortex-m3"),
        ("cortex-m7 hard fpv5-d16", "cortex-m7/fpv5-d16-hard"),
    ];
    for ((_, source, board), (processor, folder)) in ARDUINO_SOURCES.into_iter().zip(boards) {
        let (gcc, flags) = &compiler(processor);
        let image = |input: &str, board: &str| {
            run(cmd!(
                "{gcc} {flags...} -D{board} -nostdlib -Tlink.ld -Wl,--whole-archive {input} -o linked"
            ));
            run(cmd!("arm-none-eabi-objcopy -O binary linked image"));
            fs::read(package.path("image")).unwrap()
        };
        // The linker would join equal constants, in the archive alone.
        run(cmd!(
            "arm-none-eabi-objcopy --set-section-flags .rodata*=alloc,load,readonly,data
            src/{folder}/{ARCHIVE} plain.a"
        ));
        assert!(image("plain.a", board) == image(source, board), "{source}");
        let program = root().join("tests/c/link.c");
        run(cmd!(
            "{gcc} {flags...} -D{board} -Isrc -nostdlib -Wl,--fatal-warnings,--entry=main
            {program} {source} -lgcc -o linked"
        ));
        run(cmd!("{gcc} -c {source} -o elsewhere.o"));
        assert_eq!(run(cmd!("arm-none-eabi-nm elsewhere.o")), "");
    }
    // The Teensy's linker script leaves only this section's constants in flash.
    let model = "examples/Kiosk/model.c";
    let assembly = run(cmd!("{ARM_GCC} -D__IMXRT1062__ -S {model} -o -"));
    assert!(assembly.contains(".progmem"));
}

#[test]
fn esp_idf_takes_an_xtensa_chips_own_archive_or_says_that_it_has_none() {
    let work = tempfile::tempdir().unwrap();
    let work = work.path();
    let stand_ins = "macro(idf_component_register)\nendmacro()\nmacro(target_link_libraries)\n\
        endmacro()\nmacro(add_prebuilt_library name file)\nmessage(STATUS ${file})\nendmacro()\n";
    let component = fs::read_to_string(root().join("packages/esp-idf/CMakeLists.txt")).unwrap();
    fs::write(work.join("run.cmake"), stand_ins.to_owned() + &component).unwrap();
    let chosen = |chip: &str| output(cmd!("cmake -DIDF_TARGET={chip} -P {work}/run.cmake"));
    for (chip, target) in ["esp32", "esp32s3"].into_iter().zip(xtask::xtensa::TARGETS) {
        assert!(chosen(chip).unwrap_err().to_string().contains("no archive"));
        let archive = work.join("lib").join(target).join(ARCHIVE);
        fs::create_dir_all(archive.with_file_name("")).unwrap();
        fs::write(&archive, "").unwrap();
        assert!(chosen(chip).unwrap().contains(target));
    }
}

/// Their own build systems are too large to install here, so this holds the names to the files.
#[test]
fn zephyr_and_esp_idf_name_exactly_the_archives_that_they_hold_and_those_link() {
    for (ecosystem, chooser) in [
        (Ecosystem::Zephyr, "zephyr/Kconfig"),
        (Ecosystem::EspIdf, "CMakeLists.txt"),
    ] {
        let package = Unzipped::new(ecosystem);
        let chooser = package.read(chooser);
        let named = chooser
            .split(['"', ' ', ')'])
            .filter(|word| word.contains("-none-") && !word.starts_with("xtensa"));
        let mut archives = Vec::new();
        for target in named {
            let archive = package.path(&format!("lib/{target}/{ARCHIVE}"));
            let processor = PROCESSORS.iter().find(|own| own.0 == target).unwrap().2;
            link(&archive, &package.path("include"), processor);
            archives.push(archive);
        }
        archives.sort();
        assert_eq!(archives, archives_in(&package.path("lib")));
    }
}
