//! Reads version 1, which is postcard. That names no field, so the tuples here must never change.

use std::collections::HashMap;

use hcnn::text::Rules;

use super::{ArrayRecord, Checkpoint};
use crate::content::{Content, Example};
use crate::learn::{FitOptions, Recipe};
use crate::read::Answer;
use crate::words::stem;
use crate::words::tokens;

/// Each text and its answer.
type Examples = Vec<(String, Option<usize>)>;
/// The architecture, d, k, hs, padding and ht; unit length and side losses; the answers.
type Shape = ([usize; 6], [bool; 2], usize);
/// Each word, whether it continues another (none did) and its frequency; whether they are pieces.
type Lexicon = (Vec<(String, bool, f32)>, bool);
/// With its vectors and its layers.
type Network = (Shape, Lexicon, Vec<f32>, Vec<f32>);
/// d, the grid, the sentences compared, the stems, their leaves, and the layers.
type Recursive = (usize, [u8; 2], Option<u8>, Vec<usize>, Vec<f32>, Vec<f32>);
/// d, the words' hashes, their vectors, and the passages' vectors.
type Meaning = (usize, Vec<usize>, Vec<f32>, Vec<f32>);
/// The questions that each holds out, and what it learnt.
type Folds<T> = Vec<(Vec<usize>, T)>;
/// Whether it was taught; the labels and texts; the questions, the evidence and the dev questions.
type OfAnswers = (
    bool,
    Vec<(String, Option<String>)>,
    [Examples; 3],
    Network,
    Folds<Network>,
);
/// The ids, titles and texts; the questions and the dev questions.
type OfPassages = (
    Vec<[String; 3]>,
    [Examples; 2],
    Option<Recursive>,
    Option<Meaning>,
    Folds<Option<Recursive>>,
);

pub(super) fn read(body: &[u8]) -> Option<Checkpoint> {
    let (&[kind, recipe], body) = body.split_first_chunk()?;
    let recipe = Some(*[Recipe::Default, Recipe::Paper].get(usize::from(recipe))?);
    let options = FitOptions {
        recipe,
        ..FitOptions::default()
    };
    let mut new = Checkpoint::new(options, Content::default(), Vec::new());
    let mut keep = |name: &str, record| new.records.entry(name.into()).or_default().push(record);
    let examples = if kind == 0 {
        let (is_taught, answers, [questions, _, dev], whole, folds): OfAnswers =
            postcard::from_bytes(body).ok()?;
        let networks: Vec<_>;
        (new.folds, networks) = folds.into_iter().unzip();
        for own in networks.into_iter().chain([whole]) {
            keep(
                if is_taught { "distilled" } else { "network" },
                network(own),
            );
        }
        new.content.answers = (answers
            .into_iter()
            .map(|(label, text)| Answer { label, text }))
        .collect();
        [questions, dev]
    } else {
        let (passages, examples, whole, meaning, folds): OfPassages =
            postcard::from_bytes(body).ok()?;
        let networks: Vec<_>;
        (new.folds, networks) = folds.into_iter().unzip();
        for own in networks.into_iter().chain([whole]).flatten() {
            keep("recursive", recursive(own));
        }
        if let Some((d, hashes, words, passages)) = meaning {
            let record = ArrayRecord::default()
                .with_integers("dimensions", [d])
                .with_integers("hashes", hashes);
            keep(
                "meaning",
                record
                    .with_floats("words", &words)
                    .with_floats("passages", &passages),
            );
        }
        let passages = passages.into_iter().map(|[label, title, text]| {
            (
                Answer {
                    label,
                    text: Some(text),
                },
                title,
            )
        });
        (new.content.answers, new.content.titles) = passages.unzip();
        examples
    };
    let example = |(text, answer)| Example::question(answer, text);
    [new.content.questions, new.content.dev] =
        examples.map(|own| own.into_iter().map(example).collect());
    new.is_migrated = true;
    rehash(&mut new);
    Some(new)
}

/// Converts what was fitted for blob format 1, whose text rules hash pairs and some stems otherwise.
pub(super) fn rehash(checkpoint: &mut Checkpoint) {
    // An export learns these again.
    checkpoint
        .records
        .retain(|name, _| name != "index" && name != "bm25");
    let words = checkpoint.content.passages().flatten().flat_map(tokens);
    let stems =
        HashMap::<_, _>::from_iter(words.map(|word| (Rules::V1.stem_hash(&word), stem(&word))));
    for record in checkpoint
        .records
        .get_mut("recursive")
        .into_iter()
        .flatten()
    {
        let old = record.hashes("stems").unwrap_or_default();
        let new = old
            .iter()
            .map(|old| *stems.get(old).unwrap_or(old) as usize);
        *record = std::mem::take(record).with_integers("stems", new);
    }
}

fn network(((sizes, flags, _), (entries, pieces), vectors, layers): Network) -> ArrayRecord {
    let names = [
        "architecture",
        "dimensions",
        "filters",
        "word_window",
        "padding",
        "sentence_window",
        "unit_length",
        "side_losses",
        "pieces",
    ];
    let values = sizes
        .into_iter()
        .chain([flags[0], flags[1], pieces].map(usize::from));
    let (words, frequencies): (_, Vec<_>) =
        entries.into_iter().map(|(word, _, f)| (word, f)).unzip();
    (names.into_iter().zip(values))
        .fold(ArrayRecord::default(), |record, (name, value)| {
            record.with_integers(name, [value])
        })
        .with_texts("words", words)
        .with_floats("frequencies", &frequencies)
        .with_floats("vectors", &vectors)
        .with_floats("layers", &layers)
}

fn recursive((d, grid, sentences, stems, leaves, layers): Recursive) -> ArrayRecord {
    ArrayRecord::default()
        .with_integers("dimensions", [d])
        .with_integers("grid", grid.map(usize::from))
        .with_integers("sentences", sentences.map(usize::from))
        .with_integers("stems", stems)
        .with_floats("leaves", &leaves)
        .with_floats("layers", &layers)
}
