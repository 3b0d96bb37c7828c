//! Writes a reply as the JSON of `trainer ask --json`, with no buffer.
//!
//! Each function that takes `before` writes that first: a field's name, with its punctuation.
//!
//! ```
//! use hcnn::json::{self, Sink};
//!
//! struct Line(Vec<u8>);
//!
//! impl Sink for Line {
//!     fn write(&mut self, bytes: &[u8]) {
//!         self.0.extend(bytes);
//!     }
//! }
//!
//! let mut line = Line(Vec::new());
//! json::string(&mut line, br#"{"text":"#, "a \"quote\"");
//! line.write(b"}");
//! assert_eq!(line.0, br#"{"text":"a \"quote\""}"#);
//! ```

mod decimal;

use core::fmt::{self, Display, Write as _};

pub use decimal::integer;
use decimal::probability;

use crate::conversation::{Choice, Reply};

/// Guesses in a reply.
const TOP: usize = 3;

/// Where the JSON goes.
pub trait Sink {
    /// Takes the next bytes.
    fn write(&mut self, bytes: &[u8]);
}

/// Opens an object with all the fields of a reply. `ranked` gives the labels and probabilities of
/// [`Ranking::top`](crate::Ranking::top). The caller may add fields, and closes it.
#[inline]
pub fn reply<'a>(
    sink: &mut impl Sink,
    reply: &Reply<'a>,
    ranked: impl Iterator<Item = (&'a str, f32)>,
) {
    answer(
        sink,
        reply.label(),
        reply.text(),
        reply.confidence(),
        ranked,
    );
    optional(sink, br#","row":"#, reply.row());
    string(sink, br#","language":"#, reply.language());
    match reply.understood() {
        Some(question) => pieces(sink, br#","understood":""#, question),
        None => sink.write(br#","understood":null"#),
    }
    sink.write(match reply.open() {
        Some(true) => br#","open":true"#,
        Some(false) => br#","open":false"#,
        None => br#","open":null"#,
    });
    sink.write(br#","choices":["#);
    let mut place = 0;
    while let Some(own) = reply.choice(place) {
        sink.write(if place == 0 { b"" } else { b"," });
        choice(sink, own);
        place += 1;
    }
    sink.write(b"]");
}

/// As [`reply`], with only the fields that need no conversation. `text` may come in pieces.
pub fn answer<'a>(
    sink: &mut impl Sink,
    label: Option<&str>,
    text: impl Iterator<Item = &'a str>,
    confidence: f32,
    ranked: impl Iterator<Item = (&'a str, f32)>,
) {
    optional(sink, br#"{"answer":"#, label);
    pieces(sink, br#","text":""#, text);
    probability(sink, br#","confidence":"#, confidence);
    sink.write(br#","top":["#);
    for (place, (label, share)) in ranked.take(TOP).enumerate() {
        sink.write(if place == 0 { b"" } else { b"," });
        string(sink, br#"{"answer":"#, label);
        probability(sink, br#","probability":"#, share);
        sink.write(b"}");
    }
    sink.write(b"]");
}

/// Writes one of a reply's choices.
pub fn choice(sink: &mut impl Sink, choice: Choice<'_>) {
    string(sink, br#"{"answer":"#, choice.label);
    optional(sink, br#","row":"#, choice.row);
    pieces(sink, br#","question":""#, choice.question);
    sink.write(b"}");
}

/// Writes a string.
pub fn string(sink: &mut impl Sink, before: &[u8], text: &str) {
    sink.write(before);
    sink.write(b"\"");
    _ = Escaping(sink).write_str(text);
    sink.write(b"\"");
}

/// Writes a string, or `null`.
pub fn optional(sink: &mut impl Sink, before: &[u8], text: Option<&str>) {
    sink.write(before);
    match text {
        Some(text) => string(sink, b"", text),
        None => sink.write(b"null"),
    }
}

/// Writes what `value` displays, as a string.
pub fn displayed(sink: &mut impl Sink, before: &[u8], value: &dyn Display) {
    sink.write(before);
    sink.write(b"\"");
    _ = write!(Escaping(sink), "{value}");
    sink.write(b"\"");
}

/// `before` ends with the opening quote.
fn pieces<'a>(sink: &mut impl Sink, before: &[u8], pieces: impl Iterator<Item = &'a str>) {
    sink.write(before);
    for piece in pieces {
        _ = Escaping(sink).write_str(piece);
    }
    sink.write(b"\"");
}

/// Writes the inside of a string.
struct Escaping<'s, S>(&'s mut S);

impl<S: Sink> fmt::Write for Escaping<'_, S> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            // No control character is above U+00FF.
            let byte = character as u8;
            let hex = |digit: u8| b"0123456789abcdef"[usize::from(digit & 15)];
            match character {
                '"' | '\\' => self.0.write(&[b'\\', byte]),
                _ if character.is_control() => {
                    (self.0).write(&[b'\\', b'u', b'0', b'0', hex(byte >> 4), hex(byte)]);
                }
                _ => self.0.write(character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        Ok(())
    }
}
