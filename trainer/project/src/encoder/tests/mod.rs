//! The encoder as a whole, with its cache.

mod downloads;
mod mock_hub;
mod models;
mod tiny;

use std::fs;
use std::sync::Mutex;

use hcnn_pipeline::learn::teacher::Teacher;
use hcnn_pipeline::{Level, Observer, Silent};

use super::Encoder;
use mock_hub::{MockHub, NAME, files_under};

/// Keeps what the user is told.
#[derive(Default)]
struct Notes(Mutex<Vec<String>>);

impl Notes {
    fn all(&self) -> String {
        self.0.lock().unwrap().join("\n")
    }
}

impl Observer for Notes {
    fn tell(&self, _: Level, message: &str) {
        self.0.lock().unwrap().push(message.to_owned());
    }
}

#[test]
fn only_new_texts_are_embedded_and_a_damaged_cache_heals() {
    let hub = MockHub::serving(tiny::model("bert"));
    let encoder = hub.open(NAME).unwrap();
    let cached = || files_under(&hub.cache.path().join("embeddings-v1"));
    let cached_texts = || {
        let bytes = cached()
            .into_iter()
            .map(|file| fs::read(file).unwrap().len());
        bytes.sum::<usize>() / (32 + 8 * 2)
    };
    let too_long = "park ".repeat(50);
    let texts = ["open", "parking", "", "open", &too_long];
    let first = encoder.embed(&texts, &Silent).unwrap();
    assert_eq!(cached_texts(), 4);
    assert_ne!(first[0], first[1]);

    let file = cached().remove(0);
    assert_eq!(
        encoder.embed(&["park", "parking"], &Silent).unwrap()[1],
        first[1]
    );
    assert_eq!(cached_texts(), 5);

    let mut bytes = fs::read(&file).unwrap();
    *bytes.last_mut().unwrap() ^= 0x40;
    fs::write(&file, bytes).unwrap();
    assert_eq!(encoder.embed(&texts, &Silent).unwrap(), first);
    assert_eq!(cached_texts(), 5);
}

#[test]
fn the_real_teacher_matches_its_published_outputs_whatever_the_batch() {
    let encoder = Encoder::open("sentence-transformers/all-MiniLM-L6-v2", &Silent).unwrap();
    assert_eq!(
        encoder.model.fingerprint,
        "f348f1377cef12f115c5e5ff7160173f"
    );
    // The example in the README of sentence-transformers, past the cache.
    let texts = [
        "The weather is lovely today.",
        "It's so sunny outside!",
        "He drove to the stadium.",
    ];
    let ids = texts.map(|text| encoder.model.tokens(text).unwrap());
    let alone = ids
        .each_ref()
        .map(|ids| encoder.model.embed(&[ids]).unwrap().remove(0));
    for (a, b, published) in [(0, 1, 0.6660), (0, 2, 0.1046), (1, 2, 0.1411)] {
        let cosine: f32 = alone[a].iter().zip(&alone[b]).map(|(x, y)| x * y).sum();
        assert!(
            (cosine - published).abs() < 2e-4,
            "{cosine} for {published}"
        );
    }
    let crowd = encoder.model.embed(&[&ids[0][..]; 49]).unwrap();
    assert!(crowd.iter().all(|vector| *vector == alone[0]));
}
