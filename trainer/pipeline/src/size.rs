//! Sizes as users write and read them.

use serde::{Deserialize, Serialize};

/// A number of bytes, written like `256KiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "WrittenSize")]
pub struct Size(pub usize);

/// A size in `trainer.toml`, with or without quotation marks.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a size like \"256KiB\" or 90000")]
enum WrittenSize {
    Bytes(usize),
    Text(String),
}

impl std::str::FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bytes = text
            .parse::<bytesize::ByteSize>()
            .ok()
            .and_then(|size| size.0.try_into().ok());
        bytes
            .map(Self)
            .ok_or_else(|| "write a size like 256KiB, 1MiB or 90000".into())
    }
}

impl TryFrom<WrittenSize> for Size {
    type Error = String;

    fn try_from(written: WrittenSize) -> Result<Self, String> {
        match written {
            WrittenSize::Bytes(bytes) => Ok(Self(bytes)),
            WrittenSize::Text(text) => text.parse(),
        }
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(
            &bytesize::ByteSize(self.0 as u64)
                .display()
                .iec()
                .to_string(),
        )
    }
}
