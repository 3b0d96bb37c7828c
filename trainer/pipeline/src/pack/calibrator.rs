//! The one model of when to answer. Its weights follow a few traits of the sheet, and are never
//! fitted to the sheet's own rows, which resemble each other more than visitors' questions do.

use hcnn::format::Calibrator;

use crate::blob::{Sections, float_bytes};
use crate::learn::scorer::Settings;
use crate::learn::{Checkpoint, distilled};
use crate::words::is_unspaced;

/// What `cargo xtask calibrate` fitted: for each decision and each piece of evidence, a line with a
/// weight for each of [`TRAITS`].
const FITTED: &str = include_str!("calibrator.txt");

/// What a weight may depend on. Each spans about 1.
pub const TRAITS: [&str; 6] = [
    "always",
    "taught",
    "answers",
    "neighbour_cosine",
    "unlisted_language",
    "unspaced",
];

/// The score of a cosine of one, at the reference weights.
const FULL_SCORE: f32 = 12.0;

/// Whether a model's network knows more than its sheet. Only then is its score weighed apart.
fn is_taught(checkpoint: &Checkpoint, has_network: bool) -> bool {
    has_network && checkpoint.is_distilled()
}

/// The [`TRAITS`] of a model.
pub fn traits(checkpoint: &Checkpoint, has_network: bool) -> [f32; TRAITS.len()] {
    let content = &checkpoint.content;
    let letters = content
        .first_questions
        .iter()
        .flat_map(|own| own.chars())
        .filter(|c| c.is_alphabetic());
    let (unspaced, all) = letters.fold((0, 1), |(own, all), c| {
        (own + usize::from(is_unspaced(c)), all + 1)
    });
    [
        1.0,
        is_taught(checkpoint, has_network).into(),
        libm::log10f((checkpoint.outputs() as f32).clamp(3.0, 300.0)) - 1.0,
        3.0 * content.neighbour_cosine().min(0.6),
        content.common_words().is_empty().into(),
        unspaced as f32 / all as f32,
    ]
}

/// The section, if the model has key words.
pub(super) fn section(checkpoint: &Checkpoint, settings: &Settings) -> Sections {
    if !checkpoint.has_key_words() {
        return Sections::default();
    }
    let has_network = settings.network.is_some();
    let traits = traits(checkpoint, has_network);
    let network = settings
        .network
        .filter(|_| is_taught(checkpoint, has_network));
    let units = [
        1.0 / (FULL_SCORE * settings.sharpness.unwrap_or(1.0)),
        network.map_or(0.0, |weight| 1.0 / (weight * distilled::SHARPNESS)),
    ];
    let rows = FITTED.lines().skip(1).map(|line| {
        let own = line
            .split_whitespace()
            .filter_map(|cell| cell.parse::<f32>().ok());
        own.zip(traits).map(|(weight, own)| weight * own).sum()
    });
    Sections::of(&Calibrator {
        weights: &float_bytes(units.into_iter().chain(rows)),
    })
}
