//! The versions of the rules by which text is read.

use serde::{Deserialize, Serialize};

/// How a blob's text is cut up and hashed. `docs/text.md` describes each version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    /// Format 1: runs of letters and digits, without case or accents.
    V1,
    /// Format 2: also keeps marks, signs and negation, and folds variant spellings.
    V2,
}

impl Rules {
    /// The rules of a blob of this format.
    pub const fn of_format(version: u16) -> Self {
        if version < 2 { Self::V1 } else { Self::V2 }
    }

    /// Whether they are version 2, as the compiler can see in a build with no format 1.
    #[inline(always)]
    pub(crate) const fn is_version_2(self) -> bool {
        !crate::Part::Format1.is_built() || matches!(self, Self::V2)
    }
}
