//! The `trainer` command.

fn main() -> std::process::ExitCode {
    hcnn_trainer::cli::run(std::env::args_os().collect()).into()
}
