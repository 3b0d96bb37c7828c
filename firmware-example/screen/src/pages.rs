//! Lays out the start, the list of topics and a reply: a header, a column that scrolls, and a footer.

use hcnn::Outcome;
use hcnn::conversation::Word;
use heapless::String;

use crate::flow::{Flow, Steps};
use crate::font::LINE_HEIGHT;
use crate::frame::{Action, Frame, fitted, rectangle};
use crate::paint::Style;
use crate::theme::Theme;
use crate::visit::{Page, Source, Visit};

/// The height of the header and the footer, and the width of a button in them.
pub const BAR: u32 = 42;

pub struct Pages<'p, 's, 'a> {
    pub visit: &'p Visit,
    pub source: &'p Source<'s, 'a>,
    pub has_touch: bool,
    /// Whether the idle reset is near.
    pub is_ending: bool,
}

impl Pages<'_, '_, '_> {
    pub fn word(&self, word: Word) -> &str {
        self.source.word(&self.visit.context, word)
    }

    pub fn draw(&self, frame: &mut Frame<'_>) -> Steps {
        if self.visit.page == Page::Typing {
            return self.typing(frame);
        }
        self.header(frame);
        let top = BAR + self.understood(frame);
        let bottom = frame.size.height - BAR;
        let mut flow = Flow::new(frame, top..bottom, self.visit.first_row);
        match self.visit.page {
            Page::Reply => self.reply(&mut flow),
            Page::Topics => self.topics(&mut flow),
            _ => self.start(&mut flow),
        }
        let steps = flow.finish();
        self.footer(frame, bottom, steps);
        steps
    }

    fn header(&self, frame: &mut Frame<'_>) {
        let code = self
            .source
            .next_language(&self.visit.context)
            .unwrap_or_default();
        let code: String<12> = code
            .chars()
            .take_while(|&own| own != '-')
            .take(3)
            .map(|own| own.to_ascii_uppercase())
            .collect();
        let way = match self.visit.page {
            Page::Start => ("☰", Action::Topics),
            _ => ("⌂", Action::Home),
        };
        let mut right = frame.size.width - 2;
        frame.label(rectangle(right, 0, 2, BAR), frame.theme.header(), "", None);
        for (text, action) in [way, (&code, Action::Language)]
            .into_iter()
            .filter(|own| !own.0.is_empty())
        {
            right -= BAR;
            frame.label(
                rectangle(right, 0, BAR, BAR),
                frame.theme.header_button(),
                text,
                Some(action),
            );
        }
        frame.label(
            rectangle(0, 0, right, BAR),
            frame.theme.header(),
            self.word(Word::Title),
            None,
        );
    }

    /// Returns its height. It stays in view while the answer scrolls.
    fn understood(&self, frame: &mut Frame<'_>) -> u32 {
        let reply = self.source.conversation.last_reply(&self.visit.context);
        let Some(question) = reply
            .understood()
            .filter(|_| self.visit.page == Page::Reply)
        else {
            return 0;
        };
        let (style, size) = (frame.theme.understood(), frame.size);
        let lines = fitted(
            &mut question.flat_map(str::chars),
            &style,
            size.width,
            size.height as usize / 100,
        );
        let height = lines.len() as u32 * LINE_HEIGHT + 10;
        frame.cell(rectangle(0, BAR, size.width, height), style, &lines, None);
        height
    }

    fn start(&self, flow: &mut Flow<'_, '_>) {
        flow.markdown(self.word(Word::Welcome).into(), Theme::HEADING);
        flow.gap();
        let tiles = self
            .source
            .settings
            .tiles(self.source.conversation, &self.visit.context);
        let mut tiles = tiles.zip(0..).peekable();
        if tiles.peek().is_none() {
            self.topics(flow);
        }
        tiles.for_each(|(tile, place)| flow.button(tile.question, Action::Tile(place)));
    }

    fn topics(&self, flow: &mut Flow<'_, '_>) {
        let conversation = self.source.conversation;
        for (topic, place) in conversation.topics(self.visit.context).zip(0..) {
            if flow.is_full() {
                break;
            } else if !flow.skips() {
                let question = conversation.last_reply(&topic).understood();
                flow.button(question.unwrap_or_default(), Action::Topic(place));
            }
        }
    }

    fn reply(&self, flow: &mut Flow<'_, '_>) {
        let reply = self.source.conversation.last_reply(&self.visit.context);
        let is_answer = reply.outcome() == Outcome::Answer;
        flow.markdown(
            reply.text(),
            if is_answer {
                Theme::TEXT
            } else {
                Theme::HEADING
            },
        );
        flow.gap();
        for (choice, place) in reply.choices().zip(0..) {
            flow.button(choice.question, Action::Choice(place));
        }
        if !is_answer {
            flow.gap();
            flow.markdown(self.word(Word::Help).into(), Theme::ASIDE);
        }
    }

    fn footer(&self, frame: &mut Frame<'_>, top: u32, steps: Steps) {
        let mut right = frame.size.width;
        if self.is_ending {
            return self.warn(frame, top);
        }
        if steps.up.or(steps.down).is_some() {
            let style = Style {
                margin: [3, 5],
                ..Theme::KEY
            };
            right -= 2 * BAR - 8;
            let arrows = [
                ("▲", steps.up.and(Some(Action::Up))),
                ("▼", steps.down.and(Some(Action::Down))),
            ];
            for ((arrow, action), left) in arrows.into_iter().zip([right, right + BAR - 4]) {
                let style = if action.is_some() {
                    style
                } else {
                    Theme::dimmed(style)
                };
                frame.label(rectangle(left, top, BAR - 4, BAR), style, arrow, action);
            }
        }
        let area = rectangle(0, top, right, BAR);
        match self.has_touch {
            true => frame.label(
                area,
                Theme::FIELD,
                self.word(Word::Field),
                Some(Action::Type),
            ),
            false => frame.label(area, Theme::TRAY, "", None),
        }
    }

    /// Says that the idle reset is near, in a bar from `top`.
    pub fn warn(&self, frame: &mut Frame<'_>, top: u32) {
        let style = Style {
            is_bold: false,
            ..frame.theme.header()
        };
        frame.label(
            rectangle(0, top, frame.size.width, BAR),
            style,
            self.word(Word::Idle),
            None,
        );
    }
}
