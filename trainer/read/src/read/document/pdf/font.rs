//! Which letters a font's codes stand for, and how wide they are.

use std::collections::HashMap;

use lopdf::{Dictionary, Document, Encoding, Object};
use unicode_normalization::UnicodeNormalization;

use crate::read::look::Face;

/// The most that a font's table of letters may unpack to.
pub(super) const MAX_TABLE_BYTES: usize = 4 << 20;

/// For the standard fonts, whose widths a file need not give. Widths are in thousandths of the size.
const USUAL_WIDTH: f32 = 500.0;

/// TeX's fonts keep these from the codes 11 and 27, which are no letters in any standard encoding.
const TEX_LIGATURES: [&str; 5] = ["ff", "fi", "fl", "ffi", "ffl"];

pub(super) struct Font<'a> {
    encoding: Option<Encoding<'a>>,
    pub code_bytes: usize,
    pub is_bold: bool,
    face: Face,
    /// The first and last code of each run, in order, and their width.
    widths: Vec<(u32, u32, f32)>,
    default_width: f32,
    scale: f32,
    known: HashMap<u16, (Option<String>, f32)>,
}

/// A PDF's value may be a reference to it.
pub(super) fn field<'a>(file: &'a Document, of: &'a Dictionary, name: &str) -> Option<&'a Object> {
    of.get_deref(name.as_bytes(), file).ok()
}

fn items<'a>(file: &'a Document, list: Option<&'a Object>) -> Vec<&'a Object> {
    let items = list
        .and_then(|own| own.as_array().ok())
        .into_iter()
        .flatten();
    items
        .filter_map(|own| Some(file.dereference(own).ok()?.1))
        .collect()
}

impl<'a> Font<'a> {
    pub(super) fn new(file: &'a Document, font: &'a Dictionary) -> Self {
        let first = |name| items(file, field(file, font, name)).first().copied();
        let descendant = first("DescendantFonts").and_then(|own| own.as_dict().ok());
        let glyphs = descendant.unwrap_or(font);
        let number = |of, name| field(file, of, name)?.as_float().ok();
        let descriptor = field(file, glyphs, "FontDescriptor").and_then(|own| own.as_dict().ok());
        let name = field(file, font, "BaseFont").or_else(|| field(file, descriptor?, "FontName"));
        let name = String::from_utf8_lossy(name.and_then(|own| own.as_name().ok()).unwrap_or(b""));
        let name = name.rsplit('+').next().unwrap_or_default().to_lowercase();

        let mut widths = Vec::new();
        let add_list = |widths: &mut Vec<_>, first: f32, list| {
            let codes = (first as u32..=u16::MAX.into()).zip(items(file, list));
            let room = usize::from(u16::MAX).saturating_sub(widths.len());
            widths.extend(
                codes
                    .take(room)
                    .map(|(code, own)| (code, code, own.as_float().unwrap_or(0.0))),
            );
        };
        add_list(
            &mut widths,
            number(font, "FirstChar").unwrap_or(0.0),
            field(file, font, "Widths"),
        );
        // A composite font lists `first [w w …]` and `first last w`.
        let mut runs = items(file, field(file, glyphs, "W")).into_iter();
        while let (Some(Ok(first)), Some(next)) = (runs.next().map(Object::as_float), runs.next()) {
            match next.as_float() {
                _ if widths.len() >= u16::MAX.into() => break,
                Ok(last) => {
                    let width = runs.next().and_then(|own| own.as_float().ok());
                    widths.push((first as u32, last as u32, width.unwrap_or(0.0)));
                }
                Err(_) => add_list(&mut widths, first, Some(next)),
            }
        }
        widths.sort_by_key(|own| own.0);

        // lopdf falls back on a Latin encoding, which means nothing for a composite font.
        let encoding = font
            .get_font_encoding_with_limit(file, MAX_TABLE_BYTES)
            .ok();
        let is_guess = |own: &Encoding<'_>| matches!(own, Encoding::OneByteEncoding(_));
        let face = Face::named(&name);
        let weight = descriptor.and_then(|own| number(own, "FontWeight"));
        Self {
            encoding: encoding
                .filter(|own| descendant.is_none() && face == Face::Letters || !is_guess(own)),
            face,
            code_bytes: 1 + usize::from(descendant.is_some()),
            is_bold: ["bold", "black", "heavy", "demi", "-medi", "cmbx", "sfbx"]
                .iter()
                .any(|own| name.contains(own))
                || weight.is_some_and(|own| own >= 600.0),
            widths,
            default_width: descendant
                .map_or(USUAL_WIDTH, |own| number(own, "DW").unwrap_or(1000.0)),
            scale: first("FontMatrix")
                .and_then(|own| own.as_float().ok())
                .unwrap_or(0.001),
            known: HashMap::new(),
        }
    }

    /// Roughly the memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.widths)
    }

    /// The letters of a `code`, if the font names them, and its width at size 1.
    pub(super) fn glyph(&mut self, code: &[u8]) -> (Option<&str>, f32) {
        let number = code.iter().fold(0, |high, &low| high << 8 | u16::from(low));
        let has_table = matches!(self.encoding, Some(Encoding::UnicodeMapEncoding(_)));
        let (letters, width) = self.known.entry(number).or_insert_with(|| {
            let letters = self
                .encoding
                .as_ref()
                .and_then(|own| own.bytes_to_string(code).ok());
            let letters =
                letters.filter(|own| !own.is_empty() && !own.contains(['\u{fffd}', '\0']));
            let is_ligature = matches!(code, [11..=15 | 27..=31]) && !has_table;
            let ligature = is_ligature.then(|| TEX_LIGATURES[usize::from(number % 16 - 11)]);
            let is_sign = self.face != Face::Letters && code.len() == 1;
            let sign = is_sign.then(|| self.face.sign(code[0].into()).into());
            let letters = letters.or(sign).or(ligature.map(String::from));
            let before = self.widths.partition_point(|own| own.0 <= number.into());
            let run = self.widths[..before]
                .last()
                .filter(|own| own.1 >= number.into());
            let width = run.map_or(self.default_width, |own| own.2);
            (
                letters.map(|own| own.chars().map(|glyph| typed(glyph, self.face)).collect()),
                width * self.scale,
            )
        });
        (letters.as_deref(), *width)
    }
}

/// A glyph as someone would type it.
fn typed(glyph: char, face: Face) -> String {
    match glyph {
        // Ligatures, and the radicals that some CJK fonts give for whole characters.
        '\u{fb00}'..='\u{fb06}' | '\u{2f00}'..='\u{2fd5}' => glyph.nfkc().collect(),
        '\u{f000}'..='\u{f0ff}' => face.sign(glyph).into(),
        '\u{ad}' => "-".into(),
        _ => glyph.into(),
    }
}
