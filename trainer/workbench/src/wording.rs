//! Puts the trainer's messages in the keeper's words.
//!
//! A message gives its cause first. Advice that names an option or a command has a clause of its own.

use hcnn_project::project::Project;

/// What only someone at a terminal can use.
const MARKS: [&str; 7] = [
    " --",
    "(--",
    " -o",
    "`trainer ",
    " trainer.toml",
    " [screen",
    " HCNN_",
];

/// `message`, which may have several lines, without its options, commands and line numbers.
pub fn for_page(message: &str) -> String {
    // Whoever has edited that file by hand needs its own words.
    if message.starts_with(Project::FILE) {
        return message.into();
    }
    let lines = message.lines().map(|line| with_rows(&without_advice(line)));
    Vec::from_iter(lines).join("\n")
}

/// The options that `message` names, for which the page may have controls.
pub fn options_in(message: &str) -> Vec<String> {
    let names = message.split("--").skip(1);
    names
        .map(|own| {
            own.chars()
                .take_while(|&c| c.is_ascii_lowercase() || c == '-')
                .collect()
        })
        .collect()
}

/// `text` with a filler for each byte between quotation marks, which are the keeper's own.
fn masked(text: &str) -> String {
    let parts = text.split('"').zip([false, true].into_iter().cycle());
    let parts = parts.map(|(part, is_quoted)| {
        if is_quoted {
            "_".repeat(part.len())
        } else {
            part.into()
        }
    });
    Vec::from_iter(parts).join("\"")
}

fn without_advice(line: &str) -> String {
    let line = format!(" {line}");
    let (masked, mut kept, mut start) = (masked(&line), String::new(), 0);
    let ends = masked.match_indices(['.', ';']).map(|own| own.0 + 1);
    for end in ends
        .filter(|&end| masked[end..].starts_with(' '))
        .chain([line.len()])
    {
        let clause = &masked[start..end];
        let first = MARKS.iter().filter_map(|mark| clause.find(mark)).min();
        let before = &clause[..first.unwrap_or(0)];
        let cut = before
            .find(", or ")
            .or(before.rfind(": ").filter(|_| start > 0));
        match (first, cut) {
            (None, _) => kept += &line[start..end],
            (_, Some(cut)) => kept += &format!("{}.", &line[start..start + cut]),
            _ if start == 0 => kept += &line[..end].replace("--", ""),
            _ => {}
        }
        start = end;
    }
    kept.trim().trim_end_matches(';').into()
}

/// Makes "q.csv, row 5" of "q.csv:5", and of "q.csv:7 (row 5)".
fn with_rows(line: &str) -> String {
    let (mut words, mut said) = (line.split(' ').peekable(), Vec::new());
    while let Some(word) = words.next() {
        let place = word.trim_end_matches([':', ',', '.', ';']);
        match place.rsplit_once(':').filter(|own| {
            own.0.contains(char::is_alphabetic)
                && own.0.contains('.')
                && !own.0.contains("//")
                && own.1.parse::<u32>().is_ok()
        }) {
            Some((file, _)) if words.next_if_eq(&"(row").is_some() => {
                let (row, rest) = words
                    .next()
                    .and_then(|own| own.split_once(')'))
                    .unwrap_or_default();
                said.push(format!("{file}, row {row}{rest}"));
            }
            Some((file, line)) => said.push(format!("{file}, row {line}{}", &word[place.len()..])),
            None => said.push(word.into()),
        }
    }
    said.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_for_a_terminal_goes_and_the_keepers_words_stay() {
        for (message, expected) in [
            (
                "it is not UTF-8. Save it so, or name its encoding, as in --encoding gbk",
                "it is not UTF-8. Save it so.",
            ),
            (
                "no header fits. Name one with --sheet. This row has \"a --b. c\"",
                "no header fits. This row has \"a --b. c\"",
            ),
            (
                "the PIN must be digits; see [screen] log-pin",
                "the PIN must be digits",
            ),
            ("--fold \"x\" matches nothing", "fold \"x\" matches nothing"),
            (
                "it differs at q.csv:7 (row 5): mend b.csv:2.",
                "it differs at q.csv, row 5: mend b.csv, row 2.",
            ),
        ] {
            assert_eq!(for_page(message), expected);
        }
    }
}
