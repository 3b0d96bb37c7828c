//! Runs a blob with core: its replies and why, its figures on labelled questions, and its size.

mod changes;
mod conversation;
mod explain;
mod figures;
mod inspect;
mod printed;
mod reply;
mod results;
mod retrieval;
mod signals;
mod snapshot;
mod sweep;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;

use hcnn::conversation::Conversation;
use hcnn::format::{Dialogue, SmallTalk};
use hcnn::{Engine, Guess, Model, Ranking};

use crate::blob::section;
use crate::read::script::{Expectation, pieces};
use crate::read::{Answer, Dataset, Question};
use crate::words::split_sentences;
use crate::{Observer, Progress, Result, require, run};

pub use changes::Changes;
pub use conversation::ConversationFigures;
pub use explain::{Influence, explain};
pub use figures::{AnswerFigures, Figures, KindFigures, OutOfScope};
pub use inspect::Description;
pub use reply::Reply;
pub use results::{Standing, TestResults};
pub use retrieval::{PassageFigures, Ranks, Retrieval};
pub use signals::SignalParts;
pub use snapshot::{Difference, Item, Profile, Snapshot};
pub use sweep::Sweep;

/// What a model made of one question.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome<'d> {
    /// The question.
    pub question: &'d Question,
    /// The label of its answer, or `None` if it should be declined.
    pub expected: Option<&'d str>,
    /// The label of the best guess, declined or not.
    pub guess: String,
    /// How many guesses rank above the right answer; `None` if the model does not offer it, or
    /// did not retrieve it.
    pub rank: Option<usize>,
    /// Core's confidence in the best guess.
    pub confidence: f32,
    /// Whether the model gave no answer, with choices or without.
    pub declined: bool,
    /// The labels that it offered in place of one.
    pub choices: Vec<String>,
    /// Whether the best guess was right after each sentence.
    pub right_after_sentence: Vec<bool>,
    /// What a passage model's first stage did.
    pub retrieval: Option<Retrieval>,
    met: conversation::Met,
}

impl Outcome<'_> {
    /// Whether the best guess was right, declined or not.
    pub fn is_right(&self) -> bool {
        self.rank == Some(0)
    }

    /// Whether the visitor got all that the test file expects. To be offered it is not enough.
    pub fn passes(&self) -> bool {
        let is_answered_so = match self.expected {
            Some(_) => !self.declined && self.is_right(),
            None => self.declined,
        };
        self.met.rows.unwrap_or(is_answered_so) && self.met.language != Some(false)
    }

    /// Whether the visitor got the right answer, or could pick it.
    pub fn is_served(&self) -> bool {
        !self.declined && self.is_right()
            || self.choices.iter().any(|c| Some(&**c) == self.expected)
    }
}

/// Asks the model each test question of `data`, which is all of them unless the file has splits.
pub fn outcomes<'d>(
    blob: &[u8],
    data: &'d Dataset,
    threshold: Option<f32>,
    observer: &dyn Observer,
) -> Result<Vec<Outcome<'d>>> {
    let model = Model::from_bytes(blob)?;
    let questions: Vec<&Question> = data.questions.iter().filter(|q| q.is_test()).collect();
    require!(
        !questions.is_empty(),
        Input,
        "there is no test question; choose others with --fold"
    );
    let positions: HashMap<_, _> = offered(&model).map(|(label, _)| label).zip(0..).collect();
    let converses =
        section::<Dialogue<'_>>(blob).is_some() || section::<SmallTalk<'_>>(blob).is_some();
    let mut conversation = Conversation::new(&model, blob)?;
    conversation.set_time(data.marginalia.now);
    let expectations: HashMap<_, _> = (data.marginalia.expectations.iter())
        .map(|(place, text, expected)| ((&place.file, place.line, text), expected))
        .collect();
    let nothing = Expectation::default();

    let outcome = |&question: &&'d Question, engine: &mut Engine<'_>| {
        let expected = question.answer.map(|i| data.answers[i].label.as_str());
        let position = expected.and_then(|label| positions.get(label).copied());
        engine.set_threshold(threshold.unwrap_or(model.threshold()));
        engine.reset();
        let mut right_after_sentence = Vec::new();
        for sentence in split_sentences(question.text.as_bytes()) {
            engine.push(sentence);
            let best = engine.rank().top().next();
            right_after_sentence.push(best.is_some_and(|best| Some(best.index) == position));
        }
        let is_passage = |_: &usize| model.signal_weights().is_some();
        let bm25_rank = (position.filter(is_passage))
            .and_then(|passage| run::Shortlist::new(engine).bm25_rank(passage));
        let ranking = engine.rank();
        let best = ranking.top().next();
        let guesses = || ranking.guesses().zip(0..);
        let own = guesses().find(|(guess, _)| Some(guess.index) == position);
        // An answer that the sheet fixes is best whatever its score, and of equals the earlier wins.
        let key = |(guess, order): &(Guess<'_>, usize)| {
            (Some(*guess) == best, guess.score, Reverse(*order))
        };
        let mut outcome = Outcome {
            question,
            expected,
            guess: best.map_or("", |best| best.label).into(),
            rank: own.map(|own| guesses().filter(|guess| key(guess) > key(&own)).count()),
            confidence: ranking.confidence(),
            declined: ranking.answer().is_none(),
            choices: choices(&ranking),
            right_after_sentence,
            retrieval: model.signal_weights().map(|_| Retrieval {
                candidates: ranking.guesses().count(),
                is_offered: position.is_some(),
                rank: bm25_rank,
            }),
            met: conversation::Met::default(),
        };
        // A question of the sheet itself, with a placeholder for a row's name, is for the scorers.
        if converses && pieces(&question.text).len() == 1 {
            let key = (&question.place.file, question.place.line, &question.text);
            let expected = expectations.get(&key).map_or(&nothing, |own| own);
            conversation::converse(&conversation, engine, expected, &mut outcome);
        }
        outcome
    };
    let progress = Progress::new(observer, "asking", questions.len());
    run::each(blob, &questions, &progress, outcome)
}

fn choices(ranking: &Ranking<'_>) -> Vec<String> {
    ranking.choices().map(|guess| guess.label.into()).collect()
}

/// An answer as a sheet has it, where a model shows its label for want of a text.
fn answer(label: &str, text: &str) -> Answer {
    Answer {
        label: label.into(),
        text: (text != label).then(|| text.into()),
    }
}

/// The label and the text of each of a model's answers.
pub fn offered<'m>(model: &Model<'m>) -> impl Iterator<Item = (&'m str, Cow<'m, str>)> {
    (0..model.answer_count()).filter_map(|answer| model.label(answer).zip(text(model, answer)))
}

/// An answer's text, whether or not it is compressed.
fn text<'m>(model: &Model<'m>, answer: usize) -> Option<Cow<'m, str>> {
    let compressed = model
        .compressed_text(answer)
        .map(|own| Cow::Owned(own.collect()));
    compressed.or(model.text(answer).map(Cow::from))
}
