//! Lays out the page for typing: the field, the completions and the keys.

use hcnn::conversation::Word;

use crate::flow::{Flow, Steps};
use crate::font::Glyph;
use crate::frame::{Action, Frame, rectangle};
use crate::pages::{BAR, Pages};
use crate::paint::Style;
use crate::theme::Theme;
use crate::wrap::Line;

impl Pages<'_, '_, '_> {
    pub fn typing(&self, frame: &mut Frame<'_>) -> Steps {
        match self.is_ending {
            true => self.warn(frame, 0),
            false => self.field(frame),
        }
        let top = frame.size.height - (frame.size.height * 19 / 40).clamp(128, 240);
        let mut flow = Flow::new(frame, BAR..top, self.visit.first_row);
        let offered = self.source.conversation.last_reply(&self.visit.completions);
        for (choice, place) in offered.choices().zip(0..) {
            flow.button(choice.question, Action::Completion(place));
        }
        if self.source.is_logged && offered.choice(0).is_none() {
            flow.markdown(self.word(Word::Notice).into(), Theme::ASIDE);
        }
        let steps = flow.finish();
        self.keys(frame, top);
        steps
    }

    fn field(&self, frame: &mut Frame<'_>) {
        let (typed, button) = (&self.visit.typed, frame.theme.header_button());
        let width = frame.size.width - if typed.is_empty() { BAR } else { 2 * BAR };
        frame.label(rectangle(0, 0, BAR, BAR), button, "⌂", Some(Action::Home));
        frame.label(
            rectangle(BAR + width, 0, frame.size.width - BAR - width, BAR),
            button,
            "✕",
            Some(Action::Clear),
        );
        let area = rectangle(BAR, 0, width, BAR);
        let style = Style {
            back: button.back,
            margin: button.margin,
            ..Theme::FIELD
        };
        if typed.is_empty() {
            return frame.label(area, style, self.word(Word::Field), None);
        }
        // As much of its end as fits.
        let mut line = Line::default();
        for glyph in typed
            .chars()
            .chain(['|'])
            .rev()
            .map(|own| Glyph::new(own, false))
        {
            if line.width() + glyph.advance() > style.room(width)
                || line.glyphs.insert(0, glyph).is_err()
            {
                break;
            }
        }
        frame.cell(
            area,
            Style {
                ink: Theme::TEXT.ink,
                ..style
            },
            &[line],
            None,
        );
    }

    fn keys(&self, frame: &mut Frame<'_>, top: u32) {
        let (width, height) = (frame.size.width, frame.size.height - top);
        let layers = self.word(Word::Keys).split('\t').cycle();
        let mut layers = layers.skip(self.visit.layer);
        let (rows, next) = (
            layers.next().unwrap_or_default().split('\n'),
            layers.next().unwrap_or_default(),
        );
        let widest = rows
            .clone()
            .map(|row| row.chars().count())
            .fold(10, usize::max) as u32;
        let count = rows.clone().count() as u32;
        let edge = |row: u32| top + height * 3 / 4 * row / count;
        for (row, place) in rows.zip(0..) {
            let (y, height) = (edge(place), edge(place + 1) - edge(place));
            let spare = widest - row.chars().count() as u32;
            let left = |key: u32| width * (spare + 2 * key) / (2 * widest);
            frame.label(rectangle(0, y, left(0), height), Theme::TRAY, "", None);
            for (letter, key) in row.chars().zip(0..) {
                let area = rectangle(left(key), y, left(key + 1) - left(key), height);
                frame.label(
                    area,
                    Theme::KEY,
                    letter.encode_utf8(&mut [0; 4]),
                    Some(Action::Key(letter)),
                );
            }
            let end = left(widest - spare);
            frame.label(
                rectangle(end, y, width - end, height),
                Theme::TRAY,
                "",
                None,
            );
        }
        // The next layer is known by its first keys, as in "123".
        let name = &next[..next.char_indices().nth(3).map_or(next.len(), |own| own.0)];
        let name = if name.starts_with(|own: char| own.is_ascii_lowercase()) {
            "abc"
        } else {
            name
        };
        let (ask, can_ask) = (
            Style {
                is_bold: true,
                ..Theme::KEY
            },
            !self.visit.typed.is_empty(),
        );
        let ask = if can_ask {
            frame.theme.lit(ask)
        } else {
            Theme::dimmed(ask)
        };
        let (y, mut left) = (edge(count), 0);
        for (twentieths, style, text, action) in [
            (3, Theme::KEY, name, Some(Action::Layer)),
            (10, Theme::KEY, "", Some(Action::Key(' '))),
            (13, Theme::KEY, "⌫", Some(Action::Erase)),
            (
                20,
                ask,
                self.word(Word::Ask),
                can_ask.then_some(Action::Ask),
            ),
        ] {
            let right = width * twentieths / 20;
            frame.label(
                rectangle(left, y, right - left, frame.size.height - y),
                style,
                text,
                action,
            );
            left = right;
        }
    }
}
