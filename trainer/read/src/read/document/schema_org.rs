//! The questions that a page declares as schema.org's FAQPage, in JSON-LD.

use super::Pair;
use crate::read::Source;
use crate::read::json::{Json, JsonFile};

/// Where a script may keep them.
const PLACES: [&str; 4] = [
    "mainEntity",
    "*/mainEntity",
    "@graph/*/mainEntity",
    "mainEntity/mainEntity",
];

/// `scripts` have their lines, and `text_of` takes the markup out of a question or an answer.
pub(super) fn pairs(
    source: &Source,
    scripts: Vec<(usize, String)>,
    text_of: impl Fn(&str) -> String,
) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (line, script) in scripts {
        // Pages break their texts over lines, which search engines forgive.
        let file = JsonFile::new(script.replace(['\n', '\t'], " "));
        let Some(Ok(root)) = file.roots(source).next() else {
            continue;
        };
        let lists = PLACES
            .iter()
            .map(|path| root.at(path))
            .find(|own| !own.is_empty());
        let lists = lists.into_iter().flatten();
        let pair = |question: Json<'_>| {
            let paths = ["acceptedAnswer/text", "acceptedAnswer/0/text"];
            let answer = paths.iter().find_map(|path| question.text_at(path))?;
            let (question, answer) = (text_of(&question.text_at("name")?), text_of(&answer));
            (!question.is_empty() && !answer.is_empty()).then_some(Pair {
                line,
                question,
                answer,
                ..Pair::default()
            })
        };
        pairs.extend(
            lists
                .flat_map(|(_, own)| own.items().unwrap_or(vec![own]))
                .filter_map(pair),
        );
    }
    pairs
}
