//! Where each service's JSON or YAML keeps its intents.

use anyhow::Result;

use super::{Intent, Markup, add_all};
use crate::read::collector::Collector;
use crate::read::json::{Json, JsonFile};
use crate::read::{Source, tidy};

/// The fields are paths, as [`Json::at`] takes them.
struct Layout {
    /// Completes "took the file for …".
    kind: &'static str,
    /// What only such a file has, all of it. One may end in `=` and a value.
    marks: &'static [&'static str],
    intents: &'static str,
    /// The rest start at an intent. `.` is the name that it is listed under.
    name: Option<&'static str>,
    examples: &'static str,
    /// The texts that make up one example.
    pieces: &'static str,
    responses: &'static [&'static str],
    markup: Markup,
    /// The name of the intent that holds what should not be answered.
    fallback: Option<&'static str>,
    /// What an intent may hold that a user would miss, and words for it.
    unread: Option<(&'static str, &'static str)>,
}

const USUAL: Layout = Layout {
    kind: "",
    marks: &[],
    intents: "",
    name: Some("name"),
    examples: "utterances/*",
    pieces: "",
    responses: &[],
    markup: Markup::Plain,
    fallback: None,
    unread: None,
};

const LUIS: Layout = Layout {
    kind: "a LUIS app",
    marks: &["luis_schema_version"],
    intents: "utterances/*",
    name: Some("intent"),
    examples: "text",
    fallback: Some("None"),
    ..USUAL
};

const ALEXA: Layout = Layout {
    kind: "an Alexa skill",
    marks: &["interactionModel/languageModel"],
    intents: "interactionModel/languageModel/intents/*",
    examples: "samples/*",
    markup: Markup::Alexa,
    fallback: Some("AMAZON.FallbackIntent"),
    ..USUAL
};

/// Every layout whose marks a file has is read.
const LAYOUTS: &[Layout] = &[
    LUIS,
    Layout {
        intents: "patterns/*",
        examples: "pattern",
        markup: Markup::Luis,
        ..LUIS
    },
    ALEXA,
    Layout {
        marks: &["languageModel/intents"],
        intents: "languageModel/intents/*",
        ..ALEXA
    },
    Layout {
        kind: "a Snips data set",
        marks: &["entities", "intents/*/utterances/*/data"],
        intents: "intents/*",
        name: Some("."),
        pieces: "data/*/text",
        ..USUAL
    },
    Layout {
        kind: "a Snips data set",
        marks: &["type=intent", "name", "utterances"],
        markup: Markup::Snips,
        ..USUAL
    },
    Layout {
        kind: "a Snips data set",
        marks: &["type=entity", "name"],
        intents: "intents/*",
        ..USUAL
    },
    Layout {
        kind: "an nlp.js corpus",
        marks: &["locale", "data/*/utterances"],
        intents: "data/*",
        name: Some("intent"),
        responses: &["answers", "answers/*/answer"],
        fallback: Some("None"),
        ..USUAL
    },
    Layout {
        kind: super::rasa::KIND,
        marks: &["rasa_nlu_data"],
        intents: "rasa_nlu_data/common_examples/*",
        name: Some("intent"),
        examples: "text",
        ..USUAL
    },
    Layout {
        kind: "a ChatterBot corpus",
        marks: &["conversations/*/0"],
        intents: "conversations/*",
        name: None,
        examples: "0",
        responses: &["1"],
        unread: Some(("2", "the turns after a conversation's first answer")),
        ..USUAL
    },
    Layout {
        kind: "schema.org's FAQPage",
        marks: &["mainEntity/*/acceptedAnswer"],
        intents: "mainEntity/*",
        name: None,
        examples: "name",
        responses: &["acceptedAnswer/text"],
        ..USUAL
    },
];

/// A file's first values show its layout, and JSON Lines may have millions.
const ROOTS_LOOKED_AT: usize = 20;

impl Layout {
    fn fits(&self, (root, names): &(Json<'_>, Vec<String>)) -> bool {
        self.marks.iter().all(|mark| {
            let first = mark.split(['/', '=']).next().unwrap_or(mark);
            names.iter().any(|name| name.eq_ignore_ascii_case(first))
                && match mark.split_once('=') {
                    Some((path, value)) => root
                        .text_at(path)
                        .is_some_and(|own| tidy::column_key(&own) == value),
                    None => !root.at(mark).is_empty(),
                }
        })
    }

    fn intent(&self, key: String, intent: Json<'_>) -> Intent {
        let name = self.name.and_then(|path| match path {
            "." => Some(key),
            _ => intent.text_at(path),
        });
        let responses = self.responses.iter().flat_map(|path| intent.texts(path));
        Intent {
            line: intent.line(),
            is_fallback: name.is_some() && name.as_deref() == self.fallback,
            name,
            examples: examples(intent, self.examples, self.pieces),
            responses: responses.collect(),
            after: Vec::new(),
        }
    }
}

/// The examples at `path` that are not blank, each joined from its `pieces`.
pub(super) fn examples(intent: Json<'_>, path: &str, pieces: &str) -> Vec<(usize, String)> {
    let examples = intent.at(path).into_iter().map(|(_, example)| {
        let pieces = example.at(pieces).into_iter();
        let text = String::from_iter(pieces.filter_map(|(_, piece)| piece.text()));
        (example.line(), text)
    });
    let filled = examples.filter(|(_, text)| !tidy::trimmed(text).is_empty());
    filled.collect()
}

fn named(root: Json<'_>) -> (Json<'_>, Vec<String>) {
    let fields = root.fields().into_iter().flatten();
    (root, fields.map(|own| own.0).collect())
}

/// What kind of service wrote `file`, if a known one did.
pub(in crate::read) fn kind(source: &Source, file: &JsonFile) -> Option<&'static str> {
    let roots = file.roots(source).map_while(Result::ok);
    let mut roots = roots.take(ROOTS_LOOKED_AT).map(named);
    roots.find_map(|root| Some(LAYOUTS.iter().find(|own| own.fits(&root))?.kind))
}

pub(in crate::read) fn read(
    source: &Source,
    file: &JsonFile,
    out: &mut Collector<'_>,
) -> Result<()> {
    let roots = file.roots(source).map(|root| root.map(named));
    let (roots, mut is_empty) = (roots.collect::<Result<Vec<_>>>()?, true);
    for layout in LAYOUTS {
        let fitting = roots.iter().filter(|root| layout.fits(root));
        let found = Vec::from_iter(fitting.flat_map(|root| root.0.at(layout.intents)));
        is_empty &= found.is_empty();
        if let Some((path, what)) = layout.unread {
            let unread = found.iter().flat_map(|(_, intent)| intent.at(path));
            out.left_out(
                source,
                what,
                &Vec::from_iter(unread.map(|own| own.1.line())),
            );
        }
        let intents = found.into_iter().map(|(key, own)| layout.intent(key, own));
        add_all(source, intents, layout.markup, out)?;
    }
    let unknown = roots
        .iter()
        .filter(|root| !LAYOUTS.iter().any(|own| own.fits(root)));
    let unknown = Vec::from_iter(unknown.map(|root| root.0.line()));
    out.left_out(source, "a part that is no intent or entity", &unknown);
    if is_empty {
        out.pass_over(source, "intents");
    }
    Ok(())
}
