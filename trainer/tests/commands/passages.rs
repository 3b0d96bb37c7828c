//! `fit --passages`, and the commands that follow it, as users run them.

use crate::folder::Folder;

fn folder() -> Folder {
    let folder = Folder(tempfile::tempdir().unwrap());
    folder.write(
        "manual.md",
        include_str!("../../../tests/data/bike-manual.md"),
    );
    folder.write(
        "q.csv",
        include_str!("../../../tests/data/bike-questions.csv"),
    );
    folder
}

#[test]
fn a_manual_alone_answers_with_its_text_and_declines_other_subjects() {
    let folder = folder();
    folder.write("trainer.toml", "passages = \"manual.md\"");
    assert!(
        folder
            .output("fit")
            .starts_with("read 23 passages and 0 questions")
    );
    assert!(folder.output("export").contains("unmeasured"));
    let reply = folder.json("ask model.hcnn How_can_I_order_a_spare_key?");
    assert_eq!(reply["answer"], "lost-keys");
    assert!(
        reply["text"]
            .as_str()
            .unwrap()
            .starts_with("A dealer can order")
    );

    let reply = folder.json("ask model.hcnn Why_does_the_range_drop_in_cold_weather?");
    let sentence = reply["sentence"].as_str().unwrap();
    assert!(
        sentence.starts_with("In cold weather") && sentence.ends_with("slows down."),
        "{reply}"
    );

    let figures = folder.json("eval model.hcnn q.csv");
    assert!(
        figures["answered_correctly"].as_f64() >= Some(0.75),
        "{figures}"
    );
    assert_eq!(figures["out_of_scope"]["declined"], 1.0);
    assert!(folder.run("eval model.hcnn", 2)[1].contains("test questions"));
}

#[test]
fn both_recipes_learn_from_questions_and_explain_themselves() {
    let folder = folder();
    for (recipe, least) in [("default --best-sentences 2", 0.85), ("paper", 0.5)] {
        folder.output(&format!("fit --passages manual.md q.csv --recipe {recipe}"));
        assert!(
            folder
                .output("export")
                .contains("accuracy on 42 held-out questions")
        );
        let figures = folder.json("eval model.hcnn q.csv");
        let passages = &figures["passages"];
        assert!(
            passages["model"]["p_at_1"].as_f64() >= Some(least),
            "{recipe}: {passages}"
        );
        assert_eq!(passages["model"]["p_at_1"], figures["accuracy"]);
        assert_eq!(passages["chance"]["p_at_1_found"], 1.0 / 15.0);

        let ask = "ask model.hcnn Why_do_the_brakes_squeal? --explain";
        let drawn = folder.output(ask);
        assert!(
            drawn.contains("minimum, from █") && drawn.contains("····"),
            "{drawn}"
        );
        let picture = &folder.json(ask)["passage"];
        let signals = picture["signals"].as_array().unwrap().iter();
        let counted: Vec<_> = signals
            .filter(|part| part["weight"].as_f64().unwrap().abs() > 1e-6)
            .map(|part| &part["signal"])
            .collect();
        match recipe {
            "paper" => assert_eq!(counted, ["recursive"]),
            _ => assert!(counted.len() > 1, "{counted:?}"),
        }
    }
    folder.output("eval model.hcnn q.csv --report report.html");
}

#[test]
fn a_network_that_shows_no_gain_is_left_out_unless_it_is_asked_for() {
    let folder = folder();
    folder.output("fit --passages manual.md q.csv");
    let [_, said] = folder.run("export --board hifive1", 0);
    assert!(
        said.contains("to keep it, fit with --best-sentences 2"),
        "{said}"
    );
    let facts = folder.json("inspect model.hcnn");
    assert!(facts["passages"]["recursive"].is_null());
    assert!(facts["ram_bytes"].as_u64().unwrap() <= 8 << 10);

    folder.output("fit --passages manual.md q.csv --best-sentences 2");
    let [_, said] = folder.run("export --board hifive1", 0);
    assert!(said.contains("hifive1 has too little RAM"), "{said}");
    assert!(folder.json("inspect model.hcnn")["passages"]["recursive"].is_null());
    folder.output("export");
    assert!(folder.json("inspect model.hcnn")["passages"]["recursive"].is_object());
}

#[test]
fn a_budget_is_kept_or_refused_with_the_smallest_that_works() {
    let folder = folder();
    for recipe in ["default", "default --best-sentences 2", "paper"] {
        folder.output(&format!(
            "fit --passages manual.md q.csv --recipe {recipe} --epochs 1"
        ));
        let refusal = &folder.run("export --max-size 1KiB", 1)[1];
        let least = refusal
            .split("works is ")
            .nth(1)
            .and_then(|rest| rest.split('K').next());
        let least: u64 = 1024 * least.unwrap().parse::<u64>().unwrap();
        folder.run(&format!("export --max-size {}", least - 1024), 1);
        for budget in [least, least + 1500] {
            folder.output(&format!("export --max-size {budget}"));
            assert!(
                folder.json("inspect model.hcnn")["size_bytes"]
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
        assert!(folder.run(typed, status)[1].contains(message), "{typed}");
    }
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 2);
    folder.output("fit --passages manual.md");
    assert!(folder.run("export --labels-only", 2)[1].contains("leave out --labels-only"));
    folder.run("export --only index", 2);
    folder.output("export");
    for option in ["--checkpoint model.ckpt", "--report r.html --sizes 9KiB"] {
        folder.run(&format!("eval model.hcnn q.csv {option}"), 2);
    }
    assert!(folder.run("fit --passages manual.md --epochs 2", 0)[1].contains("not using --epochs"));
}

#[test]
fn a_board_whose_firmware_lacks_passages_is_refused() {
    let folder = folder();
    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    std::fs::copy(
        stored.join("passages.ckpt"),
        folder.0.path().join("model.ckpt"),
    )
    .unwrap();
    assert!(folder.run("export --board microbit", 1)[1].contains("no passage model"));
}

#[test]
fn check_reads_the_manual_and_asks_for_no_more_questions() {
    let folder = folder();
    folder.write("trainer.toml", "passages = \"manual.md\"");
    assert!(
        folder
            .output("check")
            .contains("0 questions for 23 passages")
    );
    folder.write("ids.csv", "question,passage\nKey?,lost-keys\nBell?,bel\n");
    let [found, _] = folder.run("check ids.csv --passages manual.md", 1);
    assert!(
        found.starts_with("ids.csv:3: no passage has the id \"bel\""),
        "{found}"
    );
    assert_eq!(found.lines().count(), 1);
}

#[test]
fn the_content_version_follows_the_decline_text() {
    let folder = folder();
    folder.output("fit --passages manual.md");
    let [one, other] = ["No", "Sorry"].map(|text| {
        folder.output(&format!("export --decline-text {text}"));
        folder.json("inspect model.hcnn")["content_version"].clone()
    });
    assert_ne!(one, other);
}
