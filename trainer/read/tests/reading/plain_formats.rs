use crate::*;

const QNA: &str = "> # Pairs\n\n<a id=\"1\"></a>\n## ? q\n- r\n\n**Filters:**\n- topic = hours\n\n\
    ```markdown\nNine\n- to five\n```\n\n**Prompts:**\n- [More](#2)\n\n#? s\n```Free```\n[more](b.qna)\n";

#[test]
fn fasttext_has_one_label_on_each_line() {
    let data = read("a.train", "__label__a q  r\r\n\r\ns __label__b\n");
    assert_eq!(pairs(&data), ["q r > a", "s > b"]);
    assert_eq!(lines(&data), [1, 3]);
    assert_refuses("a.txt", "__label__a q\nr\n", &["a.txt:2", "no __label__"]);
    assert_refuses(
        "a.txt",
        "__label__a __label__b q\n",
        &["a.txt:1", "several labels"],
    );
    assert_refuses("a.txt", "__label__a\n", &["a.txt:1", "question is empty"]);
}

#[test]
fn qna_skips_filters_and_prompts_that_lead_nowhere() {
    let data = read("a.qna", QNA);
    assert_eq!(
        pairs(&data),
        ["q > Nine\n- to five", "r > Nine\n- to five", "s > Free"]
    );
    assert_eq!(lines(&data), [4, 5, 18]);
    assert!(data.notes[0].starts_with("a.qna:20: left out a link"));
    assert!(data.notes[1].starts_with("a.qna:16: this prompt leads to \"2\""));
    assert_eq!(pairs(&read("a.txt --input-format qna", QNA)), pairs(&data));
}

#[test]
fn qna_faults_are_named_by_line() {
    assert_refuses(
        "a.qna",
        "# ? q\n# ? r\n```\na\n```\n",
        &["a.qna:1", "no answer"],
    );
    assert_refuses(
        "a.qna",
        "# ? q\n```\na\n# ? r\n```\nb\n```\n",
        &["a.qna:2", "not closed"],
    );
    assert_refuses(
        "a.qna",
        "# ? q\nNine\n",
        &["a.qna:2", "cannot read \"Nine\""],
    );
}

#[test]
fn a_file_cut_anywhere_is_read_or_refused_by_name() {
    for (name, file) in [
        ("a.qna", QNA),
        ("a.yml", rasa::NLU),
        ("a.md", markdown::GROUPED),
        (
            "a.csv",
            "sep=;\nid;question;answer\né; \"é\"\"\n\" ;\"é\" é\n",
        ),
        (
            "a.json",
            r#"{"train": [["é", "a"], {"question": ["é"], "label": null}]}"#,
        ),
    ] {
        for cut in 0..=file.len() {
            let (start, end) = file.as_bytes().split_at(cut);
            for error in [start, end]
                .into_iter()
                .filter_map(|part| try_read(name, part).err())
            {
                let message = format!("{error:#}");
                assert!(
                    message.starts_with(name) || message.starts_with("no questions"),
                    "{message}"
                );
            }
        }
    }
}

#[test]
fn a_mistake_that_is_hard_to_see_is_named() {
    for (typed, file, cause) in [
        (
            "a.jsonl",
            "[\"q\", \"a\"]\n[“r”, “b”]",
            "curly quotation marks",
        ),
        ("a.yml", "nlu:\n- intent:\u{a0}a: b: c\n", "no-break space"),
        (
            "a.csv --question-column Frage",
            "text,label\nq,a",
            "both \"Frage\" and",
        ),
        ("old.hcnn", "HCNN\0", "the trainer's output"),
    ] {
        assert_refuses(typed, file, &[cause]);
    }
}
