//! What a log keeps of a question.

use hcnn::log::{MAX_LENGTH, Masked};

fn kept(question: impl AsRef<[u8]>) -> String {
    Masked(question.as_ref()).to_string()
}

#[test]
fn long_numbers_and_addresses_are_masked_however_they_are_written() {
    for (question, expected) in [
        ("student s1234567?", "student s[number]?"),
        ("call +44 (0)20 7946-0958 now", "call +[number] now"),
        ("born 1/2/1990, 06.12.34.56.78", "born [number]"),
        ("4111\u{a0}1111\u{2011}1111", "[number]"),
        ("رقمي ٠٥٠١٢٣٤٥٦٧", "رقمي [number]"),
        ("नंबर ९८७६५ ४३२१०", "नंबर [number]"),
        ("電話０９０－１２３４です", "電話[number]です"),
        ("mail:<Jo.O'Neil+x@example.co.uk>.", "mail:<[email]>."),
        ("to zoé@example.fr. Thanks", "to [email]. Thanks"),
        (
            "123456@example.org or @jo or jo@",
            "[email] or [email] or [email]",
        ),
        ("邮箱是li＠example.cn吗", "邮箱是[email]吗"),
    ] {
        assert_eq!(kept(question), expected);
    }
}

#[test]
fn rooms_times_and_prices_stay() {
    for question in [
        "room 1204",
        "open 9:00-17:00?",
        "meet @ 5",
        "£12.50 in 2026",
        "...",
    ] {
        assert_eq!(kept(question), question);
    }
}

#[test]
fn it_is_one_bounded_line_and_the_cut_uncovers_nothing() {
    assert_eq!(kept(b" a\r\n\x1b\xFF b\xC3"), "a b");
    assert_eq!(kept("é".repeat(5000)), "é".repeat(MAX_LENGTH / 2));
    for length in MAX_LENGTH - 20..MAX_LENGTH {
        let cut = kept("x".repeat(length) + " 1234567890 someone@example.org");
        assert!(
            cut.len() <= MAX_LENGTH && !cut.contains(['1', 's']),
            "{cut}"
        );
    }
}
