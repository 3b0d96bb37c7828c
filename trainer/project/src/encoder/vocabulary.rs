//! Lists a tokeniser's words and word pieces.

use anyhow::{Result, bail};
use hcnn_pipeline::learn::teacher::Piece;
use tokenizers::{DecoderWrapper, ModelWrapper, Tokenizer};

use super::files::TRY_INSTEAD;

/// The pieces that consist of letters and digits, commonest first.
pub fn pieces(tokenizer: &Tokenizer) -> Result<Vec<Piece>> {
    let piece = |text: &str, continues| Piece {
        text: text.to_owned(),
        continues,
    };
    let mut pieces: Vec<Piece> = match tokenizer.get_model() {
        // WordPiece numbers its entries by frequency, and marks those inside a word.
        ModelWrapper::WordPiece(model) => (0..tokenizer.get_vocab_size(false))
            .filter_map(|id| tokenizer.id_to_token(id as u32))
            .map(
                |token| match token.strip_prefix(&model.continuing_subword_prefix) {
                    Some(rest) => piece(rest, true),
                    None => piece(&token, false),
                },
            )
            .collect(),
        // SentencePiece stores log-probabilities, and marks the entries that begin a word.
        ModelWrapper::Unigram(model) => {
            let mut entries: Vec<_> = model.iter().collect();
            entries.sort_by(|a, b| b.1.total_cmp(&a.1));
            let unmark = |(token, _): &(String, f64)| match token.strip_prefix('▁') {
                Some(rest) => piece(rest, false),
                None => piece(token, true),
            };
            entries.into_iter().map(unmark).collect()
        }
        // RoBERTa numbers its entries by frequency, and spells them in bytes, spaces included.
        ModelWrapper::BPE(_)
            if matches!(tokenizer.get_decoder(), Some(DecoderWrapper::ByteLevel(_))) =>
        {
            (0..tokenizer.get_vocab_size(false))
                .filter_map(|id| tokenizer.decode(&[id as u32], true).ok())
                .map(|token| match token.strip_prefix(' ') {
                    Some(rest) => piece(rest, false),
                    None => piece(&token, true),
                })
                .collect()
        }
        _ => bail!(
            "the teacher's tokeniser is not WordPiece, Unigram or byte-level BPE; {TRY_INSTEAD}"
        ),
    };
    pieces.retain(|piece| !piece.text.is_empty() && piece.text.chars().all(char::is_alphanumeric));
    Ok(pieces)
}
