//! A Dialogflow agent, which is several files in one.

use crate::files::zipped;
use crate::*;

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
    let other = zipped(&[("a.csv", "")]);
    assert_refuses("a.zip", other, &["no agent.json", "Unpack it"]);
}
