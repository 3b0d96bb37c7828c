//! `review`, from logs to a sheet that `fit` reads.

use serde_json::{Value, json};

use crate::folder::Folder;

fn declined(question: &str) -> Value {
    json!({"question": question, "outcome": "declined"})
}

fn log(records: impl IntoIterator<Item = Value>) -> String {
    records
        .into_iter()
        .map(|record| format!("{record}\n"))
        .collect()
}

fn week() -> String {
    let tapped =
        json!({"question": "puppy ok", "outcome": "choices", "picked": {"answer": "dogs"}});
    let answered = |helped| json!({"question": "gift shop", "outcome": "answer", "answer": "hours", "helped": helped});
    let misses = [
        "where can I park my bike",
        "Where can I park my bike?",
        "bike parking",
        "where can I park my car",
        "=HYPERLINK(\"x\");@a {b}\x1b[2J",
        "dog on a lead",
    ];
    log(misses.map(declined).into_iter().chain([
        tapped.clone(),
        tapped,
        answered(true),
        answered(false),
    ]))
}

fn project() -> Folder {
    let folder = Folder::new();
    folder.write("trainer.toml", "data = [\"q.csv\"]");
    folder.write("week.jsonl", &week());
    folder.output("publish");
    folder
}

#[test]
fn misses_are_grouped_and_counted_with_likely_answers() {
    let review = project().json("review week.jsonl");
    assert_eq!(
        [
            &review["questions"],
            &review["answered"],
            &review["settled"]
        ],
        [10, 1, 1]
    );
    let groups = review["groups"].as_array().unwrap();
    let counts = groups.iter().map(|own| {
        (
            own["wordings"][0]["question"].as_str().unwrap(),
            own["count"].as_u64().unwrap(),
        )
    });
    assert_eq!(
        Vec::from_iter(counts.take(4)),
        [
            ("where can I park my bike", 3),
            ("puppy ok", 2),
            ("gift shop", 1),
            ("where can I park my car", 1)
        ]
    );
    assert_eq!(
        [
            &groups[1]["likely"][0]["text"],
            &groups[1]["likely"][0]["taps"]
        ],
        [&json!("No dogs."), &json!(2)]
    );
    assert_eq!(groups[2]["rejected"]["answer"], "hours");
    assert_eq!(groups[2]["likely"][0]["answer"], "<b>shop</b>");
}

#[test]
fn answers_that_nobody_vouches_for_are_listed_to_check() {
    let folder = project();
    let answered =
        |question, answer| json!({"question": question, "outcome": "answer", "answer": answer});
    let own = folder.read("q.csv");
    let own = own.lines().nth(1).unwrap().split(',').nth(1).unwrap();
    let records = [
        answered("is the zoo open", "hours"),
        answered("dog food", "dogs"),
        answered("Dog food?", "dogs"),
        answered("puppies", "dogs"),
        answered(own, "hours"),
        answered("lockers", "deleted since"),
        json!({"question": "a tile", "outcome": "answer", "answer": "dogs", "button": true}),
    ];
    folder.write("week.jsonl", &(week() + &log(records)));
    let review = folder.json("review week.jsonl");
    let listed = review["given"].as_array().unwrap().iter().flat_map(|own| {
        let wordings = own["wordings"].as_array().unwrap().iter();
        wordings.map(|asked| json!([own["answer"]["answer"], asked["question"], asked["count"]]))
    });
    assert_eq!(
        Value::from_iter(listed),
        json!([
            ["dogs", "dog food", 2],
            ["dogs", "puppies", 1],
            ["hours", "is the zoo open", 1]
        ])
    );
}

#[test]
fn a_log_that_was_downloaded_again_counts_once() {
    let folder = project();
    folder.write("later.jsonl", &(week() + &log([declined("lockers")])));
    folder.write("other.jsonl", &log([declined("lockers")]));
    for logs in [
        "week.jsonl later.jsonl other.jsonl",
        "other.jsonl later.jsonl week.jsonl later.jsonl",
    ] {
        assert_eq!(
            folder.json(&format!("review {logs}"))["questions"],
            12,
            "{logs}"
        );
    }
}

#[test]
fn the_sheet_keeps_the_keepers_work_and_can_be_fitted() {
    let folder = project();
    folder.output("review week.jsonl");
    let sheet = folder.read("review.csv");
    assert!(sheet.contains("\npuppy ok,dogs,,2,"), "{sheet}");
    assert!(
        sheet.contains("\u{200b}=HYPERLINK(\"\"x\"\");\u{200b}@a (b)"),
        "{sheet}"
    );
    folder.write(
        "review.csv",
        &sheet.replace("my bike,,", "my bike,bikes,Outside."),
    );
    folder.output("review week.jsonl");
    let sheet = folder.read("review.csv");
    let decided = sheet.lines().take(3);
    folder.write("review.csv", &Vec::from_iter(decided).join("\n"));
    folder.write("trainer.toml", "data = [\"q.csv\", \"review.csv\"]");
    folder.output("publish");
    assert_eq!(
        folder.output("ask model.hcnn where can I park my bike"),
        "Outside.\n  answering: bikes\n"
    );
    assert_eq!(
        folder.output("ask model.hcnn puppy ok"),
        "No dogs.\n  answering: can my dog come\n"
    );
    assert_eq!(folder.json("review week.jsonl -o next.csv")["settled"], 5);
}

#[test]
fn it_needs_no_project_and_replaces_no_other_file() {
    let folder = Folder::new();
    folder.write("week.jsonl", &week());
    assert!(
        folder
            .output("review week.jsonl")
            .contains("tapped: \"dogs\"")
    );
    let before = folder.read("q.csv");
    folder.run("review week.jsonl -o q.csv", 2);
    assert_eq!(folder.read("q.csv"), before);
    assert!(folder.run("review q.csv", 1)[1].contains("is not a log"));
}

#[test]
fn a_rows_name_becomes_a_hole() {
    let folder = Folder::new();
    folder.output("init --conversations");
    let picked = json!({"answer": "hours", "row": "tax"});
    folder.write(
        "log",
        &log([json!({"question": "tax ofice shut yet", "outcome": "choices", "picked": picked})]),
    );
    folder.output("review log");
    let sheet = folder.read("review.csv");
    assert!(sheet.contains("{directory} shut yet,hours,"), "{sheet}");
    assert!(
        sheet.contains("hours: Tax Office: Mon-Fri 9:00-14:00."),
        "{sheet}"
    );
}

#[test]
fn a_second_run_leaves_the_sheet_as_the_keeper_left_it() {
    let folder = project();
    folder.output("review week.jsonl");
    let sheet = folder.read("review.csv");
    let kept = Vec::from_iter(sheet.lines().filter(|line| !line.contains("my car"))).join("\r\n");
    let left = kept + "\r\nMy own row,,,,=1+1\r\n";
    folder.write("review.csv", &left);
    folder.write("week.jsonl", &(week() + &log([declined("lockers")])));
    folder.output("review week.jsonl");
    let added = folder
        .read("review.csv")
        .strip_prefix(&left)
        .unwrap()
        .to_owned();
    assert!(
        added.starts_with("lockers,") && added.lines().count() == 1,
        "{added}"
    );
}

#[test]
fn an_answer_that_did_not_help_is_quoted_as_it_was() {
    let folder = project();
    let version = &folder.json("inspect model.hcnn")["content_version"];
    let record = json!({"question": "when", "outcome": "answer", "answer": "hours", "helped": false, "content_version": version});
    folder.write("week.jsonl", &log([record]));
    folder.write(
        "q.csv",
        &folder.read("q.csv").replace("At nine.", "At ten."),
    );
    let group = &folder.json("review week.jsonl")["groups"][0];
    assert_eq!(
        [&group["said"], &group["rejected"]["text"]],
        ["At nine.", "At ten."]
    );
}
