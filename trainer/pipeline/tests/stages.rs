//! What the pipeline promises any front end.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use hcnn_pipeline::content::Content;
use hcnn_pipeline::learn::{Checkpoint, FitOptions, fit};
use hcnn_pipeline::measure::{Figures, explain, outcomes};
use hcnn_pipeline::pack::{ExportOptions, export};
use hcnn_pipeline::read::passages::{self, Passage};
use hcnn_pipeline::read::{Dataset, ReadOptions, Source, read_bytes};
use hcnn_pipeline::run::Runner;
use hcnn_pipeline::{Error, Level, Observer, Result, Silent, Size};

const MUSEUM: &str = include_str!("../../../tests/data/museum-test.csv");
const MANUAL: &str = include_str!("../../../tests/data/bike-manual.md");
const BIKE: &str = include_str!("../../../tests/data/bike-questions.csv");

fn data(sheet: &str) -> Dataset {
    read_bytes("q.csv", sheet.as_bytes(), &ReadOptions::default()).unwrap()
}

fn manual() -> Vec<Passage> {
    let source = Source::new("m.md", MANUAL.as_bytes()).unwrap();
    passages::read(&source, &ReadOptions::default())
        .unwrap()
        .passages
}

fn checkpoint(
    manual: Option<&[Passage]>,
    sheet: &str,
    observer: &dyn Observer,
) -> Result<Checkpoint> {
    let mut options = FitOptions::default();
    options.epochs = Some(8);
    fit(
        Content::new(manual, &data(sheet), None, observer)?,
        &options,
        None,
        None,
        observer,
    )
}

fn blob(manual: Option<&[Passage]>, sheet: &str, observer: &dyn Observer) -> Result<Vec<u8>> {
    Ok(export(
        &checkpoint(manual, sheet, observer)?,
        &ExportOptions::default(),
        observer,
    )?
    .blob)
}

/// Every reply to the museum's and the bike's questions.
fn replies(blob: &[u8]) -> Vec<(String, u32, bool)> {
    let both = [data(MUSEUM), data(BIKE)];
    let outcomes = both
        .iter()
        .flat_map(|data| outcomes(blob, data, None, &Silent).unwrap());
    outcomes
        .map(|o| (o.guess, o.confidence.to_bits(), o.declined))
        .collect()
}

#[test]
fn the_order_of_the_rows_changes_no_reply() {
    let (mut backwards, manual) = (manual(), manual());
    backwards.reverse();
    for (manuals, sheet) in [
        ([None; 2], MUSEUM),
        ([Some(&*manual), Some(&*backwards)], BIKE),
    ] {
        let mut rows: Vec<_> = sheet.lines().collect();
        rows[1..].reverse();
        let blobs = [
            blob(manuals[0], sheet, &Silent),
            blob(manuals[1], &rows.join("\n"), &Silent),
        ];
        let [first, second] = blobs.map(|blob| replies(&blob.unwrap()));
        assert_eq!(first, second);
    }
}

#[derive(Default)]
struct Listener {
    heard: Mutex<Vec<String>>,
    asked: AtomicUsize,
    cancel_after: Option<usize>,
}

impl Observer for Listener {
    fn tell(&self, _: Level, message: &str) {
        self.heard.lock().unwrap().push(message.into());
    }

    fn progress(&self, task: &str, done: usize, total: usize) {
        assert!(done <= total);
        self.tell(Level::Note, task);
    }

    fn is_cancelled(&self) -> bool {
        let asked = self.asked.fetch_add(1, Ordering::Relaxed);
        self.cancel_after.is_some_and(|after| asked >= after)
    }
}

#[test]
fn every_stage_shows_progress_and_can_be_cancelled() {
    for (manual, sheet, task) in [
        (None, MUSEUM, "learning the index"),
        (Some(manual()), BIKE, "retrieving"),
    ] {
        let listener = Listener::default();
        blob(manual.as_deref(), sheet, &listener).unwrap();
        let heard = listener.heard.into_inner().unwrap();
        for task in ["fitting the network", task, "measuring"] {
            assert!(heard.iter().any(|heard| heard == task), "{task}");
        }
        for tenths in [0, 1, 5, 9] {
            let cancel_after = Some(listener.asked.load(Ordering::Relaxed) * tenths / 10);
            let listener = Listener {
                cancel_after,
                ..Listener::default()
            };
            assert_eq!(
                blob(manual.as_deref(), sheet, &listener),
                Err(Error::Cancelled)
            );
        }
    }
}

#[test]
fn no_budget_is_exceeded_and_the_smallest_that_is_named_works() {
    for (manual, sheet) in [(None, MUSEUM), (Some(manual()), BIKE)] {
        let checkpoint = checkpoint(manual.as_deref(), sheet, &Silent).unwrap();
        let within = |bytes| {
            let mut options = ExportOptions::default();
            options.max_size = Some(Size(bytes));
            export(&checkpoint, &options, &Silent).map(|exported| exported.blob.len())
        };
        let Err(Error::TooLarge(message)) = within(100) else {
            panic!("100 bytes were enough")
        };
        let named = message.split("works is ").nth(1).unwrap().split('K').next();
        let least = 1024 * named.unwrap().parse::<usize>().unwrap();
        assert!(within(least - 1024).is_err());
        for bytes in (least..least + 12_000).step_by(1501) {
            assert!(within(bytes).unwrap() <= bytes);
        }
    }
}

#[test]
fn a_checkpoint_comes_back_whole_and_version_zero_is_refused() {
    for (manual, sheet) in [(None, MUSEUM), (Some(manual()), BIKE)] {
        let checkpoint = checkpoint(manual.as_deref(), sheet, &Silent).unwrap();
        let mut bytes = checkpoint.to_bytes();
        assert!(Checkpoint::from_bytes(&bytes) == Ok(checkpoint));
        bytes[4] = 0;
        assert!(matches!(
            Checkpoint::from_bytes(&bytes),
            Err(Error::Input(_))
        ));
    }
}

#[test]
fn a_passage_model_never_measures_itself_on_its_training_questions() {
    let (manual, listener) = (manual(), Listener::default());
    let unsplit = data(&BIKE.replacen("split", "remark", 1));
    let content = Content::new(Some(&manual), &unsplit, Some(&unsplit), &listener).unwrap();
    assert_eq!(content.dev, []);
    assert!(listener.heard.into_inner().unwrap()[0].contains("training questions repeat"));

    // Questions to decline are no evidence of accuracy.
    let rows = (0..2000).map(|n| format!("other {n},(decline)\n"));
    let dev = data(&format!(
        "question,passage\nwell,{}\n{}",
        manual[0].id,
        String::from_iter(rows)
    ));
    let content = Content::new(Some(&manual), &data(BIKE), Some(&dev), &Silent).unwrap();
    assert_eq!(content.folds(1).len(), 5);
}

#[test]
fn a_word_is_explained_alike_however_many_passages_there_are() {
    let weight = |count: usize| {
        let passage = |id: String, text: &str| Passage {
            id,
            title: String::new(),
            text: text.into(),
        };
        let mut manual: Vec<_> = (1..count)
            .map(|n| passage(n.to_string(), "oil the chain, oil it"))
            .collect();
        manual.push(passage(
            "z".into(),
            "oil the zeppelin and then leave it for a long while",
        ));
        let content = Content::new(Some(&manual), &Dataset::default(), None, &Silent).unwrap();
        let checkpoint = fit(content, &FitOptions::default(), None, None, &Silent).unwrap();
        let blob = export(&checkpoint, &ExportOptions::default(), &Silent)
            .unwrap()
            .blob;
        let model = hcnn::Model::from_bytes(&blob).unwrap();
        let influences = explain(&mut Runner::new(&model, None), "oil zeppelin", None).unwrap();
        assert_eq!(influences[0].word, "zeppelin");
        influences[0].weight
    };
    assert!((weight(15) - weight(16)).abs() < 0.2);
}

#[test]
fn a_network_learns_more_answers_than_a_question_is_set_against() {
    let rows = (0..700).map(|n| format!("where is w{n}x,{n}\n"));
    let sheet = format!("question,answer\n{}", String::from_iter(rows));
    let mut options = ExportOptions::default();
    options.only = Some(hcnn_pipeline::pack::Part::Network);
    let blob = export(
        &checkpoint(None, &sheet, &Silent).unwrap(),
        &options,
        &Silent,
    )
    .unwrap()
    .blob;
    let figures = Figures::new(&outcomes(&blob, &data(&sheet), None, &Silent).unwrap());
    assert!(figures.accuracy > 0.95, "{figures}");
}
