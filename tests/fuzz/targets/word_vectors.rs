//! Any file of word vectors is refused, or gives finite vectors of one length.
#![no_main]

use hcnn_pipeline::read::WordVectors;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(vectors) = WordVectors::parse("vectors.txt", file, |rank, _| rank != 2) {
        for (_, vector) in &vectors.rows {
            assert_eq!(vector.len(), vectors.dimensions);
            assert!(vector.iter().all(|number| number.is_finite()));
        }
    }
});
