//! Which blobs this release reads.

/// The newest blob format that this release reads.
pub const FORMAT_VERSION: u16 = 2;
