//! The visitor's screen: one page that holds the engine and the model, and its pictures.

mod pictures;

use std::collections::BTreeMap;
use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use hcnn::Model;
use hcnn::conversation::Conversation;
use serde::Serialize;

pub use pictures::{FOLDER as PICTURES, Pictures, is_copy, is_picture, wanted_pictures};

use super::log::MAX_RECORDS;
use crate::pack::screen::{Language, ScreenOptions, describe};
use crate::{Observer, Result};

/// The page's path in a site.
pub const PAGE: &str = "index.html";

/// What the page starts with.
pub const MARK: &str = "<!doctype html>\n<!-- Written by `trainer export --format web`. -->";

// `cargo xtask web` builds these two.
const TEMPLATE: &str = include_str!("../../../assets/screen.html");
const ENGINE: &[u8] = include_bytes!("../../../assets/engine.wasm");

/// The element of the template that [`Settings`] go in.
const SLOT: &str = r#"<script id="site" type="application/json">"#;

/// A file of a site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SiteFile {
    /// Its path in the site, with `/` between the parts, in ASCII that needs no escape in a URL.
    pub path: String,
    /// What it holds.
    pub bytes: Vec<u8>,
}

/// What the page reads. `web/screen/site.ts` is its other half.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Settings<'a> {
    colour: [u8; 3],
    logo: Option<&'a String>,
    idle_seconds: u32,
    suggests: bool,
    /// How many records the log keeps. With none it is off.
    log_records: usize,
    log_pin: Option<&'a String>,
    languages: Vec<Language>,
    /// The path in the site of each picture, as the answers name it.
    pictures: &'a BTreeMap<String, String>,
    engine: String,
    model: String,
}

/// The files of the site that runs `blob`, with [`PAGE`] last.
///
/// `pictures` holds those of [`wanted_pictures`] that could be read. An answer shows any other as its
/// description. `observer` hears of that, and of tiles that the model cannot answer.
pub fn site(
    blob: &[u8],
    options: &ScreenOptions,
    pictures: &Pictures,
    observer: &dyn Observer,
) -> Result<Vec<SiteFile>> {
    options.check()?;
    let model = Model::from_bytes(blob)?;
    let conversation = Conversation::new(&model, blob)?;
    let (mut files, paths) = pictures::copies(&conversation, options, pictures, observer)?;
    let settings = Settings {
        colour: options.colour.unwrap_or_default().0,
        logo: options.logo.as_ref().and_then(|logo| paths.get(logo)),
        idle_seconds: options.idle_seconds(),
        suggests: options.suggestions != Some(false),
        log_records: if options.log { MAX_RECORDS } else { 0 },
        log_pin: options.log_pin.as_ref(),
        languages: describe(&conversation, options, observer)?,
        pictures: &paths,
        engine: packed(ENGINE),
        model: packed(&blob[..model.size()]),
    };
    // Without a `<`, no text can end the element.
    let json = serde_json::to_string(&settings).expect("the settings have only strings for keys");
    let filled = format!("{SLOT}{}", json.replace('<', r"\u003c"));
    files.push(SiteFile {
        path: PAGE.into(),
        bytes: TEMPLATE.replacen(SLOT, &filled, 1).into(),
    });
    Ok(files)
}

/// `bytes` as text, since a page that is opened from a file may read no other file. After gzip, each
/// four bytes are five digits of base 85, the lowest first, which takes 6% less than Base64.
fn packed(bytes: &[u8]) -> String {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    let zipped = encoder.write_all(bytes).and_then(|()| encoder.finish());
    let mut text = String::new();
    for group in zipped.expect("writing to memory cannot fail").chunks(4) {
        let mut number = (group.iter().rev()).fold(0, |high, &byte| high << 8 | u32::from(byte));
        for _ in 0..=group.len() {
            text.push(char::from(b'(' + (number % 85) as u8));
            number /= 85;
        }
    }
    // These two would need escapes.
    text.replace('<', "!").replace('\\', "#")
}
