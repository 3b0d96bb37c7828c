//! QnA Maker's `.qna`: a `# ?` heading, a list of other phrasings, then the answer in a fence.

use anyhow::{Context, Result, bail};

use super::collector::{Collector, Found};
use super::script::Prompt;
use super::{ReadOptions, Source, tidy};
use crate::message::quoted;

const FENCE: &str = "```";

pub(super) fn read(source: &Source, options: &ReadOptions, out: &mut Collector<'_>) -> Result<()> {
    let text = source.text(options)?;
    let mut lines = (1..).zip(text.lines());
    let mut questions: Vec<(usize, &str)> = Vec::new();
    // Filters and prompts are lists too, but not of questions.
    let mut in_other_list = false;
    // The last anchor, and the last answer while its prompts are being listed.
    let (mut anchor, mut last, mut in_prompts) = (None, None, false);
    let mut references = Vec::new();
    while let Some((number, line)) = lines.next() {
        let (line, place) = (tidy::trimmed(line), source.place(number));
        if let Some(question) = heading_question(line) {
            check_answered(source, &questions)?;
            questions.push((number, question));
            (in_other_list, in_prompts) = (false, false);
        } else if let Some(opening) = line.strip_prefix(FENCE).filter(|_| !questions.is_empty()) {
            let answer = fenced(opening, lines.by_ref().map(|(_, line)| line))
                .with_context(|| format!("{place}: this answer is not closed by {FENCE}"))?;
            for (number, question) in questions.drain(..) {
                out.add(Found::new(source.place(number), question, &answer))?;
            }
            let label = tidy::block(&answer);
            (out.prompts.labels).extend(anchor.take().map(|anchor| (anchor, label.clone())));
            last = Some(label);
        } else if starts_other_list(line) {
            (in_other_list, in_prompts) = (true, tidy::column_key(line) == "prompts");
        } else if let Some(item) = line.strip_prefix(['-', '*', '+'])
            && (in_other_list || !questions.is_empty())
        {
            if !in_other_list {
                questions.push((number, item));
            } else if let Some(label) = last.clone().filter(|_| in_prompts) {
                let prompt = Prompt::from_link(item, format!("{place}: this prompt"));
                let prompt = prompt.with_context(|| {
                    format!("{place}: cannot read this prompt. Write it as - [Yes](#2)")
                })?;
                out.prompts.shown.push((label, prompt));
            }
        } else if line.starts_with("<a ") {
            anchor = line
                .split(['"', '\''])
                .nth(1)
                .map(|id| id.trim().to_owned());
        } else if line.starts_with('[') && line.ends_with(')') {
            references.push(number);
        } else if !(line.is_empty() || line.starts_with('>')) {
            bail!(
                "{place}: cannot read {}. Expected \"# ? question\", \"- another phrasing\" or an \
                 answer between two {FENCE} lines",
                quoted(line)
            );
        }
    }
    let link = "a link to another file (name that file too)";
    out.left_out(source, link, &references);
    check_answered(source, &questions)
}

fn heading_question(line: &str) -> Option<&str> {
    line.strip_prefix('#')?
        .trim_start_matches('#')
        .trim_start()
        .strip_prefix('?')
}

fn starts_other_list(line: &str) -> bool {
    line.starts_with("**") && matches!(tidy::column_key(line).as_str(), "filters" | "prompts")
}

/// The text up to the closing fence, given what follows the opening one on its line.
fn fenced<'a>(opening: &str, lines: impl Iterator<Item = &'a str>) -> Option<String> {
    if let Some(answer) = opening.strip_suffix(FENCE) {
        return Some(answer.to_owned());
    }
    let mut answer = match opening.trim() {
        "markdown" | "md" | "text" | "json" => String::new(),
        _ => opening.to_owned(),
    };
    for line in lines {
        // The fence that closes a later answer must not swallow the questions in between.
        if heading_question(line.trim_start()).is_some() {
            return None;
        }
        answer.push('\n');
        match line.trim_end().strip_suffix(FENCE) {
            Some(last) => return Some(answer + last),
            None => answer.push_str(line),
        }
    }
    None
}

fn check_answered(source: &Source, waiting: &[(usize, &str)]) -> Result<()> {
    if let Some(&(number, _)) = waiting.first() {
        let place = source.place(number);
        bail!("{place}: this question has no answer. Put one below it, between two {FENCE} lines");
    }
    Ok(())
}
