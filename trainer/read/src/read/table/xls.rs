//! Excel's workbooks before 2007 (MS-XLS). calamine reads the values, all at once, so the records
//! are gone through first: for what that will take, and for what is hidden and how cells look.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use anyhow::Result;
use calamine::{Data, DataRef, Reader, SheetVisible, Xls, XlsOptions};

use super::displayed::{self, GENERAL};
use super::row::Cell;
use super::sheet::{KIND, Sheet};
use crate::read::Source;
use crate::read::archive::{Allowance, damaged};
use crate::read::limits::MAX_UNPACKED_BYTES;
use crate::read::look::{Look, Shift};

const FORMULA: u16 = 0x06;
const END: u16 = 0x0a;
const FONT: u16 = 0x31;
const CONTINUE: u16 = 0x3c;
const COLUMNS: u16 = 0x7d;
const SHEET: u16 = 0x85;
const FILTER_MODE: u16 = 0x9b;
const FILTER: u16 = 0x9e;
const NUMBERS: u16 = 0xbd;
const STYLE: u16 = 0xe0;
const TEXTS: u16 = 0xfc;
const TEXT_CELL: u16 = 0xfd;
const NUMBER: u16 = 0x203;
const ROW: u16 = 0x208;
const ARRAY_FORMULA: u16 = 0x221;
const SHORT_NUMBER: u16 = 0x27e;
const FORMAT: u16 = 0x41e;
const SHARED_FORMULA: u16 = 0x4bc;
const START: u16 = 0x809;

/// What the records before the first sheet say.
#[derive(Default)]
struct Globals {
    /// Where each sheet starts.
    starts: Vec<usize>,
    formats: HashMap<u16, String>,
    fonts: Vec<Look>,
    /// Each one's font and number format.
    styles: Vec<[u16; 2]>,
    /// Each shared text's count of letters, and the start and the font of each of its runs.
    texts: Vec<(usize, Vec<u8>)>,
}

/// Each cell's style, and its shared text if it has one.
type Cells = HashMap<(u32, usize), (usize, Option<usize>)>;

pub(super) fn read(source: &Source) -> Result<Vec<Sheet>> {
    let fault = || damaged(source, KIND);
    let stream = stream(source).ok_or_else(fault)?;
    let (globals, mut allowance) = (Globals::read(&stream), Allowance::new(source));
    let sheets = globals
        .starts
        .iter()
        .map(|&start| stream.get(start..).unwrap_or_default());
    let surveys = sheets
        .map(|own| globals.survey(own, &mut allowance))
        .collect::<Result<Vec<_>>>()?;

    let mut options = XlsOptions::default();
    options.max_cells = MAX_UNPACKED_BYTES / size_of::<Data>();
    let mut file =
        Xls::new_with_options(Cursor::new(source.bytes()), options).map_err(|_| fault())?;
    let (mut sheets, mut allowance) = (Vec::new(), Allowance::new(source));
    for (tab, (mut sheet, cells)) in file.sheets_metadata().to_vec().into_iter().zip(surveys) {
        let range = file.worksheet_range(&tab.name).map_err(|_| fault())?;
        sheet.merges = file
            .merge_cells_by_sheet_name(&tab.name)
            .unwrap_or_default();
        (sheet.name, sheet.is_hidden) = (tab.name, tab.visible != SheetVisible::Visible);
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let position = (top + row as u32, left as usize + column);
            let (style, text) = cells.get(&position).copied().unwrap_or_default();
            let [font, id] = globals.styles.get(style).copied().unwrap_or_default();
            let usual = ssfmt::format_code_from_id(id.into()).unwrap_or(GENERAL.1);
            let code = globals.formats.get(&id).map_or(usual, String::as_str);
            let cell = displayed::cell(&borrowed(value), (id.into(), code), file.has_1904_epoch());
            let runs = text
                .and_then(|own| globals.texts.get(own))
                .map_or(&[][..], |own| &own.1);
            let cell = match value {
                Data::String(text) if !runs.is_empty() => {
                    Cell::new(&globals.shown(text, font, runs))
                }
                _ if globals.look(font).is_struck => {
                    sheet.struck.insert(position.0 as usize + 1);
                    continue;
                }
                _ => cell,
            };
            sheet.set(position, cell, &mut allowance)?;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

impl Globals {
    fn read(stream: &[u8]) -> Self {
        let (mut globals, mut texts, mut last) = (Self::default(), Vec::new(), 0);
        let has_wide_letters = word(stream, 4) == 0x600;
        for (kind, body) in records(stream) {
            last = if kind == CONTINUE { last } else { kind };
            match last {
                TEXTS => texts.push(body),
                SHEET => globals.starts.push(long(body, 0)),
                STYLE => globals.styles.push([word(body, 0), word(body, 2)]),
                FORMAT => {
                    _ = globals
                        .formats
                        .insert(word(body, 0), code(body, has_wide_letters))
                }
                FONT => globals.fonts.push(Look {
                    is_struck: word(body, 2) & 8 != 0,
                    shift: [Shift::Level, Shift::Raised, Shift::Lowered]
                        [usize::from(word(body, 8) % 3)],
                    ..Look::default()
                }),
                _ => {}
            }
        }
        globals.texts = shared_texts(&texts);
        globals
    }

    /// No font has the number 4.
    fn look(&self, font: u16) -> Look {
        let look = self.fonts.get(usize::from(font - u16::from(font > 4)));
        look.copied().unwrap_or_default()
    }

    /// A `text` as its `runs` show it. It starts in the cell's `font`.
    fn shown(&self, text: &str, mut font: u16, runs: &[u8]) -> String {
        let (letters, mut shown, mut start) =
            (Vec::from_iter(text.encode_utf16()), String::new(), 0);
        for run in runs.chunks(4).chain([&[0xff; 4][..]]) {
            let end = usize::from(word(run, 0)).clamp(start, letters.len());
            shown += &self
                .look(font)
                .plain(&shown, &String::from_utf16_lossy(&letters[start..end]));
            (start, font) = (end, word(run, 2));
        }
        shown
    }

    /// Finds what the sheet at the start of `stream` hides, and spends what its cells will take.
    fn survey(&self, stream: &[u8], allowance: &mut Allowance<'_>) -> Result<(Sheet, Cells)> {
        let (mut sheet, mut cells) = (Sheet::default(), Cells::new());
        let (mut is_filtered, mut formulas, mut longest_shared) = (false, 0_usize, 0);
        for (kind, body) in records(stream) {
            let [first, second, third] = [0, 2, 4].map(|at| usize::from(word(body, at)));
            let row = first as u32;
            formulas += usize::from(kind == FORMULA);
            allowance.spend(4 + body.len())?;
            match kind {
                TEXT_CELL => {
                    allowance.spend(
                        self.texts
                            .get(long(body, 6))
                            .map_or(0, |own| own.0 + own.1.len()),
                    )?;
                    cells.insert((row, second), (third, Some(long(body, 6))));
                }
                NUMBER | SHORT_NUMBER | FORMULA => _ = cells.insert((row, second), (third, None)),
                NUMBERS => {
                    let numbers = body
                        .get(4..)
                        .unwrap_or_default()
                        .chunks_exact(6)
                        .zip(second..);
                    cells.extend(
                        numbers.map(|(own, column)| ((row, column), (word(own, 0).into(), None))),
                    );
                }
                SHARED_FORMULA | ARRAY_FORMULA => longest_shared = body.len().max(longest_shared),
                ROW if word(body, 12) & 0x20 != 0 => _ = sheet.hidden_rows.insert(row, false),
                COLUMNS if word(body, 8) & 1 != 0 || third == 0 => {
                    sheet.hide_columns(first..second + 1, allowance)?
                }
                FILTER_MODE | FILTER => is_filtered = true,
                _ => {}
            }
        }
        allowance.spend(formulas.saturating_mul(longest_shared))?;
        sheet
            .hidden_rows
            .values_mut()
            .for_each(|own| *own = is_filtered);
        Ok((sheet, cells))
    }
}

fn stream(source: &Source) -> Option<Vec<u8>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(source.bytes())).ok()?;
    let stream = file
        .open_stream("Workbook")
        .or_else(|_| file.open_stream("Book"));
    let (mut bytes, most) = (Vec::new(), source.bytes().len() as u64);
    stream.ok()?.take(most).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// Each record's kind and body, up to the end of the part that `stream` starts with.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    // A chart inside a sheet has a start and an end of its own.
    let mut depth = 0;
    std::iter::from_fn(move || {
        let (kind, body);
        (kind, (body, stream)) = (
            word(stream, 0),
            stream.get(4..)?.split_at_checked(word(stream, 2).into())?,
        );
        depth += i32::from(kind == START) - i32::from(kind == END);
        (kind != END || depth > 0).then_some((kind, body))
    })
}

fn word(bytes: &[u8], at: usize) -> u16 {
    let pair = bytes.get(at..).and_then(<[u8]>::first_chunk);
    pair.map_or(0, |&own| u16::from_le_bytes(own))
}

fn long(bytes: &[u8], at: usize) -> usize {
    usize::from(word(bytes, at)) | usize::from(word(bytes, at + 2)) << 16
}

/// The code in a `FORMAT` record.
fn code(body: &[u8], may_be_wide: bool) -> String {
    let letters = body
        .get(if may_be_wide { 5 } else { 3 }..)
        .unwrap_or_default();
    match may_be_wide && word(body, 4) & 1 == 1 {
        true => encoding_rs::UTF_16LE.decode(letters).0.into(),
        false => encoding_rs::WINDOWS_1252.decode(letters).0.into(),
    }
}

/// Those of [`Globals`] (2.5.293). One may go on in the next record, with letters of another width.
fn shared_texts(records: &[&[u8]]) -> Vec<(usize, Vec<u8>)> {
    // What is still to come of a text. Its phonetics are passed over, as are two counts at first.
    let (mut texts, mut letters, mut runs, mut skipped) = (Vec::<(_, Vec<_>)>::new(), 0, 0, 8);
    for mut rest in records.iter().copied() {
        let mut width = 1 + usize::from(word(rest, 0) & 1);
        rest = rest.get(usize::from(letters > 0)..).unwrap_or_default();
        loop {
            let mut take = |left: &mut usize, width: usize| {
                let count = (rest.len() / width).min(*left);
                *left -= count;
                rest.split_off(..count * width).unwrap_or_default()
            };
            take(&mut letters, width);
            let fonts = take(&mut runs, 1);
            texts
                .last_mut()
                .into_iter()
                .for_each(|own| own.1.extend(fonts));
            take(&mut skipped, 1);
            let Some(&flags) = rest.get(2) else { break };
            let [has_runs, has_phonetics] = [8, 4].map(|bit| usize::from(flags & bit != 0));
            (letters, width) = (word(rest, 0).into(), 1 + usize::from(flags & 1));
            runs = has_runs * 4 * usize::from(word(rest, 3));
            skipped = has_phonetics * long(rest, 3 + 2 * has_runs);
            rest = rest
                .get(3 + 2 * has_runs + 4 * has_phonetics..)
                .unwrap_or_default();
            texts.push((letters, Vec::new()));
        }
    }
    texts
}

fn borrowed(value: &Data) -> DataRef<'_> {
    match value {
        Data::Empty => DataRef::Empty,
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => {
            DataRef::SharedString(text)
        }
        Data::Bool(truth) => DataRef::Bool(*truth),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::DateTime(date) => DataRef::DateTime(*date),
    }
}
