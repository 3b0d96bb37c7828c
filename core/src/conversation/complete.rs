//! Suggests whole questions while one is being typed.

use super::context::{Context, NONE, Topic};
use super::dialogue::{cell, split};
use super::{Conversation, MAX_QUESTION};
use crate::format::{Dialogue, Link, SmallTalk};
use crate::text::{Rules, word_hash};
use crate::{Engine, MAX_CHOICES};

/// A bit for each typed word.
type Set = u32;

const MOST_WORDS: usize = 31;

/// The remaining bit says that a question starts with the word that the typed one does.
const SAME_START: Set = 1 << MOST_WORDS;

/// A table's later answers are suggested only where the reply itself has them.
const MOST_KINDS: usize = 8;

/// What a question scores for having all the typed words, and the least that is suggested.
const WHOLE: u32 = 1000;
const LEAST: u32 = 600;

/// What it gains for [`SAME_START`], as "where" or "when" is common and yet says what is wanted.
const STARTED: u32 = 200;

/// What it gains for being the answer to the text so far, or among the guesses.
const ANSWERED: u32 = 600;
const GUESSED: [u32; MAX_CHOICES] = [400, 300, 200];

/// A finished word of this many letters also matches the longer ones that start with it.
const STEM: usize = 4;

/// The words so far, of which the last may be unfinished.
struct Typed {
    /// Each one's hash and number of letters.
    words: [(u32, usize); MOST_WORDS],
    count: usize,
}

impl Typed {
    fn new(text: &[u8]) -> Self {
        let (mut words, mut count) = ([(0, 0); MOST_WORDS], 0);
        Rules::V2.tokenise(text, &mut |token| {
            if let Some((word, place)) = token.word().zip(words.get_mut(count)) {
                (*place, count) = ((word_hash(word), word.len()), count + 1);
            }
        });
        Self { words, count }
    }

    /// Those that `text` has, and perhaps [`SAME_START`].
    fn found_in(&self, text: &str) -> Set {
        let (mut found, mut is_first) = (0, self.count > 1);
        Rules::V2.tokenise(text.as_bytes(), &mut |token| {
            let word = token.word().unwrap_or_default();
            for (place, &(hash, length)) in self.words.iter().take(self.count).enumerate() {
                let may_grow = place + 1 == self.count || length >= STEM;
                let start = word
                    .get(..length)
                    .filter(|_| may_grow || length == word.len());
                found |= Set::from(start.map(word_hash) == Some(hash)) << place;
            }
            if core::mem::take(&mut is_first) && found & 1 != 0 {
                found |= SAME_START;
            }
        });
        found
    }
}

/// A question that could be suggested.
#[derive(Clone, Copy)]
struct Candidate {
    topic: Topic,
    found: Set,
    /// Of those that score the same, the lowest comes first.
    order: usize,
}

/// The best candidates, and their scores.
struct Shortlist([(u32, usize, Topic); MAX_CHOICES]);

impl Shortlist {
    const EMPTY: Self = Self([(0, 0, Topic::NONE); _]);

    fn add(&mut self, mut entry: (u32, usize, Topic)) {
        let topic = entry.2;
        for held in &mut self.0 {
            let is_same = held.2 == topic;
            if (entry.0, held.1) > (held.0, entry.1) {
                core::mem::swap(held, &mut entry);
            }
            if is_same {
                return;
            }
        }
    }
}

impl Conversation<'_> {
    /// Suggests up to [`MAX_CHOICES`] of the model's questions for what has been `typed` so far.
    ///
    /// They are the choices of the context that it returns: show those of [`Self::last_reply`], and
    /// pass that context to [`Self::pick`] if the visitor takes one. It reads every question and
    /// every row's names, so call it when the typing pauses.
    pub fn complete(&self, engine: &mut Engine<'_>, context: &Context, typed: &[u8]) -> Context {
        let mut replied = *context;
        let mut offer = Context {
            given: Topic::NONE,
            guesses: [Topic::NONE; _],
            ..*context
        };
        // One letter starts too many words to tell anything.
        if !(2..=MAX_QUESTION).contains(&typed.trim_ascii().len()) {
            return offer;
        }
        self.ask(engine, &mut replied, typed);
        let typed = Typed::new(typed);
        let mut best = self.shortlist(&typed, &replied, replied.language);
        offer.language = replied.language;
        offer.set_asked(replied.asked());
        for language in (0..self.dialogue.languages).filter(|&own| own != replied.language) {
            let other = self.shortlist(&typed, &replied, language);
            if other.0[0].0 > best.0[0].0 {
                best = other;
                if !context.is_language_set() {
                    offer.language = language;
                }
            }
        }
        offer.guesses = best.0.map(|(.., topic)| topic);
        offer
    }

    /// Scores each question by the share of the typed words that it has, weighted by their IDF.
    fn shortlist(&self, typed: &Typed, replied: &Context, language: u8) -> Shortlist {
        let (mut total, mut counts) = (1_u32, [0_u32; MOST_WORDS]);
        self.candidates(typed, language, &mut |Candidate { found, .. }| {
            total += 1;
            for (place, count) in counts.iter_mut().enumerate() {
                *count += found >> place & 1;
            }
        });
        let weights = counts.map(|count| (4 * total / count.max(1)).checked_ilog2().unwrap_or(0));
        let weight = |set: Set| {
            let weights = weights.iter().take(typed.count).enumerate();
            weights.map(|(place, own)| own * (set >> place & 1)).sum()
        };
        let all: u32 = weight(Set::MAX);
        let last = Set::checked_shl(1, (typed.count as u32).wrapping_sub(1)).unwrap_or(0);

        let mut bonuses = [(replied.given, ANSWERED); MAX_CHOICES + 1];
        for (bonus, guess) in bonuses.iter_mut().zip(replied.guesses.iter().zip(GUESSED)) {
            *bonus = (*guess.0, guess.1);
        }
        let mut list = Shortlist::EMPTY;
        for (topic, bonus) in bonuses {
            if topic.answer != NONE && SmallTalk::label(topic.answer).is_none() {
                list.add((bonus, 0, topic));
            }
        }
        self.candidates(typed, language, &mut |own| {
            let share = WHOLE * weight(own.found) / all.max(1);
            let bonus = bonuses.iter().find(|(topic, _)| *topic == own.topic);
            if bonus.is_some() || share >= LEAST && own.found & last != 0 {
                let start = STARTED * u32::from(own.found & SAME_START != 0);
                let score = share + start + bonus.map_or(0, |own| own.1);
                list.add((score, own.order, own.topic));
            }
        });
        list
    }

    /// Visits each answer that needs no row, and each row that is named, with each answer of its table.
    fn candidates(&self, typed: &Typed, language: u8, visit: &mut dyn FnMut(Candidate)) {
        let question = |answer| {
            let button = self.button(language, Topic::plain(answer));
            button.and_then(|mut own| own.question.next()).unwrap_or("")
        };
        for answer in 0..self.model.answer_count().min(NONE.into()) as u16 {
            if let Some(topic) = self
                .topic(answer, NONE)
                .filter(|own| own.row == NONE && self.clock.shows(answer))
            {
                let question = question(answer);
                let (found, order) = (typed.found_in(question), question.len());
                visit(Candidate {
                    topic,
                    found,
                    order,
                });
            }
        }
        // "Of" does not name the Department of History, unless it is to become "Office".
        let mut naming = !SAME_START;
        let finished = typed.words.iter().take(typed.count.saturating_sub(1));
        for (place, &(hash, _)) in finished.enumerate() {
            naming ^= Set::from(self.entry(hash).flags & Dialogue::COMMON != 0) << place;
        }
        for table in (0..NONE).take_while(|&own| self.link(Link::End, 0, own.into()).is_some()) {
            let mut kinds = [(NONE, 0); MOST_KINDS];
            for (place, kind) in kinds.iter_mut().enumerate() {
                if let Some(answer) = self
                    .link(Link::Kind, table, place)
                    .filter(|&own| self.clock.shows(own))
                {
                    *kind = (answer, found_around_placeholders(typed, question(answer)));
                }
            }
            for row in self.rows(table) {
                let cells = self.row(row);
                let names = (1..=self.dialogue.name_cells).map(|column| cell(cells, column));
                let named = names.fold(0, |found, name| found | typed.found_in(name));
                for (place, &(answer, asked)) in kinds.iter().enumerate() {
                    if answer != NONE && named & naming & !asked != 0 {
                        visit(Candidate {
                            topic: Topic { answer, row },
                            found: named & !SAME_START | asked,
                            // Every row with its first answer, before any with its second.
                            order: place * MAX_QUESTION + cell(cells, 1).len(),
                        });
                    }
                }
            }
        }
    }
}

/// The typed words that a question about a table has, whatever its row.
fn found_around_placeholders(typed: &Typed, mut question: &str) -> Set {
    let (mut found, mut counted) = (0, Set::MAX);
    while !question.is_empty() {
        let (words, rest) = split(question, Dialogue::PLACEHOLDER);
        found |= typed.found_in(words) & core::mem::replace(&mut counted, !SAME_START);
        question = rest.get(2..).unwrap_or_default();
    }
    found
}
