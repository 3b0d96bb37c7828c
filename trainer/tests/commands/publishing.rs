//! `publish`, its tests and its versions.

use crate::folder::{Folder, QUESTIONS};

const TESTS: &str = "question,label\nis a dog allowed,dogs\nzzz,(decline)\n";

fn published() -> Folder {
    let folder = Folder::new();
    folder.write(
        "trainer.toml",
        "data = [\"q.csv\"]\ntests = [\"tests.csv\"]\n",
    );
    folder.write("tests.csv", TESTS);
    assert!(
        folder
            .output("publish --note first")
            .contains("passed 2 of 2 tests")
    );
    folder
}

#[test]
fn a_broken_test_leaves_the_last_model_in_place() {
    let folder = published();
    let before = ["model.hcnn", "model.ckpt"].map(|name| folder.bytes(name));
    folder.write(
        "q.csv",
        &QUESTIONS.replace("dogs,is a dog", "hours,is a dog"),
    );
    for typed in ["publish", "publish --allow-failing"] {
        let [shown, error] = folder.run(typed, 1);
        assert!(
            shown.contains("broken   tests.csv:2: is a dog allowed"),
            "{shown}"
        );
        assert!(
            shown.contains("expected \"dogs\", and got \"hours\""),
            "{shown}"
        );
        assert!(error.contains("model.hcnn stays as it was"), "{error}");
    }
    folder.write("q.csv", QUESTIONS);
    folder.write("tests.csv", "nothing of use");
    folder.run("publish", 1);
    assert_eq!(
        ["model.hcnn", "model.ckpt"].map(|name| folder.bytes(name)),
        before
    );
    assert_eq!(folder.output("publish --list").lines().count(), 1);
}

#[test]
fn a_test_that_never_passed_stops_it_unless_that_is_allowed() {
    let folder = Folder::new();
    folder.write(
        "trainer.toml",
        "data = [\"q.csv\"]\ntests = [\"tests.csv\"]\n",
    );
    folder.write("tests.csv", &format!("{TESTS}qqq,hours\n"));
    assert!(folder.run("publish", 1)[0].contains("failing  tests.csv:4"));
    assert!(!folder.0.path().join("model.hcnn").exists());
    folder.output("publish --allow-failing");
    folder.write("q.csv", &format!("{QUESTIONS}hours,qqq,\n"));
    assert!(folder.output("publish").contains("fixed    tests.csv:4"));
}

#[test]
fn it_shows_what_changed_with_the_thresholds() {
    let folder = published();
    assert!(folder.output("publish").contains("is still version 1"));
    folder.write(
        "q.csv",
        &QUESTIONS
            .replace("At nine.", "At ten.")
            .replace("dog on a lead", "puppy"),
    );
    folder.write(
        "trainer.toml",
        "data = [\"q.csv\"]\n[export]\nthreshold = 0.99\n",
    );
    let shown = folder.output("publish");
    for part in [
        "→ 0.99\n",
        "changed  answer \"hours\"\n         from: At nine.\n         to:   At ten.",
        "added    question \"puppy\"",
        "removed  question \"dog on a lead\"",
        "added    setting \"export: threshold\"",
        "as version 2",
    ] {
        assert!(shown.contains(part), "{part} is not in {shown}");
    }
    let model = folder.bytes("model.hcnn");
    assert!(!folder.run("export", 0)[1].contains("warning"));
    assert_eq!(folder.bytes("model.hcnn"), model);
}

#[test]
fn every_earlier_model_can_be_restored() {
    let folder = published();
    let first = folder.bytes("model.hcnn");
    folder.output("export --content-version by-hand");
    let exported = folder.bytes("model.hcnn");
    folder.write("q.csv", &QUESTIONS.replace("At nine.", "At ten."));
    assert!(folder.output("publish").contains("as version 3"));
    for (number, model) in [(2, exported), (1, first)] {
        folder.output(&format!("publish --restore {number}"));
        assert_eq!(folder.bytes("model.hcnn"), model);
    }
    let listed = folder.output("publish --list");
    let last = listed.lines().nth(2).unwrap();
    assert!(
        last.starts_with("*   1") && last.ends_with("first"),
        "{listed}"
    );
    assert!(folder.read("q.csv").contains("At ten."));
    folder.run("publish --restore 9", 1);
}

#[test]
fn a_test_may_name_a_row_and_a_changed_cell_is_shown() {
    let folder = Folder::new();
    folder.output("init --conversations");
    folder.write(
        "trainer.toml",
        &format!("tests = [\"t.csv\"]\n{}", folder.read("trainer.toml")),
    );
    folder.write(
        "t.csv",
        "question,label,row\nwhere is the tax office,where,planning\n",
    );
    assert!(folder.run("publish", 1)[0].contains("got \"where (tax)\""));
    folder.write(
        "t.csv",
        "question,label,row\nwhere is the tax office,where,tax\n",
    );
    folder.output("publish");
    folder.write(
        "directory.csv",
        &folder.read("directory.csv").replace(",104,", ",105,"),
    );
    let shown = folder.output("publish");
    assert!(
        shown
            .contains("\"Tax Office (tax)\"\n         from: room: 104\n         to:   room: 105\n"),
        "{shown}"
    );
}

#[test]
fn a_restore_brings_back_the_checkpoint_and_the_site_if_they_are_whole() {
    let folder = Folder::new();
    folder.write("trainer.toml", "data = ['q.csv']");
    for typed in ["fit", "export", "export --format web"] {
        folder.output(typed);
    }
    let files = || ["model.hcnn", "model.ckpt", "site/index.html"].map(|name| folder.bytes(name));
    let first = files();
    folder.write("q.csv", &QUESTIONS.replace("At nine.", "At ten."));
    folder.output("publish");
    let second = files();
    assert!(first.iter().zip(&second).all(|(old, new)| old != new));
    for (number, expected) in [(2, second), (1, first.clone())] {
        folder.output(&format!("publish --restore {number}"));
        assert!(files() == expected, "version {number}");
    }
    assert!(folder.run("export", 1)[1].contains("q.csv has changed"));
    std::fs::write(
        folder.0.path().join(".trainer/versions/2/model.hcnn"),
        &first[0],
    )
    .unwrap();
    assert!(folder.run("publish --restore 2", 1)[1].contains("is damaged"));
}

#[test]
fn a_test_that_any_kept_version_passed_stops_it() {
    let folder = published();
    folder.write("q.csv", &format!("{QUESTIONS}hours,qqq,\n"));
    folder.write("tests.csv", &format!("{TESTS}qqq,hours\n"));
    folder.output("publish");
    folder.output("publish --restore 1");
    folder.write("q.csv", &QUESTIONS.replace("hours,", "times,"));
    assert!(folder.run("publish --allow-failing", 1)[0].contains("broken   tests.csv:4"));
}

#[test]
fn models_that_differ_have_different_content_versions() {
    let folder = Folder::with_model();
    let version = |options: &str| {
        folder.output(&format!("export --threshold {options}"));
        folder.json("inspect model.hcnn")["content_version"].clone()
    };
    assert_eq!(version("0.5"), version("0.5"));
    assert_ne!(version("0.5"), version("0.9"));
}
