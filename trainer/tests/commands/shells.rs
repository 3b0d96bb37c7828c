//! The commands that the trainer prints can be pasted into any shell, Windows PowerShell included.

use crate::folder::Folder;

#[test]
fn no_example_or_next_step_uses_what_only_a_unix_shell_has() {
    let folder = Folder::new();
    let help = folder.output("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let verbs = listed.map_while(|line| line.split_whitespace().next());
    let mut printed = help.clone() + &folder.output("init");
    for verb in verbs.filter(|verb| *verb != "help") {
        let own = folder.output(&format!("{verb} --help"));
        assert!(own.contains(&format!("\n  trainer {verb}")), "{verb}");
        printed += &own;
    }
    assert!(printed.contains("trainer completions powershell"));
    let lines = printed.lines().filter(|line| !line.starts_with("Usage:"));
    for (_, command) in lines.filter_map(|line| line.split_once("  trainer ")) {
        for mark in ["&&", "||", "<", "$", "~", "\\", "'"] {
            assert!(!command.contains(mark), "{command}");
        }
    }
}
