//! The frame around a checkpoint or a base: four letters, a version, and a CRC-32 of the body.

use hcnn::format::CRC;
use serde::Serialize;

/// A file whose body is CBOR.
pub(crate) fn write(magic: [u8; 4], version: u32, body: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(body, &mut bytes).expect("the options were checked");
    let header = [
        magic,
        version.to_le_bytes(),
        CRC.checksum(&bytes).to_le_bytes(),
    ];
    [header.as_flattened(), &bytes].concat()
}

/// A file's version, and its body unless that is damaged.
pub(crate) fn open(magic: [u8; 4], bytes: &[u8]) -> Option<(u32, Option<&[u8]>)> {
    let (version, rest) = bytes.strip_prefix(&magic)?.split_first_chunk()?;
    let (checksum, body) = rest.split_first_chunk()?;
    let is_whole = CRC.checksum(body) == u32::from_le_bytes(*checksum);
    Some((u32::from_le_bytes(*version), is_whole.then_some(body)))
}
