//! Several files as one ZIP, to download.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

/// The same `files`, each a path and its bytes, always give the same archive.
pub fn zip<'f>(files: impl IntoIterator<Item = (String, &'f [u8])>) -> crate::Result<Vec<u8>> {
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
    let write = || {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in files {
            archive.start_file(path, options)?;
            archive.write_all(bytes)?;
        }
        anyhow::Ok(archive.finish()?.into_inner())
    };
    Ok(write()?)
}
