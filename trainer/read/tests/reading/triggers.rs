//! The `always` and `kind` columns.

use hcnn_read::Silent;
use hcnn_read::read::{Dataset, Split, Trigger};

use crate::{assert_refuses, read, read_together};

/// Each trigger as `line: phrase > label`.
fn triggers(data: &Dataset) -> Vec<String> {
    let shown = |trigger: &Trigger| {
        let label = trigger.answer.map_or("DECLINE", |i| &data.answers[i].label);
        format!("{}: {} > {label}", trigger.place.line, trigger.phrase)
    };
    data.triggers.iter().map(shown).collect()
}

#[test]
fn any_row_may_carry_phrases() {
    let file = "id,question,answer,Always\nhelp,Help?,Call.,\nhelp,Emergency?,,\"fire, smoke; chest  pain;\"\n(decline),Dose?,,dosage\n";
    let data = read("a.csv", file);
    assert_eq!(
        triggers(&data),
        [
            "3: fire, smoke > help",
            "3: chest pain > help",
            "4: dosage > DECLINE"
        ]
    );
    assert!(data.notes.is_empty(), "{:?}", data.notes);

    let file = r#"{"question": ["a", "b"], "answer": "x", "always": ["c", "d; e"]}"#;
    assert_eq!(
        triggers(&read("a.json", file)),
        ["1: c > x", "1: d > x", "1: e > x"]
    );
    assert_refuses(
        "a.csv",
        "question,answer,always\na,b,\n,,fire\n",
        &["a.csv:3", "no question"],
    );
}

#[test]
fn phrases_follow_their_answers_through_joins_and_filters() {
    let mut data = read_together(&[
        (
            "a.csv",
            "question,answer,always\na,Call.,fire\nb,Left.,loo\n",
        ),
        (
            "b.csv",
            "label,question,answer,always\nno,c,(decline),joke\nhelp,d,Call.,smoke\n",
        ),
    ])
    .unwrap();
    let own = [
        "2: fire > help",
        "3: loo > Left.",
        "2: joke > DECLINE",
        "3: smoke > help",
    ];
    assert_eq!(triggers(&data), own);

    let other = read(
        "c.csv",
        "question,answer,always\ne,Up.,lift\nf,Call.,flames\n",
    );
    data.append(other, Split::Train, &Silent);
    assert_eq!(triggers(&data)[4..], ["2: lift > Up.", "3: flames > help"]);

    let file = "question,answer,category,always\na,x,one,p\nb,y,two,q\n";
    assert_eq!(triggers(&read("a.csv --category two", file)), ["3: q > y"]);
}

#[test]
fn a_question_keeps_its_kind() {
    let data = read(
        "a.csv",
        "question,answer,kind\na,(decline), Near\nb,(decline),far\nc,x,typo\nd,x,\n",
    );
    let kinds: Vec<_> = data.questions.iter().map(|q| q.kind.as_deref()).collect();
    assert_eq!(kinds, [Some("near"), Some("far"), Some("typo"), None]);
    assert!(data.notes.is_empty(), "{:?}", data.notes);
}
