//! HCNN-E's forward pass, a word at a time.

mod paragraph;
mod sentence;
mod window;

use paragraph::Paragraph;
use sentence::Sentence;

use crate::format::{Network, Precision, Sentences, Vocabulary, all_in_range};
use crate::kernels::Arithmetic;
use crate::memory::Memory;
use crate::text::{spell, word_hash};

impl Network<'_> {
    /// The length of a sentence's vector, d·k.
    pub(crate) const fn width(&self) -> usize {
        self.words.dimensions as usize * self.words.filters as usize
    }

    fn arithmetic(&self) -> Arithmetic {
        if self.words.precision == Precision::F32 {
            Arithmetic::Float
        } else {
            Arithmetic::Fixed
        }
    }

    pub(crate) fn is_valid(&self, vocabulary_rows: usize, answers: usize) -> bool {
        let width = self.width();
        let z = self
            .pairwise
            .as_ref()
            .map_or(width, |pairwise| pairwise.rows.into());
        // The dense layers come first: their u16 columns bound the width.
        self.pairwise
            .as_ref()
            .is_none_or(|pairwise| pairwise.is_valid(z, width))
            && self.output.is_valid(answers, z)
            && width != 0
            && self.words.is_valid(vocabulary_rows)
            && self.sentences.convolution().is_none_or(|layer| {
                layer.taps.len().is_multiple_of(4)
                    && (1..=usize::from(u16::MAX)).contains(&(layer.taps.len() / 4))
                    && layer.bias.len() == 4 * width
                    && all_in_range(layer.taps)
                    && all_in_range(layer.bias)
            })
    }
}

/// The network's state while it reads one question.
pub(crate) struct NetworkState<'e> {
    network: &'e Network<'e>,
    vocabulary: &'e Vocabulary<'e>,
    sentence: Sentence<'e>,
    /// A copy of `sentence` that can be finished without disturbing the original.
    draft: Sentence<'e>,
    paragraph: Paragraph<'e>,
    /// The sums of one window of either convolution, or z; zero between uses.
    sums: &'e mut [u32],
    /// The paragraph's vector.
    t: &'e mut [f32],
    dense_scratch: &'e mut [u32],
}

impl<'e> NetworkState<'e> {
    pub(crate) fn new(
        network: &'e Network<'e>,
        vocabulary: &'e Vocabulary<'e>,
        memory: &mut Memory<'e>,
    ) -> Self {
        let pairwise = network.pairwise.as_ref();
        let scratch = pairwise.map_or(0, |layer| layer.scratch_words());
        let sums = network.width().max(network.words.padded_dimensions());
        Self {
            network,
            vocabulary,
            sentence: Sentence::new(&network.words, memory),
            draft: Sentence::new(&network.words, memory),
            paragraph: Paragraph::new(network, memory),
            sums: memory.take(sums.max(network.output.columns.into())),
            t: memory.take(network.width()),
            dense_scratch: memory.take(scratch.max(network.output.scratch_words())),
        }
    }

    pub(crate) fn arithmetic(&self) -> Arithmetic {
        self.network.arithmetic()
    }

    pub(crate) fn reset(&mut self) {
        self.sums.fill(0);
        self.sentence.reset();
        self.paragraph.reset();
    }

    /// Reads a word, and returns whether it has a row of its own.
    pub(crate) fn word(&mut self, word: &[char], respelt: Option<u32>) -> bool {
        let known = read_word(
            self.vocabulary,
            (word, respelt),
            &mut self.sentence,
            self.sums,
        );
        if self.sentence.is_full() {
            self.pool_sentence();
        }
        known
    }

    pub(crate) fn end_sentence(&mut self) {
        if !matches!(self.network.sentences, Sentences::Joined) {
            self.pool_sentence();
        }
    }

    fn pool_sentence(&mut self) {
        if let Some(vector) = self.sentence.finish(self.sums) {
            self.paragraph
                .push(vector, bytemuck::must_cast_slice_mut(self.sums));
            self.sentence.reset();
        }
    }

    /// Starts to end the question, in a way that more text can undo.
    pub(crate) fn start_draft(&mut self) {
        self.draft.copy_from(&self.sentence);
    }

    /// [`Self::word`] for one of the last words.
    pub(crate) fn draft_word(&mut self, word: &[char], respelt: Option<u32>) -> bool {
        read_word(self.vocabulary, (word, respelt), &mut self.draft, self.sums)
    }

    /// Writes the scores that the question gets if it ends with the draft.
    pub(crate) fn score(&mut self, scores: &mut [f32]) {
        let last_sentence = self.draft.finish(self.sums);
        self.paragraph.vector(
            last_sentence,
            bytemuck::must_cast_slice_mut(self.sums),
            self.t,
        );

        let z = match &self.network.pairwise {
            Some(pairwise) => {
                let z = self
                    .sums
                    .get_mut(..pairwise.rows.into())
                    .unwrap_or_default();
                let z = bytemuck::must_cast_slice_mut(z);
                pairwise.apply(self.t, self.dense_scratch, z);
                z
            }
            None => &mut *self.t,
        };
        if self.network.unit_length {
            let inverse = 1.0 / crate::kernels::sqrt(z.iter().fold(1e-12, |sum, x| sum + x * x));
            z.iter_mut().for_each(|x| *x *= inverse);
        }
        self.network.output.apply(z, self.dense_scratch, scores);
        z.fill(0.0);
    }
}

#[inline(never)]
fn read_word(
    vocabulary: &Vocabulary<'_>,
    (word, respelt): (&[char], Option<u32>),
    sentence: &mut Sentence<'_>,
    sums: &mut [u32],
) -> bool {
    // A word with no row of its own is read as the key word that it is a misspelling of.
    if let Some(row) = respelt.and_then(|hash| vocabulary.row(hash))
        && vocabulary.row(word_hash(word)).is_none()
    {
        sentence.push(row, sums);
        return false;
    }
    spell(
        word,
        vocabulary.pieces,
        |hash| vocabulary.row(hash),
        |row| sentence.push(row, sums),
    )
}
