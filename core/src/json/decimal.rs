//! Numbers as decimal digits. On Cortex-M0, `ryu` and `core::fmt` would take 6 KiB for these two.

use super::Sink;

/// Writes `before`, and the digits of a whole number, which takes no division.
pub fn integer(sink: &mut impl Sink, before: &[u8], number: u64) {
    sink.write(before);
    let mut digits = [0_u8; 20];
    for byte in number.to_be_bytes() {
        for bit in (0..8).rev() {
            let mut carry = byte >> bit & 1;
            for digit in digits.iter_mut().rev() {
                *digit = 2 * *digit + carry;
                carry = u8::from(*digit >= 10);
                *digit -= 10 * carry;
            }
        }
    }
    let zeros = digits[..19].iter().take_while(|&&digit| digit == 0).count();
    for digit in digits.iter().skip(zeros) {
        sink.write(&[b'0' + digit]);
    }
}

/// A number below one, lowest byte first, in which a quarter of any `f32`'s last place is exact.
struct Fraction([u8; 19]);

impl Fraction {
    /// `units` times two to the power `shift - 152`.
    #[inline]
    fn new(units: u32, shift: u32) -> Self {
        let mut fraction = Self([0; 19]);
        let bytes = fraction.0.iter_mut().skip(shift as usize / 8);
        bytes
            .zip(units.to_le_bytes())
            .for_each(|(to, from)| *to = from);
        fraction.multiply(1 << (shift % 8));
        fraction
    }

    /// Takes out the whole part of the product, and returns it.
    #[inline]
    fn multiply(&mut self, by: u32) -> u8 {
        self.0.iter_mut().fold(0, |carry, byte| {
            let product = u32::from(*byte) * by + u32::from(carry);
            *byte = product as u8;
            (product >> 8) as u8
        })
    }
}

/// Writes `before`, and the shortest JSON that reads back as this number from 0 to 1, or `null` for
/// any other.
pub(super) fn probability(sink: &mut impl Sink, before: &[u8], number: f32) {
    const ONE: u32 = 1.0_f32.to_bits();
    sink.write(before);
    let mut digits = [0; 9];
    let (zeros, length) = match number.to_bits() {
        0 => return sink.write(b"0.0"),
        ONE => return sink.write(b"1.0"),
        bits @ ..ONE => shortest(bits, &mut digits),
        _ => return sink.write(b"null"),
    };
    if let Some(start) = b"0.00000".get(..2 + zeros) {
        sink.write(start);
        return sink.write(digits.get(..length).unwrap_or_default());
    }
    sink.write(&digits[..1]);
    if let Some(rest @ [_, ..]) = digits.get(1..length) {
        sink.write(b".");
        sink.write(rest);
    }
    integer(sink, b"e-", zeros as u64 + 1);
}

/// Steele and White's method: digits until those of the halfway points to the two neighbours differ.
/// Returns how many zeros follow the point, and how many `digits` follow those.
#[inline]
fn shortest(bits: u32, digits: &mut [u8; 9]) -> (usize, usize) {
    let exponent = (bits >> 23).max(1);
    let quarters = 4 * (bits - ((exponent - 1) << 23));
    // Below a power of two the neighbour is half as far.
    let below = if quarters == 4 << 23 && exponent > 1 {
        1
    } else {
        2
    };
    let mut low = Fraction::new(quarters - below, exponent);
    let mut exact = Fraction::new(quarters, exponent);
    let mut high = Fraction::new(quarters + 2, exponent);
    let (mut zeros, mut length) = (0, 0);
    loop {
        let (least, mut digit, most) = (low.multiply(10), exact.multiply(10), high.multiply(10));
        if most == 0 && length == 0 {
            zeros += 1;
            continue;
        }
        if least != most {
            // To the nearest, and from halfway to the even.
            let is_half = exact.multiply(2) == 1;
            let is_up = is_half && (digit % 2 == 1 || exact.0.iter().any(|&byte| byte != 0));
            digit = (digit + u8::from(is_up)).max(least + 1).min(most);
        }
        if let Some(place) = digits.get_mut(length) {
            *place = b'0' + digit;
        }
        length += 1;
        if least != most {
            return (zeros, length);
        }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::string::{String, ToString};

    use super::*;

    impl Sink for String {
        fn write(&mut self, bytes: &[u8]) {
            self.push_str(str::from_utf8(bytes).unwrap());
        }
    }

    fn text(write: impl FnOnce(&mut String)) -> String {
        let mut text = String::new();
        write(&mut text);
        text
    }

    #[test]
    fn integers_are_written_as_the_standard_library_writes_them() {
        for number in (0..64).flat_map(|shift| [u64::MAX >> shift, 10 << shift, shift]) {
            assert_eq!(text(|sink| integer(sink, b"", number)), number.to_string());
        }
    }

    #[test]
    fn probabilities_are_written_as_ryu_writes_them() {
        let one = 1.0_f32.to_bits();
        // Those with few bits include the ties and the powers of two.
        let round = (1 << 15..one)
            .step_by(1 << 15)
            .flat_map(|bits| bits - 1..=bits + 1);
        let tens = (0..45)
            .map(|power| 10.0_f64.powi(-power) as f32)
            .map(f32::to_bits);
        let others = (0..1000).chain((0..one).step_by(4099)).chain([one - 1]);
        for number in round.chain(tens).chain(others).map(f32::from_bits) {
            let expected = ryu::Buffer::new().format(number).to_string();
            assert_eq!(text(|sink| probability(sink, b"", number)), expected);
        }
        for number in [f32::NAN, -0.5, 1.5] {
            assert_eq!(text(|sink| probability(sink, b"", number)), "null");
        }
    }
}
