//! Files that a release wrote must open, and answer the same, in every later one.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::asking::replies;
use crate::folder::Folder;
use crate::server::Server;

const QUESTIONS: &[u8] = include_bytes!("../stored/questions.txt");

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        std::fs::create_dir_all(to).unwrap();
        for file in from.read_dir().unwrap().map(Result::unwrap) {
            copy(&file.path(), &to.join(file.file_name()));
        }
    } else {
        std::fs::copy(from, to).unwrap();
    }
}

/// A scratch copy of the stored files, and the names of those with this extension.
fn stored(extension: &str) -> (Folder, Vec<PathBuf>) {
    let folder = Folder::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    copy(&root, folder.0.path());
    let files = root.read_dir().unwrap();
    let mut names = Vec::from_iter(files.map(|own| PathBuf::from(own.unwrap().file_name())));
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
    assert!(blobs.len() >= 15, "{blobs:?}");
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
fn the_stored_conversations_go_the_same_way() {
    let (folder, _) = stored("hcnn");
    for (name, model) in [
        ("conversation", "v2-campus.hcnn"),
        ("hours", "base-default.hcnn --now 2027-03-12T20:00"),
    ] {
        let said = folder.bytes(&format!("{name}.txt"));
        let found = Value::from(replies(&folder, &format!("{model} --conversation"), &said));
        let expected = Value::from(expected(&folder, Path::new(name)));
        assert!(agrees(&found, &expected, 0.01), "{found}");
    }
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
    assert!(checkpoints.len() >= 9, "{checkpoints:?}");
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

#[test]
fn a_sheet_is_fitted_from_the_stored_base() {
    let (folder, _) = stored("base");
    folder.output("fit q.csv --base made-up.base");
    folder.output("export --max-size 256KiB");
    let words = folder.json("inspect model.hcnn")["network"]["words"].as_u64();
    assert!(words > Some(500) && words < Some(1_000), "{words:?}");
    assert_eq!(
        replies(&folder, "model.hcnn", b"my dog\n")[0]["answer"],
        "dogs"
    );
}

#[test]
fn the_stored_published_folder_opens_whole_in_the_workbench() {
    let ((all, _), folder) = (stored("toml"), Folder::new());
    copy(&all.0.path().join("v2-published"), folder.0.path());
    let kept = |number, name| all.bytes(&format!("v2-published/.trainer/versions/{number}/{name}"));
    let server = Server::new(&folder, "serve --port 0");

    let overview = server.get("overview");
    let expected = json!({"answers": 5, "version": 2, "errors": []});
    assert!(agrees(&overview, &expected, 0.0), "{overview}");
    let versions = server.get("versions");
    let expected = json!([{"note": "first"}, {"note": "with the cafe"}]);
    assert!(agrees(&versions, &expected, 0.0), "{versions}");
    for (number, name) in [(1, "model.hcnn"), (1, "site.zip"), (2, "site.zip")] {
        let request = format!("GET /download/{number}/{name}");
        assert!(server.exchange(&request, "", b"") == (200, kept(number, name)));
    }
    let misses = server.get("review");
    let expected = json!({"review": {"questions": 4, "settled": 1}, "faults": []});
    assert!(agrees(&misses, &expected, 0.0), "{misses}");

    server.post("restore", json!(1), 200);
    for name in ["model.hcnn", "model.ckpt"] {
        assert!(folder.bytes(name) == kept(1, name), "{name}");
    }
    server.post("undo", overview["undo"]["id"].clone(), 200);
    assert!(!folder.read("questions.csv").contains("cafe"));
    drop(server);
    assert!(folder.output("publish").contains("as version 3"));
}
