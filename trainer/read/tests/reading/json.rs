use hcnn_read::read::Split;

use crate::*;

#[test]
fn records_may_be_lines_a_list_or_inside_an_object() {
    let (first, second) = (
        r#"{"question": "q", "answer": 12.50}"#,
        r#"{"Answer": null, "Question": "r"}"#,
    );
    for (file, expected) in [
        (format!("\u{feff}{first}\r\n\r\n{second}"), [1, 3]),
        (format!("[\n{first},\n{second}]"), [2, 3]),
        (
            format!("{{\"version\": 1, \"tags\": [], \"data\": [{first},\n{second}]}}"),
            [1, 2],
        ),
    ] {
        assert_reads("a.json", &file, &["q > 12.50", "r > DECLINE"]);
        assert_eq!(lines(&read("stdin", &file)), expected);
    }
}

#[test]
fn a_record_may_list_its_questions() {
    let file = r#"{"id": "h", "questions": ["q", "r"], "answer": "Nine", "metadata": [{"a": 1}]}"#;
    assert_reads("a.json", file, &["q > h = Nine", "r > h = Nine"]);
}

#[test]
fn clinc150_has_splits_and_questions_to_decline() {
    let file = r#"{"oos_val": [["o", "oos"]], "train": [["q", "a"]], "val": [["r", "a"]],
                   "test": [["s", "b"]], "oos_train": []}"#;
    let data = read("a.json", file);
    assert_eq!(pairs(&data), ["q > a", "r > a", "o > DECLINE", "s > b"]);
    let splits: Vec<_> = data
        .questions
        .iter()
        .map(|question| question.split)
        .collect();
    assert_eq!(
        splits,
        [Split::Train, Split::Dev, Split::Dev, Split::Test].map(Some)
    );
    assert_reads("a.json --fold dev", file, &["r > a", "o > DECLINE"]);
}

#[test]
fn qantas_answer_is_its_page() {
    let file = r#"{"version": "1", "questions": [
        {"text": "q", "answer": "{Ur} [or Urim]", "page": "Ur", "fold": "guesstrain", "tokenizations": [[0, 1]]},
        {"text": "r", "answer": "unmatched", "page": null, "fold": "guesstrain"},
        {"text": "s", "answer": "Ur", "page": "Ur", "fold": "buzzdev"}]}"#;
    let data = read("a.json", file);
    assert_eq!(pairs(&data), ["q > Ur", "s > Ur"]);
    assert_eq!(data.questions[1].split, Some(Split::Dev));
    assert_eq!(
        data.notes,
        ["a.json:3: left out every question with no page, 1 in all"]
    );
    assert_reads("a.json --fold guesstrain", file, &["q > Ur"]);
}

#[test]
fn a_bad_record_is_named_by_its_line() {
    for (second, cause) in [
        (r#"{"question": "r", "answer": "b""#, "not valid"),
        (r#"{"question": "r"}"#, "no answer in the field \"answer\""),
        (
            r#"{"question": "r", "answer": ""}"#,
            "null for a question to decline",
        ),
        (r#"{"question": null, "answer": null}"#, "no question"),
        (r#"{"question": "r", "answer": {"a": 1}}"#, "is not a text"),
        (r#"{"question": "r", "answer": ["b", "c"]}"#, "keep one"),
        (
            r#"{"question": "r", "answer": "b", "answer": "c"}"#,
            "twice",
        ),
        ("7", "expected"),
    ] {
        let good = r#"{"question": "q", "answer": "a"}"#;
        assert_refuses(
            "a.jsonl",
            format!("{good}\n{second}\n{good}\n"),
            &["a.jsonl:2:", cause],
        );
    }
    assert_refuses(
        "a.json",
        r#"{"k": "x", "v": "y"}"#,
        &["--question-column", "\"k\", \"v\""],
    );
    assert_refuses(
        "a.json",
        r#"{"x": [["q", "a"]], "y": [["q", "a"]]}"#,
        &["several lists"],
    );
}
