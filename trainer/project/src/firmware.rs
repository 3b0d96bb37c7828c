//! The firmware that lies in a project's folder, as a UF2 file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use hcnn_pipeline::deliver::Firmware;
use hcnn_pipeline::pack::{Board, ExportOptions};

use crate::files;

/// The UF2 files in the folder.
pub fn paths() -> Vec<PathBuf> {
    let names = files::list(".".as_ref()).into_iter();
    let names = names.filter_map(|path| path.file_name().map(PathBuf::from));
    Vec::from_iter(names.filter(|path| files::has_extension(path, &["uf2"])))
}

/// The name that comes before any other, which `cargo xtask uf2` gives too.
pub fn usual_path(options: &ExportOptions) -> PathBuf {
    let stem = options
        .board
        .map_or("firmware".into(), |own| own.spec().name);
    format!("{stem}.uf2").into()
}

/// Reads `bytes`, which came from `path`, as a firmware for the board of `options`.
pub fn read(path: &Path, bytes: &[u8], options: &ExportOptions) -> Result<Firmware> {
    let name = files::name(path);
    let board =
        (options.board_spec().filter(|own| own.uf2_family.is_some())).with_context(|| {
            format!("{name} is for a board such as the Pico; choose yours in Settings first")
        })?;
    // Boards with the same chip differ only in the files' names.
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let named = serde_json::from_value::<Board>(stem.as_ref().into()).ok();
    if named
        .zip(options.board)
        .is_some_and(|(named, own)| named != own)
    {
        let own = board.name;
        bail!(
            "{name} is for {stem}, and the board is {own}; get {own}.uf2, or choose the board that you have"
        );
    }
    Ok(Firmware::read(
        &name,
        bytes,
        &board,
        options.board.is_some(),
    )?)
}

/// The folder's firmware for the board of `options`. Files that are no use are an error only if none is.
pub fn find(options: &ExportOptions) -> Result<Option<(PathBuf, Firmware)>> {
    let (Some(board), usual) = (options.board_spec(), usual_path(options)) else {
        return Ok(None);
    };
    let (mut paths, mut found, mut fault) = (paths(), Vec::new(), None);
    if paths.contains(&usual) {
        paths = vec![usual.clone()];
    }
    for path in paths {
        files::check_inside(&path)?;
        let file = files::open(&path)?;
        if !Firmware::holds_model(file.bytes(), &board) {
            match read(&path, file.bytes(), options) {
                Ok(firmware) => found.push((path, firmware)),
                Err(error) => _ = fault.get_or_insert(error),
            }
        }
    }
    match (&found[..], fault) {
        ([], Some(error)) => Err(error),
        ([(one, _), (other, _), ..], _) => bail!(
            "both {} and {} could be the firmware; rename the right one to {}",
            files::name(one),
            files::name(other),
            files::name(&usual)
        ),
        _ => Ok(found.pop()),
    }
}
