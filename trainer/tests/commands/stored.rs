//! Files that a release wrote must open, and answer the same, in every later one.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::asking::replies;
use crate::folder::Folder;

const QUESTIONS: &[u8] = include_bytes!("../stored/questions.txt");

/// A scratch copy of the stored files, and the names of those with this extension.
fn stored(extension: &str) -> (Folder, Vec<PathBuf>) {
    let (folder, mut names) = (Folder::new(), Vec::new());
    for file in Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/stored")
        .read_dir()
        .unwrap()
    {
        let file = file.unwrap();
        std::fs::copy(file.path(), folder.0.path().join(file.file_name())).unwrap();
        names.push(PathBuf::from(file.file_name()));
    }
    names.retain(|name| name.extension().is_some_and(|found| found == extension));
    (folder, names)
}

fn expected(folder: &Folder, name: &Path) -> Vec<Value> {
    let lines = folder.read(name.with_extension("jsonl").to_str().unwrap());
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// A later release may add fields.
fn agrees(found: &Value, expected: &Value, tolerance: f64) -> bool {
    match (found, expected) {
        (Value::Object(_), Value::Object(fields)) => {
            (fields.iter()).all(|(name, own)| agrees(&found[name], own, tolerance))
        }
        (Value::Array(found), Value::Array(items)) => {
            found.len() == items.len()
                && (found.iter().zip(items)).all(|(found, own)| agrees(found, own, tolerance))
        }
        _ => match found.as_f64().zip(expected.as_f64()) {
            Some((found, expected)) => (found - expected).abs() <= tolerance,
            None => found == expected,
        },
    }
}

#[test]
fn stored_blobs_give_the_same_replies() {
    let (folder, blobs) = stored("hcnn");
    assert!(blobs.len() >= 13, "{blobs:?}");
    for blob in blobs {
        let (found, expected) = (
            replies(&folder, blob.to_str().unwrap(), QUESTIONS),
            expected(&folder, &blob),
        );
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.iter().zip(expected) {
            // The first release scored quantised models in f32, and later ones use integers.
            // Sums of floats differ in their last bits with their order.
            let tolerance = if blob == Path::new("paper.hcnn") {
                1e-5
            } else {
                0.01
            };
            assert!(
                agrees(found, &expected, tolerance),
                "{blob:?}: {found} for {expected}"
            );
        }
    }
}

#[test]
fn the_stored_conversation_goes_the_same_way() {
    let (folder, _) = stored("hcnn");
    let said = folder.bytes("conversation.txt");
    let found = Value::from(replies(&folder, "v2-campus.hcnn --conversation", &said));
    let expected = Value::from(expected(&folder, Path::new("conversation")));
    assert!(agrees(&found, &expected, 0.01), "{found}");
}

#[test]
fn stored_blobs_need_no_more_workspace_than_firmware_has_set_aside() {
    let (folder, blobs) = stored("hcnn");
    let listing = folder.read("workspace-bytes.txt");
    assert_eq!(listing.lines().count(), blobs.len());
    for (blob, bytes) in listing.lines().map(|line| line.split_once(' ').unwrap()) {
        let needed = folder.json(&format!("inspect {blob}"))["workspace_bytes"].as_u64();
        assert!(needed.unwrap() <= bytes.parse().unwrap(), "{blob}");
    }
}

#[test]
fn stored_checkpoints_export_models_that_keep_their_sure_answers() {
    let (folder, checkpoints) = stored("ckpt");
    assert!(checkpoints.len() >= 8, "{checkpoints:?}");
    for checkpoint in checkpoints {
        folder.output(&format!("export {}", checkpoint.display()));
        let found = replies(&folder, "model.hcnn", QUESTIONS);
        let mut sure = found
            .iter()
            .zip(expected(&folder, &checkpoint))
            .collect::<Vec<_>>();
        sure.retain(|(_, expected)| expected["confidence"].as_f64() > Some(0.6));
        assert!(!sure.is_empty(), "{checkpoint:?}");
        for (found, expected) in sure {
            assert_eq!(
                found["top"][0]["answer"], expected["top"][0]["answer"],
                "{checkpoint:?}"
            );
        }
    }
}

#[test]
fn the_stored_project_file_is_followed() {
    let (folder, _) = stored("toml");
    folder.output("fit");
    folder.output("export");
    assert_eq!(
        folder.json("inspect model.hcnn")["content_version"],
        "stored"
    );
}
