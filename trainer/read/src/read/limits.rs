//! The most that the readers accept.

/// The size of one file, and of an .xlsx workbook once unpacked.
pub const MAX_FILE_BYTES: usize = 512 << 20;

/// What any other archive or document may expand to, not counting its pictures.
pub const MAX_UNPACKED_BYTES: usize = 128 << 20;

/// The length of one row of a table, and of one question or answer in any format.
pub const MAX_ROW_BYTES: usize = 1 << 20;

/// The columns of a table or the distinct fields of a JSON file: as many as Excel has.
pub const MAX_COLUMNS: usize = 16_384;

/// The answers in all files together: a model numbers them in 16 bits.
pub const MAX_ANSWERS: usize = 65_535;

/// The rows of all directories together.
pub const MAX_DIRECTORY_ROWS: usize = 65_534;

/// The questions in all files together.
pub const MAX_QUESTIONS: usize = 5_000_000;
