//! Version 1 of the text rules is part of the format, so these expectations may never change.

use hcnn::text::{FeatureKind, FeatureStream, Features, Rules, Token, Tokeniser, word_hash};
use unicode_normalization::UnicodeNormalization;

fn describe(token: Token<'_>) -> String {
    match token {
        Token::Word(word, ..) => word.iter().collect(),
        Token::SentenceEnd(_) => "|".into(),
    }
}

fn tokens(text: impl AsRef<[u8]>) -> String {
    let mut tokens = Vec::new();
    Rules::V1.tokenise(text.as_ref(), &mut |token| tokens.push(describe(token)));
    tokens.join(" ")
}

/// What each word was typed as, and all that comes before each sentence's end.
fn typed(text: &[u8]) -> Vec<&str> {
    let mut typed = Vec::new();
    Rules::V1.tokenise(text, &mut |token| {
        let bytes = match token {
            Token::Word(_, span, _) => &text[span.range()],
            Token::SentenceEnd(offset) => &text[..offset],
        };
        typed.push(str::from_utf8(bytes).unwrap());
    });
    typed
}

#[test]
fn tokens_say_where_they_were_typed() {
    for (text, expected) in [
        ("  the CAFÉ’s 3.50", &["the", "CAFÉ", "s", "3", "50"][..]),
        ("“Go!”  now", &["Go", "“Go!” ", "now"]),
        ("几wifi点。x", &["几", "wifi", "点", "几wifi点。", "x"]),
        (
            "\u{FEFF}mu\u{AD}se\u{301} 👍🏽a",
            &["mu\u{AD}se\u{301}", "👍🏽", "a"],
        ),
        ("ที่ไ", &["ที่", "ไ"]),
        (
            "abcdefghijklmnopqrstuvwxyz",
            &["abcdefghijklmnopqrstuvwx", "yz"],
        ),
        (
            "abcdefghijklmnopqrstuvwﬁz",
            &["abcdefghijklmnopqrstuvwﬁ", "ﬁz"],
        ),
    ] {
        assert_eq!(typed(text.as_bytes()), expected);
    }
    assert_eq!(
        typed(b"\xE9cole a\xFFb\xE2\x82\xC3\xA9t\xC3"),
        ["cole", "a", "b", "ét"]
    );
}

#[test]
fn folds_case_accents_width_and_punctuation() {
    for (text, expected) in [
        ("What’s the CAFÉ’s Wi‑Fi?", "what s the cafe s wi fi"),
        (
            "Größe, GRÖSSE; Łódź Œuvre ﬁn",
            "grosse grosse lodz oeuvre fin",
        ),
        ("İSTANBUL ıslak Tiếng Việt", "istanbul islak tieng viet"),
        ("ΟΔΌΣ οδός Ёлка", "οδοσ οδοσ елка"),
        ("ＷｉＦｉ１２ ٣ mu\u{AD}seum\u{A0}x", "wifi12 3 museum x"),
        ("£5 or 10% for C++ 👍🏽", "£ 5 or 10 % for c + + 👍"),
    ] {
        assert_eq!(tokens(text), expected);
    }
}

#[test]
fn scripts_without_spaces_give_a_word_a_character() {
    assert_eq!(tokens("几点开门？wifi密码。"), "几 点 开 门 | wifi 密 码 |");
    assert_eq!(tokens("ｶﾞｲﾄﾞ"), tokens("ガイド"));
    assert_eq!(tokens("ที่ไหน"), "ที่ ไ ห น");
}

#[test]
fn a_stop_ends_a_sentence_only_before_space_and_not_after_an_initial() {
    assert_eq!(
        tokens("J. M. Ward met Dr. No. He paid 3.50, etc., and said “go!” Why? Fine"),
        "j m ward met dr no | he paid 3 50 etc and said go | why | fine"
    );
}

#[test]
fn every_letter_reads_like_its_decomposed_and_case_folded_forms() {
    let scripts = [
        '\u{C0}'..='\u{24F}',
        '\u{388}'..='\u{556}',
        '\u{620}'..='\u{E7F}',
    ]
    .into_iter()
    .chain([
        '\u{1E00}'..='\u{1F7F}',
        '\u{3041}'..='\u{30FF}',
        '\u{AC00}'..='\u{D7A3}',
    ]);
    for letter in scripts
        .flatten()
        .filter(|c| c.is_alphabetic() && *c != 'ŉ' && *c != 'ẚ')
    {
        let text = letter.to_string();
        assert_eq!(
            tokens(&text),
            tokens(text.nfd().collect::<String>()),
            "{letter:?} decomposed"
        );
        assert_eq!(
            tokens(&text),
            tokens(caseless::default_case_fold_str(&text)),
            "{letter:?}"
        );
    }
}

#[test]
fn invalid_utf8_separates_words_and_long_words_are_cut() {
    assert_eq!(tokens(b"a\xFFb\xC3"), "a b");
    assert_eq!(tokens("x".repeat(30)), format!("{} xxxxxx", "x".repeat(24)));
}

#[test]
fn invalid_utf8_costs_no_character_after_it() {
    assert_eq!(
        tokens(b"\xE9cole caf\xC3toilet \xE2\x82\xC3\xA9t"),
        "cole caf toilet et"
    );
    let mut random = fastrand::Rng::with_seed(3);
    let alphabet = b"a. \x80\x9F\xA9\xC0\xC3\xE0\xE8\xED\xF0\xF4\xFF";
    for _ in 0..5000 {
        let text: Vec<u8> = (0..8)
            .map(|_| alphabet[random.usize(..alphabet.len())])
            .collect();
        assert_eq!(
            tokens(&text),
            tokens(&*String::from_utf8_lossy(&text)),
            "{text:x?}"
        );
    }
}

#[test]
fn any_split_gives_the_same_tokens_in_the_same_places() {
    let mut random = fastrand::Rng::with_seed(7);
    let alphabet = "ab É.  ?”が한语\u{301}👍".as_bytes();
    for _ in 0..500 {
        let mut text = Vec::new();
        while text.len() < 60 {
            let start = random.usize(..alphabet.len());
            text.extend(alphabet[start..].iter().take(random.usize(1..8)));
        }
        let (mut tokeniser, mut found) = (Tokeniser::new(Rules::V1), Vec::new());
        for piece in text.chunks(random.usize(1..9)) {
            tokeniser.push(piece, &mut |token| found.push(format!("{token:?}")));
        }
        tokeniser.finish(&mut |token| found.push(format!("{token:?}")));
        let mut whole = Vec::new();
        Rules::V1.tokenise(&text, &mut |token| whole.push(format!("{token:?}")));
        assert_eq!(found, whole);
    }
}

#[test]
fn a_word_gives_itself_a_pair_and_its_grams() {
    let count = |word: &[char], wanted| {
        let mut stream = FeatureStream::new(
            Features {
                pairs: true,
                gram_lengths: 0b11000,
            },
            Rules::V1,
        );
        let mut count = 0;
        stream.token(Token::Word(word, Default::default(), 0), |kind, _| {
            count += usize::from(kind == wanted)
        });
        count
    };
    let kinds = [FeatureKind::Word, FeatureKind::Pair, FeatureKind::Gram];
    // <ca cat at> <cat cat>
    assert_eq!(kinds.map(|kind| count(&['c', 'a', 't'], kind)), [1, 1, 5]);
    assert_eq!(kinds.map(|kind| count(&['a'], kind)), [1, 1, 0]);
}

#[test]
fn the_hash_is_fixed() {
    assert_eq!(word_hash(&['o', 'p', 'e', 'n']), 0xACED_42BC);
}

/// The digest was taken before there was a version 2.
#[test]
fn every_character_keeps_its_features_and_places() {
    let mut digest = 0u32;
    let mut add = |value: u32| digest = (digest ^ value).wrapping_mul(0x0100_0193).rotate_left(5);
    for c in '\0'..='\u{1FFFF}' {
        let mut stream = FeatureStream::new(
            Features {
                pairs: true,
                gram_lengths: 0b11000,
            },
            Rules::V1,
        );
        let text = format!("{c}a{c}{c}1. {c} don't.{c} -5");
        Rules::V1.tokenise(text.as_bytes(), &mut |token| {
            match token {
                Token::Word(_, span, marks) => {
                    assert_eq!(marks, 0);
                    add(span.start as u32);
                    add(span.end as u32);
                }
                Token::SentenceEnd(offset) => add(offset as u32),
            }
            stream.token(token, |kind, hash| {
                add(kind as u32);
                add(hash);
            });
        });
    }
    assert_eq!(digest, 0xA0AE_8F91);
}
