//! Finds running headers, footers and page numbers: text that recurs at one height, near the paper's
//! edge and apart from the page's other text.

use std::collections::{BTreeSet, HashMap};

use super::line::{Line, Page, body_size};
use crate::message::{counted, quoted};

/// How far from the paper's edge they may lie, as a share of its height.
const MARGIN: f32 = 0.18;

/// Within this share, text lies outside the margins that word processors leave.
const OUTER_MARGIN: f32 = 0.075;

/// How many groups of lines at a page's top, and at its foot, may be one.
const GROUPS: usize = 3;

/// Heights this close are the same, in points.
const SAME_HEIGHT: f32 = 2.0;

/// Rows this many times the size of the body's type apart are not in one paragraph.
const APART: f32 = 1.7;

/// A line by its page and its position there, and how far it lies from the edge.
type Outer<'a> = ((usize, usize), &'a Line, f32);

/// What a line has in common with the same one on other pages.
fn without_numbers(line: &Line) -> String {
    let is_roman = |word: &str| word.chars().all(|c| "ivxl".contains(c));
    let words = line.text.split(|c: char| !c.is_alphabetic());
    words.filter(|word| !is_roman(word)).collect()
}

/// The groups of lines near one `edge` of a page that a gap sets apart from the rest, outermost first.
fn outer(number: usize, page: &Page, edge: f32, body: f32) -> Vec<Vec<Outer<'_>>> {
    let height = page.edges[1] - page.edges[0];
    let lines = page.lines.iter().enumerate();
    let mut lines = Vec::from_iter(
        lines.map(|(position, own)| ((number, position), own, (own.y - edge).abs() / height)),
    );
    lines.sort_by(|one, other| one.2.total_cmp(&other.2));
    let is_near = |one: &Outer<'_>, next: &Outer<'_>| {
        let gap = (next.1.y - one.1.y).abs();
        gap < SAME_HEIGHT || gap < APART * body && (next.1.size / one.1.size - 1.0).abs() < 0.05
    };
    let groups = lines.chunk_by(is_near).take(GROUPS);
    groups
        .take_while(|own| own.iter().all(|own| own.2 < MARGIN))
        .map(Vec::from)
        .collect()
}

/// Gives a note of what it took out.
pub(super) fn drop_running_lines(pages: &mut [Page]) -> Option<String> {
    let body = body_size(pages);
    let sides = pages
        .iter()
        .enumerate()
        .flat_map(|(number, page)| page.edges.map(|edge| outer(number, page, edge, body)));
    let sides = Vec::from_iter(sides);
    let mut edges = Vec::from_iter(sides.iter().flatten().flatten().copied());
    edges.sort_by(|one, other| one.1.y.total_cmp(&other.1.y));

    // A large line is a heading such as "Step 3", unless its number recurs too.
    let is_large = |line: &Line| line.size > 1.15 * body;
    let key = |line: &Line| {
        if is_large(line) {
            line.text.clone()
        } else {
            without_numbers(line)
        }
    };
    let mut running = BTreeSet::new();
    for band in edges.chunk_by(|one, next| next.1.y - one.1.y < SAME_HEIGHT / 2.0) {
        let mut uses = HashMap::<_, BTreeSet<_>>::new();
        for &((page, _), line, _) in band {
            uses.entry(key(line)).or_default().insert(page);
        }
        let recurs = |line: &Line| uses[&key(line)].len() > 1;
        let recurring = band.iter().filter(|own| recurs(own.1)).count();
        // A chapter of one page has a header of its own, at the height of the others.
        let is_band = 3 * recurring >= 2 * band.len() && recurring >= (pages.len() / 4).clamp(2, 8);
        for &(place, line, depth) in band {
            // Further in, two pages may well start or end with the same words.
            let is_marginal = depth < OUTER_MARGIN && !(line.goes_on() && line.text.contains(' '))
                || line.size < 0.95 * body
                || key(line).len() <= "Page of".len() && !line.text.contains(':')
                || !line.ends_sentence()
                    && (is_large(line) || recurring > 2)
                    && recurring + 1 >= pages.len();
            let is_number = line.text.trim_matches(['-', '–', ' ']) == (place.0 + 1).to_string();
            if is_number
                || is_band && is_marginal && (recurs(line) || !is_large(line) && !line.asks())
            {
                running.insert(place);
            }
        }
    }
    // One line of a paragraph may recur too, and no header lies further in than other text.
    let is_running = |group: &&Vec<Outer<'_>>| group.iter().all(|own| running.contains(&own.0));
    let groups = sides
        .iter()
        .flat_map(|side| side.iter().take_while(is_running));
    let running = BTreeSet::from_iter(groups.flatten().map(|own| own.0));
    let example = running
        .first()
        .map(|&(page, position)| quoted(pages[page].lines[position].text.trim()))?;
    for (number, page) in pages.iter_mut().enumerate() {
        let lines = std::mem::take(&mut page.lines).into_iter().enumerate();
        page.lines.extend(
            lines
                .filter(|own| !running.contains(&(number, own.0)))
                .map(|own| own.1),
        );
    }
    let lines = counted(running.len(), "line");
    Some(format!(
        "left out {lines} of running headers and page numbers, such as {example}"
    ))
}
