//! The parts of the engine that a build can leave out.

use core::fmt;

/// A part of the engine that only some models need.
///
/// Each is a Cargo feature of its [name](Self::name), and all but [`Self::CompressedText`] are on by
/// default. A build without one has no code for it, and refuses a model that needs it with
/// [`Error::MissingPart`](crate::Error::MissingPart). `trainer inspect` prints a model's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The index of words, word pairs and character n-grams.
    Index,
    /// An index of more than 256 answers.
    ManyAnswers,
    /// The key words, which judge the best guess.
    KeyWords,
    /// Phrases that fix a reply wherever they occur.
    Triggers,
    /// A network with 2-bit weights, in fixed point.
    Int2,
    /// A network with 4-bit weights, in fixed point.
    Int4,
    /// A network with 8-bit weights, in fixed point.
    Int8,
    /// A network in f32 arithmetic, whatever its weights.
    F32,
    /// The network's convolution over sentences.
    SentenceConvolution,
    /// The network's pairwise layer.
    Pairwise,
    /// The case, accents and variant forms of all but European Latin letters.
    AllScripts,
    /// Models in format 1.
    Format1,
    /// Compressed answers. Their text comes only through a
    /// [`Conversation`](crate::conversation::Conversation), and every borrowed text is the label.
    CompressedText,
}

/// A bit for each part that this build has.
pub(crate) const BUILT: u32 = {
    let (mut bits, mut parts) = (0, Part::ALL);
    while let [part, rest @ ..] = parts {
        bits |= part.is_built() as u32 * part.bit();
        parts = rest;
    }
    bits
};

const _: () = assert!(
    Part::Index.is_built() || HAS_NETWORK,
    "hcnn has no scorer; turn on its default features, or those that `trainer inspect` lists"
);

impl Part {
    /// Every part.
    pub const ALL: &[Self] = &[
        Self::Index,
        Self::ManyAnswers,
        Self::KeyWords,
        Self::Triggers,
        Self::Int2,
        Self::Int4,
        Self::Int8,
        Self::F32,
        Self::SentenceConvolution,
        Self::Pairwise,
        Self::AllScripts,
        Self::Format1,
        Self::CompressedText,
    ];

    /// The name of its Cargo feature.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Index => "index",
            Self::ManyAnswers => "many-answers",
            Self::KeyWords => "key-words",
            Self::Triggers => "triggers",
            Self::Int2 => "int2",
            Self::Int4 => "int4",
            Self::Int8 => "int8",
            Self::F32 => "f32",
            Self::SentenceConvolution => "sentence-convolution",
            Self::Pairwise => "pairwise",
            Self::AllScripts => "all-scripts",
            Self::Format1 => "format-1",
            Self::CompressedText => "compressed-text",
        }
    }

    /// Whether this build has it.
    #[inline(always)]
    pub const fn is_built(self) -> bool {
        match self {
            Self::Index => cfg!(feature = "index"),
            Self::ManyAnswers => cfg!(feature = "many-answers"),
            Self::KeyWords => cfg!(feature = "key-words"),
            Self::Triggers => cfg!(feature = "triggers"),
            Self::Int2 => cfg!(feature = "int2"),
            Self::Int4 => cfg!(feature = "int4"),
            Self::Int8 => cfg!(feature = "int8"),
            Self::F32 => cfg!(feature = "f32"),
            Self::SentenceConvolution => cfg!(feature = "sentence-convolution"),
            Self::Pairwise => cfg!(feature = "pairwise"),
            Self::AllScripts => cfg!(feature = "all-scripts"),
            Self::Format1 => cfg!(feature = "format-1"),
            Self::CompressedText => cfg!(feature = "compressed-text"),
        }
    }

    #[inline(always)]
    const fn bit(self) -> u32 {
        1 << self as u32
    }

    /// Refuses a network that `needs` a part which this build lacks.
    #[inline(always)]
    pub(crate) fn require(needs: impl Fn(Self) -> bool) -> Result<(), Self> {
        let is_missing = |part: &Self| !part.is_built() && needs(*part);
        let parts = [
            Self::Int2,
            Self::Int4,
            Self::Int8,
            Self::F32,
            Self::SentenceConvolution,
            Self::Pairwise,
        ];
        parts.into_iter().find(is_missing).map_or(Ok(()), Err)
    }

    /// `slot`, as the compiler can see that it is empty when the part is left out.
    #[inline(always)]
    pub(crate) fn keep<T>(self, slot: Option<T>) -> Option<T> {
        slot.filter(|_| self.is_built())
    }
}

/// Whether this build has a network of any precision.
pub(crate) const HAS_NETWORK: bool = HAS_FIXED_NETWORK || Part::F32.is_built();

/// Whether it has one in fixed point.
pub(crate) const HAS_FIXED_NETWORK: bool =
    Part::Int2.is_built() || Part::Int4.is_built() || Part::Int8.is_built();

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Shows a part that this build lacks. Only those can be missing, so a firmware links no other's name.
pub(crate) struct Lacking(pub(crate) Part);

impl fmt::Display for Lacking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; Part::ALL.len()] = {
            let (mut names, mut parts) = ([""; _], Part::ALL);
            while let [part, rest @ ..] = parts {
                if !part.is_built() {
                    names[*part as usize] = part.name();
                }
                parts = rest;
            }
            names
        };
        f.write_str(NAMES.get(self.0 as usize).unwrap_or(&""))
    }
}
