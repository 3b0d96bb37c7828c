//! `hcnn_trainer`.

use std::fmt::{Debug, Display};
use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;
use hcnn_trainer::{
    AnswerFigures, Architecture, Board, Checkpoint, Dataset, ExportOptions, Figures, FitOptions,
    InputFormat, Method, Negatives, OutOfScope, Part, PassageFigures, Ranks, ReadOptions, Recipe,
    Size, Weights, evaluate, read, read_bytes,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{from_value, json, to_value};

implements!(Checkpoint, ExportOptions, FitOptions, ReadOptions
    => Clone + Debug + PartialEq + Serialize + DeserializeOwned);
implements!(Architecture, Board, InputFormat, Method, Negatives, Part, Recipe, Size, Weights
    => Copy + Debug + Eq + Serialize + DeserializeOwned);
implements!(Dataset, ExportOptions, FitOptions, Negatives, ReadOptions, Recipe => Default);
implements!(Dataset, ReadOptions => Clone + Debug + Eq);
implements!(AnswerFigures, Figures, OutOfScope, PassageFigures, Ranks
    => Clone + Debug + PartialEq + Serialize);
implements!(OutOfScope, PassageFigures, Ranks => Copy);
implements!(Figures, PassageFigures, Size => Display);
implements!(Size => Ord + FromStr<Err = String>);

const _: fn(&[PathBuf], &ReadOptions) -> Result<Dataset> = read;
const _: fn(&str, &[u8], &ReadOptions) -> Result<Dataset> = read_bytes;
const _: fn(&Dataset, Option<&Dataset>, &FitOptions) -> Result<Checkpoint> = Checkpoint::fit;
const _: fn(&Path, &ReadOptions, &Dataset, &FitOptions) -> Result<Checkpoint> =
    Checkpoint::fit_passages;
const _: fn(&Checkpoint, &ExportOptions) -> Result<Vec<u8>> = Checkpoint::export;
const _: fn(&Checkpoint, &Path) -> Result<()> = Checkpoint::save;
const _: fn(&Path) -> Result<Checkpoint> = Checkpoint::load;
const _: fn(&[u8], &Dataset) -> Result<Figures> = evaluate;
const _: fn(usize) -> Size = Size;

#[rustfmt::skip]
fn _fields() {
    has_fields!(Dataset { unlabelled: Vec<String>, notes: Vec<String> });
    has_fields!(ReadOptions {
        input_format: Option<InputFormat>, encoding: Option<String>, delimiter: Option<String>,
        sheet: Option<String>, question_column: Option<String>, answer_column: Option<String>,
        label_column: Option<String>, no_header: bool, fill_down: bool, fold: Option<String>,
        category: Option<String>, decline: Vec<String>,
    });
    has_fields!(FitOptions {
        recipe: Option<Recipe>, seed: Option<u64>, teacher: Option<String>,
        vectors: Option<PathBuf>, architecture: Option<Architecture>, dimensions: Option<usize>,
        filters: Option<usize>, word_window: Option<usize>, sentence_window: Option<usize>,
        min_count: Option<usize>, epochs: Option<usize>, patience: Option<usize>,
        batch: Option<usize>, optimiser: Option<Method>, learning_rate: Option<f32>,
        dropout: Option<f32>, word_dropout: Option<f32>, alpha: Option<f32>,
        skip_gram_epochs: Option<usize>, skip_gram_window: Option<usize>,
        best_sentences: Option<u8>, negatives: Option<Negatives>,
    });
    has_fields!(ExportOptions {
        max_size: Option<Size>, board: Option<Board>, weights: Option<Weights>, labels_only: bool,
        threshold: Option<f32>, decline_text: Option<String>, content_version: Option<String>,
        only: Option<Part>,
    });
    has_fields!(Figures {
        questions: usize, unknown_answers: usize, accuracy: f64, top_3: f64, top_5: f64, mrr: f64,
        calibration_error: f64, answered_correctly: f64, answered_wrongly: f64, declined: f64,
        accuracy_after_sentence: Vec<f64>, out_of_scope: Option<OutOfScope>,
        passages: Option<PassageFigures>, answers: Vec<AnswerFigures>,
    });
    has_fields!(AnswerFigures {
        answer: String, questions: usize, precision: Option<f64>, recall: Option<f64>,
    });
    has_fields!(OutOfScope { questions: usize, declined: f64, auroc: Option<f64> });
    has_fields!(PassageFigures {
        candidates: usize, found: usize, recall: f64, model: Ranks, bm25: Ranks, chance: Ranks,
    });
    has_fields!(Ranks { p_at_1: f64, mrr: f64, p_at_1_found: f64, mrr_found: f64 });
}

/// The variants have these names under serde, and count from zero in this order.
macro_rules! has_variants {
    ($type:ident: $($variant:ident)+ = $names:literal) => {
        let variants = [$($type::$variant),+];
        let names = json!($names.split(' ').collect::<Vec<_>>());
        assert_eq!(to_value(variants).unwrap(), names);
        assert_eq!(from_value::<Vec<$type>>(names).unwrap(), variants);
        assert!(variants.iter().map(|&variant| variant as usize).eq(0..variants.len()));
    };
}

#[test]
fn variants_keep_their_names_and_numbers() {
    has_variants!(Architecture: HcnnE Hcnn Cnn2 Flat = "hcnn-e hcnn cnn-2 flat");
    has_variants!(Board: Stm32f405 Microbit Hifive1 Pico = "stm32f405 microbit hifive1 pico");
    has_variants!(InputFormat: Csv Xlsx Json Fasttext Qna Rasa Markdown
        = "csv xlsx json fasttext qna rasa markdown");
    has_variants!(Method: Sgd Adam = "sgd adam");
    has_variants!(Negatives: FirstStage Random = "first-stage random");
    has_variants!(Part: Network Index = "network index");
    has_variants!(Recipe: Default Paper = "default paper");
    has_variants!(Weights: F32 Int8 Int4 Int2 = "f32 int8 int4 int2");
    let aliases: [InputFormat; 2] = from_value(json!(["tsv", "jsonl"])).unwrap();
    assert_eq!(aliases, [InputFormat::Csv, InputFormat::Json]);
    assert_eq!(Recipe::default(), Recipe::Default);
    assert_eq!(Negatives::default(), Negatives::FirstStage);
}

/// Every key is read, and written back with its value.
fn keeps<T: Serialize + DeserializeOwned>(written: serde_json::Value) {
    let again = to_value(from_value::<T>(written.clone()).unwrap()).unwrap();
    for (key, value) in written.as_object().unwrap() {
        assert_eq!(&again[key], value, "{key}");
    }
}

#[test]
fn options_keep_their_names_under_serde() {
    keeps::<ReadOptions>(json!({
        "input-format": "csv", "encoding": "utf-8", "delimiter": ";", "sheet": "s",
        "question-column": "q", "answer-column": "a", "label-column": "l", "no-header": true,
        "fill-down": true, "fold": "dev", "category": "c", "decline": ["oos"],
    }));
    keeps::<FitOptions>(json!({
        "recipe": "paper", "seed": 1, "teacher": "t", "vectors": "v", "architecture": "flat",
        "dimensions": 2, "filters": 3, "word-window": 4, "sentence-window": 5, "min-count": 6,
        "epochs": 7, "patience": 8, "batch": 9, "optimiser": "sgd", "learning-rate": 0.5,
        "dropout": 0.25, "word-dropout": 0.125, "alpha": 0.75, "skip-gram-epochs": 10,
        "skip-gram-window": 11, "best-sentences": 12, "negatives": "random",
    }));
    keeps::<ExportOptions>(json!({
        "max-size": 9000, "board": "pico", "weights": "int4", "labels-only": true,
        "threshold": 0.5, "decline-text": "d", "content-version": "v", "only": "index",
    }));
    assert_eq!(from_value(json!({})).ok(), Some(FitOptions::default()));
    assert_eq!(from_value(json!("2KiB")).ok(), Some(Size(2048)));
    assert_eq!("2KiB".parse(), Ok(Size(2048)));
    assert_eq!(Size(2048).to_string(), "2.0 KiB");
}

const FAQ: &str = "question,answer
When do you open?,At nine.
What are your opening hours?,At nine.
Where is the cafe?,Upstairs.
Can I get a coffee?,Upstairs.
";

#[test]
fn a_file_becomes_a_blob_through_a_saved_checkpoint() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [file, saved] = ["faq.csv", "model.ckpt"].map(|name| folder.path().join(name));
    fs::write(&file, FAQ)?;
    let data = read(&[file], &ReadOptions::default())?;
    let checkpoint = Checkpoint::fit(&data, None, &FitOptions::default())?;
    checkpoint.save(&saved)?;
    assert!(Checkpoint::load(&saved)? == checkpoint);
    let through_serde: Checkpoint = serde_json::from_str(&serde_json::to_string(&checkpoint)?)?;

    let mut options = ExportOptions::default();
    options.max_size = Some(Size(16 * 1024));
    options.decline_text = Some("Ask at the desk.".into());
    let blob = checkpoint.export(&options)?;
    assert!(blob.len() <= 16 * 1024 && blob == through_serde.export(&options)?);
    let model = hcnn::Model::from_bytes(&blob)?;
    assert_eq!(model.decline_text(), "Ask at the desk.");
    let figures = evaluate(&blob, &data)?;
    assert_eq!((figures.questions, figures.accuracy), (4, 1.0));
    assert_eq!((figures.answers.len(), figures.passages), (2, None));
    assert_eq!(to_value(&figures)?["top_3"], 1.0);
    Ok(())
}

#[test]
fn a_manual_becomes_a_blob_with_no_questions() -> Result<()> {
    let (reading, fitting) = (ReadOptions::default(), FitOptions::default());
    let manual = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/bike-manual.md");
    let checkpoint = Checkpoint::fit_passages(&manual, &reading, &Dataset::default(), &fitting)?;
    let blob = checkpoint.export(&ExportOptions::default())?;
    let test = b"question,passage\nHow do I charge the battery?,charging-the-battery\n";
    let figures = evaluate(&blob, &read_bytes("test.csv", test, &reading)?)?;
    assert_eq!(figures.passages.map(|passages| passages.found), Some(1));
    Ok(())
}

#[test]
fn bad_input_is_an_error() -> Result<()> {
    let data = read_bytes("faq.csv", FAQ.as_bytes(), &ReadOptions::default())?;
    let mut options = FitOptions::default();
    options.dimensions = Some(0);
    assert!(Checkpoint::fit(&data, Some(&data), &options).is_err());
    assert!(Checkpoint::load(Path::new("no such file")).is_err());
    assert!(evaluate(b"no blob", &data).is_err());
    Ok(())
}
