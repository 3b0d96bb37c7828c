//! How a question arrives, and where a blob lies, change nothing.

use hcnn::{Engine, Error, Model, Workspace};
use hcnn_pipeline::run::Runner;

use crate::models::*;

#[test]
fn any_split_and_any_peek_give_the_same_bits() {
    let mut random = fastrand::Rng::with_seed(2);
    for (shape, precision) in shapes().into_iter().zip(PRECISIONS.into_iter().cycle()) {
        let blob = blob(&network(shape), precision, true);
        let model = Model::from_bytes(&blob).unwrap();
        let mut dirty = vec![0xFFC0_0000; model.workspace_words()];
        let mut engine = Engine::new(&model, &mut dirty).unwrap();
        for question in QUESTIONS.map(str::as_bytes) {
            engine.reset();
            let mut read = 0;
            while read < question.len() {
                let end = question.len().min(read + random.usize(..9));
                engine.push(&question[read..end]);
                read = end;
                assert_eq!(
                    numbers(engine.rank()),
                    ask(&blob, &question[..read]),
                    "{shape:?}"
                );
            }
        }
    }
}

#[test]
fn a_blob_reads_the_same_at_any_alignment_and_with_flash_after_it() {
    for precision in PRECISIONS {
        let blob = blob(&network(shapes()[1]), precision, true);
        for offset in 0..8 {
            let flash = [&vec![0; offset], &blob, &[0xFF; 9][..]].concat();
            assert_eq!(
                ask(&flash[offset..], QUESTIONS[1]),
                ask(&blob, QUESTIONS[1])
            );
        }
    }
}

#[test]
fn a_small_workspace_is_refused_with_the_size_needed() {
    let blob = blob(&network(shapes()[1]), PRECISIONS[2], true);
    let model = Model::from_bytes(&blob).unwrap();
    let needed = model.workspace_words();
    let refused = Engine::new(&model, &mut vec![0; needed - 1]).err();
    assert_eq!(
        refused,
        Some(Error::WorkspaceTooSmall {
            needed,
            given: needed - 1
        })
    );
    assert!(Workspace::<8>::new().engine(&model).is_err());
    assert!(Workspace::<1024>::new().engine(&model).is_ok());
}

#[test]
fn a_question_with_no_known_word_is_declined_at_any_threshold() {
    let blob = blob(&network(shapes()[0]), PRECISIONS[1], true);
    let model = Model::from_bytes(&blob).unwrap();
    let decide = |threshold, question: &[u8]| {
        let text = |ranking: hcnn::Ranking<'_>| ranking.text().to_owned();
        Runner::new(&model, Some(threshold))
            .ask(question, text)
            .unwrap()
    };
    for question in [&b""[..], b" ?! ", b"qwrtz plmk", b"\xFF\xC3\x00\xE2\x80"] {
        assert_eq!(decide(0.0, question), "no");
    }
    assert_eq!(
        [0.0, 1.0].map(|threshold| decide(threshold, b"tickets")),
        ["text", "no"]
    );
}

#[test]
fn a_question_of_ten_megabytes_neither_overflows_nor_drifts() {
    for (unit, precision) in [("tickets ", PRECISIONS[2]), ("sell cake. ", PRECISIONS[0])] {
        let network = network(shapes()[4]);
        let long = unit.repeat(10_000_000 / unit.len());
        let with_index = ask(&blob(&network, precision, true), &long);
        assert!(
            with_index.iter().all(|number| (0.0..=1.0).contains(number)),
            "{with_index:?}"
        );
        // The network averages, so more of the same changes next to nothing.
        let blob = blob(&network, precision, false);
        for (long, short) in ask(&blob, &long)
            .into_iter()
            .zip(ask(&blob, unit.repeat(80_000)))
        {
            assert!((long - short).abs() < 0.01, "{long} and {short}");
        }
    }
}
