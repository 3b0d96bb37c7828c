//! Any bytes give the same words of bounded length in the same places, however they are split.
#![no_main]

use hcnn::text::{FeatureStream, Features, MAX_WORD, Span, Token, Tokeniser};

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
    let mut end = 0;
    for (word, span) in whole {
        assert!(end <= span.end);
        end = span.end;
        let typed = str::from_utf8(&text[span.range()]).unwrap();
        match word {
            Some(word) => {
                assert!((1..=MAX_WORD).contains(&word.len()) && !typed.is_empty());
                features.word(&word, |_, _| {});
            }
            None => features.end_sentence(|_, _| {}),
        }
    }
});

/// Each word, and `None` for a sentence's end, with its place.
fn tokens<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<(Option<Vec<char>>, Span)> {
    let keep = |token: Token<'_>| match token {
        Token::Word(word, span) => (Some(word.to_vec()), span),
        Token::SentenceEnd(end) => (None, Span { start: end, end }),
    };
    let mut tokeniser = Tokeniser::default();
    let mut tokens = Vec::new();
    for piece in pieces {
        tokeniser.push(piece, &mut |token| tokens.push(keep(token)));
    }
    tokens.extend(tokeniser.unfinished_token().map(keep));
    tokens
}
