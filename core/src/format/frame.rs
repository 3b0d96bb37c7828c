//! The list of tagged sections that follows the header.

use serde::{Deserialize, Serialize};

use super::error::Error;
use super::tag::Tag;

/// One entry of the list.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Section<'a> {
    /// What the body holds.
    pub tag: Tag,
    /// Whether a reader that does not know the tag must refuse the blob, or may skip the section.
    pub required: bool,
    /// A postcard-encoded [`Body`].
    pub body: &'a [u8],
}

/// A body does not decode, or is the second of its kind. It carries no tag, as the caller knows
/// that, and passing a whole [`Error`] up from each section costs code.
#[derive(Debug)]
pub(crate) struct Malformed;

/// The content of one kind of section.
pub trait Body<'a>: Serialize + Deserialize<'a> {
    /// The tag that it is stored under.
    const TAG: Tag;
    /// What to write as [`Section::required`]. It is false only if a reader that skips the section
    /// answers and declines as soundly as one that reads it.
    const REQUIRED: bool;
}

impl<'a> Section<'a> {
    /// The first field of the body.
    pub(crate) fn first_field<T: Deserialize<'a>>(&self) -> Option<T> {
        postcard::from_bytes(self.body).ok()
    }

    /// Decodes the body into `slot`, which must still be empty.
    // Not inlined, so that the sections' temporaries share one piece of stack.
    #[inline(never)]
    pub(crate) fn decode_into<T: Body<'a>>(&self, slot: &mut Option<T>) -> Result<(), Malformed> {
        match postcard::take_from_bytes(self.body) {
            Ok((body, [])) if slot.is_none() => {
                *slot = Some(body);
                Ok(())
            }
            _ => Err(Malformed),
        }
    }
}

/// The body in `slot`, if the blob had one and it is `valid`.
pub(crate) fn checked<'a, 'b, T: Body<'a>>(
    slot: &'b Option<T>,
    valid: impl FnOnce(&T) -> bool,
) -> Result<&'b T, Error> {
    let body = slot.as_ref().ok_or(Error::MissingSection(T::TAG))?;
    if valid(body) {
        Ok(body)
    } else {
        Err(Error::InvalidSection(T::TAG))
    }
}

/// Walks the bytes that [`Header::verify`](super::Header::verify) returns.
pub fn sections(mut bytes: &[u8]) -> impl Iterator<Item = Result<Section<'_>, Error>> {
    core::iter::from_fn(move || {
        let rest = Some(core::mem::take(&mut bytes)).filter(|rest| !rest.is_empty())?;
        Some(match postcard::take_from_bytes(rest) {
            Ok((section, rest)) => {
                bytes = rest;
                Ok(section)
            }
            Err(_) => Err(Error::Damaged),
        })
    })
}
