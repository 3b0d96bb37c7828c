//! Draws the fonts' glyphs in four shades, so that the firmware needs no rasteriser.

use std::fmt::Write;
use std::path::PathBuf;

use fontdue::{Font, FontSettings};

#[path = "../../core/src/format/drawn.rs"]
mod drawn;

const PIXELS: f32 = 15.0;
const LINE_HEIGHT: i32 = 20;
const BASELINE: i32 = 15;

/// What the buttons show. The first stands for any character that has no glyph.
const ICONS: [char; 7] = ['□', '⌂', '☰', '⌫', '✕', '▲', '▼'];

fn main() {
    let characters = drawn::DRAWN.iter().cloned().flatten().chain(ICONS);
    let (mut shapes, mut shades) = (String::new(), Vec::<u8>::new());
    for face in [
        dejavu::sans_condensed::regular(),
        dejavu::sans_condensed::bold(),
    ] {
        let font = Font::from_bytes(face, FontSettings::default()).expect("it is a font");
        for character in characters.clone() {
            assert!(font.has_glyph(character), "no glyph for {character:?}");
            let size = if "⌂☰".contains(character) {
                1.3 * PIXELS
            } else {
                PIXELS
            };
            let (metrics, coverage) = font.rasterize(character, size);
            let (width, height) = (metrics.width as i32, metrics.height as i32);
            let top = (BASELINE - metrics.ymin - height)
                .min(LINE_HEIGHT - height)
                .max(0);
            let (left, start) = (metrics.xmin.max(0), shades.len());
            let advance = (metrics.advance_width.round() as i32).max(left + width - 1);
            writeln!(
                shapes,
                "Shape {{ start: {start}, size: [{width}, {height}], corner: [{left}, {top}], advance: {advance} }},"
            )
            .expect("a string takes any text");
            let shade = |own: &u8| ((u16::from(*own) + 50) / 85).min(3) as u8;
            let pack = |four: &[u8]| {
                four.iter()
                    .rev()
                    .fold(0, |rest, own| rest << 2 | shade(own))
            };
            shades.extend(coverage.chunks(4).map(pack));
        }
    }
    let source = format!(
        "pub const LINE_HEIGHT: u32 = {LINE_HEIGHT};
        const ICONS: &[char] = &{ICONS:?};
        static SHAPES: &[Shape] = &[{shapes}];
        static SHADES: &[u8] = &{shades:?};"
    );
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    std::fs::write(folder.join("font.rs"), source).expect("cargo's folder can be written");
    println!("cargo::rerun-if-changed=build.rs");
}
