//! Takes the JavaScript out of MDX, and leaves every line where it was.

/// The components whose `title` or `label` is a heading.
const FOLDS: [&str; 5] = ["accordion", "detail", "collaps", "faq", "question"];

/// The longest tag that is looked for, so that a stray `<` costs little.
const LONGEST_TAG: usize = 2000;

pub(super) fn as_markdown(mdx: &str) -> String {
    let (mut markdown, mut rest) = (String::new(), mdx);
    // A component's content is indented, which does not make it code in MDX.
    let (mut indent, mut in_code) = (Some(0), false);
    while !rest.is_empty() {
        let line = rest.split_inclusive('\n').next().unwrap_or(rest);
        let words = line.trim_start_matches([' ', '\t']);
        let spaces = line.len() - words.len();
        let hidden = hidden(&rest[spaces..], spaces == 0).filter(|_| !in_code);
        if let Some(hidden) = hidden {
            markdown.extend(title(hidden).map(|title| format!("###### {title}")));
            markdown.extend(hidden.matches('\n'));
            rest = &rest[spaces + hidden.len()..];
            if !hidden.ends_with('\n') && !rest.starts_with('\n') && title(hidden).is_some() {
                // Its text follows on the same line, which moves the later ones down.
                markdown.push('\n');
            }
            indent = None;
            continue;
        }
        in_code ^= words.starts_with("```");
        let own = match words.trim().is_empty() {
            true => spaces,
            false => spaces.min(*indent.get_or_insert(spaces)),
        };
        let closed = line.rfind("</").filter(|&at| {
            !in_code && is_component(&line[at + 2..]) && line.trim_end().ends_with('>')
        });
        markdown += &line[own..closed.unwrap_or(line.len())];
        markdown.extend(closed.map(|_| '\n'));
        rest = &rest[line.len()..];
    }
    markdown
}

fn is_component(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
}

/// The statement, comment, tag or admonition's fence that `text` starts with.
fn hidden(text: &str, at_margin: bool) -> Option<&str> {
    let through = |text: &str, end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
    let line = &text[..through(text, "\n")];
    let is_import = line.starts_with("import ") && line.contains(['{', '"', '\'']);
    let is_export = ["const", "default", "function"].iter().any(|word| {
        line.strip_prefix("export ")
            .is_some_and(|rest| rest.starts_with(word))
    });
    let length = if at_margin && (is_import || is_export) {
        through(text, "\n\n")
    } else if text.starts_with("{/*") {
        through(text, "*/}")
    } else if text.starts_with(":::") {
        line.len()
    } else if is_component(text.strip_prefix('<')?.trim_start_matches('/')) {
        tag_length(text)?
    } else {
        return None;
    };
    Some(&text[..length])
}

fn tag_length(tag: &str) -> Option<usize> {
    let (mut in_quotes, mut braces) = (false, 0_usize);
    let end = tag.bytes().take(LONGEST_TAG).position(|byte| {
        match byte {
            b'"' => in_quotes ^= true,
            b'{' if !in_quotes => braces += 1,
            b'}' if !in_quotes => braces = braces.saturating_sub(1),
            _ => {}
        }
        byte == b'>' && !in_quotes && braces == 0
    });
    Some(end? + 1)
}

fn title(tag: &str) -> Option<String> {
    let name = tag
        .strip_prefix('<')?
        .split_whitespace()
        .next()?
        .to_lowercase();
    FOLDS.iter().find(|own| name.contains(*own))?;
    let names = ["title=", "question=", "summary=", "label="];
    let (_, value) = names.iter().find_map(|own| tag.split_once(own))?;
    let value = value.trim_start_matches('{');
    let quote = value.chars().next().filter(|own| "\"'`".contains(*own))?;
    Some(value[1..].split(quote).next()?.replace('\n', " "))
}
