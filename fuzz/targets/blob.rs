//! Any sections behind a correct header are refused, or answer with sound numbers.
#![no_main]

use hcnn::format::Header;
use hcnn::{Engine, Model, Ranking};

/// More than any board has. A model that needs more must be refused.
const MOST_WORDS: usize = 1 << 16;

const QUESTIONS: [&[u8]; 3] = [
    b"",
    b"When do you open? Is the cafe open. How much is a ticket for the museum",
    b"where \xFF zzz toilets",
];

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    _ = Model::from_bytes(file);
    let sections = file.get(Header::SIZE..).unwrap_or_default();
    let blob = [&Header::for_sections(sections).to_bytes(), sections].concat();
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
});

fn check(model: &Model<'_>, ranking: Ranking<'_>) {
    assert!((0.0..=1.0).contains(&ranking.confidence()));
    for guess in ranking.top().take(3).chain(ranking.answer()) {
        assert!((0.0..=1.0).contains(&guess.probability));
        assert!(guess.index < model.answer_count());
    }
}
