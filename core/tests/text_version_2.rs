//! Version 2 of the text rules, point by point.

use std::collections::BTreeSet;

use hcnn::text::{
    FeatureKind, FeatureStream, Features, Phrasing, Rules, Token, Tokeniser, is_negation, is_number,
};
use unicode_normalization::UnicodeNormalization;

/// Each word with its marks, and `|` for a sentence's end.
fn marked(text: &str) -> Vec<(String, u32)> {
    let mut tokens = Vec::new();
    Rules::V2.tokenise(text.as_bytes(), &mut |token| {
        tokens.push(match token {
            Token::Word(word, _, marks) => (word.iter().collect(), marks),
            Token::SentenceEnd(_) => ("|".into(), 0),
        });
    });
    tokens
}

fn words(text: &str) -> String {
    Vec::from_iter(marked(text).into_iter().map(|(word, _)| word)).join(" ")
}

fn features(text: &str, kinds: &[FeatureKind]) -> BTreeSet<u32> {
    let wanted = Features {
        pairs: true,
        gram_lengths: 0b11000,
    };
    let (mut stream, mut found) = (FeatureStream::new(wanted, Rules::V2), BTreeSet::new());
    Rules::V2.tokenise(text.as_bytes(), &mut |token| {
        stream.token(token, |kind, hash| {
            found.extend(kinds.contains(&kind).then_some(hash))
        });
    });
    found
}

fn phrasing(text: &str) -> u32 {
    Phrasing::of(text.as_bytes())
}

fn assert_words(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(words(text), *expected, "{text}");
    }
}

/// The forms in each group, which `|` separates, give the same words with the same marks.
fn assert_alike(groups: &[&str]) {
    for group in groups {
        let forms: Vec<_> = group.split('|').map(marked).collect();
        assert!(forms.iter().all(|form| *form == forms[0]), "{forms:?}");
    }
}

#[test]
fn a_pair_has_the_hash_of_its_words_joined() {
    let joins = |split, joined| {
        features(joined, &[FeatureKind::Word]).is_subset(&features(split, &[FeatureKind::Pair]))
    };
    for (split, joined) in [
        ("Wi-Fi", "wifi"),
        ("wi fi", "WiFi"),
        ("check‑out", "checkout"),
        ("check out", "checkout"),
        ("e-mail", "email"),
        ("what’s", "whats"),
        ("no-show", "noshow"),
        ("blue tooth", "bluetooth"),
        ("co-exist", "coexist"),
        ("Büro-Tür", "Buerotuer"),
        ("주차 요금", "주차요금"),
        ("می خواهم", "می\u{200C}خواهم"),
    ] {
        assert!(joins(split, joined), "{split}");
    }
    assert!(!joins("1 2", "12") && !joins("1-2", "12") && !joins("wi. Fi", "wifi"));
    assert_alike(&["E12|E-12|E 12|e–12", "9am|9 AM", "COVID19|covid-19"]);
    let all = [FeatureKind::Word, FeatureKind::Pair, FeatureKind::Gram];
    assert!(features("12", &all).is_disjoint(&features("120", &all)));
}

#[test]
fn spelling_variants_fold() {
    assert_alike(&[
        "المكتبة|المكتبه",
        "المستشفى|المستشفي",
        "الأسعار|الاسعار|الأَسْعَار|الأسـعار|ٱلإسعار",
        "مؤتمر|موتمر",
        "رئيس|رییس",
        "کتابی|كتابي",
        "خانۀ|خانه|خانہ",
        "कहाँ|कहां",
        "डॉक्टर|डाक्टर",
        "ज़रूर|जरूर",
        "12|١٢|۱۲|१२|১২|๑๒|၁၂|១២|１２",
        "1.5|١٫٥",
        "トイレ|といれ|ﾄｲﾚ",
        "ガイド|がいど",
        "Öffnungszeiten|Oeffnungszeiten|OEFFNUNGSZEITEN",
        "geöffnet|geoeffnet",
        "Häuser|Haeuser",
        "für|fuer",
        "Menü|Menue",
        "europäisch|europaeisch",
        "Süd|Sued",
        "süß|suess",
        "Größe|Groesse",
        "Bürotür|Buerotür",
        "Straße|Strasse",
        "İSTANBUL|istanbul|ISTANBUL|ıstanbul",
        "KAPI|kapı",
        "ёлка|елка",
    ]);
    let unchanged =
        "does toe shoes due blue value issued poet guest question queue coeur jouer neue";
    assert_eq!(words(unchanged), unchanged);
}

#[test]
fn marks_tell_words_apart_and_may_be_left_out() {
    for group in [
        "dua dưa dừa dứa dựa dửa dữa đua đùa",
        "har hår här",
        "cote côte côté coté",
        "мои мой",
        "sık şık",
        "laska łaska łąska",
        "1.5 1,5",
    ] {
        let forms: Vec<&str> = group.split(' ').collect();
        let distinct = |kinds| BTreeSet::from_iter(forms.iter().map(|form| features(form, kinds)));
        assert_eq!(distinct(&[FeatureKind::Word]).len(), 1, "{group}");
        assert_eq!(
            distinct(&[FeatureKind::Marked]).len(),
            forms.len(),
            "{group}"
        );
        assert!(features(forms[0], &[FeatureKind::Marked]).is_empty());
    }
    assert_alike(&["ệ|e\u{323}\u{302}|e\u{302}\u{323}|ê\u{323}", "ș|ş"]);
}

#[test]
fn every_letter_has_the_marks_of_its_decomposed_and_case_folded_forms() {
    let scripts = [
        '\u{C0}'..='\u{24F}',
        '\u{388}'..='\u{556}',
        '\u{620}'..='\u{E7F}',
        '\u{1E00}'..='\u{1F7F}',
        '\u{3041}'..='\u{30FF}',
        '\u{AC00}'..='\u{AD00}',
    ];
    let letters = scripts
        .into_iter()
        .flatten()
        .filter(|c| c.is_alphabetic() && !"ŉẚ".contains(*c));
    for letter in letters.chain("≠≮≯".chars()) {
        let text = format!("x{letter}n");
        let folded = caseless::default_case_fold_str(&text);
        assert_eq!(
            marked(&text),
            marked(&String::from_iter(text.nfd())),
            "{letter} decomposed"
        );
        assert_eq!(marked(&text), marked(&folded), "{letter}");
    }
}

#[test]
fn signs_are_words_or_parts_of_numbers() {
    assert_words(&[
        ("at -5, −5 or (-0.5)", "at -5 -5 or -0.5"),
        ("x=-5 温度-5 temp:-5", "x = -5 温 度 -5 temp -5"),
        ("E-12 1-5 1 - 5 10%-20%", "e 12 1 5 1 5 10 % 20 %"),
        ("1.5 .5 No.5 1, 5 so...5", "1.5 .5 no 5 1 5 so 5"),
        ("age<18 > = *", "age < 18 > = *"),
        ("A- or AB-? A+ O-", "a - or ab - | a + o -"),
        ("A-Z pre- and e- mail", "a z pre and e mail"),
        ("thanks :) :-( ;) (see: a)", "thanks ) ( ) see a"),
        ("?", "?"),
        (" ??? ", "?"),
        ("؟", "?"),
        ("？", "?"),
        ("? why?", "why"),
        (" \t\n", ""),
    ]);
}

#[test]
fn english_negations_are_one_word() {
    assert_alike(&[
        "I don't|I dont|I do not|I DON’T|I don`t|I do never|I donot",
        "can't|cant|cannot|can not",
        "won't go|wont go|will not go",
        "isn’t it|isnt it|is not it",
        "doesn't|does not",
        "shan't|shall not",
        "no|not|never",
    ]);
    assert_words(&[
        ("don't", "do no"),
        ("want a knot, Don's note", "want a knot don s note"),
    ]);
    let holds = |text, test: fn(&[char]) -> bool| {
        (marked(text).iter()).any(|(word, _)| test(&Vec::from_iter(word.chars())))
    };
    for text in [
        "won't",
        "never",
        "Nicht",
        "não",
        "НЕТ",
        "değil",
        "नहीं",
        "ليس",
    ] {
        assert!(holds(text, is_negation), "{text}");
    }
    assert!(!holds("know now note nothing-like ne", is_negation));
    assert!(
        ["12", "-5", "1,5", "٣", "E12"]
            .into_iter()
            .all(|text| holds(text, is_number))
    );
    assert!(!holds("one A- %", is_number));
}

#[test]
fn a_letter_after_an_apostrophe_or_a_digit_is_no_initial() {
    assert_words(&[
        ("I don't. Where", "i do no | where"),
        ("It's Jo’s. Room 5a. Go", "it s jo s | room 5 a | go"),
        (
            "'J. Ward' met Dr. Li in 1990. “Go.” So",
            "j ward met dr li in 1990 | go | so",
        ),
    ]);
}

#[test]
fn a_phrasing_is_blind_to_typing_but_not_to_meaning() {
    let groups = [
        "| \t",
        "?| ?? ",
        "!",
        "?!",
        "...",
        ":)|:-)",
        ":(",
        ":/",
        ";/",
        "👍",
        "Is there Wi-Fi?|is there wifi|IS  THERE WI FI !|isthere wifi.",
        "there is wifi",
        "dừa dưa|DỪA-DƯA|dừadưa|du\u{31B}\u{300}a dưa",
        "dưa dừa",
        "dua dua",
        "to enter|toenter",
        "tonter",
        "blue tooth|bluetooth",
        "12",
        "1 2|1-2",
        "120",
        "1.2",
        "1,2",
        "1/2",
        "-12",
        "E12|e-12|E 12",
        "a < 1|a<1",
        "a > 1",
        "a ≤ 1",
        "a = 1",
        "a ≠ 1",
        "A",
        "A-|A-?",
        "A+",
        "I don't|i do not.",
        "I do",
    ];
    let mut seen = BTreeSet::new();
    for group in groups {
        let hashes = BTreeSet::from_iter(group.split('|').map(phrasing));
        assert_eq!(hashes.len(), 1, "{group}");
        assert!(seen.insert(hashes), "{group}");
    }
    assert_eq!(phrasing(" "), Phrasing::BLANK);
}

#[test]
fn a_space_between_any_letters_leaves_the_phrasing() {
    let mut random = fastrand::Rng::with_seed(5);
    let letters = Vec::from_iter("aoueeésbqöừæ".chars());
    for _ in 0..5000 {
        let (mut joined, mut split) = (String::new(), String::new());
        for _ in 0..random.usize(1..30) {
            let letter = letters[random.usize(..letters.len())];
            joined.push(letter);
            split.push(letter);
            split.push_str(["", "", " "][random.usize(..3)]);
        }
        assert_eq!(phrasing(&joined), phrasing(&split), "{split}");
    }
}

#[test]
fn an_affix_or_a_compound_keeps_most_of_a_words_grams() {
    for (word, longer) in [
        ("화장실", "화장실은"),
        ("주차", "주차장이"),
        ("표", "표를"),
        ("tuvalet", "tuvaletler"),
        ("kitap", "kitabı"),
        ("otopark", "otoparkınız"),
        ("مكتبة", "بالمكتبه"),
        ("موقف", "والموقف"),
        ("Gebühr", "Parkgebuehren"),
        ("Karte", "Eintrittskarte"),
    ] {
        let [grams, others] = [word, longer].map(|text| features(text, &[FeatureKind::Gram]));
        let shared = grams.intersection(&others).count();
        assert!(
            2 * shared >= grams.len() && shared > 0,
            "{word}: {shared} of {}",
            grams.len()
        );
    }
}

#[test]
fn words_say_where_they_were_typed() {
    for (text, expected) in [
        ("I don’t, -1.5V", &["I", "don’t", "don’t", "-1.5", "V"][..]),
        ("fuer Wi-Fi's A-", &["fuer", "Wi", "Fi", "s", "A", "-"]),
        (" ? ", &["?"]),
    ] {
        let mut typed = Vec::new();
        Rules::V2.tokenise(text.as_bytes(), &mut |token| {
            if let Token::Word(_, span, _) = token {
                typed.push(&text[span.range()]);
            }
        });
        assert_eq!(typed, expected);
    }
}

#[test]
fn any_split_gives_the_same_tokens_and_leaves_at_most_two() {
    let mut random = fastrand::Rng::with_seed(7);
    let pieces = "a|don|t|'|’|-|.|,|:|)|?| |1|ue|ừ|\u{301}|\u{AD}|ガ|한|abcdefghijklmnopqrstuvw";
    let mut pieces = Vec::from_iter(pieces.split('|').map(str::as_bytes));
    pieces.extend([b"\xC3", b"\xFF"].map(|bytes| &bytes[..]));
    for _ in 0..20_000 {
        let text =
            Vec::from_iter((0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]))
                .concat();
        let (mut whole, mut end) = (Vec::new(), 0);
        Rules::V2.tokenise(&text, &mut |token| {
            let before = end;
            end = match token {
                Token::Word(word, span, _) => {
                    let typed = str::from_utf8(&text[span.range()]).unwrap();
                    assert!(!word.is_empty() && !typed.is_empty(), "{text:x?}");
                    span.end
                }
                Token::SentenceEnd(offset) => offset,
            };
            assert!(before <= end, "{text:x?}");
            whole.push(format!("{token:?}"));
        });
        let (mut tokeniser, mut found) = (Tokeniser::new(Rules::V2), Vec::new());
        for piece in text.chunks(random.usize(1..5)) {
            tokeniser.push(piece, &mut |token| found.push(format!("{token:?}")));
        }
        let pushed = found.len();
        tokeniser.finish(&mut |token| found.push(format!("{token:?}")));
        assert_eq!(found, whole);
        assert!(found.len() <= pushed + 2, "{found:?}");
    }
}

#[test]
fn the_hashes_are_fixed() {
    assert_eq!(marked("dừa"), [("dua".into(), 0x0380_161D)]);
    assert_eq!(
        features("dừa", &[FeatureKind::Marked]),
        [0x106D_82AD].into()
    );
    assert_eq!(phrasing("Dừa 1 2 toe?"), 0x9A95_94AB);
}
