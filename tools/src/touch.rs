//! The touch kiosk in rp2040js, and a visit to it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::emulator::Emulator;
use crate::firmware::Board;
use crate::process::{cached, root};
use crate::{cmd, pico, trainer, web};

pub const WIDTH: u32 = 240;
pub const HEIGHT: u32 = 320;

#[derive(Clone, Copy)]
pub enum Step {
    Tap([i32; 2]),
    /// From one place to another.
    Swipe([i32; 2], [i32; 2]),
    /// On the English keyboard.
    Type(&'static str),
    /// For this many milliseconds.
    Wait(u32),
}

pub const FIELD: Step = Step::Tap([80, 299]);
pub const ASK: Step = Step::Tap([200, 300]);
/// It opens the topics from the start, and goes back there from elsewhere.
pub const CORNER: Step = Step::Tap([217, 21]);
pub const DOWN: Step = Step::Tap([221, 299]);

/// The name of each picture, and the steps that lead to it from the last.
pub const VISIT: [(&str, &[Step]); 10] = [
    ("1-start", &[]),
    (
        "2-typing",
        &[FIELD, Step::Type("were can i chan"), Step::Wait(600)],
    ),
    ("3-answer", &[Step::Type("ge a nappy"), ASK]),
    ("4-choices", &[FIELD, Step::Type("free"), ASK]),
    ("5-picked", &[Step::Tap([120, 92])]),
    (
        "6-topics",
        &[CORNER, CORNER, Step::Swipe([120, 250], [120, 100])],
    ),
    (
        "7-long-answer",
        &[FIELD, Step::Type("what should i see first"), ASK],
    ),
    ("8-scrolled", &[DOWN]),
    ("9-warning", &[Step::Wait(84_000)]),
    ("10-reset", &[Step::Wait(8000)]),
];

/// A model-written answer that is too long for the display.
const TRAIL: &str = "id,question,answer
highlights,What should I see first?,\"Follow the **highlights trail**. It takes about an hour.

## Ground floor
- The Iguanodon, straight ahead
- The fossil table, where you may touch everything

## Upstairs
1. Two mummies in Room 5
2. The old lifeboat in Room 7
3. A show in the *planetarium*

There is a map at [our site](https://example.org/map).\"
";

/// Makes the starter museum's `model.hcnn` and `model.uf2` in the empty folder `dir`.
pub fn museum(trainer: &Path, dir: &Path) -> Result<()> {
    trainer::run_steps(trainer, dir, &["init"])?;
    fs::write(dir.join("trail.csv"), TRAIL)?;
    let settings = fs::read_to_string(dir.join("trainer.toml"))?;
    let settings = settings.replace("\"questions.csv\"", "\"questions.csv\", \"trail.csv\"");
    fs::write(
        dir.join("trainer.toml"),
        settings.replace("# title", "title"),
    )?;
    let exports = [
        "fit",
        "export --board pico-touch",
        "export --board pico-touch --format uf2",
    ];
    trainer::run_steps(trainer, dir, &exports)
}

/// The blocks of the firmware, and of the model in `dir`.
pub fn blocks(dir: &Path) -> Result<Vec<u8>> {
    let firmware = fs::read(pico::write_uf2(Board::PicoTouch, None)?)?;
    Ok([firmware, fs::read(dir.join("model.uf2"))?].concat())
}

/// A page that runs `uf2` by itself.
pub fn page(uf2: &[u8]) -> Result<String> {
    let page = fs::read_to_string(root().join("web/emulator/touch-page.html"))?;
    let digits = String::from_iter(uf2.iter().map(|byte| format!("{byte:02x}")));
    let script = web::emulator("touch-page")?;
    Ok(format!(
        "{page}<template>{digits}</template><script type=\"module\">{script}</script>"
    ))
}

/// Where a letter or the space is on the English keyboard.
pub fn key(letter: char) -> [i32; 2] {
    let rows = ["qwertyuiop", "asdfghjkl'", "zxcvbnm"].into_iter().zip(0..);
    let mut places = rows.filter_map(|(keys, row)| {
        let left = 120 - 12 * keys.len() as i32;
        Some([left + 24 * keys.find(letter)? as i32 + 12, 187 + 38 * row])
    });
    places.next().unwrap_or([80, 300])
}

/// A running kiosk that has been calibrated.
pub struct Panel(Emulator);

impl Panel {
    pub fn start(uf2: &[u8]) -> Result<Self> {
        let script = cached(web::emulator("touch-script")?.as_bytes(), "mjs")?;
        let uf2 = cached(uf2, "uf2")?;
        let mut panel = Self(Emulator::start(&mut cmd!("node {script} {uf2}"))?);
        panel.command("calibrate")?;
        Ok(panel)
    }

    /// One of those of `web/emulator/touch-script.ts`.
    pub fn command(&mut self, line: &str) -> Result<Value> {
        self.0.write(format!("{line}\n").as_bytes())?;
        Ok(serde_json::from_str(&self.0.read_line()?)?)
    }

    pub fn take(&mut self, step: Step) -> Result<()> {
        let places = match step {
            Step::Tap(place) => vec![place],
            Step::Swipe(from, to) => vec![from, to],
            Step::Type(text) => {
                return text
                    .chars()
                    .try_for_each(|own| self.take(Step::Tap(key(own))));
            }
            Step::Wait(milliseconds) => {
                return self.command(&format!("wait {milliseconds}")).map(drop);
            }
        };
        for [x, y] in places {
            self.command(&format!("press {x} {y}"))?;
        }
        self.command("lift").map(drop)
    }

    /// Red, green, blue and opacity for each pixel.
    pub fn picture(&mut self) -> Result<Vec<u8>> {
        let digits = self.command("picture")?;
        let digits = digits.as_str().context("the emulator gave no picture")?;
        let bytes = (0..digits.len() / 2).map(|at| u8::from_str_radix(&digits[2 * at..][..2], 16));
        Ok(bytes.collect::<Result<_, _>>()?)
    }
}

pub fn png(picture: &[u8]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(picture)?;
    Ok(file)
}
