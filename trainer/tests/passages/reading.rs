//! Each kind of file that holds passages, and each fault in one.

use hcnn_pipeline::Silent;
use hcnn_pipeline::content::Content;
use hcnn_pipeline::read::passages;
use hcnn_pipeline::read::{ReadOptions, Source, read_bytes};

use super::{MANUAL, read};

fn fields(name: &str, text: &str) -> Vec<[String; 3]> {
    let passages = read(name, text).unwrap().into_iter();
    passages
        .map(|passage| [passage.id, passage.title, passage.text])
        .collect()
}

fn error(name: &str, text: &str) -> String {
    format!("{:#}", read(name, text).unwrap_err())
}

#[test]
fn every_kind_of_file_gives_the_same_passages() {
    let expected = [
        ["hours", "Hours", "We open at nine."],
        ["dogs", "Dogs", "No dogs, sorry."],
    ];
    for (name, text) in [
        (
            "a.jsonl",
            "{\"id\":\"hours\",\"title\":\"Hours\",\"text\":\"We open at nine.\"}\n{\"id\":\"dogs\",\"title\":\"Dogs\",\"text\":\"No dogs, sorry.\"}",
        ),
        (
            "a.csv",
            "\u{feff}ID;Title;Text\r\nhours;Hours;We open at nine. \r\n;;\r\ndogs;Dogs;No dogs, sorry.\r\n",
        ),
        (
            "a.tsv",
            "Passage ID\tHeading\tBody\nhours\tHours\tWe open at nine.\ndogs\tDogs\tNo dogs, sorry.",
        ),
        (
            "a.md",
            "# Guide\r\n\r\n## Hours\r\nWe open at nine.\r\n\r\n---\r\n\r\nDogs\r\n----\r\n\r\nNo dogs, sorry.\r\n",
        ),
        (
            "a.txt",
            "\u{feff}Hours\r\n\r\nWe open at nine.\r\n \r\nDogs\r\n====\r\nNo dogs, sorry.",
        ),
        (
            "word.txt",
            "Hours\nWe open at nine.\nDogs\nNo dogs, sorry.\n",
        ),
    ] {
        assert_eq!(fields(name, text), expected, "{name}");
    }
}

#[test]
fn passages_with_no_name_are_numbered() {
    let expected = [["1", "", "We open\nat nine."], ["2", "", "No dogs"]];
    assert_eq!(
        fields("a.txt", "We open\nat nine.\n\n\nNo dogs\n"),
        expected
    );
    assert_eq!(
        fields("a.csv", "text\n\"We open\nat nine.\"\nNo dogs\n"),
        expected
    );
    assert_eq!(
        fields(
            "a.jsonl",
            "{\"id\":1,\"text\":\"We open\\nat nine.\"}\n{\"id\":2,\"text\":\"No dogs\"}"
        ),
        expected
    );
}

#[test]
fn markdown_keeps_lists_and_code_with_their_paragraph() {
    let text = "# A\n\nRun this:\n\n```\none\n\n# two\n```\n\n- x\n\nNext.\n\n<!-- hidden -->\n\n## B\n\nBee.\n\n# A\n\nAgain.";
    let expected = [
        ["a", "A", "Run this:\n\n```\none\n\n# two\n```\n\n- x"],
        ["a/2", "A", "Next."],
        ["b", "A / B", "Bee."],
        ["a~2", "A", "Again."],
    ];
    assert_eq!(fields("a.md", text), expected);
}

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
fn every_faulty_passage_is_reported_with_its_line() {
    assert_eq!(
        error("a.csv", "id,text\nx,One\nx,Two\ny, \n,Four\n"),
        "a.csv:3: the id \"x\" is also at line 2: give each passage its own\n\
         a.csv:4: the passage \"y\" is empty: write its text, or remove it\n\
         a.csv:5: this passage has no id: give it one"
    );
    for (name, text, message) in [
        (
            "a.jsonl",
            "{\"id\":\"a\",\"text\":\"One\"}\n\n{\"id\":\"b\"}",
            "a.jsonl:3: the passage \"b\" is empty",
        ),
        ("a.jsonl", "{\"id\":\"a\",\"words\":\"One\"}", "text"),
        (
            "a.md",
            "# A {#x}\nOne\n# B {#x}\nTwo",
            "a.md:4: the id \"x\" is also at line 2",
        ),
        ("a.md", "# Only a heading", "a.md holds no passage"),
        ("a.txt", "", "a.txt holds no passage"),
        (
            "a.csv",
            "id,words\nx,One",
            "no header names the passages' column",
        ),
        ("a.zip", "", "Unpack it, and name the folder"),
    ] {
        assert!(error(name, text).contains(message), "{}", error(name, text));
    }
    assert!(error("a.txt", &"One.\n\n".repeat(65_536)).contains("at most 65535"));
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

#[test]
fn a_sentence_is_no_heading_and_guessed_headings_are_listed() {
    for line in [
        "We open at nine (except Mondays)",
        "तेल डालें।",
        "We close at \"five.\"",
        "(No dogs.)",
        "« Non ! »",
        "「はい。」",
    ] {
        assert_eq!(
            fields("a.txt", &format!("{line}\n\nMore."))[0],
            ["1", "", line]
        );
    }
    let source = Source::new("a.txt", b"One.\n\nLight (optional)\n\nTwo.".as_slice()).unwrap();
    let manual = passages::read(&source, &ReadOptions::default()).unwrap();
    assert_eq!(manual.passages[1].title, "Light (optional)");
    assert!(manual.notes[0].contains("\"Light (optional)\" (line 3)"));
}

#[test]
fn a_headings_length_does_not_depend_on_how_its_accents_are_saved() {
    let text = format!("{}\n\nOne.", "é".repeat(80));
    assert_eq!(
        fields("a.txt", &text.replace('é', "e\u{301}")),
        fields("a.txt", &text)
    );
}

#[test]
fn ids_keep_combining_marks_and_passages_lose_comments() {
    let text = "# क्या है\nOne. <!-- ask Bob -->\n# ที่จอดรถ\n<!-- old --> Two.\n# ⚠️ Care\nThree.";
    let found = fields("a.md", text)
        .into_iter()
        .map(|[id, _, text]| format!("{id} {text}"));
    assert_eq!(
        found.collect::<Vec<_>>(),
        ["क्या-है One.", "ที่จอดรถ Two.", "care Three."]
    );
}

#[test]
fn other_documents_are_refused_with_the_remedy() {
    for name in ["a.doc", "a.RTF"] {
        assert!(error(name, "Words.").ends_with("Save it as .docx"));
    }
}
