//! No option is ignored, and none changes the algorithm, in silence.

use crate::folder::Folder;

fn with_vectors() -> Folder {
    let folder = Folder::new();
    folder.write(
        "v.txt",
        "open 1 0 0\nshop 0 1 0\ndog 0 0 1\npuppy 0 0.1 1\n",
    );
    folder
}

#[test]
fn a_flag_turns_off_each_switch_of_the_project() {
    let folder = Folder::new();
    folder.write(
        "trainer.toml",
        "data = ['q.csv']\nread.no-header = true\nexport.labels-only = true",
    );
    assert!(
        folder
            .output("fit --header")
            .contains("9 questions for 3 answers")
    );
    for (flag, shown) in [("", "dogs"), (" --no-labels-only", "No dogs.")] {
        folder.output(&format!("export{flag}"));
        assert_eq!(
            folder.json("ask model.hcnn is a dog allowed")["text"],
            shown
        );
    }
    folder.write("q.csv", "question,answer\nwhen,At nine.\nwhat time,\n");
    folder.write("trainer.toml", "data = ['q.csv']\nread.fill-down = true");
    folder.output("fit");
    folder.run("fit --no-fill-down", 1);
}

#[test]
fn a_number_that_is_not_finite_is_refused_from_a_flag_and_from_the_project() {
    let folder = Folder::with_model();
    for value in ["nan", "inf"] {
        for name in ["learning-rate", "dropout", "word-dropout", "alpha"] {
            folder.write(
                "trainer.toml",
                &format!("data = ['q.csv']\nfit.{name} = {value}"),
            );
            for typed in ["fit".into(), format!("fit q.csv --{name} {value}")] {
                assert!(folder.run(&typed, 2)[1].contains(name));
            }
        }
        folder.write("trainer.toml", &format!("export.threshold = {value}"));
        assert!(folder.run("export", 2)[1].contains("threshold"));
    }
}

#[test]
fn a_rate_that_wrecks_the_network_writes_no_checkpoint() {
    let folder = Folder::starter();
    assert!(
        folder.run("fit --learning-rate 1000 --epochs 5", 1)[1].contains("lower --learning-rate")
    );
    assert!(!folder.0.path().join("model.ckpt").exists());
}

#[test]
fn an_option_that_stops_distillation_is_named() {
    let folder = with_vectors();
    assert!(!folder.run("fit q.csv --vectors v.txt --seed 2", 0)[1].contains("warning: with"));
    let [_, notes] = folder.run("fit q.csv --vectors v.txt --word-window 2", 0);
    assert!(
        notes.contains("warning: with --word-window, the teacher"),
        "{notes}"
    );
}

#[test]
fn a_model_is_cross_validated_with_its_own_options_and_compared_without_its_teacher() {
    let folder = with_vectors();
    folder.output("fit q.csv --vectors v.txt --word-window 2");
    folder.output("export");
    let [_, notes] = folder.run("eval model.hcnn --folds 2", 0);
    assert!(notes.contains("with --word-window, the teacher"), "{notes}");

    folder.output("fit q.csv --vectors v.txt");
    folder.output("export -o new.hcnn");
    std::fs::remove_file(folder.0.path().join("v.txt")).unwrap();
    assert!(
        folder
            .output("eval new.hcnn --against model.hcnn")
            .contains("of 9 questions")
    );
    assert!(folder.run("eval new.hcnn", 1)[1].contains("cannot open v.txt"));
}
