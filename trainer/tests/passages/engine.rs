//! Core on passage models: the first stage, streaming, and blobs that have been tampered with.

use std::sync::LazyLock;

use hcnn::format::{Body, Embeddings, Header, Index, Passages, Recursive, Stems, sections};
use hcnn::passages::{Signal, Trace};
use hcnn::text::word_hash;
use hcnn::{Engine, Error, Model, Ranking};
use hcnn_pipeline::read::passages::Passage;
use hcnn_pipeline::run::Runner;
use hcnn_trainer::Dataset;
use hcnn_trainer::FitOptions;

use super::{MANUAL, VECTORS, blob, questions, read};

/// A model with every section.
fn fit_whole() -> Vec<u8> {
    fit(&questions())
}

fn fit(data: &Dataset) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, VECTORS).unwrap();
    let mut options = FitOptions::default();
    (options.vectors, options.dimensions) = (Some(file.path().into()), Some(8));
    options.best_sentences = Some(2);
    blob(read("manual.md", MANUAL).unwrap(), data, &options)
}

static WHOLE: LazyLock<Vec<u8>> = LazyLock::new(fit_whole);

fn scores(ranking: Ranking<'_>) -> Vec<(usize, f32)> {
    ranking
        .guesses()
        .map(|guess| (guess.index, guess.score))
        .collect()
}

/// Passages of random words, some far commoner than others.
fn random_passages(count: usize) -> Vec<Passage> {
    let mut random = fastrand::Rng::with_seed(5);
    let passage = |number: usize| {
        let words =
            (0..random.u32(3..20)).map(|_| format!("w{} ", random.u32(1..40) * random.u32(1..9)));
        Passage {
            id: number.to_string(),
            title: String::new(),
            text: words.collect(),
        }
    };
    (0..count).map(passage).collect()
}

#[test]
fn the_first_stage_is_bm25_in_memory_that_does_not_grow() {
    let mut workspaces = Vec::new();
    // One block of passages, several, and enough for three-byte postings.
    for count in [100, 700, 1500] {
        let passages = random_passages(count);
        let texts: Vec<Vec<&str>> = passages
            .iter()
            .map(|p| p.text.split_whitespace().collect())
            .collect();
        let mean_length = texts.iter().map(Vec::len).sum::<usize>() as f32 / count as f32;
        let asked = ["w12", "w35", "w120"];
        let rarities = asked.map(|word| {
            let holders = texts.iter().filter(|text| text.contains(&word)).count() as f32;
            (1.0 + (count as f32 - holders + 0.5) / (holders + 0.5)).ln()
        });
        let bm25 = |text: &Vec<&str>| -> f32 {
            let damping = 1.2 * (0.25 + 0.75 * text.len() as f32 / mean_length);
            let counts =
                asked.map(|word| text.iter().filter(|other| **other == word).count() as f32);
            counts
                .iter()
                .zip(rarities)
                .map(|(n, rarity)| rarity * n * 2.2 / (n + damping))
                .sum()
        };
        let exact: Vec<f32> = texts.iter().map(bm25).collect();
        let mut best = exact.clone();
        best.sort_by(|a, b| b.total_cmp(a));

        let blob = blob(
            passages.clone(),
            &Dataset::default(),
            &FitOptions::default(),
        );
        let model = Model::from_bytes(&blob).unwrap();
        let mut runner = Runner::new(&model, None);
        let (mut engine, mut place) = (runner.engine().unwrap(), 0);
        engine.push(b"w12 w35 w120 w12");
        for (passage, score) in scores(engine.rank()) {
            assert_eq!(engine.score_of(passage), Some(score));
        }
        engine.trace(&mut |step| {
            let Trace::Candidate(candidate) = step else {
                return;
            };
            let score =
                candidate.signals[Signal::Bm25 as usize] * rarities.iter().sum::<f32>().sqrt();
            for expected in [exact[candidate.passage], best[place]] {
                assert!(
                    (score / expected - 1.0).abs() < 0.05,
                    "{count}: {score} for {expected}"
                );
            }
            place += 1;
        });
        assert_eq!(place, 15);
        workspaces.push(model.workspace_words());
    }
    assert_eq!(workspaces, [workspaces[0]; 3]);
}

#[test]
fn words_that_the_index_cannot_tell_apart_both_find_their_passage() {
    let hash = |word: &str| word_hash(&word.chars().collect::<Vec<_>>());
    let key = |hash: u32| (hash >> 26, Index::fingerprint(hash));
    let twin = (0..)
        .map(|n| {
            format!("{n:x}")
                .bytes()
                .map(|digit| char::from(b'f' + digit % 19))
                .collect::<String>()
        })
        .find(|word| key(hash(word)) == key(hash("zebra")))
        .unwrap();
    // Either word's passage comes first, in another block than the other's.
    for words in [["zebra", &twin], [&twin, "zebra"]] {
        let mut passages = read("a.txt", &"Filler.\n\n".repeat(300)).unwrap();
        (passages[20].text, passages[299].text) = (words[0].into(), words[1].into());
        let blob = blob(passages, &Dataset::default(), &FitOptions::default());
        let model = Model::from_bytes(&blob).unwrap();
        let found = Runner::new(&model, None).ask(b"zebra", scores).unwrap();
        let mut first_two = [found[0].0, found[1].0];
        first_two.sort_unstable();
        assert_eq!(first_two, [20, 299]);
    }
}

#[test]
fn any_split_of_a_question_ranks_alike_and_ranking_disturbs_nothing() {
    let model = Model::from_bytes(&WHOLE).unwrap();
    let mut runner = Runner::new(&model, None);
    let question = "It’s cold. Why is the range short".as_bytes();
    let whole = runner.ask(question, scores).unwrap();
    let mut workspace = vec![u32::MAX; model.workspace_words()];
    let mut engine = Engine::new(&model, &mut workspace).unwrap();
    for cut in 0..question.len() {
        engine.push(&question[..cut]);
        engine.rank();
        engine.push(&question[cut..]);
        assert_eq!(scores(engine.rank()), whole);
        engine.reset();
    }
    let short = Engine::new(&model, &mut workspace[1..]).err();
    assert!(matches!(short, Some(Error::WorkspaceTooSmall { .. })));
}

#[test]
fn a_long_question_keeps_its_rarest_words_and_an_empty_one_is_declined() {
    let model = Model::from_bytes(&WHOLE).unwrap();
    let mut runner = Runner::new(&model, None);
    let filler = "the and the. ".repeat(2000);
    let long = format!("{filler} lost spare key {filler}");
    let best = runner.ask(long.as_bytes(), |ranking| {
        ranking.top().next().unwrap().label.to_owned()
    });
    assert_eq!(best.unwrap(), "lost-keys");
    for question in [&b""[..], b"?!", b"\xFF\xFE", b"qzxv wkjh"] {
        let seen = runner.ask(question, |ranking| {
            (
                ranking.answer().is_none(),
                ranking.confidence(),
                ranking.top().count(),
            )
        });
        assert_eq!(seen.unwrap(), (true, 0.0, 15));
    }
}

#[test]
fn pretrained_vectors_rank_by_words_that_no_passage_has() {
    // With no questions, as they would show how little these few vectors know.
    let blob = fit(&Dataset::default());
    let model = Model::from_bytes(&blob).unwrap();
    let mut runner = Runner::new(&model, None);
    for (question, id) in [
        ("scrub care", "cleaning"),
        ("grease care", "oiling-the-chain"),
    ] {
        let best = runner.ask(question.as_bytes(), |ranking| {
            ranking.top().next().unwrap().label.to_owned()
        });
        assert_eq!(best.unwrap(), id);
    }
}

#[test]
fn the_same_seed_gives_the_same_bytes_on_any_number_of_threads() {
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        assert!(pool.install(fit_whole) == *WHOLE);
    }
}

#[test]
fn a_mutated_blob_with_a_corrected_checksum_is_refused_or_answers_with_finite_numbers() {
    let original = &WHOLE[Header::SIZE..];
    let tags = [
        Index::TAG,
        Passages::TAG,
        Stems::TAG,
        Recursive::TAG,
        Embeddings::TAG,
    ];
    let bodies = sections(original)
        .flatten()
        .filter(|section| tags.contains(&section.tag));
    let spans: Vec<_> = bodies
        .map(|s| {
            (
                s.body.as_ptr().addr() - original.as_ptr().addr(),
                s.body.len(),
            )
        })
        .collect();
    assert_eq!(spans.len(), tags.len());

    let (mut random, mut accepted, rounds) = (fastrand::Rng::with_seed(1), 0, 600);
    for round in 0..rounds {
        let (mut bytes, (start, length)) = (original.to_vec(), spans[round % spans.len()]);
        for _ in 0..random.u8(1..4) {
            // The sizes and shapes lie near a section's ends.
            let places = [
                random.usize(..16),
                length - random.usize(1..=length.min(48)),
                random.usize(..length),
            ];
            bytes[start + places[random.usize(..3)]] =
                [0, 0x7F, 0xFF, random.u8(..)][random.usize(..4)];
        }
        let blob = [&Header::for_sections(2, &bytes).to_bytes()[..], &bytes].concat();
        let Ok(model) = Model::from_bytes(&blob) else {
            continue;
        };
        accepted += 1;
        let finite = |ranking: Ranking<'_>| {
            ranking.confidence().is_finite()
                && ranking.top().all(|guess| guess.probability.is_finite())
        };
        assert!(
            Runner::new(&model, None)
                .ask(b"How do I wash the battery? Oil", finite)
                .unwrap()
        );
    }
    assert!(
        (rounds / 10..rounds * 9 / 10).contains(&accepted),
        "{accepted} were accepted"
    );
}
