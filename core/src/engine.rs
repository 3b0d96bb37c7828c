//! Takes a question in pieces and ranks the answers.

use crate::decision::ranking::Ranking;
use crate::format::Error;
use crate::memory::Memory;
use crate::model::Model;
use crate::scorers::kind::KindState;
use crate::scorers::overrides::{FixedReply, OverridesState};
use crate::text::Tokeniser;

/// Reads one question at a time. Nothing it does can fail, and its memory does not grow.
pub struct Engine<'e> {
    model: &'e Model<'e>,
    tokeniser: Tokeniser,
    state: KindState<'e>,
    overrides: OverridesState<'e>,
    threshold: f32,
}

impl<'e> Engine<'e> {
    /// Borrows a workspace of at least [`Model::workspace_words`], whatever it holds.
    pub fn new(model: &'e Model<'e>, workspace: &'e mut [u32]) -> Result<Self, Error> {
        let given = workspace.len();
        let mut memory = Memory::new(workspace);
        let state = model.kind.state(&model.answers, model.rules(), &mut memory);
        let overrides = model.overrides.state(&mut memory);
        if memory.used() > given {
            return Err(Error::WorkspaceTooSmall {
                needed: memory.used(),
                given,
            });
        }
        let mut engine = Self {
            model,
            tokeniser: Tokeniser::new(model.rules()),
            state,
            overrides,
            threshold: model.threshold(),
        };
        engine.reset();
        Ok(engine)
    }

    /// Forgets the question, to start the next. The threshold stays.
    pub fn reset(&mut self) {
        self.tokeniser.reset();
        self.state.reset();
        self.overrides.reset();
    }

    /// Starts the next question with `text`.
    #[inline(never)]
    pub(crate) fn restart(&mut self, text: &[u8]) {
        self.reset();
        self.push(text);
    }

    /// Reads more of the question. A piece may end anywhere, even inside a character, and bytes
    /// that are not UTF-8 separate words.
    pub fn push(&mut self, text: &[u8]) {
        self.state.resume(&self.tokeniser);
        self.tokeniser.push(text, &mut |token| {
            self.overrides.read(token);
            self.state.read(token, false);
        });
    }

    /// Ranks the answers for the text so far. More text may be pushed afterwards.
    // Not inlined, so that its temporaries are off the stack during a conversation's turn.
    #[inline(never)]
    pub fn rank(&mut self) -> Ranking<'_> {
        let fixed = self.end();
        let scores = self.state.score(fixed.and_then(FixedReply::answer));
        Ranking::new(self.model, scores, fixed, self.threshold)
    }

    /// Reads the words that the text so far ends in, which more text could still change, and returns
    /// the reply if the keeper has fixed it.
    #[inline(never)]
    fn end(&mut self) -> Option<FixedReply> {
        self.state.resume(&self.tokeniser);
        self.state.start_ending();
        let mut ending = self.overrides.ending();
        self.tokeniser.finish(&mut |token| {
            self.overrides.read_last(&mut ending, token);
            self.state.read(token, true);
        });
        self.overrides.fixed(&ending)
    }

    /// The sentence to mark in the passage with this [`Guess::index`](crate::Guess::index): the part
    /// of its text that has most of the question's rare words. `None` if the text has one sentence
    /// or none of the words, or if the model is not one of passages.
    pub fn best_sentence(&mut self, passage: usize) -> Option<&'e str> {
        self.end();
        self.state.best_sentence(passage)
    }

    /// The [`Guess::score`](crate::Guess::score) of any answer for the text so far, even a passage
    /// that is not among the guesses; `None` if the model has no such answer.
    #[doc(hidden)]
    pub fn score_of(&mut self, answer: usize) -> Option<f32> {
        self.end();
        self.state.score_of(answer)
    }

    /// Shows `observe` each step by which a passage model ranks the text so far. Other models have
    /// no steps to show.
    #[cfg(feature = "passages")]
    #[doc(hidden)]
    pub fn trace(&mut self, observe: &mut dyn FnMut(crate::passages::Trace<'_>)) {
        let wanted = self.end().and_then(FixedReply::answer);
        self.state.trace(wanted, observe);
    }

    /// Overrides [`Model::threshold`]. At zero, only a question with no known word is declined.
    /// Exact questions and triggers hold at any threshold.
    pub fn set_threshold(&mut self, threshold: f32) {
        // Thresholds are compared by their bits, and no confidence reaches one that is not a number.
        let is_number = threshold.abs().to_bits() <= f32::INFINITY.to_bits();
        self.threshold = if is_number { threshold } else { f32::INFINITY };
    }
}

/// A workspace of `WORDS` `u32` words, for a `static` or the stack.
pub struct Workspace<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Workspace<WORDS> {
    /// All zeros, so that a `static` takes no flash.
    pub const fn new() -> Self {
        Self([0; WORDS])
    }

    /// Starts an engine, or says how many words the model needs.
    pub fn engine<'e>(&'e mut self, model: &'e Model<'e>) -> Result<Engine<'e>, Error> {
        Engine::new(model, &mut self.0)
    }
}

impl<const WORDS: usize> Default for Workspace<WORDS> {
    fn default() -> Self {
        Self::new()
    }
}
