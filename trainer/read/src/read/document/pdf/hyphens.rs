//! Tells a word that was broken at a line's end from one that has a hyphen of its own.
//!
//! In doubt the hyphen stays, as that is what the page shows.

use std::collections::HashSet;

use super::line::Line;
use crate::read::names::is_in;

/// English syllables that are no words, and that take no hyphen.
const STARTS: &str = "ac ad ap at be com con de dis en im ob pro sub sup";
const ENDS: &str = "able ible ble bly tion tions sion sions ment ments ing ings ity ities ties ance \
    ence ous ive ly ary ory ture tures cal ful ness ize ized ise ised ed ers";

pub(super) struct Hyphens {
    /// In lower case, without those at a break.
    words: HashSet<String>,
    /// Whether the program that set the text breaks words at all. Word processors seldom do.
    breaks_words: bool,
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic() && c != '-')
        .filter(|own| !own.is_empty())
}

/// The two parts of a word that a hyphen at the end of `line` divides.
fn parts(line: &Line, next: &Line) -> Option<[String; 2]> {
    let start = line.text.trim_end().strip_suffix('-')?;
    let is_word = start.ends_with(char::is_alphabetic) && next.text.starts_with(char::is_lowercase);
    Some([words(start).next_back()?, words(&next.text).next()?].map(str::to_lowercase))
        .filter(|_| is_word)
}

impl Hyphens {
    pub(super) fn new(lines: &[&Line]) -> Self {
        let (mut all, mut breaks, mut was_broken) = (HashSet::new(), Vec::new(), false);
        for (position, line) in lines.iter().enumerate() {
            all.extend(
                words(&line.text)
                    .skip(was_broken.into())
                    .map(str::to_lowercase),
            );
            let parts = lines.get(position + 1).and_then(|next| parts(line, next));
            was_broken = parts.is_some();
            breaks.extend(parts);
        }
        let known = breaks
            .iter()
            .filter(|own| all.contains(&own.concat()))
            .count();
        Self {
            breaks_words: known > 1 && 3 * known >= breaks.len(),
            words: all,
        }
    }

    /// Whether `line` ends in a hyphen that is there only because its word goes on in `next`.
    pub(super) fn is_break(&self, line: &Line, next: &Line) -> bool {
        let Some([start, end]) = parts(line, next) else {
            return false;
        };
        let has = |word: &str| self.words.contains(word);
        // As in "infor-mation", a syllable may start a little before its ending.
        let is_ending = (0..3).any(|skip| {
            end.get(skip..)
                .is_some_and(|own| is_in(ENDS, own) && (skip == 0 || own.len() > 3))
        });
        let is_compound = start.contains('-') || end.contains('-') || has(&start) && has(&end);
        !has(&format!("{start}-{end}"))
            && (has(&format!("{start}{end}"))
                || !is_compound && (self.breaks_words || is_ending || is_in(STARTS, &start)))
    }
}
