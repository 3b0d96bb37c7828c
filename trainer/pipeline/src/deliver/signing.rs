//! Signs a model, for devices that take no other.

use ed25519_compact::{KeyPair, SecretKey, Seed};
use hcnn::Model;
use hcnn::format::{Header, Section, sections};
use hcnn::update::signature::{LOG_ACCESS, SEQUENCE};

use crate::blob::Sections;
use crate::{Error, Result};

/// An Ed25519 private key.
pub struct SigningKey(SecretKey);

impl SigningKey {
    /// The key that these random bytes make.
    pub fn from_seed(seed: [u8; 32]) -> Result<Self> {
        let pair = KeyPair::try_from_seed(Seed::new(seed));
        let pair = pair.map_err(|error| Error::Input(format!("cannot make a key: {error}")))?;
        Ok(Self(pair.sk))
    }

    /// Reads the PKCS #8 text that [`Self::to_pem`] and OpenSSL write.
    pub fn from_pem(text: &str) -> Result<Self> {
        SecretKey::from_pem(text).map(Self).map_err(|_| {
            Error::Input(
                "not an Ed25519 private key; use the .pem file that `trainer keygen` wrote".into(),
            )
        })
    }

    /// The text of its file.
    pub fn to_pem(&self) -> String {
        self.0.to_pem()
    }

    /// What a device needs to check its signatures.
    pub fn public_key(&self) -> [u8; 32] {
        *self.0.public_key()
    }

    /// What lets its owner reach the log of a device that has set this `challenge`.
    pub fn open_log(&self, challenge: u64) -> String {
        hexadecimal(
            &*self
                .0
                .sign([LOG_ACCESS, &challenge.to_le_bytes()].concat(), None),
        )
    }

    /// The blob in `file` with this `sequence` number, and then its signature. Earlier ones are dropped.
    pub fn sign(&self, file: &[u8], sequence: u64) -> Result<Vec<u8>> {
        let model = Model::from_bytes(file)?;
        let mut numbered = Sections::default();
        for section in sections(&file[Header::SIZE..model.size()]) {
            let section = section?;
            if section.tag != SEQUENCE {
                numbered.add_section(&section);
            }
        }
        numbered.add_section(&Section {
            tag: SEQUENCE,
            required: false,
            body: &sequence.to_le_bytes(),
        });
        let blob = numbered.finish_as(model.format_version());
        Ok([&blob[..], &self.0.sign(&blob, None)[..]].concat())
    }
}

/// A public key as `HCNN_PUBLIC_KEY` takes it, or a signature as the line mode does.
pub fn hexadecimal(bytes: &[u8]) -> String {
    Vec::from_iter(bytes.iter().map(|byte| format!("{byte:02x}"))).concat()
}
