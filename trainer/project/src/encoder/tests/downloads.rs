//! Downloading from a mock hub: faults, tokens and being offline.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use hcnn_pipeline::learn::teacher::Teacher;
use hcnn_pipeline::learn::teacher::failed;
use hcnn_pipeline::{Error, Level, Observer, Silent};

use super::mock_hub::{Fault, MockHub, NAME, TOKEN, files_under};
use super::{Notes, tiny};
use crate::encoder::files::{CONFIG, INPUT, TOKENIZER, WEIGHTS};

const BUSY: Fault = Fault::Status("503 Unavailable");

fn hub() -> MockHub {
    MockHub::serving(tiny::model("bert"))
}

/// A hub, after a run that got 100 bytes of the weights and gave up; and the one file that is left.
fn interrupted() -> (MockHub, PathBuf) {
    let hub = hub();
    hub.state().faults = [Fault::CutAfter(100), BUSY, BUSY, BUSY, BUSY].into();
    assert!(hub.error(NAME).contains("status 503"));
    assert_eq!(hub.starts(), [0, 100, 100, 100, 100]);
    let [part] = files_under(hub.cache.path()).try_into().unwrap();
    (hub, part)
}

#[test]
fn a_model_is_downloaded_once_and_its_folder_works_too() {
    let hub = hub();
    let embed = |name| hub.open(name).unwrap().embed(&["opening"], &Silent);
    let first = embed(NAME).unwrap();
    assert_eq!(hub.starts(), [0]);

    let folder = hub.cache.path().join("models/museum--tiny");
    for name in [NAME, folder.to_str().unwrap()] {
        assert_eq!(embed(name).unwrap(), first);
    }
    assert!(hub.state().requests.is_empty());
}

#[test]
fn a_download_goes_on_for_as_long_as_it_gets_further() {
    let hub = hub();
    hub.state().faults = [Fault::CutAfter(10); 7].into();
    hub.open(NAME).unwrap();
    assert_eq!(hub.starts(), [0, 10, 20, 30, 40, 50, 60, 70]);
}

#[test]
fn the_next_run_resumes_and_removes_the_part() {
    let (hub, part) = interrupted();
    hub.open(NAME).unwrap();
    assert_eq!(hub.starts(), [100]);
    assert!(!part.exists());
}

#[test]
fn a_part_is_not_trusted() {
    for (extra, starts) in [(1, [101, 0]), (1 << 20, [100 + (1 << 20), 0])] {
        let (hub, part) = interrupted();
        fs::write(
            &part,
            [fs::read(&part).unwrap(), vec![0xff; extra]].concat(),
        )
        .unwrap();
        hub.open(NAME).unwrap();
        assert_eq!(hub.starts(), starts);
    }

    let (hub, _) = interrupted();
    hub.state().files = tiny::model("mpnet");
    hub.open(NAME).unwrap();
    assert_eq!(hub.starts(), [0], "the model has changed");

    let (hub, part) = interrupted();
    let other_run = fs::File::open(&part).unwrap();
    other_run.lock().unwrap();
    hub.open(NAME).unwrap();
    assert_eq!(hub.starts(), [0], "another run is writing it");
    assert!(part.exists());
}

#[test]
fn without_ranges_or_a_digest_a_download_starts_again() {
    let (ignoring, _) = interrupted();
    ignoring.state().faults = [Fault::IgnoresRange].into();
    ignoring.open(NAME).unwrap();
    assert_eq!(ignoring.starts(), [100]);

    let hub = hub();
    hub.state().promises_nothing = true;
    hub.state().faults = [Fault::CutAfter(100); 6].into();
    hub.refuses(NAME, "download of model.safetensors failed");
    assert_eq!(hub.starts(), [0; 5]);
    hub.open(NAME).unwrap();
}

#[test]
fn what_another_attempt_would_not_mend_is_reported_at_once() {
    for (fault, message) in [
        (Fault::FlippedBit, "checksum"),
        (Fault::Status("404 Not Found"), "gave status 404"),
        (Fault::Status("429 Wait\r\nretry-after: 3600"), "later"),
    ] {
        let hub = hub();
        hub.state().faults = [fault].into();
        hub.refuses(NAME, message);
        assert_eq!(hub.starts(), [0]);
    }
}

#[test]
fn pauses_double_unless_the_server_asks_for_more() {
    let (hub, notes) = (hub(), Notes::default());
    let wait = Fault::Status("429 Wait\r\nretry-after: 1");
    hub.state().faults = [BUSY, BUSY, wait, BUSY].into();
    hub.open_observed(NAME, &notes).unwrap();
    let notes = notes.all();
    let pauses = notes
        .lines()
        .filter_map(|note| note.split("again in ").nth(1));
    assert_eq!(pauses.collect::<Vec<_>>(), ["1ms", "2ms", "1s", "8ms"]);
}

#[test]
fn a_download_and_a_pause_can_be_cancelled() {
    /// Cancels at the first note, or once some of the weights have come.
    struct Impatient(AtomicBool);
    impl Observer for Impatient {
        fn tell(&self, _: Level, _: &str) {
            self.0.store(true, Ordering::Relaxed);
        }
        fn progress(&self, task: &str, done: usize, _: usize) {
            (self.0).fetch_or(task.contains(WEIGHTS) && done > 0, Ordering::Relaxed);
        }
        fn is_cancelled(&self) -> bool {
            self.0.load(Ordering::Relaxed)
        }
    }
    let wait = Fault::Status("429 Wait\r\nretry-after: 200");
    for (fault, parts) in [(Fault::CutAfter(100), 1), (wait, 0)] {
        let hub = hub();
        hub.state().faults = [fault].into();
        let stopped = hub.open_observed(NAME, &Impatient(false.into()));
        assert_eq!(failed(stopped.err().unwrap()), Error::Cancelled);
        assert_eq!(hub.starts(), [0]);
        assert_eq!(files_under(hub.cache.path()).len(), parts);
    }
}

#[test]
fn a_hub_that_hangs_up_is_reported_as_unreachable() {
    let hub = hub();
    hub.state().hangs_up = true;
    hub.refuses(NAME, "check the network");
    assert_eq!(hub.state().requests.len(), 5);
}

#[test]
fn wrong_names_are_refused() {
    let hub = hub();
    hub.refuses("museum/tinny", "no public model of that name");
    for name in ["", "tiny", "../tiny", "./missing", "a/b/c", "a/b?c"] {
        hub.refuses(name, "neither a folder nor a model's name");
    }
}

#[test]
fn a_gated_model_is_told_from_a_missing_one() {
    let mut hub = hub();
    hub.state().gate = [Some("403 Forbidden"), Some("401 Unauthorized")];
    hub.refuses(NAME, "got no valid token (status 401)");
    hub.variables.push(("HF_TOKEN", "another_secret".into()));
    hub.refuses(NAME, "forbids this download (status 403)");
    hub.refuses(NAME, "ask for access at");
    hub.variables.push(("HF_TOKEN", "two\nsecrets".into()));
    hub.refuses(NAME, "HF_TOKEN holds characters");
    hub.variables.push(("HF_TOKEN", TOKEN.into()));
    hub.state().files.0.clear();
    hub.refuses(NAME, "no model of that name (status 404)");
}

#[test]
fn the_token_goes_to_the_hub_and_not_to_the_storage() {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir_all(home.path().join(".cache/huggingface")).unwrap();
    let path = |rest| home.path().join(rest).to_str().unwrap().to_owned();
    fs::write(path(".cache/huggingface/token"), format!("{TOKEN}\n")).unwrap();
    for variable in [
        ("HF_TOKEN", TOKEN.to_owned()),
        ("HF_TOKEN_PATH", path(".cache/huggingface/token")),
        ("HF_HOME", path(".cache/huggingface")),
        ("XDG_CACHE_HOME", path(".cache")),
        ("HOME", path("")),
    ] {
        let mut hub = hub();
        hub.state().gate = [Some("401 Unauthorized"); 2];
        hub.variables.push(variable);
        hub.open(NAME).unwrap();
        for request in &hub.state().requests {
            assert_ne!(request.contains(TOKEN), request.contains(" /store "));
        }
    }
}

#[test]
fn an_expired_token_does_not_bar_a_public_model() {
    let mut hub = hub();
    hub.state().gate = [Some("401 Unauthorized"), None];
    hub.variables.push(("HF_TOKEN", "expired".into()));
    hub.open(NAME).unwrap();
}

#[test]
fn offline_nothing_is_asked_of_the_hub() {
    let mut hub = hub();
    hub.variables.push(("HF_HUB_OFFLINE", "True".into()));
    hub.refuses(NAME, "HF_HUB_OFFLINE forbids");
    assert!(hub.state().requests.is_empty());
    hub.variables.push(("HF_HUB_OFFLINE", "0".into()));
    hub.open(NAME).unwrap();
}

#[test]
fn missing_and_damaged_files_are_named() {
    for file in [CONFIG, INPUT, TOKENIZER, WEIGHTS] {
        let hub = hub();
        let page = b"<html>Sign in to the guest network</html>";
        hub.state().files.0.insert(file, page.into());
        hub.refuses(NAME, &format!("{file} is damaged"));
    }
    let hub = hub();
    hub.state().files.0.remove(WEIGHTS);
    hub.refuses(NAME, "it has no model.safetensors");
}
