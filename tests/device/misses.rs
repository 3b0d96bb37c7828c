//! The questions that the kiosk could not answer.

use serde_json::{Value, json};

use crate::console::session;
use crate::mock_flash::WORKSPACE_WORDS;
use crate::models::VERSIONS;

/// The replies to `requests`, each of which gets its SOH and its line end.
fn replies(requests: &[&str]) -> Vec<Value> {
    let keys: String = requests.iter().map(|own| format!("\x01{own}\n")).collect();
    let (screen, _) = session(&VERSIONS[0], WORKSPACE_WORDS, keys.as_bytes());
    let lines = screen.lines().filter(|line| line.starts_with('{'));
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn nothing_is_kept_until_it_is_turned_on_and_the_console_then_says_so() {
    let kept = |requests: &[&str]| replies(requests).pop().unwrap()["next"].clone();
    assert_eq!(kept(&["Qzzz", "K"]), 0);
    assert_eq!(kept(&["K1", "Qzzz", "K0", "Qzzz", "K"]), 1);
    // An answer, a blank, a measured question and the first piece of a long one are no misses.
    assert_eq!(
        kept(&[
            "K1",
            "Qwhere is the cafe",
            "C",
            "Mzzz",
            "Qzzz",
            "+ cafe",
            "K"
        ]),
        0
    );
    let says = |keys: &str| {
        session(&VERSIONS[0], WORKSPACE_WORDS, keys.as_bytes())
            .0
            .contains("are saved")
    };
    assert!(!says("zzz\r\r") && says("\x01K1\nzzz\r") && says("\x01K1\n\r"));
}

#[test]
fn the_oldest_make_room_and_erasing_spares_what_came_since() {
    let questions: Vec<_> = (0..400).map(|number| format!("Qzzz {number}")).collect();
    let mut requests = vec!["K1"];
    requests.extend(questions.iter().map(String::as_str));
    requests.extend(["K", "R0", "R400", "Rx", "E399", "R399", "E9999"]);
    let [full, old, new, bad, erased, last, empty] = &replies(&requests)[401..] else {
        panic!("a request got no reply");
    };
    assert!(
        (250..320).contains(&full["first"].as_u64().unwrap()),
        "{full}"
    );
    assert_eq!(
        [old, new],
        [
            &json!({"number": 0, "miss": null}),
            &json!({"number": 400, "miss": null})
        ]
    );
    assert_eq!(bad["error"], "bad number");
    assert_eq!(erased, &json!({"keeping": true, "first": 399, "next": 400}));
    assert_eq!(last["miss"]["question"], "zzz 399");
    assert_eq!(empty["first"], 400);
}
