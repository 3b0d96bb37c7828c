//! Finds the questions that are no headings: `Q:` lines, bold lines, a table's cells and lines that ask.

use std::ops::Range;

use super::keywords::after_label;
use super::marks::{after_question_mark, without_answer_mark};
use crate::read::document::{Block, Document, Kind, LINE_LEVEL, Section};
use crate::read::names::{A_QUESTION, is_in};
use crate::read::{InputFormat, tidy};
use crate::words::count_words;

/// A longer line that nothing sets apart is a paragraph, even if it ends by asking.
const LONGEST_QUESTION: usize = 250;

/// A bold line of fewer words that does not ask is a title, such as "Windows" or "Paying".
const FEWEST_WORDS: usize = 3;

/// What sets a question apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Heading,
    Marked,
    Bold,
    Cell,
    Plain,
    /// Its answer follows on the same line.
    Inline,
}

/// A heading or a line that may be a question.
pub(super) struct Candidate {
    pub section: Section,
    pub style: Style,
    /// It has a question mark, or both `Q:` and `A:`.
    pub asks: bool,
    /// It has a `Q:`.
    pub is_marked: bool,
}

/// Every such line, in order.
pub(super) fn candidates(document: &Document) -> Vec<Candidate> {
    let mut found = Vec::<Candidate>::new();
    for (position, block) in document.blocks.iter().enumerate() {
        match block.kind {
            Kind::Heading | Kind::Code => continue,
            Kind::Row => {
                found.extend(cell(document, block));
                continue;
            }
            Kind::Paragraph | Kind::List => {}
        }
        let lines = document.lines_in(block.span.clone());
        let lines = Vec::from_iter(lines.map(|(start, line)| start..start + line.len()));
        let asks = |line: &Range<usize>| tidy::ends_asking(&document.text[line.clone()]);
        let is_list = lines.len() > 2 && lines.iter().all(asks);
        for (number, line) in lines.iter().enumerate() {
            if found
                .last()
                .is_some_and(|last| last.section.body.start > line.start)
            {
                continue;
            }
            // With no blank lines, any line may start a question.
            let is_first = number == 0 || document.blocks.len() == 1 || is_list;
            let is_closing =
                number > 0 && number + 1 == lines.len() && document.format == InputFormat::Pdf;
            let next = document.blocks.get(position + 1);
            let own = marked(document, &lines[number..], next)
                .or_else(|| bold(document, line.clone()).filter(|own| own.asks || !is_closing))
                .or_else(|| plain(document, line.clone()).filter(|_| is_first))
                .or_else(|| inline(document, line.clone(), Style::Inline).filter(|_| is_first));
            found.extend(own);
        }
    }
    found
}

/// `span` runs from the line's start to the answer's.
fn candidate(document: &Document, span: Range<usize>, title: &str, style: Style) -> Candidate {
    let title = title.trim_start_matches(['-', '*', '+', '•', '●', '▪', '>', ' ']);
    Candidate {
        section: Section {
            level: LINE_LEVEL,
            line: document.lines.at(span.start),
            title: title.into(),
            anchor: None,
            start: span.start,
            body: span.end..span.end,
        },
        style,
        asks: title.contains(tidy::QUESTION_MARKS),
        is_marked: style == Style::Marked,
    }
}

/// A question whose mark starts the first of `lines`. It may run on to the `A:`.
fn marked(document: &Document, lines: &[Range<usize>], next: Option<&Block>) -> Option<Candidate> {
    let text = |span: &Range<usize>| &document.text[span.clone()];
    let (line, rest) = (&lines[0], after_question_mark(text(&lines[0]))?);
    let is_answer = |span: &Range<usize>| without_answer_mark(text(span), false).is_some();
    let is_question = |span: &&Range<usize>| after_question_mark(text(span)).is_some();
    let below = Vec::from_iter(lines[1..].iter().take_while(|own| !is_question(own)));
    let spaces = rest.match_indices([' ', '\t']).take(LONGEST_QUESTION);
    let mut on_its_line = spaces.map(|(at, _)| (&rest[..at], line.end - rest.len() + at));
    // "R:" may be part of a question that has not ended.
    let on_its_line = on_its_line.find(|&(before, start)| {
        let is_plain = ["A:", "Answer:", "**A"]
            .iter()
            .any(|own| document.text[start + 1..].starts_with(own));
        (is_plain || tidy::ends_asking(before)) && is_answer(&(start..line.end))
    });
    let is_last = below.len() == lines.len() - 1;
    let answer = on_its_line
        .map(|own| own.1)
        .or_else(|| {
            Some(
                below
                    .iter()
                    .find(|own| is_answer(own) || after_label(text(own)).is_some())?
                    .start,
            )
        })
        .or_else(|| {
            Some(
                next.filter(|own| is_last && is_answer(&own.span))?
                    .span
                    .start,
            )
        });
    // "**Q: When?** At nine."
    let bold = document.bold_start(line.clone()).map(|own| own.end);
    let bold = bold.filter(|&end| tidy::ends_asking(&document.text[line.start..end]));
    // "Q:" may stand on a line of its own.
    let is_alone = !rest.contains(char::is_alphanumeric);
    let last = below
        .first()
        .filter(|_| is_alone)
        .map_or(line.end, |own| own.end);
    let end = answer.or(bold).unwrap_or(last);
    let words = document.words(line.start..end);
    let title = after_question_mark(&words).filter(|own| !own.is_empty())?;
    let mut own = candidate(document, line.start..end, title, Style::Marked);
    own.asks |= answer.is_some();
    Some(own)
}

fn bold(document: &Document, line: Range<usize>) -> Option<Candidate> {
    let run = document.bold_start(line.clone())?;
    // The question mark is often left outside.
    let after = document.text[run.end..].trim_start_matches(tidy::QUESTION_MARKS);
    let end = document.text.len() - after.len();
    let title = document.words(line.start..end);
    let is_whole = document.is_bold(line.clone());
    let is_question = tidy::ends_asking(&title) || is_whole && title.contains(tidy::QUESTION_MARKS);
    let next = document.blocks_in(line.end..document.text.len()).first();
    // With more bold text below it, the line must hold its own answer.
    let is_above_bold = next.is_none_or(|own| {
        own.span.start > line.end && document.bold_start(own.span.clone()).is_some()
    });
    if (is_above_bold || !is_whole)
        && !tidy::ends_asking(&title)
        && title.contains(tidy::QUESTION_MARKS)
    {
        return inline(document, line, Style::Bold);
    }
    // One with no text of its own below it is a title, or the last line of an answer.
    let is_last = next.is_none_or(|own| {
        let below = document.text[own.span.start.max(line.end)..own.span.end].trim_start();
        own.kind == Kind::Heading || below.lines().next().is_some_and(tidy::ends_asking)
    });
    let is_statement = is_whole
        && count_words(&title) >= FEWEST_WORDS
        && !tidy::is_sentence(title.trim_end_matches(')'))
        && after_label(&title).is_none()
        && !title.contains("://")
        && !is_last;
    let end = if is_whole { end.max(line.end) } else { end };
    let end = end
        + after
            .starts_with([':', '.'])
            .then_some(1)
            .filter(|_| !is_whole)
            .unwrap_or(0);
    ((is_question || is_statement) && without_answer_mark(&title, false).is_none())
        .then(|| candidate(document, line.start..end, &title, Style::Bold))
}

fn plain(document: &Document, line: Range<usize>) -> Option<Candidate> {
    let text = &document.text[line.clone()];
    // What follows the mark is a sign to unfold the answer.
    let (end, mark) = text.rmatch_indices(tidy::QUESTION_MARKS).next()?;
    let is_question = tidy::ends_asking(text) && text.chars().nth(LONGEST_QUESTION).is_none();
    let title = is_question.then(|| document.words(line.start..line.start + end + mark.len()))?;
    (without_answer_mark(&title, false).is_none())
        .then(|| candidate(document, line, &title, Style::Plain))
}

/// The question, or the run of them, that a `line` starts with, if more words follow.
fn inline(document: &Document, line: Range<usize>, style: Style) -> Option<Candidate> {
    let text = &document.text[line.clone()];
    let start = text.find(char::is_alphabetic)?;
    let stops = text.match_indices(". ").map(|own| own.0);
    // A stop after a single letter belongs to the likes of "e.g.".
    let mut stops = stops.filter(|&at| {
        at > start + 2 && !text[..at].chars().rev().take(2).any(|c| ". ".contains(c))
    });
    let first = &text[..stops.next().unwrap_or(text.len())];
    let (at, mark) = first
        .rmatch_indices(tidy::QUESTION_MARKS)
        .find(|own| text[own.0 + own.1.len()..].starts_with(char::is_whitespace))?;
    let span = line.start..line.start + at + mark.len();
    let title = document.words(span.clone());
    let is_pair = count_words(&text[at..]) > 1 && title.chars().nth(LONGEST_QUESTION).is_none();
    (is_pair && without_answer_mark(&title, false).is_none())
        .then(|| candidate(document, span, &title, style))
}

/// A row's first cell that is more than a number, if another follows it.
fn cell(document: &Document, row: &Block) -> Option<Candidate> {
    let mut start = row.span.start;
    for cell in document.text[row.span.clone()].split_inclusive('|') {
        let end = start + cell.len();
        if cell.contains(char::is_alphabetic) {
            let words = document.words(start..start + cell.strip_suffix('|')?.len());
            let key = tidy::column_key(&words);
            let is_header = is_in(A_QUESTION, key.trim_end_matches('s'));
            let title = after_question_mark(&words).unwrap_or(&words);
            let is_pair = !is_header && !title.is_empty() && end < row.span.end;
            return is_pair.then(|| candidate(document, row.span.start..end, title, Style::Cell));
        }
        start = end;
    }
    None
}
