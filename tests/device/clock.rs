//! The kiosk's time, small talk and two questions in one, on the host.

use hcnn::conversation::LocalTime;
use kiosk::{Board, Uptime};

use crate::console::shown_on;
use crate::models::LOBBY;

const SET: &str = "\x01T2027-03-12T19:58:30\n";
const ASK: &str = "when are you open\r";

#[derive(Default)]
struct Clocks {
    is_locked: bool,
    own: Option<LocalTime>,
    uptime: Option<Uptime>,
    /// The seconds that pass after each answer.
    pause: u32,
}

impl Board for Clocks {
    fn is_in_maintenance(&mut self) -> bool {
        !self.is_locked
    }

    fn answered(&mut self, _: &str) {
        if let Some(own) = &mut self.uptime {
            own.seconds = own.seconds.wrapping_add(self.pause);
        }
    }

    fn local_time(&mut self) -> Option<LocalTime> {
        self.own
    }

    fn uptime(&mut self) -> Option<Uptime> {
        self.uptime
    }
}

impl Clocks {
    /// Its count is about to wrap.
    fn counting(pause: u32) -> Self {
        let uptime = Some(Uptime::from_crystal(u32::MAX - 10));
        Self {
            uptime,
            pause,
            ..Self::default()
        }
    }

    fn screen(mut self, keys: &[&str]) -> String {
        let blob = std::fs::read(LOBBY.join("model.hcnn")).unwrap();
        shown_on(&mut self, &blob, 4096, keys.concat().as_bytes())
    }

    /// Each reply to a request, and the first word of each answer, with bars between.
    fn replies(self, keys: &[&str]) -> String {
        let screen = self.screen(keys);
        let lines = Vec::from_iter(screen.lines());
        let replies = lines
            .windows(2)
            .filter_map(|pair| match pair[0].starts_with("Q: ") {
                true => pair[1].split(' ').next(),
                false => pair[1].split('"').nth(3),
            });
        Vec::from_iter(replies).join("|")
    }
}

#[test]
fn a_time_that_is_set_runs_on_until_it_is_cleared_or_may_have_drifted() {
    assert_eq!(
        Clocks::counting(45).replies(&[ASK, SET, ASK, ASK, ASK, "\x01T\n", ASK]),
        "See|2027-03-12T19:58:30|Open|Open|Closed||See"
    );
    assert_eq!(
        Clocks::counting(140 * 86_400).replies(&[SET, ASK, ASK, ASK]),
        "2027-03-12T19:58:30|Open|Open|See"
    );
    let wrong = Clocks::counting(0).replies(&[SET, "\x01T2027-02-29T10:00\n", ASK]);
    assert!(wrong.ends_with("|bad time|See"), "{wrong}");
}

#[test]
fn only_staff_set_the_time_and_only_on_a_board_that_counts_and_its_own_clock_needs_neither() {
    let own = LocalTime::new(2027, 3, 12, 21, 0);
    let locked = Clocks {
        is_locked: true,
        own,
        ..Clocks::counting(0)
    };
    assert_eq!(locked.replies(&[SET, ASK]), "locked|Closed");
    assert_eq!(
        Clocks::default().replies(&[SET, ASK]),
        "unknown request|See"
    );
}

#[test]
fn the_console_makes_small_talk_and_offers_a_second_question() {
    let screen =
        Clocks::default().screen(&["thanks\rwhere are the toilets and is there wifi\r1\r"]);
    assert_eq!(screen.matches("Q: ").count(), 2, "{screen}");
    assert!(
        screen.contains("On the left.\r\n  1. Is there Wi-Fi?\r\n"),
        "{screen}"
    );
    assert!(screen.ends_with("It is free.\r\n> "), "{screen}");
}
