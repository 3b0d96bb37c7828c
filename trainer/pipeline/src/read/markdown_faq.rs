//! A Markdown FAQ: headings are questions, and the text below each is its answer.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use super::collector::{Collector, Found};
use super::sections::{Section, sections, without_dividers};
use super::{ReadOptions, Source, markdown_text};
use crate::message::quoted;

pub(super) fn read(source: &Source, options: &ReadOptions, out: &mut Collector<'_>) -> Result<()> {
    let (text, lines) = markdown_text(source, options)?;
    let sections = sections(&text, &lines);
    ensure!(
        !sections.is_empty(),
        "{} has no headings. Write each question as one, as in \"## When do you open?\"",
        source.name()
    );
    let asking = sections.iter().filter(|section| asks(section));
    let asking_levels: HashSet<_> = asking.map(|section| section.level).collect();
    let preamble = without_dividers(&text[..sections[0].start]);
    let mut left_out = Vec::from_iter((!preamble.is_empty()).then_some(1));
    let mut rest = sections.as_slice();
    while let [section, later @ ..] = rest {
        rest = later;
        let deeper = later.iter().take_while(|next| next.level > section.level);
        let below = &later[..deeper.count()];
        let own_text = without_dividers(&text[section.body.clone()]);
        let is_question = if below.iter().any(asks) {
            asks(section) && !own_text.is_empty() && !is_contents(own_text)
        } else if asking_levels.is_empty() {
            below.is_empty()
        } else {
            // "My card was declined", among headings that end in a question mark.
            asking_levels.contains(&section.level)
        };
        if !is_question || !asks(section) && is_contents(own_text) {
            left_out.extend((!own_text.is_empty()).then_some(section.line));
            continue;
        }
        // Headings inside an answer are part of it, up to one that is a question itself.
        let inside = &below[..below.iter().take_while(|next| !asks(next)).count()];
        rest = &later[inside.len()..];
        let end = inside.last().unwrap_or(section).body.end;
        let answer = without_dividers(&text[section.body.start..end]);
        let place = source.place(section.line);
        if answer.is_empty() {
            if asks(section) {
                bail!("{place}: {} has no answer below it", quoted(&section.title));
            }
            left_out.push(section.line);
            continue;
        }
        if let Some(anchor) = &section.anchor {
            out.describe(place.clone(), anchor, answer)?;
        }
        let label = section.anchor.as_deref().unwrap_or(answer);
        out.add(Found::new(place, &section.title, label))?;
    }
    out.left_out(source, "text that answers no question", &left_out);
    Ok(())
}

fn asks(section: &Section) -> bool {
    section.title.contains(['?', '？', '؟'])
}

/// Whether every line of `text` links to a place in the same file.
pub(crate) fn is_contents(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    text.contains('\n') && lines.all(|line| line.contains("](#"))
}
