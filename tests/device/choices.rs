//! Choices on the console and in the line mode.

use hcnn::format::Header;

use crate::console::session;

const STORED: &[u8] = include_bytes!("../../trainer/tests/stored/index.hcnn");
/// Offers any three guesses. Only the second answer and the fourth have a question of their own.
const CHOICES: &[u8] = b"CHOI\0\x29\0\0\0\0\0\0\0\0\x06Maybe:\x08\"W\nC\"\x1b?A\
    \x10\0\0\0\0\x07\0\0\0\x07\0\0\0\x08\0\0\0";

fn screen(keys: &str) -> String {
    let mut sections = [&STORED[Header::SIZE..], CHOICES].concat();
    // The threshold follows the tag, the mark and the length. No scorer reaches one.
    let threshold = 6 + sections.windows(4).position(|tag| tag == b"CALB").unwrap();
    sections[threshold..][..4].copy_from_slice(&1.0_f32.to_le_bytes());
    let blob = [
        &Header::for_sections(2, &sections).to_bytes()[..],
        &sections,
    ]
    .concat();
    session(&blob, 64, keys.as_bytes()).0
}

#[test]
fn choices_are_numbered_a_line_each_and_the_next_line_alone_picks_one() {
    let offer = "> where is the\r\nMaybe:\r\n  1. \"W C\"?\r\n  2. cafe\r\n  3. opening_hours\r\n\
        Type a number, or ask again.\r\n> ";
    let after = |keys: &str| {
        let screen = screen(&format!("where is the\r{keys}"));
        screen.split_once(offer).expect(&screen).1.to_owned()
    };
    let picked = after("the first one\r2\r");
    assert!(
        picked.starts_with("the first one\r\nQ: \"W C\"?\r\nThere are toilets"),
        "{picked}"
    );
    assert!(
        picked.ends_with("> 2\r\nSorry, I don't know.\r\n> "),
        "{picked}"
    );
    assert_eq!(after("4\r"), "4\r\nSorry, I don't know.\r\n> ");
}

#[test]
fn the_line_mode_always_has_a_row_and_choices() {
    let offer = screen("\x01Qwhere is the\n");
    assert!(
        offer.contains(r#"{"answer":null,"text":"Maybe:","#),
        "{offer}"
    );
    let ending = concat!(
        r#"],"row":null,"language":"en","understood":null,"open":null,"choices":["#,
        r#"{"answer":"toilets","row":null,"question":"\"W\u000aC\"\u001b?"},"#,
        r#"{"answer":"cafe","row":null,"question":"cafe"},"#,
        r#"{"answer":"opening_hours","row":null,"question":"opening_hours"}]}"#,
    );
    assert!(offer.trim_end().ends_with(ending), "{offer}");
    assert!(
        screen("\x01Qzzz\n")
            .ends_with("\"language\":\"en\",\"understood\":null,\"open\":null,\"choices\":[]}\r\n")
    );
}
