//! A whole manual, and questions that name its passages.

use hcnn_pipeline::Silent;
use hcnn_pipeline::content::Content;
use hcnn_pipeline::read::{ReadOptions, read_bytes};

use super::{MANUAL, read};

#[test]
fn a_manual_loses_its_front_matter_and_contents() {
    let passages = read("manual.md", MANUAL).unwrap();
    assert_eq!(passages.len(), 23);
    assert!(passages[0].text.starts_with("This manual") && passages[0].text.ends_with("sell it."));
    let errors = passages
        .iter()
        .find(|passage| passage.id == "errors")
        .unwrap();
    assert_eq!(errors.title, "Care / Error codes");
}

#[test]
fn an_unknown_id_is_reported_with_its_line() {
    let data = read_bytes(
        "q.csv",
        b"question,passage\nWhen?,1\nWhere?,7\n",
        &ReadOptions::default(),
    )
    .unwrap();
    let error = Content::new(
        Some(&read("a.txt", "At nine.").unwrap()),
        &data,
        None,
        &Silent,
    )
    .unwrap_err();
    assert_eq!(
        error.to_string(),
        "q.csv:3: no passage has the id \"7\": the first ids are \"1\""
    );
}
