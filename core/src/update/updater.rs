//! The device's end of the update protocol.

use super::flash::room;
use super::frame::Decoder;
use super::message::{Capacity, MessageTag, Reply, Request};
use super::{Candidate, Flash, Installer, UpdateError};

/// What an [`Updater`] did with a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// The byte is no part of a frame, so it belongs to the console.
    Ignored,
    /// The byte was part of a frame.
    Taken,
    /// The byte ended a commit, which may have erased the old model: load the active one again.
    Reload,
}

/// Serves `trainer push`, one received byte at a time.
pub struct Updater {
    decoder: Decoder,
    installer: Installer,
    /// Kept for a host that lost the reply and asks again.
    committed: Option<Result<(), UpdateError>>,
    is_locked: bool,
}

impl Updater {
    /// An updater for firmware that gives the engine `workspace_words` of workspace.
    pub const fn new(workspace_words: usize) -> Self {
        Self {
            decoder: Decoder::new(),
            installer: Installer::new(workspace_words),
            committed: None,
            is_locked: false,
        }
    }

    /// While it is locked, it takes only signed models, and with no key none at all. Lock it on any
    /// port that a visitor can reach.
    pub const fn set_locked(&mut self, is_locked: bool) {
        self.is_locked = is_locked;
    }

    /// The installer that the protocol drives, to give it a key, or for models that arrive some
    /// other way.
    pub fn installer(&mut self) -> &mut Installer {
        self.committed = None;
        &mut self.installer
    }

    /// Takes one byte from the serial line. At the end of a frame, it carries out the request and
    /// replies through `send`. `accept` has the last word on a valid model.
    pub fn receive(
        &mut self,
        byte: u8,
        flash: &mut impl Flash,
        accept: impl FnOnce(&Candidate<'_>) -> bool,
        mut send: impl FnMut(u8),
    ) -> Progress {
        if !self.decoder.push(byte) {
            return match self.decoder.in_frame() {
                true => Progress::Taken,
                false => Progress::Ignored,
            };
        }
        let Some((tag, data)) = self.decoder.payload().and_then(MessageTag::split) else {
            let damaged = Err(UpdateError::DamagedFrame);
            Reply::send(MessageTag::default(), damaged, &[], &mut send);
            return Progress::Taken;
        };
        if tag.is_reply() {
            // A port that echoes would otherwise keep both ends replying for ever.
            return Progress::Taken;
        }

        let mut progress = Progress::Taken;
        let result = match Request::new(tag, data) {
            None => Err(UpdateError::UnknownRequest),
            Some(Request::Hello) => {
                self.greet(tag, flash, &mut send);
                return progress;
            }
            Some(_) if self.is_locked && self.installer.public_key().is_none() => {
                Err(UpdateError::Locked)
            }
            Some(Request::Begin { length }) => self.installer().begin(flash, length),
            Some(Request::Data { offset, bytes }) => match self.installer.received() {
                Some(next) if next == offset => self.installer.write(flash, bytes),
                // The same piece again, because its reply was lost.
                Some(next) if next.checked_sub(offset) == Some(bytes.len() as u32) => Ok(()),
                _ => Err(UpdateError::OutOfOrder),
            },
            Some(Request::Commit) => *self.committed.get_or_insert_with(|| {
                progress = Progress::Reload;
                self.installer.commit(flash, accept)
            }),
        };
        let cause = match result {
            Err(UpdateError::Flash) => flash.cause(),
            _ => "",
        };
        Reply::send(tag, result.map(|()| &[][..]), cause.as_bytes(), &mut send);
        progress
    }

    /// Forgets a frame that has begun, when the caller can tell that its end will not come.
    pub const fn drop_frame(&mut self) {
        self.decoder.drop_frame();
    }

    fn greet(&self, tag: MessageTag, flash: &impl Flash, send: &mut impl FnMut(u8)) {
        let words = u32::try_from(self.installer.workspace_words()).unwrap_or(u32::MAX);
        let slots = 1 + u32::from(flash.has_second_slot());
        let key = self.installer.public_key();
        let numbers = Capacity::numbers(words.saturating_mul(4), room(flash), slots, key.is_some());
        let key = key.map_or(&[][..], |key| key);
        Reply::send(tag, Ok(numbers.as_flattened()), key, send);
    }
}
