//! HCNN-E, fed a word at a time.

mod fixed;
mod float;
mod layers;

pub(crate) use layers::Layers;

use crate::format::Sentences;
use crate::memory::Memory;
use crate::parts::{HAS_FIXED_NETWORK, Part};
use crate::scorers::scores::TopScore;
use crate::text::Hashed;

/// Stands among the rows for a sentence's end. No vocabulary has this many.
const SENTENCE_END: u16 = u16::MAX;

/// A row that is in no vocabulary, and so reads as a zero vector.
const PADDING: u32 = 0xFFFF;

/// A sentence is ended at this many words, long before fixed-point sums overflow. At this many
/// windows a paragraph's sum and count are halved, before rounding can swallow new ones.
const MAX_WINDOWS: usize = 4096;

/// Puts `row` at the end of a window. A plain copy would link `memmove`, 1.5 KiB, to move a few words.
#[inline(always)]
fn slide(window: &mut [u32], row: u32) {
    (window.iter_mut().rev()).fold(row, |row, place| core::mem::replace(place, row));
}

/// The network's state while it reads one question. Its methods are lent
/// [`Self::scratch_words`] of scratch, which start as zeros.
pub(crate) struct NetworkState<'e> {
    pub(crate) layers: &'e Layers<'e>,
    pass: Pass<'e>,
}

enum Pass<'e> {
    Float(float::Pass<'e>),
    Fixed(fixed::Pass<'e>),
}

/// Lets the compiler see that a build with one arithmetic needs no code for the other.
const HAS_FLOAT: bool = Part::F32.is_built();

impl<'e> NetworkState<'e> {
    pub(crate) fn scratch_words(layers: &Layers<'_>) -> usize {
        match layers.is_float() {
            true => float::Pass::scratch_words(layers),
            false => fixed::Pass::scratch_words(layers),
        }
    }

    pub(crate) fn new(layers: &'e Layers<'e>, memory: &mut Memory<'e>) -> Self {
        let pass = match layers.is_float() {
            true => Pass::Float(float::Pass::new(layers, memory)),
            false => Pass::Fixed(fixed::Pass::new(layers, memory)),
        };
        Self { layers, pass }
    }

    pub(crate) fn reset(&mut self) {
        match &mut self.pass {
            Pass::Float(pass) if HAS_FLOAT => pass.reset(),
            Pass::Fixed(pass) if HAS_FIXED_NETWORK => pass.reset(),
            _ => {}
        }
    }

    /// Reads a word, which may be one of the last. Returns whether it is known.
    #[inline(always)]
    pub(crate) fn word(
        &mut self,
        word: &Hashed<'_>,
        respelt: Option<u32>,
        is_last: bool,
        scratch: &mut [u32],
    ) -> bool {
        let vocabulary = &self.layers.vocabulary;
        let row_of = |hash| vocabulary.row(hash).map(|row| row as u16);
        let mut push = |row| self.push(row, is_last, scratch);
        let own = row_of(word.hash);
        // A word with no row of its own is read as the key word that it is a misspelling of.
        match own.or_else(|| row_of(respelt?)) {
            Some(row) => {
                push(row);
                own.is_some()
            }
            None => (vocabulary.spelling).respell(word.letters, &row_of, &mut push),
        }
    }

    pub(crate) fn end_sentence(&mut self, scratch: &mut [u32]) {
        if !matches!(self.layers.network.sentences, Sentences::Joined) {
            self.push(SENTENCE_END, false, scratch);
        }
    }

    #[inline(never)]
    fn push(&mut self, row: u16, is_last: bool, scratch: &mut [u32]) {
        match &mut self.pass {
            Pass::Float(pass) if HAS_FLOAT && is_last => pass.read_last(row),
            Pass::Float(pass) if HAS_FLOAT => pass.read(row, scratch),
            Pass::Fixed(pass) if HAS_FIXED_NETWORK => pass.push(row, is_last, scratch),
            _ => {}
        }
    }

    /// Comes before the last words, which more text can undo.
    pub(crate) fn start_ending(&mut self) {
        match &mut self.pass {
            Pass::Float(pass) if HAS_FLOAT => pass.forget_last(),
            Pass::Fixed(pass) if HAS_FIXED_NETWORK => pass.start_ending(),
            _ => {}
        }
    }

    /// The bits of the scores that the question gets if it ends here: those of the `chosen`
    /// answers in fixed point, or with none chosen those of all.
    pub(crate) fn score<'s>(
        &mut self,
        scratch: &'s mut [u32],
        chosen: &[TopScore],
    ) -> &'s mut [i32] {
        match &mut self.pass {
            Pass::Float(pass) if HAS_FLOAT => pass.score(scratch),
            Pass::Fixed(pass) if HAS_FIXED_NETWORK => pass.score(scratch, chosen),
            _ => {}
        }
        bytemuck::must_cast_slice_mut(self.layers.scores_in(scratch))
    }
}
