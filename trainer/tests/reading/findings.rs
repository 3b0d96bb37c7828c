use hcnn_pipeline::content::check::check;

use crate::*;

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
    let starter = read("questions.csv", include_str!("../../starter/questions.csv"));
    assert_eq!((starter.answers.len(), &starter.notes[..]), (40, &[][..]));
    assert_eq!(check(&starter, 8), []);
}

#[test]
fn a_label_that_is_almost_another_is_pointed_out() {
    for typed in ["Hours", "hours.", "ｈｏｕｒｓ"] {
        let found = findings(&format!("text,label\nq,hours\nr,{typed}\n"), 1);
        assert!(found[0].contains("is spelt almost like \"hours\""));
        let file = format!("id,question,answer\nhours,q,Nine\n{typed},r,\n");
        assert_refuses("a.csv", file, &["cell C3", "meant to be \"hours\"?"]);
    }
}

#[test]
fn a_finding_names_the_row_that_a_spreadsheet_shows() {
    assert_eq!(
        findings("question,answer\nq,\"one\ntwo\"\nq,b\n", 1),
        ["a.csv:4 (row 3): \"q\" has the answer \"b\" here, but \"one two\" at a.csv:2"]
    );
}
