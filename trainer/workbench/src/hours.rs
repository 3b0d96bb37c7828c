//! Shows the keeper how opening hours are read, and proposes them from an answer's text.

use chrono::NaiveDate;
use hcnn_pipeline::content::conversation_words;
use hcnn_pipeline::read::hours::Schedule;
use hcnn_pipeline::read::{Dataset, Place};
use hcnn_pipeline::words::tokens;
use hcnn_project::clock::today;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A row's `hours` cell, and its answer's text.
#[derive(Deserialize, TS)]
pub struct HoursRow {
    cell: String,
    text: String,
}

#[derive(Serialize, TS)]
pub struct Week {
    /// The cell, or if that is empty the one that is proposed.
    cell: String,
    /// Today and the next six days, each with its hours; none if the cell is no schedule.
    days: Vec<[String; 2]>,
    /// Why the cell is unclear.
    fault: Option<String>,
}

impl Week {
    pub fn new(HoursRow { cell, text }: HoursRow) -> Self {
        let proposed = cell.trim().is_empty().then(|| Schedule::propose(&text));
        let cell = proposed.flatten().unwrap_or(cell);
        let schedule = Schedule::parse(&cell);
        let week = |own| today().iter_days().take(7).map(move |date| day(own, date));
        let days = schedule.iter().flatten().flat_map(week).collect();
        Self {
            cell,
            days,
            fault: schedule.err(),
        }
    }
}

fn day(schedule: &Schedule, date: NaiveDate) -> [String; 2] {
    let time = |minutes: u16| format!("{}:{:02}", minutes / 60, minutes % 60);
    let spans = Vec::from_iter(schedule.on(date).iter().map(|own| own.map(time).join("–")));
    let hours = if spans.is_empty() {
        "Closed".into()
    } else {
        spans.join(", ")
    };
    [date.format("%a %-d %b").to_string(), hours]
}

/// The first row of each answer that is asked for its opening hours, and has them only in its text.
pub fn unconfirmed(data: &Dataset) -> Vec<&Place> {
    let lists = conversation_words::words(data.script.own_language(), "time");
    let (telling, mut places) = (lists.into_iter().next().unwrap_or_default(), Vec::new());
    let mut is_seen = vec![false; data.answers.len()];
    for (answer, question) in data
        .questions
        .iter()
        .filter_map(|own| Some((own.answer?, own)))
    {
        let own = &data.answers[answer];
        if !std::mem::replace(&mut is_seen[answer], true)
            && data
                .script
                .times
                .get(&own.label)
                .is_none_or(|own| own.hours.is_none())
            && tokens(&question.text)
                .iter()
                .any(|word| telling.contains(word))
            && Schedule::propose(own.shown()).is_some()
        {
            places.push(&question.place);
        }
    }
    places
}
