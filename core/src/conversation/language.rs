//! Tells which language a question is in.

use super::Conversation;
use super::names::Match;
use super::words::Words;
use crate::format::Dialogue;

/// The language that has most of the first `count` words, if no other has as many.
#[inline(never)]
pub(super) fn detect(
    conversation: &Conversation<'_>,
    words: &Words,
    count: usize,
    name: &Match,
) -> Option<u8> {
    let mut votes = [0_u8; Dialogue::MAX_LANGUAGES];
    let mut vote = |mut languages: u8, weight: u8| {
        for votes in &mut votes {
            *votes = votes.wrapping_add((languages & 1) * weight);
            languages >>= 1;
        }
    };
    // A name says nothing of the language, unless it has a translation.
    let named = if name.languages == 0 { name.words } else { 0 };
    for place in 0..count {
        let (word, later) = (words.letters(place, 1), named >> (place & 31));
        let is_in_name = later & 1 != 0 || later != 0 && later << (place & 31) != named;
        if !is_in_name && !matches!(word, ['a'..='z']) {
            // A whole word tells more than a stem does.
            let entry = conversation.look_up(word);
            vote(
                entry.languages,
                1 + u8::from(entry.flags & Dialogue::SPELT != 0),
            );
        }
    }
    vote(name.languages, 1);
    let (mut most, mut found) = (0, None);
    for (language, votes) in (0..).zip(votes) {
        if votes >= most {
            (most, found) = (votes, (votes > most).then_some(language));
        }
    }
    found
}
