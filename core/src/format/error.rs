//! Why a model cannot be used.

use core::fmt;

use super::digits::Digits;
use super::tag::Tag;
use super::version::FORMAT_VERSION;
use crate::parts::{Lacking, Part};

/// Why a blob was refused or an engine could not start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The header is all `0xFF` or all `0x00`, as flash is before a model is written.
    Erased,
    /// The bytes do not start with a model's magic.
    NotAModel,
    /// The blob has a format version that this release does not read.
    UnsupportedVersion {
        /// The blob's version.
        found: u16,
    },
    /// The blob is cut short, or is larger than the flash region that holds it.
    Truncated {
        /// The blob's length in bytes.
        needed: usize,
        /// The bytes available.
        given: usize,
    },
    /// The checksum does not match.
    Damaged,
    /// The blob requires a section that this build does not read.
    UnknownSection(Tag),
    /// A section that the model needs is absent.
    MissingSection(Tag),
    /// A section has a wrong length or an impossible number, or appears twice.
    InvalidSection(Tag),
    /// The workspace is too small for this model.
    WorkspaceTooSmall {
        /// The `u32` words that the model needs.
        needed: usize,
        /// The words supplied.
        given: usize,
    },
    /// The model needs a part whose Cargo feature this build lacks.
    MissingPart(Part),
}

impl Error {
    /// The cause and the remedy, for firmware that does without `core::fmt`.
    pub const fn message(&self) -> &'static str {
        match self {
            Self::Erased => "no model: the flash is erased; write a model to it",
            Self::NotAModel => "not a model; use the file that `trainer export` wrote",
            Self::UnsupportedVersion { .. } => {
                "the model's format is newer than this engine; update the engine"
            }
            Self::Truncated { .. } => {
                "the model is truncated or too large for its flash; copy it again or lower --max-size"
            }
            Self::Damaged => "the model is damaged (wrong checksum); copy it again",
            Self::UnknownSection(_) => {
                "the model needs a section that this engine lacks; update the engine or turn on its feature"
            }
            Self::MissingPart(_) => {
                "the model needs a part that this engine lacks; turn on its feature"
            }
            Self::MissingSection(_) => "the model lacks a section; export it again",
            Self::InvalidSection(_) => "the model has an invalid section; export it again",
            Self::WorkspaceTooSmall { .. } => {
                "the model is too large for the workspace; enlarge the workspace"
            }
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        match self {
            Self::Erased | Self::NotAModel | Self::Damaged => Ok(()),
            Self::UnsupportedVersion { found } => {
                let [found, newest] = [*found, FORMAT_VERSION].map(|own| Digits(own.into()));
                write!(f, " (format {found}, engine reads {newest})")
            }
            &Self::Truncated { needed, given } => {
                write!(f, " ({} of {} bytes)", Digits(given), Digits(needed))
            }
            Self::UnknownSection(tag) | Self::MissingSection(tag) | Self::InvalidSection(tag) => {
                write!(f, " (section {tag})")
            }
            Self::MissingPart(part) => write!(f, " ({})", Lacking(*part)),
            &Self::WorkspaceTooSmall { needed, given } => {
                write!(
                    f,
                    " ({} words needed, {} given)",
                    Digits(needed),
                    Digits(given)
                )
            }
        }
    }
}

impl core::error::Error for Error {}
