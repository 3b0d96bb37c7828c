//! Prose in any format, as one text with its headings, blocks and bold runs.
//!
//! An FAQ's questions and a manual's passages are both found in this.

#[cfg_attr(not(all(feature = "html", feature = "pdf")), allow(dead_code))]
mod builder;
#[cfg(feature = "html")]
mod html;
mod markdown;
mod markdown_text;
mod mdx;
mod numbering;
#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "html")]
mod schema_org;
mod sections;
mod word;

use std::ops::Range;

use anyhow::Result;

use super::source::Lines;
use super::{InputFormat, ReadOptions, Source, tidy};
pub(crate) use sections::{Section, is_contents, without_dividers};

/// The level of a `<summary>` or a `<dt>`, which lies below every true heading.
const SUMMARY_LEVEL: usize = 7;

/// The level of a line that only serves as a heading, by being bold or by asking.
pub(crate) const LINE_LEVEL: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    #[cfg_attr(not(feature = "html"), allow(dead_code))]
    Heading,
    Paragraph,
    /// A list, a quotation or the like, which belongs with the paragraph before it.
    List,
    /// Its cells have ` | ` between them.
    Row,
    Code,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub span: Range<usize>,
    pub kind: Kind,
    /// How many containers, such as a page's `div` or a table, hold it.
    pub depth: usize,
    /// How many of those hold the block before it too.
    pub shared: usize,
}

/// A question and its answer.
#[derive(Default)]
pub(crate) struct Pair {
    pub line: usize,
    pub question: String,
    pub answer: String,
    pub anchor: Option<String>,
    /// Other words to find it by.
    pub keywords: Vec<String>,
}

pub(crate) struct Document {
    pub format: InputFormat,
    /// Markdown as it is written, and otherwise with no markup.
    pub text: String,
    /// A Word document's lines are its paragraphs, and a PDF's are its pages.
    pub lines: Lines,
    /// These three are in order.
    pub headings: Vec<Section>,
    pub blocks: Vec<Block>,
    pub bold: Vec<Range<usize>>,
    /// The pairs that a web page declares for search engines.
    pub declared: Vec<Pair>,
    /// The lines that have struck-out text, which is left out.
    struck: Vec<usize>,
}

impl Default for Document {
    fn default() -> Self {
        Self::new(InputFormat::Text, String::new(), Lines::default())
    }
}

impl Document {
    fn new(format: InputFormat, text: String, lines: Lines) -> Self {
        Self {
            format,
            text,
            lines,
            headings: Vec::new(),
            blocks: Vec::new(),
            bold: Vec::new(),
            declared: Vec::new(),
            struck: Vec::new(),
        }
    }

    /// Any `format` that is no other kind of document is plain text.
    pub(crate) fn read(
        source: &Source,
        format: InputFormat,
        options: &ReadOptions,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let document = match format {
            InputFormat::Markdown => markdown::read(source, options),
            InputFormat::Word => word::read(source, notes),
            #[cfg(feature = "html")]
            InputFormat::Html => html::read(source, options, notes),
            #[cfg(feature = "pdf")]
            InputFormat::Pdf => pdf::read(source, notes),
            #[cfg(not(all(feature = "html", feature = "pdf")))]
            #[allow(unreachable_patterns)]
            InputFormat::Html | InputFormat::Pdf => anyhow::bail!(
                "{}: this trainer was built without its `{}` feature. Install it with the default \
                 features, or save the file as .docx",
                source.name(),
                format!("{format:?}").to_lowercase()
            ),
            _ => Ok(Self::of_text(source.text(options)?)),
        }?;
        notes.extend(source.left_out("struck-out text", &document.struck));
        Ok(document)
    }

    /// Plain text, whose blocks lie between blank lines.
    pub(crate) fn of_text(text: String) -> Self {
        let lines = Lines::new(&text);
        let mut document = Self::new(InputFormat::Text, text, lines);
        let (mut spans, mut is_open) = (Vec::<Range<usize>>::new(), false);
        for (start, line) in document.lines_in(0..document.text.len()) {
            let (end, is_filled) = (start + line.len(), !tidy::trimmed(line).is_empty());
            match spans.last_mut().filter(|_| is_open) {
                _ if !is_filled => {}
                Some(span) => span.end = end,
                None => spans.push(start..end),
            }
            is_open = is_filled;
        }
        let block = |span| Block::new(span, Kind::Paragraph);
        document.blocks = spans.into_iter().map(block).collect();
        document
    }

    /// Completes "took the file for an FAQ in …".
    pub(crate) fn medium(&self) -> &'static str {
        match self.format {
            InputFormat::Markdown => "Markdown",
            InputFormat::Html => "a web page",
            InputFormat::Word => "a Word document",
            InputFormat::Pdf => "a PDF",
            _ => "plain text",
        }
    }

    pub(crate) fn is_markdown(&self) -> bool {
        self.format == InputFormat::Markdown
    }

    /// Each line of `span`, and where it starts.
    pub(crate) fn lines_in(&self, span: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
        self.text[span.clone()]
            .split('\n')
            .scan(span.start, |next, line| {
                Some((std::mem::replace(next, *next + line.len() + 1), line))
            })
    }

    /// The words of `span` on one line, with no markup.
    pub(crate) fn words(&self, span: Range<usize>) -> String {
        match self.is_markdown() {
            true => sections::inline_text(&self.text[span]),
            false => tidy::line(&self.text[span]),
        }
    }

    /// The blocks that have some part in `span`.
    pub(crate) fn blocks_in(&self, span: Range<usize>) -> &[Block] {
        let rest = &self.blocks[self
            .blocks
            .partition_point(|own| own.span.end <= span.start)..];
        &rest[..rest.partition_point(|own| own.span.start < span.end)]
    }

    /// The bold run that `line` starts with, after any bullet or number.
    pub(crate) fn bold_start(&self, line: Range<usize>) -> Option<Range<usize>> {
        let first = self.bold.partition_point(|own| own.start < line.start);
        let bold = self.bold.get(first).filter(|own| own.start < line.end)?;
        (!self.text[line.start..bold.start].contains(char::is_alphabetic)).then(|| bold.clone())
    }

    /// Whether every word of `span` is bold.
    pub(crate) fn is_bold(&self, span: Range<usize>) -> bool {
        self.bold_start(span.clone()).is_some_and(|bold| {
            !self.text[bold.end.min(span.end)..span.end].contains(char::is_alphanumeric)
        })
    }
}

impl Block {
    fn new(span: Range<usize>, kind: Kind) -> Self {
        Self {
            span,
            kind,
            depth: 0,
            shared: 0,
        }
    }
}
