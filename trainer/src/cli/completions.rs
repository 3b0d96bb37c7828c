use anyhow::Result;
use clap::CommandFactory;

use super::{Command, show};

/// Prints a script that completes subcommands and options in your shell
#[derive(clap::Args)]
#[command(
    after_help = "Example, in bash:\n  source <(trainer completions bash)\n\
    In PowerShell:\n  trainer completions powershell | Out-String | Invoke-Expression"
)]
pub struct Args {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self) -> Result<()> {
        // The generator panics if it cannot write, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Command::command(), "trainer", &mut script);
        show(String::from_utf8(script)?)
    }
}
