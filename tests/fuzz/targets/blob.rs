//! Any sections behind a correct header are refused, or answer with sound numbers.
#![no_main]

use hcnn::conversation::{Context, Conversation, LocalTime};
use hcnn::format::keys::Phrase;
use hcnn::format::{Body, Choices, ExactQuestions, Header, Override, Triggers};
use hcnn::text::Phrasing;
use hcnn::{Engine, FORMAT_VERSION, MAX_CHOICES, Model, Outcome, Ranking};

/// More than any board has. A model that needs more must be refused.
const MOST_WORDS: usize = 1 << 16;

const QUESTIONS: [&[u8]; 4] = [
    b"",
    b"When do you open? Is the cafe open. How much is a ticket for the museum",
    b"where \xFF zzz toilets",
    b" please",
];

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    _ = Model::from_bytes(file);
    let sections = file.get(Header::SIZE..).unwrap_or_default();
    for version in 1..=FORMAT_VERSION {
        run(version, sections);
    }
    if let Some(bytes) = file.first_chunk() {
        run(
            FORMAT_VERSION,
            &[without_decision(sections), decision(bytes)].concat(),
        );
    }
});

/// The sections that [`decision`] does not replace, as far as they can be read.
fn without_decision(bytes: &[u8]) -> Vec<u8> {
    let (mut kept, mut start) = (Vec::new(), 0);
    for section in hcnn::format::sections(bytes).map_while(Result::ok) {
        let end = section.body.as_ptr_range().end.addr() - bytes.as_ptr().addr();
        if ![Choices::TAG, ExactQuestions::TAG, Triggers::TAG].contains(&section.tag) {
            kept.extend(&bytes[start..end]);
        }
        start = end;
    }
    kept
}

/// Sections that the questions hit, as a fuzzer cannot guess a hash. The file's own header, which
/// is otherwise replaced, supplies their numbers.
fn decision(&[.., a, b, least, offer]: &[u8; Header::SIZE]) -> Vec<u8> {
    let row = |hash, byte: u8| {
        let answer = u16::from(byte % 4).wrapping_sub(1);
        Override { hash, answer }.to_bytes()
    };
    let section = |tag: hcnn::Tag, body: &[&[u8]]| {
        let body = body.concat();
        [&tag.0[..], &[1, body.len() as u8], &body].concat()
    };
    let [least, offer] = [least, offer].map(|byte| (f32::from(byte) / 1024.0).to_le_bytes());
    let exact = row(Phrasing::of(&QUESTIONS[..3].concat()), a);
    let phrase = Phrase::new(b"zzz toilets").unwrap();
    let lengths = phrase.length_bit.to_le_bytes();
    [
        section(Choices::TAG, &[&least, &offer, b"\x01?\0\0"]),
        section(ExactQuestions::TAG, &[&[6], &exact]),
        section(Triggers::TAG, &[&lengths, &[6], &row(phrase.hash, b)]),
    ]
    .concat()
}

fn run(version: u16, sections: &[u8]) {
    let blob = [
        &Header::for_sections(version, sections).to_bytes(),
        sections,
    ]
    .concat();
    let Ok(model) = Model::from_bytes(&blob) else {
        return;
    };
    let needed = model.workspace_words();
    let mut workspace = vec![u32::MAX; needed.min(MOST_WORDS)];
    let engine = Engine::new(&model, &mut workspace);
    assert_eq!(engine.is_ok(), needed <= MOST_WORDS);
    let Ok(mut engine) = engine else { return };
    for question in QUESTIONS {
        engine.push(question);
        check(&model, engine.rank());
        let best = engine
            .rank()
            .top()
            .next()
            .map(|guess| (guess.index, guess.score));
        if let Some((answer, score)) = best {
            assert_eq!(engine.score_of(answer), Some(score));
        }
        assert!(engine.score_of(model.answer_count() - 1).is_some());
    }
    if let Ok(mut conversation) = Conversation::new(&model, &blob) {
        for year in [0, 2027, 2099] {
            conversation.set_time(LocalTime::new(year, 12, 31, 23, 59));
            converse(&conversation, &mut engine);
        }
    }
}

fn converse(conversation: &Conversation<'_>, engine: &mut Engine<'_>) {
    let mut context = Context::new();
    let lines = "quiroga phone|last|and counter 2|and 12|their number|certificate|2|donde esta hacienda|\
        is it open now|at the weekend|29 feb at 9:30 am|thanks|wifi and toilets";
    for question in lines.split('|') {
        let reply = conversation.ask(engine, &mut context, question.as_bytes());
        assert!((0.0..=1.0).contains(&reply.confidence()));
        assert_eq!(reply.outcome() == Outcome::Answer, reply.label().is_some());
        assert!(reply.label().is_some() || reply.choices().count() <= MAX_CHOICES);
        assert!(reply.open().is_none() || reply.label().is_some());
        assert!(reply.text().eq(conversation.last_reply(&context).text()));
        reply
            .choices()
            .take(9)
            .for_each(|choice| _ = choice.question.count());
    }
}

fn check(model: &Model<'_>, ranking: Ranking<'_>) {
    assert!((0.0..=1.0).contains(&ranking.confidence()));
    for guess in ranking.top().take(3).chain(ranking.answer()) {
        assert!((0.0..=1.0).contains(&guess.probability));
        assert!(guess.index < model.answer_count());
        assert_eq!(Some(guess.question), model.question(guess.index));
    }
    let (outcome, count) = (ranking.outcome(), ranking.choices().count());
    assert_eq!(outcome == Outcome::Answer, ranking.answer().is_some());
    assert_eq!(outcome == Outcome::Choices, count > 0);
    assert!(count <= MAX_CHOICES && (count == 0 || model.format_version() > 1));
    assert!(ranking.choices().eq(ranking.top().take(count)));
    assert!(
        ranking
            .answer()
            .is_none_or(|guess| ranking.top().next() == Some(guess))
    );
}
