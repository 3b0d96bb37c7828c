//! Makes a base: a student of general text, whose answers are a phrasebook's topics.

use std::collections::{BTreeMap, HashMap};

use hcnn::text::Spelling;

use super::base::Base;
use super::corpus::Corpus;
use super::distiller::{Pace, Role};
use super::student::{Start, teach};
use crate::learn::Architecture;
use crate::learn::network::{Lexicon, Shape, Tensor};
use crate::learn::teacher::{Teacher, everyday_words};
use crate::maths::draws::key;
use crate::read::phrasebook::Topic;
use crate::words::{placed_words, words};
use crate::{Observer, Progress, Result, require};

/// With a byte for each weight, these take 2 MB.
const MOST_WORDS: usize = 30_000;

/// This many of the general texts are topics of their own, so that the base also learns to tell
/// apart what the phrasebook lacks.
const GENERAL_TOPICS: usize = 2_000;

/// The most topics, as a network has at most 65,535 answers.
const MOST_TOPICS: usize = 20_000;

/// How many times as many synthetic texts it gets as a sheet does.
const SCALE: usize = 4;

/// A word of the phrasebook counts for this many of the general text, being nearer to what visitors type.
const PHRASEBOOK_WEIGHT: f32 = 8.0;

/// Distils `teacher` on `texts` and the phrasebook's `topics`.
pub fn pretrain(
    mut texts: Vec<String>,
    topics: &[Topic],
    epochs: usize,
    teacher: &dyn Teacher,
    observer: &dyn Observer,
) -> Result<Base> {
    require!(
        topics.len() <= MOST_TOPICS,
        Input,
        "a phrasebook may have {MOST_TOPICS} topics; split or merge yours"
    );
    let mut labelled: Vec<(&str, Role)> = Vec::new();
    for (i, topic) in topics.iter().enumerate() {
        let questions = topic.formal.iter().chain(&topic.typed);
        labelled.extend(questions.map(|text| (&**text, Role::Answer(i, 1.0))));
        labelled.extend(
            topic
                .answers
                .iter()
                .map(|text| (&**text, Role::Answer(i, 0.5))),
        );
    }
    texts.sort_by_cached_key(|text| key(text));
    texts.dedup();
    let (lexicon, spellings) = choose_words(&texts, &labelled, teacher)?;
    let general = Vec::from_iter(texts.drain(..GENERAL_TOPICS.min(texts.len().div_ceil(10))));
    labelled.extend(
        (general.iter().zip(topics.len()..)).map(|(text, i)| (&**text, Role::Answer(i, 1.0))),
    );
    texts.extend(spellings);

    let (labelled, roles): (Vec<_>, Vec<_>) = labelled.into_iter().unzip();
    let corpus = Corpus::prepare(teacher, &labelled, &texts, SCALE, observer)?;
    let shape = Shape {
        architecture: Architecture::HcnnE,
        dimensions: 64,
        filters: 1,
        wide_filters: 96,
        entity_dimensions: 128,
        word_window: 3,
        padding: 1,
        sentence_window: 1,
        unit_length: true,
        side_losses: false,
        answers: topics.len() + general.len(),
    };
    let pace = Pace {
        epochs,
        batch: 512,
        words: 0.01,
        layers: 0.003,
    };
    let progress = Progress::new(observer, "distilling", epochs);
    let student = teach(
        &corpus,
        &roles,
        (Start::Anew(shape, lexicon), pace),
        1,
        &progress,
    )?;

    let mut base = student.emptied(topics.len());
    let entities = base.tensor_mut(Tensor::W5);
    entities.copy_from_slice(&student.tensor(Tensor::W5)[..entities.len()]);
    (student.lexicon.entries.iter().enumerate())
        .for_each(|(row, entry)| base.push(entry.clone(), student.vector(row)));
    Ok(Base(base))
}

/// The likeliest words, and how to spell each for the teacher.
///
/// The texts have subjects of their own, and so has the teacher's vocabulary. A word's frequency is
/// the geometric mean of what they say, which neither can raise alone.
fn choose_words(
    texts: &[String],
    phrasebook: &[(&str, Role)],
    teacher: &dyn Teacher,
) -> Result<(Lexicon, Vec<String>)> {
    let weighted = texts.iter().map(|text| (&**text, 1.0));
    let weighted =
        Vec::from_iter(weighted.chain(phrasebook.iter().map(|own| (own.0, PHRASEBOOK_WEIGHT))));
    let everyday = everyday_words::choose(
        &teacher.vocabulary()?,
        &Vec::from_iter(weighted.iter().map(|own| own.0)),
    );
    let ranks: HashMap<String, usize> = everyday
        .iter()
        .map(|word| words(word).concat())
        .zip(0..)
        .collect();
    let mut counts = BTreeMap::<String, (f32, &str)>::new();
    for (text, weight) in weighted
        .into_iter()
        .chain(everyday.iter().map(|word| (&**word, 0.5)))
    {
        for (word, place) in placed_words(text) {
            counts
                .entry(String::from_iter(word))
                .or_insert((0.0, &text[place]))
                .0 += weight;
        }
    }
    let all: f32 = counts.values().map(|own| own.0).sum();
    let frequencies = counts.iter().map(|(word, &(count, _))| {
        // Zipf's law. The teacher lists no word of one letter, and a common word may be new to it.
        let rank = ranks
            .get(word)
            .map_or(0.1 * all / count.powf(0.8), |&rank| rank as f32);
        (word.clone(), (count / all * 0.1 / (rank + 10.0)).sqrt())
    });
    let lexicon = Lexicon::of_counts(frequencies, MOST_WORDS, Spelling::Typos);
    let unlisted = lexicon
        .entries
        .iter()
        .filter(|own| !ranks.contains_key(&own.text));
    let spellings = unlisted
        .map(|own| counts[&own.text].1.to_lowercase())
        .collect();
    Ok((lexicon, spellings))
}
