//! The section for small talk, and for two questions in one.

use serde::{Deserialize, Serialize};

use super::{Body, Tag};

/// What every lobby is told, whatever its sheet says. Nothing is checked on loading.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct SmallTalk<'a> {
    /// Rows as in [`Triggers`](super::Triggers), each with a phrase's code in place of an answer.
    pub phrases: &'a [u8],
    /// For each language, the reply for each of [`Self::LABELS`].
    pub strings: &'a str,
    /// Where each of those ends, as u32.
    pub ends: &'a [u8],
    /// For each of [`Self::LABELS`], the answer to give: the sheet's own, a built-in one from
    /// [`Self::FIRST`] on, or `u16::MAX` to decline.
    pub answers: [u16; 4],
}

impl SmallTalk<'_> {
    /// The ids of its replies. Of several in one question, the last is given.
    pub const LABELS: [&'static str; 4] = ["(hello)", "(thanks)", "(goodbye)", "(help)"];

    /// The number that stands for the first of those. No answer of a sheet has it.
    pub const FIRST: u16 = u16::MAX - Self::LABELS.len() as u16;

    /// The bits of a code that hold one more than a place in [`Self::LABELS`], or [`Self::PERSON`].
    pub const KIND: u16 = 7;
    /// Asks for a person. That gets the reply for help, unless the sheet has an answer.
    pub const PERSON: u16 = 5;
    /// Flags a phrase that may stand beside any small talk.
    pub const FILLER: u16 = 8;
    /// Flags one that may join two questions.
    pub const JOINS: u16 = 16;
    /// Flags one that starts a question.
    pub const ASKS: u16 = 32;
    /// A code's high byte has a bit for each language that says it.
    pub const FIRST_LANGUAGE: u16 = 256;
}

impl<'a> Body<'a> for SmallTalk<'a> {
    const TAG: Tag = Tag(*b"TALK");
    const REQUIRED: bool = false;
}
