//! Joins a PDF's lines into headings, paragraphs and lists, by their sizes and the gaps between them.

use std::collections::BTreeMap;

use super::{Line, Page};
use crate::read::document::builder::{Builder, Role};
use crate::read::document::{Document, Kind};
use crate::read::{InputFormat, tidy};
use crate::words::is_unspaced;

/// Text this much larger than the body's is a heading, if it is short.
const LARGE: f32 = 1.12;
const LONGEST_HEADING: usize = 200;

/// Lines this much further apart than usual are in two paragraphs.
const APART: f32 = 1.2;

/// A line that fills less than this of its paragraph's width was broken on purpose.
const FULL: f32 = 0.75;

const BULLETS: [char; 9] = ['•', '◦', '▪', '■', '●', '○', '‣', '–', '-'];

/// A line and the number of its page.
type Placed<'a> = (usize, &'a Line);

/// The value that has the most weight, to the nearest `step`.
fn commonest(values: impl Iterator<Item = (f32, usize)>, step: f32) -> Option<f32> {
    let mut weights = BTreeMap::<_, usize>::new();
    for (value, weight) in values {
        *weights.entry((value / step).round() as i32).or_default() += weight;
    }
    let heaviest = weights.into_iter().rev().max_by_key(|own| own.1)?;
    Some(heaviest.0 as f32 * step)
}

pub(super) fn body_size(pages: &[Page]) -> f32 {
    let lines = pages.iter().flat_map(|page| &page.lines);
    commonest(lines.map(|own| (own.size, own.text.len())), 0.25).unwrap_or(10.0)
}

/// Whether `line` leads by a row of dots to a page's number.
fn is_contents(line: &Line) -> bool {
    let numbered = line
        .text
        .trim_end_matches(|c: char| c.is_ascii_digit() || "ivx, ".contains(c));
    let title = numbered.trim_end_matches(['.', ' ', '…', '·']);
    let dots = numbered[title.len()..].chars().filter(|&c| c != ' ');
    dots.count() >= 4 && numbered.len() < line.text.trim_end().len()
}

fn is_item(line: &Line) -> bool {
    let (first, _) = line.text.split_once(' ').unwrap_or_default();
    let number = first.strip_suffix(['.', ')']).filter(|own| own.len() <= 2);
    number.is_some_and(|own| own.parse::<u8>().is_ok())
        || first.strip_prefix(BULLETS) == Some("")
        || line.text.starts_with('•')
}

fn is_bold(line: &Line) -> bool {
    line.bold > 0 && !line.text[line.bold..].contains(char::is_alphanumeric)
}

fn ends_sentence(line: &Line) -> bool {
    let text = line.text.trim_end();
    tidy::ends_asking(text) || tidy::is_sentence(text) && !text.ends_with([',', ';', '，', '、'])
}

pub(super) fn document(pages: &[Page]) -> Document {
    let lines = (1..)
        .zip(pages)
        .flat_map(|(number, page)| page.lines.iter().map(move |own| (number, own)));
    let lines = Vec::from_iter(lines.filter(|own| !is_contents(own.1)));
    let body = body_size(pages);
    // Measured where a sentence goes on, as a file of one-line paragraphs has only their gaps.
    let wrapped = lines.windows(2).filter(|own| {
        !ends_sentence(own[0].1)
            && own[1]
                .1
                .text
                .starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase())
    });
    let pitches = wrapped.map(|own| (own[1].1.y - own[0].1.y) / own[0].1.size);
    let pitches = pitches.filter(|own| (0.9..2.6).contains(own));
    let pitch = commonest(pitches.map(|own| (own, 1)), 0.05).unwrap_or(1.2);

    let blocks = lines.chunk_by(|&one, &next| is_one_block(one, next, pitch));
    let paragraphs = Vec::from_iter(blocks.flat_map(|block| {
        let right = block.iter().map(|own| own.1.right).fold(f32::MIN, f32::max);
        let is_short = move |line: &Line| line.right - line.left < FULL * (right - line.left);
        let ends = move |one: &Line, next: &Line| {
            ends_sentence(one)
                && (is_short(one) || next.left > one.left + 0.8 * one.size && !is_item(one))
        };
        (block.chunk_by(move |one, next| !ends(one.1, next.1))).map(move |own| (own, is_short))
    }));
    let heading_size = |lines: &[Placed<'_>]| {
        let (first, length) = (
            lines[0].1,
            lines.iter().map(|own| own.1.text.chars().count()),
        );
        let is_short = length.sum::<usize>() <= LONGEST_HEADING;
        let is_large = first.size >= LARGE * body && first.text.contains(char::is_alphabetic);
        (is_short && is_large).then_some(first.size.round() as i32)
    };
    let mut sizes = Vec::from_iter(paragraphs.iter().filter_map(|own| heading_size(own.0)));
    sizes.sort_unstable();
    sizes.dedup();

    let mut builder = Builder::new(InputFormat::Pdf);
    for (lines, is_short) in paragraphs {
        let size = heading_size(lines);
        for (position, &(page, line)) in lines.iter().enumerate() {
            let mut text = line.text.trim_end();
            let next = lines.get(position + 1).map(|own| &*own.1.text);
            let unbroken = text
                .strip_suffix('-')
                .filter(|own| own.ends_with(char::is_alphabetic));
            if next.is_some_and(|own| own.starts_with(char::is_lowercase)) {
                text = unbroken.unwrap_or(text);
            }
            let (bold, rest) = text.split_at(line.bold.min(text.len()));
            builder.write(bold, true, page);
            builder.write(rest, false, page);
            let is_joined = unbroken.is_some()
                || next.is_some_and(|own| own.starts_with(is_unspaced))
                    && !text.ends_with(|c: char| c.is_ascii());
            match is_short(line) && size.is_none() {
                true => builder.break_line(),
                false if is_joined => {}
                false => builder.write(" ", false, page),
            }
        }
        builder.end(match size {
            Some(size) => {
                // The smallest sizes are a manual's sections, however many its cover has.
                let rank = sizes.partition_point(|&own| own < size);
                Role::Heading(6_usize.saturating_sub(rank).max(1), None)
            }
            None if is_item(lines[0].1) => Role::Other(Kind::List),
            None => Role::Other(Kind::Paragraph),
        });
    }
    builder.finish()
}

/// Whether `next` lies just below `one` in the same type, or carries its sentence to another column.
fn is_one_block((page, one): Placed<'_>, (next_page, next): Placed<'_>, pitch: f32) -> bool {
    let down = (next.y - one.y) / one.size;
    let is_alike = (next.size / one.size - 1.0).abs() < 0.1
        && (is_bold(one) == is_bold(next) || is_bold(one) && next.bold > 0 && !ends_sentence(one));
    let goes_on = match page == next_page && down > -0.5 {
        true => down <= APART * pitch,
        false => {
            !ends_sentence(one)
                && next
                    .text
                    .starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase())
        }
    };
    is_alike && goes_on && !is_item(next)
}
