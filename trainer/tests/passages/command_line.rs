//! `fit --passages`, and the commands that follow it, as users run them.

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::{MANUAL, QUESTIONS};

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("manual.md", MANUAL), ("q.csv", QUESTIONS)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// What a command prints on standard output if it must succeed, or else on standard error.
/// An underscore stands for a space within an argument.
#[track_caller]
fn trainer(folder: &TempDir, typed: &str, status: i32) -> String {
    let arguments = typed.split(' ').map(|argument| argument.replace('_', " "));
    let output = Command::new(env!("CARGO_BIN_EXE_trainer"))
        .args(arguments)
        .current_dir(folder)
        .output()
        .unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{errors}");
    if status == 0 { out } else { errors }
}

fn json(folder: &TempDir, typed: &str) -> Value {
    serde_json::from_str(&trainer(folder, &format!("{typed} --json"), 0)).unwrap()
}

#[test]
fn a_manual_alone_answers_with_its_text_and_declines_other_subjects() {
    let folder = folder();
    std::fs::write(
        folder.path().join("trainer.toml"),
        "passages = \"manual.md\"",
    )
    .unwrap();
    assert!(trainer(&folder, "fit", 0).starts_with("read 23 passages and 0 questions"));
    assert!(trainer(&folder, "export", 0).contains("unmeasured"));
    let reply = json(&folder, "ask model.hcnn How_can_I_order_a_spare_key?");
    assert_eq!(reply["answer"], "lost-keys");
    assert!(
        reply["text"]
            .as_str()
            .unwrap()
            .starts_with("A dealer can order")
    );

    let figures = json(&folder, "eval model.hcnn q.csv");
    assert!(
        figures["answered_correctly"].as_f64() >= Some(0.75),
        "{figures}"
    );
    assert_eq!(figures["out_of_scope"]["declined"], 1.0);
    assert!(trainer(&folder, "eval model.hcnn", 2).contains("test questions"));
}

#[test]
fn both_recipes_learn_from_questions_and_explain_themselves() {
    let folder = folder();
    for (recipe, least) in [("default", 0.85), ("paper", 0.5)] {
        trainer(
            &folder,
            &format!("fit --passages manual.md q.csv --recipe {recipe}"),
            0,
        );
        assert!(trainer(&folder, "export", 0).contains("P@1 on 42 held-out questions"));
        let figures = json(&folder, "eval model.hcnn q.csv");
        let passages = &figures["passages"];
        assert!(
            passages["model"]["p_at_1"].as_f64() >= Some(least),
            "{recipe}: {passages}"
        );
        assert_eq!(passages["model"]["p_at_1"], figures["accuracy"]);
        assert_eq!(passages["chance"]["p_at_1_found"], 1.0 / 15.0);

        let ask = "ask model.hcnn Why_do_the_brakes_squeal? --explain";
        let drawn = trainer(&folder, ask, 0);
        assert!(
            drawn.contains("minimum, from █") && drawn.contains("····"),
            "{drawn}"
        );
        let picture = &json(&folder, ask)["passage"];
        let counted = picture["signals"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|part| part["weight"] != 0.0);
        assert_eq!(counted.count() == 1, recipe == "paper");
    }
    trainer(&folder, "eval model.hcnn q.csv --report report.html", 0);
}

#[test]
fn a_budget_is_kept_or_refused_with_the_smallest_that_works() {
    let folder = folder();
    for recipe in ["default", "paper"] {
        trainer(
            &folder,
            &format!("fit --passages manual.md q.csv --recipe {recipe} --epochs 1"),
            0,
        );
        let refusal = trainer(&folder, "export --max-size 1KiB", 1);
        let least = refusal
            .split("--max-size ")
            .nth(1)
            .and_then(|rest| rest.split(' ').next());
        let least: u64 = least.unwrap().parse().unwrap();
        trainer(&folder, &format!("export --max-size {}", least - 1), 1);
        for budget in [least, least + 1500] {
            trainer(&folder, &format!("export --max-size {budget}"), 0);
            assert!(
                json(&folder, "inspect model.hcnn")["size_bytes"]
                    .as_u64()
                    .unwrap()
                    <= budget
            );
        }
    }
}

#[test]
fn what_cannot_work_is_refused_and_costs_no_file() {
    let folder = folder();
    for (typed, status, message) in [
        (
            "fit --passages manual.md --filters 2",
            2,
            "--filters does not apply",
        ),
        (
            "fit --passages manual.md --recipe paper --best-sentences 0",
            2,
            "must be 1 to 4",
        ),
        ("fit --passages manual.md -o manual.md", 2, "is an input"),
        ("fit q.csv --negatives random", 2, "need --passages"),
        (
            "fit --passages manual.md q.csv --learning-rate 1e9",
            1,
            "diverged",
        ),
    ] {
        assert!(trainer(&folder, typed, status).contains(message), "{typed}");
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
    trainer(&folder, "fit --passages manual.md", 0);
    assert!(trainer(&folder, "export --labels-only", 1).contains("leave out --labels-only"));
}
