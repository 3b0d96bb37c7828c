//! The index's settings, which follow from how long and how many the training texts are.

/// How features are weighed, solved for and pruned.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// The power of a feature's inverse document frequency (IDF) in its gain. In a short question
    /// common words carry meaning; in a paragraph rare ones do.
    pub(super) idf_power: f32,
    /// How far IDF is counted among answers and not texts. That spares a word which one answer's
    /// texts all share; but given enough texts, most answers have most words.
    pub(super) by_answers: f32,
    /// The gain of a word pair, where a word has 1.
    pub(super) pair: f32,
    /// The gain of an n-gram.
    pub(super) gram: f32,
    /// The score that other answers' texts may reach at no cost, where an answer's own aim at 1.
    pub(super) ceiling: f32,
    /// The ridge on the dual variables, which is 1 / 2C.
    pub(super) ridge: f32,
    /// The power of a feature's frequency in what one of its postings is worth.
    pub(super) reach: f32,
    /// What a posting costs in time if every text has its feature, where its bytes cost 1.
    pub(super) time_cost: f32,
    /// The power of an answer's number of texts that its weights are divided by. An answer with
    /// many paragraphs shares rare words with almost any other paragraph.
    pub(super) balance: f32,
}

impl Tuning {
    /// Settings for questions at 15 words a text or fewer, for paragraphs at 75 or more, and in
    /// proportion between.
    pub(super) fn new(mean_words: f32, texts: usize, answers: usize) -> Self {
        // A few hundred texts are too few to learn which words say nothing, so IDF must tell,
        // and none of them should be fitted closely.
        let scarcity = (270.0 / texts as f32).min(0.9);
        let length = ((mean_words - 15.0) / 60.0).clamp(0.0, 1.0);
        let between =
            |questions: f32, paragraphs: f32| questions + length * (paragraphs - questions);
        Self {
            idf_power: between(0.2, 1.3).max(scarcity),
            by_answers: (6.0 * answers as f32 / texts as f32).min(1.0),
            pair: 0.7,
            gram: 0.75,
            ceiling: between(0.3, 0.15),
            ridge: 0.5 * (1.0 + scarcity) / between(2.5, 10.0),
            reach: between(0.3, 0.8),
            time_cost: between(32.0, 0.0),
            balance: between(0.0, 0.3),
        }
    }
}
