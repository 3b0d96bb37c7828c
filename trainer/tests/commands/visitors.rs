//! What visitors get from a sheet with one question an answer, and no option.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::asking::replies;
use crate::folder::Folder;

/// A scratch copy of a folder, whose path is from this crate's.
fn copy_of(path: &str) -> Folder {
    let folder = Folder::new();
    for file in Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(path)
        .read_dir()
        .unwrap()
    {
        let file = file.unwrap();
        std::fs::copy(file.path(), folder.0.path().join(file.file_name())).unwrap();
    }
    folder
}

fn hotel() -> Folder {
    let folder = copy_of("../tests/data/kiosk-hotel");
    folder.output("fit questions.csv --table directory.csv");
    folder
}

#[test]
fn a_hotel_serves_its_guests_with_a_network_in_f32_that_takes_updates() {
    let folder = hotel();
    folder.output("export");
    let (model, figures) = (
        folder.json("inspect model.hcnn"),
        folder.json("eval model.hcnn tune.jsonl"),
    );
    assert_eq!(model["arithmetic"], "f32");
    assert_eq!(model["network"]["word_window"], 3);
    assert!(model["size_bytes"].as_u64().unwrap() <= 383 << 10);
    assert!(
        model["workspace_bytes"].as_u64().unwrap() <= 4096,
        "the guide's workspace holds it"
    );
    let [right, served, wrong] = ["answered_correctly", "served", "answered_wrongly"]
        .map(|name| figures[name].as_f64().unwrap());
    assert!(
        right >= 0.62 && served >= 0.88 && wrong <= 0.05,
        "{right}, {served}, {wrong}"
    );

    folder.output("export --arithmetic fixed");
    assert_eq!(folder.json("inspect model.hcnn")["arithmetic"], "fixed");
    let fixed = folder.json("eval model.hcnn tune.jsonl")["served"]
        .as_f64()
        .unwrap();
    assert!((fixed - served).abs() < 0.02, "{fixed} and {served}");
}

#[test]
fn the_network_alone_answers_paraphrases_that_share_no_word_with_the_sheet() {
    let folder = Folder::new();
    let sheet = "question,answer\nWhere are the toilets?,1\nHow much is a ticket?,2\nWhere can I park my car?,3\n\
        Is there a cafe?,4\nMay I bring my dog?,5\nCan I take photos?,6\nWhen do you open?,7\n";
    let asked = "restroom please\nadmission price\nvehicle garage\ncoffee and snacks\npets allowed\nusing cameras\nclosing time";
    folder.write("q.csv", sheet);
    assert!(
        asked
            .split_whitespace()
            .all(|word| !sheet.to_lowercase().contains(word))
    );
    let answers = |only: &str| {
        folder.output(&format!("export --only {only}"));
        let found = replies(&folder, "model.hcnn", asked.as_bytes());
        String::from_iter(
            found
                .iter()
                .map(|reply| reply["answer"].as_str().unwrap_or("-")),
        )
    };
    folder.output("fit q.csv");
    assert_eq!(answers("network"), "1234567");
    assert_eq!(answers("index"), "-------");
}

#[test]
fn export_says_why_a_model_has_no_network() {
    for (sheet, budget, cause) in [
        ("museum-de", "1MiB", "no base for the sheet's language"),
        ("ferry", "32KiB", "no room for it"),
    ] {
        let folder = copy_of(&format!("../tests/data/sheets/{sheet}"));
        folder.output("fit questions.csv");
        let [_, notes] = folder.run(&format!("export --max-size {budget}"), 0);
        assert!(
            notes.contains("the model has no network") && notes.contains(cause),
            "{notes}"
        );
        assert_eq!(folder.json("inspect model.hcnn")["network"], Value::Null);
        let figures = folder.json("eval model.hcnn tune.jsonl");
        assert!(
            figures["served"].as_f64() > Some(0.5)
                && figures["answered_wrongly"].as_f64() < Some(0.1),
            "{sheet}"
        );
    }
}

#[derive(Deserialize)]
struct Case {
    file: String,
    table: Option<String>,
    #[serde(default)]
    conversation: bool,
    /// Each question and its answer's text, if any of the sheet's answers may be given.
    asks: Vec<(String, Option<String>)>,
}

#[test]
fn no_detail_name_or_earlier_question_leads_to_a_wrong_answer() {
    let folder = copy_of("tests/cases/replies");
    let (mut wrong, mut missed, mut expected) = (Vec::new(), Vec::new(), 0);
    for case in serde_json::from_str::<Vec<Case>>(&folder.read("cases.json")).unwrap() {
        let table = case
            .table
            .map_or(String::new(), |own| format!(" --table {own}"));
        folder.output(&format!("fit {}{table}", case.file));
        folder.output("export");
        let asked = Vec::from_iter(case.asks.iter().map(|own| &*own.0)).join("\n");
        let model = if case.conversation {
            "model.hcnn --conversation"
        } else {
            "model.hcnn"
        };
        for (reply, (question, text)) in replies(&folder, model, asked.as_bytes())
            .iter()
            .zip(case.asks)
        {
            expected += usize::from(text.is_some());
            let is_the_sheets = |id: &&str| !hcnn::format::SmallTalk::LABELS.contains(id);
            match reply["answer"]
                .as_str()
                .filter(is_the_sheets)
                .and(reply["text"].as_str())
            {
                given if given == text.as_deref() => {}
                None => missed.push(question),
                Some(given) => wrong.push(format!("{question}: {given}")),
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(100 * missed.len() <= 4 * expected, "{missed:#?}");
}

#[test]
fn a_similar_name_is_offered_and_namesakes_get_buttons_that_differ() {
    let folder = Folder::new();
    folder.write(
        "q.csv",
        "question,answer\nWhere is {staff}?,{staff} is in {staff.room}.\nIs there parking?,Yes.\n",
    );
    folder.write(
        "staff.csv",
        "name,room,team\nJo Smith,11,Finance\nJo Smith,12,Legal\nAmy Johnson,13,Legal\n",
    );
    folder.output("fit q.csv --table staff.csv");
    folder.output("export");
    let buttons = |question: &str| {
        let reply = folder.json(&format!("ask model.hcnn {question}"));
        assert_eq!(reply["answer"], Value::Null);
        Vec::from_iter(
            reply["choices"]
                .as_array()
                .unwrap()
                .iter()
                .map(|own| own["question"].clone()),
        )
    };
    assert_eq!(
        buttons("where is Jo Smith"),
        ["Where is Jo Smith (Finance)?", "Where is Jo Smith (Legal)?"]
    );
    assert_eq!(buttons("where is Amy Johnston"), ["Where is Amy Johnson?"]);
    assert!(
        buttons("who is in room 99")
            .iter()
            .all(|own| own == "Is there parking?")
    );
    assert_eq!(
        folder.output("ask model.hcnn amy johnson"),
        "Amy Johnson is in 13.\n  answering: Where is Amy Johnson?\n"
    );
}
