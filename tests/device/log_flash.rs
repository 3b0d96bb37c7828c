//! The log of misses in flash, through restarts and cuts in the power.

use std::cell::{Cell, RefCell};

use hcnn::update::FlashError;
use kiosk::{Board, LOG_PAGE, LogFlash};
use serde_json::{Value, json};

use crate::console::shown_on;
use crate::mock_flash::{Tear, WORKSPACE_WORDS};
use crate::models::VERSIONS;

/// NOR flash, in which a write only clears bits.
struct Nor {
    bytes: RefCell<Vec<u8>>,
    /// Writes and erases so far.
    operations: Cell<usize>,
    /// The operation at which the power fails.
    cut: Cell<Option<(usize, Tear)>>,
}

impl Nor {
    fn holding(bytes: Vec<u8>) -> &'static Self {
        Box::leak(Box::new(Self {
            bytes: bytes.into(),
            operations: 0.into(),
            cut: None.into(),
        }))
    }

    fn blank(pages: usize) -> &'static Self {
        Self::holding(vec![0xFF; pages * LOG_PAGE as usize])
    }

    fn change(&self, offset: u32, wanted: &[u8]) -> Result<(), FlashError> {
        let number = self.operations.replace(self.operations.get() + 1);
        let bytes = &mut self.bytes.borrow_mut()[offset as usize..][..wanted.len()];
        Tear::apply(self.cut.get(), number, bytes, wanted)
    }

    fn has(&self, words: &str) -> bool {
        String::from_utf8_lossy(&self.bytes.borrow()).contains(words)
    }

    /// Starts the kiosk, and gives its replies to `requests`.
    fn run(&'static self, requests: &[impl AsRef<str>]) -> Vec<Value> {
        replies(Kiosk(Some(self), false), &VERSIONS[0], requests)
    }

    /// Starts the kiosk, and gives the questions that it has, with their numbers.
    fn questions(&'static self) -> Vec<(u64, String)> {
        let kept = self.run(&["K"]).remove(0);
        let numbers = kept["first"].as_u64().unwrap()..kept["next"].as_u64().unwrap();
        let requests = Vec::from_iter(numbers.clone().map(|number| format!("R{number}")));
        let question = |reply: Value| reply["miss"]["question"].as_str().unwrap().to_owned();
        Vec::from_iter(numbers.zip(self.run(&requests).into_iter().map(question)))
    }
}

impl LogFlash for Nor {
    fn size(&self) -> u32 {
        self.bytes.borrow().len() as u32
    }

    fn read(&self, offset: u32, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.bytes.borrow()[offset as usize..][..bytes.len()]);
    }

    fn erase(&self, offset: u32) -> Result<(), FlashError> {
        assert_eq!(offset % LOG_PAGE, 0);
        self.change(offset, &[0xFF; LOG_PAGE as usize])
    }

    fn write(&self, offset: u32, bytes: &[u8]) -> Result<(), FlashError> {
        assert_eq!([offset as usize % 4, bytes.len() % 4], [0, 0]);
        let mut wanted = vec![0; bytes.len()];
        self.read(offset, &mut wanted);
        (wanted.iter_mut().zip(bytes)).for_each(|(old, new)| *old &= new);
        self.change(offset, &wanted)
    }
}

/// A board's flash, and whether it keeps misses from the start.
struct Kiosk(Option<&'static dyn LogFlash>, bool);

impl Board for Kiosk {
    fn is_in_maintenance(&mut self) -> bool {
        true
    }

    fn keeps_misses(&mut self) -> bool {
        self.1
    }

    fn log_flash(&mut self) -> Option<&'static dyn LogFlash> {
        self.0
    }
}

fn replies(mut board: Kiosk, blob: &[u8], requests: &[impl AsRef<str>]) -> Vec<Value> {
    let keys = String::from_iter(requests.iter().map(|own| format!("\x01{}\n", own.as_ref())));
    let screen = shown_on(&mut board, blob, 16 * WORKSPACE_WORDS, keys.as_bytes());
    let lines = screen.lines().filter(|line| line.starts_with('{'));
    Vec::from_iter(lines.map(|line| serde_json::from_str(line).unwrap()))
}

/// A long question, so that few fill a page. Any piece of it names its number.
fn miss(number: u64) -> String {
    format!("z{number}z").repeat(50)
}

fn asking(numbers: std::ops::Range<u64>) -> Vec<String> {
    Vec::from_iter(numbers.map(|number| format!("Q{}", miss(number))))
}

#[test]
fn records_their_numbers_and_the_keepers_choice_outlast_a_restart() {
    let flash = Nor::blank(2);
    assert_eq!(flash.run(&["Qzzz", "K"])[1]["keeping"], false);
    assert_eq!(flash.operations.get(), 0);
    flash.run(&["K1", "Qzzz one"]);
    flash.run(&["Qzzz two", "Qzzz half", "+ cafe"]);
    let both = [(0, "zzz one".into()), (1, "zzz two".into())];
    assert!(flash.questions() == both && !flash.has("half"));
    flash.run(&["E1"]);
    assert!(flash.questions() == both[1..] && !flash.has("one"));
    flash.run(&["E2"]);
    assert!(!flash.has("zzz"));
    flash.run(&["Qzzz three", "K0"]);
    // The keeper's choice comes before the board's.
    let eager = |flash| replies(Kiosk(Some(flash), true), &VERSIONS[0], &["Qzzz", "K"]).remove(1);
    assert_eq!(
        eager(flash),
        json!({"keeping": false, "first": 2, "next": 3})
    );
    assert_eq!(
        eager(Nor::blank(2)),
        json!({"keeping": true, "first": 0, "next": 1})
    );
}

#[test]
fn flash_that_held_something_else_becomes_an_empty_log() {
    let size = 3 * LOG_PAGE as usize;
    let mut random = fastrand::Rng::with_seed(1);
    let noise = Vec::from_iter((0..size).map(|_| random.u8(..)));
    for bytes in [vec![0; size], noise] {
        let flash = Nor::holding(bytes);
        flash.run(&["Qzzz early", "K1", "Qzzz"]);
        assert_eq!(flash.questions(), [(0, "zzz".into())]);
    }
}

#[test]
fn damage_that_the_queue_cannot_mend_costs_records_but_not_the_log() {
    let flash = Nor::blank(3);
    flash.run(&["K1"]);
    // Two pages now claim to be the newest.
    flash.write(LOG_PAGE, &[0; 4]).unwrap();
    flash.run(&asking(0..20));
    assert_eq!(flash.questions().pop(), Some((19, miss(19))));
}

#[test]
fn a_board_with_no_flash_or_failing_flash_says_so_and_still_answers() {
    let failing = Nor::blank(2);
    failing.cut.set(Some((0, Tear::Nothing)));
    for (flash, cause) in [
        (None, "Board::log_flash"),
        (Some(Nor::blank(1) as _), "Board::log_flash"),
        (Some(failing as _), "cannot be written"),
    ] {
        let requests = ["K1", "Qzzz", "Qwhere is the cafe"];
        let replies = replies(Kiosk(flash, true), &VERSIONS[0], &requests);
        assert!(replies[0]["error"].as_str().unwrap().contains(cause));
        assert!(replies[2]["answer"].is_string());
    }
}

#[test]
fn a_pick_is_kept_and_choices_too_long_for_a_record_are_left_out() {
    let long = "Walk on. ".repeat(50);
    let rows = ["cafe", "shop", "toilets"].map(|own| format!("where is the {own},{own} {long}\n"));
    let sheet = format!("question,label\n{}", rows.concat());
    let dir = crate::models::fitted("long-labels", &sheet, "");
    let blob = std::fs::read(crate::models::export(&dir, "--max-size 64KiB", "m.hcnn")).unwrap();
    let flash = Nor::blank(2);
    let run = |requests: &[&str]| replies(Kiosk(Some(flash), true), &blob, requests);
    let asked = run(&["Qwhere is the cafe shop toilets", "C2"]);
    let offered = asked[0]["choices"].as_array().unwrap();
    let record = &run(&["R0"])[0]["miss"];
    assert_eq!(record["picked"]["answer"], offered[1]["answer"]);
    assert_eq!(record["choices"][0]["answer"], offered[0]["answer"]);
    assert!(record["choices"].as_array().unwrap().len() < offered.len());
}

/// The pages are full, so the oldest make room. Then some records are erased, and then all.
#[test]
fn a_cut_in_the_power_at_any_write_loses_no_more_than_that_write() {
    let full = Nor::blank(3);
    full.run(&[vec!["K1".into()], asking(0..36)].concat());
    let mut steps = asking(36..48);
    steps.extend(["E43".into(), "E48".into()]);
    let copy = || Nor::holding(full.bytes.borrow().clone());
    // The operations so far and the records, after each step.
    let stages = Vec::from_iter((0..=steps.len()).map(|count| {
        let flash = copy();
        flash.run(&steps[..count]);
        (flash.operations.get(), flash.questions())
    }));
    assert!(stages[0].1[0].0 < stages[12].1[0].0, "none made room");

    let tears = [
        Tear::Nothing,
        Tear::FirstHalf,
        Tear::SomeBits,
        Tear::Everything,
    ];
    for (step, pair) in stages.windows(2).enumerate() {
        let [(start, before), (end, after)] = pair else {
            unreachable!()
        };
        for cut in (*start..*end).flat_map(|at| tears.map(|tear| (at, tear))) {
            let flash = copy();
            flash.cut.set(Some(cut));
            flash.run(&steps[..=step]);
            flash.cut.set(None);
            let found = flash.questions();
            let is_in = |records: &[_], own| records.contains(own);
            let mut lasting = before.iter().filter(|own| after.contains(own));
            assert!(lasting.all(|own| found.contains(own)), "{cut:?}");
            assert!(
                found
                    .iter()
                    .all(|own| is_in(before, own) || is_in(after, own)),
                "{cut:?}"
            );
            for gone in before.iter().filter(|own| !found.contains(own)) {
                assert!(!flash.has(&format!("z{}z", gone.0)), "{cut:?}: {}", gone.0);
            }

            // It still keeps, for more than a whole round of its pages, and uses no number twice.
            let next = flash.run(&["K"])[0]["next"].as_u64().unwrap();
            let asked = 36 + step.min(12) as u64;
            assert!(next == asked || step < 12 && next == asked + 1, "{cut:?}");
            flash.run(&asking(next..next + 45));
            let latest = Vec::from_iter((next + 25..next + 45).map(|own| (own, miss(own))));
            assert!(flash.questions().ends_with(&latest), "{cut:?}");
            flash.run(&["E999"]);
            assert!(!flash.has("zz"), "{cut:?}");
        }
    }
}
