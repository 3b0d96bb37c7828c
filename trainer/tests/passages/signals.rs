//! What the second stage measures, from stored stems and from text.

use hcnn::Model;
use hcnn::format::{Body, Header, Passages, Signals, Stems, sections};
use hcnn::passages::{Signal, Trace};
use hcnn_pipeline::blob::{PackedStrings, Sections, section};
use hcnn_pipeline::run::Runner;
use hcnn_trainer::{Dataset, ExportOptions, FitOptions, Weights};

use super::{MANUAL, QUESTIONS, VECTORS, blob, checkpoint, passage, read, sheet};

/// Each candidate's position, signals and best sentences.
fn measured(blob: &[u8], question: &str) -> Vec<(usize, Signals, Vec<u32>)> {
    let model = Model::from_bytes(blob).unwrap();
    let mut runner = Runner::new(&model, None);
    let (mut engine, mut all) = (runner.engine().unwrap(), Vec::new());
    engine.push(question.as_bytes());
    engine.trace(&mut |step| {
        if let Trace::Candidate(own) = step {
            all.push((own.passage, *own.signals, own.best_sentences.to_vec()));
        }
    });
    all
}

/// The same model with these titles and questions in place of its stems.
fn without_stems<'s>(blob: &[u8], headings: impl IntoIterator<Item = [&'s str; 2]>) -> Vec<u8> {
    assert!(section::<Stems<'_>>(blob).is_some());
    let (mut kept, mut start) = (Sections::default(), Header::SIZE);
    for own in sections(&blob[Header::SIZE..]).flatten() {
        let end = own.body.as_ptr_range().end.addr() - blob.as_ptr().addr();
        if ![Stems::TAG, Passages::TAG].contains(&own.tag) {
            kept.0.extend(&blob[start..end]);
        }
        start = end;
    }
    kept.add(&Passages {
        headings: PackedStrings::new(headings.into_iter().flatten()).view(),
        ..section(blob).unwrap()
    });
    kept.finish()
}

#[test]
fn the_signals_match_a_worked_example() {
    let passages = vec![
        passage(
            "a",
            "Spare parts",
            "Order it. A spare key, a spare key costs ten.",
        ),
        passage("b", "Locks", "Turn the key."),
    ];
    let own = "Lost it. Order now or order later";
    let questions = sheet(&format!("question,passage\n{own},a\n"));
    let stored = blob(passages, &questions, &FitOptions::default());
    let as_text = without_stems(&stored, [["Spare parts", own], ["Locks", ""]]);

    let [unknown, once, key] = [0.5, 1.5, 2.5].map(|holders: f32| (3.0 / holders).ln());
    let total = unknown + 3.0 * once + key;
    for blob in [stored, as_text] {
        let (position, signals, best) = &measured(&blob, "lost zebra order spare key order")[0];
        assert_eq!((*position, &best[..]), (0, &[2, 0, 1][..]));
        for (signal, expected) in [
            (Signal::Coverage, (3.0 * once + key) / total),
            (Signal::HeadingCoverage, 2.0 * once / total),
            (Signal::HeadingShare, 0.5),
            (Signal::BestSentence, (once + key) / total),
            (Signal::FirstSentence, once / total),
            (Signal::Pairs, key / total),
            (Signal::Length, 11_f32.ln()),
        ] {
            let found = signals[signal as usize];
            assert!(
                (found - expected).abs() < 0.001,
                "{signal:?}: {found} for {expected}"
            );
        }
    }
}

#[test]
fn stored_stems_give_the_bits_that_the_text_gives() {
    let mut passages = read("manual.md", MANUAL).unwrap();
    passages.push(passage("long", "", &"oil the chain and ".repeat(30)));
    passages.sort_by(|a, b| a.id.cmp(&b.id));
    let mut options = FitOptions::default();
    options.best_sentences = Some(2);
    let stored = blob(passages.clone(), &Dataset::default(), &options);
    let as_text = without_stems(&stored, passages.iter().map(|own| [&own.title, ""]));
    // The whole manual fills the table of a question's stems.
    for question in QUESTIONS.lines().chain([MANUAL]) {
        let found = measured(&stored, question);
        assert_ne!(found[0].1[Signal::Recursive as usize], 0.0);
        assert_eq!(found, measured(&as_text, question), "{question}");
    }
}

#[test]
fn a_manual_of_too_many_stems_to_number_is_read_as_text() {
    for (stems, are_stored) in [(Stems::MAX_STEMS, true), (Stems::MAX_STEMS + 1, false)] {
        let numbers = Vec::from_iter((0..stems).map(|number| number.to_string()));
        let passages = (numbers.chunks(4096)).map(|own| passage(&own[0], "", &own.join(" ")));
        let blob = blob(
            passages.collect(),
            &Dataset::default(),
            &FitOptions::default(),
        );
        assert_eq!(section::<Stems<'_>>(&blob).is_some(), are_stored);
        let (best, signals, _) = measured(&blob, "9000 9001 9002")[0];
        assert_eq!(Model::from_bytes(&blob).unwrap().label(best), Some("8192"));
        assert_eq!(signals[Signal::BestSentence as usize], 1.0);
    }
}

#[test]
fn the_cosine_in_integers_is_near_that_in_floats() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, VECTORS).unwrap();
    let mut options = FitOptions::default();
    options.vectors = Some(file.path().into());
    let checkpoint = checkpoint(
        read("manual.md", MANUAL).unwrap(),
        &Dataset::default(),
        &options,
    );
    let blobs = [Weights::F32, Weights::Int8].map(|weights| {
        let mut options = ExportOptions::default();
        options.weights = Some(weights);
        checkpoint.export(&options).unwrap()
    });
    let mut largest = 0.0_f32;
    for question in [
        "scrub the battery",
        "keys, oil, grease and soap",
        "the bell",
    ] {
        let [exact, rounded] = blobs.each_ref().map(|blob| measured(blob, question));
        for (exact, rounded) in exact.iter().zip(&rounded) {
            let [exact, rounded] = [exact, rounded].map(|own| own.1[Signal::Embedding as usize]);
            assert!(
                (exact - rounded).abs() < 0.02,
                "{question}: {rounded} for {exact}"
            );
            largest = largest.max(exact);
        }
    }
    assert!(largest > 0.5);
}
