//! What a word shares with its inflections.

use super::hash::continuation_hash;
use super::rules::Rules;
use super::token::is_number;

const STEM_LENGTH: usize = 5;

impl Rules {
    /// The hash of a word's first five characters, less a plural's ending. It needs no tables, and
    /// suits any language that inflects the ends of its words.
    #[inline(never)]
    pub fn stem_hash(self, word: &[char]) -> u32 {
        let singular = match word {
            [.., 's', 's'] if self.is_version_2() => word,
            [rest @ .., 's'] if rest.len() >= 3 => rest,
            _ => word,
        };
        let stem = singular.get(..STEM_LENGTH).unwrap_or(singular);
        // Not `word_hash`, because the index holds a short word and its stem apart.
        continuation_hash(match (self.is_version_2(), stem) {
            (false, _) => stem,
            // 100000 and 1000000 share no stem.
            _ if is_number(word) => word,
            // The stem is cut first, so that "close" and "closed" lose the same letter.
            (_, [_, _, .., 's' | 'x' | 'z' | 'h' | 'o' | 'i', 'e'] | [_, _, _, 'u', 's']) => {
                stem.split_last().map_or(stem, |(_, rest)| rest)
            }
            (_, [_, _, .., 'y']) => {
                let mut like_plural = ['i'; STEM_LENGTH];
                for (place, &letter) in like_plural.iter_mut().zip(stem).take(stem.len() - 1) {
                    *place = letter;
                }
                return continuation_hash(like_plural.get(..stem.len()).unwrap_or(stem));
            }
            _ => stem,
        })
    }
}
