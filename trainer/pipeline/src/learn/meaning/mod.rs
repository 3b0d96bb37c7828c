//! Turns what a teacher knows into short vectors for the words and the passages.

use std::collections::HashSet;

use hcnn::format::{self, Precision};
use hcnn::text::word_hash;

use super::checkpoint::{Record, damaged};
use super::network::Lexicon;
use super::retrieval::{SIGNALS, TermCounts};
use super::scorer::{Cut, Fitting, Learner, Learnt, Need, Outline, Scorer, Table, Weights};
use super::teacher::{directions, embed, everyday_words};
use crate::Result;
use crate::blob::Sections;
use crate::blob::quantise::PackedDense;
use crate::blob::vocabulary::PackedTable;
use crate::content::Kind;
use crate::maths::similarity::{centred, principal_axes, unit_columns};
use crate::words::{Word, sentences};

const DIMENSIONS: usize = 64;

/// How many of the teacher's commonest words get a vector, besides the passages' own.
const EVERYDAY_WORDS: usize = 5_000;

/// A passage's words that are rarer than this many others get no vector. BM25 finds them anyway.
const OWN_WORDS: usize = 20_000;

pub(super) const LEARNER: Learner = Learner {
    kind: Kind::Passages,
    learn,
    open: |checkpoint, choices| {
        let Some([record]) = checkpoint.records.get("meaning").map(Vec::as_slice) else {
            return Ok(None);
        };
        let meaning =
            Meaning::from_record(record, checkpoint.content.answers.len()).ok_or_else(damaged)?;
        let write = |cut, sections: &mut _| meaning.write(cut, sections);
        let table = Table::new(
            meaning.hashes.len(),
            &[Precision::Int4, Precision::Int2],
            choices,
            write,
        );
        Ok(Some(Box::new((meaning, table))))
    },
};

/// No question's answer is involved, so one record serves every fold.
fn learn(
    &Fitting {
        checkpoint,
        teacher,
        observer,
    }: &Fitting<'_>,
) -> Result<Learnt> {
    let Some(teacher) = teacher.filter(|_| !checkpoint.options.is_paper()) else {
        return Ok(None);
    };
    let (content, mut counts) = (
        &checkpoint.content,
        TermCounts::new(&checkpoint.content, checkpoint.rules()),
    );
    let everyday = everyday_words::choose(&teacher.vocabulary()?, &content.texts());
    let everyday = everyday
        .into_iter()
        .take(EVERYDAY_WORDS)
        .filter_map(|typed| {
            let word = sentences(counts.rules, &typed).pop()?.pop()?;
            counts.spellings.entry(word.clone()).or_insert(typed);
            Some(word)
        });
    let everyday: Vec<Word> = everyday.collect();
    let own = counts.words.iter().take(OWN_WORDS).cloned();
    // Taken in turns, so that a cut loses the rarest of both lists.
    let mut ranked: Vec<(usize, Word)> = own
        .enumerate()
        .chain(everyday.into_iter().enumerate())
        .collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut seen = HashSet::new();
    let words = ranked
        .iter()
        .map(|(_, word)| word)
        .filter(|word| seen.insert(*word));
    let words: Vec<&Word> = words.take(Lexicon::MAX_ROWS).collect();
    let mut word_vectors = directions(teacher, &counts.spelt(&words), observer)?;
    for (mut vector, word) in word_vectors.column_iter_mut().zip(&words) {
        vector *= counts.relative_idf(word);
    }

    let wholes: Vec<_> = content
        .passages()
        .map(|passage| passage.join(" "))
        .collect();
    let mut passage_vectors = embed(teacher, &wholes, observer)?;
    let titled = content
        .titles
        .iter()
        .zip(0..)
        .filter(|(title, _)| !title.is_empty());
    let (titles, titled): (Vec<_>, Vec<usize>) = titled.unzip();
    let titles = embed(teacher, &titles, observer)?;
    for (&passage, title) in titled.iter().zip(titles.column_iter()) {
        passage_vectors.column_mut(passage).axpy(1.0, &title, 1.0);
    }
    let passage_vectors = centred(unit_columns(passage_vectors));

    // Only the directions in which the passages differ can tell them apart.
    let axes = principal_axes(&passage_vectors * passage_vectors.transpose(), DIMENSIONS);

    let record = Record::default()
        .with_integers("dimensions", [DIMENSIONS])
        .with_integers("hashes", words.iter().map(|word| word_hash(word) as usize))
        .with_floats("words", (&axes * word_vectors).as_slice())
        .with_floats("passages", unit_columns(&axes * passage_vectors).as_slice());
    Ok(Some(("meaning".into(), vec![record])))
}

/// Vectors whose dot products say how near a question is to a passage.
struct Meaning<'c> {
    dimensions: usize,
    /// The words that have a row of `words`, likeliest first.
    hashes: Vec<u32>,
    /// Longer for a rarer word.
    words: &'c [f32],
    /// A row of length one for each passage.
    passages: &'c [f32],
}

impl<'c> Meaning<'c> {
    fn from_record(record: &'c Record, passages: usize) -> Option<Self> {
        let (dimensions, hashes) = (record.size("dimensions")?.max(1), record.hashes("hashes")?);
        let words = record.floats("words", hashes.len() * dimensions)?;
        let passages = record.floats("passages", passages * dimensions)?;
        Some(Self {
            dimensions,
            hashes,
            words,
            passages,
        })
    }

    fn write(&self, cut: Cut, sections: &mut Sections) {
        let (d, precision) = (
            self.dimensions,
            cut.of_layer(self.passages.len() < self.words.len() / 4),
        );
        sections.add(&format::Meaning {
            words: PackedTable::new(&self.hashes[..cut.rows], self.words, d, cut.precision).view(),
            passages: PackedDense::new(self.passages, d, &[], precision).view(),
        });
    }
}

impl Scorer for (Meaning<'_>, Table) {
    fn outline(&self) -> Outline {
        Outline {
            name: "meaning",
            need: Need::Optional,
            share: 85,
            instructions: 0,
            least: self.1.least(),
            signals: vec![SIGNALS[8]],
        }
    }

    fn cuts(&self, bytes: Option<usize>) -> Vec<Cut> {
        self.1.cuts(bytes)
    }

    fn write(&self, _: usize, cut: Cut, _: &Weights, sections: &mut Sections) {
        self.0.write(cut, sections);
    }
}
