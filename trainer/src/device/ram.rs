//! The RAM that a model needs.

use anyhow::Result;
use hcnn::Model;
use hcnn::format::Tag;

use crate::blob::section_sizes;

// Each covers the `Model`, the `Engine` and the deepest call that loads or answers, on a 32-bit
// chip. The emulator tests hold every board's measurement under it.
const STACK_BYTES: usize = 2112;
const PASSAGE_STACK_BYTES: usize = 5120;

const PASSAGES: Tag = Tag(*b"PASG");

/// The workspace, the engine's state and its stack together, in bytes.
pub fn ram_bytes(blob: &[u8]) -> Result<usize> {
    let ranks_passages = section_sizes(blob)?.iter().any(|&(tag, _)| tag == PASSAGES);
    let stack = if ranks_passages {
        PASSAGE_STACK_BYTES
    } else {
        STACK_BYTES
    };
    Ok(4 * Model::from_bytes(blob)?.workspace_words() + stack)
}
