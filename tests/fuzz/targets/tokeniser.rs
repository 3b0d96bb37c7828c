//! Any bytes give the same words of bounded length in the same places, however they are split.
#![no_main]

use hcnn::text::{FeatureStream, Features, MAX_WORD, Phrasing, Rules, Span, Token, Tokeniser};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let &[piece, gram_lengths, ref text @ ..] = input else {
        return;
    };
    for rules in [Rules::V1, Rules::V2] {
        let whole = tokens(rules, [text]);
        let pieces = text.chunks(1 + usize::from(piece % 8));
        assert_eq!(whole, tokens(rules, pieces));

        let features = Features {
            pairs: true,
            gram_lengths,
        };
        let mut features = FeatureStream::new(features, rules);
        let mut phrasing = Phrasing::new();
        let mut end = 0;
        for (word, span, marks) in &whole {
            assert!(end <= span.end);
            end = span.end;
            let typed = str::from_utf8(&text[span.range()]).unwrap();
            let token = match word {
                Some(word) => {
                    assert!((1..=MAX_WORD).contains(&word.len()) && !typed.is_empty());
                    Token::Word(word, *span, *marks)
                }
                None => Token::SentenceEnd(end),
            };
            features.token(token, |_, _| {});
            phrasing.read(token);
        }
        let has_words = whole.iter().any(|(word, ..)| word.is_some());
        assert_eq!(has_words, phrasing.hash() != Phrasing::BLANK);
    }
});

/// Each word, and `None` for a sentence's end, with its place and marks.
fn tokens<'a>(
    rules: Rules,
    pieces: impl IntoIterator<Item = &'a [u8]>,
) -> Vec<(Option<Vec<char>>, Span, u32)> {
    let mut tokens = Vec::new();
    let mut keep = |token: Token<'_>| {
        tokens.push(match token {
            Token::Word(word, span, marks) => (Some(word.to_vec()), span, marks),
            Token::SentenceEnd(end) => (None, Span { start: end, end }, 0),
        });
    };
    let mut tokeniser = Tokeniser::new(rules);
    for piece in pieces {
        tokeniser.push(piece, &mut keep);
    }
    tokeniser.finish(&mut keep);
    tokens
}
