//! The fixed bytes in front of the sections.

use crc::{CRC_32_ISO_HDLC, Crc};

use super::error::Error;
use super::version::FORMAT_VERSION;

/// The blob's checksum: the CRC-32 of zip and Ethernet.
pub static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

const MAGIC: [u8; 4] = *b"HCNN";

/// What is verified before any section is decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The format version.
    pub version: u16,
    /// The whole blob's length in bytes.
    pub length: u32,
    /// The CRC of every other byte of the blob.
    pub checksum: u32,
}

impl Header {
    /// The header's length in bytes.
    pub const SIZE: usize = 16;

    /// The header for these encoded sections, in a format from 1 to [`FORMAT_VERSION`].
    pub fn for_sections(version: u16, sections: &[u8]) -> Self {
        let length = u32::try_from(sections.len().saturating_add(Self::SIZE)).unwrap_or(u32::MAX);
        let header = Self {
            version,
            length,
            checksum: 0,
        };
        Self {
            checksum: header.checksum_with(sections),
            ..header
        }
    }

    /// Reads the start of a blob, and checks its magic and version.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let Some(bytes) = bytes.first_chunk::<{ Self::SIZE }>() else {
            return Err(if bytes.iter().zip(&MAGIC).all(|(a, b)| a == b) {
                Error::Truncated {
                    needed: Self::SIZE,
                    given: bytes.len(),
                }
            } else {
                Error::NotAModel
            });
        };
        let words: [u32; 4] = bytemuck::must_cast(*bytes);
        let [magic, version, length, checksum] = words.map(u32::from_le);
        if matches!(magic, 0 | u32::MAX) && (version, length, checksum) == (magic, magic, magic) {
            return Err(Error::Erased);
        }
        if magic != u32::from_le_bytes(MAGIC) {
            return Err(Error::NotAModel);
        }
        match u16::try_from(version) {
            Ok(version @ 1..=FORMAT_VERSION) => Ok(Self {
                version,
                length,
                checksum,
            }),
            Ok(0) | Err(_) => Err(Error::Damaged),
            Ok(found) => Err(Error::UnsupportedVersion { found }),
        }
    }

    /// The header as it is stored.
    pub fn to_bytes(self) -> [u8; Self::SIZE] {
        let words = [
            u32::from_le_bytes(MAGIC),
            self.version.into(),
            self.length,
            self.checksum,
        ];
        bytemuck::must_cast(words.map(u32::to_le))
    }

    /// Checks length and checksum, and returns the encoded sections. Does not read the header's
    /// own place in `blob`, which an update writes last.
    pub fn verify(self, blob: &[u8]) -> Result<&[u8], Error> {
        let needed = usize::try_from(self.length).unwrap_or(usize::MAX);
        let blob = blob.get(..needed).ok_or(Error::Truncated {
            needed,
            given: blob.len(),
        })?;
        blob.get(Self::SIZE..)
            .filter(|sections| self.checksum_with(sections) == self.checksum)
            .ok_or(Error::Damaged)
    }

    fn checksum_with(self, sections: &[u8]) -> u32 {
        let [fields @ .., _, _, _, _] = self.to_bytes();
        !update(update(!0, &fields), sections)
    }
}

/// Moves [`CRC`]'s register past `bytes`. Most of loading is spent here, and the `crc` crate's own
/// loop takes three times the instructions when it is built for size.
#[inline(never)]
fn update(mut register: u32, mut bytes: &[u8]) -> u32 {
    let [table] = CRC.table();
    let step = |register: u32| table[usize::from(register as u8)] ^ register >> 8;
    while let Some((&byte, rest)) = bytes.split_first() {
        let whole = bytes.get(..bytes.len() & !7).unwrap_or_default();
        if let Ok(pairs @ [_, ..]) = bytemuck::try_cast_slice::<_, [u32; 2]>(whole) {
            for &[first, second] in pairs {
                register = step(step(step(step(register ^ u32::from_le(first)))));
                register = step(step(step(step(register ^ u32::from_le(second)))));
            }
            bytes = bytes.get(whole.len()..).unwrap_or_default();
        } else {
            (register, bytes) = (step(register ^ u32::from(byte)), rest);
        }
    }
    register
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_checksum_is_the_crates_at_every_length_and_alignment() {
        let bytes: [u8; 48] = core::array::from_fn(|i| (i * i * 37) as u8);
        for (start, end) in (0..8).flat_map(|start| (start..48).map(move |end| (start, end))) {
            let bytes = &bytes[start..end];
            assert_eq!(!super::update(!0, bytes), super::CRC.checksum(bytes));
        }
    }
}
