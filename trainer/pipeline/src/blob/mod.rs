//! Writes and reads blobs, in the format that core defines.

pub mod index;
pub mod quantise;
pub mod symbols;
pub mod vocabulary;

use hcnn::format::{
    Answers, Body, Calibration, CompressedText, Dense, Header, Info, Numbers, Padding, Section,
    Tag, sections,
};

use crate::read::Answer;
use symbols::PackedText;

/// Confidence is the best probability, and only a question with no known word is declined.
pub const UNCALIBRATED: Calibration = Calibration {
    threshold: 0.0,
    in_scope: [40.0, 0.0, 0.0],
};

/// What signing adds to a blob: the section with its sequence number, and the signature.
pub const SIGNING_BYTES: usize = 14 + 64;

/// The sections of a blob being built.
#[derive(Clone, Debug, Default)]
pub struct Sections(pub Vec<u8>);

impl Sections {
    /// One section.
    pub fn of<'a, T: Body<'a>>(body: &T) -> Self {
        let mut sections = Self::default();
        sections.add(body);
        sections
    }

    /// Appends the `others`.
    pub fn append(&mut self, others: &Self) {
        self.0.extend(&others.0);
    }

    /// Appends a section.
    pub fn add<'a, T: Body<'a>>(&mut self, body: &T) {
        let body = postcard::to_stdvec(body).expect("a section has only plain fields");
        self.add_section(&Section {
            tag: T::TAG,
            required: T::REQUIRED,
            body: &body,
        });
    }

    /// Appends a section whose body is already encoded.
    pub fn add_section(&mut self, section: &Section<'_>) {
        self.0
            .extend(postcard::to_stdvec(section).expect("a section has only plain fields"));
    }

    /// Appends a section with the weights of its last `layer` at a multiple of four bytes, where a
    /// Cortex-M4 loads them sooner. The padding before it takes up to three bytes more or fewer.
    pub fn add_aligned<'a, T: Body<'a>>(&mut self, body: &T, layer: &Dense<'_>) {
        let own = Self::of(body);
        let mut places = own.0.windows(layer.weights.len());
        let offset = places.rposition(|place| place == layer.weights);
        let offset = offset.expect("the section holds its layer");
        // The padding's tag, mark and two lengths come to seven bytes.
        let zeros = (self.0.len() + 7 + offset).wrapping_neg() % 4;
        self.add(&Padding(&[0; 3][..zeros]));
        self.0.extend(own.0);
    }

    /// Appends the answers' labels and, if wanted, their texts.
    pub fn add_answers(&mut self, answers: &[Answer], with_text: bool) {
        let pairs = answers
            .iter()
            .flat_map(|own| [&*own.label, if with_text { own_text(own) } else { "" }]);
        self.add(&PackedStrings::new(pairs).view());
    }

    /// The answers' labels, and their texts compressed; `None` if they have none, or if
    /// [`PackedText`] cannot hold them.
    pub fn compressed(answers: &[Answer]) -> Option<Self> {
        let texts = Vec::from_iter(answers.iter().map(own_text));
        let packed = PackedText::new(&texts).filter(|own| !own.view().codes.is_empty())?;
        let mut sections = Self::default();
        sections.add_answers(answers, false);
        sections.add(&packed.view());
        Some(sections)
    }

    /// What a blob needs besides its scorers, if it serves only to measure them.
    pub fn bare(answers: &[Answer]) -> Self {
        let mut sections = Self::of(&Info {
            content_version: "",
            decline_text: "",
        });
        sections.add_answers(answers, true);
        sections.add(&UNCALIBRATED);
        sections
    }

    /// The whole blob.
    pub fn finish(&self) -> Vec<u8> {
        self.finish_as(hcnn::FORMAT_VERSION)
    }

    /// The whole blob, where the sections are those of a stored one of this format.
    pub fn finish_as(&self, version: u16) -> Vec<u8> {
        let header = Header::for_sections(version, &self.0).to_bytes();
        [&header[..], &self.0].concat()
    }
}

/// Empty where the label stands for it.
fn own_text(Answer { label, text }: &Answer) -> &str {
    text.as_deref()
        .filter(|text| text != label)
        .unwrap_or_default()
}

/// Holds the place of the content version until [`versioned`] knows it.
pub const UNVERSIONED: &str = "00000000";

/// `blob` with its own checksum in place of [`UNVERSIONED`], so that logs tell any two models apart.
pub fn versioned(blob: &[u8]) -> crate::Result<Vec<u8>> {
    let (model, body) = (hcnn::Model::from_bytes(blob)?, &blob[Header::SIZE..]);
    let start = model.content_version().as_ptr().addr() - body.as_ptr().addr();
    let checksum = format!("{:08x}", hcnn::format::CRC.checksum(body));
    let mut sections = Sections(body.into());
    sections.0[start..][..UNVERSIONED.len()].copy_from_slice(checksum.as_bytes());
    Ok(sections.finish())
}

/// Strings end to end, as several sections hold them.
#[derive(Clone, Debug, Default)]
pub struct PackedStrings {
    strings: String,
    ends: Vec<u8>,
}

impl PackedStrings {
    /// Packs `strings` in their order.
    pub fn new(strings: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let mut packed = Self::default();
        for string in strings {
            packed.strings.push_str(string.as_ref());
            packed
                .ends
                .extend((packed.strings.len() as u32).to_le_bytes());
        }
        packed
    }

    /// The strings as a section holds them.
    pub fn view(&self) -> Answers<'_> {
        Answers {
            strings: &self.strings,
            ends: &self.ends,
        }
    }
}

/// Little-endian bytes, as a section stores an array.
pub fn float_bytes(numbers: impl IntoIterator<Item = f32>) -> Vec<u8> {
    numbers.into_iter().flat_map(f32::to_le_bytes).collect()
}

/// The same for a network's numbers, which have this many fractional `bits` if they are fixed point.
pub fn number_bytes(numbers: Numbers, values: &[f32], bits: u32) -> Vec<u8> {
    values
        .iter()
        .flat_map(|&value| numbers.store(value, bits))
        .collect()
}

/// Each section's tag and the length of its body.
pub fn section_sizes(blob: &[u8]) -> Result<Vec<(Tag, usize)>, hcnn::Error> {
    sections(Header::parse(blob)?.verify(blob)?)
        .map(|section| section.map(|section| (section.tag, section.body.len())))
        .collect()
}

/// What a blob's compressed text takes, with its symbols.
pub fn compressed_bytes(blob: &[u8]) -> Result<usize, hcnn::Error> {
    let mut sizes = section_sizes(blob)?.into_iter();
    Ok((sizes.find(|own| own.0 == CompressedText::TAG)).map_or(0, |own| own.1))
}

/// The decoded body of a blob's section of type `T`, if it has one.
pub fn section<'a, T: Body<'a>>(blob: &'a [u8]) -> Option<T> {
    let mut sections = sections(Header::parse(blob).ok()?.verify(blob).ok()?).flatten();
    postcard::from_bytes(sections.find(|section| section.tag == T::TAG)?.body).ok()
}
