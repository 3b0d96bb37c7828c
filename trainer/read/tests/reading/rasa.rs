use crate::*;

pub const NLU: &str = r#"version: "3.1"
nlu:
- intent: faq/hours
  examples: |
    - open on [Monday](day)?

    - [café]{"entity": "place"} or [shop][{"entity": "a"}, {"entity": "b"}] [sic] (today)
- synonym: café
  examples: |
    - cafe
- intent: no
  examples:
  - text: |
      nope
    metadata: {sentiment: bad}
"#;

const RESPONSES: &str = r#"responses:
  utter_faq/hours:
  - text: "Nine
    to five."
  - text: Another variation.
  utter_unused:
  - text: Hello
"#;

#[test]
fn examples_lose_their_entity_markup() {
    let data = read("nlu.yml", NLU);
    assert_eq!(
        pairs(&data),
        [
            "open on Monday? > faq/hours",
            "café or shop [sic] (today) > faq/hours",
            "nope > no"
        ]
    );
    assert_eq!(lines(&data), [5, 7, 13]);
}

#[test]
fn responses_come_from_any_file_and_may_be_under_indented() {
    let files = [
        ("domain.yml", RESPONSES),
        ("nlu.yml", NLU),
        ("rules.yml", "rules: []"),
    ];
    let data = read_together(&files).unwrap();
    assert_eq!(
        pairs(&data)[0],
        "open on Monday? > faq/hours = Nine to five."
    );
    assert_eq!(data.answers.len(), 2);
    assert!(data.notes[0].contains("rules.yml: left out"));
    assert!(data.notes[1].ends_with("answer with their name: \"no\""));
    assert_refuses("domain.yml", RESPONSES, &["need their nlu files"]);
}

#[test]
fn the_plainest_variation_is_the_answer() {
    let file = "nlu:\n- {intent: empty, examples: }\n- {intent: a, examples: [q]}\n- {intent: b, examples: [r]}\nresponses:\n  \
        utter_a:\n  - {text: Slack, channel: slack}\n  - {text: Member, condition: [x]}\n  - text: Hi {name}\n  - text: Hi\n  \
        utter_b:\n  - {text: 'Bye {name}', channel: slack}\n  utter_unused:\n  - text: '{x}'\n";
    let data = read("a.yml", file);
    assert_eq!(pairs(&data), ["q > a = Hi", "r > b = Bye {name}"]);
    let [empty, channel, placeholder] = &data.notes[..] else {
        panic!("{:?}", data.notes)
    };
    assert_eq!(empty, "a.yml:2: left out an intent with no examples");
    assert!(channel.contains("one channel") && channel.ends_with(": \"b\""));
    assert!(placeholder.contains("a placeholder") && placeholder.ends_with(": \"b\""));
}

#[test]
fn faults_are_named_by_line() {
    assert_refuses(
        "a.yml",
        "nlu:\n- intent: a\n  examples: |\n    - q\n    r",
        &["a.yml:5", "own line"],
    );
    assert_refuses("a.yml", "nlu:\n- intnet: a\n", &["a.yml:2", "intent: name"]);
    assert_refuses(
        "a.yml",
        "nlu:\n\t- intent: a\n",
        &["a.yml:2", "not valid YAML"],
    );
    assert_refuses("a.yml", "faq: []\n", &["a.yml:1", "a question column"]);
    assert_refuses("a.yml", "[!a,]", &["a.yml:1", "expected"]);
    assert_refuses("a.yml", "nlu: *a", &["a.yml:1", "not valid YAML"]);
    assert_refuses("a.yml", "nlu: &a [*a]", &["a.yml:1", "what holds it"]);
    assert_refuses(
        "a.yml",
        "nlu:\n- intent: a\n  examples: |\n\n\n    r",
        &["a.yml:6", "own line"],
    );
}
