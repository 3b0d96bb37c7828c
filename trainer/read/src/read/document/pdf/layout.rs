//! Joins a PDF's lines into headings, paragraphs and lists, by their sizes and the gaps between them.

use std::collections::BTreeSet;

use super::hyphens::Hyphens;
use super::line::{Line, Page, body_size, commonest};
use crate::read::InputFormat;
use crate::read::document::builder::{Builder, Role};
use crate::read::document::{Document, Kind};
use crate::read::look::Look;
use crate::read::names::is_in;
use crate::words::{count_words, is_unspaced};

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

/// Whether `line` leads by a row of dots to a page's number.
fn is_contents(line: &Line) -> bool {
    let numbered = line
        .text
        .trim_end_matches(|c: char| c.is_ascii_digit() || "ivx,- ".contains(c));
    let title = numbered.trim_end_matches(['.', ' ', '…', '·']);
    let dots = numbered[title.len()..].chars().filter(|&c| c != ' ');
    dots.count() >= 4 && numbered.len() < line.text.trim_end().len()
}

fn is_item(line: &Line) -> bool {
    let (first, _) = line.text.split_once(' ').unwrap_or_default();
    let number = first.strip_suffix(['.', ')']).filter(|own| own.len() <= 2);
    number.is_some_and(|own| own.parse::<u8>().is_ok())
        || first.strip_prefix(BULLETS) == Some("")
        || line.text.starts_with(['•', '●', '▪'])
}

pub(super) fn document(pages: &[Page]) -> Document {
    let lines = (1..)
        .zip(pages)
        .flat_map(|(number, page)| page.lines.iter().map(move |own| (number, own)));
    let lines = Vec::from_iter(lines.filter(|own| !is_contents(own.1)));
    let (body, hyphens) = (
        body_size(pages),
        Hyphens::new(&Vec::from_iter(lines.iter().map(|own| own.1))),
    );
    let paragraphs = paragraphs(&lines);
    let heading_size = |lines: &[Placed<'_>]| {
        let (first, length) = (
            lines[0].1,
            lines.iter().map(|own| own.1.text.chars().count()),
        );
        let is_large =
            first.size >= LARGE * body && first.text.matches(char::is_alphabetic).count() > 1;
        (is_large && length.sum::<usize>() <= LONGEST_HEADING).then_some(first.size.round() as i32)
    };
    let sizes = BTreeSet::from_iter(paragraphs.iter().filter_map(|own| heading_size(own.0)));

    let mut builder = Builder::default();
    let look = |is_bold| Look {
        is_bold,
        ..Look::default()
    };
    for (lines, right) in paragraphs {
        let size = heading_size(lines);
        for (position, &(page, line)) in lines.iter().enumerate() {
            let (whole, next) = (
                line.text.trim_end(),
                lines.get(position + 1).map(|own| own.1),
            );
            let is_break = next.is_some_and(|next| hyphens.is_break(line, next));
            let text = &whole[..whole.len() - usize::from(is_break)];
            let (bold, rest) = text.split_at(line.bold.min(text.len()));
            builder.write(bold, look(true), page);
            builder.write(rest, look(false), page);
            let Some(next) = next else { break };
            // "Pre- and post-natal" keeps its space.
            let is_joined = whole
                .strip_suffix(['-', '/'])
                .is_some_and(|own| own.ends_with(char::is_alphanumeric))
                && !next
                    .text
                    .split(' ')
                    .next()
                    .is_some_and(|own| is_in("and or und oder", own))
                || next.text.starts_with(is_unspaced) && !text.ends_with(|c: char| c.is_ascii());
            // A line was broken on purpose only if the next word would have fitted on it.
            let word = next.text.find(' ').unwrap_or(next.text.len()) + 1;
            let needed = (next.right - next.left) * word as f32 / next.text.len() as f32;
            let is_wrapped =
                size.is_some() || line.is_bold() && next.is_bold() || line.right + needed > right;
            if is_short(line, right) && !is_wrapped {
                builder.break_line();
            } else if !is_joined {
                builder.write(" ", look(false), page);
            }
        }
        builder.end(match size {
            // The smallest sizes are a manual's sections, however many its cover has.
            Some(size) => Role::Heading(6 - sizes.range(..size).take(5).count(), None),
            None if is_item(lines[0].1) => Role::Other(Kind::List),
            None => Role::Other(Kind::Paragraph),
        });
    }
    builder.finish(InputFormat::Pdf)
}

fn is_short(line: &Line, right: f32) -> bool {
    line.right - line.left < FULL * (right - line.left)
}

/// Each with the right edge of the block that it is part of.
fn paragraphs<'l, 'a>(lines: &'l [Placed<'a>]) -> Vec<(&'l [Placed<'a>], f32)> {
    // Measured where a sentence goes on, as a file of one-line paragraphs has only their gaps.
    let wrapped = lines
        .windows(2)
        .filter(|own| !own[0].1.ends_sentence() && own[1].1.goes_on());
    let pitches = wrapped.map(|own| (own[1].1.y - own[0].1.y) / own[0].1.size);
    let pitches = pitches.filter(|own| (0.9..2.6).contains(own));
    let pitch = commonest(pitches.map(|own| (own, 1)), 0.05).unwrap_or(1.2);
    let (mut blocks, mut start) = (Vec::new(), 0);
    for end in 1..=lines.len() {
        if !is_one_block(&lines[end - 1..], pitch) {
            blocks.push(&lines[std::mem::replace(&mut start, end)..end]);
        }
    }
    let paragraphs = blocks.into_iter().flat_map(|block| {
        let right = block.iter().map(|own| own.1.right).fold(f32::MIN, f32::max);
        let ends = move |one: &Line, next: &Line| {
            let is_indented = next.left > one.left + 0.8 * one.size && !is_item(one);
            let is_stressed = next.is_bold() && !one.is_bold();
            one.ends_sentence() && !is_stressed && (is_short(one, right) || is_indented)
        };
        block
            .chunk_by(move |one, next| !ends(one.1, next.1))
            .map(move |own| (own, right))
    });
    paragraphs.collect()
}

/// Whether the second of `lines` lies just below the first in the same type, or carries its sentence
/// to another column.
fn is_one_block(lines: &[Placed<'_>], pitch: f32) -> bool {
    let &[(page, one), (next_page, next), ref later @ ..] = lines else {
        return false;
    };
    let down = (next.y - one.y) / one.size;
    // A bold line is stressed text, and no title, if it lies closer to what is above it.
    let gap_below = later
        .first()
        .filter(|own| own.0 == page && own.1.y > next.y)
        .map(|own| (own.1.y - next.y) / one.size);
    let is_stressed = !next.asks() && down > 0.5 && gap_below.is_none_or(|own| own > APART * down);
    let is_alike = match (one.is_bold(), next.is_bold()) {
        (true, false) => !one.ends_sentence() && (next.bold > 0 || next.goes_on()),
        (false, true) => is_stressed && !one.asks() || !one.ends_sentence() && next.goes_on(),
        _ => true,
    };
    let goes_on = match page == next_page && down > -0.5 {
        true => (0.5..=APART * pitch).contains(&down),
        false => {
            !one.ends_sentence()
                && (next.goes_on()
                    || one.is_bold() && next.asks() && next.is_bold() && count_words(&one.text) > 4)
        }
    };
    is_alike
        && (next.size / one.size - 1.0).abs() < 0.1
        && goes_on
        && (!is_item(next) || one.text.trim_end().ends_with('-'))
}
