//! What the keeper wrote, which holds whatever the scorers say: exact questions and triggers.

use crate::format::keys::{NO_WORDS, extend};
use crate::format::{Body, Error, ExactQuestions, Malformed, Override, Section, Triggers, rows};
use crate::memory::Memory;
use crate::parts::Part;
use crate::text::{Phrasing, Token, word_hash};

/// A reply that the keeper has fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FixedReply(u16);

impl FixedReply {
    /// `None` is to decline.
    pub(crate) fn answer(self) -> Option<usize> {
        (self.0 != Override::DECLINE).then_some(self.0.into())
    }
}

#[inline(never)]
fn find(rows: &[u8], hash: u32) -> Option<FixedReply> {
    let row = rows::find(rows, hash, |row| Override::from_bytes(row).hash)?;
    Some(FixedReply(Override::from_bytes(row).answer))
}

#[inline(never)]
fn is_valid(mut rows: &[u8], answers: usize) -> bool {
    let mut previous = None;
    while let Some((row, rest)) = rows.split_first_chunk() {
        let Override { hash, answer } = Override::from_bytes(row);
        if Some(hash) <= previous || FixedReply(answer).answer() >= Some(answers) {
            return false;
        }
        // Hidden, or the compiler would divide to count the turns.
        (previous, rows) = (Some(hash), core::hint::black_box(rest));
    }
    rows.is_empty()
}

/// The sections that fix replies. Either may be absent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overrides<'a> {
    exact: Option<ExactQuestions<'a>>,
    triggers: Option<Triggers<'a>>,
}

impl<'a> Overrides<'a> {
    /// Decodes `section` if it is one of them, and returns whether it is.
    pub(crate) fn take(&mut self, section: &Section<'a>) -> Result<bool, Malformed> {
        match section.tag {
            tag if tag == ExactQuestions::TAG => section.decode_into(&mut self.exact)?,
            tag if tag == Triggers::TAG && Part::Triggers.is_built() => {
                section.decode_into(&mut self.triggers)?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    #[inline(always)]
    pub(crate) fn triggers(&self) -> Option<Triggers<'a>> {
        Part::Triggers.keep(self.triggers)
    }

    /// Validates them for a blob with this many answers.
    pub(crate) fn check(&self, answers: usize) -> Result<(), Error> {
        if !(self.exact).is_none_or(|exact| is_valid(exact.rows, answers)) {
            return Err(Error::InvalidSection(ExactQuestions::TAG));
        }
        if !self
            .triggers()
            .is_none_or(|triggers| is_valid(triggers.rows, answers))
        {
            return Err(Error::InvalidSection(Triggers::TAG));
        }
        Ok(())
    }

    /// Lays out in `memory` the state that reads a question. It must be reset before use.
    pub(crate) fn state(&'a self, memory: &mut Memory<'a>) -> OverridesState<'a> {
        let lengths = self.triggers().map_or(0, |triggers| triggers.lengths);
        OverridesState {
            overrides: self,
            whole: Phrasing::new(),
            runs: memory.take(Triggers::MAX_WORDS - lengths.leading_zeros() as usize),
            found: None,
        }
    }
}

/// The search for overrides in one question.
pub(crate) struct OverridesState<'e> {
    overrides: &'e Overrides<'e>,
    whole: Phrasing,
    /// At `n`, the hash of the last `n` words, which the next word makes a phrase of `n + 1`.
    runs: &'e mut [u32],
    /// The best trigger so far, after its number of words.
    found: Option<(u8, FixedReply)>,
}

/// The search among a question's last words, which leaves the state as it is.
pub(crate) struct Ending {
    whole: Phrasing,
    trigger: Option<(u8, FixedReply)>,
    /// The hash of the word before, if that is a last one too.
    before: Option<u32>,
}

impl OverridesState<'_> {
    pub(crate) fn reset(&mut self) {
        (self.whole, self.found) = (Phrasing::new(), None);
        // A run that reaches back before the question starts from a seed that no phrase has.
        if let Some((empty, longer)) = Part::Triggers.keep(self.runs.split_first_mut()) {
            *empty = NO_WORDS;
            longer.fill(!NO_WORDS);
        }
    }

    pub(crate) fn read(&mut self, token: Token<'_>) {
        if self.overrides.exact.is_some() {
            self.whole.read(token);
        }
        if let (Token::Word(word, ..), Some(_)) = (token, self.overrides.triggers()) {
            let word = word_hash(word);
            self.found = self.trigger(self.found, None, word);
            (self.runs.iter_mut()).fold(NO_WORDS, |longer, run| {
                extend(core::mem::replace(run, longer), word)
            });
        }
    }

    /// Comes before the last words.
    pub(crate) fn ending(&self) -> Ending {
        Ending {
            whole: self.whole,
            trigger: Part::Triggers.keep(self.found),
            before: None,
        }
    }

    /// [`Self::read`] for one of the last words.
    pub(crate) fn read_last(&self, ending: &mut Ending, token: Token<'_>) {
        ending.whole.read(token);
        if let (Token::Word(word, ..), Some(_)) = (token, self.overrides.triggers()) {
            let word = word_hash(word);
            ending.trigger = self.trigger(ending.trigger, ending.before.replace(word), word);
        }
    }

    /// The fixed reply, if the question has one when it ends so.
    pub(crate) fn fixed(&self, ending: &Ending) -> Option<FixedReply> {
        let exact = (self.overrides.exact).and_then(|exact| find(exact.rows, ending.whole.hash()));
        exact.or(Part::Triggers.keep(ending.trigger).map(|(_, fixed)| fixed))
    }

    /// The best trigger once the word with this hash is read: the longest, then the earliest. The
    /// word `before` it is one that the runs do not have yet.
    #[inline(never)]
    fn trigger(
        &self,
        mut found: Option<(u8, FixedReply)>,
        before: Option<u32>,
        word: u32,
    ) -> Option<(u8, FixedReply)> {
        let Triggers { mut lengths, rows } = self.overrides.triggers()?;
        let (mut words, mut shorter) = (0_u8, NO_WORDS);
        for &run in &*self.runs {
            let run = before.map_or(run, |before| {
                core::mem::replace(&mut shorter, extend(run, before))
            });
            words = words.wrapping_add(1);
            if lengths & 1 != 0
                && found.is_none_or(|(longest, _)| words > longest)
                && let Some(fixed) = find(rows, extend(run, word))
            {
                found = Some((words, fixed));
            }
            lengths >>= 1;
        }
        found
    }
}
