//! The section for opening hours and dated answers: each schedule, worked out day by day.

use std::collections::{BTreeMap, HashMap};

use chrono::{Days, NaiveDate};
use hcnn::format::{Fact, Saying, TimeWord, Timetable};

use super::phrases::{keys, misspelt_keys, to_bytes};
use crate::blob::{PackedStrings, Sections};
use crate::content::{Content, conversation_words};
use crate::read::hours::{Schedule, list, named_dates};
use crate::read::script::Script;
use crate::{Result, require};

/// The days since 1 January 2000.
fn day(date: NaiveDate) -> u16 {
    let first = NaiveDate::from_ymd_opt(2000, 1, 1).unwrap_or_default();
    (date - first).num_days().clamp(0, u16::MAX.into()) as u16
}

fn phrases(languages: &[&str]) -> Vec<u8> {
    let (mut codes, mut lesser) = (BTreeMap::new(), BTreeMap::new());
    let common = Vec::from_iter(
        languages
            .iter()
            .map(|code| conversation_words::common(code)),
    );
    for (at, code) in languages.iter().enumerate() {
        let numbered = |name, first: u16| list(code, name).into_iter().zip(first..);
        let dates = named_dates(code)
            .map(|(month, day, names)| (names, TimeWord::DATE + (month << 5 | day) as u16));
        let lists = numbered("asks", TimeWord::FILLER).chain(numbered("days", TimeWord::MONDAY));
        for (names, word) in lists
            .chain(numbered("months", TimeWord::JANUARY))
            .chain(dates)
        {
            // "Mon" is no day where French is spoken too.
            let is_foreign = |name: &&str| {
                let others = common.iter().enumerate().filter(|own| own.0 != at);
                word >= TimeWord::MONDAY
                    && others
                        .flat_map(|own| own.1)
                        .any(|own| own.iter().copied().eq(name.chars()))
            };
            let all = if word == TimeWord::FILLER {
                &mut lesser
            } else {
                &mut codes
            };
            for key in names
                .split(',')
                .filter(|own| !is_foreign(own))
                .flat_map(keys)
            {
                all.entry(key).or_insert(word);
            }
            if matches!(word, TimeWord::TODAY..TimeWord::MORNING | TimeWord::WEEKEND | TimeWord::MONDAY..TimeWord::JANUARY)
            {
                lesser.extend(misspelt_keys(names).into_iter().map(|key| (key, word)));
            }
        }
    }
    lesser.append(&mut codes);
    to_bytes(&lesser)
}

/// A language's [`Saying`]s.
fn sayings(code: &str) -> Vec<String> {
    let code = if list(code, "says").is_empty() {
        Script::USUAL_LANGUAGE
    } else {
        code
    };
    let names = [list(code, "days"), list(code, "months")].concat();
    let names = names.into_iter().filter_map(|own| own.split(',').next());
    let mut all = Vec::from_iter(
        list(code, "says")
            .into_iter()
            .chain(names)
            .map(String::from),
    );
    all[Saying::End as usize] += "\n\n";
    all
}

/// The rows and the spans of the schedules so far.
#[derive(Default)]
struct Schedules<'c> {
    rows: BTreeMap<u32, u16>,
    numbers: HashMap<&'c str, Option<u16>>,
    spans: Vec<[u16; 2]>,
    /// Where each day's hours start among the spans.
    starts: HashMap<Vec<[u16; 2]>, usize>,
}

impl<'c> Schedules<'c> {
    /// The number of the schedule in `cell`, if it holds one.
    fn add(&mut self, cell: &'c str, first: NaiveDate) -> Option<u16> {
        let number = self.numbers.len() as u16;
        *self.numbers.entry(cell).or_insert_with(|| {
            let (schedule, mut week) = (Schedule::parse(cell).ok()??, [None; 7]);
            for day in 0..Timetable::DAYS {
                let start = *self
                    .starts
                    .entry(schedule.on(first + Days::new(day.into())))
                    .or_insert_with_key(|own| {
                        self.spans.extend(own.iter().chain(&[[0; 2]]));
                        self.spans.len() - own.len() - 1
                    });
                if week[usize::from(day % 7)].replace(start) != Some(start) {
                    self.rows
                        .insert(Timetable::change(number, day), start as u16);
                }
            }
            Some(number)
        })
    }
}

/// The section, if any answer has hours or dates.
pub(super) fn section(content: &Content) -> Result<Sections> {
    let (script, mut schedules, mut facts) = (&content.script, Schedules::default(), Vec::new());
    let Some(first) = script.today else {
        return Ok(Sections::default());
    };
    for (answer, label) in (0..u16::MAX).zip(content.labels()) {
        let times = script.times.get(label);
        let own = times.and_then(|own| schedules.add(own.hours.as_ref()?, first));
        let own = own.or(content.shows_row_hours(label).then_some(Timetable::BY_ROW));
        facts.push((Fact::AnswerHours, answer, own));
        facts.push((Fact::From, answer, times.and_then(|own| own.from).map(day)));
        facts.push((
            Fact::Until,
            answer,
            times.and_then(|own| own.until).map(day),
        ));
    }
    let cells = content.used_tables().flat_map(|(_, table)| {
        let column = table.hours_column();
        table.rows.iter().map(move |row| row.get(column?))
    });
    for (row, cell) in (0..u16::MAX).zip(cells) {
        facts.push((
            Fact::RowHours,
            row,
            cell.and_then(|own| schedules.add(own, first)),
        ));
    }
    require!(
        schedules.numbers.len() <= Timetable::MAX_SCHEDULES
            && schedules.spans.len() <= u16::MAX.into(),
        TooLarge,
        "there are too many different opening hours for one model; remove some rows"
    );
    let facts = facts
        .into_iter()
        .filter_map(|(fact, number, value)| Some((Timetable::key(fact, number), value?)));
    let (has_hours, mut rows) = (!schedules.rows.is_empty(), schedules.rows);
    rows.extend(facts);
    let languages = if has_hours {
        content.spoken()
    } else {
        Vec::new()
    };
    let strings = PackedStrings::new(languages.iter().flat_map(|code| sayings(code)));
    Ok(Sections::of(&Timetable {
        first_day: day(first),
        phrases: &phrases(&languages),
        rows: &to_bytes(&rows),
        spans: &Vec::from_iter(
            schedules
                .spans
                .as_flattened()
                .iter()
                .flat_map(|own| own.to_le_bytes()),
        ),
        strings: strings.view().strings,
        ends: strings.view().ends,
    }))
}
