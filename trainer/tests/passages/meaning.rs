//! Finding a passage by what a question means, and the sentence that answers it.

use hcnn::Model;
use hcnn::format::{Embeddings, Header, Recursive};
use hcnn_pipeline::blob::{Sections, section};
use hcnn_pipeline::run::Runner;
use hcnn_trainer::{Dataset, ExportOptions, FitOptions};

use super::{MANUAL, VECTORS, blob, checkpoint, passage, questions, read};

#[test]
fn a_question_that_shares_no_stem_with_its_passage_finds_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, VECTORS).unwrap();
    // The right one is in the second block, and in a group of fewer than four.
    let filler = |n| passage(n, "", &format!("The key of room {n} is by the battery."));
    let mut passages = Vec::from_iter((0..149).map(filler));
    passages.push(passage(149, "", "Wash it with soap and a sponge."));
    let mut options = FitOptions::default();
    options.vectors = Some(file.path().into());
    let blob = blob(passages, &Dataset::default(), &options);
    // A stored blob of format 1 retrieves by words alone.
    let old = Sections(blob[Header::SIZE..].into()).finish_as(1);
    for (blob, is_found) in [(blob, true), (old, false)] {
        let model = Model::from_bytes(&blob).unwrap();
        let mut runner = Runner::new(&model, None);
        let mut engine = runner.engine().unwrap();
        engine.push(b"scrub");
        let ranking = engine.rank();
        assert_eq!(ranking.guesses().any(|own| own.index == 149), is_found);
        assert_eq!(ranking.top().next().unwrap().index == 149, is_found);
        assert_eq!(ranking.confidence() > 0.0, is_found);
    }
}

#[test]
fn meaning_leaves_room_for_a_network_that_was_asked_for() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, VECTORS).unwrap();
    let (mut options, mut export) = (FitOptions::default(), ExportOptions::default());
    (options.vectors, options.best_sentences) = (Some(file.path().into()), Some(2));
    let manual = read("manual.md", MANUAL).unwrap();
    let plain = blob(manual.clone(), &questions(), &FitOptions::default()).len();
    let checkpoint = checkpoint(manual, &questions(), &options);
    // Meaning could fill each of these. Held-out questions may still prefer it alone in some.
    let has_network = [1000, 1250, 1500, 1750, 2000].map(|room| {
        export.max_size = Some(hcnn_trainer::Size(plain + room));
        let blob = checkpoint.export(&export).unwrap();
        assert!(section::<Embeddings<'_>>(&blob).is_some(), "{room}");
        section::<Recursive<'_>>(&blob).is_some()
    });
    assert!(has_network.contains(&true));
}

#[test]
fn the_best_sentence_has_most_of_the_rare_words() {
    let wrapped = "Whenever you have ridden through the rain or mud, oil\nthe chain";
    let text = format!("Ride the bike. Où? {wrapped}. Take:\n- a pump\n- spare tubes\n- the map");
    let passages = vec![passage("a", "", &text), passage("b", "", "Lock the bike.")];
    let blob = blob(passages, &Dataset::default(), &FitOptions::default());
    let model = Model::from_bytes(&blob).unwrap();
    let mut runner = Runner::new(&model, None);
    for (question, passage, expected) in [
        ("the bike's chains", 0, Some(&*format!("{wrapped}."))),
        ("ou", 0, Some("Où?")),
        ("which tube", 0, Some("- spare tubes")),
        ("the", 0, Some("Ride the bike.")),
        ("zebra", 0, None),
        ("lock", 1, None),
        ("lock", 2, None),
    ] {
        let mut engine = runner.engine().unwrap();
        engine.push(question.as_bytes());
        assert_eq!(engine.best_sentence(passage), expected, "{question}");
    }
}
