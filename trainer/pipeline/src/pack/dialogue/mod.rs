//! The section for tables, follow-ups and languages.

mod cues;
mod lexicon;
mod names;
mod rows;

use std::collections::HashMap;

use hcnn::format::{Dialogue, Link};

use super::ExportOptions;
use crate::blob::{PackedStrings, Sections};
use crate::content::{Content, conversation_words};
use crate::read::Answer;
use crate::read::script::{PHRASE_LABELS, Piece, Script, Wording, pieces};
use crate::words::{Word, tokens};
use crate::{Result, require};
use lexicon::Lexicon;
use rows::Layout;

/// An answer with all that the sheet says of it. Languages are known by their positions.
#[derive(Default)]
struct AnswerTexts<'c> {
    label: &'c str,
    table: Option<usize>,
    /// Empty where there is no translation.
    texts: Vec<&'c str>,
    buttons: Vec<&'c str>,
    /// The questions that count at any time, and their languages.
    questions: Vec<(usize, &'c str)>,
    suggested: Vec<&'c str>,
    /// Those that count only after an answer, with its position first.
    follow_ups: Vec<(usize, usize, &'c str)>,
}

/// The words of `text`, without the names in its placeholders.
fn words_of(text: &str) -> Vec<Word> {
    let texts = pieces(text).into_iter().filter_map(|piece| match piece {
        Piece::Text(text) => Some(tokens(text)),
        Piece::Hole(..) => None,
    });
    texts.flatten().collect()
}

/// The answers as a program that holds no conversation shows them: it has no row to fill in.
pub(super) fn plain_answers(content: &Content, decline_text: &str) -> Vec<Answer> {
    let mut answers = content.answers.clone();
    for answer in &mut answers {
        if content.script.table_of(&answer.label).is_some() {
            answer.text = Some(decline_text.into());
        }
    }
    answers
}

/// The model's answers, and then those that are only follow-ups.
fn parts<'c>(
    content: &'c Content,
    languages: &[&str],
) -> (Vec<AnswerTexts<'c>>, HashMap<&'c str, usize>) {
    let script = &content.script;
    let (mut parts, mut numbers) = (Vec::new(), HashMap::new());
    for label in content.labels() {
        numbers.insert(label, parts.len());
        parts.push(AnswerTexts {
            label,
            table: script.table_of(label),
            texts: vec![""; languages.len()],
            buttons: vec![""; languages.len()],
            ..AnswerTexts::default()
        });
    }
    let place = |own: &Wording| {
        let language = languages.iter().position(|&code| code == own.language);
        numbers.get(&*own.label).copied().zip(language)
    };
    for own in &script.texts {
        place(own).inspect(|&(part, language)| parts[part].texts[language] = &own.text);
    }
    let follow_ups = script.follow_ups.iter().map(|own| &own.question);
    let questions = follow_ups.rev().chain(script.questions.iter().rev());
    for own in questions.filter(|own| !script.visitors.contains(&own.text)) {
        place(own).inspect(|&(part, language)| parts[part].buttons[language] = &own.text);
    }
    let translated: HashMap<_, _> = (script.questions.iter())
        .filter_map(|own| place(own).map(|(part, language)| ((part, &own.text), language)))
        .collect();
    for (number, answer) in content.answers.iter().enumerate() {
        parts[number].texts[0] = answer.shown();
        parts[number].buttons[0] = content.first_questions.get(number).map_or("", |own| own);
    }
    for own in script.buttons.iter().rev() {
        place(own).inspect(|&(part, language)| parts[part].buttons[language] = &own.text);
    }
    for own in &content.questions {
        if let Some(part) = own.answer {
            let language = translated.get(&(part, &own.text)).unwrap_or(&0);
            parts[part].questions.push((*language, &own.text));
        }
    }
    for own in &content.suggested {
        own.answer
            .inspect(|&part| parts[part].suggested.push(&own.text));
    }
    for own in &script.follow_ups {
        for &after in own.after.iter().filter_map(|label| numbers.get(&**label)) {
            if let Some((part, language)) = place(&own.question) {
                parts[part]
                    .follow_ups
                    .push((after, language, &own.question.text));
            }
        }
    }
    (parts, numbers)
}

/// A language's [`Dialogue::PHRASES`]. An empty one stands for the model's own.
fn phrases(script: &Script, code: &str, options: &ExportOptions, name: &str) -> Vec<String> {
    let given = [&options.decline_text, &options.choice_text, &None];
    let usual = conversation_words::parts(code, "phrases");
    let mut all = vec![code.to_owned()];
    for (place, label) in PHRASE_LABELS.into_iter().enumerate() {
        let is_given = code == script.own_language() && given[place].is_some();
        let own = script.text(label, code).or(usual.get(place).copied());
        let own = own.or(script.text(label, script.own_language()));
        all.push(
            own.filter(|_| !is_given)
                .unwrap_or(["", "", "not listed"][place])
                .into(),
        );
    }
    let space = if conversation_words::base(code) == "fr" {
        " "
    } else {
        ""
    };
    all.push(format!("{name}{space}: {}.", all[3].trim_end_matches('.')));
    all
}

/// The section, unless the sheet is plain.
pub(super) fn section(content: &Content, options: &ExportOptions) -> Result<Sections> {
    let (script, mut sections) = (&content.script, Sections::default());
    if script.is_plain() {
        return Ok(sections);
    }
    let mut languages: Vec<_> = script.languages.iter().map(String::as_str).collect();
    languages.resize(
        languages.len().clamp(1, Dialogue::MAX_LANGUAGES),
        Script::USUAL_LANGUAGE,
    );
    let (parts, numbers) = parts(content, &languages);
    let layout = Layout::new(script, &parts, &languages)?;
    let rows = layout.rows();
    require!(
        rows.len().max(parts.len()) < usize::from(u16::MAX),
        TooLarge,
        "a model holds {} answers, and as many rows in all its directories; remove some",
        u16::MAX - 1
    );

    let mut strings = Vec::new();
    for (language, code) in languages.iter().enumerate() {
        strings.extend(phrases(
            script,
            code,
            options,
            &rows::name_placeholder(language),
        ));
    }
    for (number, part) in parts.iter().enumerate() {
        let is_known = number < content.answers.len();
        strings.push(if is_known { "" } else { part.label }.into());
        for language in 0..languages.len() {
            let first = content.first_questions.get(number).map(String::as_str);
            let is_in_model = [is_known, first == Some(part.buttons[0])];
            for ((own, is_button), is_in_model) in [(&part.texts, false), (&part.buttons, true)]
                .into_iter()
                .zip(is_in_model)
            {
                // A text that falls back still takes its row's name in this language.
                let text = [own[language], own[0]]
                    .into_iter()
                    .find(|text| !text.is_empty());
                strings.push(match part.table {
                    Some(table) => {
                        layout.template(text.unwrap_or_default(), table, language, is_button)
                    }
                    None if language == 0 && is_in_model => String::new(),
                    None => own[language].into(),
                });
            }
            if options.labels_only && part.table.is_none() {
                let text = strings.len() - 2;
                strings[text].clear();
            }
        }
    }
    let first_row = strings.len() as u32;
    let cell = char::from(Dialogue::CELL).to_string();
    strings.extend(
        rows.iter()
            .map(|row| row.join(&cell).trim_end_matches(&cell).to_owned()),
    );
    let strings = PackedStrings::new(strings);

    let mut links = links(script, &parts, &numbers, content.answers.len());
    for [row, kind, own] in content.own_answers() {
        links.extend([(Link::Own, row, kind), (Link::Own, row, own)]);
    }
    let names: Vec<_> = rows.iter().map(|row| &row[1..=layout.name_cells]).collect();
    let mut lexicon = Lexicon::new(&parts, &languages, &names);
    cues::add(&mut lexicon, &parts, &links, &languages, &names, content);
    let (row_bits, index) = names::index(&names, &lexicon);
    let links = links
        .iter()
        .flat_map(|&(link, from, to)| [link as u16, from as u16, to as u16]);
    sections.add(&Dialogue {
        languages: languages.len() as u8,
        eliding: lexicon.eliding,
        name_cells: layout.name_cells as u8,
        row_bits,
        first_row,
        strings: strings.view().strings,
        ends: strings.view().ends,
        words: &lexicon.to_bytes(),
        names: &index,
        links: &Vec::from_iter(links.flat_map(u16::to_le_bytes)),
    });
    Ok(sections)
}

/// The first `known` of the `parts` can be asked for at any time.
fn links(
    script: &Script,
    parts: &[AnswerTexts<'_>],
    numbers: &HashMap<&str, usize>,
    known: usize,
) -> Vec<(Link, usize, usize)> {
    let (mut links, mut end) = (Vec::new(), 0);
    let number = |label: &String| numbers.get(label.as_str()).copied();
    for (place, table) in script.tables.iter().enumerate() {
        end += table.rows.len() * usize::from(script.uses.iter().any(|own| own.1 == place));
        links.push((Link::End, 0, end));
    }
    for (answer, table) in script
        .uses
        .iter()
        .filter_map(|own| Some((number(&own.0)?, own.1)))
    {
        links.push((Link::Table, answer, table));
        links.extend((answer < known).then_some((Link::Kind, table, answer)));
    }
    let mut follows = Vec::new();
    for (from, to) in script
        .choices
        .iter()
        .filter_map(|c| number(&c.0).zip(number(&c.1)))
    {
        links.push((Link::Choice, from, to));
        follows.push((from, to));
    }
    for (to, part) in parts.iter().enumerate() {
        follows.extend(part.follow_ups.iter().map(|own| (own.0, to)));
    }
    follows.sort_unstable();
    follows.dedup();
    links.extend(
        follows
            .into_iter()
            .map(|(from, to)| (Link::FollowUp, from, to)),
    );
    links
}
