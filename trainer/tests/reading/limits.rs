use hcnn_pipeline::read::limits::{MAX_ANSWERS, MAX_COLUMNS, MAX_ROW_BYTES};

use crate::*;

#[test]
fn a_long_row_is_refused_by_its_line() {
    let long = "a".repeat(MAX_ROW_BYTES + 1);
    for (name, file) in [
        ("a.csv", format!("question,answer\nq,{long}\n")),
        ("a.jsonl", format!("\n[\"{long}\", \"a\"]")),
        ("a.txt", format!("\n__label__a {long}")),
        ("a.md", format!("\n# q?\n{long}")),
    ] {
        assert_refuses(name, file, &[&format!("{name}:2"), "longer than 1 MiB"]);
    }
    assert_refuses(
        "a.csv",
        format!("question,answer\nq,a{}", ",".repeat(MAX_COLUMNS)),
        &["16384 columns"],
    );
    assert_refuses("a.yml", "[".repeat(100_000), &["64 deep"]);
}

#[test]
fn a_model_holds_65535_answers() {
    let file: String = (0..MAX_ANSWERS)
        .map(|answer| format!("__label__{answer} q\n"))
        .collect();
    assert_eq!(read("a.txt", &file).answers.len(), MAX_ANSWERS);
    assert_refuses(
        "a.txt",
        file + "__label__x q",
        &["a.txt:65536", "more than 65535 answers"],
    );
}
