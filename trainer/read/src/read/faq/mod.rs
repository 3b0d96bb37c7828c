//! An FAQ in any kind of document: questions are set apart, and the text below each is its answer.

mod choice;
mod keywords;
mod lines;
mod marks;

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Result, bail, ensure};

use super::collector::{Collector, Found};
use super::document::{Document, Kind, Pair, is_contents, without_dividers};
use super::{InputFormat, Source, tidy};
use crate::message::quoted;
use crate::words::{count_words, phrasing};
use lines::{Candidate, Style};

/// How many more questions than it declares a page may show, as "Still need help?".
const UNDECLARED: usize = 2;

/// The most words of a line that may be the title of the next group of questions.
const LONGEST_GROUP_TITLE: usize = 5;

/// The same, if it is bold or in capitals.
const LONGEST_MARKED_TITLE: usize = 10;

/// Whether plain `text` looks like an FAQ, and not like a table.
pub(super) fn has_questions(text: &str) -> bool {
    let mut asking = text
        .lines()
        .filter(|own| tidy::ends_asking(own) && !own.contains('\t'));
    text.lines()
        .any(|own| marks::after_question_mark(own).is_some())
        || asking.nth(1).is_some()
}

/// Gives the words for what it took the file for.
pub(super) fn read(
    source: &Source,
    document: &Document,
    out: &mut Collector<'_>,
) -> Result<String> {
    let (name, candidates) = (source.name(), choice::candidates(document));
    let (shown, left_out) = pairs(source, document, &candidates)?;
    let is_declared =
        !document.declared.is_empty() && document.declared.len() + UNDECLARED >= shown.len();
    let pairs = if is_declared {
        &document.declared
    } else {
        &shown
    };
    ensure!(
        !pairs.is_empty(),
        "{name} has no question with an answer below it. Make each question a heading or a bold \
         line, or start it with \"Q:\". For a manual, use --passages"
    );
    // A keyword of several answers tells none of them from the others.
    let mut uses = HashMap::<_, usize>::new();
    for text in pairs
        .iter()
        .flat_map(|own| own.keywords.iter().chain([&own.question]))
    {
        *uses.entry(phrasing(text)).or_default() += 1;
    }
    for pair in pairs {
        let place = source.place(pair.line);
        if let Some(anchor) = &pair.anchor {
            out.describe(place.clone(), anchor, &pair.answer)?;
        }
        let label = pair.anchor.as_ref().unwrap_or(&pair.answer);
        out.add(Found::new(place.clone(), &pair.question, label))?;
        for keyword in pair.keywords.iter().filter(|own| uses[&phrasing(own)] == 1) {
            // Like a visitor's words, it is learnt from and never shown.
            *out.visitors.entry(keyword.clone()).or_default() += 1;
            out.add(Found::new(place.clone(), keyword, label))?;
        }
    }
    let texts = pairs.iter().map(|own| {
        (
            source.place(own.line),
            [own.question.clone(), own.answer.clone()],
        )
    });
    out.data.documents.push(texts.collect());
    if is_declared {
        return Ok("a web page that declares schema.org's FAQPage".into());
    }
    out.left_out(source, "text that answers no question", &left_out);
    if !document.is_markdown() && candidates.iter().all(|own| !own.asks) {
        out.note(format!("{name}: nothing in it asks, so its headings are the questions. For a manual, use --passages"));
    }
    Ok(format!("an FAQ in {}", document.medium()))
}

/// The pairs, and the lines of the text that is in none.
fn pairs(
    source: &Source,
    document: &Document,
    candidates: &[Candidate],
) -> Result<(Vec<Pair>, Vec<usize>)> {
    let text = |span: Range<usize>| without_dividers(&document.text[span]);
    let asking_levels = choice::asking_levels(document, candidates);
    let last_uses: HashMap<_, _> = (candidates.iter())
        .map(|own| (tidy::column_key(&own.section.title), own.section.start))
        .collect();
    let preamble = text(0..candidates.first().map_or(0, |own| own.section.start));
    let (mut pairs, mut left_out) = (
        Vec::new(),
        Vec::from_iter((!preamble.is_empty()).then_some(1)),
    );
    let (mut rest, mut in_contents, mut unanswered) = (candidates, false, 0);
    while let [own @ Candidate { section, .. }, later @ ..] = rest {
        rest = later;
        let deeper = later
            .iter()
            .take_while(|next| next.section.level > section.level);
        let below = &later[..deeper.count()];
        let own_text = text(section.body.clone());
        // A list of the questions may stand above them, and the last has whatever follows the list.
        let recurs = last_uses[&tidy::column_key(&section.title)] > section.start;
        in_contents = recurs && (in_contents || own_text.is_empty() && below.is_empty());
        let is_question = if below.iter().any(|own| own.asks) {
            own.asks && !own_text.is_empty() && !is_contents(own_text)
        } else if asking_levels.is_empty() {
            below.is_empty()
        } else {
            own.asks || asking_levels.contains(&section.level)
        };
        if !is_question || in_contents || !own.asks && is_contents(own_text) {
            left_out.extend((!own_text.is_empty()).then_some(section.line));
            continue;
        }
        // Headings inside an answer are part of it, up to one that is a question itself.
        let inside = &below[..below.iter().take_while(|next| !next.asks).count()];
        let whole = section.body.start..inside.last().unwrap_or(own).section.body.end;
        let mut end = end_of_container(document, whole.clone());
        let inside = inside.iter().take_while(|own| own.section.start < end);
        rest = &later[inside.count()..];
        if !rest.is_empty() {
            end = group_title(document, whole.start..end, own.style).unwrap_or(end);
            // A section's title may stand above that of its first part.
            let outer = group_title(document, whole.start..end, Style::Heading);
            end = outer.filter(|_| end < whole.end).unwrap_or(end);
        }
        let unused = &document.text[end..rest
            .first()
            .map_or(whole.end, |own| own.section.start)
            .max(end)];
        if !without_dividers(unused).is_empty() {
            left_out.push(
                document
                    .lines
                    .at(end + unused.len() - unused.trim_start().len()),
            );
        }
        let (rest, keywords) = keywords::split(document, whole.start..end);
        let answer = answer(without_dividers(&rest), own);
        if answer.is_empty() {
            let can_be_mended =
                matches!(document.format, InputFormat::Markdown | InputFormat::Text);
            if own.asks && can_be_mended && matches!(own.style, Style::Heading | Style::Marked) {
                let place = source.place(section.line);
                bail!("{place}: {} has no answer below it", quoted(&section.title));
            }
            unanswered += usize::from(own.style == Style::Plain && can_be_mended);
            left_out.push(section.line);
            continue;
        }
        pairs.push(Pair {
            line: section.line,
            question: section.title.clone(),
            answer,
            anchor: section.anchor.clone(),
            keywords,
        });
    }
    // In a list of questions alone, only the titles of their groups would pass for answers.
    if unanswered > pairs.len() {
        pairs.clear();
    }
    left_out.dedup();
    Ok((pairs, left_out))
}

fn answer(mut text: &str, question: &Candidate) -> String {
    if question.style == Style::Cell {
        text = text.trim_end_matches(['|', ' ']);
    }
    // The question may be underlined.
    if let Some((first, rest)) = text
        .split_once('\n')
        .filter(|_| question.style != Style::Heading)
    {
        text = if without_dividers(first).is_empty() {
            tidy::trimmed(rest)
        } else {
            text
        };
    }
    marks::without_answer_mark(text, question.is_marked).unwrap_or(text.into())
}

/// Where an answer within `span` ends: with whatever holds both its start and its question.
fn end_of_container(document: &Document, span: Range<usize>) -> usize {
    let [first, later @ ..] = document.blocks_in(span.clone()) else {
        return span.end;
    };
    let depth = match first.span.start < span.start {
        // A row holds all of its answer, and a paragraph may be one of several.
        true if first.kind == Kind::Row => first.depth,
        true => first.depth.saturating_sub(1),
        false => first.shared,
    };
    let outside = later.iter().find(|own| own.shared < depth);
    outside.map_or(span.end, |own| own.span.start)
}

/// Where the last block of an answer starts, if it is rather the title of the questions that follow.
fn group_title(document: &Document, answer: Range<usize>, style: Style) -> Option<usize> {
    let [.., before, last] = document.blocks_in(answer.clone()) else {
        return None;
    };
    let whole = without_dividers(&document.text[last.span.clone()]);
    let title = marks::after_section_number(whole).unwrap_or(whole);
    let is_marked = document.is_bold(last.span.clone())
        || title.contains(char::is_uppercase) && !title.contains(char::is_lowercase);
    let most_words = match (is_marked, style) {
        (_, Style::Heading) if document.is_markdown() => 0,
        (true, _) => LONGEST_MARKED_TITLE,
        (false, Style::Heading) => 0,
        _ if document.is_markdown() => 0,
        _ => LONGEST_GROUP_TITLE,
    };
    // A numbered title is no item of a list that the answer ends with.
    let is_alone = last.kind == Kind::Paragraph
        || last.kind == Kind::List
            && (is_marked || before.kind != Kind::List)
            && title.len() < whole.len();
    let is_title = is_alone
        && (1..=most_words).contains(&count_words(title))
        && !tidy::is_sentence(title.trim_end_matches(['*', '_', ':']))
        && !marks::has_data(title);
    let lead = &document.text[answer.start.max(before.span.start)..before.span.end];
    let is_led_to = lead.trim_end_matches(['*', '_']).ends_with([':', '：'])
        || !lead.contains(char::is_alphanumeric);
    (is_title && last.span.end <= answer.end && !is_led_to).then_some(last.span.start)
}
