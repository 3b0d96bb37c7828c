//! What each answer is about, and how that bears on confidence.

use serde::{Deserialize, Serialize};

use super::{Body, Tag, Vocabulary};

/// The key words of the answers.
///
/// A question's word takes the row of its stem, or else of a spelling that it shares. The question
/// conflicts with an answer that is not [`Self::NEGATED`] if it negates one of that answer's
/// [strong](Self::STRONG) keys, or has one with "un" before it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct KeyWords<'a> {
    /// The keys, which are stems; and the common words, whole.
    #[serde(borrow)]
    pub keys: Vocabulary<'a>,
    /// For each of those, how much it tells, out of 255. A common word has 0.
    pub information: &'a [u8],
    /// The ways in which a key word may be misspelt or inflected: its [`variants`](super::keys::variants).
    pub spellings: Vocabulary<'a>,
    /// For each of those, its place in `words`, as u16.
    pub spelt: &'a [u8],
    /// Each word that has spellings: its hash as u32, then its key's row as u16.
    pub words: &'a [u8],
    /// The answers' postings: a u16, in rising order within an answer, then a strength out of 255.
    pub postings: &'a [u8],
    /// The posting at which each answer starts, then their number, as u32.
    pub starts: &'a [u8],
    /// Empty beside a [`Calibrator`](super::Calibrator). A blob with none has the same here, but with
    /// only the first [`Self::EVIDENCE`] of each row. Its confidence falls to a fifth on a conflict; for
    /// at most two keys, of which one is swapped; or with none of the answer's keys and no cosine.
    pub weights: &'a [u8],
}

impl KeyWords<'_> {
    /// How many numbers [`Self::weights`] weigh.
    pub const EVIDENCE: usize = 10;
    /// A posting below this is the row of a key that the answer has. Up to `0xDFFF` they are
    /// [`frames`](super::keys::frames): hashes of the words around a key in one of its questions.
    pub const MAX_KEYS: usize = 0xC000;
    /// The posting which says that one of an answer's questions has a negation.
    pub const NEGATED: u16 = 0xFFFE;
    /// In a blob with no [`Details`](super::Details), the posting which says that one of an answer's strong keys is a number.
    /// Any other number then conflicts with it.
    pub const NUMBERED: u16 = 0xFFFF;
    /// The strength of a key that an answer would not be itself without.
    pub const STRONG: u8 = 178;
    /// The key of a text of several words, all of them common.
    pub const NO_KEY: u32 = 0x5EED_0001;
}

impl<'a> Body<'a> for KeyWords<'a> {
    const TAG: Tag = Tag(*b"KEYS");
    const REQUIRED: bool = true;
}
