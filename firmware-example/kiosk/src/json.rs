//! The replies of the line mode, each one JSON object on one line, written with no buffer.

use core::fmt::{self, Display, Write as _};

use embedded_io::{Read, Write};
use hcnn::Model;
use hcnn::conversation::Reply;

use crate::cost::Cost;
use crate::decimal;
use crate::port::Port;

/// Guesses in a reply.
pub const TOP: usize = 3;

/// Begins the fields of `trainer ask --json`. `ranked` gives labels and probabilities.
pub fn write_answer<'a>(
    port: &mut Port<impl Read + Write>,
    label: Option<&str>,
    text: impl Iterator<Item = &'a str>,
    confidence: f32,
    ranked: impl Iterator<Item = (&'a str, f32)>,
) {
    port.start_line();
    write_optional(port, br#"{"answer":"#, label);
    write_pieces(port, br#","text":""#, text);
    write_probability(port, br#","confidence":"#, confidence);
    port.write(br#","top":["#);
    for (place, (label, probability)) in ranked.take(TOP).enumerate() {
        port.write(if place == 0 { b"" } else { b"," });
        write_string(port, br#"{"answer":"#, label);
        write_probability(port, br#","probability":"#, probability);
        port.write(b"}");
    }
    port.write(b"]");
}

/// The rest of those fields.
pub fn write_conversation(port: &mut Port<impl Read + Write>, reply: &Reply<'_>) {
    write_optional(port, br#","row":"#, reply.row());
    write_string(port, br#","language":"#, reply.language());
    port.write(br#","choices":["#);
    let mut place = 0;
    while let Some(choice) = reply.choice(place) {
        port.write(if place == 0 { b"" } else { b"," });
        write_string(port, br#"{"answer":"#, choice.label);
        write_optional(port, br#","row":"#, choice.row);
        write_pieces(port, br#","question":""#, choice.question);
        port.write(b"}");
        place += 1;
    }
    port.write(b"]");
}

/// Ends an answer.
pub fn end(port: &mut Port<impl Read + Write>, cost: Option<Cost>) {
    match cost {
        Some(cost) => end_with_cost(port, b",", cost),
        None => port.write(b"}\r\n"),
    }
}

pub fn write_cost(port: &mut Port<impl Read + Write>, cost: Cost) {
    port.start_line();
    end_with_cost(port, b"{", cost);
}

pub fn write_info(port: &mut Port<impl Read + Write>, model: &Model<'_>) {
    port.start_line();
    write_string(port, br#"{"content_version":"#, model.content_version());
    port.write_integer(br#","answers":"#, model.answer_count() as u64);
    port.write_integer(br#","size_bytes":"#, model.size() as u64);
    port.write(b"}\r\n");
}

pub fn write_error(port: &mut Port<impl Read + Write>, error: &dyn Display) {
    port.start_line();
    port.write(br#"{"error":""#);
    _ = write!(Escaping(port), "{error}");
    port.write(b"\"}\r\n");
}

/// [`write_error`] for plain words, as displaying a `str` would link the code that pads one.
pub fn write_refusal(port: &mut Port<impl Read + Write>, reason: &str) {
    port.start_line();
    write_string(port, br#"{"error":"#, reason);
    port.write(b"}\r\n");
}

fn end_with_cost(port: &mut Port<impl Read + Write>, before: &[u8], cost: Cost) {
    port.write(before);
    port.write_integer(br#""ticks":"#, cost.ticks);
    port.write_integer(br#","stack_bytes":"#, cost.stack_bytes as u64);
    port.write(b"}\r\n");
}

fn write_probability(port: &mut Port<impl Read + Write>, before: &[u8], number: f32) {
    port.write(before);
    decimal::probability(number, &mut |byte| port.write(&[byte]));
}

fn write_string(port: &mut Port<impl Read + Write>, before: &[u8], text: &str) {
    port.write(before);
    port.write(b"\"");
    _ = Escaping(port).write_str(text);
    port.write(b"\"");
}

fn write_optional(port: &mut Port<impl Read + Write>, before: &[u8], text: Option<&str>) {
    port.write(before);
    match text {
        Some(text) => write_string(port, b"", text),
        None => port.write(b"null"),
    }
}

/// `before` ends with the opening quote.
fn write_pieces<'a>(
    port: &mut Port<impl Read + Write>,
    before: &[u8],
    pieces: impl Iterator<Item = &'a str>,
) {
    port.write(before);
    for piece in pieces {
        _ = Escaping(port).write_str(piece);
    }
    port.write(b"\"");
}

/// Writes the inside of a JSON string.
struct Escaping<'p, S>(&'p mut Port<S>);

impl<S: Read + Write> fmt::Write for Escaping<'_, S> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            // No control character is above U+00FF.
            let byte = character as u8;
            let hex = |digit: u8| b"0123456789abcdef"[usize::from(digit & 15)];
            match character {
                '"' | '\\' => self.0.write(&[b'\\', byte]),
                _ if character.is_control() => {
                    self.0
                        .write(&[b'\\', b'u', b'0', b'0', hex(byte >> 4), hex(byte)]);
                }
                _ => self.0.write_character(character),
            }
        }
        Ok(())
    }
}
