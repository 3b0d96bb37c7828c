//! Takes a question in pieces and ranks the answers.

use crate::memory::Memory;
#[cfg(feature = "passages")]
use crate::passages;
use crate::text::Tokeniser;
use crate::{Error, Model, Ranking, classifier};

/// Reads one question at a time. Nothing it does can fail, and its memory does not grow.
pub struct Engine<'e> {
    model: &'e Model<'e>,
    tokeniser: Tokeniser,
    reading: Reading<'e>,
    threshold: f32,
}

/// The state of whichever kind of model reads the question.
#[allow(clippy::large_enum_variant, reason = "there is no heap to box one in")]
enum Reading<'e> {
    Answers(classifier::Reading<'e>),
    #[cfg(feature = "passages")]
    Passages(passages::Reading<'e>),
}

impl<'e> Engine<'e> {
    /// Borrows a workspace of at least [`Model::workspace_words`], whatever it holds.
    pub fn new(model: &'e Model<'e>, workspace: &'e mut [u32]) -> Result<Self, Error> {
        let given = workspace.len();
        let mut memory = Memory::new(workspace);
        let reading = Self::lay_out(model, &mut memory);
        if memory.used() > given {
            return Err(Error::WorkspaceTooSmall {
                needed: memory.used(),
                given,
            });
        }
        let mut engine = Self {
            model,
            tokeniser: Tokeniser::default(),
            reading,
            threshold: model.threshold(),
        };
        engine.reset();
        Ok(engine)
    }

    pub(crate) fn workspace_words(model: &'e Model<'e>) -> usize {
        let mut memory = Memory::new(&mut []);
        Self::lay_out(model, &mut memory);
        memory.used()
    }

    #[inline(never)]
    fn lay_out(model: &'e Model<'e>, memory: &mut Memory<'e>) -> Reading<'e> {
        #[cfg(feature = "passages")]
        if let Some(ranker) = &model.ranker {
            return Reading::Passages(passages::Reading::new(ranker, memory));
        }
        Reading::Answers(classifier::Reading::new(
            &model.classifier,
            model.answer_count(),
            memory,
        ))
    }

    /// Forgets the question, to start the next. The threshold stays.
    pub fn reset(&mut self) {
        self.tokeniser = Tokeniser::default();
        match &mut self.reading {
            Reading::Answers(reading) => reading.reset(),
            #[cfg(feature = "passages")]
            Reading::Passages(reading) => reading.reset(),
        }
    }

    /// Reads more of the question. A piece may end anywhere, even inside a character, and bytes
    /// that are not UTF-8 separate words.
    pub fn push(&mut self, text: &[u8]) {
        match &mut self.reading {
            Reading::Answers(reading) => reading.resume(self.tokeniser.unfinished_word()),
            #[cfg(feature = "passages")]
            Reading::Passages(_) => {}
        }
        self.tokeniser
            .push(text, &mut |token| match &mut self.reading {
                Reading::Answers(reading) => reading.read(token),
                #[cfg(feature = "passages")]
                Reading::Passages(reading) => reading.read(token),
            });
    }

    /// Ranks the answers for the text so far. More text may be pushed afterwards.
    pub fn rank(&mut self) -> Ranking<'_> {
        let last_word = self.tokeniser.unfinished_word();
        match &mut self.reading {
            Reading::Answers(reading) => {
                let (scores, words) = reading.score(last_word);
                Ranking::new(self.model, scores, words.known_share(), self.threshold)
            }
            #[cfg(feature = "passages")]
            Reading::Passages(reading) => {
                reading.rank(self.model, last_word, self.threshold, &mut |_| {})
            }
        }
    }

    /// Shows `observe` each step by which a passage model ranks the text so far. Other models have
    /// no steps to show.
    #[cfg(feature = "passages")]
    #[doc(hidden)]
    pub fn trace(&mut self, observe: &mut dyn FnMut(passages::Trace<'_>)) {
        if let Reading::Passages(reading) = &mut self.reading {
            reading.rank(
                self.model,
                self.tokeniser.unfinished_word(),
                self.threshold,
                observe,
            );
        }
    }

    /// Overrides [`Model::threshold`]. At zero, only a question with no known word is declined.
    pub fn set_threshold(&mut self, threshold: f32) {
        self.threshold = threshold;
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
