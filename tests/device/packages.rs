//! The C library's packages, unzipped outside the checkout and used without Rust.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;
use xtask::c_library::{self, ARCHIVE};
use xtask::package::embedded::{Ecosystem, Options, TARGETS};
use xtask::process::{command, output, root};
use xtask::programs::{self, ARM_GCC, CMAKE, CXX, MAKE, PYTHON, Program, RISCV_GCC};
use xtask::targets;

use crate::models::{empty_dir, printed_for, trainer_in};

/// Compilers' flags, the archive that suits them, and the `build.mcu` of Arduino boards that use them.
const PROCESSORS: [(&str, &str, &str); 20] = [
    ("-mcpu=cortex-m0", "thumbv6m-none-eabi", "cortex-m0"),
    ("-mcpu=cortex-m0plus", "thumbv6m-none-eabi", "cortex-m0plus"),
    ("-mcpu=cortex-m23", "thumbv6m-none-eabi", "cortex-m23"),
    ("-mcpu=cortex-m3", "thumbv7m-none-eabi", "cortex-m3"),
    ("-mcpu=cortex-m33+nodsp", "thumbv7m-none-eabi", ""),
    ("-mcpu=cortex-m4", SOFT, "cortex-m4"),
    (
        "-mcpu=cortex-m4 -mfloat-abi=softfp -mfpu=fpv4-sp-d16",
        SOFT,
        "cortex-m4",
    ),
    (
        "-mcpu=cortex-m7 -mfloat-abi=softfp -mfpu=fpv5-d16",
        SOFT,
        "cortex-m7",
    ),
    ("-mcpu=cortex-m33 -mfloat-abi=softfp", SOFT, "cortex-m33"),
    ("-mcpu=cortex-m55", SOFT, ""),
    (
        "-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16",
        HARD,
        "cortex-m4",
    ),
    (
        "-mcpu=cortex-m7 -mfloat-abi=hard -mfpu=fpv4-sp-d16",
        HARD,
        "cortex-m7",
    ),
    (
        "-mcpu=cortex-m7 -mfloat-abi=hard -mfpu=fpv5-sp-d16",
        HARD,
        "cortex-m7",
    ),
    (
        "-mcpu=cortex-m7 -mfloat-abi=hard -mfpu=fpv5-d16",
        HARD,
        "cortex-m7 imxrt1062",
    ),
    (
        "-mcpu=cortex-m33 -mfloat-abi=hard -mfpu=fpv4-sp-d16",
        HARD,
        "cortex-m33",
    ),
    (
        "-mcpu=cortex-m33 -mfloat-abi=hard -mfpu=fpv5-sp-d16",
        HARD,
        "cortex-m33",
    ),
    ("-mcpu=cortex-m55 -mfloat-abi=hard", HARD, ""),
    (
        "-march=rv32imc -mabi=ilp32",
        targets::RV32IMC,
        "esp32c2 esp32c3",
    ),
    (
        "-march=rv32imac -mabi=ilp32",
        targets::RV32,
        "esp32c5 esp32c6 esp32h2 rv32imac",
    ),
    (
        "-march=rv32imafc -mabi=ilp32f",
        targets::RV32IMAFC,
        "esp32p4",
    ),
];
const SOFT: &str = targets::CORTEX_M4;
const HARD: &str = targets::CORTEX_M4F;

/// Ends lines in each way, picks a choice, follows on, changes language and starts a new visitor.
const TYPED: &str = "I need a copy of a certificate\r2\r\nwhere is the tax ofice\nwhen is it open\n\n\
    ¿Dónde está Hacienda?\nquantum chromodynamics\n";

/// What `trainer ask` prints for [`TYPED`], with the examples' model.
static EXPECTED: LazyLock<String> = LazyLock::new(|| {
    let dir = empty_dir("town-hall");
    for step in ["init --conversations", "fit", "export"] {
        output(&mut trainer_in(&dir, step)).unwrap();
    }
    let mut ask = trainer_in(&dir, "ask model.hcnn --conversation");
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
});

struct Unzipped(TempDir);

impl Unzipped {
    fn new(ecosystem: Ecosystem) -> Self {
        let options = Options {
            no_passages: false,
            ar: "ar".into(),
            url: "https://example.org/hcnn".into(),
        };
        let own = Self(tempfile::tempdir().unwrap());
        let zip = ecosystem.build(&options, own.0.path()).unwrap();
        output(own.cmake().args(["-E", "tar", "xf"]).arg(zip)).unwrap();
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

    fn cmake(&self) -> Command {
        programs::require(&[MAKE]).unwrap();
        let mut cmake = CMAKE.command().unwrap();
        cmake.current_dir(&self.0);
        cmake
    }

    /// Configures the example of the C package for a chip, and returns the archive that it links.
    fn archive_chosen_for(&self, flags: &str) -> anyhow::Result<String> {
        let build = tempfile::tempdir().unwrap();
        let mut cmake = self.cmake();
        cmake.args(["-S", "hcnn/example", "-B"]).arg(build.path());
        cmake.args([
            "-DCMAKE_SYSTEM_NAME=Generic",
            "-DCMAKE_C_COMPILER_FORCED=ON",
        ]);
        cmake.arg(format!("-DCMAKE_C_COMPILER={}", gcc_for(flags).name));
        output(cmake.arg(format!("-DCMAKE_C_FLAGS={flags}")))?;
        Ok(fs::read_to_string(
            build.path().join("CMakeFiles/kiosk.dir/link.txt"),
        )?)
    }
}

fn gcc_for(flags: &str) -> Program {
    let gcc = if flags.contains("rv") {
        RISCV_GCC
    } else {
        ARM_GCC
    };
    programs::require(&[gcc]).unwrap();
    gcc
}

/// Links all of `archive` beside libgcc, with no libc, and fails at a warning.
fn link(archive: &Path, include: &Path, flags: &str) {
    let work = tempfile::tempdir().unwrap();
    let mut link = command(gcc_for(flags).name);
    link.current_dir(&work).args(flags.split(' '));
    link.args(["-ffreestanding", "-nostdlib", "-Wl,--fatal-warnings", "-I"]);
    link.arg(include).arg(root().join("tests/c/link.c"));
    link.arg("-Wl,--whole-archive").arg(archive);
    output(link.args(["-Wl,--no-whole-archive,--entry=main", "-lgcc"])).unwrap();
}

fn assert_sealed(archive: &Path, gcc: Program) {
    let tool = |name: &str| command(gcc.name.replace("gcc", name));
    let mut exports = c_library::exports().unwrap();
    exports.sort();
    let symbols = output(
        tool("nm")
            .args(["--extern-only", "--just-symbols"])
            .arg(archive),
    )
    .unwrap();
    let symbols = (symbols.lines()).filter(|line| !line.is_empty() && !line.ends_with(':'));
    assert_eq!(Vec::from_iter(symbols), exports, "{archive:?}");
    let sizes = output(tool("size").arg(archive)).unwrap();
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
    for (flags, target, _) in PROCESSORS {
        let name = format!("lib/{target}/{ARCHIVE}");
        let linked = package.archive_chosen_for(flags).unwrap();
        assert!(linked.contains(&name), "{flags}: {linked}");
        link(&package.path(&name), &package.path("include"), flags);
        assert_sealed(&package.path(&name), gcc_for(flags));
    }
    assert!(
        TARGETS
            .iter()
            .all(|target| PROCESSORS.iter().any(|own| own.1 == *target))
    );
    for flags in [
        "-mcpu=cortex-a9",
        "-mcpu=cortex-m33+nodsp -mfloat-abi=hard",
        "-march=rv64gc",
    ] {
        let refusal = package.archive_chosen_for(flags).unwrap_err().to_string();
        assert!(refusal.contains("hcnn has no archive"), "{refusal}");
    }
}

#[test]
fn the_c_example_converses_as_the_trainer_does() {
    let package = Unzipped::new(Ecosystem::C);
    let flags = "-DCMAKE_C_FLAGS=-Wall -Wextra -Wpedantic -Werror";
    output(
        package
            .cmake()
            .args(["-S", "hcnn/example", "-B", "hcnn/build", flags]),
    )
    .unwrap();
    output(package.cmake().args(["--build", "hcnn/build"])).unwrap();
    let mut kiosk = Command::new(package.path("build/kiosk"));
    assert_eq!(printed_for(&mut kiosk, TYPED.as_bytes()), *EXPECTED);
    let erased = TYPED.replace("2\r", "2é\x7f3\x08\r");
    assert_eq!(printed_for(&mut kiosk, erased.as_bytes()), *EXPECTED);
    assert!(printed_for(&mut kiosk, &[b'a'; 257]).starts_with("That is too long"));
}

#[test]
fn the_arduino_ide_and_platformio_find_an_archive_that_links_for_each_board() {
    let package = Unzipped::new(Ecosystem::Arduino);
    let mut used = Vec::new();
    for (flags, _, mcus) in PROCESSORS {
        let value = |name| flags.split(' ').find_map(|flag| flag.strip_prefix(name));
        let [fpu, abi] = ["-mfpu=", "-mfloat-abi="].map(|name| value(name).unwrap_or_default());
        for mcu in mcus.split_whitespace() {
            // The order of Arduino's library specification.
            let folders = [format!("src/{mcu}/{fpu}-{abi}"), format!("src/{mcu}")];
            let archives = folders.map(|folder| package.path(&folder).join(ARCHIVE));
            let archive = archives.into_iter().find(|own| own.is_file()).unwrap();
            link(&archive, &package.path("src"), flags);

            let script = "import sys, pathlib, choose_archive as own; \
                print(own.folder_for(pathlib.Path(sys.argv[1]), sys.argv[2], sys.argv[3:]))";
            let mut python = PYTHON.command().unwrap();
            python
                .current_dir(package.path("extras"))
                .args(["-c", script]);
            // For Arm, PlatformIO's `build.mcu` is the part's number.
            let mcu = if mcu.starts_with("cortex") {
                "stm32"
            } else {
                mcu
            };
            let chosen = output(
                python
                    .arg(package.path("src"))
                    .arg(mcu)
                    .args(flags.split(' ')),
            );
            let chosen = Path::new(&chosen.unwrap()).join(ARCHIVE);
            assert!(
                fs::read(chosen).unwrap() == fs::read(&archive).unwrap(),
                "{flags}"
            );
            used.push(archive);
        }
    }
    used.sort();
    used.dedup();
    assert_eq!(used, archives_in(&package.path("src")));

    let version = env!("CARGO_PKG_VERSION");
    let manifest: serde_json::Value = serde_json::from_str(&package.read("library.json")).unwrap();
    assert_eq!(manifest["version"], version);
    assert!(
        package
            .path(manifest["build"]["extraScript"].as_str().unwrap())
            .is_file()
    );
    assert!(
        package
            .read("library.properties")
            .contains(&format!("\nversion={version}\n"))
    );
}

#[test]
fn the_arduino_sketch_converses_as_the_trainer_does() {
    let package = Unzipped::new(Ecosystem::Arduino);
    let library = c_library::build(None, c_library::Kinds::AnswersAndPassages, "ar".as_ref());
    let stand_in = root().join("tests/c/arduino");
    let mut cxx = CXX.command().unwrap();
    cxx.current_dir(package.path(""));
    cxx.args("-Wall -Wextra -Werror -fsanitize=address -Isrc -Iexamples/Kiosk -I".split(' '));
    cxx.arg(&stand_in).arg(stand_in.join("main.cpp"));
    cxx.arg("src/HcnnKiosk.cpp")
        .arg(library.unwrap().join(ARCHIVE));
    output(cxx.args("-xc examples/Kiosk/model.c -o sketch".split(' '))).unwrap();
    let printed = printed_for(&mut Command::new(package.path("sketch")), TYPED.as_bytes());
    assert_eq!(printed.split_once('\n').unwrap().1, *EXPECTED);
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
            .filter(|word| word.contains("-none-"));
        let mut archives = Vec::new();
        for target in named {
            let archive = package.path(&format!("lib/{target}/{ARCHIVE}"));
            let flags = PROCESSORS.iter().find(|own| own.1 == target).unwrap().0;
            link(&archive, &package.path("include"), flags);
            archives.push(archive);
        }
        archives.sort();
        assert_eq!(archives, archives_in(&package.path("lib")));
    }
}
