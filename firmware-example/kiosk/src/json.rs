//! The replies of the line mode, each one JSON object on one line, written with no buffer.

use core::fmt::{self, Display, Formatter, Write as _};

use embedded_io::{Read, Write};

use crate::cost::Cost;
use crate::port::Port;

/// Guesses in a reply.
pub const TOP: usize = 3;

/// The fields of `trainer ask --json`.
pub struct Answer<'a> {
    pub label: Option<&'a str>,
    pub text: &'a str,
    pub confidence: f32,
}

pub fn write_answer<'a>(
    port: &mut Port<impl Read + Write>,
    answer: &Answer<'_>,
    ranked: impl Iterator<Item = (&'a str, f32)>,
    cost: Option<Cost>,
) {
    port.start_line();
    match answer.label {
        Some(label) => write!(port, r#"{{"answer":{}"#, Quoted(label)),
        None => port.write(br#"{"answer":null"#),
    }
    write!(port, r#","text":{},"confidence":"#, Quoted(answer.text));
    write_number(port, answer.confidence);
    port.write(br#","top":["#);
    for (place, (label, probability)) in ranked.take(TOP).enumerate() {
        port.write(if place == 0 { b"" } else { b"," });
        write!(port, r#"{{"answer":{},"probability":"#, Quoted(label));
        write_number(port, probability);
        port.write(b"}");
    }
    port.write(b"]");
    if let Some(Cost { ticks, stack_bytes }) = cost {
        write!(port, r#","ticks":{ticks},"stack_bytes":{stack_bytes}"#);
    }
    port.write(b"}\r\n");
}

pub fn write_error(port: &mut Port<impl Read + Write>, error: &dyn Display) {
    port.start_line();
    write!(port, "{{\"error\":{}}}\r\n", Quoted(error));
}

/// The shortest digits that read back as the same `f32`. `core::fmt` needs far more flash and stack.
fn write_number(port: &mut Port<impl Read + Write>, number: f32) {
    port.write(ryu::Buffer::new().format(number).as_bytes());
}

/// Displays its content as a JSON string.
pub struct Quoted<T>(pub T);

impl<T: Display> Display for Quoted<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        write!(Escaping(f), "{}", self.0)?;
        f.write_char('"')
    }
}

struct Escaping<'a, 'f>(&'a mut Formatter<'f>);

impl fmt::Write for Escaping<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|character| match character {
            '"' | '\\' => write!(self.0, "\\{character}"),
            _ if character.is_control() => write!(self.0, "\\u{:04x}", u32::from(character)),
            _ => self.0.write_char(character),
        })
    }
}
