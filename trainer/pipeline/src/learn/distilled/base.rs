//! A network that has learnt a language from a teacher, which a fit starts from.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::content::Content;
use crate::learn::checkpoint::{ArrayRecord, file};
use crate::learn::network::Network;
use crate::words::Word;
use crate::{Error, Result};

const VERSION: u32 = 1;

/// A text is in a base's language if the base knows this share of its words. Names and jargon are
/// the rest, and the English base knows under half of a text in a neighbouring language.
pub(super) const KNOWN_SHARE: f32 = 0.7;

/// What `trainer pretrain` makes. Its answers are the phrasebook's topics.
#[derive(Clone, Debug, PartialEq)]
pub struct Base(pub(super) Network);

static ENGLISH: LazyLock<Base> = LazyLock::new(|| {
    Base::from_bytes(include_bytes!("../../../base/english.base")).expect("a test reads it")
});

/// The English base's words, which include thousands of names.
pub(crate) static KNOWN: LazyLock<HashSet<Word>> = LazyLock::new(|| {
    ENGLISH
        .0
        .lexicon
        .entries
        .iter()
        .map(|entry| entry.text.chars().collect())
        .collect()
});

impl Base {
    /// What a file starts with.
    pub const MAGIC: [u8; 4] = *b"HBAS";

    /// The one that the trainer carries.
    pub fn english() -> &'static Self {
        &ENGLISH
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let record = self
            .0
            .to_record()
            .with_integers("topics", [self.0.shape.answers]);
        file::write(Self::MAGIC, VERSION, &record)
    }

    /// Reads a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let read = || {
            let (VERSION, body) = file::open(Self::MAGIC, bytes)? else {
                return None;
            };
            let record: ArrayRecord = ciborium::from_reader(body?).ok()?;
            let network = Network::from_record(&record, record.size("topics")?)?;
            (network.shape.wide_filters > 0 && !network.shape.side_losses).then_some(Self(network))
        };
        read().ok_or_else(|| {
            Error::Input(
                "not a base, or a damaged one; use a file that this trainer's `pretrain` wrote"
                    .into(),
            )
        })
    }

    /// Whether half of the answers have a question or a text in its language.
    pub(super) fn reads(&self, content: &Content) -> bool {
        let reader = self.0.lexicon.reader();
        // A label says little: a German sheet may well have English ones.
        let texts = content
            .answers
            .iter()
            .enumerate()
            .filter_map(|(i, own)| Some((i, own.text.as_ref()?)));
        let questions = content
            .questions
            .iter()
            .filter_map(|own| Some((own.answer?, &own.text)));
        let mut shares = vec![(0, 0); content.answers.len()];
        for (answer, text) in questions.chain(texts) {
            shares[answer].0 += usize::from(reader.known_share(text) >= KNOWN_SHARE);
            shares[answer].1 += 1;
        }
        // Of many short questions in another language, some pass by chance.
        let read = shares
            .iter()
            .filter(|&&(read, all)| read > 0 && 5 * read >= all);
        2 * read.count() >= shares.len()
    }
}
