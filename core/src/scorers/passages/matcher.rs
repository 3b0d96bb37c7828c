//! Finds a question's words among a passage's stored stems, in a few instructions for each stem.

use bytemuck::{Pod, Zeroable};

use super::MAX_WORDS;
use super::question::{Question, STEM};
use crate::format::Stems;
use crate::memory::Memory;

/// A hash table from a stem's number to the first word of the question that has it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Matcher {
    /// By word.
    numbers: [[u8; 2]; MAX_WORDS],
    /// One more than a word's position, at its number's low byte or the next free place; or zero.
    places: [u8; 256],
}

impl Matcher {
    pub(super) fn new<'e>(memory: &mut Memory<'e>) -> Option<&'e mut Self> {
        let room = memory.take::<u32>(size_of::<Self>() / 4);
        bytemuck::try_cast_slice_mut(room).ok()?.first_mut()
    }

    #[inline(never)]
    pub(super) fn fill(&mut self, question: &Question<'_>, stems: &Stems<'_>) {
        self.places.fill(0);
        for ((word, kept), count) in question.words().iter().zip(&mut self.numbers).zip(1..) {
            let Some(number) = stems.number(word.hashes[STEM]) else {
                continue;
            };
            *kept = number.to_le_bytes();
            let mut place = number as u8;
            while self.places[usize::from(place)] != 0 {
                place = place.wrapping_add(1);
            }
            self.places[usize::from(place)] = count;
        }
    }

    /// The position in the question of the stem with this number.
    #[inline(always)]
    pub(super) fn find(&self, number: &[u8; 2]) -> Option<usize> {
        let mut place = number[0];
        loop {
            let word = usize::from(self.places[usize::from(place)]).wrapping_sub(1);
            if self.numbers.get(word)? == number {
                return Some(word);
            }
            place = place.wrapping_add(1);
        }
    }
}
