//! Shows a number in a message, in a tenth of the code that `core::fmt` takes on Cortex-M0.

use core::fmt::{self, Write};

pub(crate) struct Digits(pub(crate) usize);

impl fmt::Display for Digits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Long division, as that chip has no instruction for it.
        let (mut tens, mut units) = (0, 0_u8);
        for bit in (0..usize::BITS).rev() {
            units = units << 1 | (self.0 >> bit & 1) as u8;
            tens <<= 1;
            if units >= 10 {
                (tens, units) = (tens | 1, units - 10);
            }
        }
        if tens != 0 {
            Self(tens).fmt(f)?;
        }
        f.write_char((b'0' | units).into())
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::string::ToString;

    #[test]
    fn numbers_read_as_usual() {
        for number in (0..1100).chain([usize::MAX]) {
            assert_eq!(super::Digits(number).to_string(), number.to_string());
        }
    }
}
