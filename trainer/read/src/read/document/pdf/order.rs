//! Puts a page's lines in the order in which a person reads them, whatever order they were drawn in.
//!
//! Columns of prose are read one after the other. Elsewhere the page is read downwards, and whatever
//! stands side by side, such as a table's cells, from left to right.

use std::ops::Range;

use super::line::Line;

/// A gap of this many times the size of the type may lie between columns or cells.
pub(super) const GUTTER: f32 = 0.9;

/// Lines that are on average this many times as long as their type is large are prose.
const PROSE: f32 = 11.0;

/// How often a part of a page may be cut again, and at how many places a gutter is looked for.
const MOST_CUTS: usize = 12;

/// A line or a piece of one, and its place in the order of drawing.
type Piece = (usize, Line);

/// `pieces` are in the order of drawing, and end at every wide gap.
pub(super) fn as_read(pieces: Vec<Line>) -> Vec<Line> {
    let mut pieces = Vec::from_iter(pieces.into_iter().enumerate());
    pieces.sort_by(|one, other| one.1.y.total_cmp(&other.1.y));
    let mut joined = Vec::<Piece>::new();
    let height = |(_, own): &Piece| (own.y - 0.25 * own.size, own.y + 0.2 * own.size);
    for row in runs(&mut pieces, height) {
        let start = joined.len();
        row.sort_by(|one, other| one.1.left.total_cmp(&other.1.left));
        for (drawn, piece) in row {
            match joined[start..].last_mut() {
                // Drawn twice, for a shadow or to look bold.
                Some((_, last))
                    if last.text == piece.text && piece.left - last.left < 0.3 * piece.size => {}
                Some((_, last)) if belongs_with(last, piece) => {
                    last.append(piece, piece.left - last.right > 0.15 * piece.size);
                }
                _ => joined.push((*drawn, std::mem::take(piece))),
            }
        }
    }
    let mut lines = Vec::new();
    add_columns(joined, MOST_CUTS, &mut lines);
    lines
}

/// Whether `next` goes on from the piece to its left, or that is its bullet, its `Q:` or a row of dots.
fn belongs_with(left: &Line, next: &Line) -> bool {
    let (gap, label) = ((next.left - left.right) / next.size, left.text.trim_end());
    let is_label = label.chars().nth(3).is_none() && !label.ends_with(char::is_alphanumeric)
        || label.ends_with("....");
    left.is_level_with(next) && (-1.0..if is_label { 4.0 } else { GUTTER }).contains(&gap)
}

/// `pieces` are in order from the top.
fn add_columns(mut pieces: Vec<Piece>, cuts: usize, lines: &mut Vec<Line>) {
    let Some((gutter, rows)) = gutter(&pieces).filter(|_| cuts > 0) else {
        return add_blocks(pieces, lines);
    };
    let below = pieces.split_off(rows.end);
    let (left, right) = pieces.drain(rows).partition(|own| own.1.left < gutter);
    for part in [pieces, left, right, below] {
        add_columns(part, cuts - 1, lines);
    }
}

/// Where the right one of two columns starts, and the pieces that lie in the two.
fn gutter(pieces: &[Piece]) -> Option<(f32, Range<usize>)> {
    let mut starts = Vec::from_iter(pieces.iter().map(|own| own.1.left));
    starts.sort_by(f32::total_cmp);
    let mut starts = Vec::from_iter(starts.chunk_by(|one, next| next - one < 1.0).skip(1));
    starts.sort_by_key(|own| std::cmp::Reverse(own.len()));
    let mut found = Vec::new();
    for gutter in starts.iter().take(MOST_CUTS).map(|own| own[0]) {
        let crosses = |own: &Piece| own.1.left < gutter && own.1.right > gutter;
        let mut start = 0;
        for run in pieces.split(crosses) {
            let length = columns_length(run, gutter, pieces.get(start + run.len()));
            found.extend(length.map(|own| (gutter, start..start + own)));
            start += run.len() + 1;
        }
    }
    found.into_iter().rev().max_by_key(|own| own.1.len())
}

/// How much of a `run` with nothing across the `gutter` is two columns, if it is no table.
fn columns_length(run: &[Piece], gutter: f32, after: Option<&Piece>) -> Option<usize> {
    let last = run.iter().rposition(|own| own.1.left >= gutter)?;
    // What lies below the right column may be the heading of the text that comes `after` both.
    let top = |end: usize| run.get(end).or(after).map_or(f32::MAX, |own| own.1.y);
    let gap = |&end: &usize| top(end) - top(end - 1);
    let length = (last + 1..=run.len()).max_by(|one, other| gap(one).total_cmp(&gap(other)))?;
    let (left, right): (Vec<_>, Vec<_>) = run[..length].iter().partition(|own| own.1.left < gutter);
    are_columns(&left, &right).then_some(length)
}

fn are_columns(left: &[&Piece], right: &[&Piece]) -> bool {
    let count =
        |side: &[&Piece], is: &dyn Fn(&Line) -> bool| side.iter().filter(|own| is(&own.1)).count();
    let [(_, first), .., (_, last)] = right else {
        return false;
    };
    let beside = count(left, &|own| {
        (first.y - own.size..last.y + own.size).contains(&own.y)
    });
    let [asked, also_asked] = [left, right].map(|side| count(side, &Line::asks));
    let statements = count(left, &Line::ends_sentence) - asked;
    // Questions on the left alone have their answers beside them.
    if beside < 2 || 2 * statements.max(also_asked) < asked {
        return false;
    }
    let is_prose = |side: &[&Piece]| {
        let lengths = side
            .iter()
            .map(|(_, own)| (own.right - own.left) / own.size);
        lengths.sum::<f32>() >= PROSE * side.len() as f32
    };
    // In a table, a row's cells start level with each other and are drawn in turn.
    let [tops, other_tops] = [left, right].map(|side| {
        let is_apart = |own: &&[&Piece]| own[1].1.y - own[0].1.y > 1.5 * own[0].1.size;
        Vec::from_iter(side.windows(2).filter(is_apart).map(|own| own[1]).take(100))
    });
    let level = count(&tops, &|own| {
        count(&other_tops, &|other| own.is_level_with(other)) > 0
    });
    let is_in_turn = right.iter().map(|own| own.0).min() < left.iter().map(|own| own.0).max();
    let is_table = is_in_turn && level > 0 && 4 * level >= 3 * tops.len();
    asked.min(also_asked) > 0 || is_prose(left) && is_prose(right) && !is_table
}

/// Lines that were drawn one below the other stay together, as those of a table's cell must.
fn add_blocks(mut pieces: Vec<Piece>, lines: &mut Vec<Line>) {
    pieces.sort_by_key(|own| own.0);
    let is_below = |(_, one): &Piece, (_, next): &Piece| {
        let overlaps = next.left < one.right && one.left < next.right;
        overlaps && (0.5..1.6).contains(&((next.y - one.y) / one.size)) && !one.ends_sentence()
    };
    let mut blocks = Vec::from_iter(pieces.chunk_by(is_below));
    blocks.sort_by(|one, other| one[0].1.y.total_cmp(&other[0].1.y));
    let start = lines.len();
    let height = |block: &&[Piece]| {
        let (first, last) = (&block[0].1, &block[block.len() - 1].1);
        (first.y - 0.5 * first.size, last.y + 0.1 * last.size)
    };
    let width = |block: &&[Piece]| {
        let wider = |all: (f32, f32), (_, own): &Piece| (all.0.min(own.left), all.1.max(own.right));
        block.iter().fold((f32::MAX, f32::MIN), wider)
    };
    for band in runs(&mut blocks, height) {
        band.sort_by(|one, other| width(one).0.total_cmp(&width(other).0));
        for cell in runs(band, width) {
            cell.sort_by_key(|own| (own[0].1.y as i32, own[0].1.left as i32));
        }
    }
    // Cells of one line make one line, and a label goes with its text. A question stands alone.
    let mut was_short = false;
    for block in blocks {
        let (first, is_short) = (&block[0].1, block.len() == 1 && !block[0].1.asks());
        let is_label = |last: &Line| last.text.trim_end().ends_with(':') || last.text.len() < 5;
        let beside = lines[start..].last_mut().filter(|last| {
            last.is_level_with(first)
                && last.left < first.left
                && was_short
                && (is_short || is_label(last))
        });
        let joined = beside
            .map(|last| last.append(first, true))
            .into_iter()
            .count();
        lines.extend(block[joined..].iter().map(|own| own.1.clone()));
        was_short = is_short;
    }
}

/// Cuts `items`, which are in the order of their starts, wherever none spans the gap.
fn runs<T>(mut items: &mut [T], extent: impl Fn(&T) -> (f32, f32)) -> Vec<&mut [T]> {
    let mut runs = Vec::new();
    while let Some(first) = items.first() {
        let mut reach = extent(first).1;
        let joins = |own: &&T| {
            let (start, end) = extent(own);
            let joins = start < reach;
            reach = reach.max(end);
            joins
        };
        let count = 1 + items[1..].iter().take_while(joins).count();
        let (run, rest) = items.split_at_mut(count);
        runs.push(run);
        items = rest;
    }
    runs
}
