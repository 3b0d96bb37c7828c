//! The kiosk library, on the host.

use std::cell::RefCell;
use std::convert::Infallible;

use embedded_io::{ErrorKind, ErrorType, Read, Write};
use kiosk::{Board, OneSlot};

use crate::mock_flash::WORKSPACE_WORDS;
use crate::models::{STARTER, VERSIONS, export};

/// Reads as an overrun.
const OVERRUN: u8 = 0xFE;
const GREETING: &str = "Ask me a question. (3 answers, version old)\r\n> ";

struct Terminal<'a> {
    keys: &'a [u8],
    screen: Vec<u8>,
}

impl ErrorType for Terminal<'_> {
    type Error = ErrorKind;
}

impl Read for Terminal<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let length: Result<_, Infallible> = self.keys.read(&mut buffer[..1]);
        match length {
            Ok(1) if buffer[0] == OVERRUN => Err(ErrorKind::Other),
            Ok(length) => Ok(length),
        }
    }
}

impl Write for Terminal<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.screen.extend(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        Ok(())
    }
}

#[derive(Default)]
struct Labels(Vec<String>);

impl Board for Labels {
    fn is_in_maintenance(&mut self) -> bool {
        true
    }

    fn log_flash(&mut self) -> Option<&'static dyn kiosk::LogFlash> {
        Some(Box::leak(Box::new(RefCell::new([0; 16 * 1024]))))
    }

    fn answered(&mut self, label: &str) {
        self.0.push(label.into());
    }
}

pub fn session(blob: &[u8], words: usize, keys: &[u8]) -> (String, Vec<String>) {
    let mut labels = Labels::default();
    (shown_on(&mut labels, blob, words, keys), labels.0)
}

pub fn shown_on(board: &mut impl Board, blob: &[u8], words: usize, keys: &[u8]) -> String {
    let mut terminal = Terminal {
        keys,
        screen: Vec::new(),
    };
    kiosk::run(
        &mut terminal,
        &mut OneSlot(blob),
        &mut vec![0; words],
        board,
    );
    String::from_utf8_lossy(&terminal.screen).into()
}

/// What follows the greeting.
fn screen(keys: impl AsRef<[u8]>) -> String {
    let (screen, _) = session(&VERSIONS[0], WORKSPACE_WORDS, keys.as_ref());
    screen.strip_prefix(GREETING).unwrap().into()
}

fn labels(keys: impl AsRef<[u8]>) -> Vec<String> {
    session(&VERSIONS[0], WORKSPACE_WORDS, keys.as_ref()).1
}

#[test]
fn every_line_ending_gives_one_answer() {
    for ending in ["\r", "\n", "\r\n"] {
        let keys = format!("when do you open{ending}");
        assert_eq!(
            screen(&keys),
            "when do you open\r\nQ: when do you open\r\nAt \"nine\".\r\nDaily.\r\n> "
        );
        assert_eq!(labels(&keys), ["opening_hours"]);
    }
    assert_eq!(screen("\r"), format!("\r\n{GREETING}"));
}

#[test]
fn editing_keys_change_the_question() {
    assert_eq!(screen("\x7fé\x08\x08\x1b[1;5A\x1bOP"), "é\x08 \x08");
    let erased = "\x7f".repeat("when do you öpen".chars().count());
    assert_eq!(
        labels(format!("when do you öpen{erased}i want coffee\r")),
        ["cafe"]
    );
    assert_eq!(labels("when do you open\x15i want coffee\r"), ["cafe"]);
}

#[test]
fn a_line_longer_than_the_buffer_keeps_its_start() {
    let padding = " ".repeat(5000);
    assert_eq!(
        labels(format!("i want coffee{padding}{}\r", "\x7f".repeat(9000))),
        ["cafe"]
    );
}

#[test]
fn a_doubtful_question_offers_choices_that_a_number_picks() {
    let offer = screen("cafe shop\r");
    assert!(offer.contains("Did you mean:\r\n  1. "), "{offer}");
    assert!(offer.contains(". where is the cafe\r\n") && offer.contains(". where is the shop\r\n"));
    let second = &labels("cafe shop\r2\r")[0];
    assert!(offer.contains(&format!("2. where is the {second}")));
}

#[test]
fn unknown_words_are_declined_in_text_that_cannot_command_the_terminal() {
    assert_eq!(screen("zzz\r"), "zzz\r\n[2JPardon?\r\n> ");
    assert!(screen("\x01Qzzz\n").contains(r#"{"answer":null,"text":"\u001b[2JPardon?""#));
}

#[test]
fn unknown_words_get_no_choices_even_at_threshold_zero() {
    let blob = std::fs::read(export(&STARTER, "--threshold 0", "eager.hcnn")).unwrap();
    let (screen, _) = session(&blob, 1024, b"zzz\r");
    assert!(
        screen.ends_with("zzz\r\nSorry, I don't know.\r\n> "),
        "{screen}"
    );
}

#[test]
fn the_line_mode_replies_with_one_line_and_no_echo() {
    let size = VERSIONS[0].len();
    let info =
        format!("\r\n{{\"content_version\":\"old\",\"answers\":3,\"size_bytes\":{size}}}\r\n");
    assert_eq!(screen("\x01I\r\n"), info);
    assert_eq!(screen("\x01Qabandoned\x01I\n"), info);
    assert_eq!(
        screen("\x01Zx\n\x01\n"),
        format!("\r\n{}", "{\"error\":\"unknown request\"}\r\n".repeat(2))
    );

    let whole = screen("\x01Qwhen do you open\n");
    let reply: serde_json::Value = serde_json::from_str(&whole).unwrap();
    assert_eq!(reply["text"], "At \"nine\".\nDaily.");
    assert!(screen("\x01Qwhen do yo\n\x01+u open\n").ends_with(&whole));
    assert!(screen("i want coffee\x01Qwhen do you open\n").ends_with(&whole));
    assert_eq!(labels("\x01Qwhen do you open\ni want coffee\r"), ["cafe"]);
}

#[test]
fn lost_input_is_reported_rather_than_answered() {
    assert!(screen(b"\x01Qi want\xFE coffee\n").contains("input was lost"));
    assert_eq!(
        labels(b"i want\xFE coffee\rwhen do you open\r"),
        ["opening_hours"]
    );
}

#[test]
fn without_a_usable_model_every_line_gets_the_cause() {
    for (blob, words, cause) in [
        (&[0xFF; 64][..], 1, "erased"),
        (&VERSIONS[0], 1, "words needed"),
    ] {
        let (screen, _) = session(blob, words, b"hello\r\x01Qhello\n");
        assert_eq!(screen.matches(cause).count(), 3, "{screen}");
    }
}
