//! The one model of when to answer. Its weights follow a few traits of the sheet, and are never
//! fitted to the sheet's own rows, which resemble each other more than visitors' questions do.

use hcnn::format::Calibrator;

use crate::blob::{Sections, float_bytes};
use crate::learn::scorer::{SHARPNESS, Weights};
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
    "crowding",
    "unlisted_language",
    "unspaced",
];

/// The least chances for answering and for offering choices, at normal caution.
pub const THRESHOLDS: [f32; 2] = [0.6, 0.15];

/// The least chance for offering choices. Among a few answers, any three are often right by luck.
pub(super) fn offer_threshold(answers: usize) -> f32 {
    (THRESHOLDS[1] + 1.5 / answers as f32).min(0.3)
}

/// The score of a cosine of one, at the reference weights.
const FULL_SCORE: f32 = 12.0;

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
        (has_network && checkpoint.is_distilled()).into(),
        libm::log10f((checkpoint.outputs() as f32).clamp(3.0, 300.0)) - 1.0,
        3.0 * content.crowding().min(0.6),
        content.common_words().is_empty().into(),
        unspaced as f32 / all as f32,
    ]
}

/// The section for a model with these `traits`, whose scorers have these `weights`.
pub(super) fn section(traits: &[f32; TRAITS.len()], weights: &Weights) -> Sections {
    // A network that learnt only from the sheet knows no meaning, so it is not weighed apart.
    let is_student = traits[1] > 0.0;
    let unit = |name, full: f32| {
        weights
            .get(name)
            .filter(|_| is_student)
            .map_or(0.0, |own| 1.0 / (own * full))
    };
    let units = [
        1.0 / (FULL_SCORE * weights.get(SHARPNESS).unwrap_or(&1.0)),
        unit("network", distilled::SHARPNESS),
        unit("index", 1.0),
    ];
    let rows = FITTED.lines().skip(1).map(|line| {
        let own = line
            .split_whitespace()
            .filter_map(|cell| cell.parse::<f32>().ok());
        own.zip(traits).map(|(weight, own)| weight * own).sum()
    });
    let mut sections = Sections::default();
    sections.add(&Calibrator {
        weights: &float_bytes(units.into_iter().chain(rows)),
    });
    sections
}
