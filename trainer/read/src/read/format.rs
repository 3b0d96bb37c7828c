//! Tells what kind of file a source is.

use anyhow::{Result, bail};

use super::archive::Archive;
use super::{InputFormat, ReadOptions, Source, columns, faq, fasttext, table, tidy};

const EXTENSIONS: [(InputFormat, &[&str]); 10] = [
    (InputFormat::Csv, &["csv", "tsv", "tab"]),
    (InputFormat::Xlsx, &["xlsx", "xlsm", "xls", "ods"]),
    (InputFormat::Json, &["json", "jsonl", "ndjson", "jsonld"]),
    (InputFormat::Qna, &["qna", "lu"]),
    (InputFormat::Rasa, &["yml", "yaml"]),
    (InputFormat::Markdown, &["md", "markdown", "mdx"]),
    (InputFormat::Html, &["html", "htm", "xhtml"]),
    (InputFormat::Word, &["docx", "docm"]),
    (InputFormat::Pdf, &["pdf"]),
    (InputFormat::Dialogflow, &["zip"]),
];

/// The extensions that no reader understands, and what to save such a file as.
const UNREAD: [(&[&str], &str); 3] = [
    (&["doc", "odt", "pages", "rtf", "epub"], ".docx"),
    (&["xlsb", "numbers", "fods"], ".xlsx"),
    (&["mht", "mhtml", "webarchive"], ".html"),
];

impl InputFormat {
    /// The format that a file's `extension` names, in any case. `.txt` may be several, and is `Text`.
    #[doc(hidden)]
    pub fn of_extension(extension: &str) -> Option<Self> {
        let extension = &*extension.to_lowercase();
        let named = EXTENSIONS.iter().find(|own| own.1.contains(&extension));
        (named.map(|own| own.0)).or(matches!(extension, "txt" | "text").then_some(Self::Text))
    }

    /// Whether it is prose, which may be an FAQ or a manual.
    #[doc(hidden)]
    pub fn is_document(self) -> bool {
        matches!(
            self,
            Self::Markdown | Self::Text | Self::Html | Self::Word | Self::Pdf
        )
    }
}

impl Source {
    /// The format that `options` or the extension names, or else that the content shows.
    pub fn format(&self, options: &ReadOptions) -> Result<InputFormat> {
        let (name, extension) = (self.name(), self.extension());
        let named = InputFormat::of_extension(&extension).filter(|&own| own != InputFormat::Text);
        if let Some(format) = options.input_format.or(named) {
            return Ok(format);
        }
        if let Some(remedy) = unread(&extension) {
            bail!("{name}: .{extension} files are not read. Save it as {remedy}");
        }
        if matches!(&*extension, "hcnn" | "ckpt" | "uf2") {
            bail!("{name} is the trainer's output. Name a file of questions here");
        }
        // Several formats share .txt, and a pipe has no name.
        if self.bytes().starts_with(b"%PDF-") {
            return Ok(InputFormat::Pdf);
        }
        if self.bytes().starts_with(b"PK\x03\x04") {
            let archive = Archive::open(self, "an archive")?;
            return Ok(match () {
                () if archive.has("word/document.xml") => InputFormat::Word,
                () if archive.has("xl/workbook.xml") || archive.has("content.xml") => {
                    InputFormat::Xlsx
                }
                () => InputFormat::Dialogflow,
            });
        }
        let text = self.text(options)?;
        let first = tidy::trimmed(&text).lines().next().unwrap_or_default();
        let start = String::from_iter(first.chars().take(14)).to_lowercase();
        Ok(if first.starts_with(['{', '[']) {
            InputFormat::Json
        } else if first.contains(fasttext::LABEL_PREFIX) {
            InputFormat::Fasttext
        } else if start == "<!doctype html" || start.starts_with("<html") {
            InputFormat::Html
        } else if !is_table(self, &text, options) && faq::has_questions(&text) {
            InputFormat::Text
        } else {
            InputFormat::Csv
        })
    }
}

/// What to save a file as, if its `extension` is that of a document or a sheet that is not read.
pub(super) fn unread(extension: &str) -> Option<&'static str> {
    let found = UNREAD.iter().find(|own| own.0.contains(&extension));
    found.map(|own| own.1)
}

fn is_table(source: &Source, text: &str, options: &ReadOptions) -> bool {
    let named = [
        &options.delimiter,
        &options.question_column,
        &options.answer_column,
        &options.label_column,
    ];
    options.no_header
        || named.iter().any(|own| own.is_some())
        || table::has_header(source, text, &|header| columns::is_header(header, options))
}
