//! `ask`.

use serde_json::{Value, json};

use crate::folder::Folder;

/// What `ask --json` prints for these bytes on standard input.
pub fn replies(folder: &Folder, model: &str, input: &[u8]) -> Vec<Value> {
    let path = folder.0.path().join("input");
    std::fs::write(&path, input).unwrap();
    let mut command = folder.command(&format!("ask {model} --json"));
    let output = command
        .stdin(std::fs::File::open(path).unwrap())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let lines = String::from_utf8(output.stdout).unwrap();
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn every_line_gets_a_line_of_json() {
    let folder = Folder::with_model();
    let replies = replies(
        &folder,
        "model.hcnn",
        b"my DOG\r\n\n\xFF\xFE\nqwrtz\nwhen do you open",
    );
    let answers: Value = replies
        .iter()
        .map(|reply| reply["answer"].clone())
        .collect();
    assert_eq!(answers, json!(["dogs", null, null, null, "hours"]));
    assert_eq!(replies[0]["text"], "No dogs.");
    assert_eq!(replies[0]["top"][0]["answer"], "dogs");
    assert_eq!(replies[1]["confidence"], 0.0);
    assert_eq!(replies[1]["top"].as_array().unwrap().len(), 3);
}

#[test]
fn top_threshold_and_explain_are_followed() {
    let folder = Folder::with_model();
    let reply = folder.json("ask model.hcnn is,my,dog,here --top 1 --threshold 1 --explain");
    assert_eq!(reply["answer"], Value::Null);
    assert_eq!(reply["top"].as_array().unwrap().len(), 1);
    assert_eq!(reply["explanation"][0]["word"], "dog");
}

#[test]
fn typos_case_and_accents_reach_the_answer_and_keyboard_noise_does_not() {
    let folder = Folder::starter();
    folder.output("fit");
    folder.output("export");
    for question in [
        "WHERE,IS,THE,CAFÉ",
        "where,is,the,cafe\u{301}",
        "where,is,the,caffe",
    ] {
        let plain = folder.json("ask model.hcnn where,is,the,cafe");
        assert_eq!(
            folder.json(&format!("ask model.hcnn {question}"))["answer"],
            plain["answer"]
        );
        assert!(plain["answer"].is_string());
    }
    let mut random = fastrand::Rng::with_seed(1);
    let key = |random: &mut fastrand::Rng| {
        if random.u8(..6) == 0 {
            ' '
        } else {
            random.lowercase()
        }
    };
    let line = |_| {
        (0..20)
            .map(|_| key(&mut random))
            .chain(['\n'])
            .collect::<String>()
    };
    let noise: String = (0..200).map(line).collect();
    let replies = replies(&folder, "model.hcnn", noise.as_bytes());
    assert!(
        replies
            .iter()
            .filter(|reply| reply["answer"].is_null())
            .count()
            >= 190
    );
}
