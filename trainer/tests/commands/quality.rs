//! `check`, `eval`'s report, cross-validation and comparison, help and completions, as users run them.

use serde_json::{Value, json};

use crate::folder::{Folder, QUESTIONS, TEST};

#[test]
fn check_names_file_and_line_and_fails_only_on_findings() {
    let folder = Folder::new();
    assert!(
        folder
            .output("check q.csv --test test.csv")
            .starts_with("found nothing")
    );
    folder.write("leak.csv", "question,answer\nWhen do you open?,At nine.\n");
    let [found, _] = folder.run("check q.csv --test leak.csv", 1);
    assert_eq!(
        found,
        "leak.csv:2: \"When do you open?\" is also a training question, at q.csv:2\n"
    );

    let [found, _] = folder.run("check q.csv leak.csv --json", 1);
    let found: Value = serde_json::from_str(&found).unwrap();
    assert_eq!(
        [&found["kind"], &found["line"]],
        [&json!("repeated-question"), &json!(2)]
    );
    assert_eq!(found["other"], json!({"file": "q.csv", "line": 2}));

    folder.run("check", 2);
    folder.write("trainer.toml", "data = [\"q.csv\"]");
    let lines = |typed| folder.run(typed, 1)[0].lines().count();
    assert_eq!(lines("check --min-questions 4"), 1);
    assert_eq!(lines("check --min-questions 4 --json"), 3);

    folder.write("marks.csv", "text,label\ndừa,a\ndứa,b\n");
    folder.output("check marks.csv");
}

#[test]
fn the_report_stands_alone_and_blames_the_right_word() {
    let folder = Folder::with_model();
    let figures = folder.json("eval model.hcnn test.csv --report r.html --sizes 10,2KiB");
    assert_eq!(figures["unknown_answers"], 0);
    assert_eq!(figures["accuracy"], 2.0 / 3.0);
    let page = folder.read("r.html");
    for part in [
        "66.7%",
        "<mark>Shop</mark>",
        "test.csv:4",
        "&#60;b&#62;shop",
        "logarithmic",
        "now 0.00",
    ] {
        assert!(page.contains(part), "{part} is not in {page}");
    }
    for part in ["<script", "<b>shop", "\x1b", "src=", "href=", "url(", "NaN"] {
        assert!(!page.contains(part), "{part} is in {page}");
    }

    std::fs::remove_file(folder.0.path().join("model.ckpt")).unwrap();
    folder.output("eval model.hcnn test.csv --report r.html");
    assert!(folder.read("r.html").contains("No other size was measured"));

    folder.run("eval model.hcnn --report test.csv", 2);
    assert_eq!(folder.read("test.csv"), TEST);
    folder.write("index.html", "<!doctype html>mine");
    for mine in ["index.html", "model.hcnn", "."] {
        folder.run(&format!("eval model.hcnn test.csv --report {mine}"), 2);
    }
    folder.run("fit q.csv -o r.html", 2);
}

#[test]
fn a_test_file_is_read_with_the_folders_options_but_not_its_fold() {
    let folder = Folder::with_model();
    folder.write(
        "de.csv",
        "Eingang,answer,fold\nmy dog,dogs,test\nshop,cats,test\nopen,hours,train\n",
    );
    folder.run("eval model.hcnn de.csv", 1);
    folder.write(
        "trainer.toml",
        "[read]\nquestion-column = \"Eingang\"\nfold = \"train\"\n",
    );
    let [figures, notes] = folder.run("eval model.hcnn de.csv --json", 0);
    assert!(
        figures.contains("\"questions\":2,\"unknown_answers\":1,"),
        "{figures}"
    );
    assert!(
        notes.contains("[read]") && notes.contains("de.csv:3: the model does not"),
        "{notes}"
    );
    folder.output("eval model.hcnn test.csv --question-column question");
    folder.run("eval model.hcnn de.csv --folds 3", 2);
}

#[test]
fn cross_validation_reads_every_file_that_fit_would() {
    let folder = Folder::new();
    folder.write("v.txt", "open 1 0\nshop 0 1\ndog 1 1\n");
    for (line, status, cause) in [
        (
            "unlabelled = [\"log.txt\"]\nfit.vectors = \"v.txt\"",
            1,
            "cannot read log.txt",
        ),
        ("unlabelled = [\"v.txt\"]", 2, "needs --teacher"),
        ("dev = \"dev.csv\"", 1, "cannot read dev.csv"),
        ("passages = \"manual.md\"", 2, "not cross-validated"),
    ] {
        folder.write("trainer.toml", &format!("data = [\"q.csv\"]\n{line}"));
        let [_, error] = folder.run("eval", status);
        assert!(error.contains(cause), "{line}: {error}");
    }
}

#[test]
fn a_closed_pipe_changes_neither_the_files_nor_the_status() {
    let folder = Folder::new();
    for (typed, status) in [
        ("fit q.csv", 0),
        ("export", 0),
        ("eval model.hcnn test.csv --report r.html --sizes 10", 0),
        ("check q.csv --min-questions 9", 1),
        ("inspect nothing.hcnn", 1),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = folder.command(typed);
        command.stdout(closed.try_clone().unwrap()).stderr(closed);
        assert_eq!(command.status().unwrap().code(), Some(status), "{typed}");
    }
    assert!(folder.read("r.html").contains("on 3 questions"));
}

#[test]
fn with_no_test_file_every_question_is_held_out_once() {
    let folder = Folder::with_model();
    let figures = folder.json("eval model.hcnn --folds 3");
    assert_eq!(figures["questions"], 9);
    assert_eq!(
        figures["cross_validation"],
        json!({"folds": 3, "unmeasured_answers": 0})
    );

    // No two questions share a word, so only a model that had seen them could answer them.
    folder.write(
        "apart.csv",
        "text,label\nbbb,1\nccc,1\nddd,2\nfff,2\nggg,3\n",
    );
    let figures = folder.json("eval apart.csv --report r.html --sizes 10");
    assert_eq!(
        [&figures["questions"], &figures["answered_correctly"]],
        [&json!(4), &json!(0.0)]
    );
    assert!(
        folder
            .read("r.html")
            .contains("single question are unmeasured: 1")
    );
    folder.run("eval", 2);
    folder.run("eval test.csv model.hcnn", 2);
}

#[test]
fn against_lists_only_what_changed() {
    let folder = Folder::with_model();
    let same = folder.json("eval model.hcnn test.csv --against model.hcnn");
    assert_eq!(same["against"], json!({"questions": 4, "changes": []}));

    let edited = QUESTIONS
        .replace("At nine.", "At ten.")
        .replace("dogs,", "pets,")
        .replace("No dogs.", "No.");
    folder.write("new.csv", &edited);
    folder.output("fit new.csv -o new.ckpt");
    folder.output("export new.ckpt --threshold 0 -o new.hcnn");
    let listed =
        folder.output("eval new.hcnn test.csv --against model.hcnn --report r.html --sizes 10");
    let expected = "the answer changes for 2 of 4 questions: 1 broken, 1 reworded\n\
        broken   test.csv:3: my dog\n         \"dogs\" → \"pets\"\n";
    assert!(listed.contains(expected), "{listed}");
    assert!(folder.read("r.html").contains("1 broken, 1 reworded"));
    assert!(
        folder
            .output("eval new.hcnn --against model.hcnn")
            .starts_with("the answer changes for 6 of 9 questions")
    );
}

#[test]
fn ask_shows_an_answer_as_text() {
    let shown = Folder::with_model().output("ask model.hcnn where is the shop --top 1");
    assert!(shown.starts_with("\\u{1b}[2JBy the exit.\n"), "{shown}");
}

#[test]
fn every_subcommand_has_an_example_and_completions() {
    let folder = Folder::new();
    let help = folder.output("--help");
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed
        .map_while(|line| line.split_whitespace().next())
        .filter(|&name| name != "help");
    let names: Vec<_> = names.collect();
    assert!(
        names.contains(&"fit") && names.contains(&"completions"),
        "{help}"
    );
    for name in names {
        let help = folder.output(&format!("{name} --help"));
        let (_, example) = help.rsplit_once("\nExample").unwrap();
        assert!(example.contains(&format!("trainer {name}")), "{help}");
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            folder
                .output(&format!("completions {shell}"))
                .contains("fill-down")
        );
    }
}

#[test]
fn questions_to_decline_alone_have_no_accuracy() {
    let folder = Folder::with_model();
    folder.write("off.csv", "text,label\nzzz,(decline)\n");
    let shown = folder.output("eval model.hcnn off.csv");
    assert!(
        shown.contains("100.0% of 1 declined") && !shown.contains("accuracy"),
        "{shown}"
    );
    let figures = folder.json("eval model.hcnn off.csv");
    for field in ["accuracy", "mrr", "calibration_error", "declined"] {
        assert_eq!(figures.get(field), Some(&Value::Null), "{field}");
    }
    assert!(folder.run("eval model.hcnn off.csv --report r.html", 1)[1].contains("leave out"));
}

#[test]
fn json_lines_escape_every_control_character() {
    let folder = Folder::new();
    folder.write("c.csv", "question,answer\nq,a\u{7f}\u{9b}b\n");
    let [line, _] = folder.run("check c.csv --json --min-questions 2", 1);
    assert!(!line.trim_end().contains(char::is_control), "{line:?}");
    folder.output("fit c.csv --epochs 1");
    folder.output("export --threshold 0");
    assert!(
        folder
            .output("ask model.hcnn q --json")
            .contains(r#""a\u007f\u009bb""#)
    );
}

#[test]
fn the_report_leads_with_what_to_mend_and_shows_the_answers() {
    let folder = Folder::with_model();
    folder.output("eval model.hcnn test.csv --report r.html --sizes 10");
    let page = folder.read("r.html");
    let (mend, _) = page.split_once("<h2>Figures").unwrap();
    assert!(
        mend.contains("<bdi>No dogs.</bdi><small><bdi>dogs</bdi>"),
        "{mend}"
    );
    assert!(mend.contains("By the exit."), "{mend}");
}

#[test]
fn a_sheet_with_one_question_an_answer_gets_a_report_with_no_figures() {
    let folder = Folder::new();
    let rows = "question,answer\nWhere is the car park?,North.\nIs there a car park?,Yes.\nDo you sell tea?,No.\n";
    folder.write("lone.csv", rows);
    assert!(folder.run("eval lone.csv", 1)[1].contains("--report"));
    assert!(
        folder
            .json("eval lone.csv --report r.html")
            .get("accuracy")
            .is_none()
    );
    let page = folder.read("r.html");
    for part in [
        "nothing was measured",
        "look alike (1)",
        "<bdi>car park</bdi>",
        "one question (3)",
    ] {
        assert!(page.contains(part), "{part} is not in {page}");
    }
    assert!(
        !page.contains("accuracy") && !page.contains("NaN"),
        "{page}"
    );
}
