//! Finds the questions in what a model wrote, whether or not it kept to the form that was asked.

use crate::read::tidy;
use crate::words::count_words;

/// An id is this and [`ID_DIGITS`] hexadecimal digits.
pub(super) const ID_PREFIX: &str = "faq-";
const ID_DIGITS: usize = 10;

/// The line that shows that a pasted reply is whole.
pub(super) const END: &str = "END";

/// A prompt's first and last words, by which it is skipped in a copy of the whole conversation.
pub(super) const PART_START: &str = "You write the questions that visitors type into a help kiosk.";
pub(super) const PART_END: &str = "Write nothing else.";

/// Anything longer is prose, and no visitor's question.
pub const MAX_QUESTION_CHARS: usize = 300;

const REASONING_TAGS: [[&str; 2]; 5] = [
    ["<think>", "</think>"],
    ["<thinking>", "</thinking>"],
    ["<thought>", "</thought>"],
    ["<reasoning>", "</reasoning>"],
    ["[THINK]", "[/THINK]"],
];

/// JSON fields that echo the prompt or comment on the reply.
const OTHER_FIELDS: [&str; 6] = [
    "answer",
    "answers",
    "asked_as",
    "covered",
    "not_about",
    "reasoning",
];

const QUESTION_MARKS: [char; 3] = ['?', '？', '؟'];

/// The questions for one subject.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct List {
    /// The id that they stand under, if any.
    pub id: Option<String>,
    /// Each is one line with a word in it, and has no control characters.
    pub questions: Vec<String>,
    /// Whether the reply may have stopped before the list's end.
    pub is_cut: bool,
}

/// The lists in `reply`, none of them empty. `is_cut` says whether it stops early, if that is known.
pub fn lists(reply: &str, is_cut: Option<bool>) -> Vec<List> {
    let mut text = without(reply, [PART_START, PART_END], false);
    for tags in REASONING_TAGS {
        // Some chat templates open the tag themselves, so that the reply only closes it.
        if let Some((_, rest)) = (text.split_once(tags[1])).filter(|(a, _)| !a.contains(tags[0])) {
            text = rest.into();
        }
        text = without(&text, tags, true);
    }
    let (mut lists, mut prose, mut rest) = (Vec::new(), String::new(), text.as_str());
    while let Some(start) = json_start(rest) {
        prose += &rest[..start];
        // JSON may stand under a heading that has its id.
        let heading = rest[..start].lines().rev().find_map(id_in);
        let (found, after) = json_lists(&rest[start..], heading.map(|(id, _)| id));
        lists.extend(found);
        rest = after;
    }
    prose += rest;
    lists.retain(|list| !list.questions.is_empty());
    let has_json = !lists.is_empty();
    let is_new = |list: &List| !has_json || list.id.is_some() && list.questions.len() > 1;
    lists.extend(plain_lists(&prose, is_cut).into_iter().filter(is_new));
    lists.retain(|list| !list.questions.is_empty());
    lists
}

/// `text` without the spans from `open` to `close`, nor one that is never closed if `drops_open`.
fn without(mut text: &str, [open, close]: [&str; 2], drops_open: bool) -> String {
    let mut kept = String::new();
    while let Some((before, inside)) = text.split_once(open) {
        kept += before;
        match inside.split_once(close) {
            Some((_, after)) => text = after,
            None if drops_open => return kept,
            None => return kept + inside,
        }
    }
    kept + text
}

/// The first id in `line`, and what follows it.
fn id_in(line: &str) -> Option<(String, &str)> {
    let lower = line.to_ascii_lowercase();
    let start = lower.match_indices(ID_PREFIX).find_map(|(start, _)| {
        let digits = lower[start + ID_PREFIX.len()..].bytes();
        // An id with a digit lost or gained must still end the list above it.
        let digits = digits.take_while(u8::is_ascii_hexdigit).count();
        (digits >= ID_DIGITS / 2).then_some((start, start + ID_PREFIX.len() + digits))
    });
    start.map(|(start, end)| (lower[start..end].into(), &line[end..]))
}

/// Where the first JSON value starts, other than one that a list's item asks about.
fn json_start(text: &str) -> Option<usize> {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let opens = |at: &usize| text[at + 1..].trim_start().starts_with(['"', '{']);
        let mut marks = line.match_indices(['{', '[']).map(|(at, _)| start + at);
        if unmarked(line.trim_start()).is_none()
            && let Some(at) = marks.find(opens)
        {
            return Some(at);
        }
        start += line.len();
    }
    None
}

/// A JSON array or object that has been opened.
#[derive(Default)]
struct Open {
    /// The field that is being read, if it is an object.
    field: Option<String>,
    /// Its own questions and id.
    list: List,
}

/// Reads the JSON value that starts `text`, and gives what follows it too. Unlike a parser it keeps
/// what stands before a cut, and does not mind a comma too many or too few.
fn json_lists(text: &str, heading: Option<String>) -> (Vec<List>, &str) {
    let (mut lists, mut open, mut rest) = (Vec::new(), Vec::<Open>::new(), text);
    let mut close = |open: &mut Vec<Open>, is_cut| {
        let Some(Open { mut list, .. }) = open.pop() else {
            return;
        };
        list.is_cut |= is_cut;
        match open.last_mut() {
            Some(outer) if list.id.is_none() => {
                let field = outer.field.as_deref().unwrap_or_default();
                if let Some((id, _)) = id_in(field) {
                    list.id = Some(id);
                    lists.push(list);
                } else if !OTHER_FIELDS.contains(&field) {
                    outer.list.questions.append(&mut list.questions);
                }
            }
            _ => {
                list.id = list.id.or(heading.clone());
                lists.push(list);
            }
        }
    };
    while let Some(at) = rest.find(['{', '[', '}', ']', '"']) {
        let (mark, after) = rest[at..].split_at(1);
        rest = after;
        match mark {
            "{" | "[" => open.push(Open::default()),
            "}" | "]" => close(&mut open, false),
            _ => {
                let (string, after) = json_string(rest);
                rest = after;
                if let Some((string, inner)) = string.zip(open.last_mut()) {
                    inner.hear(string, rest.trim_start().starts_with(':'));
                }
            }
        }
        if open.is_empty() {
            break;
        }
    }
    while !open.is_empty() {
        close(&mut open, true);
        rest = "";
    }
    (lists, rest)
}

impl Open {
    fn hear(&mut self, string: String, is_field: bool) {
        let holds_question = |field: &String| field.starts_with('q') || field == "text";
        if is_field {
            self.field = Some(string.to_lowercase());
        } else if let Some((id, _)) = id_in(&string) {
            self.list.id = Some(id);
        } else if self.field.as_ref().is_none_or(holds_question) {
            let text = unmarked(&string).unwrap_or(&string);
            self.list.questions.extend(question(text));
        }
    }
}

/// The string whose opening mark came before `text`, unless its line ends first, and what follows.
fn json_string(text: &str) -> (Option<String>, &str) {
    let mut is_escaped = false;
    for (at, c) in text.char_indices() {
        match c {
            '\n' => return (None, &text[at..]),
            '"' if !is_escaped => {
                let raw = &text[..at];
                let string = serde_json::from_str(&format!("\"{raw}\""));
                let string = string.unwrap_or_else(|_| raw.replace('\\', ""));
                return (Some(string), &text[at + 1..]);
            }
            _ => is_escaped = c == '\\' && !is_escaped,
        }
    }
    (None, "")
}

/// Reads lists of lines, each under the line that has its id.
fn plain_lists(text: &str, is_cut: Option<bool>) -> Vec<List> {
    let mut sections = vec![(None, Vec::new())];
    let (mut is_fenced, mut has_ended) = (false, false);
    for line in text.lines().map(tidy::trimmed) {
        let current = sections.len() - 1;
        let is_fence = line.starts_with("```") || line.starts_with("~~~");
        let has_lines = sections[current]
            .1
            .iter()
            .any(|line: &&str| !line.is_empty());
        is_fenced ^= is_fence;
        if line.trim_matches(['*', '#', '-', '.', ' ']) == END || is_fence && !is_fenced {
            has_ended = true;
        } else if let Some((id, rest)) = id_in(line) {
            // A table has the id on every row.
            let cell = rest.trim_start().strip_prefix(['|', ',', ';']);
            let cell = cell.map(|cell| cell.trim_matches(['|', ' ']));
            if sections[current].0.as_ref() != Some(&id) || has_ended {
                sections.push((Some(id), Vec::new()));
            }
            let current = sections.len() - 1;
            sections[current].1.extend(cell);
            has_ended = false;
        } else if is_fence {
            // What leads up to a code block is chatter, unless it is a list itself.
            if has_lines && !sections[current].1.iter().any(|l| unmarked(l).is_some()) {
                sections[current].1.clear();
            }
        } else if !has_ended {
            sections[current].1.push(line);
        }
    }
    let last = sections.len() - 1;
    let list = |(position, (id, mut lines)): (usize, (_, Vec<&str>))| {
        // An editor ends a pasted reply's last line, whether or not it is whole.
        let is_line_whole = has_ended || is_cut.is_some() && text.ends_with('\n');
        let is_cut = position == last && is_cut.unwrap_or(!has_ended);
        if is_cut && !is_line_whole {
            while lines.pop_if(|line| line.is_empty()).is_some() {}
            lines.pop_if(|line| !line.ends_with(QUESTION_MARKS));
        }
        List {
            id,
            questions: items(&lines).into_iter().filter_map(question).collect(),
            is_cut,
        }
    };
    sections.into_iter().enumerate().map(list).collect()
}

/// Those of `lines` that are a list's items, and not chatter around it.
fn items<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let marked: Vec<_> = lines.iter().filter_map(|line| unmarked(line)).collect();
    if !marked.is_empty() {
        return marked;
    }
    // A list that is copied from a web page loses its marks, but still stands together.
    let paragraphs = lines.split(|line| line.is_empty());
    let runs = paragraphs.filter(|paragraph| paragraph.len() > 1);
    let mut items: Vec<_> = runs.flatten().copied().collect();
    if items.is_empty() {
        items.extend(lines.iter().filter(|line| line.ends_with(QUESTION_MARKS)));
    }
    items.retain(|line| !line.starts_with('#') && !line.ends_with('!'));
    if items.iter().all(|line| line.ends_with('.')) {
        items.clear();
    }
    items
}

/// `line` without its bullet or number, if it has one.
fn unmarked(line: &str) -> Option<&str> {
    let numbered = line.trim_start_matches(['Q', '(']);
    let after_digits = numbered.trim_start_matches(char::is_numeric);
    let is_numbered = after_digits.len() < numbered.len() || line.starts_with("Q:");
    let rest = match is_numbered {
        true => after_digits.strip_prefix(['.', ')', ':', '、', '．', '）'])?,
        false => (line.strip_prefix(['•', '・'])).or_else(|| {
            line.strip_prefix(['-', '*', '+', '–', '—'])?
                .strip_prefix(' ')
        })?,
    };
    // "2.5 kg" and "9:30" start with no item's number.
    (!is_numbered || !rest.starts_with(char::is_numeric)).then(|| rest.trim_start())
}

/// `text` as a question, unless it is a heading, prose or no text at all.
fn question(text: &str) -> Option<String> {
    let is_hidden = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let text = tidy::line(text);
    let mut text = text.trim_end_matches(',');
    for (open, close) in [("**", "**"), ("`", "`"), ("\"", "\""), ("“", "”")] {
        let inside = text.strip_prefix(open).and_then(|t| t.strip_suffix(close));
        text = inside.filter(|t| !t.contains(close)).unwrap_or(text);
    }
    let text = tidy::trimmed(text);
    let is_question = text.chars().count() <= MAX_QUESTION_CHARS
        && count_words(text) > 0
        && text.contains(char::is_alphabetic)
        && !text.ends_with([':', '：'])
        && !text.contains(|c: char| c.is_control() || is_hidden(c) || c == '\u{fffd}');
    is_question.then(|| text.into())
}
