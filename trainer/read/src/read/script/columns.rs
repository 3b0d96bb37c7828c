//! The columns of a sheet that hold translations, follow-ups and a test's expectations.

use anyhow::{Context, Result};
use serde::Serialize;
use ts_rs::TS;

use super::times::HOURS;
use super::{ASKED_BY, Expectation, Prompt, VISITOR};
use crate::read::names::is_in;
use crate::read::table::{Cell, Header, Row, Table};
use crate::read::{Source, tidy};

/// ISO 639-1, less `id` and `no`: `question_id` and `question_no` are numbers. Those two languages
/// are named with a region, as in `id-ID`.
const CODES: &str = "af am ar az be bg bn bs ca cs cy da de el en es et eu fa fi fr ga gd gl gu ha \
    he hi hr ht hu hy ig is it iu ja ka kk km kn ko ku ky lb lo lt lv mi mk ml mn mr ms mt my nb ne \
    nl nn pa pl ps pt ro ru rw si sk sl sm so sq sr sv sw ta te th ti tl tr uk ur uz vi xh yi yo zh zu";

/// `text` as a language's code, such as `fr` or `pt-BR`, if it is one.
fn code(text: &str) -> Option<String> {
    let (language, region) = text.split_once(['-', '_']).unwrap_or((text, ""));
    let language = language.to_lowercase();
    let is_known = is_in(CODES, &language);
    match region.len() {
        0 => is_known.then_some(language),
        2..=4 if region.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
            (is_known || ["id", "no"].contains(&&*language)).then(|| format!("{language}-{region}"))
        }
        _ => None,
    }
}

/// The columns that hold a language's questions and answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Translated {
    /// The language's code.
    pub language: String,
    /// Its questions.
    pub question: Option<usize>,
    /// Its answers.
    pub text: Option<usize>,
}

pub(crate) struct DialogueColumns {
    pub translations: Vec<Translated>,
    pub choices: Option<usize>,
    pub after: Option<usize>,
    pub asked_by: Option<usize>,
    /// `hours`, `show_from` and `show_until`.
    pub times: [Option<usize>; 3],
    language: Option<usize>,
    /// QnA Maker's.
    pub number: Option<usize>,
    prompts: Option<usize>,
    context_only: Option<usize>,
    /// A test file's `before`, `row` and `rows`.
    expected: [Option<usize>; 3],
}

impl DialogueColumns {
    /// Among the columns that are not `taken`.
    pub(crate) fn choose(header: &Header, taken: &dyn Fn(usize) -> bool) -> Self {
        let find = |name| {
            header
                .first_of(&[name], &[])
                .ok()?
                .filter(|&own| !taken(own))
        };
        let mut translations = Vec::<Translated>::new();
        for (column, name) in header.names.iter().enumerate() {
            let Some((stem, suffix)) = name.split_once(['_', ' ', '-']) else {
                continue;
            };
            let stem = tidy::column_key(stem);
            let is_ours = ["question", "answer"].contains(&&*stem) && !taken(column);
            let Some(language) = code(suffix.trim_matches(['(', ')', ' '])).filter(|_| is_ours)
            else {
                continue;
            };
            let known = translations.iter().position(|own| own.language == language);
            let own = match known {
                Some(position) => &mut translations[position],
                None => translations.push_mut(Translated {
                    language,
                    ..Translated::default()
                }),
            };
            match &*stem {
                "question" => own.question = Some(column),
                _ => own.text = Some(column),
            }
        }
        let number = find("qnaid");
        Self {
            translations,
            choices: find("choices"),
            after: find("after"),
            asked_by: find(ASKED_BY),
            times: [
                HOURS.into_iter().find_map(find),
                find("showfrom"),
                find("showuntil"),
            ],
            language: find("language"),
            number,
            prompts: number.and(find("prompts")),
            context_only: number.and(find("iscontextonly")),
            expected: ["before", "row", "rows"].map(find),
        }
    }

    pub(crate) fn uses(&self, column: usize) -> bool {
        let translated = self.translations.iter().flat_map(|t| [t.question, t.text]);
        let mut all = translated
            .chain([self.choices, self.after, self.asked_by, self.language])
            .chain(self.times)
            .chain(self.expected);
        all.any(|own| own == Some(column))
    }

    /// The language that the row gives for its columns with no suffix.
    pub(crate) fn language(&self, row: &Row) -> Option<String> {
        code(row.cell(self.language?).as_text()?)
    }

    pub(crate) fn is_visitors(&self, row: &Row) -> bool {
        let cell = self.asked_by.and_then(|own| row.cell(own).as_text());
        cell.is_some_and(|text| text.to_lowercase().contains(VISITOR))
    }

    pub(crate) fn is_context_only(&self, row: &Row) -> bool {
        let cell = self.context_only.and_then(|own| row.cell(own).as_text());
        cell.is_some_and(|text| text.eq_ignore_ascii_case("true") || text == "1")
    }

    /// QnA Maker keeps them as JSON in a cell.
    pub(crate) fn prompts(&self, source: &Source, table: &Table, row: &Row) -> Result<Vec<Prompt>> {
        let Some((column, text)) = self
            .prompts
            .and_then(|own| Some((own, row.cell(own).as_text()?)))
        else {
            return Ok(Vec::new());
        };
        let cell = format!("{}: {}", row.place(source), table.name_cell(row, column));
        Prompt::from_json(text, &cell).with_context(|| {
            format!("{cell} is not a list of prompts as QnA Maker writes them. Export it again")
        })
    }

    /// `None` if the row expects nothing but its answer.
    pub(crate) fn expectation(&self, row: &Row) -> Option<Expectation> {
        let [before, own, rows] = self
            .expected
            .map(|column| match column.map(|c| row.cell(c)) {
                Some(Cell::List(texts)) => texts.clone(),
                Some(Cell::Text(text)) => text.split([';', '\n']).map(tidy::line).collect(),
                _ => Vec::new(),
            });
        let expectation = Expectation {
            before,
            row: own.into_iter().next(),
            rows,
            language: self.language(row),
        };
        (expectation != Expectation::default()).then_some(expectation)
    }
}
