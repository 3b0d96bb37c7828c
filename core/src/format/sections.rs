//! What each section holds. Arrays are little-endian bytes, because postcard borrows nothing else.

use serde::{Deserialize, Serialize};

use super::{Body, Tag};
use crate::parts::Part;
use crate::text::{Features, Spelling};

/// The largest magnitude of any stored f32. Below it, no sum in the engine can overflow.
pub const MAX_MAGNITUDE: f32 = 1_048_576.0;

/// Whether a stored number is finite and within [`MAX_MAGNITUDE`].
pub fn in_range(number: f32) -> bool {
    number.abs().to_bits() <= MAX_MAGNITUDE.to_bits()
}

#[inline(never)]
pub(crate) fn all_in_range(numbers: &[u8]) -> bool {
    numbers
        .as_chunks()
        .0
        .iter()
        .all(|bytes| in_range(f32::from_le_bytes(*bytes)))
}

/// What the model says about itself.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Info<'a> {
    /// The owner's name for this edition of the content.
    pub content_version: &'a str,
    /// What to show when the model declines.
    pub decline_text: &'a str,
}

/// Each answer's label and text.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Answers<'a> {
    /// First label, first text, second label and so on. An empty text stands for its label.
    pub strings: &'a str,
    /// Where each of those ends, as u32.
    pub ends: &'a [u8],
}

/// Finds a word's row from its hash. A row's number is the position of its fingerprint.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Vocabulary<'a> {
    /// How a word with no row of its own is read.
    pub spelling: Spelling,
    /// Each bucket's first row, then the number of rows, as u16.
    pub buckets: &'a [u8],
    /// The low half of each row's hash, as u16.
    pub fingerprints: &'a [u8],
}

/// The bucket, out of at most 65,536, that the high half of a hash selects.
pub const fn bucket_of(hash: u32, buckets: usize) -> usize {
    ((hash >> 16).wrapping_mul(buckets as u32) >> 16) as usize
}

/// How weights are stored. With `n` bits, code `c` stands for `(2c + 1 - 2^n)` times a scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Precision {
    /// Plain f32, with no scales.
    F32,
    /// 256 levels.
    Int8,
    /// 16 levels.
    Int4,
    /// 4 levels.
    Int2,
}

impl Precision {
    /// The bits that a weight takes.
    pub const fn bits(self) -> usize {
        match self {
            Self::F32 => 32,
            Self::Int8 => 8,
            Self::Int4 => 4,
            Self::Int2 => 2,
        }
    }

    /// The largest code, or zero for f32.
    pub const fn max_code(self) -> i32 {
        match self {
            Self::F32 => 0,
            Self::Int8 => 255,
            Self::Int4 => 15,
            Self::Int2 => 3,
        }
    }

    /// The largest scale that a word vector has, so that its levels fit an i16 with a code added. A
    /// larger one counts as this, except in the paper's filters in fixed point.
    pub const fn max_scale(self) -> u8 {
        match self {
            Self::Int8 => 127,
            _ => u8::MAX,
        }
    }

    /// The part of the engine that runs it in [`Arithmetic::Fixed`].
    pub const fn part(self) -> Part {
        match self {
            Self::F32 => Part::F32,
            Self::Int8 => Part::Int8,
            Self::Int4 => Part::Int4,
            Self::Int2 => Part::Int2,
        }
    }

    /// The 32-bit words that hold this many weights.
    pub const fn words(self, weights: usize) -> usize {
        weights.saturating_mul(self.bits()).div_ceil(32)
    }
}

/// What a network is run in. It belongs to the blob, so that every machine gives the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// With f32 weights, or a [`FloatArithmetic`] section.
    F32,
    /// Integers.
    Fixed,
}

impl Arithmetic {
    /// That of a network whose word vectors have this `precision`.
    pub const fn of(precision: Precision, has_section: bool) -> Self {
        match (precision, has_section) {
            (Precision::F32, _) | (_, true) => Self::F32,
            _ => Self::Fixed,
        }
    }
}

/// How a [`Network`] stores its sentence convolution, and its dense layers' scales and biases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbers {
    /// As f32: in format 1, and for [`Arithmetic::F32`].
    Floats,
    /// As i32: scales with [`Dense::SCALE_BITS`], and the others with [`Self::FRACTION_BITS`].
    Fixed,
}

impl Numbers {
    /// Fractional bits of a fixed-point number.
    pub const FRACTION_BITS: u32 = 16;

    /// Those of a network in a blob of this `version`.
    pub const fn of(arithmetic: Arithmetic, version: u16) -> Self {
        match (arithmetic, version) {
            (Arithmetic::F32, _) | (_, ..2) => Self::Floats,
            _ => Self::Fixed,
        }
    }

    /// Whether they are f32, as the compiler can see that they are not in a build that reads none.
    #[inline(always)]
    pub(crate) const fn are_floats(self) -> bool {
        (Part::Format1.is_built() || Part::F32.is_built() || cfg!(feature = "passages"))
            && matches!(self, Self::Floats)
    }

    /// `number` as it is stored, with this many fractional `bits` if it is fixed point.
    pub fn store(self, number: f32, bits: u32) -> [u8; 4] {
        match self {
            Self::Floats => number.to_le_bytes(),
            Self::Fixed => (libm::roundf(number * (1 << bits) as f32) as i32).to_le_bytes(),
        }
    }

    pub(crate) fn are_in_range(self, numbers: &[u8]) -> bool {
        !self.are_floats() || all_in_range(numbers)
    }
}

/// The word vectors X and the convolution over them, equations (2) and (3).
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct WordConvolution<'a> {
    /// How `vectors` is stored.
    pub precision: Precision,
    /// The paper's d.
    pub dimensions: u16,
    /// The paper's k.
    pub filters: u16,
    /// The paper's hs.
    pub window: u16,
    /// Zero vectors put before and after each sentence; less than `window`.
    pub padding: u16,
    /// X: rows of [`Self::padded_dimensions`] weights, the first in the lowest bits.
    pub vectors: &'a [u8],
    /// Each row's scale as a u8; empty for f32.
    pub scales: &'a [u8],
    /// W1 by filter, times the scales' unit: f32, or in fixed point i32 with [`Self::TAP_BITS`].
    pub taps: &'a [u8],
    /// b1 by filter, padded like a row: f32, or in fixed point i32 with [`Self::BIAS_BITS`].
    pub bias: &'a [u8],
}

impl WordConvolution<'_> {
    /// Fractional bits of a fixed-point tap.
    pub const TAP_BITS: u32 = 24;
    /// Fractional bits of a fixed-point bias.
    pub const BIAS_BITS: u32 = 20;

    /// A row's stored length: d rounded up to a multiple of 8.
    pub const fn padded_dimensions(&self) -> usize {
        (self.dimensions as usize + 7) & !7
    }

    /// A row's length in bytes.
    pub const fn row_bytes(&self) -> usize {
        self.padded_dimensions() / 8 * self.precision.bits()
    }
}

/// How a question's sentences become one vector.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Sentences<'a> {
    /// Their vectors are averaged, as in CNN-2.
    Averaged,
    /// Their vectors are convolved, as in HCNN.
    Convolved(#[serde(borrow)] SentenceConvolution<'a>),
    /// They are read as one sentence, so that a short one counts for no more than its words.
    Joined,
}

impl<'a> Sentences<'a> {
    /// The convolution, if there is one.
    pub const fn convolution(&self) -> Option<&SentenceConvolution<'a>> {
        match self {
            Self::Convolved(layer) => Some(layer),
            Self::Averaged | Self::Joined => None,
        }
    }
}

/// The convolution over sentences, equations (6) and (7).
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SentenceConvolution<'a> {
    /// W3, as ht [`Numbers`].
    pub taps: &'a [u8],
    /// b3, as d·k [`Numbers`].
    pub bias: &'a [u8],
}

/// A matrix, and perhaps a bias, that a vector is multiplied by.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Dense<'a> {
    /// How `weights` is stored.
    pub precision: Precision,
    /// Outputs.
    pub rows: u16,
    /// Inputs.
    pub columns: u16,
    /// 32-bit words; the words of each four rows are interleaved. See [`Self::position`].
    pub weights: &'a [u8],
    /// Each row's scale, as [`Numbers`]; empty for f32.
    pub scales: &'a [u8],
    /// Each row's bias, as [`Numbers`]; or empty.
    pub bias: &'a [u8],
}

impl Dense<'_> {
    /// Fractional bits of a fixed-point scale.
    pub const SCALE_BITS: u32 = 24;

    /// The length that `weights` has, rows being padded to a multiple of four.
    pub const fn weight_bytes(&self) -> usize {
        let words = self.precision.words(self.columns as usize);
        (self.rows as usize).div_ceil(4).saturating_mul(16 * words)
    }

    /// The word of `weights` that holds a weight, and its lowest bit there.
    ///
    /// Even columns fill a word's low half and odd ones its high half, so that a shift and a mask
    /// give the two operands of a dual multiply-add.
    pub const fn position(&self, row: usize, column: usize) -> (usize, usize) {
        let bits = self.precision.bits();
        let words = self.precision.words(self.columns as usize);
        let word = (row / 4 * words + column * bits / 32) * 4 + row % 4;
        let shift = if bits == 32 {
            0
        } else {
            column / 2 * bits % 16 + column % 2 * 16
        };
        (word, shift)
    }
}

/// HCNN-E's weights.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Network<'a> {
    /// Words to sentences.
    #[serde(borrow)]
    pub words: WordConvolution<'a>,
    /// Sentences to a paragraph.
    pub sentences: Sentences<'a>,
    /// W4, equation (8). Without it z is the paragraph's vector, as in HCNN.
    pub pairwise: Option<Dense<'a>>,
    /// Whether z is scaled to length one.
    pub unit_length: bool,
    /// W5 and b5, equation (17).
    pub output: Dense<'a>,
}

/// More filters of the word convolution, which span all dimensions and end in a ReLU. A row weighs
/// a window's vectors end to end, and includes the unit of their scales.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct WideFilters<'a> {
    /// Whole groups of four rows, with a bias. It is f32 if the vectors are, and else has 8 or 4 bits.
    #[serde(borrow)]
    pub layer: Dense<'a>,
    /// At 8 bits, a u32 for each row: the sum of the products of each even byte of its words with the next.
    pub products: &'a [u8],
}

/// Says that a quantised network is run in f32.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FloatArithmetic {}

/// Finds the answers that a feature speaks for or against.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Index<'a> {
    /// The features that a question is cut into.
    pub features: Features,
    /// Turns summed weights, over the root of the number of features, into a score.
    pub scale: f32,
    /// A posting has the answer in this many low bits and a signed weight above them. It takes
    /// two bytes from 8 to [`Self::NARROW`], and three at [`Self::WIDE`].
    pub answer_bits: u8,
    /// Where each bucket starts in `entries`, then their length, as u32.
    pub buckets: &'a [u8],
    /// Each entry is a u16 head, then its postings. The head's low four bits are the number of
    /// postings less one, and the rest are [`Self::fingerprint`]. A bucket is in fingerprint
    /// order, and a longer list takes several entries.
    pub entries: &'a [u8],
}

impl Index<'_> {
    /// The `answer_bits` of three-byte postings.
    pub const WIDE: u8 = 16;
    /// The most `answer_bits` that two-byte postings have.
    pub const NARROW: u8 = 10;
    /// The most postings in one entry.
    pub const ENTRY_POSTINGS: usize = 16;

    /// The bits of a feature's hash that its entries' heads keep.
    pub const fn fingerprint(hash: u32) -> u16 {
        hash as u16 & 0xFFF0
    }

    /// A posting's length in bytes.
    pub const fn posting_bytes(&self) -> usize {
        if self.answer_bits == Self::WIDE { 3 } else { 2 }
    }
}

/// Has a fixed-point network that reads only whole words score only the index's best [`Self::ANSWERS`]. Each
/// of the others gets the least of those scores, and so stays below them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Reranking {
    /// The network is skipped if the index's best score is further than this above its next.
    pub lead: f32,
    /// Each score is then the index's times this, which is not negative,
    pub stretch: f32,
    /// plus this.
    pub base: f32,
    /// How many words wait for that decision. The convolutions start on a longer question at once.
    pub waiting: u8,
}

impl Reranking {
    /// How many answers the network scores.
    pub const ANSWERS: usize = 8;
}

/// Says that no text that the model matches needs [`Part::AllScripts`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Latin {}

/// Bytes that only move the next section. No reader looks at them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Padding<'a>(pub &'a [u8]);

/// When to decline.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// The least confidence that is answered.
    pub threshold: f32,
    /// Weights of a logistic estimate that the question is in scope, over 1, the best score and
    /// the share of known words. Confidence is that estimate times the best probability.
    pub in_scope: [f32; 3],
}

impl<'a> Body<'a> for Info<'a> {
    const TAG: Tag = Tag(*b"INFO");
    const REQUIRED: bool = false;
}

impl<'a> Body<'a> for Answers<'a> {
    const TAG: Tag = Tag(*b"ANSW");
    const REQUIRED: bool = true;
}

impl<'a> Body<'a> for Vocabulary<'a> {
    const TAG: Tag = Tag(*b"VOCB");
    const REQUIRED: bool = true;
}

impl<'a> Body<'a> for Network<'a> {
    const TAG: Tag = Tag(*b"NETW");
    const REQUIRED: bool = true;
}

impl<'a> Body<'a> for WideFilters<'a> {
    const TAG: Tag = Tag(*b"WIDE");
    const REQUIRED: bool = true;
}

impl Body<'_> for FloatArithmetic {
    const TAG: Tag = Tag(*b"FLOT");
    const REQUIRED: bool = true;
}

impl<'a> Body<'a> for Index<'a> {
    const TAG: Tag = Tag(*b"INDX");
    const REQUIRED: bool = true;
}

impl Body<'_> for Reranking {
    const TAG: Tag = Tag(*b"RANK");
    const REQUIRED: bool = true;
}

impl<'a> Body<'a> for Padding<'a> {
    const TAG: Tag = Tag(*b"PADS");
    const REQUIRED: bool = false;
}

impl Body<'_> for Latin {
    const TAG: Tag = Tag(*b"LATN");
    const REQUIRED: bool = false;
}

impl Body<'_> for Calibration {
    const TAG: Tag = Tag(*b"CALB");
    const REQUIRED: bool = true;
}
