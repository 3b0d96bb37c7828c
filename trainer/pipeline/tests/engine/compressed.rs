//! Compressed text reads as it was written, and no damage to it makes core panic.

use fastrand::Rng;
use hcnn::conversation::{Context, Conversation};
use hcnn::format::{Body, CompressedText, Dialogue, Info, Section};
use hcnn::{Error, Model};
use hcnn_pipeline::blob::symbols::PackedText;
use hcnn_pipeline::blob::{Sections, UNCALIBRATED, section};
use hcnn_pipeline::read::Answer;

use crate::models::{QUESTIONS, add_index};

/// The section of docs/format.md, and then answers with no codes.
fn worked(answers: usize) -> Vec<u8> {
    let mut body = b"\x01\x06no, \xC3\xA9\x06\x02\0\x04\0\x06\0\x06\0\x01\0\0\x01\x01".to_vec();
    body.extend([4 * answers as u8, 4, 0, 0, 0]);
    body.extend([6, 0, 0, 0].repeat(answers - 1));
    body
}

fn answers(texts: &[String]) -> Vec<Answer> {
    let answer = |(text, number): (&String, usize)| Answer {
        label: format!("a{number}"),
        text: Some(text.clone()),
    };
    texts.iter().zip(0..).map(answer).collect()
}

fn finished(mut sections: Sections, answers: usize) -> Vec<u8> {
    sections.add(&Info {
        content_version: "",
        decline_text: "no",
    });
    sections.add(&UNCALIBRATED);
    add_index(&mut sections, answers);
    sections.finish()
}

/// A model with this `body`, whose plain texts are "plain".
fn with_body(body: &[u8]) -> Vec<u8> {
    let mut sections = Sections::default();
    sections.add_answers(&answers(&vec!["plain".into(); QUESTIONS.len()]), true);
    sections.add_section(&Section {
        tag: CompressedText::TAG,
        required: true,
        body,
    });
    finished(sections, QUESTIONS.len())
}

/// What a visitor is shown for each answer.
fn shown(blob: &[u8]) -> Result<Vec<String>, Error> {
    let model = Model::from_bytes(blob)?;
    let conversation = Conversation::new(&model, blob)?;
    let text = |context| conversation.last_reply(&context).text().collect();
    Ok(conversation
        .every_answer(Context::new())
        .map(text)
        .collect())
}

/// Words of a few scripts, some of them common, with what marks a placeholder elsewhere.
fn random_texts(random: &mut Rng) -> Vec<String> {
    let scripts = [
        '\0'..='\x7F',
        'a'..='e',
        'А'..='я',
        'ء'..='ي',
        'ँ'..='ॿ',
        '一'..='龥',
        '😀'..='🙏',
    ];
    let count = random.usize(1..4);
    let scripts = random.choose_multiple(scripts, count);
    let mut words = vec![
        "{name}".into(),
        char::from(Dialogue::PLACEHOLDER).to_string(),
    ];
    for _ in 0..random.usize(..400) {
        let script = random.choice(&scripts).unwrap();
        words.push(String::from_iter(
            (0..random.usize(1..9)).map(|_| random.char(script.clone())),
        ));
    }
    let mut texts = vec![String::new(), "ab".repeat(random.usize(1..300))];
    for _ in 0..random.usize(QUESTIONS.len()..40) {
        let text = (0..random.usize(..80)).map(|_| {
            let among = random.usize(..words.len());
            &*words[random.usize(..=among)]
        });
        texts.push(text.collect());
    }
    random.shuffle(&mut texts);
    texts
}

#[test]
fn any_texts_come_back_whole_and_always_take_the_same_bytes() {
    let mut fewest_short_codes = u8::MAX;
    for seed in 0..40 {
        let answers = answers(&random_texts(&mut Rng::with_seed(seed)));
        let sections = Sections::compressed(&answers).unwrap();
        assert!(
            sections.0 == Sections::compressed(&answers).unwrap().0,
            "seed {seed}"
        );
        let blob = finished(sections, answers.len());
        let expected = answers.iter().map(|own| match own.shown() {
            "" => &own.label,
            text => text,
        });
        assert_eq!(
            shown(&blob).unwrap(),
            Vec::from_iter(expected),
            "seed {seed}"
        );
        assert_eq!(Model::from_bytes(&blob).unwrap().text(1), Some("a1"));
        let short_codes = section::<CompressedText<'_>>(&blob).unwrap().short_codes;
        fewest_short_codes = fewest_short_codes.min(short_codes);
    }
    assert!(fewest_short_codes < 254, "no table needed many long codes");
}

#[test]
fn symbols_stop_where_the_table_is_full() {
    // These leave 15 bytes of it.
    let characters = String::from_iter(('\u{20000}'..).take(16_380));
    let mut texts = vec!["all that repeats would be a symbol. ".repeat(9); QUESTIONS.len()];
    assert!(PackedText::new(&[&characters, &texts[0]]).is_none());
    texts[0] = characters.chars().skip(3).collect();
    let blob = finished(Sections::compressed(&answers(&texts)).unwrap(), texts.len());
    assert!(shown(&blob).unwrap() == texts);
}

#[test]
fn the_documents_bytes_are_read_and_each_fault_in_them_is_refused() {
    let body = worked(QUESTIONS.len());
    assert_eq!(
        shown(&with_body(&body)).unwrap()[..3],
        ["no, no", "é", "plain"]
    );
    let invalid = Err(Error::InvalidSection(CompressedText::TAG));
    for (place, byte, fault) in [
        (6, 0xFF, "symbols that are not UTF-8"),
        (11, 5, "a symbol that ends inside a character"),
        (13, 7, "a symbol that ends past the table"),
        (21, 2, "a code with no symbol"),
        (23, 2, "half a code"),
        (27, 3, "ends that fall"),
        (27, 7, "an end past the codes"),
    ] {
        let mut body = body.clone();
        body[place] = byte;
        assert_eq!(shown(&with_body(&body)), invalid, "{fault}");
    }
    for answers in [QUESTIONS.len() - 1, QUESTIONS.len() + 1] {
        assert_eq!(shown(&with_body(&worked(answers))), invalid);
    }
}

#[test]
fn a_mutated_section_is_refused_or_read() {
    let (mut random, mut read) = (Rng::with_seed(1), 0);
    for _ in 0..2000 {
        let mut body = worked(QUESTIONS.len());
        for _ in 0..random.usize(1..3) {
            let (place, any) = (random.usize(..body.len()), random.u8(..));
            body[place] = [0, 1, 2, 6, 0xFF, any][random.usize(..6)];
        }
        read += usize::from(shown(&with_body(&body)).is_ok());
    }
    assert!((100..1900).contains(&read), "{read}");
}
