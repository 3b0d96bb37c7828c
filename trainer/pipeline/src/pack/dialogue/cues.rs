//! The words that choose among a table's answers, or among an answer's follow-ups.

use std::collections::{BTreeMap, BTreeSet};

use hcnn::format::{Dialogue, Link};

use super::{AnswerTexts, Lexicon, words_of};
use crate::content::conversation_words::{self as lists, SUBJECTS};
use crate::content::typos::typos;
use crate::content::{Content, Respeller, Synonyms};
use crate::learn::distilled::topics::row_words;
use crate::words::{Word, stem};

/// A word that belongs with an answer, but does not ask for it.
const FITS: u8 = 1;
/// A word of its text.
const HINTS: u8 = 2;
/// A word of its questions.
const ASKS: u8 = 3;

type Stems = BTreeSet<u32>;

/// The stems of `texts`, those of common words too.
fn all_stems<'t>(texts: impl Iterator<Item = &'t str>) -> Stems {
    texts.flat_map(words_of).map(|word| stem(&word)).collect()
}

struct Reader<'r> {
    lexicon: &'r Lexicon,
    synonyms: Synonyms<'r>,
    respeller: Respeller,
    languages: &'r [&'r str],
}

impl Reader<'_> {
    /// The stems that are not common in `texts` and their synonyms.
    fn stems<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Stems {
        let mut stems = Stems::new();
        for text in texts {
            let texts = self.synonyms.of_phrases_in(text).into_iter().chain([text]);
            let words = texts
                .flat_map(words_of)
                .filter(|word| !self.lexicon.is_common(word));
            stems.extend(words.map(|word| stem(&word)));
        }
        stems
    }

    /// The words of an answer's `questions`, and the usual ways to ask the same, with their values.
    fn asking(&self, questions: &[&str]) -> (Stems, BTreeMap<u32, u8>) {
        let all = all_stems(questions.iter().copied());
        let mut usual = BTreeMap::new();
        for subject in SUBJECTS {
            let lists: Vec<_> = self
                .languages
                .iter()
                .map(|code| lists::words(code, subject))
                .collect();
            // "When" or "much" makes a subject only of a question that has no more telling word.
            let has = |part: usize| {
                let mut words = lists.iter().filter_map(|list| list.get(part)).flatten();
                words.any(|word| all.contains(&stem(word)))
            };
            let is_bare = questions.iter().any(|&own| self.stems([own]).len() <= 1);
            if has(0) || has(1) && is_bare {
                for (words, value) in lists
                    .iter()
                    .flat_map(|list| list.iter().zip([ASKS + 1, ASKS, HINTS]))
                {
                    usual.extend(words.iter().map(|word| (stem(word), value)));
                }
            }
        }
        let mut own = self.stems(questions.iter().copied());
        if own.is_empty() && usual.is_empty() {
            own = all;
        }
        (own, usual)
    }

    /// The cues that tell the answers of one table apart.
    fn kinds(&self, kinds: &[&AnswerTexts<'_>]) -> Vec<BTreeMap<u32, u8>> {
        let asking = |part: &&AnswerTexts<'_>| {
            self.asking(&Vec::from_iter(part.questions.iter().map(|own| own.1)))
        };
        let asking: Vec<_> = kinds.iter().map(asking).collect();
        let hints =
            |part: &&AnswerTexts<'_>| self.stems(part.texts.iter().chain(&part.suggested).copied());
        let hints: Vec<_> = kinds.iter().map(hints).collect();
        let typed = |part: &&AnswerTexts<'_>| all_stems(part.questions.iter().map(|own| own.1));
        let typed: Vec<_> = kinds.iter().map(typed).collect();
        let cues = |(place, (own, usual)): (usize, &(Stems, BTreeMap<u32, u8>))| {
            let others = || (0..kinds.len()).filter(move |&other| other != place);
            let is_asked = |stem| others().any(|other| asking[other].0.contains(stem));
            let is_usual = |stem| others().any(|other| asking[other].1.contains_key(stem));
            let mut cues = BTreeMap::new();
            for stem in hints[place]
                .iter()
                .filter(|&stem| !is_asked(stem) && !is_usual(stem))
            {
                let is_shared = others().any(|other| hints[other].contains(stem));
                cues.insert(*stem, if is_shared { FITS } else { HINTS });
            }
            cues.extend(
                own.iter()
                    .map(|stem| (*stem, if is_asked(stem) { FITS } else { ASKS })),
            );
            // "Who is in room 4?" is about a place too, but "where" belongs to the answer that says it.
            let is_taken = |stem| {
                !own.contains(stem)
                    && !typed[place].contains(stem)
                    && (is_asked(stem) || others().any(|other| typed[other].contains(stem)))
            };
            cues.extend(usual.iter().filter(|(stem, _)| !is_taken(stem)));
            let questions = kinds[place]
                .questions
                .iter()
                .flat_map(|own| words_of(own.1));
            let lists = self
                .languages
                .iter()
                .flat_map(|code| SUBJECTS.map(|list| lists::words(code, list)));
            let telling = lists.filter_map(|list| list.into_iter().next()).flatten();
            self.add_typos(&mut cues, questions.chain(telling));
            cues
        };
        asking.iter().enumerate().map(cues).collect()
    }

    /// Adds the typos that a visitor may make in the `words` among `cues`, as core mends none here.
    fn add_typos(&self, cues: &mut BTreeMap<u32, u8>, words: impl Iterator<Item = Word>) {
        for word in words.filter(|word| word.len() >= 5) {
            let Some(&value @ ASKS..) = cues.get(&stem(&word)) else {
                continue;
            };
            for typo in typos(&word).filter(|typo| !self.lexicon.has(typo)) {
                cues.entry(stem(&typo)).or_insert(ASKS.min(value));
            }
        }
    }

    /// The cues for `part` straight after `parent`.
    fn follow_up(&self, parent: &AnswerTexts<'_>, part: &AnswerTexts<'_>) -> BTreeMap<u32, u8> {
        let questions = |part: &AnswerTexts<'_>| -> Vec<String> {
            let all = part
                .questions
                .iter()
                .map(|own| own.1)
                .chain(part.follow_ups.iter().map(|own| own.2));
            all.flat_map(|own| [vec![own.into()], self.respeller.respell(own)].concat())
                .collect()
        };
        let [before, own] = [parent, part].map(questions);
        let has_number = own
            .iter()
            .any(|own| own.contains(|c: char| c.is_ascii_digit()));
        let (own, usual) = self.asking(&Vec::from_iter(own.iter().map(String::as_str)));
        let mut cues = BTreeMap::from_iter(has_number.then_some((Dialogue::NUMBERED, FITS)));
        cues.extend(
            // The 5 of "5:15" does not ask for year 4.
            (self.stems(
                part.texts
                    .iter()
                    .flat_map(|text| text.split(|c: char| has_number && c.is_ascii_digit())),
            ))
            .into_iter()
            .map(|stem| (stem, HINTS)),
        );
        cues.extend(usual.into_keys().map(|stem| (stem, HINTS)));
        let before = self.stems(before.iter().map(String::as_str));
        // To say the subject again asks for nothing new.
        let is_new = own.iter().any(|stem| !before.contains(stem));
        cues.extend(own.into_iter().map(|stem| (stem, ASKS)));
        for stem in before {
            if is_new || cues.get(&stem) != Some(&ASKS) {
                cues.insert(stem, FITS);
            }
        }
        cues
    }
}

/// Adds the cues of every answer that `links` lead to, and the words that describe each row.
pub(super) fn add(
    lexicon: &mut Lexicon,
    parts: &[AnswerTexts<'_>],
    links: &[(Link, usize, usize)],
    languages: &[&str],
    names: &[&[String]],
    content: &Content,
) {
    let groups = [
        content.synonyms.clone(),
        lists::groups(languages, "replies"),
    ]
    .concat();
    let reader = Reader {
        lexicon,
        synonyms: Synonyms::new(&groups),
        respeller: Respeller::new(languages, 100),
        languages,
    };
    let mut all = BTreeMap::new();
    for table in 0..content.script.tables.len() {
        let kinds = links
            .iter()
            .filter(|own| (own.0, own.1) == (Link::Kind, table));
        let (numbers, kinds): (Vec<_>, Vec<_>) = kinds.map(|own| (own.2, &parts[own.2])).unzip();
        all.extend(numbers.into_iter().zip(reader.kinds(&kinds)));
    }
    let timely = all_stems(content.time_phrases().into_iter());
    for (_, cues) in all
        .iter_mut()
        .filter(|own| content.shows_row_hours(parts[*own.0].label))
    {
        timely
            .iter()
            .for_each(|&stem| _ = cues.entry(stem).or_insert(FITS));
    }
    let kinds = BTreeSet::from_iter(all.keys().copied());
    for &(_, from, to) in links
        .iter()
        .filter(|own| own.0 == Link::FollowUp && !kinds.contains(&own.2))
    {
        let cues = all.entry(to).or_default();
        for (stem, value) in reader.follow_up(&parts[from], &parts[to]) {
            let own = cues.entry(stem).or_default();
            *own = value.max(*own);
        }
    }
    if content.rows_to_score() > 0 {
        for (row, text) in row_words(content) {
            // Names are matched more strictly: "internet" has the stem of "International".
            let name = all_stems(names[row].iter().map(String::as_str));
            let stems = reader.stems([&*text]);
            let cues = all.entry(usize::from(!(row as u16))).or_default();
            cues.extend(stems.difference(&name).map(|&stem| (stem, FITS)));
        }
    }
    for (answer, cues) in all {
        for (stem, value) in cues {
            lexicon.add(Dialogue::cue(stem, answer as u16), [0, 0, value]);
        }
    }
}
