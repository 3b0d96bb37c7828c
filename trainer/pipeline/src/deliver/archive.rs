//! A site as one ZIP, to download or to keep. It unpacks to a folder `site`.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

use super::web::SiteFile;

const FOLDER: &str = "site/";

/// The same `site` always gives the same archive.
pub fn zip(site: &[SiteFile]) -> anyhow::Result<Vec<u8>> {
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for file in site {
        archive.start_file(format!("{FOLDER}{}", file.path), options)?;
        archive.write_all(&file.bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// The reverse of [`zip()`].
pub fn unzip(bytes: &[u8]) -> anyhow::Result<Vec<SiteFile>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let count = archive.len();
    let file = |position| {
        let (mut file, mut bytes) = (archive.by_index(position)?, Vec::new());
        file.read_to_end(&mut bytes)?;
        let name = file.enclosed_name().unwrap_or_default();
        let path = name
            .strip_prefix(FOLDER)?
            .to_string_lossy()
            .replace('\\', "/");
        Ok(SiteFile { path, bytes })
    };
    (0..count).map(file).collect()
}
