//! `export` refuses a checkpoint whose files have changed, and names each.

use std::fs::{self, File};
use std::time::SystemTime;

use crate::folder::{Folder, QUESTIONS};

fn fitted() -> Folder {
    let folder = Folder::new();
    folder.write("trainer.toml", "data = ['q.csv']");
    folder.output("fit --epochs 2");
    folder
}

/// Why `export` refuses, which is the same whether or not the checkpoint is named.
#[track_caller]
fn changes(folder: &Folder) -> String {
    let [unnamed, named] = ["export", "export model.ckpt"].map(|typed| {
        let [_, notes] = folder.run(&format!("{typed} --allow-stale"), 0);
        let warning = notes
            .lines()
            .find_map(|line| line.strip_prefix("warning: "));
        let [_, error] = folder.run(typed, warning.is_some().into());
        assert_eq!(error.contains("--allow-stale"), warning.is_some());
        warning
            .map_or("", |line| line.split(" since").next().unwrap())
            .to_owned()
    });
    assert_eq!(unnamed, named);
    named
}

#[test]
fn the_bytes_count_and_not_the_date() {
    let folder = fitted();
    folder.write("q.csv", QUESTIONS);
    assert_eq!(changes(&folder), "");

    // A sheet that is moved into place, or saved during the fit, is older than the checkpoint.
    folder.write("q.csv", &QUESTIONS.replace("nine", "ten"));
    let sheet = folder.0.path().join("q.csv");
    let file = File::options().write(true).open(&sheet).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert_eq!(changes(&folder), "q.csv has changed");
    fs::remove_file(sheet).unwrap();
    assert_eq!(changes(&folder), "q.csv is gone");
    fs::remove_file(folder.0.path().join("trainer.toml")).unwrap();
    folder.output("export");
}

#[test]
fn the_projects_files_and_fit_options_count_but_its_export_options_do_not() {
    let folder = fitted();
    for (project, expected) in [
        ("data = ['./q.csv']\nexport.threshold = 0.5", ""),
        (
            "data = ['q.csv', 'test.csv']",
            "test.csv was added to trainer.toml",
        ),
        ("data = []", "q.csv was taken out of trainer.toml"),
        ("data = ['q.csv']\nfit.seed = 2", "trainer.toml has changed"),
    ] {
        folder.write("trainer.toml", project);
        assert_eq!(changes(&folder), expected);
    }
}

#[test]
fn sources_are_found_from_the_checkpoints_folder() {
    let folder = Folder::new();
    fs::create_dir(folder.0.path().join("out")).unwrap();
    folder.output("fit q.csv --epochs 2 -o out/model.ckpt");
    folder.write("q.csv", "");
    let output = folder
        .command("export")
        .current_dir(folder.0.path().join("out"))
        .output();
    let notes = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(notes.contains("../q.csv has changed"), "{notes}");
}
