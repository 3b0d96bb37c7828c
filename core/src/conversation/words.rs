//! The words of a question, and what the dialogue knows of each.

use bytemuck::Zeroable;

use super::Conversation;
use super::dialogue::Entry;
use crate::format::Dialogue;
use crate::text::{Rules, Span, Token, is_negation, is_number, word_hash};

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

/// What stands around a word where it was typed.
pub(super) struct Around {
    before: u8,
    after: u8,
    pub(super) is_capital: bool,
}

impl Around {
    #[inline(never)]
    pub(super) fn new(text: &[u8], span: Span) -> Self {
        let byte = |place| text.get(place).copied().unwrap_or(0);
        Self {
            before: byte(span.start.wrapping_sub(1)),
            after: byte(span.end),
            is_capital: byte(span.start).is_ascii_uppercase(),
        }
    }

    /// Whether `word` is a letter by itself, and not one beside an apostrophe.
    #[inline(never)]
    pub(super) fn is_letter(&self, word: &[char]) -> bool {
        let is_apostrophe = |byte| matches!(byte, b'\'' | 0x80..);
        matches!(word, ['a'..='z']) && !is_apostrophe(self.before) && !is_apostrophe(self.after)
    }

    /// Whether it is not simply a word before another, as "a" mostly is.
    pub(super) const fn is_set_off(&self) -> bool {
        self.after != b' ' || self.before.is_ascii_digit()
    }
}

// The small fields come first, where Thumb's short instructions reach them.
#[derive(Zeroable)]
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
    /// Those that may be the name of somebody who is not listed.
    pub(super) other_names: Set,
    /// Those that follow a title, or have a capital where other words have none.
    pub(super) proper: Set,
    /// Those that follow a title.
    pub(super) titled: Set,
    /// Those that follow "I" or "we".
    pub(super) verbs: Set,
    /// The single letters that may be initials, or part of a code.
    pub(super) initials: Set,
    /// The numbers, in digits or in letters.
    pub(super) counts: Set,
    /// The negations that may reject a name, which a plain "no" does not.
    pub(super) rejections: Set,
    /// The ordinals and small numbers, and the value of the first.
    pub(super) ordinals: Set,
    pub(super) ordinal: u8,
    /// [`Dialogue::PRONOUN`] if it has one, or else [`Dialogue::ELSEWHERE`] if it has one of those.
    pub(super) person: u8,
    /// Where each word starts in `letters`, and then where the last ends.
    starts: [u8; MAX_WORDS + 1],
    stems: [u32; MAX_WORDS],
    letters: [char; MAX_LETTERS],
}

impl Words {
    /// Adds the words of `text`.
    #[inline(never)]
    pub(super) fn read(&mut self, conversation: &Conversation<'_>, text: &[u8], numbers: bool) {
        let (mut capitals, mut is_title_case) = (0, false);
        Rules::V2.tokenise(text, &mut |token| {
            let Token::Word(word, span, _) = token else {
                return;
            };
            let (word, mut entry) = conversation.elided(word);
            if let &[digit @ '1'..='9'] = word {
                entry.value = digit as u8 - b'0';
            }
            let is_count =
                is_number(word) || entry.is_number() && entry.flags & Dialogue::COMMON == 0;
            if is_count && !numbers {
                return;
            }
            let Some(own) = self.add(word, entry) else {
                return self.content |= 1 << MAX_WORDS;
            };
            let around = Around::new(text, span);
            let is_capital = around.is_capital && own > 1 && word != ['i'];
            let is_vowel = matches!(word, ['a' | 'e' | 'i' | 'o' | 'u' | 'y']);
            let is_initial =
                around.is_letter(word) && (is_capital || !is_vowel || around.is_set_off());
            let only_if = |is_so: bool| own * Set::from(is_so);
            self.counts |= only_if(is_count);
            self.initials |= only_if(is_initial && entry.flags & Dialogue::GENERIC == 0);
            self.rejections |= only_if(span.end > span.start + 2) & self.negations;
            self.verbs |= only_if(entry.value == Dialogue::SPEAKER && !is_initial) << 1;
            self.titled |= only_if(entry.value == Dialogue::TITLE) << 1;
            let is_also_name = entry.flags & Dialogue::ALSO_NAME != 0;
            capitals |= only_if(is_capital && is_also_name);
            self.proper |= only_if(is_also_name) & self.titled;
            is_title_case |= is_capital && !is_also_name && !is_initial && self.content & own == 0;
        });
        self.proper |= if is_title_case { 0 } else { capitals };
        self.content |= self.proper;
    }

    /// Returns the word's bit, unless there is no room.
    fn add(&mut self, word: &[char], entry: Entry) -> Option<Set> {
        let (place, start) = (self.count, usize::from(*self.starts.get(self.count)?));
        let end = start + word.len();
        *self.stems.get_mut(place)? = Rules::V2.stem_hash(word);
        crate::memory::copy(self.letters.get_mut(start..end)?, word);
        *self.starts.get_mut(place + 1)? = end as u8;
        self.count += 1;

        // "One" and "un" count only by themselves, or beside such a word.
        let is_ordinal = entry.flags & Dialogue::COMMON == 0 || self.ordinals == (1 << place) - 1;
        let has_place = entry.is_number() || entry.value == Dialogue::LAST;
        if self.ordinal == 0 && has_place && is_ordinal {
            self.ordinal = entry.value;
        }
        if matches!(entry.value, Dialogue::ELSEWHERE | Dialogue::PRONOUN) {
            self.person = self.person.max(entry.value);
        }
        let flags = Set::from(entry.flags);
        self.content |= (!flags & 1) << place;
        self.generic |= (flags >> 1 & 1) << place;
        self.asked |= (flags >> 2 & 1) << place;
        self.spelt |= (flags >> 3 & 1) << place;
        self.other_names |= (flags >> 5 & 1) << place;
        self.numbers |= Set::from(is_number(word)) << place;
        self.negations |= Set::from(is_negation(word)) << place;
        self.ordinals |= Set::from(has_place || entry.value == Dialogue::BESIDE_NUMBER) << place;
        Some(1 << place)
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
            let value = conversation.entry(Dialogue::cue(stem, answer)).value;
            if value != 0 && among >> place & 1 != 0 {
                strength += u32::from(value) - 1;
                fitting |= 1 << place;
            }
        }
        (strength, fitting)
    }
}

impl Conversation<'_> {
    /// A word and its entry. Visitors leave out the apostrophe of "l'accueil".
    fn elided<'w>(&self, word: &'w [char]) -> (&'w [char], Entry) {
        let entry = self.look_up(word);
        if let (0, ['l' | 'd', rest @ ..]) = (entry.languages, word)
            && let ['a' | 'e' | 'i' | 'o' | 'u' | 'h', _, _, ..] = rest
            && let elided = self.look_up(rest)
            && elided.languages & self.dialogue.eliding != 0
        {
            return (rest, elided);
        }
        (word, entry)
    }

    /// The entry of a word, or else of its stem.
    #[inline(never)]
    pub(super) fn look_up(&self, word: &[char]) -> Entry {
        match self.entry(word_hash(word)) {
            entry if entry.flags == 0 => self.entry(Rules::V2.stem_hash(word)),
            entry => entry,
        }
    }
}
