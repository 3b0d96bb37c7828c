//! The replies of the line mode, each one JSON object on one line, written with no buffer.

use core::fmt::Display;

use embedded_io::{Read, Write};
use hcnn::{Model, json};

use crate::cost::Cost;
use crate::port::Port;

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
    json::string(port, br#"{"content_version":"#, model.content_version());
    port.write_integer(br#","answers":"#, model.answer_count() as u64);
    port.write_integer(br#","size_bytes":"#, model.size() as u64);
    port.write(b"}\r\n");
}

pub fn write_error(port: &mut Port<impl Read + Write>, error: &dyn Display) {
    port.start_line();
    json::displayed(port, br#"{"error":"#, error);
    port.write(b"}\r\n");
}

/// [`write_error`] for plain words, as displaying a `str` would link the code that pads one.
pub fn write_refusal(port: &mut Port<impl Read + Write>, reason: &str) {
    port.start_line();
    json::string(port, br#"{"error":"#, reason);
    port.write(b"}\r\n");
}

fn end_with_cost(port: &mut Port<impl Read + Write>, before: &[u8], cost: Cost) {
    port.write(before);
    port.write_integer(br#""ticks":"#, cost.ticks);
    port.write_integer(br#","stack_bytes":"#, cost.stack_bytes as u64);
    port.write(b"}\r\n");
}
