//! An answer, choices or neither, as `ask`, `eval` and `inspect` show them.

use hcnn::format::{Choices, ExactQuestions, Header, Override};
use hcnn::text::Phrasing;
use hcnn_pipeline::blob::Sections;
use serde_json::{Value, json};

use crate::folder::Folder;

/// The best guess is right for "dog" and wrong for "pets", and the model fixes "my dog".
const TEST: &str = "question,label,kind\nmy dog,cafe,\ndog,dogs,\npets,toilets,\nzzz,dogs,\n\
    dog food,(decline),near\nqqq,(decline),far\nxxx,(decline),far\n";

/// A stored model with sections added: `one.hcnn` offers its best guess, and `none.hcnn` nothing.
fn folder() -> Folder {
    let folder = Folder::new();
    let stored = include_bytes!("../stored/index.hcnn");
    let model = hcnn::Model::from_bytes(stored).unwrap();
    let labels: Vec<_> = (0..model.answer_count())
        .filter_map(|i| model.label(i))
        .collect();
    let (mut questions, mut ends) = (String::new(), Vec::new());
    for label in &labels {
        questions += &format!("About\x1b {label}?");
        ends.extend((questions.len() as u32).to_le_bytes());
    }
    let exact = Override {
        hash: Phrasing::of(b"my dog"),
        answer: labels.iter().position(|&label| label == "cafe").unwrap() as u16,
    };
    for (name, offer) in [("one.hcnn", 0.0), ("none.hcnn", 2.0)] {
        let mut sections = Sections(stored[Header::SIZE..].to_vec());
        sections.add(&ExactQuestions {
            rows: &exact.to_bytes(),
        });
        sections.add(&Choices {
            least_choice: 1.0,
            offer,
            text: "Did you mean:",
            questions: &questions,
            ends: &ends,
        });
        std::fs::write(folder.0.path().join(name), sections.finish()).unwrap();
    }
    folder.write("test.csv", TEST);
    folder
}

#[test]
fn ask_gives_each_outcome_as_text_and_as_json() {
    let folder = folder();
    let shown = folder.output("ask one.hcnn dog --threshold 1");
    assert_eq!(shown, "Did you mean:\n  1. About\\u{1b} dogs?\n");
    let reply = |typed: &str| {
        let reply = folder.json(&format!("ask one.hcnn {typed}"));
        let fields = ["answer", "row", "choices"].map(|field| reply.get(field).unwrap());
        json!([fields, reply["text"] == "Did you mean:"])
    };
    let choice = json!({"answer": "dogs", "row": null, "question": "About\x1b dogs?"});
    assert_eq!(
        reply("dog --threshold 1"),
        json!([[null, null, [choice]], true])
    );
    assert_eq!(
        reply("dog --threshold 0"),
        json!([["dogs", null, []], false])
    );
    assert_eq!(reply("zzz"), json!([[null, null, []], false]));
    assert_eq!(
        folder.json("ask one.hcnn the,DÓG --explain")["explanation"][0]["word"],
        "DÓG"
    );
}

#[test]
fn eval_counts_all_three_and_an_exact_question_as_right() {
    let folder = folder();
    let typed = "eval one.hcnn test.csv --threshold 1";
    let figures = folder.json(typed);
    let shares = [
        "answered_correctly",
        "answered_wrongly",
        "declined",
        "offered",
        "served",
    ];
    assert_eq!(
        json!(shares.map(|share| &figures[share])),
        json!([0.25, 0.0, 0.75, 0.5, 0.5])
    );
    let outside = &figures["out_of_scope"];
    let counts = |of: &Value| json!([of["questions"], of["answered"], of["offered"]]);
    assert_eq!(counts(outside), json!([3, 0.0, 1.0 / 3.0]));
    assert_eq!(counts(&outside["near"]), json!([1, 0.0, 1.0]));
    assert_eq!(counts(&outside["far"]), json!([2, 0.0, 0.0]));
    let shown = folder.output(typed);
    assert!(
        shown.contains("0.0% of 1 answered, 100.0% offered choices"),
        "{shown}"
    );
}

#[test]
fn the_reports_thresholds_agree_with_eval_at_each() {
    let folder = folder();
    folder.output("eval one.hcnn test.csv --threshold 1 --report r.html");
    let page = folder.read("r.html");
    assert!(page.contains("choices, with the right one") && page.contains("of 2 far questions"));
    let mut rows = std::collections::HashSet::new();
    for threshold in (0..10).map(|step| format!("0.{step}")) {
        let figures = folder.json(&format!("eval one.hcnn test.csv --threshold {threshold}"));
        let shares = [
            "answered_correctly",
            "answered_wrongly",
            "declined",
            "offered",
            "served",
        ];
        let shares = shares
            .iter()
            .map(|share| &figures[share])
            .chain([&figures["out_of_scope"]["declined"]]);
        let cell = |share: &Value| {
            format!(
                "<td class=\"number\">{:.1}%</td>",
                100.0 * share.as_f64().unwrap()
            )
        };
        let row: String = shares.map(cell).collect();
        assert!(
            page.contains(&format!("{threshold}</td>{row}")),
            "{threshold}: {row}"
        );
        rows.insert(row);
    }
    assert!(rows.len() > 1);
}

#[test]
fn against_lists_choices_that_came_or_went() {
    let typed = "eval one.hcnn test.csv --threshold 1 --against none.hcnn";
    let folder = folder();
    let changes = &folder.json(typed)["against"]["changes"];
    let brief =
        |change: &Value| json!([change["verdict"], change["question"], change["old_choices"]]);
    assert_eq!(
        Value::from_iter(changes.as_array().unwrap().iter().map(brief)),
        json!([["worse", "dog food", []], ["better", "dog", []]])
    );
    assert!(folder.output(typed).contains("declined → offered \"dogs\""));
}

#[test]
fn inspect_names_the_sections_of_the_decision() {
    let shown = folder().output("inspect one.hcnn");
    assert!(
        shown.contains("  exact matches  ") && shown.contains("  choices  "),
        "{shown}"
    );
}
