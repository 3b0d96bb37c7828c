//! Reads text as sentences of stems, which is all that the second stage sees of it.

use super::MAX_WORDS;
use crate::format::Field;
use crate::text::{Rules, Token};

impl Rules {
    /// Gives the stems of each sentence of a passage, whose questions are one a line.
    pub fn passage(self, [title, questions, text]: [&str; 3], emit: &mut dyn FnMut(Field, &[u32])) {
        let mut read = |text, mut field, later| {
            self.sentences(text, &mut |stems| {
                emit(core::mem::replace(&mut field, later), stems)
            });
        };
        read(title.as_bytes(), Field::Title, Field::Title);
        for line in questions.as_bytes().split(|&byte| byte == b'\n') {
            read(line, Field::Question, Field::RestOfQuestion);
        }
        read(text.as_bytes(), Field::Text, Field::Text);
    }

    /// Gives the stems of each sentence. None is empty, and one of over [`MAX_WORDS`] is cut up.
    #[inline(never)]
    pub fn sentences(self, text: &[u8], emit: &mut dyn FnMut(&[u32])) {
        let mut stems = heapless::Vec::<u32, MAX_WORDS>::new();
        self.tokenise(text, &mut |token| {
            if let Token::Word(word, ..) = token {
                // A full sentence was emptied by the word before.
                let _ = stems.push(self.stem_hash(word));
            }
            if stems.is_full() || (matches!(token, Token::SentenceEnd(_)) && !stems.is_empty()) {
                emit(&stems);
                stems.clear();
            }
        });
        if !stems.is_empty() {
            emit(&stems);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stem(word: &str) -> u32 {
        Rules::V1.stem_hash(&word.chars().collect::<heapless::Vec<char, 24>>())
    }

    #[test]
    fn endings_do_not_change_a_stem() {
        assert_eq!(stem("mask"), stem("masks"));
        assert_eq!(stem("charging"), stem("charger"));
        assert_ne!(stem("its"), stem("it"));
        assert_ne!(stem("charge"), stem("chart"));
    }

    #[test]
    fn version_2_gives_a_plural_its_singulars_stem() {
        let stem =
            |word: &str| Rules::V2.stem_hash(&word.chars().collect::<heapless::Vec<char, 24>>());
        let same = "press presses box boxes city cities battery batteries bus buses dish dishes \
            fly flies day days tie ties movie movies house houses virus viruses hero heroes \
            loss losses size sizes menu menus mask masks close closed";
        let mut words = same.split(' ');
        while let (Some(one), Some(many)) = (words.next(), words.next()) {
            assert_eq!(stem(one), stem(many), "{one}");
        }
        for (one, other) in [("party", "part"), ("note", "not"), ("100000", "1000000")] {
            assert_ne!(stem(one), stem(other), "{one}");
        }
    }

    #[test]
    fn only_version_2_ends_a_sentence_after_a_contraction() {
        for (rules, expected) in [(Rules::V1, &[4][..]), (Rules::V2, &[3, 1])] {
            let mut lengths = heapless::Vec::<usize, 4>::new();
            rules.sentences(b"I don't. Where", &mut |stems| {
                lengths.push(stems.len()).unwrap()
            });
            assert_eq!(lengths, expected);
        }
    }

    #[test]
    fn a_long_sentence_is_cut_and_an_empty_one_is_skipped() {
        let mut text = heapless::String::<400>::new();
        (0..MAX_WORDS + 2).for_each(|_| text.push_str("on ").unwrap());
        text.push_str("? ! Two words").unwrap();
        let mut lengths = heapless::Vec::<usize, 4>::new();
        Rules::V1.sentences(text.as_bytes(), &mut |stems| {
            lengths.push(stems.len()).unwrap()
        });
        assert_eq!(lengths, [MAX_WORDS, 2, 2]);
    }
}
