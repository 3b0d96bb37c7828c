//! Any bytes give the same words of bounded length, however they are split.
#![no_main]

use hcnn::text::{FeatureStream, Features, MAX_WORD, Token, Tokeniser};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let &[piece, gram_lengths, ref text @ ..] = input else {
        return;
    };
    let whole = tokens([text]);
    assert_eq!(whole, tokens(text.chunks(1 + usize::from(piece % 8))));

    let mut features = FeatureStream::new(Features {
        pairs: true,
        gram_lengths,
    });
    for token in whole {
        match token {
            Some(word) => {
                assert!((1..=MAX_WORD).contains(&word.len()));
                features.word(&word, |_, _| {});
            }
            None => features.end_sentence(|_, _| {}),
        }
    }
});

/// Each word, and `None` for a sentence's end.
fn tokens<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<Option<Vec<char>>> {
    let mut tokeniser = Tokeniser::default();
    let mut tokens = Vec::new();
    for piece in pieces {
        tokeniser.push(piece, &mut |token| {
            tokens.push(match token {
                Token::Word(word) => Some(word.to_vec()),
                Token::SentenceEnd => None,
            });
        });
    }
    tokens.push(tokeniser.unfinished_word().map(<[char]>::to_vec));
    tokens
}
