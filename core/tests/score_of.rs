//! Any answer's score can be asked for, whether or not it is among the guesses.

use hcnn::format::{Body, Header, Passages, sections};
use hcnn::{Engine, Model};

fn stored(name: &str) -> Vec<u8> {
    let root = env!("CARGO_MANIFEST_DIR");
    std::fs::read(format!("{root}/../trainer/tests/stored/{name}")).unwrap()
}

/// The same model with a shortlist of another length, if it has one.
fn with_candidates(blob: &[u8], candidates: u8) -> Vec<u8> {
    let mut blob = blob.to_vec();
    let mut all = sections(&blob[Header::SIZE..]).map(Result::unwrap);
    let passages = all.find(|section| section.tag == Passages::TAG);
    // It is the body's first byte.
    let offset = passages.map(|section| section.body.as_ptr().addr() - blob.as_ptr().addr());
    drop(all);
    if let Some(offset) = offset {
        blob[offset] = candidates;
    }
    let sections = &blob[Header::SIZE..];
    [&Header::for_sections(1, sections).to_bytes(), sections].concat()
}

#[test]
fn it_is_the_score_that_a_shortlist_of_every_answer_gives() {
    let questions = stored("questions.txt");
    for name in [
        "default.hcnn",
        "index.hcnn",
        "passages.hcnn",
        "passages-paper.hcnn",
    ] {
        let blobs = [1, u8::MAX].map(|candidates| with_candidates(&stored(name), candidates));
        let [short, long] = blobs
            .each_ref()
            .map(|blob| Model::from_bytes(blob).unwrap());
        let count = long.answer_count();
        let [mut one, mut other] = [(); 2].map(|()| vec![0; long.workspace_words()]);
        let mut short = Engine::new(&short, &mut one).unwrap();
        let mut long = Engine::new(&long, &mut other).unwrap();
        for question in questions.split(|&byte| byte == b'\n') {
            short.reset();
            long.reset();
            // Asking halfway must not disturb the rest of the question.
            let (first, rest) = question.split_at(question.len() / 2);
            short.push(first);
            assert!(short.score_of(count - 1).is_some());
            short.push(rest);
            long.push(question);
            let scores: Vec<_> = (0..count).map(|answer| short.score_of(answer)).collect();
            assert_eq!(long.rank().guesses().count(), count);
            for guess in long.rank().guesses().chain(short.rank().guesses()) {
                assert_eq!(scores[guess.index], Some(guess.score), "{name}");
            }
            assert_eq!(short.score_of(count), None);
        }
    }
}
