//! The `trainer` command.

fn main() -> std::process::ExitCode {
    hcnn_trainer::cli::main()
}
