//! How sure a model must be to answer, and to offer choices.

use super::{Caution, ExportOptions};
use crate::learn::Checkpoint;

/// The least chance for answering under the calibrator, at normal caution.
pub const ANSWER_THRESHOLD: f32 = 0.6;

/// The least chance for offering choices under the calibrator. Among a few answers, any three are
/// often right by luck.
pub fn offer_threshold(answers: usize) -> f32 {
    (0.15 + 1.5 / answers as f32).min(0.3)
}

/// The threshold for offering choices of paragraphs or passages.
const OFFER: f32 = 0.25;

/// The same where embeddings find passages and nothing was measured. A passage that shares no word
/// with the question has a low score, yet is worth offering.
const OFFER_BY_EMBEDDING: f32 = 0.05;

/// The thresholds for answering and for offering choices. `fitted` is the first for a model with no
/// calibrator, at normal caution.
pub(super) fn choose(
    checkpoint: &Checkpoint,
    options: &ExportOptions,
    fitted: f32,
    retrieves_unmeasured: bool,
) -> [f32; 2] {
    let [answer, offer] = match checkpoint.has_key_words() {
        true => [ANSWER_THRESHOLD, offer_threshold(checkpoint.outputs())],
        false if retrieves_unmeasured => [fitted, OFFER_BY_EMBEDDING],
        false => [fitted, OFFER.min(fitted)],
    };
    let logits = match options.caution {
        Some(Caution::Low) => -0.8,
        Some(Caution::Normal) | None => 0.0,
        Some(Caution::High) => 1.0,
    };
    let moved = |chance: f32, logits: f32| {
        let odds = chance / (1.0 - chance) * libm::expf(logits);
        (100.0 * odds / (1.0 + odds)).round() / 100.0
    };
    [
        options.threshold.unwrap_or(moved(answer, logits)),
        moved(offer, logits / 2.0),
    ]
}
