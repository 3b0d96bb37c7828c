//! Checks a blob once, so that nothing after it can fail.

use crate::format::{Answers, Body, Calibration, Error, Header, Info, checked, in_range, sections};
use crate::kind::{Kind, KindSections};
use crate::memory::Memory;

/// A validated view of a blob. It copies no weights.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    size: usize,
    info: Info<'a>,
    pub(crate) answers: Answers<'a>,
    pub(crate) calibration: Calibration,
    pub(crate) kind: Kind<'a>,
}

impl<'a> Model<'a> {
    /// Checks the blob at the start of `bytes`, which may have any alignment and may be a whole
    /// flash region. This reads every byte of the blob, so do it once.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        Self::with_header(Header::parse(bytes)?, bytes)
    }

    /// [`Self::from_bytes`] for a blob whose header is not yet written.
    #[inline(never)]
    pub(crate) fn with_header(header: Header, bytes: &'a [u8]) -> Result<Self, Error> {
        let (mut info, mut answers, mut calibration) = (None, None, None);
        let mut scorers = KindSections::default();
        for section in sections(header.verify(bytes)?) {
            let section = section?;
            match section.tag {
                Info::TAG => section.decode_into(&mut info)?,
                Answers::TAG => section.decode_into(&mut answers)?,
                Calibration::TAG => section.decode_into(&mut calibration)?,
                _ if scorers.take(&section)? => {}
                tag if section.required => return Err(Error::UnknownSection(tag)),
                _ => {}
            }
        }

        // Everything is checked in place and copied once, as each copy costs code and stack.
        let answers = checked(&answers, Answers::is_valid)?;
        scorers.check(answers.count())?;
        let info = checked(&info, |_| true)?;
        let calibration = checked(&calibration, |calibration: &Calibration| {
            in_range(calibration.threshold) && calibration.in_scope.into_iter().all(in_range)
        })?;
        Ok(Self {
            size: header.length as usize,
            info: *info,
            answers: *answers,
            calibration: *calibration,
            kind: scorers.kind(),
        })
    }

    /// The blob's length in bytes.
    pub const fn size(&self) -> usize {
        self.size
    }

    /// The `u32` words of workspace that an [`Engine`](crate::Engine) needs, whatever the
    /// question's length.
    pub fn workspace_words(&self) -> usize {
        let mut memory = Memory::new(&mut []);
        self.kind.state(&self.answers, &mut memory);
        memory.used()
    }

    /// The number of answers.
    pub const fn answer_count(&self) -> usize {
        self.answers.count()
    }

    /// An answer's label as the training file spells it.
    pub fn label(&self, answer: usize) -> Option<&'a str> {
        self.answers.label(answer)
    }

    /// What to show the visitor for an answer. It is the label if the answer has no other text.
    pub fn text(&self, answer: usize) -> Option<&'a str> {
        self.answers.text(answer)
    }

    /// What a passage model multiplies each signal by; `None` for a model of fixed answers.
    #[cfg(feature = "passages")]
    #[doc(hidden)]
    pub fn signal_weights(&self) -> Option<crate::format::Signals> {
        self.kind.signal_weights()
    }

    /// What to show the visitor when the model declines.
    pub const fn decline_text(&self) -> &'a str {
        self.info.decline_text
    }

    /// The owner's name for this edition of the content.
    pub const fn content_version(&self) -> &'a str {
        self.info.content_version
    }

    /// The least confidence that is answered, unless
    /// [`Engine::set_threshold`](crate::Engine::set_threshold) overrides it.
    pub const fn threshold(&self) -> f32 {
        self.calibration.threshold
    }
}
