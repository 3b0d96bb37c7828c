//! Every kind of model answers a question of ten megabytes in the workspace that it states.

use std::path::Path;

use hcnn::{Engine, Model};

const LENGTH: usize = 10_000_000;
const QUESTIONS: &str = include_str!("stored/questions.txt");

#[test]
fn every_stored_kind_of_model_answers_ten_megabytes_with_finite_numbers() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    let files = folder.read_dir().unwrap().map(|file| file.unwrap().path());
    let blobs: Vec<_> = files
        .filter(|path| path.extension().is_some_and(|ending| ending == "hcnn"))
        .collect();
    assert!(blobs.len() >= 8, "{blobs:?}");
    let many_sentences = QUESTIONS.replace('\n', ". ");
    let one_sentence = QUESTIONS.replace(|c: char| !c.is_alphanumeric(), " ");

    let check = |path: &Path| {
        let blob = std::fs::read(path).unwrap();
        let model = Model::from_bytes(&blob).unwrap();
        let mut workspace = vec![0; model.workspace_words()];
        let mut engine = Engine::new(&model, &mut workspace).unwrap();
        for piece in [&many_sentences, &one_sentence, "oneword"] {
            engine.reset();
            engine.push(one_sentence.as_bytes());
            (0..LENGTH.div_ceil(piece.len())).for_each(|_| engine.push(piece.as_bytes()));
            let ranking = engine.rank();
            let total: f32 = ranking.guesses().map(|guess| guess.probability).sum();
            assert!(
                (total - 1.0).abs() < 0.01
                    && (0.0..=1.0).contains(&ranking.confidence())
                    && ranking.known_share() > 0.0
                    && ranking.guesses().all(|guess| guess.score.is_finite()),
                "{path:?}, {piece:?}: {total}, {:?}",
                ranking.top().next()
            );
        }
    };
    std::thread::scope(|scope| {
        for path in &blobs {
            scope.spawn(|| check(path));
        }
    });
}
