//! Rewords a text with the keeper's synonyms, so that the device needs no table of them.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use crate::words::{Word, placed_words};

/// A long text with many synonyms gets no more rewordings than this.
const MOST_REWORDINGS: usize = 24;

/// Groups of phrases that mean the same.
pub struct Synonyms<'c> {
    /// By a phrase's words, the other phrases of its groups.
    others: HashMap<Vec<Word>, Vec<&'c str>>,
    longest: usize,
}

impl<'c> Synonyms<'c> {
    /// A phrase may be in several groups, which does not join them.
    pub fn new(groups: &'c [Vec<String>]) -> Self {
        let mut others = HashMap::<Vec<Word>, Vec<&str>>::new();
        for group in groups {
            for phrase in group {
                let words = placed_words(phrase).into_iter().map(|word| word.0);
                let rest = group
                    .iter()
                    .filter(|other| *other != phrase)
                    .take(MOST_REWORDINGS);
                others
                    .entry(words.collect())
                    .or_default()
                    .extend(rest.map(String::as_str));
            }
        }
        Self {
            longest: others.keys().map(Vec::len).max().unwrap_or(0),
            others,
        }
    }

    /// Where each listed phrase is in `text`, with each of its synonyms. Of two phrases that start
    /// together, the longer counts.
    fn find(&self, text: &str) -> Vec<(Range<usize>, &'c str)> {
        let text = if self.longest == 0 { "" } else { text };
        let (words, places): (Vec<_>, Vec<_>) = placed_words(text).into_iter().unzip();
        let (mut found, mut start) = (Vec::new(), 0);
        while start < words.len() && found.len() < MOST_REWORDINGS {
            let mut ends = (start + 1..=words.len().min(start + self.longest)).rev();
            let phrase =
                ends.find_map(|end| Some((end, &self.others.get(&words[start..end])?[..])));
            let (end, others) = phrase.unwrap_or((start + 1, &[]));
            found.extend(
                others
                    .iter()
                    .map(|&other| (places[start].start..places[end - 1].end, other)),
            );
            start = end;
        }
        found.truncate(MOST_REWORDINGS);
        found
    }

    /// `text` with each of its phrases in turn swapped for each synonym.
    pub fn reword(&self, text: &str) -> Vec<String> {
        let swapped = |(place, other): (Range<usize>, &str)| {
            [&text[..place.start], other, &text[place.end..]].concat()
        };
        self.find(text).into_iter().map(swapped).collect()
    }

    /// The distinct synonyms of the phrases in `text`.
    pub fn of_phrases_in(&self, text: &str) -> Vec<&'c str> {
        let others = self.find(text).into_iter().map(|(_, other)| other);
        others.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_are_swapped_and_the_longest_phrase_wins() {
        let groups = [vec!["ER", "emergency room"], vec!["emergency", "crisis"]];
        let groups = groups.map(|group| group.into_iter().map(String::from).collect());
        let synonyms = Synonyms::new(&groups);
        assert_eq!(
            synonyms.reword("Where is the er?"),
            ["Where is the emergency room?"]
        );
        assert_eq!(
            synonyms.reword("Emergency-room emergency"),
            ["ER emergency", "Emergency-room crisis"]
        );
        assert!(synonyms.reword("Her error").is_empty());
    }
}
