//! Turns logs into what the keeper should add: the misses, grouped and counted, with likely answers.

mod given;
mod groups;
mod likely;
mod printed;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use given::Given;
pub use likely::{Likely, for_sheet};
pub use printed::Listed;

use crate::Result;
use crate::deliver::log::{Outcome, Record};
use crate::read::{Dataset, Place};
use crate::words::{count_words, phrasing};
use likely::Adviser;

/// Fewer equal records than this at the end of one log and the start of another may be chance.
const LEAST_OVERLAP: usize = 5;

/// The model is asked about this many groups, the commonest. No keeper reads further in one go.
const MOST_ADVISED: usize = 2000;

/// The questions that the keeper has dealt with. One comes back if a later version is asked it too.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reviewed(BTreeSet<(u32, String)>);

impl Reviewed {
    /// Adds those of `records` that ask one of `questions`.
    pub fn add<'q>(&mut self, questions: impl Iterator<Item = &'q str>, records: &[Record]) {
        let phrasings: HashSet<_> = questions.map(phrasing).collect();
        let keys = records.iter().map(Self::key);
        self.0.extend(keys.filter(|key| phrasings.contains(&key.0)));
    }

    fn key(record: &Record) -> (u32, String) {
        (phrasing(&record.question), record.content_version.clone())
    }
}

/// The length of the longest run that ends `first`, or lies within it, and starts `second`, by
/// Knuth, Morris and Pratt's search.
fn overlap(first: &[Record], second: &[Record]) -> usize {
    let (mut borders, mut length) = (vec![0], 0);
    let step = |borders: &[usize], mut length: usize, record: &Record| {
        while length > 0 && second[length] != *record {
            length = borders[length - 1];
        }
        length + usize::from(second[length] == *record)
    };
    for record in second.iter().skip(1) {
        borders.push(step(&borders, borders[borders.len() - 1], record));
    }
    for record in first {
        if length < second.len() {
            length = step(&borders, length, record);
        }
    }
    if length < LEAST_OVERLAP { 0 } else { length }
}

/// The records of all `logs`. Those that a later download of the same log repeats count once.
pub fn join(logs: &[Vec<Record>]) -> Vec<Record> {
    let mut all = Vec::new();
    for (position, log) in logs.iter().enumerate() {
        let repeated = logs.iter().enumerate().map(|(at, other)| {
            // Of two that start alike, the earlier keeps what they share.
            let is_own = at == position || at > position && overlap(log, other) > 0;
            if is_own { 0 } else { overlap(other, log) }
        });
        all.extend_from_slice(&log[repeated.max().unwrap_or(0)..]);
    }
    all
}

/// One way in which visitors put a question.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Wording {
    /// A number to know it by, which holds none of its words.
    pub id: u32,
    /// As it was first typed.
    pub question: String,
    /// The code of the language that it was answered in.
    pub language: String,
    /// How often it was asked.
    pub count: usize,
    /// Whether it has just the key words of its group's first, and so surely means the same.
    pub is_alike: bool,
}

impl Wording {
    /// `records` have one phrasing.
    fn new(records: &[&Record], is_alike: bool) -> Self {
        Self {
            id: phrasing(&records[0].question),
            question: records[0].question.clone(),
            language: records[0].language.clone(),
            count: records.len(),
            is_alike,
        }
    }
}

/// Misses that seem to ask the same.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Group {
    /// The commonest first.
    pub wordings: Vec<Wording>,
    /// How many misses there are in all.
    pub count: usize,
    /// How many got neither an answer nor choices.
    pub declined: usize,
    /// How many got choices.
    pub offered: usize,
    /// How many got an answer that the visitor said did not help.
    pub unhelpful: usize,
    /// The answer that most of those got.
    pub rejected: Option<Likely>,
    /// What that answer said to them, if their model is still at hand.
    pub said: Option<String>,
    /// Where the sheet has the first wording already. Then it is the answer that needs mending.
    pub place: Option<Place>,
    /// The answers that visitors tapped, and then the model's guesses.
    pub likely: Vec<Likely>,
}

/// What some logs show.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Review {
    /// How many questions they hold.
    pub questions: usize,
    /// How many got an answer at once, and no complaint.
    pub answered: usize,
    /// How many of the others are in the sheet by now, were set aside, or have no word.
    pub settled: usize,
    /// The first and the last day that they name.
    pub days: Option<[String; 2]>,
    /// The rest, the commonest first.
    pub groups: Vec<Group>,
    /// The answers to typed questions that neither the sheet, the visitor nor the keeper vouches for.
    pub given: Vec<Given>,
}

impl Review {
    /// `data` is what the sheets hold now, and `blob` the newest model. Either may be missing.
    /// The `earlier` models are those that may have written the records.
    pub fn new(
        records: &[Record],
        data: Option<&Dataset>,
        blob: Option<&[u8]>,
        earlier: &[Vec<u8>],
        reviewed: &Reviewed,
    ) -> Result<Self> {
        let own = data.iter().flat_map(|data| &data.questions);
        let places: HashMap<_, _> = own.map(|q| (phrasing(&q.text), &q.place)).collect();
        let misses = records.iter().filter(|record| record.is_miss());
        let pending = misses.clone().filter(|record| {
            let key = Reviewed::key(record);
            let is_added = record.outcome != Outcome::Answer && places.contains_key(&key.0);
            count_words(&record.question) > 0 && !is_added && !reviewed.0.contains(&key)
        });
        let pending: Vec<_> = pending.collect();
        let model = blob.map(hcnn::Model::from_bytes).transpose()?;
        let earlier = Vec::from_iter(
            earlier
                .iter()
                .filter_map(|blob| Some((hcnn::Model::from_bytes(blob).ok()?, &blob[..]))),
        );
        let mut adviser = Adviser::new(data, model.as_ref().zip(blob))?;
        let (mut gathered, mut groups) = (groups::gather(&pending, data), Vec::new());
        gathered.sort_by_key(|own| Reverse(own.1.len()));
        for (wordings, records) in gathered {
            let count = |outcome| records.iter().filter(|own| own.outcome == outcome).count();
            let question = (groups.len() < MOST_ADVISED).then_some(&*wordings[0].question);
            let (likely, rejected) = adviser.advise(question, &records)?;
            groups.push(Group {
                said: rejected
                    .as_ref()
                    .and_then(|own| own.as_said(&records, &earlier)),
                count: records.len(),
                declined: count(Outcome::Declined),
                offered: count(Outcome::Choices),
                unhelpful: count(Outcome::Answer),
                place: places.get(&wordings[0].id).map(|&own| own.clone()),
                rejected,
                likely,
                wordings,
            });
        }
        let taps = |group: &Group| group.likely.first().map_or(0, |own| own.taps);
        groups.sort_by_key(|group| Reverse((group.count, group.unhelpful, taps(group))));
        let unchecked = records.iter().filter(|record| {
            let (key, is_typed) = (Reviewed::key(record), !record.button);
            let is_vouched = record.helped.is_some() || places.contains_key(&key.0);
            is_typed && !record.is_miss() && !is_vouched && !reviewed.0.contains(&key)
        });
        let days = || records.iter().filter_map(|record| record.day.clone());
        Ok(Self {
            questions: records.len(),
            answered: records.len() - misses.clone().count(),
            settled: misses.count() - pending.len(),
            days: days().min().zip(days().max()).map(Into::into),
            groups,
            given: given::list(unchecked, &adviser),
        })
    }
}
