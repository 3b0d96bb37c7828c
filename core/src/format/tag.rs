//! What names a section.

use core::fmt::{self, Write};

use serde::{Deserialize, Serialize};

/// A section's four-letter name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
// Aligned, so that it is compared and copied as one word.
#[repr(align(4))]
pub struct Tag(pub [u8; 4]);

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Not `escape_ascii`, whose table would cost a firmware 256 bytes.
        let hex = |digit: u8| digit + if digit < 10 { b'0' } else { b'a' - 10 };
        self.0.iter().try_for_each(|&byte| {
            let escaped = [b'\\', b'x', hex(byte >> 4), hex(byte & 15)];
            let shown: &[u8] = if matches!(byte, b' '..=b'~') {
                &[byte]
            } else {
                &escaped
            };
            shown
                .iter()
                .try_for_each(|&own| f.write_char((own & 0x7F).into()))
        })
    }
}
