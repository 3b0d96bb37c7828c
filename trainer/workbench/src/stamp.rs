//! Tells whether files have changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use hcnn_project::files;

/// A file of up to this size is known by its bytes, as a clock may not tell two saves apart.
const HASHED_BYTES: u64 = 4 << 20;

/// Changes whenever `value` or one of the files does.
pub fn stamp(value: impl Hash, paths: impl IntoIterator<Item: AsRef<Path>>) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    let files = paths
        .into_iter()
        .flat_map(|path| match path.as_ref().is_dir() {
            true => files::documents(path.as_ref()),
            false => vec![path.as_ref().into()],
        });
    for path in files {
        path.hash(&mut hasher);
        match path.metadata().ok().filter(|own| own.is_file()) {
            Some(own) if own.len() <= HASHED_BYTES => std::fs::read(path).ok().hash(&mut hasher),
            own => own
                .map(|own| (own.len(), own.modified().ok()))
                .hash(&mut hasher),
        }
    }
    format!("{:016x}", hasher.finish())
}
