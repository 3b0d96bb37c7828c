//! The screen on the chip, without the chip.

pub mod host;

use std::collections::HashSet;
use std::fs;

use embedded_graphics::prelude::*;
use hcnn::conversation::LocalTime;
use kiosk_screen::{Calibrating, Input, Markdown, Piece, Screen};
use xtask::process::output;
use xtask::touch::{ASK, CORNER, DOWN, FIELD, Step};
use xtask::trainer::FIRST_DAY;

use crate::models::{LOBBY, MUSEUM, TOWN_HALL, empty_dir, trainer_in};
use host::{Display, Host};

fn touching(folder: &std::path::Path) -> Host {
    Host::new(
        &folder.join("model.hcnn"),
        Screen::with_touch(),
        Display::new(240, 320),
    )
}

#[test]
fn markdown_loses_its_marks_and_nothing_else() {
    // Bold is in capitals, and > is where later lines start.
    for (text, shown) in [
        ("a **b c** d *e* _f_ ***g***", "a B C d E F G"),
        (
            "## top\n- one\n * two\n12. three",
            "TOP\n•>one\n•>two\n12.>three",
        ),
        (
            "5 * 3 * 2, 2*3*4, a_b_c, **open, #1, -5, 1.5",
            "5 * 3 * 2, 2*3*4, a_b_c, **open, #1, -5, 1.5",
        ),
        ("`*a*` \\*b\\* `c", "*a* *b* `c"),
        (
            "[map](https://a.org/m) [www.a.org](http://www.a.org) [x](b.md)",
            "map (a.org/m) www.a.org x",
        ),
        (
            "```pass```\n[a.org](http://a.org/b)",
            "pass\na.org (a.org/b)",
        ),
        ("![a plan](p.png) [1] (2)!", "a plan [1] (2)!"),
        (
            "```\n# *a*\n```\na | b\n--|--\nc | d",
            "# *a*\na | b\nc | d",
        ),
    ] {
        let letters = Markdown::new(text.chars(), false).map(|piece| match piece {
            Piece::Letter(own, true) => own.to_ascii_uppercase(),
            Piece::Letter(own, false) => own,
            Piece::Indent => '>',
        });
        assert_eq!(String::from_iter(letters), shown);
    }
}

#[test]
fn only_what_changes_is_drawn() {
    let mut host = touching(&MUSEUM);
    host.take(&[FIELD, Step::Type("a")]);
    host.display.writes = 0;
    host.take(&[Step::Type("b")]);
    assert!(
        (1..240 * 320 / 6).contains(&host.display.writes),
        "{}",
        host.display.writes
    );
    host.take(&[Step::Wait(1000)]);
    host.display.writes = 0;
    host.take(&[Step::Wait(1000), Step::Wait(30_000)]);
    assert_eq!(host.display.writes, 0);
}

#[test]
fn any_touches_leave_the_display_as_a_fresh_drawing_would() {
    let (mut random, mut replies) = (fastrand::Rng::with_seed(1), 0);
    for [width, height] in [[240, 320], [320, 240], [480, 320], [800, 480]] {
        let model = TOWN_HALL.join("model.hcnn");
        let mut host = Host::new(&model, Screen::with_touch(), Display::new(width, height));
        for _ in 0..120 {
            let [from, to] = [(); 2].map(|()| [width, height].map(|own| random.i32(0..own as i32)));
            host.take(&[Step::Swipe(
                from,
                if random.u8(..8) == 0 { to } else { from },
            )]);
            host.take(&[Step::Wait(400)]);
            let kept = std::mem::replace(&mut host.display, Display::new(width, height));
            let Ok(()) = host.screen.say(&mut Display::new(width, height), "");
            host.give(Input::None, 0);
            assert!(host.display.pixels == kept.pixels && !kept.pixels.contains(&None));
        }
        replies += host.replies.len();
    }
    assert!(replies > 10, "{replies}");
}

#[test]
fn the_idle_reset_forgets_the_language_and_what_was_typed() {
    let mut host = touching(&TOWN_HALL);
    let start = host.display.picture();
    host.take(&[FIELD]);
    let keyboard = host.display.picture();
    host.take(&[Step::Tap([20, 20]), Step::Tap([175, 21])]);
    assert!(host.display.picture() != start);
    host.take(&[
        FIELD,
        Step::Type("secret"),
        Step::Wait(89_000),
        Step::Tap([120, 160]),
        Step::Wait(89_000),
    ]);
    assert!(host.display.picture() != start);
    host.take(&[Step::Wait(2000)]);
    assert!(host.display.picture() == start);
    host.take(&[FIELD]);
    assert!(host.display.picture() == keyboard);
}

#[test]
fn a_completion_gives_its_answer_and_scrolling_goes_back_the_same_way() {
    let mut host = touching(&MUSEUM);
    host.take(&[
        FIELD,
        Step::Type("planeta"),
        Step::Wait(400),
        Step::Tap([120, 64]),
    ]);
    assert!(
        host.replies[0].1.starts_with("The planetarium is"),
        "{:?}",
        host.replies
    );
    host.take(&[CORNER, CORNER]);
    let top = host.display.picture();
    host.take(&[DOWN; 12]);
    assert!(host.display.picture() != top);
    host.take(&[Step::Swipe([120, 100], [120, 200]); 14]);
    assert!(host.display.picture() == top);
}

#[test]
fn hours_and_dated_topics_follow_the_clock() {
    let mut host = touching(&LOBBY);
    let mut start_on = |time: &str| {
        host.time = LocalTime::parse(time.as_bytes());
        host.take(&[Step::Wait(1000)]);
        let start = host.display.picture();
        host.take(&[CORNER]);
        let topics = host.display.picture();
        host.take(&[CORNER]);
        [start, topics]
    };
    let [before, after] = ["2027-03-12T15:00", "2027-03-15T15:00"].map(&mut start_on);
    assert!(before[0] != after[0] && before[1] != after[1]);
    host.take(&[FIELD, Step::Type("are you open"), ASK]);
    assert!(host.replies[0].1.starts_with("Open now, until 8 pm"));
}

#[test]
fn a_tile_is_about_the_day_that_it_names() {
    let dir = empty_dir("sunday");
    fs::copy(LOBBY.join("q.csv"), dir.join("q.csv")).unwrap();
    let settings = "data = ['q.csv']\n[screen]\ntiles = ['When are you open on Sunday?']";
    fs::write(dir.join("trainer.toml"), settings).unwrap();
    for typed in ["fit", "export"] {
        output(trainer_in(&dir, typed).env("SOURCE_DATE_EPOCH", FIRST_DAY)).unwrap();
    }
    let mut host = touching(&dir);
    host.time = LocalTime::parse(b"2027-03-12T15:00");
    host.take(&[Step::Tap([120, 110])]);
    assert!(
        host.replies[0].1.contains("on Sunday"),
        "{:?}",
        host.replies
    );
}

#[test]
fn three_buttons_reach_every_answer() {
    let (model, mut random) = (LOBBY.join("model.hcnn"), fastrand::Rng::with_seed(2));
    let mut host = Host::new(&model, Screen::with_buttons(), Display::new(320, 240));
    for _ in 0..400 {
        host.give(
            [Input::Previous, Input::Next, Input::Select][random.usize(..3)],
            200,
        );
    }
    let texts = HashSet::<_>::from_iter(host.replies.iter().map(|own| &*own.1));
    assert_eq!(
        texts,
        [
            "See the door.",
            "On 12 March.",
            "On the left.",
            "It is free."
        ]
        .into()
    );
}

#[test]
fn calibration_undoes_a_turned_panel_and_starts_again_after_a_slip() {
    let (mut display, mut calibrating) = (Display::new(240, 320), Calibrating::default());
    let reading = |[x, y]: [u16; 2]| [3900 - 11 * y, 200 + 15 * x];
    let mut touch = |places: [[u16; 2]; 4]| {
        let readings = places
            .into_iter()
            .flat_map(|own| [None, Some(reading(own)), None]);
        readings
            .filter_map(|own| calibrating.update(&mut display, own).unwrap())
            .last()
    };
    assert_eq!(touch([[30, 40], [170, 40], [30, 280], [210, 280]]), None);
    assert_eq!(touch([[30, 40]; 4]), None);
    let found = touch([[30, 40], [210, 40], [30, 280], [210, 280]]).unwrap();
    for place in [[0, 0], [100, 200], [239, 319]] {
        let point = found.point(reading(place), Size::new(240, 320)).unwrap();
        let miss = (point - Point::from(place.map(i32::from))).abs();
        assert!(miss.x.max(miss.y) <= 2, "{point}");
    }
}

#[test]
fn export_names_what_the_fonts_cannot_draw_and_carries_the_keepers_settings() {
    let dir = empty_dir("fonts");
    let sheet = "id,question,answer\ncafe,Where is the café?,Ωμέγα Кафе “łąka” ☕\nexit,Where is the exit?,Left.\n(hello),,Hi 👋\n";
    fs::write(dir.join("q.csv"), sheet).unwrap();
    let settings = "data = ['q.csv']\n[screen]\ntitle = '駅'\ncolour = '#f00'\ntiles = ['exit']";
    fs::write(dir.join("trainer.toml"), settings).unwrap();
    let notes = [
        "fit --base none",
        "export --board pico",
        "export --board pico-touch",
    ]
    .map(|typed| String::from_utf8(trainer_in(&dir, typed).output().unwrap().stderr).unwrap());
    assert!(!notes[1].contains("cannot draw"), "{}", notes[1]);
    assert!(
        notes[2]
            .contains("cannot draw \"☕\" (U+2615), \"駅\" (U+99C5), \"👋\" (U+1F44B), and show"),
        "{}",
        notes[2]
    );
    let mut host = touching(&dir);
    assert_eq!(host.display.picture()[..3], [255, 0, 0]);
    host.take(&[Step::Tap([120, 110])]);
    assert_eq!(host.replies[0].1, "Left.");
}
