//! Puts passages, their index and the vectors together as a blob.

use hcnn::format::{self, Calibration, Info, Precision, VectorTable};
use hcnn::passages::Signals;
use hcnn::text::Features;

use super::meaning::Meaning;
use super::network::Network;
use super::{Passage, bm25};
use crate::blob::network::Cut;
use crate::blob::quantise::PackedDense;
use crate::blob::vocabulary::PackedVocabulary;
use crate::blob::{PackedAnswers, Sections, float_bytes};
use crate::fit::Example;
use crate::index;

/// How many passages the first stage picks: the paper's N.
const CANDIDATES: u8 = 15;

/// What a second stage with no vectors needs: the passages, their headings and their index.
pub(super) struct Assembler {
    sections: Sections,
    headings: PackedAnswers,
}

/// The vectors that a blob has, and how much of each.
#[derive(Clone, Copy, Default)]
pub(super) struct Vectors<'f> {
    pub(super) network: Option<(&'f Network, Cut)>,
    pub(super) meaning: Option<(&'f Meaning, Cut)>,
}

impl Assembler {
    /// Each of `questions` is searched as one more heading of its passage.
    pub(super) fn new(passages: &[Passage], questions: &[&Example]) -> Self {
        let mut lines = vec![String::new(); passages.len()];
        for Example { text, answer } in questions {
            if let Some(passage) = *answer {
                lines[passage] += &(text.replace('\n', " ") + "\n");
            }
        }
        let mut sections = Sections::default();
        sections.add(&PackedAnswers::new(passages.iter().map(|p| [p.id.as_str(), &p.text])).view());
        let words_alone = Features {
            pairs: false,
            gram_lengths: 0,
        };
        index::encode(
            &mut sections,
            &bm25::postings(passages, &lines),
            (passages.len(), words_alone),
            1.0,
        );
        let headings = passages
            .iter()
            .zip(&lines)
            .map(|(passage, lines)| [passage.title.as_str(), lines]);
        Self {
            sections,
            headings: PackedAnswers::new(headings),
        }
    }

    /// A blob that serves only to measure signals.
    pub(super) fn probe(&self, vectors: Vectors<'_>) -> Vec<u8> {
        let info = Info {
            content_version: "",
            decline_text: "",
        };
        let calibration = Calibration {
            threshold: 0.0,
            in_scope: [0.0; 3],
        };
        self.blob(&info, vectors, Signals::default(), calibration)
    }

    pub(super) fn blob(
        &self,
        info: &Info<'_>,
        vectors: Vectors<'_>,
        weights: Signals,
        calibration: Calibration,
    ) -> Vec<u8> {
        let mut sections = self.sections.clone();
        sections.add(info);
        sections.add(&calibration);
        sections.add(&format::Passages {
            candidates: CANDIDATES,
            headings: self.headings.view(),
            weights,
        });
        vectors.add_to(&mut sections);
        sections.finish()
    }
}

impl Vectors<'_> {
    /// The bytes that they add to a blob.
    pub(super) fn size(self) -> usize {
        let mut sections = Sections::default();
        self.add_to(&mut sections);
        sections.finish().len() - format::Header::SIZE
    }

    fn add_to(self, sections: &mut Sections) {
        // The layers and the passages' rows are few beside the words', so they keep eight bits.
        let fine = |cut: Cut| {
            if cut.precision == Precision::F32 {
                Precision::F32
            } else {
                Precision::Int8
            }
        };
        if let Some((network, cut)) = self.network {
            let (d, [compose, bias, logistic]) = (network.dimensions, network.layers());
            sections.add(&format::Recursive {
                leaves: PackedTable::new(&network.stems, &network.leaves, d, cut).view(),
                compose: PackedDense::new(compose, 2 * d, bias, fine(cut)).view(),
                grid: network.grid,
                logistic: &float_bytes(logistic.iter().copied()),
                sentences: network.sentences,
            });
        }
        if let Some((meaning, cut)) = self.meaning {
            let d = meaning.dimensions;
            let is_few = meaning.passages.len() < meaning.words.len() / 4;
            let precision = if is_few { fine(cut) } else { cut.precision };
            sections.add(&format::Meaning {
                words: PackedTable::new(&meaning.hashes, &meaning.words, d, cut).view(),
                passages: PackedDense::new(&meaning.passages, d, &[], precision).view(),
            });
        }
    }
}

/// The arrays of a [`VectorTable`].
struct PackedTable {
    vocabulary: PackedVocabulary,
    vectors: PackedDense,
}

impl PackedTable {
    /// Keeps the first rows.
    fn new(hashes: &[u32], vectors: &[f32], d: usize, cut: Cut) -> Self {
        let vocabulary = PackedVocabulary::new(&hashes[..cut.rows.min(hashes.len())]);
        let rows = vocabulary
            .order
            .iter()
            .flat_map(|&row| &vectors[row * d..][..d]);
        let vectors = PackedDense::new(&rows.copied().collect::<Vec<_>>(), d, &[], cut.precision);
        Self {
            vocabulary,
            vectors,
        }
    }

    fn view(&self) -> VectorTable<'_> {
        VectorTable {
            vocabulary: self.vocabulary.view(false),
            vectors: self.vectors.view(),
        }
    }
}
