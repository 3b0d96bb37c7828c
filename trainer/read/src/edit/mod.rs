//! Changes rows of a sheet, and leaves every other byte of its file as it was.
//!
//! A file has no place for the identity of a row or an answer. So [`RowKeys`] and the [`Ledger`]
//! remember the last version, and pair it with the next, whichever program wrote that.

mod additions;
mod answers;
mod cells;
mod change;
mod convert;
mod keys;
mod ledger;
mod pairing;
mod references;
mod sheet;
mod text;

pub use additions::{Addition, Asked, Target, side_sheet};
pub use cells::{as_text, csv, from_stranger};
pub use change::{Cells, Edit, Obstacle, Put, Scope};
pub use convert::{Converted, converted};
pub use keys::RowKeys;
pub use ledger::Ledger;
pub use references::{BY_QUESTION, Renames};
pub use sheet::Sheet;
