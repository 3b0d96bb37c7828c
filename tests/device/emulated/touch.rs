//! The touch kiosk's UF2, with its display and its panel emulated.

use std::fs;

use kiosk_screen::Screen;
use xtask::firmware::Board;
use xtask::image::Image;
use xtask::process::root;
use xtask::touch::{self, ASK, FIELD, Panel, Step, VISIT};
use xtask::trainer::SAMPLE_QUESTIONS;

use crate::models::{MUSEUM, host_answers};
use crate::screen::host::{Display, Host};

#[test]
fn a_visit_gets_the_hosts_replies_and_the_stored_screenshots() {
    let model = MUSEUM.join("model.hcnn");
    let mut pico = Panel::start(&touch::blocks(&MUSEUM).unwrap()).unwrap();
    let mut host = Host::new(&model, Screen::with_touch(), Display::new(240, 320));
    let mut pictures = Vec::new();
    for (name, steps) in VISIT {
        steps.iter().for_each(|&step| pico.take(step).unwrap());
        host.take(steps);
        let picture = pico.picture().unwrap();
        assert!(
            picture == host.display.picture(),
            "{name} is not the host's"
        );
        assert!(
            touch::png(&picture).unwrap()
                == fs::read(root().join(format!("docs/touch/{name}.png"))).unwrap(),
            "{name} has changed. If that is meant, run `cargo xtask demo --board pico-touch --screenshots docs/touch`"
        );
        pictures.push(picture);
    }
    assert!(pictures.pop().as_ref() == pictures.first());
    assert!(pictures.windows(2).all(|pair| pair[0] != pair[1]));

    let [nappy, vague, picked, long] = &host.replies[..] else {
        panic!("{:?}", host.replies);
    };
    let asked = [nappy, long].map(|own| own.0.clone().into_bytes());
    let texts = Vec::from_iter(host_answers(&model, &asked).into_iter().map(|own| own.text));
    assert_eq!(texts, [&*nappy.1, &*long.1]);
    assert_eq!((&*vague.1, &*picked.0), ("Did you mean:", ""));
}

#[test]
fn it_fits_its_budgets_of_flash_ram_and_time() {
    let image = Image::read(&Board::PicoTouch.build().unwrap()).unwrap();
    let mut pico = Panel::start(&touch::blocks(&MUSEUM).unwrap()).unwrap();
    let mut times = Vec::new();
    for question in SAMPLE_QUESTIONS {
        let question = question.to_lowercase().replace(['?', '.'], "").leak();
        [FIELD, Step::Type(question), ASK]
            .into_iter()
            .for_each(|step| pico.take(step).unwrap());
        // Under two lines of the question, the first line of text ends at this row.
        times.push(pico.command("drawn 0 116").unwrap().as_f64().unwrap());
    }
    let (flash, stack) = (image.flash_bytes().unwrap(), pico.command("stack").unwrap());
    println!("{flash} bytes of flash, {stack} of stack, and {times:.0?} ms");
    assert!(flash <= 200 << 10);
    assert!(image.region("workspace").unwrap().end <= 0x2000_0000 + (32 << 10));
    assert!(stack.as_u64().unwrap() <= 18 << 10);
    assert!(
        times.iter().all(|own| (1.0..=100.0).contains(own)),
        "{times:?}"
    );
}
