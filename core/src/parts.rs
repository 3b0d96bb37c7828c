//! The parts of the engine that a build can leave out.

use core::fmt;

/// A part of the engine that only some models need.
///
/// A build has every part, unless the environment variable `HCNN_PARTS` lists some while this crate
/// is compiled for a chip or for WebAssembly. It then has no code for the others, and refuses a model that needs one with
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
}

/// A bit for each part that this build has.
const BUILT: u32 = match option_env!("HCNN_PARTS") {
    // Never on a computer, where the trainer and build scripts run in the same environment.
    Some(list) if !list.is_empty() && cfg!(not(any(unix, windows))) => match parse(list.as_bytes())
    {
        Some(parts) => parts,
        None => panic!("HCNN_PARTS names an unknown part; copy the list from `trainer inspect`"),
    },
    _ => u32::MAX,
};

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
    ];

    /// Its name in `HCNN_PARTS`.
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
        }
    }

    /// Whether this build has it.
    #[inline(always)]
    pub const fn is_built(self) -> bool {
        BUILT & self.bit() != 0
    }

    #[inline(always)]
    const fn bit(self) -> u32 {
        1 << self as u32
    }

    /// Refuses a model that `needs` a part which this build lacks.
    #[inline(always)]
    pub(crate) fn require(needs: impl Fn(Self) -> bool) -> Result<(), Self> {
        let is_missing = |part: &Self| BUILT != u32::MAX && !part.is_built() && needs(*part);
        Self::ALL
            .iter()
            .copied()
            .find(is_missing)
            .map_or(Ok(()), Err)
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

/// The parts in a list that is separated by commas or spaces; `None` if one is unknown.
const fn parse(mut list: &[u8]) -> Option<u32> {
    let mut parts = 0;
    while let [first, rest @ ..] = list {
        if matches!(first, b',' | b' ') {
            list = rest;
            continue;
        }
        let mut known = Part::ALL;
        list = loop {
            let [part, others @ ..] = known else {
                return None;
            };
            if let Some((name, rest @ ([] | [b',' | b' ', ..]))) =
                list.split_at_checked(part.name().len())
                && name.eq_ignore_ascii_case(part.name().as_bytes())
            {
                parts |= part.bit();
                break rest;
            }
            known = others;
        };
    }
    Some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_names_whole_parts() {
        for &part in Part::ALL {
            assert_eq!(parse(part.name().as_bytes()), Some(part.bit()));
        }
        let both = Part::Index.bit() | Part::Int4.bit();
        assert_eq!(parse(b" Int4, index,"), Some(both));
        assert_eq!([b"int", &b"int40"[..], b"index;int4"].map(parse), [None; 3]);
    }
}
