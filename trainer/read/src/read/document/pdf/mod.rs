//! A PDF's text layer. lopdf opens the file and decodes its letters; their places tell the rest.

mod font;
mod hyphens;
mod layout;
mod line;
mod margins;
mod order;
mod text;

use anyhow::{Result, ensure};
use lopdf::LoadOptions;

use super::Document;
use crate::message::listed;
use crate::read::Source;
use crate::read::archive::{Allowance, damaged};
use crate::read::contained::contained;
use crate::read::limits::MAX_UNPACKED_BYTES;
use line::Page;

const KIND: &str = "a PDF";

/// With fewer letters, a page of pictures has only a stamp or a number for its text.
const FEW_LETTERS: usize = 40;

pub(super) fn read(source: &Source, notes: &mut Vec<String>) -> Result<Document> {
    let (name, mut pages) = (source.name(), contained(source, KIND, || pages(source))?);
    let letters = pages.iter().flat_map(Page::letters).count();
    let unknown: usize = pages.iter().map(|page| page.unknown).sum();
    ensure!(
        unknown <= letters / 4,
        "{name} does not say which letters its fonts draw. Use the document that it was made \
         from, or run text recognition (OCR) on it"
    );
    let is_right_to_left = |c: &char| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fefc}');
    let right_to_left = pages
        .iter()
        .flat_map(Page::letters)
        .filter(is_right_to_left);
    ensure!(
        right_to_left.count() <= letters / 4,
        "{name} is written from right to left, which is not read from a PDF. Use the Word \
         document or the web page that it was made from"
    );
    let is_scan = |page: &Page| page.has_picture && page.letters().nth(FEW_LETTERS).is_none();
    let numbers = |is_meant: &dyn Fn(&Page) -> bool| {
        Vec::from_iter((1..=pages.len()).filter(|number| is_meant(&pages[number - 1])))
    };
    let (scans, garbled) = (numbers(&is_scan), numbers(&|own| own.unknown > FEW_LETTERS));
    ensure!(
        letters > 0 && scans.len() < pages.len(),
        "{name} is a scanned PDF: its pages are pictures, with no text layer. Run text \
         recognition (OCR) on it, or use the document that it was printed from"
    );
    for (numbers, what) in [
        (
            scans,
            "these pages are pictures with next to no text, as scans are",
        ),
        (
            garbled,
            "left out letters that a font does not name, on these pages",
        ),
    ] {
        if !numbers.is_empty() {
            notes.push(format!("{name}: {what}: {}", listed(numbers)));
        }
    }
    if let Some(note) = margins::drop_running_lines(&mut pages) {
        notes.push(format!("{name}: {note}"));
    }
    for page in &mut pages {
        page.lines = order::as_read(std::mem::take(&mut page.lines));
    }
    Ok(layout::document(&pages))
}

fn pages(source: &Source) -> Result<Vec<Page>> {
    let mut allowance = Allowance::new(source);
    // The lists of objects are unpacked on loading, and no real one comes near this.
    let options = LoadOptions::with_max_decompressed_size(MAX_UNPACKED_BYTES / 8);
    let file = lopdf::Document::load_mem_with_options(source.bytes(), options);
    let file = file.map_err(|_| damaged(source, KIND))?;
    if file.is_encrypted() {
        return Err(damaged(source, KIND));
    }
    let mut reader = text::Reader::new(&file, &mut allowance);
    let pages: Vec<_> = (file.page_iter().map(|id| reader.page(id))).collect::<Result<_>>()?;
    match pages.is_empty() {
        true => Err(damaged(source, KIND)),
        false => Ok(pages),
    }
}
