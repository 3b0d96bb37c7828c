//! Gathers what the visitor's screen needs from a project's folder, and writes the site.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hcnn_pipeline::Observer;
use hcnn_pipeline::deliver::web::{self, Pictures, SiteFile};
use hcnn_pipeline::pack::screen::ScreenOptions;

use crate::files;

/// No screen needs more, and every picture is held in memory.
const MAX_PICTURE_BYTES: u64 = 16 << 20;

/// The files of the site that runs `blob`, with the logo and the pictures of the project in `folder`.
pub fn gather(
    folder: &Path,
    options: &ScreenOptions,
    blob: &[u8],
    observer: &dyn Observer,
) -> Result<Vec<SiteFile>> {
    let folder = (Path::new(".").join(folder).canonicalize())
        .with_context(|| format!("cannot read {}", files::name(folder)))?;
    let mut pictures = Pictures::new();
    for wanted in web::wanted_pictures(blob, options)? {
        // A link may lead out of the folder, and a site is for the public.
        let found = folder.join(&wanted).canonicalize().ok();
        let Some(path) = found.filter(|path| path.starts_with(&folder) && path.is_file()) else {
            continue;
        };
        let name = files::name(wanted.as_ref());
        let unreadable = || format!("cannot read {name}");
        ensure!(
            path.metadata().with_context(unreadable)?.len() <= MAX_PICTURE_BYTES,
            "{name} holds more than {} MiB, the limit for a picture; save a smaller copy",
            MAX_PICTURE_BYTES >> 20
        );
        pictures.insert(wanted, fs::read(path).with_context(unreadable)?);
    }
    Ok(web::site(blob, options, &pictures, observer)?)
}

/// Writes a site into `folder`, which is made if need be. The page changes all at once, after its
/// pictures are there. Then an earlier site's pictures go; every other file stays.
pub fn write(folder: &Path, site: &[SiteFile]) -> Result<()> {
    for file in site {
        let path = folder.join(&file.path);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent)
            .with_context(|| format!("cannot make {}", files::name(parent)))?;
        files::replace(&path, &file.bytes)?;
    }
    let earlier = fs::read_dir(folder.join(web::PICTURES))
        .into_iter()
        .flatten();
    for entry in earlier.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if web::is_copy(&name) && !site.iter().any(|file| file.path.ends_with(&name)) {
            // One that stays costs only its room.
            _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}
