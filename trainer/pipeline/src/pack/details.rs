//! Lists for each answer the details that rule it out. Core's classifier looks for them.
//!
//! A detail is an answer's own if most of its questions have it. Any other of the same kind then
//! rules the answer out, unless one of its texts has that too.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use hcnn::format::keys::{DetailReader, number_code};
use hcnn::format::{Details, Override};
use hcnn::text::{is_negation, is_number, pair_hash, word_hash};

use crate::blob::Sections;
use crate::content::english::inflections;
use crate::content::typos::typos;
use crate::content::{Content, conversation_words as lists};
use crate::learn::distilled::KNOWN;
use crate::words::{Word, placed_words, tokens};

/// Up to this many questions, each is the keeper's considered wording, and its details all count.
const FEW_QUESTIONS: usize = 4;

/// A number is part of the sheet's subject, as in COVID-19, if this share of the answers have it
/// after one word, and at least [`SUBJECT_ANSWERS`].
const SUBJECT_SHARE: f32 = 0.15;
const SUBJECT_ANSWERS: usize = 8;

/// A word, or a word after another. A number is an empty word.
type Phrase = Vec<Word>;

/// Phrases that mean the same.
type Group = Vec<Phrase>;

fn hash(word: &[char]) -> u32 {
    if word.is_empty() {
        Details::ANY_NUMBER
    } else {
        word_hash(word)
    }
}

fn key(phrase: &[Word]) -> u32 {
    phrase
        .iter()
        .map(|word| hash(word))
        .reduce(pair_hash)
        .unwrap_or(0)
}

fn groups(parts: &[&str]) -> Vec<Group> {
    let phrases = |part: &&str| Vec::from_iter(part.split(' ').map(tokens));
    parts.iter().map(phrases).collect()
}

/// A text as core reads it.
#[derive(Default)]
struct Reading {
    /// Its words without the fillers.
    words: Vec<Word>,
    keys: HashSet<u32>,
    numbers: BTreeSet<u16>,
    /// Each single capital, with the word before it or the number after it.
    codes: Vec<(Phrase, usize)>,
}

/// What the sheet's languages say.
struct Lists {
    /// The codes of fillers, negations and numbers in letters.
    roles: BTreeMap<Word, u16>,
    common: BTreeSet<Word>,
    /// Groups that exclude each other: anywhere, before the same word, and on either side of it.
    unlike: [Vec<Vec<Group>>; 3],
    /// "Without", and "with".
    without: Vec<Vec<Group>>,
    /// The sheet's own words.
    words: HashSet<Word>,
}

impl Lists {
    fn new(content: &Content) -> Self {
        let languages = content.languages();
        let all = |name: &str| {
            Vec::from_iter(
                languages
                    .iter()
                    .flat_map(|code| lists::all(code, name))
                    .map(|own| groups(&own)),
            )
        };
        let mut unlike = ["unlike", "unlike-before", "unlike-beside"].map(all);
        let without = all("without");
        for mut units in all("units") {
            units
                .iter_mut()
                .flatten()
                .for_each(|unit| unit.insert(0, Word::new()));
            unlike[0].push(units);
        }
        let (mut roles, common) = (BTreeMap::new(), content.common_words());
        for group in all("numbers").concat() {
            let value: u16 = String::from_iter(&group[0][0]).parse().unwrap_or(0);
            roles.extend(
                group[1..]
                    .concat()
                    .into_iter()
                    .map(|word| (word, Details::NUMBER + value)),
            );
        }
        let fillers = all("fillers").concat().concat().concat();
        roles.extend(
            fillers
                .into_iter()
                .chain(subject_numbers(content))
                .map(|word| (word, Details::FILLER)),
        );
        roles.extend(
            without
                .iter()
                .map(|own| (own[0][0].concat(), Details::NEGATION)),
        );
        let words = content.vocabulary();
        Self {
            roles,
            common,
            unlike,
            without,
            words,
        }
    }

    fn read(&self, text: &str) -> Reading {
        let (mut reading, mut reader, mut previous) =
            (Reading::default(), DetailReader::default(), None);
        for (word, place) in placed_words(text) {
            let (hash, role) = (word_hash(&word), self.roles.get(&word).copied());
            reading.keys.insert(hash);
            reading.keys.extend(reader.read(&word, hash, role));
            // Either end of "9-5" is a number too.
            let mut alone = DetailReader::default();
            alone.read(&word, hash, role);
            let numbers = reader.number.into_iter().chain(alone.number);
            reading.numbers.extend(numbers.map(number_code));
            if let [b'A'..=b'H' | b'J'..=b'Z'] = text[place.clone()].as_bytes() {
                let after = &text[place.end..];
                let is_apart = !after.starts_with(['-', '\'', '’']);
                if let Some(label) = previous.filter(|own| is_apart && !self.common.contains(own)) {
                    reading.codes.push((vec![label, word.clone()], 1));
                }
                let next = after.trim_start_matches(['-', '.', ' ']);
                if next.starts_with(|c: char| c.is_ascii_digit()) {
                    reading.codes.push((vec![word.clone(), Word::new()], 0));
                }
            }
            let own = reader.number.map_or(word, |_| Word::new());
            if role != Some(Details::FILLER) {
                reading.words.push(own.clone());
            }
            previous = Some(own);
        }
        reading
    }

    /// `phrase` as it may be typed: inflected, or with a typo that makes no other word.
    fn spellings(&self, phrase: &Phrase) -> Vec<u32> {
        let Some((last, before)) = phrase.split_last() else {
            return Vec::new();
        };
        let is_word = |word: &Word| self.words.contains(word) || KNOWN.contains(word);
        let mut words = vec![last.clone()];
        words.extend((last.len() > 2).then(|| [last, &['s'][..]].concat()));
        words.extend(
            inflections(last)
                .filter(|own| last.len() > 3 && own.len() > last.len() && is_word(own)),
        );
        words
            .extend(typos(last).filter(|own| last.len() > 5 && before.is_empty() && !is_word(own)));
        words
            .into_iter()
            .map(|word| key(&[before, &[word]].concat()))
            .collect()
    }

    /// The phrases that contradict `question`, where `is_own` tells its answer's own keys.
    fn contradictions(
        &self,
        question: &Reading,
        has: &dyn Fn(&Reading, &Group) -> bool,
        is_own: &dyn Fn(&Group) -> bool,
    ) -> Vec<Group> {
        let mut kinds = self.unlike[0].clone();
        let is_subject = |word: &Word| !self.common.contains(word) && !is_negation(word);
        for words in question.words.windows(2) {
            for (list, side) in [(1, 0), (2, 0), (2, 1)] {
                let (word, neighbour) = (&words[side], &words[1 - side]);
                let is_listed = |kind: &&Vec<Group>| {
                    is_subject(neighbour) && kind.iter().flatten().any(|own| own[0] == *word)
                };
                let paired = |own: &Phrase| {
                    [
                        vec![own[0].clone(), neighbour.clone()],
                        vec![neighbour.clone(), own[0].clone()],
                    ]
                    .into_iter()
                    .take(list)
                };
                for kind in self.unlike[list].iter().filter(is_listed) {
                    kinds.push(
                        kind.iter()
                            .map(|group| group.iter().flat_map(paired).collect())
                            .collect(),
                    );
                }
            }
            let with = self.without.iter().filter(|kind| kind[1][0][0] == words[0]);
            kinds.extend(with.map(|kind| vec![kind[0].clone(), vec![words.to_vec()]]));
        }
        for (phrase, place) in &question.codes {
            let lettered = |letter| {
                let mut own = phrase.clone();
                own[*place] = vec![letter];
                vec![own]
            };
            kinds.push(
                ('a'..='z')
                    .filter(|letter| !"is".contains(*letter) || phrase[*place] == [*letter])
                    .map(lettered)
                    .collect(),
            );
        }
        for word in question
            .words
            .iter()
            .filter(|word| word.len() >= 4 && is_subject(word))
        {
            let plain = word.strip_prefix(&['u', 'n']);
            let opposite = [&['u', 'n'], &word[..]].concat();
            let other = plain.map_or(opposite, Vec::from);
            let is_word = self.words.contains(&other) || plain.is_some() && KNOWN.contains(&other);
            kinds.extend(
                (is_word && other.len() >= 4)
                    .then(|| vec![vec![vec![word.clone()]], vec![vec![other]]]),
            );
        }
        kinds.retain(|kind| {
            kind.iter()
                .any(|group| has(question, group) && is_own(group))
        });
        kinds.concat()
    }

    /// The keys of a negated `question` with its negation left out, or with "with" for "without".
    fn affirmations(&self, question: &Reading) -> Vec<u32> {
        let mut keys = Vec::new();
        for (place, words) in question.words.windows(2).enumerate() {
            let with = self
                .without
                .iter()
                .find(|kind| kind[0][0][0] == words[0])
                .map(|kind| hash(&kind[1][0][0]));
            if (with.is_some() || is_negation(&words[0]))
                && !self.common.contains(&words[0])
                && !self.common.contains(&words[1])
            {
                let before = place
                    .checked_sub(1)
                    .map_or(0, |own| hash(&question.words[own]));
                keys.extend(
                    with.into_iter()
                        .chain([before])
                        .map(|before| pair_hash(before, hash(&words[1]))),
                );
            }
        }
        keys
    }
}

/// The numbers that are part of the sheet's subject.
fn subject_numbers(content: &Content) -> Vec<Word> {
    let mut answers_with = BTreeMap::<Phrase, BTreeSet<_>>::new();
    for question in &content.questions {
        for words in tokens(&question.text)
            .windows(2)
            .filter(|own| is_number(&own[1]))
        {
            answers_with
                .entry(words.to_vec())
                .or_default()
                .insert(question.answer);
        }
    }
    let least = SUBJECT_ANSWERS.max((SUBJECT_SHARE * content.answers.len() as f32) as usize);
    answers_with
        .into_iter()
        .filter(|own| own.1.len() >= least)
        .map(|own| own.0[1].clone())
        .collect()
}

/// The section for a sheet of short questions.
pub(super) fn section(content: &Content) -> Sections {
    let lists = Lists::new(content);
    let mut texts = Vec::from_iter(content.answers.iter().map(|_| (Vec::new(), Vec::new())));
    for (examples, are_questions) in [(&content.questions, true), (&content.descriptions(), false)]
    {
        for (answer, text) in examples
            .iter()
            .filter_map(|own| Some((own.answer?, &own.text)))
        {
            let (questions, others) = &mut texts[answer];
            if are_questions { questions } else { others }.push(lists.read(text));
        }
    }
    // An answer with a schedule is right for any day and hour.
    for answer in (0..texts.len()).filter(|&own| content.has_schedule(own)) {
        texts[answer].1.extend(
            content
                .time_phrases()
                .into_iter()
                .map(|own| lists.read(own)),
        );
    }
    let mut words = BTreeMap::from_iter(
        lists
            .roles
            .iter()
            .map(|(word, &code)| (word_hash(word), code)),
    );
    let (mut rows, mut next_code) = (BTreeSet::new(), Details::FIRST..Details::NUMBER);
    let spellings = std::cell::RefCell::new(HashMap::new());
    let keys = |phrase: &Phrase| {
        Vec::clone(
            spellings
                .borrow_mut()
                .entry(phrase.clone())
                .or_insert_with(|| lists.spellings(phrase)),
        )
    };
    let has = |text: &Reading, group: &Group| {
        group
            .iter()
            .flat_map(keys)
            .any(|key| text.keys.contains(&key))
    };
    for (answer, (questions, others)) in (0_u32..).zip(&texts) {
        let are_most = |count: usize| {
            count > 0 && (questions.len() <= FEW_QUESTIONS || 2 * count > questions.len())
        };
        let is_own =
            |group: &Group| are_most(questions.iter().filter(|own| has(own, group)).count());
        let mut ruled_out = Vec::new();
        for question in questions.iter().take(FEW_QUESTIONS) {
            let mut groups = lists.contradictions(question, &has, &is_own);
            groups.retain(|group| !questions.iter().chain(others).any(|text| has(text, group)));
            ruled_out.extend(groups.concat().iter().map(keys));
            // An answer to "Can I park without a permit?" speaks of permits, yet not to their holders.
            let affirmed = lists
                .affirmations(question)
                .into_iter()
                .filter(|_| questions.len() <= FEW_QUESTIONS);
            ruled_out.extend(
                affirmed
                    .filter(|key| !questions.iter().any(|own| own.keys.contains(key)))
                    .map(|key| vec![key]),
            );
        }
        for keys in ruled_out {
            let Some(code) = words.get(&keys[0]).copied().or_else(|| next_code.next()) else {
                break;
            };
            if code < Details::NUMBER && code != Details::FILLER {
                keys.into_iter()
                    .for_each(|key| _ = words.entry(key).or_insert(code));
                rows.insert(answer << 16 | u32::from(code));
            }
        }
        let is_own = |number: &u16| {
            are_most(
                questions
                    .iter()
                    .filter(|own| own.numbers.contains(number))
                    .count(),
            )
        };
        if questions.iter().flat_map(|own| &own.numbers).any(is_own) {
            let covered = questions.iter().chain(others).flat_map(|own| &own.numbers);
            rows.extend(
                covered
                    .chain([&Details::NUMBER])
                    .map(|&code| answer << 16 | u32::from(code)),
            );
        }
    }
    let words = words
        .into_iter()
        .flat_map(|(hash, answer)| Override { hash, answer }.to_bytes());
    Sections::of(&Details {
        words: &Vec::from_iter(words),
        answers: &Vec::from_iter(rows.into_iter().flat_map(u32::to_le_bytes)),
    })
}
