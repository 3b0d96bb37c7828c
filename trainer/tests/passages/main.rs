//! Passage models, from the files that hold a manual to the answers of core.

mod engine;
mod meaning;
mod reading;
mod signals;

use hcnn_pipeline::read::Source;
use hcnn_pipeline::read::passages::{self, Passage};
use hcnn_trainer::{Checkpoint, Dataset, ExportOptions, FitOptions, ReadOptions, read_bytes};

const MANUAL: &str = include_str!("../../../tests/data/bike-manual.md");
const QUESTIONS: &str = include_str!("../../../tests/data/bike-questions.csv");

/// Toy word vectors, which alone say what "scrub" and "grease" mean.
const VECTORS: &str = "wash 1 0 0 0\nsoap 1 0 0 0\nsponge 1 0 0 0\ncleaning 1 0 0 0\nscrub 1 0 0 0\n\
    key 0 1 0 0\nkeys 0 1 0 0\nchain 0 0 1 0\noil 0 0 1 0\noiling 0 0 1 0\ngrease 0 0 1 0\nbattery 0 0 0 1\n";

fn read(name: &str, text: &str) -> anyhow::Result<Vec<Passage>> {
    let source = Source::new(name, text.as_bytes())?;
    Ok(passages::read(&source, &ReadOptions::default())?.passages)
}

fn sheet(text: &str) -> Dataset {
    read_bytes("questions.csv", text.as_bytes(), &ReadOptions::default()).unwrap()
}

fn questions() -> Dataset {
    sheet(QUESTIONS)
}

fn passage(id: impl ToString, title: &str, text: &str) -> Passage {
    Passage {
        id: id.to_string(),
        title: title.into(),
        text: text.into(),
    }
}

fn checkpoint(passages: Vec<Passage>, data: &Dataset, options: &FitOptions) -> Checkpoint {
    let folder = tempfile::tempdir().unwrap();
    let row = |Passage { id, title, text }| {
        serde_json::json!({"id": id, "title": title, "text": text}).to_string() + "\n"
    };
    let manual = folder.path().join("manual.jsonl");
    std::fs::write(&manual, String::from_iter(passages.into_iter().map(row))).unwrap();
    Checkpoint::fit_passages(&manual, &ReadOptions::default(), data, options).unwrap()
}

fn blob(passages: Vec<Passage>, data: &Dataset, options: &FitOptions) -> Vec<u8> {
    let checkpoint = checkpoint(passages, data, options);
    checkpoint.export(&ExportOptions::default()).unwrap()
}

#[test]
fn the_library_takes_a_manual_through_a_saved_checkpoint_to_its_figures() {
    let folder = tempfile::tempdir().unwrap();
    let [manual, saved] = ["manual.md", "model.ckpt"].map(|name| folder.path().join(name));
    std::fs::write(&manual, MANUAL).unwrap();
    let (reading, fitting) = (ReadOptions::default(), FitOptions::default());
    let checkpoint = Checkpoint::fit_passages(&manual, &reading, &Dataset::default(), &fitting);
    checkpoint.unwrap().save(&saved).unwrap();
    let checkpoint = Checkpoint::load(&saved).unwrap();

    let mut exporting = ExportOptions::default();
    let blob = checkpoint.export(&exporting).unwrap();
    let figures = hcnn_trainer::evaluate(&blob, &questions()).unwrap();
    let chance = figures.passages.unwrap().chance.p_at_1;
    assert!(figures.accuracy > 5.0 * chance, "{figures}");

    exporting.board = Some(hcnn_trainer::Board::Microbit);
    let refusal = checkpoint.export(&exporting).unwrap_err().to_string();
    assert!(refusal.contains("runs no passage model"), "{refusal}");
}

#[test]
fn the_default_keeps_the_recursive_network_where_it_alone_can_tell() {
    // Twins have the same words, and the right one has the question's in a sentence of their own.
    let (mut passages, mut rows) = (Vec::new(), String::from("question,passage\n"));
    for n in 0..100 {
        let (one, other) = (1000 + n, 2000 + n);
        passages.extend([
            passage(
                format!("{n}a"),
                "",
                &format!("{one} red {other} wet old big. Far new"),
            ),
            passage(
                format!("{n}b"),
                "",
                &format!("{one} {other}! Red wet old big far new"),
            ),
        ]);
        rows += &format!("{other} {one},{n}b\n");
    }
    let blob = blob(passages, &sheet(&rows), &FitOptions::default());
    assert!(hcnn_pipeline::blob::section::<hcnn::format::Recursive<'_>>(&blob).is_some());
}
