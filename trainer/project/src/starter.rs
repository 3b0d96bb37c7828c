//! The files that a new project starts from.

use std::path::Path;

use hcnn_pipeline::read::Answer;

pub const SMALL_TALK: &str = include_str!("../starter/small-talk.csv");

/// Its settings, its questions and its directory.
pub const MUSEUM: [&str; 3] = [
    include_str!("../starter/trainer.toml"),
    include_str!("../starter/questions.csv"),
    include_str!("../starter/directory.csv"),
];

/// Likewise.
pub const TOWN_HALL: [&str; 3] = [
    include_str!("../starter/town-hall/trainer.toml"),
    include_str!("../starter/town-hall/questions.csv"),
    include_str!("../starter/town-hall/directory.csv"),
];

/// A sheet's bytes. Without a byte order mark, Excel would garble each £ and é.
pub fn for_excel(sheet: &str) -> Vec<u8> {
    format!("\u{feff}{sheet}").into()
}

/// Whether the table at `path` is the museum's, beside `answers` that are mostly not.
pub(crate) fn is_left_over(path: &Path, answers: &[Answer]) -> bool {
    let [_, questions, directory] = MUSEUM;
    let is_example = |own: &&Answer| {
        own.text
            .as_ref()
            .is_some_and(|text| questions.contains(text))
    };
    path.is_file()
        && std::fs::read(path).is_ok_and(|own| own == for_excel(directory))
        && 2 * answers.iter().filter(is_example).count() <= answers.len()
}
