//! The words of a question, and what the script knows of each.

use super::Conversation;
use super::script::Entry;
use crate::format::Script;
use crate::text::{Rules, Token, is_negation, is_number, word_hash};

/// Later words count only as words that nothing accounts for.
const MAX_WORDS: usize = 20;
const MAX_LETTERS: usize = 112;

/// A bit for each word of a question.
pub(super) type Set = u32;

/// `count_ones`, which is long on a chip with no instruction for it.
#[inline(never)]
pub(super) fn count(mut set: Set) -> u32 {
    let mut count = 0;
    while set != 0 {
        (count, set) = (count + (set & 1), set >> 1);
    }
    count
}

// The small fields come first, where Thumb's short instructions reach them.
#[repr(C)]
pub(super) struct Words {
    pub(super) count: usize,
    /// The words that are not common.
    pub(super) content: Set,
    pub(super) generic: Set,
    pub(super) asked: Set,
    pub(super) spelt: Set,
    pub(super) numbers: Set,
    pub(super) negations: Set,
    /// The ordinals and small numbers, and the value of the first.
    pub(super) ordinals: Set,
    pub(super) ordinal: u8,
    /// For each language, how many of the words it has.
    pub(super) votes: [u8; Script::MAX_LANGUAGES],
    /// Where each word starts in `letters`, and then where the last ends.
    starts: [u8; MAX_WORDS + 1],
    stems: [u32; MAX_WORDS],
    letters: [char; MAX_LETTERS],
}

impl Words {
    pub(super) const fn new() -> Self {
        Self {
            count: 0,
            content: 0,
            generic: 0,
            asked: 0,
            spelt: 0,
            numbers: 0,
            negations: 0,
            ordinals: 0,
            ordinal: 0,
            votes: [0; _],
            starts: [0; _],
            stems: [0; _],
            letters: ['\0'; _],
        }
    }

    /// Adds the words of `text`.
    #[inline(never)]
    pub(super) fn read(&mut self, conversation: &Conversation<'_>, text: &[u8], numbers: bool) {
        Rules::V2.tokenise(text, &mut |token| {
            if let Token::Word(word, ..) = token
                && (numbers || !is_number(word))
                && self.add(conversation, word).is_none()
            {
                self.content |= 1 << MAX_WORDS;
            }
        });
    }

    fn add(&mut self, conversation: &Conversation<'_>, mut word: &[char]) -> Option<()> {
        let mut entry = conversation.look_up(word);
        // Visitors leave out the apostrophe of "l'accueil".
        if let (0, ['l' | 'd', rest @ ..]) = (entry.languages, word)
            && let ['a' | 'e' | 'i' | 'o' | 'u' | 'h', _, _, ..] = rest
        {
            let mut elided = conversation.look_up(rest);
            elided.languages &= conversation.script.eliding;
            if elided.languages != 0 {
                (word, entry) = (rest, elided);
            }
        }
        let (place, start) = (self.count, usize::from(*self.starts.get(self.count)?));
        let end = start + word.len();
        *self.stems.get_mut(place)? = Rules::V2.stem_hash(word);
        crate::memory::copy(self.letters.get_mut(start..end)?, word);
        *self.starts.get_mut(place + 1)? = end as u8;
        self.count += 1;

        if let &[digit @ '1'..='9'] = word {
            entry.value = digit as u8 - b'0';
        }
        // "One" and "un" count only by themselves, or beside such a word.
        let is_ordinal = entry.flags & Script::COMMON == 0 || self.ordinals == (1 << place) - 1;
        if self.ordinal == 0 && entry.value != Script::BESIDE_NUMBER && is_ordinal {
            self.ordinal = entry.value;
        }
        let flags = Set::from(entry.flags);
        self.content |= (!flags & 1) << place;
        self.generic |= (flags >> 1 & 1) << place;
        self.asked |= (flags >> 2 & 1) << place;
        self.spelt |= (flags >> 3 & 1) << place;
        self.numbers |= Set::from(is_number(word)) << place;
        self.negations |= Set::from(is_negation(word)) << place;
        self.ordinals |= Set::from(entry.value != 0) << place;
        // A whole word tells more of the language than a stem does.
        self.vote(
            entry.languages,
            1 + u8::from(entry.flags & !Script::ASKED != 0),
        );
        Some(())
    }

    #[inline(never)]
    pub(super) fn vote(&mut self, mut languages: u8, weight: u8) {
        for votes in &mut self.votes {
            *votes = votes.wrapping_add((languages & 1) * weight);
            languages >>= 1;
        }
    }

    /// The letters of `length` words from the one at `place`; none if there are not so many.
    #[inline(never)]
    pub(super) fn letters(&self, place: usize, length: usize) -> &[char] {
        let start = |place: usize| self.starts.get(place).map_or(0, |&start| start.into());
        (self.letters.get(start(place)..start(place + length))).unwrap_or_default()
    }

    /// How strongly the words `among` ask for `answer`, and which of them fit it.
    #[inline(never)]
    pub(super) fn cues(
        &self,
        conversation: &Conversation<'_>,
        answer: u16,
        among: Set,
    ) -> (u32, Set) {
        let (mut strength, mut fitting) = (0, 0);
        for (place, &stem) in self.stems.iter().enumerate().take(self.count) {
            let value = conversation.entry(Script::cue(stem, answer)).value;
            if value != 0 && among >> place & 1 != 0 {
                strength += u32::from(value) - 1;
                fitting |= 1 << place;
            }
        }
        (strength, fitting)
    }
}

impl Conversation<'_> {
    /// The entry of a word, or else of its stem.
    #[inline(never)]
    fn look_up(&self, word: &[char]) -> Entry {
        match self.entry(word_hash(word)) {
            entry if entry.flags == 0 => self.entry(Rules::V2.stem_hash(word)),
            entry => entry,
        }
    }
}
