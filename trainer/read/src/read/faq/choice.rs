//! Decides which of a document's headings and lines its questions are among.

use std::collections::HashMap;

use super::lines::{self, Candidate, Style};
use super::marks::{after_number, after_question_mark, without_answer_mark};
use crate::read::document::{Document, Section};
use crate::read::{InputFormat, tidy};

/// The headings, and the lines of each style that the document asks its questions in. Each body runs
/// to the next of them.
pub(super) fn candidates(document: &Document) -> Vec<Candidate> {
    let mut chosen = headings(document);
    let lines = lines::candidates(document);
    let asking = |style| {
        lines
            .iter()
            .filter(|own| own.style == style && own.asks)
            .count()
    };
    let (headings, mut asked) = (chosen.len(), chosen.iter().filter(|own| own.asks).count());
    let mut styles = Vec::new();
    for style in [
        Style::Marked,
        Style::Bold,
        Style::Cell,
        Style::Plain,
        Style::Inline,
    ] {
        // A few such lines among many questions of another style lie inside their answers.
        let count = asking(style);
        let is_used = match style {
            Style::Marked | Style::Bold => 2 * count > asked,
            Style::Inline => count > 2 * asked.max(1) && count > headings,
            _ => count > asked && 2 * count > headings,
        };
        if is_used {
            styles.push(style);
            asked += count;
        }
    }
    if asked == 0 {
        // As with headings, none may have a question mark.
        styles.extend(
            [Style::Marked]
                .into_iter()
                .chain((headings < 2).then_some(Style::Bold)),
        );
    }
    // A bold line that does not ask must start as those that do: it may be a point in an answer.
    let start = |own: &Candidate| match document.text.as_bytes()[own.section.start..] {
        [b'-' | b'*' | b'+', b' ', ..] => 0,
        [b'0'..=b'9', ..] | [b'*' | b'_', b'*' | b'_', b'0'..=b'9', ..] => 1,
        _ => 2,
    };
    let mut starts = [0; 3];
    let bold = lines
        .iter()
        .filter(|own| own.style == Style::Bold && own.asks);
    bold.for_each(|own| starts[start(own)] += 1);
    let is_alike = |own: &Candidate| {
        own.asks || own.style != Style::Bold || 2 * starts[start(own)] >= starts.iter().sum()
    };
    let is_used = |own: &Candidate| styles.contains(&own.style) && is_alike(own);
    let (used, others): (Vec<_>, Vec<_>) = lines.into_iter().partition(is_used);
    chosen.extend(used);
    chosen.sort_by_key(|own| own.section.start);
    // Such a file is formatted by hand, a question at a time.
    if styles.contains(&Style::Bold)
        || matches!(document.format, InputFormat::Word | InputFormat::Pdf)
    {
        let missed = others
            .into_iter()
            .filter_map(|own| missed(document, &chosen, own));
        chosen.extend(Vec::from_iter(missed));
        chosen.sort_by_key(|own| own.section.start);
    }

    let numbered = chosen.iter().filter(|own| own.asks || asked == 0);
    let numbered = Vec::from_iter(numbered.map(|own| after_number(&own.section.title).is_some()));
    let is_numbered = 2 * numbered.iter().filter(|&&own| own).count() > numbered.len();
    let mut end = document.text.len();
    for Candidate { section, .. } in chosen.iter_mut().rev() {
        section.body.end = std::mem::replace(&mut end, section.start).max(section.body.start);
        if let Some(title) = after_number(&section.title).filter(|_| is_numbered) {
            section.title = title.into();
        }
        // A sign to unfold the answer may follow the question.
        if let Some(title) = section.title.strip_suffix(['+', '−', '▼', '▾', '›', '⌄'])
            && tidy::ends_asking(title)
        {
            section.title = title.trim_end().into();
        }
    }
    chosen
}

/// `line` as one of the `chosen`, if it is a question that its author forgot to set apart: a line of
/// its own that asks, between the end of an answer and more text.
fn missed(document: &Document, chosen: &[Candidate], mut line: Candidate) -> Option<Candidate> {
    let Section {
        start, body, title, ..
    } = &line.section;
    let (before, after) = chosen.split_at(chosen.partition_point(|own| own.section.start < *start));
    let (before, end) = (
        before.last()?,
        after
            .first()
            .map_or(document.text.len(), |own| own.section.start),
    );
    let above = document.text.get(before.section.body.start..*start)?.trim();
    let below = document.text.get(body.start..end)?.trim();
    let is_listed = document.text[*start..].starts_with(['-', '•'])
        && !document.text[before.section.start..].starts_with(['-', '•'])
        || after_number(title).is_some() && after_number(&before.section.title).is_none();
    let is_question = line.asks
        && !matches!(line.style, Style::Cell | Style::Inline)
        && !after_number(title).unwrap_or(title).contains(". ")
        && !is_listed
        && (!above.is_empty() || !before.asks)
        && !above.ends_with([':', '：'])
        && below
            .lines()
            .next()
            .is_some_and(|own| !tidy::ends_asking(own));
    if before.asks {
        line.section.level = before.section.level;
    }
    is_question.then_some(line)
}

fn headings(document: &Document) -> Vec<Candidate> {
    let mut headings = Vec::<Candidate>::new();
    for section in &document.headings {
        let follows_mark = headings.last().is_some_and(|last| last.is_marked);
        if follows_mark && without_answer_mark(&section.title, false).is_some() {
            continue;
        }
        let unmarked = after_question_mark(&section.title).filter(|own| !own.is_empty());
        let mut section = section.clone();
        let is_marked = unmarked.map(|own| section.title = own.into()).is_some();
        headings.push(Candidate {
            asks: is_marked || section.title.contains(tidy::QUESTION_MARKS),
            section,
            style: Style::Heading,
            is_marked,
        });
    }
    // "Need help?" above all the other headings names the document.
    if let [first, later @ ..] = &mut headings[..] {
        let level = first.section.level;
        let below = later
            .iter()
            .take_while(|own| own.section.level > level)
            .count();
        let asks = |own: &[Candidate]| own.iter().any(|own| own.asks);
        if (below > 1 || below == 1 && level == 1) && !asks(later) && !first.is_marked {
            first.asks = false;
        }
    }
    headings
}

/// The levels at which a heading is a question even if it does not ask, as "My card was declined".
/// With none, nothing asks.
pub(super) fn asking_levels(document: &Document, candidates: &[Candidate]) -> Vec<usize> {
    let mut counts = HashMap::<_, [usize; 2]>::new();
    for own in candidates {
        counts.entry(own.section.level).or_default()[usize::from(own.asks)] += 1;
    }
    let most = counts.values().map(|own| own[1]).max().unwrap_or(0);
    // A web page or a PDF has other headings, of which one or two may ask.
    let has_true_headings = matches!(document.format, InputFormat::Markdown | InputFormat::Word);
    let is_asking = |&[telling, asking]: &[usize; 2]| {
        asking > 0 && (has_true_headings || asking == most || asking > telling)
    };
    counts
        .into_iter()
        .filter(|own| is_asking(&own.1))
        .map(|own| own.0)
        .collect()
}
