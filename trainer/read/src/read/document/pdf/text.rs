//! Follows a page's drawing operators (ISO 32000-1, 9.3 and 9.4) to find its lines of text.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::Result;
use lopdf::content::Content;
use lopdf::{DecompressError, Dictionary, Document, Error, Object, ObjectId, Stream};

use super::font::{Font, field};
use super::line::{Line, Page};
use super::order::GUTTER;
use crate::read::archive::Allowance;
use crate::read::look::{Look, Shift};
use crate::words::is_unspaced;

/// How deep forms may draw other forms.
const MAX_DEPTH: usize = 8;

/// What opening a stream or a font costs of the allowance, however small it is.
const OPENING_BYTES: usize = 4096;

/// For a page that does not give its size.
const A4: [f32; 4] = [0.0, 0.0, 595.0, 842.0];

/// A gap of this share of the font's size is a space.
const SPACE: f32 = 0.15;

type Matrix = [f32; 6];

const IDENTITY: Matrix = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];

/// `first`, and `then` after it.
fn product(first: Matrix, then: Matrix) -> Matrix {
    let [a, b, c, d, e, f] = first;
    let turned = |x: f32, y: f32| [x * then[0] + y * then[2], x * then[1] + y * then[3]];
    let ([a, b], [c, d], [e, f]) = (turned(a, b), turned(c, d), turned(e, f));
    [a, b, c, d, e + then[4], f + then[5]]
}

fn moved(matrix: Matrix, x: f32, y: f32) -> Matrix {
    product([1.0, 0.0, 0.0, 1.0, x, y], matrix)
}

fn numbers(operands: &[Object]) -> Vec<f32> {
    let numbers = operands.iter().filter_map(|own| own.as_float().ok());
    numbers.collect()
}

#[derive(Clone, Copy, Default)]
struct State<'a> {
    page: Matrix,
    text: Matrix,
    line: Matrix,
    font: Option<&'a Dictionary>,
    size: f32,
    leading: f32,
    letter_spacing: f32,
    word_spacing: f32,
    stretch: f32,
    rise: f32,
    /// Letters are filled and then stroked, which makes them bold.
    is_stroked: bool,
}

pub(super) struct Reader<'a, 's> {
    file: &'a Document,
    allowance: &'a mut Allowance<'s>,
    fonts: HashMap<*const Dictionary, Font<'a>>,
    page: Page,
    /// What marked content says that its glyphs stand for, and has not been written yet.
    actual_text: Option<String>,
    /// The lines that run right, up, left and down.
    lines: [Vec<Line>; 4],
}

impl<'a, 's> Reader<'a, 's> {
    pub(super) fn new(file: &'a Document, allowance: &'a mut Allowance<'s>) -> Self {
        Self {
            file,
            allowance,
            fonts: HashMap::new(),
            page: Page::default(),
            actual_text: None,
            lines: Default::default(),
        }
    }

    /// Only the lines that run the way most do: the others are watermarks and tabs.
    pub(super) fn page(&mut self, id: ObjectId) -> Result<Page> {
        let (file, mut content) = (self.file, Vec::new());
        for id in file.get_page_contents(id) {
            if let Ok(stream) = file.get_object(id).and_then(Object::as_stream) {
                content.extend(self.unpacked(stream)?);
                content.push(b'\n');
            }
        }
        let (own, inherited) = file.get_page_resources(id).unwrap_or_default();
        let resources = own.or_else(|| file.get_dictionary(*inherited.first()?).ok());
        let state = State {
            page: IDENTITY,
            text: IDENTITY,
            line: IDENTITY,
            stretch: 1.0,
            ..State::default()
        };
        self.draw(&content, resources, state, 0)?;
        let length = |lines: &[Line]| lines.iter().map(|own| own.text.len()).sum::<usize>();
        let way = (0..4)
            .rev()
            .max_by_key(|&own| length(&self.lines[own]))
            .unwrap_or(0);
        self.page.lines = std::mem::take(&mut std::mem::take(&mut self.lines)[way]);
        let parent = |own: &&'a Dictionary| field(file, own, "Parent")?.as_dict().ok();
        let pages = std::iter::successors(file.get_dictionary(id).ok(), parent);
        let paper = pages.take(MAX_DEPTH).find_map(|own| {
            numbers(field(file, own, "MediaBox")?.as_array().ok()?)
                .try_into()
                .ok()
        });
        let [left, foot, right, top] = paper.unwrap_or(A4);
        let [one, other] = [[-top, -foot], [left, right], [foot, top], [-right, -left]][way];
        self.page.edges = [one.min(other), one.max(other)];
        Ok(std::mem::take(&mut self.page))
    }

    /// A stream that is damaged is empty, as it is to a viewer.
    fn unpacked(&mut self, stream: &Stream) -> Result<Vec<u8>> {
        let bytes = match stream.get_plain_content_with_limit(self.allowance.left) {
            Err(Error::Decompress(DecompressError::MemoryLimitExceeded { .. })) => {
                return self.allowance.spend(usize::MAX).map(|()| Vec::new());
            }
            bytes => bytes.unwrap_or_default(),
        };
        let cost = OPENING_BYTES + bytes.len().max(stream.content.len());
        self.allowance.spend(cost).map(|()| bytes)
    }

    fn draw(
        &mut self,
        content: &[u8],
        resources: Option<&'a Dictionary>,
        mut state: State<'a>,
        depth: usize,
    ) -> Result<()> {
        let file = self.file;
        let resource = |kind, name: Option<&Object>| {
            let all = field(file, resources?, kind)?.as_dict().ok()?;
            all.get_deref(name?.as_name().ok()?, file).ok()
        };
        // How deep the marked content is, and how deep it was where a header or footer began.
        let (mut saved, mut marks, mut margin) = (Vec::new(), 0_usize, None);
        for operation in Content::decode_iter(content).map_while(Result::ok) {
            let (operator, operands) = (&*operation.operator, &operation.operands[..]);
            let move_line = |state: &mut State<'_>, x, y| {
                state.line = moved(state.line, x, y);
                state.text = state.line;
            };
            match (operator, &numbers(operands)[..]) {
                ("q", _) => {
                    self.allowance.spend(size_of::<State<'_>>())?;
                    saved.push(state);
                }
                ("Q", _) => state = saved.pop().unwrap_or(state),
                ("cm", &[a, b, c, d, e, f]) => state.page = product([a, b, c, d, e, f], state.page),
                ("BT", _) => [state.text, state.line] = [IDENTITY; 2],
                ("Tm", &[a, b, c, d, e, f]) => [state.text, state.line] = [[a, b, c, d, e, f]; 2],
                ("Td", &[x, y]) => move_line(&mut state, x, y),
                ("TD", &[x, y]) => {
                    state.leading = -y;
                    move_line(&mut state, x, y);
                }
                ("T*" | "'" | "\"", spacings) => {
                    if let &[word, letter] = spacings {
                        (state.word_spacing, state.letter_spacing) = (word, letter);
                    }
                    let down = -state.leading;
                    move_line(&mut state, 0.0, down);
                }
                ("TL", &[leading]) => state.leading = leading,
                ("Tc", &[spacing]) => state.letter_spacing = spacing,
                ("Tw", &[spacing]) => state.word_spacing = spacing,
                ("Ts", &[rise]) => state.rise = rise,
                ("Tr", &[mode]) => state.is_stroked = mode == 2.0,
                ("Tz", &[percent]) => state.stretch = percent / 100.0,
                ("Tf", &[size]) => {
                    let font = resource("Font", operands.first());
                    (state.font, state.size) = (font.and_then(|own| own.as_dict().ok()), size);
                }
                ("BMC" | "BDC", _) => {
                    let properties = operands.get(1).and_then(|own| own.as_dict().ok());
                    let is_margin = properties.is_some_and(|own| own.has_type(b"Pagination"));
                    let text = properties.and_then(|own| own.get(b"ActualText").ok());
                    self.actual_text = text.and_then(|own| lopdf::decode_text_string(own).ok());
                    (margin, marks) = (margin.or(is_margin.then_some(marks)), marks + 1);
                }
                ("EMC", _) => {
                    (marks, self.actual_text) = (marks.saturating_sub(1), None);
                    margin.take_if(|own| *own == marks);
                }
                ("BI", _) => self.page.has_picture = true,
                ("Do", _) if margin.is_none() && depth < MAX_DEPTH => {
                    if let Some(Object::Stream(form)) = resource("XObject", operands.first()) {
                        self.draw_form(form, resources, state, depth)?;
                    }
                }
                _ => {}
            }
            let shown = match (operator, operands.last()) {
                _ if margin.is_some() => continue,
                ("TJ", Some(Object::Array(pieces))) => pieces,
                ("Tj" | "'" | "\"", Some(text)) => std::slice::from_ref(text),
                _ => continue,
            };
            for piece in shown {
                match (piece, piece.as_float()) {
                    (Object::String(codes, _), _) => self.show(codes, &mut state)?,
                    (_, Ok(back)) => {
                        state.text =
                            moved(state.text, -back / 1000.0 * state.size * state.stretch, 0.0);
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn draw_form(
        &mut self,
        form: &'a Stream,
        resources: Option<&'a Dictionary>,
        mut state: State<'a>,
        depth: usize,
    ) -> Result<()> {
        let own = |name| field(self.file, &form.dict, name);
        if own("Subtype").and_then(|own| own.as_name().ok()) != Some(b"Form") {
            self.page.has_picture = true;
            return Ok(());
        }
        let matrix = own("Matrix").and_then(|own| numbers(own.as_array().ok()?).try_into().ok());
        state.page = product(matrix.unwrap_or(IDENTITY), state.page);
        let resources = own("Resources")
            .and_then(|own| own.as_dict().ok())
            .or(resources);
        let content = self.unpacked(form)?;
        self.draw(&content, resources, state, depth + 1)
    }

    fn show(&mut self, codes: &[u8], state: &mut State<'a>) -> Result<()> {
        let Some(described) = state.font else {
            self.page.unknown += codes.len();
            return Ok(());
        };
        if !self.fonts.contains_key(&std::ptr::from_ref(described))
            && let Some(Object::Stream(table)) = field(self.file, described, "ToUnicode")
        {
            self.unpacked(table)?;
        }
        let font = match self.fonts.entry(described) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let font = new.insert(Font::new(self.file, described));
                self.allowance.spend(OPENING_BYTES + font.bytes())?;
                font
            }
        };
        let is_bold = font.is_bold || state.is_stroked;
        for code in codes.chunks(font.code_bytes) {
            let (letters, width) = font.glyph(code);
            let actual = self.actual_text.as_mut().map(std::mem::take);
            let letters = actual.as_deref().or(letters);
            let width = width * state.size * state.stretch;
            match (letters, placed(state, width)) {
                (Some(letters), Some((direction, glyph))) => {
                    let lines = &mut self.lines[direction];
                    let before = lines.len();
                    add(lines, glyph, letters, is_bold);
                    let added = (lines.len() - before) * size_of::<Line>();
                    self.allowance.spend(letters.len() + added)?;
                }
                (None, _) => self.page.unknown += 1,
                _ => {}
            }
            let spacing = state.letter_spacing
                + if code == b" " {
                    state.word_spacing
                } else {
                    0.0
                };
            state.text = moved(state.text, width + spacing * state.stretch, 0.0);
        }
        Ok(())
    }
}

/// Which way the next glyph runs, and where it lies when the page is turned that way. `None` if it
/// is slanted or has no size.
fn placed(state: &State<'_>, width: f32) -> Option<(usize, Line)> {
    let [a, b, c, d, x, y] = product(moved(state.text, 0.0, state.rise), state.page);
    let ways = [(a, b, x, -y), (b, a, y, x), (-a, b, -x, y), (-b, a, -y, -x)];
    let is_along = |own: &(f32, f32, _, _)| own.0 > 5.0 * own.1.abs();
    let direction = ways.iter().position(is_along)?;
    let (along, _, left, y) = ways[direction];
    let size = (state.size * (a * d - b * c) / along).abs();
    let glyph = Line {
        left,
        right: left + width * along,
        y,
        size,
        ..Line::default()
    };
    (size > 0.0 && (size + glyph.right + y).is_finite()).then_some((direction, glyph))
}

/// Adds a `glyph` to the last line if it goes on from that, and otherwise starts a line.
fn add(lines: &mut Vec<Line>, mut glyph: Line, letters: &str, is_bold: bool) {
    let is_blank = letters.trim().is_empty();
    let goes_on = |line: &&mut Line| {
        let gap = (glyph.left - line.right) / line.size.max(glyph.size);
        line.is_level_with(&glyph) && (-2.0..GUTTER).contains(&gap)
    };
    let line = lines.last_mut().filter(goes_on);
    let shift = match &line {
        Some(line) if glyph.y < line.y - 0.2 * line.size => Shift::Raised,
        Some(line) if glyph.y > line.y + 0.07 * line.size && glyph.size < 0.9 * line.size => {
            Shift::Lowered
        }
        _ => Shift::Level,
    };
    glyph.text = Look {
        shift,
        ..Look::default()
    }
    .plain("", letters);
    glyph.bold = if is_bold { glyph.text.len() } else { 0 };
    match line {
        Some(line) if letters.is_empty() => line.right = glyph.right,
        Some(line) if is_blank => line
            .text
            .extend(Some(' ').filter(|_| !line.text.ends_with(' '))),
        Some(line) => {
            let gap = (glyph.left - line.right) / glyph.size;
            let has_space =
                gap > SPACE && (letters.is_ascii() || !line.text.ends_with(is_unspaced));
            if shift != Shift::Level {
                (glyph.y, glyph.size) = (line.y, line.size);
            }
            line.append(&glyph, has_space);
        }
        None if is_blank => {}
        None => lines.push(glyph),
    }
}
