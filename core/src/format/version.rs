//! Which blobs this release reads.

/// The newest blob format that this release reads, and the one that it writes.
pub const FORMAT_VERSION: u16 = 1;
