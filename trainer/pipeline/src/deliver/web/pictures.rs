//! Finds the pictures that the answers show, and names their copies.

use std::collections::{BTreeMap, BTreeSet};

use hcnn::Model;
use hcnn::conversation::Conversation;

use super::SiteFile;
use crate::message::quoted;
use crate::pack::screen::{ScreenOptions, speaking};
use crate::{Level, Observer, Result, require};

/// Where a site has its pictures.
pub const FOLDER: &str = "pictures";

/// Pictures' bytes, by the paths that [`wanted_pictures`] gave.
pub type Pictures = BTreeMap<String, Vec<u8>>;

/// Each kind's extension, a mark, and how far into the file that may start.
const KINDS: [(&str, &[u8], usize); 6] = [
    ("png", b"\x89PNG", 0),
    ("jpg", b"\xFF\xD8\xFF", 0),
    ("gif", b"GIF8", 0),
    ("webp", b"WEBP", 8),
    ("avif", b"ftypavi", 4),
    ("svg", b"<svg", 4096),
];

/// The logo and the pictures that the answers show, as paths from the project's folder with `/`
/// between the parts. None leads upwards, but the caller must see to links.
pub fn wanted_pictures(blob: &[u8], options: &ScreenOptions) -> Result<BTreeSet<String>> {
    let model = Model::from_bytes(blob)?;
    let names = names(&Conversation::new(&model, blob)?, options);
    Ok(names.iter().filter_map(|name| path(name)).collect())
}

/// Whether a file in [`FOLDER`] is named as a site's pictures are.
pub fn is_copy(name: &str) -> bool {
    name.split_once('.').is_some_and(|(stem, extension)| {
        stem.len() == 16
            && stem.bytes().all(|own| own.is_ascii_hexdigit())
            && KINDS.iter().any(|kind| kind.0 == extension)
    })
}

/// The pictures' files, and each one's path in the site by its name in the texts.
pub(super) fn copies(
    conversation: &Conversation<'_>,
    options: &ScreenOptions,
    pictures: &Pictures,
    observer: &dyn Observer,
) -> Result<(Vec<SiteFile>, BTreeMap<String, String>)> {
    let (mut files, mut paths) = (BTreeMap::new(), BTreeMap::new());
    for name in names(conversation, options) {
        let bytes = path(&name).and_then(|path| pictures.get(&path));
        let fault = match bytes.map(|bytes| copy(bytes)) {
            Some(Some(file)) => {
                paths.insert(name, file.path.clone());
                files.insert(file.path.clone(), file);
                continue;
            }
            Some(None) => "is not a picture; save it as PNG, JPEG, GIF, WebP, AVIF or SVG",
            None => "is not in the project's folder; put it there, and give its path from there",
        };
        let is_logo = options.logo.as_ref() == Some(&name);
        require!(!is_logo, Input, "the logo {} {fault}", quoted(&name));
        let warning = format!("an answer's picture {} {fault}", quoted(&name));
        observer.tell(Level::Warning, &warning);
    }
    Ok((files.into_values().collect(), paths))
}

/// Whether `bytes` start as a picture that a site can hold does.
pub fn is_picture(bytes: &[u8]) -> bool {
    copy(bytes).is_some()
}

/// Named for its content, so that no browser shows an earlier one.
fn copy(bytes: &[u8]) -> Option<SiteFile> {
    let (extension, ..) = KINDS.into_iter().find(|&(.., mark, latest)| {
        let mut starts = bytes.windows(mark.len()).take(latest + 1);
        starts.any(|own| own == mark)
    })?;
    let mut checksum = flate2::Crc::new();
    checksum.update(bytes);
    let (sum, length) = (checksum.sum(), checksum.amount());
    Some(SiteFile {
        path: format!("{FOLDER}/{sum:08x}{length:08x}.{extension}"),
        bytes: bytes.to_vec(),
    })
}

/// Every picture as the keeper wrote it.
fn names(conversation: &Conversation<'_>, options: &ScreenOptions) -> BTreeSet<String> {
    let mut names: BTreeSet<_> = options.logo.iter().cloned().collect();
    let mut add = |text: &str| names.extend(named_in(text).map(String::from));
    for code in conversation.languages() {
        let declined = speaking(conversation, code);
        for context in conversation.every_answer(declined).chain([declined]) {
            add(&conversation.last_reply(&context).text().collect::<String>());
        }
        (options.help.iter().filter_map(|help| help.get(code))).for_each(&mut add);
    }
    names
}

/// What stands in the round brackets of each `![description](name)`, as `web/screen/markdown.ts`
/// reads them. Unlike CommonMark's, a name may have spaces.
fn named_in(text: &str) -> impl Iterator<Item = &str> {
    text.split("![").skip(1).filter_map(|rest| {
        let rest = rest.lines().next()?.split_once(']')?.1.strip_prefix('(')?;
        let mut depth = 1;
        let end = rest.find(|character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            depth == 0
        })?;
        Some(&rest[..end]).filter(|name| !name.is_empty())
    })
}

/// The file that `name` means, unless it lies outside the folder.
fn path(name: &str) -> Option<String> {
    let name = name.split(" \"").next()?.trim().trim_matches(['<', '>']);
    let name = name.replace("%20", " ").replace('\\', "/");
    let parts: Vec<_> = name.split('/').filter(|&part| part != ".").collect();
    let is_plain = |part: &&str| !matches!(*part, "" | "..") && !part.contains([':', '\0']);
    parts.iter().all(is_plain).then(|| parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pictures_are_found_as_keepers_write_them() {
        let text = "![a](map (1).png) ![](<a b.png>) ![b](.\\p\\c%20d.png \"T\") ![c] (no) ![d](no";
        let paths: Vec<_> = named_in(text).filter_map(path).collect();
        assert_eq!(paths, ["map (1).png", "a b.png", "p/c d.png"]);
    }

    #[test]
    fn no_path_leaves_the_folder() {
        for name in [
            "../a.png",
            "p/../../a.png",
            "/a.png",
            "..\\a.png",
            "C:a.png",
            "\\\\host\\a.png",
            "https://example.org/a.png",
        ] {
            assert_eq!(path(name), None, "{name}");
        }
    }
}
