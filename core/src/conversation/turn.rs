//! Decides what a question asks, given what came before it.

use bytemuck::Zeroable;

use super::context::{Context, NONE, Topic};
use super::dialogue::cell;
use super::names::Found;
use super::words::{Set, Words, count};
use super::{Conversation, language};
use crate::format::{Dialogue, Link};
use crate::{MAX_CHOICES, Ranking};

/// Cues this strong ask for an answer by themselves.
const STRONG: u32 = 2;

/// The answer that a question's words ask for most, among some.
struct Cued {
    /// [`NONE`] if they ask for none, or for two alike.
    answer: u16,
    strength: u32,
    /// The words that fit that answer, and those that fit any.
    fitting: Set,
    fitting_any: Set,
}

struct Turn<'t> {
    conversation: &'t Conversation<'t>,
    ranking: &'t Ranking<'t>,
    before: &'t Context,
    words: &'t Words,
    found: &'t Found,
    /// Whether the question says which row it does not mean.
    rejects: bool,
    /// The scorers' best guess, and that again if they are sure of it.
    best: u16,
    sure: u16,
}

/// Moves `context` on to the reply, and returns its confidence.
#[inline(never)]
pub(super) fn take(
    conversation: &Conversation<'_>,
    ranking: &Ranking<'_>,
    context: &mut Context,
    question: &[u8],
) -> f32 {
    let before = *context;
    // Not as a pair, which would stand on the stack twice.
    let mut words = Words::zeroed();
    let mut found = Found::new();
    words.read(conversation, question, true);
    let (picked, typed) = (pick(conversation, &before, &words), words.count);
    if picked.is_none() && words.counts != 0 && words.content == words.counts {
        // "And 12?" after Hall 2 is Hall 12.
        let name = cell(conversation.row(before.given.row), 1);
        words.read(conversation, name.as_bytes(), false);
    }
    let rejects = drop_rejected_name(conversation, &mut words);
    // Of the rows that were offered, a first name is enough.
    for guess in &before.guesses {
        found.consider(conversation, &words, guess.row);
    }
    if found.best.score == 0 || words.content & !words.generic & !found.best.words != 0 {
        found.search(conversation, &words);
    }
    if !before.is_language_set() {
        context.language =
            language::detect(conversation, &words, typed, &found.best).unwrap_or(before.language);
    }

    let best = ranking
        .best_answers()
        .next()
        .map_or(NONE, |best| best as u16);
    let is_sure = ranking.outcome() == crate::Outcome::Answer;
    let mut turn = Turn {
        conversation,
        ranking,
        before: &before,
        words: &words,
        found: &found,
        rejects,
        best,
        sure: if is_sure { best } else { NONE },
    };
    let described = turn.described();
    turn.found = described.as_ref().unwrap_or(&found);
    context.guesses = [Topic::NONE; _];
    let given = picked.or_else(|| turn.decide(context));
    context.given = given.unwrap_or(Topic::NONE);
    match context.given.answer {
        answer if answer == turn.sure => ranking.confidence(),
        NONE => 0.0,
        _ => 1.0,
    }
}

/// Takes a name that follows "not" out of `words`, and returns whether there is one.
#[inline(never)]
fn drop_rejected_name(conversation: &Conversation<'_>, words: &mut Words) -> bool {
    // The first word of substance within three of the negation, and those that follow it at once.
    let content = words.content & !words.negations;
    let near = words.rejections.wrapping_mul(0b1110) & content;
    let first = near & near.wrapping_neg();
    if first == 0 {
        return false;
    }
    let (all, mut found) = (words.content, Found::new());
    words.content =
        content & !content.wrapping_add(first) & !(first - 1) & first.wrapping_mul(0b111);
    // In "not Anika, Tomas" the first word alone finds the name, and the others may then add to it.
    let run = core::mem::replace(&mut words.content, first);
    found.search(conversation, words);
    words.content = run;
    if found.rows[0] == NONE {
        found.search(conversation, words);
    }
    found.consider(conversation, words, found.rows[0]);
    let is_rejected = found.best.words & first != 0;
    words.content = all
        & !if is_rejected {
            found.best.words | words.negations
        } else {
            0
        };
    is_rejected
}

/// The choice whose number or ordinal is all that the question says.
fn pick(conversation: &Conversation<'_>, before: &Context, words: &Words) -> Option<Topic> {
    if words.content & !words.ordinals & !words.generic != 0 || count(words.numbers) > 1 {
        return None;
    }
    let mut place = usize::from(words.ordinal).checked_sub(1)?;
    if words.ordinal == Dialogue::LAST {
        place = 0;
        while conversation.choice(before, place + 1).is_some() {
            place += 1;
        }
    }
    // "Hall 2" names a row, whatever its place among the choices.
    let is_name = words.numbers != 0 && words.generic & words.content & !words.ordinals != 0;
    conversation.choice(before, place).filter(|_| !is_name)
}

impl Turn<'_> {
    /// Those of the scorers' best rows whose descriptions have all of the question's subject, where no
    /// name has it. They then count as named: "front desk" is Reception, and not Concierge Desk.
    #[inline(never)]
    fn described(&self) -> Option<Found> {
        let (words, mut found) = (self.words, Found::new());
        let mut free = found.rows.iter_mut();
        for (place, entry) in self.ranking.top_k().enumerate().take(MAX_CHOICES) {
            let Some(row) = entry.checked_sub(self.conversation.model.answer_count()) else {
                continue;
            };
            let table = self.conversation.table_of_row(row as u16);
            let kind = self.cued(Link::Kind, table, Set::MAX);
            let subject = words.content & !words.generic & !kind.fitting_any;
            let mut fitting = words.cues(self.conversation, !(row as u16), Set::MAX).1;
            if self.found.rows.contains(&(row as u16)) {
                fitting |= self.found.best.words;
            }
            // The sheet's own words and guesses yield only to a question such as "where is".
            let is_likely = kind.strength >= STRONG
                || (place == 0 || found.best.score != 0) && subject & !words.asked != 0;
            if is_likely && subject & !fitting == 0 && subject & !self.found.best.words != 0 {
                found.best.score = 1;
                (found.best.words, found.best.telling) = (subject, subject);
                *free.next()? = row as u16;
            }
        }
        (found.best.score != 0 && !self.rejects).then_some(found)
    }

    /// The answer; or `None`, with any guesses added to `next`.
    fn decide(&self, next: &mut Context) -> Option<Topic> {
        let Self {
            conversation,
            words,
            before,
            ..
        } = *self;
        let name = &self.found.best;
        let plain = conversation.topic(self.sure, NONE);
        let plain = plain.filter(|plain| plain.answer != NONE);

        let follow_up = self.cued(Link::FollowUp, before.given.answer, Set::MAX);
        let others = words.content & !follow_up.fitting;
        let is_named = name.score != 0;
        // Whether the name is typed fully enough to be told from the sheet's other subjects.
        let is_own =
            is_named && (name.is_whole() || name.telling & (!words.asked | words.proper) != 0);
        let is_elsewhere = is_own || plain.is_some_and(|plain| plain.answer != before.given.answer);
        let follows = match others {
            0 => {
                follow_up.strength >= STRONG
                    || !(self.ranking.is_fixed || name.is_whole() && is_named)
            }
            _ => {
                !(is_elsewhere || self.ranking.is_fixed)
                    && others & words.negations == 0
                    // "No idea" is no "no".
                    && follow_up.fitting & !words.negations != 0
                    // Nor is year 5 year 2.
                    && (others & words.counts == 0 || conversation.entry(Dialogue::cue(Dialogue::NUMBERED, follow_up.answer)).value == 0)
                    && count(others) <= count(follow_up.fitting)
                    && (follow_up.strength >= STRONG || others & words.asked == 0)
            }
        };
        if follows
            && follow_up.answer != NONE
            && let Some(topic) = conversation.topic(follow_up.answer, before.given.row)
        {
            return Some(topic);
        }
        if self.ranking.is_fixed && (plain.is_some() || self.sure == NONE) {
            return plain;
        }

        // "Year 5" after a choice of other years is asked to choose again.
        if others & !follow_up.fitting_any & !words.counts == 0
            && follow_up.strength >= STRONG
            && words.counts != 0
            && !is_named
        {
            (0..)
                .map_while(|place| conversation.choice(before, place))
                .for_each(|own| next.offer(own));
            return None;
        }

        // With no name in it, a question may be about the last row, or the one that was offered.
        let offered = match before.given.answer {
            NONE => before.guesses[0],
            _ => Topic::NONE,
        };
        let last = if offered.answer == NONE {
            before.given
        } else {
            offered
        };
        let rows = match is_named {
            true => self.found.rows,
            false if offered.answer == NONE => [last.row, NONE, NONE],
            false => before.guesses.map(|guess| guess.row),
        };
        let table = conversation.table_of_row(rows[0]);
        let named = if is_named { name.words } else { 0 };
        let kind = self.cued(Link::Kind, table, !named);
        // "No, Tomas" corrects the last reply.
        let rest = words.content
            & !(named | kind.fitting_any | words.generic | words.negations & !words.rejections & 1);
        let is_one = rows[1] == NONE || rows[1] == rows[0];

        // Any other word, even a title, is a subject of its own.
        let fitting = if kind.answer == NONE {
            kind.fitting_any
        } else {
            kind.fitting
        };
        let mut is_meant = words.content & !fitting & !(words.generic & words.ordinals) == 0
            && kind.strength >= STRONG
            && words.person != Dialogue::ELSEWHERE
            && !self.rejects;
        let mut is_clear = true;
        if is_named {
            let is_swapped = rest & named >> 1 != 0
                || rest & named << 1 != 0 && (name.lacks_after || !name.lacks_before);
            is_meant = match plain {
                Some(_) => rest == 0 && is_own,
                // A part of a name that the sheet also uses must not crowd out the scorers' guesses.
                None => {
                    count(rest) <= 1
                        || is_own
                            && (name.is_whole()
                                || named & !words.spelt != 0
                                || kind.strength >= STRONG)
                }
            };
            is_clear = !is_swapped
                && !name.is_doubtful
                && (is_own || rest == 0 && name.telling != 0)
                && (rest == 0 || kind.strength >= STRONG && count(rest) <= 3);
        }
        if is_meant && rows[0] != NONE {
            // "And the library?" asks what was asked before, and so does a name that was offered.
            let is_continued = offered.answer != NONE || words.count as u32 > count(named);
            let mut answers = [
                kind.answer,
                if rest == 0 { NONE } else { self.sure },
                if is_continued { last.answer } else { NONE },
            ];
            if self.ranking.is_fixed {
                answers[0] = self.sure;
            }
            for row in rows {
                let table = conversation.table_of_row(row);
                let is_kind = |&own: &u16| conversation.link(Link::Table, own, 0) == Some(table);
                let first = conversation.link(Link::Kind, table, 0);
                let asked = answers.into_iter().find(is_kind);
                let Some(answer) = asked.or(first) else {
                    break;
                };
                let topic = conversation.about_row(answer, row, asked.is_some());
                let is_torn = kind.answer == NONE && kind.strength >= STRONG;
                if is_one && is_clear && !is_torn {
                    return Some(topic);
                }
                next.offer(topic);
                if is_one {
                    if !is_torn && rest != 0 {
                        self.offer_top_k(next, true);
                    }
                    let kinds =
                        (0..).map_while(|place| conversation.link(Link::Kind, table, place));
                    for answer in kinds.filter(|&other| other != answer) {
                        next.offer(conversation.about_row(answer, row, true));
                    }
                    break;
                }
            }
            return None;
        }

        // Words of a guess that was just offered are enough to pick it.
        let again = Topic::plain(self.best);
        let is_picked = words.content != 0 && words.content & !words.asked == 0;
        if plain.is_some() || is_picked && self.best != NONE && before.guesses.contains(&again) {
            // "Department of Alchemy" is a row that is not listed, whichever answer mentions a department.
            let titles = words.content & words.generic;
            if titles == 0 || words.content & words.asked != 0 {
                return Some(again);
            }
            next.offer(again);
        }
        // The scorers' rows are guesses at a subject, so a question with none, or about a room or
        // a Dr Smith that is not listed, gets no row.
        let is_unlisted = !is_named
            && (words.numbers | words.titled) & words.content != 0
            && words.generic & words.content != 0;
        let has_subject =
            words.content & !words.generic & !self.cued(Link::Kind, 0, Set::MAX).fitting_any != 0;
        let may_be_row = has_subject && !is_unlisted && !self.rejects;
        if self.ranking.with_rows.outcome == crate::Outcome::Answer
            && self.sure == NONE
            && may_be_row
            && let Some(found) = self
                .ranking
                .top_k()
                .next()
                .and_then(|entry| self.scored(entry))
        {
            // A name, a number or a letter may be that of a row which is not listed.
            if !is_named && words.counts | words.initials == 0 {
                return Some(found);
            }
            next.offer(found);
        }
        self.offer_top_k(next, may_be_row);
        None
    }

    #[inline(never)]
    fn offer_top_k(&self, next: &mut Context, may_be_row: bool) {
        let topics = self
            .ranking
            .offered()
            .filter_map(|entry| self.scored(entry));
        topics
            .filter(|own| may_be_row || own.row == NONE)
            .for_each(|own| next.offer(own));
    }

    /// What one of the scorers' top k stands for: an answer, or a row and what is asked of it.
    #[inline(never)]
    fn scored(&self, entry: usize) -> Option<Topic> {
        let conversation = self.conversation;
        let Some(row) = entry.checked_sub(conversation.model.answer_count()) else {
            return conversation.topic(entry as u16, NONE);
        };
        let table = conversation.table_of_row(row as u16);
        let asked = self.cued(Link::Kind, table, Set::MAX).answer;
        let answer = match asked {
            NONE => conversation.link(Link::Kind, table, 0)?,
            asked => asked,
        };
        Some(conversation.about_row(answer, row as u16, asked != NONE))
    }

    /// Which of the answers linked `from` a number the words `among` ask for.
    #[inline(never)]
    fn cued(&self, link: Link, from: u16, among: Set) -> Cued {
        let mut best = Cued {
            answer: NONE,
            strength: 0,
            fitting: 0,
            fitting_any: 0,
        };
        for answer in (0..).map_while(|place| self.conversation.link(link, from, place)) {
            let (strength, fitting) = self.words.cues(self.conversation, answer, among);
            best.fitting_any |= fitting;
            if strength > best.strength {
                (best.answer, best.strength, best.fitting) = (answer, strength, fitting);
            } else if strength == best.strength {
                best.answer = NONE;
            }
        }
        best
    }
}
