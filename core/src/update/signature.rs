//! Lets only the key's owner replace the model, and only with one that is no older.
//!
//! A signed file is a blob and then its Ed25519 signature. The sequence number is a section of the
//! blob, under its checksum, so a model that still runs after a torn erase still has its number.

use ed25519_compact::{PublicKey, Signature};

use super::UpdateError;
use crate::format::{Header, Tag, sections};

/// The optional section whose body is the sequence number, as a little-endian `u64`.
pub const SEQUENCE: Tag = Tag(*b"SEQN");

/// An Ed25519 public key.
pub type KeyBytes = [u8; PublicKey::BYTES];

type Check = fn(&KeyBytes, &[u8], &[u8], &[u8]) -> Result<(), UpdateError>;

#[derive(Clone, Copy)]
pub(super) struct Verifier {
    pub key: &'static KeyBytes,
    /// A pointer, so that a program which never sets a key links no cryptography.
    check: Check,
}

impl Verifier {
    pub const fn new(key: &'static KeyBytes) -> Self {
        Self { key, check }
    }

    /// Judges the file that is `header` and then `rest`, as a successor to the `running` blob.
    pub fn check(self, header: &[u8], rest: &[u8], running: &[u8]) -> Result<(), UpdateError> {
        (self.check)(self.key, header, rest, running)
    }
}

/// What a device with `key` says to the file that is `header` and then `rest`.
#[inline(never)]
pub fn check(
    key: &KeyBytes,
    header: &[u8],
    rest: &[u8],
    running: &[u8],
) -> Result<(), UpdateError> {
    let length = (Header::parse(header)?.length as usize).saturating_sub(Header::SIZE);
    let parts = rest.split_at_checked(length);
    let (body, signature) = (parts.filter(|own| !own.1.is_empty())).ok_or(UpdateError::Unsigned)?;
    verify(key, [header, body], signature).or(Err(UpdateError::WrongSignature))?;
    let running = Header::parse(running).and_then(|header| header.verify(running));
    match sequence(body) < running.map_or(0, sequence) {
        true => Err(UpdateError::Older),
        false => Ok(()),
    }
}

/// What the key's owner signs, before a device's challenge, to reach its log. No blob starts so.
pub const LOG_ACCESS: &[u8] = b"open the log ";

/// Whether the owner of `key` has signed this `challenge`.
pub fn opens_log(key: &KeyBytes, challenge: u64, signature: &[u8]) -> bool {
    verify(key, [LOG_ACCESS, &challenge.to_le_bytes()], signature).is_ok()
}

fn verify(
    key: &KeyBytes,
    blob: [&[u8]; 2],
    signature: &[u8],
) -> Result<(), ed25519_compact::Error> {
    let mut state = PublicKey::new(*key).verify_incremental(&Signature::from_slice(signature)?)?;
    blob.iter().for_each(|part| state.absorb(part));
    state.verify()
}

/// The sequence number in a blob's sections, or 0 if it has none.
pub fn sequence(body: &[u8]) -> u64 {
    let section = sections(body).flatten().find(|own| own.tag == SEQUENCE);
    let bytes = section.and_then(|own| own.body.first_chunk());
    bytes.map_or(0, |&bytes| u64::from_le_bytes(bytes))
}
