//! Checks a blob once, so that nothing after it can fail.

#[cfg(feature = "compressed-text")]
use crate::format::Symbols;
use crate::format::{
    Answers, Body, Calibration, Calibrator, Choices, CompressedText, Error, FloatArithmetic,
    Header, Index, Info, KeyWords, Latin, Malformed, Network, Precision, Reranking, Section,
    Triggers, Vocabulary, WideFilters, checked, in_range, sections,
};
use crate::memory::Memory;
use crate::parts::{HAS_NETWORK, Part};
use crate::scorers::kind::{Kind, KindSections};
use crate::scorers::overrides::Overrides;
use crate::text::Rules;

/// A validated view of a blob. It copies no weights.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    size: usize,
    version: u16,
    is_latin: bool,
    info: Info<'a>,
    pub(crate) answers: Answers<'a>,
    /// The section's body, or nothing. Decoded, it would outgrow the memory that C programs set aside.
    #[cfg(feature = "compressed-text")]
    compressed_body: &'a [u8],
    pub(crate) calibration: Calibration,
    pub(crate) calibrator: Option<Calibrator<'a>>,
    pub(crate) choices: Option<Choices<'a>>,
    pub(crate) overrides: Overrides<'a>,
    pub(crate) kind: Kind<'a>,
}

/// The sections that have been found in a blob.
#[derive(Default)]
struct Sections<'a> {
    info: Option<Info<'a>>,
    answers: Option<Answers<'a>>,
    #[cfg(feature = "compressed-text")]
    compressed: Option<CompressedText<'a>>,
    #[cfg(feature = "compressed-text")]
    compressed_body: &'a [u8],
    calibration: Option<Calibration>,
    calibrator: Option<Calibrator<'a>>,
    choices: Option<Choices<'a>>,
    is_latin: bool,
    overrides: Overrides<'a>,
    scorers: KindSections<'a>,
}

impl<'a> Sections<'a> {
    /// Decodes `section` if a blob of this `version` can have it, and returns whether it can.
    fn take(&mut self, section: &Section<'a>, version: u16) -> Result<bool, Malformed> {
        match section.tag {
            tag if tag == Info::TAG => section.decode_into(&mut self.info)?,
            tag if tag == Answers::TAG => section.decode_into(&mut self.answers)?,
            #[cfg(feature = "compressed-text")]
            tag if tag == CompressedText::TAG && version >= 2 => {
                self.compressed_body = section.body;
                section.decode_into(&mut self.compressed)?;
            }
            tag if tag == Calibration::TAG => section.decode_into(&mut self.calibration)?,
            tag if tag == Calibrator::TAG => section.decode_into(&mut self.calibrator)?,
            tag if tag == Choices::TAG && version >= 2 => section.decode_into(&mut self.choices)?,
            tag if tag == Latin::TAG && version >= 2 => self.is_latin = true,
            _ if version >= 2 && self.overrides.take(section)? => {}
            _ => return self.scorers.take(section, version),
        }
        Ok(true)
    }
}

/// Says why a required section was not taken, unless the network that it serves will say more.
fn refuse(section: &Section<'_>) -> Result<(), Error> {
    let missing = match section.tag {
        Vocabulary::TAG | WideFilters::TAG | Reranking::TAG if !HAS_NETWORK => return Ok(()),
        FloatArithmetic::TAG => Some(Part::F32),
        // The word vectors' precision is a network's first field.
        tag if tag == Network::TAG && !HAS_NETWORK => section.first_field().map(Precision::part),
        tag if tag == Index::TAG && !Part::Index.is_built() => Some(Part::Index),
        tag if tag == KeyWords::TAG && !Part::KeyWords.is_built() => Some(Part::KeyWords),
        tag if tag == Triggers::TAG && !Part::Triggers.is_built() => Some(Part::Triggers),
        CompressedText::TAG if !Part::CompressedText.is_built() => Some(Part::CompressedText),
        _ => None,
    };
    Err(missing.map_or(Error::UnknownSection(section.tag), Error::MissingPart))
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
        let (body, version) = (header.verify(bytes)?, header.version);
        if version < 2 && !Part::Format1.is_built() {
            return Err(Error::MissingPart(Part::Format1));
        }
        let mut found = Sections::default();
        for section in sections(body) {
            let section = section?;
            match found.take(&section, version) {
                Err(Malformed) => return Err(Error::InvalidSection(section.tag)),
                Ok(false) if section.required => refuse(&section)?,
                Ok(_) => {}
            }
        }
        if !found.is_latin && !Part::AllScripts.is_built() {
            return Err(Error::MissingPart(Part::AllScripts));
        }
        let Sections {
            info,
            answers,
            #[cfg(feature = "compressed-text")]
            compressed,
            #[cfg(feature = "compressed-text")]
            compressed_body,
            calibration,
            calibrator,
            choices,
            is_latin,
            overrides,
            scorers,
        } = &found;

        // Everything is checked in place and copied once, as each copy costs code and stack.
        let answers = checked(answers, Answers::is_valid)?;
        scorers.check(version, answers.count())?;
        overrides.check(answers.count())?;
        if choices.is_some() {
            checked(choices, |choices: &Choices<'_>| {
                choices.is_valid(answers.count())
            })?;
        }
        #[cfg(feature = "compressed-text")]
        if compressed.is_some() {
            checked(compressed, |text: &CompressedText<'_>| {
                text.is_valid(answers.count())
            })?;
        }
        if calibrator.is_some() {
            checked(calibrator, Calibrator::is_valid)?;
        }
        let info = checked(info, |_| true)?;
        let calibration = checked(calibration, |calibration: &Calibration| {
            in_range(calibration.threshold) && calibration.in_scope.into_iter().all(in_range)
        })?;
        Ok(Self {
            size: header.length as usize,
            version,
            is_latin: *is_latin,
            info: *info,
            answers: *answers,
            #[cfg(feature = "compressed-text")]
            compressed_body,
            calibration: *calibration,
            calibrator: *calibrator,
            choices: *choices,
            overrides: *overrides,
            kind: scorers.kind(version),
        })
    }

    /// The blob's length in bytes.
    pub const fn size(&self) -> usize {
        self.size
    }

    /// The blob's format, from 1 to [`FORMAT_VERSION`](crate::FORMAT_VERSION).
    pub const fn format_version(&self) -> u16 {
        self.version
    }

    /// The parts of the engine that it needs.
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        Part::ALL.iter().copied().filter(|&part| match part {
            Part::Format1 => self.version < 2,
            Part::AllScripts => !self.is_latin,
            Part::Triggers => self.overrides.triggers().is_some(),
            Part::CompressedText => self.has_compressed_text(),
            _ => self.kind.needs(part),
        })
    }

    /// The rules by which it reads text.
    #[doc(hidden)]
    pub const fn rules(&self) -> Rules {
        Rules::of_format(self.version)
    }

    /// The `u32` words of workspace that an [`Engine`](crate::Engine) needs, whatever the
    /// question's length.
    pub fn workspace_words(&self) -> usize {
        let mut memory = Memory::new(&mut []);
        self.kind.state(&self.answers, self.rules(), &mut memory);
        self.overrides.state(&mut memory);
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

    /// What to show the visitor for an answer. It is the label if the answer has no other text,
    /// or if that is [compressed](Self::has_compressed_text).
    pub fn text(&self, answer: usize) -> Option<&'a str> {
        self.answers.text(answer)
    }

    /// Whether only a [`Conversation`](crate::conversation::Conversation) can show its answers' text.
    /// Such a model loads only with the feature `compressed-text`.
    pub const fn has_compressed_text(&self) -> bool {
        #[cfg(feature = "compressed-text")]
        return !self.compressed_body.is_empty();
        #[cfg(not(feature = "compressed-text"))]
        false
    }

    /// An answer's text, if that is compressed.
    #[cfg(feature = "compressed-text")]
    #[doc(hidden)]
    pub fn compressed_text(&self, answer: usize) -> Option<Symbols<'a>> {
        let text: CompressedText<'a> = postcard::from_bytes(self.compressed_body).ok()?;
        text.of(answer).filter(|own| !own.is_empty())
    }

    /// What to show for an answer as a choice: its first question, or else its label.
    pub fn question(&self, answer: usize) -> Option<&'a str> {
        self.own_question(answer).or_else(|| self.label(answer))
    }

    pub(crate) fn own_question(&self, answer: usize) -> Option<&'a str> {
        let question = self.choices.as_ref()?.question(answer);
        question.filter(|question| !question.is_empty())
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
