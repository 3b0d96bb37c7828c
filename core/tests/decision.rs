//! The three outcomes, exact questions and triggers, on stored models with sections added.

use hcnn::format::keys::Phrase;
use hcnn::format::{
    Body, Choices, ExactQuestions, Header, Override, Passages, Section, Triggers, sections,
};
use hcnn::text::Phrasing;
use hcnn::{Engine, Error, Model, Outcome, Ranking};

/// Their sections have the same bytes in both versions, which a quantised network's do not.
const MODELS: [&str; 3] = ["paper.hcnn", "index.hcnn", "passages.hcnn"];
const DECLINE: u16 = Override::DECLINE;

fn stored(name: &str) -> Vec<u8> {
    let root = env!("CARGO_MANIFEST_DIR");
    std::fs::read(format!("{root}/../trainer/tests/stored/{name}")).unwrap()
}

fn section<'a, T: Body<'a>>(body: &T) -> Vec<u8> {
    let (mut inner, mut outer) = ([0; 4096], [0; 4096]);
    let section = Section {
        tag: T::TAG,
        required: T::REQUIRED,
        body: postcard::to_slice(body, &mut inner).unwrap(),
    };
    postcard::to_slice(&section, &mut outer).unwrap().to_vec()
}

fn blob(name: &str, version: u16, added: &[Vec<u8>]) -> Vec<u8> {
    let sections = [&stored(name)[Header::SIZE..], &added.concat()].concat();
    [
        &Header::for_sections(version, &sections).to_bytes()[..],
        &sections,
    ]
    .concat()
}

fn table(rows: impl Iterator<Item = (u32, u16)>) -> Vec<u8> {
    let mut rows: Vec<_> = rows
        .map(|(hash, answer)| Override { hash, answer })
        .collect();
    rows.sort();
    rows.into_iter().flat_map(Override::to_bytes).collect()
}

fn exact(rows: &[(&str, u16)]) -> Vec<u8> {
    let hash = |text: &str| Phrasing::of(text.as_bytes());
    let rows = &table(rows.iter().map(|&(text, answer)| (hash(text), answer)));
    section(&ExactQuestions { rows })
}

fn triggers(rows: &[(&str, u16)]) -> Vec<u8> {
    let phrase = |text: &str| Phrase::new(text.as_bytes()).unwrap();
    section(&Triggers {
        lengths: (rows.iter()).fold(0, |lengths, row| lengths | phrase(row.0).length_bit),
        rows: &table(rows.iter().map(|row| (phrase(row.0).hash, row.1))),
    })
}

fn choices(least_choice: f32, offer: f32) -> Choices<'static> {
    Choices {
        least_choice,
        offer,
        text: "Did you mean:",
        questions: "",
        ends: &[],
    }
}

/// Asks after another question, a byte at a time, and ranks between the bytes.
fn ask<T>(blob: &[u8], threshold: f32, question: &str, read: impl FnOnce(Ranking<'_>) -> T) -> T {
    let model = Model::from_bytes(blob).unwrap();
    let mut workspace = vec![u32::MAX; model.workspace_words()];
    let mut engine = Engine::new(&model, &mut workspace).unwrap();
    engine.set_threshold(threshold);
    engine.push(b"qfire qcant ");
    engine.reset();
    for byte in question.bytes() {
        engine.rank();
        engine.push(&[byte]);
    }
    read(engine.rank())
}

/// The answer at a threshold that no scorer reaches.
fn fixed(blob: &[u8], question: &str) -> Option<usize> {
    ask(blob, 2.0, question, |ranking| Some(ranking.answer()?.index))
}

#[test]
fn choices_are_the_best_three_that_are_likely_alone_and_together() {
    let question = "where is the";
    for name in MODELS {
        let with = |least, offer| blob(name, 2, &[section(&choices(least, offer))]);
        let own: Vec<f32> = ask(&with(0.0, 0.0), 2.0, question, |ranking| {
            let in_scope = ranking.confidence() / ranking.top().next().unwrap().probability;
            (ranking.choices().map(|guess| guess.probability * in_scope)).collect()
        });
        let &[a, b, c] = &own[..] else {
            panic!("{name}: {own:?}")
        };
        assert!(a > b && b > c, "{name}: {own:?}");
        for (least, offer, threshold, outcome, count) in [
            (0.0, 0.0, a * 0.99, Outcome::Answer, 0),
            (c * 0.99, (a + b + c) * 0.99, 2.0, Outcome::Choices, 3),
            (c * 0.99, (a + b + c) * 1.01, 2.0, Outcome::Declined, 0),
            ((b + c) / 2.0, 0.0, 2.0, Outcome::Choices, 2),
            ((a + b) / 2.0, 0.0, 2.0, Outcome::Choices, 1),
            ((a + b) / 2.0, a + b / 2.0, 2.0, Outcome::Declined, 0),
            (a * 1.01, 0.0, 2.0, Outcome::Declined, 0),
        ] {
            ask(&with(least / a, offer), threshold, question, |ranking| {
                assert_eq!(ranking.outcome(), outcome, "{name} {least} {offer}");
                assert!(ranking.choices().eq(ranking.top().take(count)));
                assert_eq!(ranking.answer().is_some(), outcome == Outcome::Answer);
                assert_eq!(ranking.heading() == "Did you mean:", count > 0);
            });
        }
        let unknown = ask(&with(0.0, 0.0), 0.0, "qqq", |ranking| ranking.outcome());
        assert_eq!(unknown, Outcome::Declined);
    }
}

#[test]
fn a_choice_shows_its_question_or_label_and_its_number_picks_it() {
    let ends = [2_u32, 2, 5, 7].map(u32::to_le_bytes).concat();
    let added = section(&Choices {
        questions: "A?Ç?D?",
        ends: &ends,
        ..choices(0.0, 0.0)
    });
    let blob = blob("index.hcnn", 2, &[added]);
    let model = Model::from_bytes(&blob).unwrap();
    let shown = ["A?", model.label(1).unwrap(), "Ç?", "D?"];
    assert!((0..5).filter_map(|answer| model.question(answer)).eq(shown));
    ask(&blob, 2.0, "where is the", |ranking| {
        assert!(
            ranking
                .top()
                .all(|guess| guess.question == shown[guess.index])
        );
    });
}

#[test]
fn format_1_has_none_of_it() {
    let old = blob("index.hcnn", 1, &[section(&choices(0.0, 0.0))]);
    assert_eq!(Model::from_bytes(&old).unwrap().format_version(), 1);
    let outcome = ask(&old, 2.0, "where is the", |ranking| ranking.outcome());
    assert_eq!(outcome, Outcome::Declined);
    let old = blob("index.hcnn", 1, &[exact(&[])]);
    let unknown = Error::UnknownSection(ExactQuestions::TAG);
    assert_eq!(Model::from_bytes(&old).err(), Some(unknown));
    let newer = Model::from_bytes(&blob("index.hcnn", 3, &[])).err();
    assert_eq!(newer, Some(Error::UnsupportedVersion { found: 3 }));
}

#[test]
fn an_exact_question_gets_its_answer_first_and_for_certain() {
    for name in MODELS {
        let count = Model::from_bytes(&stored(name)).unwrap().answer_count();
        for (answer, question) in (0..count).flat_map(|a| [(a, "Qqq zzz?"), (a, "where is the")]) {
            let blob = blob(name, 2, &[exact(&[(question, answer as u16), ("x", 0)])]);
            ask(&blob, 2.0, &question.to_uppercase(), |ranking| {
                let guess = ranking.answer().unwrap();
                assert_eq!((guess.index, guess.probability), (answer, 1.0));
                assert_eq!((ranking.confidence(), ranking.text()), (1.0, guess.text));
                assert_eq!(ranking.top().next(), Some(guess));
                let mut others = ranking.top().skip(1);
                assert!(others.all(|other| other.index != answer && other.probability == 0.0));
                assert_eq!(ranking.top().count(), ranking.guesses().count());
            });
            assert_eq!(fixed(&blob, &format!("{question} now")), None);
        }
    }
}

#[test]
fn a_fixed_passage_takes_a_place_in_the_shortlist_with_its_own_score() {
    let count = Model::from_bytes(&stored("passages.hcnn"))
        .unwrap()
        .answer_count();
    for answer in 0..count {
        let mut blob = blob(
            "passages.hcnn",
            2,
            &[triggers(&[("battery", answer as u16)])],
        );
        let mut all = sections(&blob[Header::SIZE..]).map(Result::unwrap);
        let passages = all.find(|section| section.tag == Passages::TAG).unwrap();
        let candidates = passages.body.as_ptr().addr() - blob.as_ptr().addr();
        drop(all);
        blob[candidates] = 2;
        let header = Header::for_sections(2, &blob[Header::SIZE..]);
        blob[..Header::SIZE].copy_from_slice(&header.to_bytes());

        let model = Model::from_bytes(&blob).unwrap();
        let mut workspace = vec![0; model.workspace_words()];
        let mut engine = Engine::new(&model, &mut workspace).unwrap();
        engine.push(b"charge the battery");
        let score = engine.score_of(answer);
        let guess = engine.rank().answer().unwrap();
        assert_eq!((guess.index, Some(guess.score)), (answer, score));
        assert_eq!(engine.rank().top().count(), 2);
    }
}

#[test]
fn a_declined_row_gets_no_answer_and_no_choices() {
    let offer = section(&choices(0.0, 0.0));
    for name in MODELS {
        for table in [exact, triggers] {
            let blob = blob(
                name,
                2,
                &[table(&[("where is the", DECLINE)]), offer.clone()],
            );
            for threshold in [0.0, 2.0] {
                ask(&blob, threshold, "Where is the?", |ranking| {
                    assert_eq!(ranking.outcome(), Outcome::Declined);
                    assert_eq!((ranking.confidence(), ranking.choices().count()), (0.0, 0));
                    assert_eq!(ranking.text(), "Sorry, I don't know.");
                });
            }
        }
    }
}

#[test]
fn the_longest_trigger_wins_then_the_earliest_and_an_exact_question_beats_both() {
    let longest = "救".repeat(Triggers::MAX_WORDS);
    assert_eq!(Phrase::new(format!("{longest}救").as_bytes()), None);
    assert_eq!(Phrase::new(b" "), None);
    let phrases = [
        ("qfire", 0),
        ("qsmoke", 1),
        ("qcant qbreathe", 2),
        ("qfire qexit qdoor", 3),
        (&longest, 1),
    ];
    for name in MODELS {
        let added = [
            triggers(&phrases),
            exact(&[("a qfire qsale", 2), ("qfire me", DECLINE)]),
        ];
        let blob = blob(name, 2, &added);
        for (question, answer) in [
            ("QFIRE", Some(0)),
            ("where is the qfire? thanks", Some(0)),
            ("qfireplace", None),
            ("qbreathe", None),
            ("qcant we qbreathe", None),
            ("qsmoke and qfire", Some(1)),
            ("qfire and qsmoke ", Some(0)),
            ("qfire! i qcant. Qbreathe", Some(2)),
            ("qcant qbreathe qfire", Some(2)),
            ("qcant qbreathe qfire qexit qdoor now", Some(3)),
            ("a qfire qsale", Some(2)),
            ("qfire me", None),
            (&format!("qfire 请{longest}我"), Some(1)),
            (&longest[3..], None),
            (&format!("qsmoke{}", " the".repeat(100)), Some(1)),
        ] {
            assert_eq!(fixed(&blob, question), answer, "{name}: {question}");
        }
    }
}

#[test]
fn unsound_sections_are_refused() {
    let refusal = |added| Model::from_bytes(&blob("index.hcnn", 2, &[added])).err();
    let row = |hash, answer| Override { hash, answer }.to_bytes();
    for rows in [
        &[row(2, 0), row(1, 0)].concat()[..],
        &[row(1, 0), row(1, 1)].concat(),
        &row(1, 4),
        &row(1, 0)[..5],
    ] {
        let invalid = |tag| Some(Error::InvalidSection(tag));
        assert_eq!(
            refusal(section(&ExactQuestions { rows })),
            invalid(ExactQuestions::TAG)
        );
        assert_eq!(
            refusal(section(&Triggers { lengths: 1, rows })),
            invalid(Triggers::TAG)
        );
    }
    let ends = [[1_u32, 2, 2, 2], [2, 0, 2, 2], [2, 2, 2, 3], [2; 4]];
    let ends = ends.map(|ends| ends.map(u32::to_le_bytes).concat());
    let questions = [&ends[0][..], &ends[1], &ends[2], &ends[3][4..]].map(|ends| Choices {
        questions: "é",
        ends,
        ..choices(0.0, 0.0)
    });
    for unsound in [choices(f32::NAN, 0.0), choices(0.0, f32::INFINITY)]
        .iter()
        .chain(&questions)
    {
        assert_eq!(
            refusal(section(unsound)),
            Some(Error::InvalidSection(Choices::TAG))
        );
    }
}

#[test]
fn hashes_are_those_that_the_format_specifies() {
    let phrase = Phrase::new(b"chest pain").unwrap();
    assert_eq!((phrase.hash, phrase.length_bit), (0xA29B_F9C1, 2));
}
