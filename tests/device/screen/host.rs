//! The screen's library on a display in memory.

use std::convert::Infallible;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use hcnn::conversation::{self, Conversation, LocalTime};
use hcnn::{Engine, Model};
use kiosk_screen::{Input, Screen, Source};
use xtask::touch::{Step, key};

pub struct Display {
    size: Size,
    pub pixels: Vec<Option<Rgb565>>,
    /// How many have been written.
    pub writes: usize,
}

impl Display {
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            size: Size::new(width, height),
            pixels: vec![None; (width * height) as usize],
            writes: 0,
        }
    }

    /// As the emulator gives it.
    pub fn picture(&self) -> Vec<u8> {
        let widen = |own: u8, most: f32| (f32::from(own) * 255.0 / most).round() as u8;
        let pixels = self
            .pixels
            .iter()
            .map(|own| own.expect("every pixel is drawn"));
        Vec::from_iter(pixels.flat_map(|own| {
            [
                widen(own.r(), 31.0),
                widen(own.g(), 63.0),
                widen(own.b(), 31.0),
                255,
            ]
        }))
    }
}

impl OriginDimensions for Display {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Display {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, colour) in pixels {
            assert!(self.bounding_box().contains(point), "{point}");
            self.pixels[point.y as usize * self.size.width as usize + point.x as usize] =
                Some(colour);
            self.writes += 1;
        }
        Ok(())
    }
}

pub struct Host {
    pub screen: Screen,
    pub display: Display,
    pub time: Option<LocalTime>,
    /// What was typed for each reply, and the reply's text.
    pub replies: Vec<(String, String)>,
    blob: &'static [u8],
    conversation: Conversation<'static>,
    engine: Engine<'static>,
    milliseconds: u32,
}

impl Host {
    pub fn new(model: &std::path::Path, screen: Screen, display: Display) -> Self {
        let blob = &*std::fs::read(model).unwrap().leak();
        let model = &*Box::leak(Box::new(Model::from_bytes(blob).unwrap()));
        let mut host = Self {
            screen,
            display,
            time: None,
            replies: Vec::new(),
            blob,
            conversation: Conversation::new(model, blob).unwrap(),
            engine: Engine::new(model, vec![0; model.workspace_words()].leak()).unwrap(),
            // So that it wraps.
            milliseconds: u32::MAX - 500,
        };
        host.give(Input::None, 0);
        host
    }

    pub fn give(&mut self, input: Input, after: u32) {
        self.milliseconds = self.milliseconds.wrapping_add(after);
        self.conversation.set_time(self.time);
        let mut source = Source {
            conversation: &self.conversation,
            engine: &mut self.engine,
            settings: conversation::Screen::new(&self.conversation, self.blob),
            is_logged: false,
        };
        let Ok(turn) =
            (self.screen).update(&mut self.display, &mut source, input, self.milliseconds);
        self.replies.extend(turn.map(|own| {
            let reply = self.conversation.last_reply(&own.after);
            (own.question.to_string(), reply.text().to_string())
        }));
    }

    pub fn take(&mut self, steps: &[Step]) {
        for &step in steps {
            match step {
                Step::Tap(place) => self.take(&[Step::Swipe(place, place)]),
                Step::Swipe(from, to) => {
                    for input in [
                        Input::Touch(from.into()),
                        Input::Touch(to.into()),
                        Input::None,
                    ] {
                        self.give(input, 20);
                    }
                }
                Step::Type(text) => {
                    self.take(&Vec::from_iter(text.chars().map(key).map(Step::Tap)))
                }
                Step::Wait(milliseconds) => self.give(Input::None, milliseconds),
            }
        }
    }
}
