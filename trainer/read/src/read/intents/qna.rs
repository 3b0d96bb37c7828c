//! QnA Maker's `.qna` and LUIS's `.lu`, which are one format.
//!
//! A `# ?` heading has a list of other phrasings and then the answer in a fence. Any other heading
//! is an intent with a list of examples, and `@` or `$` starts a definition.

use anyhow::{Context, Result, bail};

use super::{Intent, Markup, add_all};
use crate::message::quoted;
use crate::read::collector::{Collector, Found};
use crate::read::script::Prompt;
use crate::read::{ReadOptions, Source, tidy};

const FENCE: &str = "```";

/// What the items of a list are, by the line above them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum List {
    Questions,
    Prompts,
    Examples,
    Synonyms,
    /// Filters, and the values of entities.
    Unread,
}

/// Gives the words for what it took the file for.
pub(in crate::read) fn read(
    source: &Source,
    options: &ReadOptions,
    out: &mut Collector<'_>,
) -> Result<&'static str> {
    let text = source.text(options)?;
    let mut lines = (1..).zip(text.lines());
    let mut questions: Vec<(usize, &str)> = Vec::new();
    let (mut list, mut intents) = (List::Questions, Vec::<Intent>::new());
    // The last anchor, and the last answer while its prompts are being listed.
    let (mut anchor, mut last) = (None, None);
    let mut references = Vec::new();
    while let Some((number, line)) = lines.next() {
        let (line, place) = (tidy::trimmed(line), source.place(number));
        if let Some(question) = heading_question(line) {
            check_answered(source, &questions)?;
            questions.push((number, question));
            list = List::Questions;
        } else if line.starts_with('#') && questions.is_empty() {
            let name = line.trim_start_matches('#').trim();
            intents.push(Intent {
                line: number,
                name: Some(name.into()),
                is_fallback: name == "None",
                ..Intent::default()
            });
            list = List::Examples;
        } else if line.starts_with(['@', '$']) && questions.is_empty() {
            list = List::Unread;
            if let Some((word, kind)) = line[1..].rsplit_once(':')
                && tidy::column_key(kind) == "qnaalterations"
            {
                out.data.synonyms.push(vec![tidy::line(word)]);
                list = List::Synonyms;
            }
            out.excuse_file();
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
            list = if tidy::column_key(line) == "prompts" {
                List::Prompts
            } else {
                List::Unread
            };
        } else if let Some(item) = line.strip_prefix(['-', '*', '+']).map(str::trim)
            && (list != List::Questions || !questions.is_empty())
        {
            match (list, intents.last_mut(), &last) {
                (List::Questions, ..) => questions.push((number, item)),
                (List::Prompts, _, Some(label)) => {
                    let prompt = Prompt::from_link(item, format!("{place}: this prompt"));
                    let prompt = prompt.with_context(|| {
                        format!("{place}: cannot read this prompt. Write it as - [Yes](#2)")
                    })?;
                    out.prompts.shown.push((label.clone(), prompt));
                }
                _ if item.is_empty() => {}
                (List::Examples, ..) if is_reference(item) => references.push(number),
                (List::Examples, Some(intent), _) => intent.examples.push((number, item.into())),
                (List::Synonyms, ..) => {
                    let group = out.data.synonyms.last_mut().into_iter();
                    group.for_each(|group| group.push(tidy::line(item)));
                }
                _ => {}
            }
        } else if line.starts_with("<a ") {
            anchor = line
                .split(['"', '\''])
                .nth(1)
                .map(|id| id.trim().to_owned());
        } else if is_reference(line) {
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
    check_answered(source, &questions)?;
    out.data.synonyms.retain(|group| group.len() > 1);
    let kind = if intents.is_empty() {
        "a QnA Maker knowledge base"
    } else {
        "a LUIS app"
    };
    add_all(source, intents, Markup::Luis, out).map(|()| kind)
}

fn is_reference(line: &str) -> bool {
    line.starts_with('[') && line.contains("](") && line.ends_with(')') && !line.contains('|')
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
