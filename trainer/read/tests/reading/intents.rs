//! The files of chatbot services.

use crate::*;

#[test]
fn each_layout_gives_its_intents() {
    for (name, file, kind, expected) in [
        (
            "luis.json",
            r#"{"luis_schema_version": "7", "intents": [{"name": "a"}],
            "utterances": [{"text": "q", "intent": "a"}, {"text": "r", "intent": "None"}],
            "patterns": [{"pattern": "^[please] (book|get) {room_type:to}", "intent": "a"}]}"#,
            "a LUIS app",
            &["q > a", "r > DECLINE", "please book room type > a"][..],
        ),
        (
            "en-US.json",
            r#"{"interactionModel": {"languageModel": {"intents": [{"name": "AMAZON.StopIntent", "samples": []},
            {"name": "a", "samples": ["to {Rome|city}", "a {size} one"]}]}}}"#,
            "an Alexa skill",
            &["to Rome > a", "a size one > a"],
        ),
        (
            "snips.json",
            r#"{"entities": {}, "intents": {"a": {"utterances": [{"data": [{"text": "to "}, {"text": "Rome"}]}]}}}"#,
            "a Snips data set",
            &["to Rome > a"],
        ),
        (
            "snips.yaml",
            "---\ntype: entity\nname: city\nvalues: [Rome]\n---\nType: Intent\nname: a\nutterances:\n\
             - to [to:city](Rome) on [day]\n",
            "a Snips data set",
            &["to Rome on day > a"],
        ),
        (
            "corpus.json",
            r#"{"locale": "en", "data": [{"intent": "None", "utterances": ["r"], "answers": ["Sorry"]},
            {"intent": "a", "utterances": ["q"], "answers": [{"answer": "One", "opts": "x"}, "Plain"]}]}"#,
            "an nlp.js corpus",
            &["r > DECLINE", "q > a = Plain"],
        ),
        (
            "nlu.json",
            r#"{"rasa_nlu_data": {"common_examples": [{"text": "q", "intent": "a"}]}}"#,
            "Rasa's training data",
            &["q > a"],
        ),
        (
            "bot.yml",
            "conversations:\n- [q, 12.50, thanks]\n- - r\n  - 'No: never'\n",
            "a ChatterBot corpus",
            &["q > 12.50", "r > No: never"],
        ),
        (
            "faq.jsonld",
            r#"{"mainEntity": [{"name": "q", "acceptedAnswer": {"text": "a"}}]}"#,
            "schema.org's FAQPage",
            &["q > a"],
        ),
        (
            "app.lu",
            "> Made up\n# a\n- call {@who = {@first = Ann} Lee} (now)\n- [more](b.lu#a)\n@ list who =\n\
             - Ann :\n\t- Annie\n## None\n* r\n$size:big=\n- large\n# ? s\n```\nFree\n```\n",
            "a LUIS app",
            &["s > Free", "call Ann Lee (now) > a", "r > DECLINE"],
        ),
        (
            "nlu.md",
            "<!-- old -->\n## intent:a\n- to [Rome](city) <!-- x -->\n\n## synonym:Rome\n- Roma\n## Intent: b\n* r\n",
            "Rasa's training data",
            &["to Rome > a", "r > b"],
        ),
    ] {
        assert_reads_however_saved(name, file, expected);
        let summary = &read(name, file).summaries[0];
        assert!(
            summary.starts_with(&format!("took {name} for {kind}: ")),
            "{summary}"
        );
    }
}

#[test]
fn records_may_be_yaml_grouped_or_named_by_their_keys() {
    let plain = ["When? > At nine.", "Where? > Upstairs."];
    for (name, file) in [
        (
            "a.yml",
            "- question: When?\n  answer: At nine.\n- question: Where?\n  answer: >\n    Upstairs.\n",
        ),
        (
            "a.yml",
            "title: FAQ\nfaq:\n- {q: 'When?', a: At nine.}\n- {q: 'Where?', a: Upstairs.}\n",
        ),
        ("a.yml", "When?: At nine.\nWhere?: [Upstairs., Above.]\n"),
        (
            "a.yml",
            "- category: A\n  questions:\n  - {question: 'When?', answer: At nine.}\n  - {question: 'Where?', answer: Upstairs.}\n",
        ),
        (
            "a.json",
            r#"{"A": [{"Frage": "When?", "Antwort": "At nine."}], "B": [{"Frage": "Where?", "Antwort": "Upstairs."}]}"#,
        ),
        (
            "a.json",
            r#"{"A": {"When?": "At nine."}, "B": {"Where?": {"answer": "Upstairs."}}}"#,
        ),
    ] {
        assert_reads_however_saved(name, file, &plain);
    }
    let keyed = r#"{"hours": {"patterns": ["q"], "response": "Nine"}}"#;
    assert_reads("a.json", keyed, &["q > hours = Nine"]);
    let wrapped = r#"{"intents": [{"intent": "a", "examples": [{"text": "q"}]}]}"#;
    assert_reads("a.json", wrapped, &["q > a"]);
    assert_refuses(
        "a.yml",
        "- question: q\n  answer:\n",
        &["a.yml:1", "no answer"],
    );
    let lacking = "A:\n- {question: q, answer: a}\nB:\n- question: r\n";
    assert_refuses("a.yml", lacking, &["a.yml:4", "no answer"]);
    // Intents with their examples, or questions with their responses?
    assert_refuses(
        "a.json",
        r#"{"hours": ["q", "r"], "shop": ["s"], "cafe": ["t"]}"#,
        &["the records need"],
    );
    let folds = r#"{"train": [{"q": "q", "a": "a"}], "extra": [{"q": "r", "a": "a"}]}"#;
    assert_refuses("a.json", folds, &["several lists"]);
}

#[test]
fn the_first_response_is_taken_and_what_is_left_out_is_said() {
    let file = r#"{"intents": [{"tag": "a", "patterns": ["q", ""], "respuestas": ["Uno", "Dos"]},
        {"tag": "noanswer", "patterns": [""], "respuestas": ["Perdón"]},
        {"tag": "b", "patterns": ["r"], "respuestas": []}]}"#;
    let data = read("a.json", file);
    assert_eq!(pairs(&data), ["q > a = Uno", "r > b"]);
    assert_eq!(
        data.notes,
        [
            "a.json:2: left out an intent with no examples",
            "intents with no response answer with their name: \"b\"",
            "took the first of several responses for: \"a\""
        ]
    );
}

#[test]
fn alterations_are_synonyms() {
    let file = "$loo : qna-alterations =\n- toilet\n- rest room\n\n# ? q\n```\na\n```\n";
    let data = read("a.qna", file);
    assert_eq!(pairs(&data), ["q > a"]);
    assert_eq!(data.synonyms, [["loo", "toilet", "rest room"]]);
}

#[test]
fn rasas_markdown_has_responses_and_stories_beside_it() {
    let data = read_together(&[
        ("nlu.md", "## intent:faq/hours\n- q\n"),
        ("responses.md", "## hours\n* faq/hours\n  - Nine.\n"),
        ("stories.md", "## path\n* faq\n  - utter_hi\n"),
    ]);
    let data = data.unwrap();
    assert_eq!(pairs(&data), ["q > faq/hours = Nine."]);
    assert!(data.notes[0].starts_with("stories.md: left out"));
}

pub fn agent() -> Vec<u8> {
    let said = |text: &str| {
        format!(r#"[{{"data": [{{"text": "{text} "}}, {{"text": "now", "alias": "x"}}]}}]"#)
    };
    zipped(&[
        ("bot/agent.json", r#"{"language": "en"}"#),
        (
            "bot/intents/book.json",
            r#"{"name": "book", "responses": [{"affectedContexts": [{"name": "Booking", "lifespan": 2}], "messages": [
            {"platform": "slack", "speech": "Slack"}, {"lang": "fr", "speech": "Oui"},
            {"lang": "en", "speech": ["For $day.", "Other"]}, {"lang": "en", "speech": "Sure?"}]}]}"#,
        ),
        ("bot/intents/book_usersays_en.json", &said("book")),
        ("bot/intents/book_usersays_fr.json", &said("réserver")),
        (
            "bot/intents/fall.json",
            r#"{"name": "fall", "fallbackIntent": true}"#,
        ),
        ("bot/intents/fall_usersays_en.json", &said("sing")),
        (
            "bot/intents/lost.json",
            r#"{"name": "lost", "contexts": ["never"]}"#,
        ),
        ("bot/intents/lost_usersays_en.json", &said("no")),
        ("bot/intents/welcome.json", r#"{"name": "welcome"}"#),
        (
            "bot/intents/yes.json",
            r#"{"name": "yes", "contexts": ["booking"], "responses": [{"messages": [{"speech": "Done."}]}]}"#,
        ),
        ("bot/intents/yes_usersays_en.json", &said("yes")),
    ])
}

#[test]
fn a_dialogflow_context_makes_a_follow_up() {
    let data = read("a.zip", agent());
    assert_eq!(
        pairs(&data),
        ["book now > book = For $day.\n\nSure?", "sing now > DECLINE"]
    );
    let [follow_up] = &data.script.follow_ups[..] else {
        panic!()
    };
    assert_eq!(
        (&*follow_up.question.text, &*follow_up.after[0]),
        ("yes now", "book")
    );
    assert_eq!(data.script.text("yes", "en"), Some("Done."));
    let notes = data.notes.join("\n");
    for part in [
        "languages \"fr\"",
        "no examples: \"welcome\"",
        "leads to: \"lost\"",
        "a placeholder",
    ] {
        assert!(notes.contains(part), "{notes}");
    }
    assert_refuses(
        "a.zip",
        zipped(&[("a.csv", "")]),
        &["no agent.json", "Unpack it"],
    );
}
