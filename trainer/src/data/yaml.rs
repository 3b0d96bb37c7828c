//! YAML as a tree that remembers its lines.
//!
//! The parser is a port of libyaml, which like Rasa's own accepts a quoted text whose later lines
//! are under-indented.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use libyaml_safer::{EventData, Parser, ScalarStyle};

use super::Source;

const MAX_DEPTH: usize = 64;

pub(super) struct Node {
    /// Where the content starts: for a block of text, the line after its `|`.
    pub line: usize,
    pub value: Value,
}

pub(super) enum Value {
    Text(String),
    List(Vec<Rc<Node>>),
    /// In file order, with any repeated keys.
    Map(Vec<(Rc<Node>, Rc<Node>)>),
}

impl Node {
    pub(super) fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A map's entries whose keys are text; nothing for other nodes.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        let entries = match &self.value {
            Value::Map(entries) => entries.as_slice(),
            _ => &[],
        };
        entries
            .iter()
            .filter_map(|(key, value)| Some((key.text()?, &**value)))
    }

    /// Every value that a map has for `key`.
    pub(super) fn all(&self, key: &'static str) -> impl Iterator<Item = &Node> {
        self.entries()
            .filter(move |(name, _)| name.eq_ignore_ascii_case(key))
            .map(|(_, node)| node)
    }
}

/// The root of each document in `text`.
pub(super) fn documents(source: &Source, mut text: String) -> Result<Vec<Rc<Node>>> {
    // The parser panics on a block of text that ends the file with no line end, and on some tags.
    text.push('\n');
    let parse = || {
        let mut parser = Parser::new();
        parser.set_input(text.as_bytes());
        Builder {
            source,
            parser,
            anchors: HashMap::new(),
        }
        .children(0)
    };
    std::panic::catch_unwind(parse)
        .unwrap_or_else(|_| bail!("{}: this is not valid YAML", source.name()))
}

struct Builder<'a> {
    source: &'a Source,
    parser: Parser<&'a [u8]>,
    anchors: HashMap<String, Rc<Node>>,
}

impl Builder<'_> {
    /// The nodes up to the end of the enclosing list, map or file.
    fn children(&mut self, depth: usize) -> Result<Vec<Rc<Node>>> {
        let mut nodes = Vec::new();
        loop {
            let event = self.parser.parse().map_err(|error| self.invalid(&error))?;
            let mut line = event.start_mark.line as usize + 1;
            let place = self.source.place(line);
            ensure!(
                depth <= MAX_DEPTH,
                "{place}: nested more than {MAX_DEPTH} deep, the limit"
            );
            let (anchor, value) = match event.data {
                EventData::Scalar {
                    anchor,
                    value,
                    style,
                    ..
                } => {
                    line +=
                        usize::from(matches!(style, ScalarStyle::Literal | ScalarStyle::Folded));
                    (anchor, Value::Text(value))
                }
                EventData::SequenceStart { anchor, .. } => {
                    (anchor, Value::List(self.children(depth + 1)?))
                }
                EventData::MappingStart { anchor, .. } => {
                    let mut nodes = self.children(depth + 1)?.into_iter();
                    let entries = std::iter::from_fn(|| nodes.next().zip(nodes.next()));
                    (anchor, Value::Map(entries.collect()))
                }
                EventData::Alias { anchor } => {
                    let unknown = || format!("{place}: this * names no anchor. Put text in quotes");
                    nodes.push(Rc::clone(self.anchors.get(&anchor).with_context(unknown)?));
                    continue;
                }
                EventData::SequenceEnd | EventData::MappingEnd | EventData::StreamEnd => {
                    return Ok(nodes);
                }
                _ => continue,
            };
            let node = Rc::new(Node { line, value });
            self.anchors
                .extend(anchor.map(|anchor| (anchor, Rc::clone(&node))));
            nodes.push(node);
        }
    }

    fn invalid(&self, error: &libyaml_safer::Error) -> anyhow::Error {
        let place = match error.problem_mark() {
            Some(mark) => self.source.place(mark.line as usize + 1).to_string(),
            None => self.source.name().to_owned(),
        };
        let problem = error.problem();
        anyhow!(
            "{place}: this is not valid YAML: {problem}. Check the quotes, and indent with spaces"
        )
    }
}
