//! Finds running headers, footers and page numbers: text that recurs at one height, at a page's edge.

use std::collections::{BTreeMap, HashMap};

use super::layout::body_size;
use super::{Line, Page};
use crate::message::{counted, quoted};

/// How far from the highest or the lowest text they may lie, as a share of the height between those.
const MARGIN: f32 = 0.15;

/// How many rows of a page's top, and of its foot, may be one.
const ROWS: usize = 3;

/// Heights this close are the same, in points.
const SAME_HEIGHT: f32 = 2.0;

/// What a line has in common with the same one on other pages.
fn without_numbers(line: &Line) -> String {
    let is_roman = |word: &str| word.chars().all(|c| "ivxl".contains(c));
    let words = line.text.split(|c: char| !c.is_alphabetic());
    words.filter(|word| !is_roman(word)).collect()
}

/// Gives a note of what it took out.
pub(super) fn drop_running_lines(pages: &mut [Page]) -> Option<String> {
    let heights = || pages.iter().flat_map(|page| &page.lines).map(|own| own.y);
    let (top, foot) = (heights().reduce(f32::min)?, heights().reduce(f32::max)?);
    let (margin, body) = (MARGIN * (foot - top), body_size(pages));
    let mut edges = Vec::new();
    for (number, page) in pages.iter().enumerate() {
        let mut rows = Vec::from_iter(page.lines.iter().map(|own| own.y));
        rows.sort_by(f32::total_cmp);
        rows.dedup_by(|next, row| *next - *row < SAME_HEIGHT);
        let high = rows
            .get(ROWS)
            .map_or(f32::MAX, |own| own - SAME_HEIGHT)
            .min(top + margin);
        let low = rows
            .iter()
            .nth_back(ROWS)
            .map_or(f32::MIN, |own| own + SAME_HEIGHT)
            .max(foot - margin);
        let lines = page.lines.iter().enumerate();
        let outer = lines.filter(|(_, own)| own.y <= high || own.y >= low);
        edges.extend(outer.map(|(position, line)| (number, position, line)));
    }
    edges.sort_by(|one, other| one.2.y.total_cmp(&other.2.y));

    let mut running = BTreeMap::<_, Vec<_>>::new();
    let mut example = None;
    for band in edges.chunk_by(|one, next| next.2.y - one.2.y < SAME_HEIGHT / 2.0) {
        // A large line is a heading such as "Step 3", unless its number recurs too.
        let key = |line: &Line| match line.size > 1.15 * body {
            true => line.text.clone(),
            false => without_numbers(line),
        };
        let mut uses = HashMap::<_, usize>::new();
        band.iter()
            .for_each(|own| *uses.entry(key(own.2)).or_default() += 1);
        let recurring = band.iter().filter(|own| uses[&key(own.2)] > 1).count();
        // A chapter of one page has a header of its own, at the height of the others.
        if 3 * recurring >= 2 * band.len() && recurring >= (pages.len() / 4).clamp(2, 8) {
            let small = band
                .iter()
                .filter(|own| own.2.size <= 1.15 * body || uses[&key(own.2)] > 1);
            for &(number, position, line) in small {
                running.entry(number).or_default().push(position);
                example.get_or_insert_with(|| quoted(line.text.trim()));
            }
        }
    }
    let count = running.values().map(Vec::len).sum();
    for (number, mut positions) in running {
        positions.sort_unstable();
        let mut position = 0..;
        let is_kept = |_: &Line| {
            position
                .next()
                .is_some_and(|own| positions.binary_search(&own).is_err())
        };
        pages[number].lines.retain(is_kept);
    }
    let lines = counted(count, "line");
    Some(format!(
        "left out {lines} of running headers and page numbers, such as {}",
        example?
    ))
}
