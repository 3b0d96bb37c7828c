//! What `trainer check` finds in content that was read without error.

use hcnn_pipeline::content::check::{check, summary};
use hcnn_pipeline::learn::shifted_pairs;
use hcnn_pipeline::read::{Dataset, ReadOptions, read_bytes};

fn read(name: &str, file: &str) -> Dataset {
    read_bytes(name, file.as_bytes(), &ReadOptions::default()).unwrap()
}

fn findings(file: &str, min_questions: usize) -> Vec<String> {
    check(&read("a.csv", file), min_questions)
        .iter()
        .map(ToString::to_string)
        .collect()
}

#[test]
fn one_question_under_two_answers() {
    assert_eq!(
        findings("text,label\nOpen?,a\nopen,b\nOPEN,a\nC++,a\nC#,b\n", 1),
        ["a.csv:3: \"open\" has the answer \"b\" here, but \"a\" at a.csv:2"]
    );
}

#[test]
fn rows_are_told_apart_as_a_model_would() {
    let data = read(
        "a.csv",
        "text,label\nWi-Fi?,a\nwifi,b\ndừa,a\ndứa,b\nat -5,a\nat 5,b\ndon't go,a\ndo not go,b\n",
    );
    let found = check(&data, 1);
    assert_eq!(Vec::from_iter(found.iter().map(|f| f.place.line)), [3, 9]);
}

#[test]
fn phrases_that_cannot_always_win() {
    let long = "word ".repeat(33);
    let found = findings(
        &format!("text,label,always\nq,a,Fire; smoke\nr,a,smoke\ns,(decline),fire!\nt,b,{long}\n"),
        1,
    );
    assert_eq!(found.len(), 2, "{found:?}");
    assert_eq!(
        found[0],
        "a.csv:4: \"fire!\" always gives \"decline\" here, but \"a\" at a.csv:2"
    );
    assert!(found[1].ends_with("must have 1 to 32 words"));
}

#[test]
fn thin_answers_are_summed_up_in_one_line() {
    let data = read("a.csv", "text,label\nq,a\nr,b\ns,c\nq,c\n");
    let lines = summary(&check(&data, 3), 3);
    assert_eq!(lines.len(), 2, "{lines:?}");
    for part in [
        "a.csv:2",
        "only 1 question, and 2 more",
        "trainer suggest",
        "That works",
    ] {
        assert!(lines[1].contains(part), "{lines:?}");
    }
}

#[test]
fn answers_that_are_nearly_the_same() {
    assert_eq!(
        findings(
            "id,question,answer\n,q,At nine\n,r,at  Nine\nx,s,Free\ny,t,free\n",
            1
        ),
        [
            "a.csv:3: the answer \"at  Nine\" is spelt almost like \"At nine\" at a.csv:2",
            "a.csv:5: the answer \"y\" has the same text as \"x\" at a.csv:4",
        ]
    );
}

#[test]
fn repeats_do_not_count_towards_enough_questions() {
    let file = "text,label\nq,a\nr,a\ns,b\nS?,b\n";
    assert_eq!(
        findings(file, 2),
        ["a.csv:4: the answer \"b\" has only 1 question"]
    );
}

#[test]
fn test_questions_that_flatter_or_cannot_be_met() {
    assert_eq!(
        findings("text,label,fold\nq,a,test\nq,a,train\nr,b,test\n", 1),
        [
            "a.csv:2: \"q\" is also a training question, at a.csv:3",
            "a.csv:4: the answer \"b\" has no training questions",
        ]
    );
}

#[test]
fn the_starter_set_is_clean() {
    let starter = read(
        "questions.csv",
        include_str!("../../project/starter/questions.csv"),
    );
    assert_eq!((starter.answers.len(), &starter.notes[..]), (40, &[][..]));
    assert_eq!(check(&starter, 8), []);
}

#[test]
fn a_label_that_is_almost_another_is_pointed_out() {
    for typed in ["Hours", "hours.", "ｈｏｕｒｓ"] {
        let found = findings(&format!("text,label\nq,hours\nr,{typed}\n"), 1);
        assert!(found[0].contains("is spelt almost like \"hours\""));
        let file = format!("id,question,answer\nhours,q,Nine\n{typed},r,\n");
        let read = read_bytes("a.csv", file.as_bytes(), &ReadOptions::default());
        let message = read.unwrap_err().to_string();
        assert!(message.contains("cell C3") && message.contains("meant to be \"hours\"?"));
    }
}

#[test]
fn a_finding_names_the_row_that_a_spreadsheet_shows() {
    assert_eq!(
        findings("question,answer\nq,\"one\ntwo\"\nq,b\n", 1),
        ["a.csv:4 (row 3): \"q\" has the answer \"b\" here, but \"one two\" at a.csv:2"]
    );
}

#[test]
fn a_document_whose_answers_have_slipped_is_noticed() {
    let starter = read(
        "questions.csv",
        include_str!("../../project/starter/questions.csv"),
    );
    let problem = |offset: usize| {
        let pairs = (0..12).map(|own| {
            let question = starter.questions.iter().find(|it| it.answer == Some(own));
            let answer = starter.answers[own + offset].shown();
            format!("Q: {}\nA: {answer}\n\n", question.unwrap().text)
        });
        shifted_pairs(&read("a.txt", &String::from_iter(pairs)).documents[0])
    };
    assert_eq!(problem(0), None);
    assert!(problem(1).unwrap().contains("a neighbour's answer"));
}
