//! A visitor's screen for any `embedded-graphics` display from 240×320 up, either way round.
//!
//! It needs no heap and no frame buffer. Call [`Screen::update`] every few milliseconds, and it
//! draws only what has changed.
#![no_std]
#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod calibration;
mod flow;
mod font;
mod frame;
mod keyboard;
mod markdown;
mod pages;
mod paint;
mod theme;
mod visit;
mod wrap;

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;

pub use calibration::{Calibrating, Calibration};
pub use markdown::{Markdown, Piece};
pub use visit::{Source, Turn};

use flow::Steps;
use frame::{Action, Frame, Shown};
use pages::Pages;
use paint::{Cell, Style};
use theme::Theme;
use visit::Visit;

/// In milliseconds: the pause in typing that brings completions, how often the hours and the tiles are
/// looked at again, and the warning before the idle reset.
const PAUSE: u32 = 300;
const REFRESH: u32 = 1000;
const WARNING: u32 = 10_000;

/// A touch that moves this many pixels up or down scrolls.
const SWIPE: u32 = 40;

/// What the visitor is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// Nothing. This ends a touch.
    None,
    /// A finger is here.
    Touch(Point),
    /// The first of three buttons has just been pressed.
    Previous,
    /// The second has.
    Next,
    /// The third has.
    Select,
}

/// The screen's state. Make a new one after a model update.
#[derive(Default)]
pub struct Screen {
    visit: Visit,
    shown: Shown,
    steps: Steps,
    has_touch: bool,
    /// What is pressed, or chosen by the buttons.
    lit: Option<Action>,
    /// Where a touch began, and where it is.
    touch: Option<[Point; 2]>,
    last_input: u32,
    last_drawn: Option<u32>,
}

impl Screen {
    /// For a touch panel.
    pub fn with_touch() -> Self {
        Self {
            has_touch: true,
            ..Self::default()
        }
    }

    /// For three buttons. It has no keyboard, so visitors browse the topics.
    pub fn with_buttons() -> Self {
        Self::default()
    }

    /// Takes the `input` at this time, which may wrap, and brings the display up to date.
    pub fn update<D: DrawTarget<Color: From<Rgb888>>>(
        &mut self,
        display: &mut D,
        source: &mut Source<'_, '_>,
        input: Input,
        milliseconds: u32,
    ) -> Result<Option<Turn>, D::Error> {
        let mut is_due = self
            .last_drawn
            .is_none_or(|own| milliseconds.wrapping_sub(own) >= REFRESH);
        let was = (self.lit, self.touch.is_some());
        let action = self.take(input);
        let turn = action.and_then(|own| self.visit.act(own, self.steps, source));
        if input != Input::None {
            self.last_input = milliseconds;
        }
        let idle = milliseconds.wrapping_sub(self.last_input);
        if self.visit.are_completions_due && idle >= PAUSE {
            self.visit.complete(source);
            is_due = true;
        }
        let limit = source.settings.idle_seconds().saturating_mul(1000);
        let is_timed = limit > 0 && self.visit != Visit::default();
        if is_timed && idle >= limit {
            (self.visit, self.lit, is_due) = (Visit::default(), None, true);
        }
        if is_due || action.is_some() || was != (self.lit, self.touch.is_some()) {
            let is_ending = is_timed && (limit - WARNING.min(limit / 2)..limit).contains(&idle);
            self.draw(display, source, is_ending)?;
            if !self.has_touch && !is_ending && self.place_of(self.lit).is_none() {
                self.lit = self.likeliest();
                self.draw(display, source, is_ending)?;
            }
            self.last_drawn = Some(milliseconds);
        }
        Ok(turn)
    }

    /// Shows only `text`, as when there is no model.
    pub fn say<D: DrawTarget<Color: From<Rgb888>>>(
        &mut self,
        display: &mut D,
        text: &str,
    ) -> Result<(), D::Error> {
        self.last_drawn = None;
        paint(
            display,
            &mut self.shown,
            Theme(Rgb888::BLACK),
            None,
            &mut |frame| {
                let style = Style {
                    margin: [16, 0],
                    padding: 0,
                    ..Theme::TEXT
                };
                frame.label(
                    frame::rectangle(0, 0, frame.size.width, frame.size.height),
                    style,
                    text,
                    None,
                );
            },
        )
    }

    fn draw<D: DrawTarget<Color: From<Rgb888>>>(
        &mut self,
        display: &mut D,
        source: &Source<'_, '_>,
        is_ending: bool,
    ) -> Result<(), D::Error> {
        let [r, g, b] = source.settings.colour();
        let pages = Pages {
            visit: &self.visit,
            source,
            has_touch: self.has_touch,
            is_ending,
        };
        let theme = Theme(Rgb888::new(r, g, b));
        paint(display, &mut self.shown, theme, self.lit, &mut |frame| {
            self.steps = pages.draw(frame)
        })
    }

    /// The action that `input` completes. A touch acts as it ends, so that it can be a swipe instead.
    fn take(&mut self, input: Input) -> Option<Action> {
        let targets = &self.shown.targets;
        match input {
            Input::Touch(point) => {
                let start = self.touch.map_or(point, |own| own[0]);
                if self.touch.replace([start, point]).is_none() {
                    self.lit = targets
                        .iter()
                        .find(|own| own.contains(point))
                        .map(|own| own.action);
                }
                self.lit.take_if(|_| start.y.abs_diff(point.y) >= SWIPE);
                None
            }
            Input::None => match self.touch.take()? {
                [start, end] if start.y.abs_diff(end.y) < SWIPE => self.lit.take(),
                [start, end] => Some(if end.y < start.y {
                    Action::Down
                } else {
                    Action::Up
                }),
            },
            Input::Previous | Input::Next => {
                let step = if input == Input::Next {
                    1
                } else {
                    targets.len().saturating_sub(1)
                };
                let place = self
                    .place_of(self.lit)
                    .map_or(0, |own| (own + step) % targets.len());
                self.lit = targets.get(place).map(|own| own.action);
                None
            }
            Input::Select => match self.lit? {
                stays @ (Action::Up | Action::Down | Action::Language) => Some(stays),
                _ => self.lit.take(),
            },
        }
    }

    fn place_of(&self, action: Option<Action>) -> Option<usize> {
        self.shown
            .targets
            .iter()
            .position(|own| Some(own.action) == action)
    }

    /// What the buttons start from: the first question in view, or else more of the text, or else the way back.
    fn likeliest(&self) -> Option<Action> {
        let mut actions = self.shown.targets.iter().map(|own| own.action);
        let first = actions.clone().next();
        actions
            .find(|own| {
                !matches!(
                    own,
                    Action::Home | Action::Topics | Action::Language | Action::Up
                )
            })
            .or(first)
    }
}

/// Runs one frame. After an error, the next draws everything.
fn paint<D: DrawTarget<Color: From<Rgb888>>>(
    display: &mut D,
    shown: &mut Shown,
    theme: Theme,
    lit: Option<Action>,
    lay_out: &mut dyn FnMut(&mut Frame<'_>),
) -> Result<(), D::Error> {
    let (size, mut result) = (
        display
            .bounding_box()
            .size
            .component_max(Size::new_equal(240)),
        Ok(()),
    );
    let mut draw = |cell: &Cell<'_>| {
        if result.is_ok() {
            result = cell.draw(display);
        }
    };
    lay_out(&mut Frame::new(size, theme, lit, shown, &mut draw));
    result.inspect_err(|_| *shown = Shown::default())
}
