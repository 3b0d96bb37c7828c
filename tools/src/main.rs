//! `cargo xtask`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser};
use xtask::bench::Bench;
use xtask::c_library::Kinds;
use xtask::firmware::Board;
use xtask::fuzz::Fuzz;
use xtask::line_mode::{self, Kiosk};
use xtask::package::Package;
use xtask::process::interact;
use xtask::{c_library, checks, costs, demo, emulator, no_panic, pico, release, targets, web};

/// The project's tasks. Each installs, or names, the programs and Rust targets that it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Fit the starter model and talk to it on an emulated chip
    Demo {
        /// Open a campus kiosk's screen in your browser instead
        #[arg(long)]
        screen: bool,
        /// stm32f405, mps2-an505, hifive1, microbit or pico; or pico-touch, which opens in your browser
        #[arg(
            long,
            default_value = "stm32f405",
            hide_possible_values = true,
            conflicts_with = "screen"
        )]
        board: Board,
        /// Play a visit to pico-touch instead, and save its pictures here
        #[arg(long, value_name = "DIR", requires = "board")]
        screenshots: Option<PathBuf>,
    },
    /// Run the formatters, linters, link checks, tests and the cost baseline
    Test {
        /// Only Rust's formatting and lints, and the tests that need no emulator, browser or download
        #[arg(long)]
        quick: bool,
        /// Also test the packages for every processor, and run every browser test in Firefox too
        #[arg(long, conflicts_with = "quick")]
        all: bool,
    },
    /// Run only the formatters and linters
    Lint,
    /// Answer each line of standard input on an emulated board, as JSON
    Emulate(Emulate),
    /// Prove that the engine, the updater and the C library cannot panic
    NoPanic,
    /// Build and lint the Pico 2's and the ESP32-C3's firmware, which `test` leaves out
    Boards,
    /// Compare the Arm kernels with the portable ones, under qemu-user
    Kernels,
    /// Compare code size, instructions and stack on the starter model with the baseline
    Costs {
        /// Record the figures as the new baseline
        #[arg(long)]
        update: bool,
    },
    /// Build the pages and the WebAssembly engine, and compare them with the trainer's copies
    Web {
        /// Replace the trainer's copies
        #[arg(long)]
        update: bool,
    },
    /// Make the English base again from its sources, which takes about an hour
    Base,
    /// Fit the calibrator's weights again, and check them by leaving out each sheet
    Calibrate {
        /// More folders to check on, each with train.jsonl and tune.jsonl
        others: Vec<PathBuf>,
    },
    /// Measure accuracy, size and speed on public data, beside fastText
    Bench(Bench),
    /// Fuzz the blob, the tokeniser, the update protocol and the readers
    Fuzz(Fuzz),
    /// Package the last commit, then install and use it outside the checkout
    ReleaseCheck {
        /// Install the trainer without its teacher, which takes minutes to build
        #[arg(long)]
        no_teacher: bool,
    },
    /// Build a package for people without Rust, and print its path
    #[command(subcommand)]
    Package(Package),
    /// Build the trainer for Windows, and take it from `init` to an answer under Wine
    Windows,
    /// Build libhcnn.a and hcnn.h, and print their folder
    CLibrary {
        /// A Rust target such as thumbv7em-none-eabihf [default: this computer]
        #[arg(long)]
        target: Option<String>,
        /// An archiver that can index the target's objects
        #[arg(long, default_value = "ar")]
        ar: PathBuf,
        /// Keep only these parts of the engine, as `trainer inspect` lists them
        #[arg(long, value_name = "LIST", conflicts_with = "no_passages")]
        parts: Option<String>,
        /// Leave out the code for passage models, which are then refused
        #[arg(long)]
        no_passages: bool,
    },
    /// Write a Pico's firmware as a UF2 file, and print its path
    Uf2 {
        /// pico, pico-touch or pico2
        #[arg(long, default_value = "pico", hide_possible_values = true)]
        board: Board,
        /// An ELF file to convert [default: build the kiosk]
        firmware: Option<PathBuf>,
        /// Also copy it to a Pico that was plugged in with BOOTSEL held
        #[arg(long)]
        flash: bool,
    },
    /// Install the bare-metal Rust targets
    Targets,
    /// Install everything that `test` needs, without removing or replacing any package
    SetUp,
}

#[derive(Args)]
struct Emulate {
    /// stm32f405, mps2-an505, microbit, hifive1, pico or pico-touch
    #[arg(long, default_value = "stm32f405", hide_possible_values = true)]
    board: Board,
    /// The file that `trainer export` wrote
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
    /// Talk to the kiosk's console instead
    #[arg(long, group = "mode")]
    console: bool,
    /// Put the serial line on a pseudo-terminal instead, for `trainer push` or your own program. With no key, its port is open
    #[arg(long, group = "mode")]
    pty: bool,
}

impl Emulate {
    fn run(self) -> Result<()> {
        emulator::check_emulated(self.board)?;
        let has_key = std::env::var_os("HCNN_PUBLIC_KEY").is_some();
        let firmware = match self.pty && !has_key {
            true => self.board.build_open()?,
            false => self.board.build()?,
        };
        let model = Some(&*self.model);
        if self.console {
            return interact(emulator::console(self.board, &firmware, model)?);
        }
        if self.pty {
            return emulator::run_on_pty(self.board, &firmware, model);
        }
        let mut kiosk = Kiosk::start(self.board, &firmware, &self.model)?;
        for question in line_mode::questions(io::stdin().lock()) {
            let line = serde_json::to_string(&kiosk.ask(&question?)?)?;
            match writeln!(io::stdout(), "{line}") {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                result => result?,
            }
        }
        Ok(())
    }
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Demo { screen: true, .. } => demo::open_screen()?,
        Task::Demo {
            board: Board::PicoTouch,
            screenshots,
            ..
        } => demo::touch(screenshots.as_deref())?,
        Task::Demo {
            screenshots: Some(_),
            ..
        } => anyhow::bail!("only pico-touch has a screen"),
        Task::Demo { board, .. } => demo::run(board)?,
        Task::Test { quick: false, all } => checks::run_all(all)?,
        Task::Test { quick: true, .. } => checks::run_quick()?,
        Task::Lint => checks::lint()?,
        Task::Emulate(emulate) => emulate.run()?,
        Task::Kernels => xtask::kernels::check()?,
        Task::Boards => checks::slow_boards()?,
        Task::NoPanic => no_panic::check()?,
        Task::Costs { update } => costs::check(&xtask::trainer::build()?, update)?,
        Task::Web { update } => web::check(update)?,
        Task::Base => xtask::base::make()?,
        Task::Calibrate { others } => xtask::base::calibrate(&others)?,
        Task::Bench(bench) => bench.run()?,
        Task::Fuzz(fuzz) => fuzz.run()?,
        Task::ReleaseCheck { no_teacher } => release::check(!no_teacher)?,
        Task::Package(package) => println!("{}", package.build()?.display()),
        Task::Windows => xtask::windows::check()?,
        Task::CLibrary {
            target,
            ar,
            parts,
            no_passages,
        } => {
            let kinds = parts.map_or(Kinds::unless(no_passages), |own| Kinds::Only(own.leak()));
            let folder = c_library::build(target.as_deref(), kinds, &ar)?;
            println!("{}", folder.display());
        }
        Task::Uf2 {
            board,
            firmware,
            flash,
        } => {
            let uf2 = pico::write_uf2(board, firmware)?;
            println!("{}", uf2.display());
            if flash {
                pico::flash(board, &uf2)?;
            }
        }
        Task::Targets => targets::require_each(&targets::ALL)?,
        Task::SetUp => checks::set_up()?,
    }
    Ok(())
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
