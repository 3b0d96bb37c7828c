//! HCNN-E, fed a word at a time.

mod layers;
mod paragraph;
mod pass;
mod pending;
mod sentence;
mod window;

pub(crate) use layers::Layers;
use pass::{Pass, SENTENCE_END};
use pending::Pending;

use crate::format::Sentences;
use crate::memory::Memory;
use crate::scores::Leader;
use crate::text::{Hashed, spell};

/// The network's state while it reads one question. Its methods are lent
/// [`Layers::scratch_words`] of scratch, which start as zeros.
pub(crate) struct NetworkState<'e> {
    pub(crate) layers: &'e Layers<'e>,
    /// In a network that may be skipped.
    pending: Option<Pending<'e>>,
    pass: Pass<'e>,
}

impl<'e> NetworkState<'e> {
    pub(crate) fn new(layers: &'e Layers<'e>, memory: &mut Memory<'e>) -> Self {
        Self {
            layers,
            pending: layers
                .reranking
                .map(|rule| Pending::new(rule.waiting, memory)),
            pass: Pass::new(layers, memory),
        }
    }

    #[inline(always)]
    pub(crate) fn is_float(&self) -> bool {
        self.layers.network.words.is_float()
    }

    pub(crate) fn reset(&mut self) {
        self.pass.reset();
        match &mut self.pending {
            Some(pending) => pending.clear(),
            None => self.pass.begin(),
        }
    }

    /// Reads a word, which may be one of the last. Returns whether it has a row of its own.
    #[inline(always)]
    pub(crate) fn word(
        &mut self,
        word: &Hashed<'_>,
        respelt: Option<u32>,
        is_last: bool,
        scratch: &mut [u32],
    ) -> bool {
        let vocabulary = &self.layers.vocabulary;
        let own = vocabulary.row(word.hash);
        // A word with no row of its own is read as the key word that it is a misspelling of.
        match own.or_else(|| vocabulary.row(respelt?)) {
            Some(row) => self.push(row as u16, is_last, scratch),
            None if vocabulary.pieces => self.spell(word, is_last, scratch),
            None => {}
        }
        own.is_some()
    }

    #[inline(never)]
    fn spell(&mut self, word: &Hashed<'_>, is_last: bool, scratch: &mut [u32]) {
        let vocabulary = &self.layers.vocabulary;
        let push = |row| self.push(row as u16, is_last, scratch);
        spell(word.letters, true, |hash| vocabulary.row(hash), push);
    }

    pub(crate) fn end_sentence(&mut self, scratch: &mut [u32]) {
        if !matches!(self.layers.network.sentences, Sentences::Joined) {
            self.push(SENTENCE_END, false, scratch);
        }
    }

    #[inline(never)]
    fn push(&mut self, row: u16, is_last: bool, scratch: &mut [u32]) {
        match &mut self.pending {
            Some(pending) => {
                if pending.push(row, is_last) {
                    self.pass.read(pending.take().0, scratch);
                }
            }
            None if is_last => self.pass.read_last(row, scratch),
            None => self.pass.read(&[row], scratch),
        }
    }

    /// Comes before the last words, which more text can undo.
    pub(crate) fn start_ending(&mut self) {
        match &mut self.pending {
            Some(pending) => pending.forget_last(),
            None => self.pass.start_draft(),
        }
    }

    /// Writes the bits of the scores that the question gets if it ends here: those of the `chosen`
    /// answers in a quantised network, or with none chosen those of all.
    pub(crate) fn score(&mut self, scratch: &mut [u32], chosen: &[Leader], scores: &mut [i32]) {
        let pass = &mut self.pass;
        if let Some((rows, last)) = self.pending.as_mut().map(Pending::take) {
            pass.read(rows, scratch);
            pass.start_draft();
            (last.iter()).for_each(|&row| pass.read_last(row, scratch));
        }
        pass.score(scratch, chosen, scores);
    }
}
