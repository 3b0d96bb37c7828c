//! Asks before anything is installed.

use std::io::{self, BufRead, IsTerminal, Write};

use anyhow::{Result, ensure};

/// Asks whether to install `what`, if there is a terminal to ask in. A refusal is an error.
pub fn to_install(what: &str) -> Result<()> {
    if !io::stdin().is_terminal() {
        return Ok(());
    }
    // Not `eprint!`, which a test would capture while it waits.
    ask(what, io::stdin().lock(), io::stderr())
}

fn ask(what: &str, mut keyboard: impl BufRead, mut screen: impl Write) -> Result<()> {
    write!(screen, "This task needs {what}.\nInstall now? [y/N] ")?;
    let mut reply = String::new();
    keyboard.read_line(&mut reply)?;
    ensure!(
        matches!(reply.trim().to_lowercase().as_str(), "y" | "yes"),
        "nothing was installed; this task needs {what}"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::ask;

    #[test]
    fn the_question_names_the_package_and_only_yes_agrees() {
        for (reply, agrees) in [
            ("y\n", true),
            (" Yes\r\n", true),
            ("n\n", false),
            ("\n", false),
            ("", false),
        ] {
            let mut screen = Vec::new();
            assert_eq!(ask("cmake", reply.as_bytes(), &mut screen).is_ok(), agrees);
            assert!(String::from_utf8(screen).unwrap().contains("cmake"));
        }
    }
}
