//! What a visitor gets from a thin sheet, and what its keeper can do about it.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::folder::Folder;

const SHEET: &str = "id,question,answer,always\n\
    dogs,Can I bring my dog?,Dogs are welcome.,\n\
    library,Where is the library?,On the first floor.,\n\
    tickets,How much is a ticket?,Five pounds.,\n\
    hours,When do you open?,At nine.,\n\
    adult,Where is the adult pool?,Outside.,\n\
    child,Where is the child pool?,Inside.,\n\
    help,I need first aid,Ring the bell.,chest pain; bleeding\n";

/// A folder with a model of [`SHEET`].
fn fitted(fit: &str, files: &[(&str, &str)]) -> (Folder, String) {
    let folder = Folder::new();
    folder.write("q.csv", SHEET);
    for (name, text) in files {
        folder.write(name, text);
    }
    let [_, messages] = folder.run(format!("fit q.csv {fit}").trim(), 0);
    folder.output("export");
    (folder, messages)
}

fn ask(folder: &Folder, question: &str) -> Value {
    let mut command = folder.command("ask model.hcnn --json --");
    serde_json::from_slice(&command.arg(question).output().unwrap().stdout).unwrap()
}

#[test]
fn each_small_sheet_gives_its_listed_replies() {
    type Replies = BTreeMap<String, Vec<(String, Option<String>)>>;
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let replies: Replies = serde_json::from_str(include_str!("../cases/replies.json")).unwrap();
    assert_eq!(replies.len() + 2, cases.read_dir().unwrap().count());
    for (file, asks) in replies {
        let folder = Folder::new();
        std::fs::copy(cases.join(&file), folder.0.path().join(&file)).unwrap();
        folder.output(&format!("fit {file}"));
        folder.output("export");
        for (question, expected) in asks {
            let reply = ask(&folder, &question);
            let text = reply["answer"].as_str().and(reply["text"].as_str());
            assert_eq!(text, expected.as_deref(), "{file}: {question}");
        }
    }
}

#[test]
fn a_known_question_about_another_thing_is_not_answered() {
    let (folder, _) = fitted("", &[]);
    assert_eq!(ask(&folder, "can i bring a dog")["answer"], "dogs");
    assert_eq!(ask(&folder, "libary")["answer"], "library");
    for question in ["can i bring my gun", "where is the bank", "where is the"] {
        assert_eq!(ask(&folder, question)["answer"], Value::Null, "{question}");
    }
}

#[test]
fn another_word_for_a_thing_finds_it_alone_misspelt_or_in_a_question() {
    let folder = Folder::new();
    let more = "toilets,Where are the toilets?,Downstairs.,\nbus,Where is the nearest bus stop?,Outside.,\n";
    folder.write("q.csv", &[SHEET, more].concat());
    folder.output("fit q.csv");
    folder.output("export");
    for question in ["restroom", "restrom", "bathrom"] {
        assert_eq!(ask(&folder, question)["answer"], "toilets", "{question}");
    }
    for question in ["loo", "where is the restroom", "where is the restrom"] {
        let reply = ask(&folder, question);
        let first = [&reply["answer"], &reply["choices"][0]["answer"]];
        assert!(first.iter().any(|own| *own == "toilets"), "{reply}");
    }
}

#[test]
fn a_tight_budget_keeps_many_words_at_two_bits_or_leaves_the_network_out() {
    let (folder, _) = fitted("", &[]);
    for kib in [40, 48, 56, 64, 80, 96, 128] {
        folder.output(&format!("export --max-size {kib}KiB"));
        let words = folder.json("inspect model.hcnn")["network"]["words"].as_u64();
        let least = if kib < 80 { 400 } else { 1_500 };
        assert!(
            words.map_or(kib < 64, |own| own >= least),
            "{kib}: {words:?}"
        );
    }
}

#[test]
fn a_word_that_two_answers_share_gets_their_questions_as_choices() {
    let (folder, _) = fitted("", &[]);
    folder.output("export --choice-text Which?");
    let reply = ask(&folder, "pool");
    let choices = reply["choices"].as_array().unwrap().iter().take(2);
    let mut shown: Vec<_> = choices.map(|c| c["question"].as_str().unwrap()).collect();
    shown.sort_unstable();
    assert_eq!(
        shown,
        ["Where is the adult pool?", "Where is the child pool?"]
    );
    assert_eq!(reply["text"], "Which?");
}

#[test]
fn a_phrase_of_the_always_column_wins_over_a_better_match() {
    let (folder, _) = fitted("", &[]);
    let reply = ask(&folder, "Where is the library? I have CHEST pain");
    assert_eq!(reply["answer"], "help");
    assert_eq!(
        ask(&folder, "the library chest")["top"][0]["answer"],
        "library"
    );
}

#[test]
fn synonyms_reach_questions_and_triggers() {
    let groups = "library,the Hub\nbleeding,haemorrhage\n";
    let (plain, _) = fitted("", &[]);
    let (folder, _) = fitted("--synonyms s.csv", &[("s.csv", groups)]);
    for (question, answer) in [("where is the hub", "library"), ("a haemorrhage", "help")] {
        assert_eq!(ask(&plain, question)["answer"], Value::Null);
        assert_eq!(ask(&folder, question)["answer"], answer);
    }
}

#[test]
fn more_caution_is_a_higher_threshold() {
    let (folder, _) = fitted("", &[]);
    let thresholds = ["low", "normal", "high"].map(|caution| {
        folder.output(&format!("export --caution {caution}"));
        folder.json("inspect model.hcnn")["threshold"]
            .as_f64()
            .unwrap()
    });
    assert!(thresholds.is_sorted_by(|a, b| a < b), "{thresholds:?}");
}

#[test]
fn a_project_that_asks_for_format_1_is_told_that_it_gets_format_2() {
    let folder = Folder::new();
    folder.write(
        "trainer.toml",
        "data = [\"q.csv\"]\n[fit]\nformat-version = 1",
    );
    assert!(folder.run("fit", 0)[1].contains("format 1 is no longer written"));
    folder.output("export");
    assert_eq!(folder.bytes("model.hcnn")[4..6], [2, 0]);
    assert_eq!(ask(&folder, "is a dog allowed")["answer"], "dogs");
}

#[test]
fn the_sheets_own_questions_hold_at_a_tight_budget() {
    let folder = Folder::starter();
    folder.output("fit questions.csv");
    folder.output("export --labels-only --max-size 12KiB");
    let figures = folder.json("eval model.hcnn questions.csv");
    assert_eq!(figures["answered_correctly"], 1.0);
}

#[test]
fn good_suggestions_teach_words_and_junk_changes_nothing() {
    let good = "id,question\ndogs,can i bring my puppy\ndogs,is a dog or puppy allowed\n\
        tickets,ticket price\ntickets,how much is admission\n";
    let junk = "id,question\ndogs,purple monday\ntickets,the moon is far\nhours,sing along\n";
    // The base knows what a puppy is.
    let (plain, _) = fitted("--base none", &[]);
    assert_eq!(ask(&plain, "puppy")["answer"], Value::Null);
    let (taught, _) = fitted("--base none --suggested s.csv", &[("s.csv", good)]);
    assert_eq!(ask(&taught, "puppy")["answer"], "dogs");
    let (spoilt, messages) = fitted("--base none --suggested s.csv", &[("s.csv", junk)]);
    assert!(messages.contains("not using the suggestions"), "{messages}");
    assert_eq!(spoilt.bytes("model.hcnn"), plain.bytes("model.hcnn"));

    let astray = format!(
        "{good}hours,how much is the ticket\nhours,where is your library\n\
        library,when do you open today\nadult,can i bring my dog in\nhelp,how much is one ticket\n"
    );
    let (_, messages) = fitted("--suggested s.csv", &[("s.csv", &astray)]);
    assert!(
        messages.contains("5 belong to another answer"),
        "{messages}"
    );
}
