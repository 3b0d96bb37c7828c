//! What the host and the device say to each other, one message a [`frame`].
//!
//! A request is a kind byte, a little-endian `u32` and data. Its reply repeats the first two with
//! the kind's top bit set, so that a late reply cannot be taken for another request's.

use super::{UpdateError, frame};
use crate::parts::{self, Part};

/// The version of this protocol.
pub const PROTOCOL_VERSION: u32 = 1;
/// The most that one [`Request::Data`] carries.
pub const MAX_DATA: usize = 256;

const REPLY_BIT: u8 = 0x80;
/// Leaves room in a reply for an error's own words.
const MAX_CAUSE: usize = 160;

/// A message from the host. Each may be repeated when its reply is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request<'a> {
    /// Asks for the device's [`Capacity`].
    Hello,
    /// Starts a transfer.
    Begin {
        /// The file's size in bytes.
        length: u32,
    },
    /// Carries the file's next bytes.
    Data {
        /// Where `bytes` stand in the file.
        offset: u32,
        /// At most [`MAX_DATA`] bytes.
        bytes: &'a [u8],
    },
    /// Validates the model and switches to it.
    Commit,
}

impl<'a> Request<'a> {
    /// The kind and number that identify this request and its reply.
    pub fn tag(&self) -> MessageTag {
        let (kind, number) = match *self {
            Self::Hello => (b'H', 0),
            Self::Begin { length } => (b'B', length),
            Self::Data { offset, .. } => (b'D', offset),
            Self::Commit => (b'C', 0),
        };
        MessageTag { kind, number }
    }

    /// Sends the request as a frame.
    pub fn encode(&self, send: &mut impl FnMut(u8)) {
        let MessageTag { kind, number } = self.tag();
        let data = match *self {
            Self::Data { bytes, .. } => bytes,
            _ => &[],
        };
        frame::encode(&[&[kind], &number.to_le_bytes(), data], send);
    }

    pub(super) fn new(MessageTag { kind, number }: MessageTag, bytes: &'a [u8]) -> Option<Self> {
        match kind {
            b'H' => Some(Self::Hello),
            b'B' => Some(Self::Begin { length: number }),
            b'D' => Some(Self::Data {
                offset: number,
                bytes,
            }),
            b'C' => Some(Self::Commit),
            _ => None,
        }
    }
}

/// The start of every message. The default tags the reply to a damaged frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MessageTag {
    kind: u8,
    number: u32,
}

impl MessageTag {
    pub(super) fn split(payload: &[u8]) -> Option<(Self, &[u8])> {
        let (&kind, rest) = payload.split_first()?;
        let (&number, rest) = rest.split_first_chunk()?;
        let number = u32::from_le_bytes(number);
        Some((Self { kind, number }, rest))
    }

    pub(super) fn is_reply(self) -> bool {
        self.kind & REPLY_BIT != 0
    }
}

/// A message from the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply<'a> {
    /// The tag of the request that this answers.
    pub tag: MessageTag,
    /// 0, or an [`UpdateError::code`].
    pub status: u8,
    /// The result, or the error in words, so that a host can explain a code that it does not know.
    pub data: &'a [u8],
}

impl<'a> Reply<'a> {
    /// Reads a frame's payload. Returns `None` if it is no reply, such as an echoed request.
    pub fn parse(payload: &'a [u8]) -> Option<Self> {
        let (mut tag, rest) = MessageTag::split(payload).filter(|(tag, _)| tag.is_reply())?;
        tag.kind &= !REPLY_BIT;
        let (&status, data) = rest.split_first()?;
        Some(Self { tag, status, data })
    }

    /// `more` is the rest of the data, or the driver's cause of an error.
    pub(super) fn send(
        tag: MessageTag,
        result: Result<&[u8], UpdateError>,
        more: &[u8],
        send: &mut impl FnMut(u8),
    ) {
        let (status, data) = match result {
            Ok(data) => (0, data),
            Err(error) => (error.code(), error.message().as_bytes()),
        };
        let (kind, number) = (tag.kind | REPLY_BIT, tag.number.to_le_bytes());
        let more = more.get(..MAX_CAUSE).unwrap_or(more);
        let between: &[u8] = if status == 0 || more.is_empty() {
            b""
        } else {
            b": "
        };
        frame::encode(&[&[kind], &number, &[status], data, between, more], send);
    }
}

/// What a device can run: its reply to [`Request::Hello`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capacity {
    /// The device's [`PROTOCOL_VERSION`].
    pub protocol_version: u32,
    /// The newest blob format that it reads.
    pub format_version: u32,
    /// The RAM that it gives the engine.
    pub workspace_bytes: u32,
    /// The size of one slot.
    pub slot_bytes: u32,
    /// 2 if it takes updates, otherwise 1.
    pub slots: u32,
    /// The parts of the engine that it has, a bit each.
    pub parts: u32,
    /// Whether it runs passage models.
    pub has_passages: bool,
    /// The key that must have signed a model, if it has one.
    pub public_key: Option<[u8; 32]>,
}

const HAS_PASSAGES: u32 = 1 << 0;
/// The key follows the numbers.
const HAS_KEY: u32 = 1 << 1;

impl Capacity {
    /// Reads a reply's data, and ignores the fields that later versions append.
    pub fn parse(data: &[u8]) -> Option<Self> {
        let field = |place: usize| Some(u32::from_le_bytes(*data.as_chunks().0.get(place)?));
        let flags = field(6)?;
        Some(Self {
            protocol_version: field(0)?,
            format_version: field(1)?,
            workspace_bytes: field(2)?,
            slot_bytes: field(3)?,
            slots: field(4)?,
            parts: field(5)?,
            has_passages: flags & HAS_PASSAGES != 0,
            public_key: match flags & HAS_KEY {
                0 => None,
                _ => Some(*data.get(7 * 4..)?.first_chunk()?),
            },
        })
    }

    /// Whether the device was built without `part`.
    pub fn lacks(&self, part: Part) -> bool {
        self.parts >> part as u32 & 1 == 0
    }

    /// The numbers with which this build replies.
    pub(super) fn numbers(
        workspace_bytes: u32,
        slot_bytes: u32,
        slots: u32,
        has_key: bool,
    ) -> [[u8; 4]; 7] {
        let passages = if cfg!(feature = "passages") {
            HAS_PASSAGES
        } else {
            0
        };
        [
            PROTOCOL_VERSION,
            crate::FORMAT_VERSION.into(),
            workspace_bytes,
            slot_bytes,
            slots,
            parts::BUILT,
            passages | if has_key { HAS_KEY } else { 0 },
        ]
        .map(u32::to_le_bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_keeps_its_bit() {
        let released = "index many-answers key-words triggers int2 int4 int8 f32 \
            sentence-convolution pairwise all-scripts format-1 compressed-text";
        for (bit, name) in released.split(' ').enumerate() {
            let part = Part::ALL.iter().find(|part| part.name() == name);
            assert_eq!(part.map(|&part| part as usize), Some(bit), "{name}");
        }
    }
}
