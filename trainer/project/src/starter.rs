//! The files that a new project starts from.

pub const SETTINGS: &str = include_str!("../starter/trainer.toml");
pub const EXAMPLE: &str = include_str!("../starter/questions.csv");
pub const SMALL_TALK: &str = include_str!("../starter/small-talk.csv");

/// Its settings, its questions and its directory.
pub const TOWN_HALL: [&str; 3] = [
    include_str!("../starter/town-hall/trainer.toml"),
    include_str!("../starter/town-hall/questions.csv"),
    include_str!("../starter/town-hall/directory.csv"),
];

/// A sheet's bytes. Without a byte order mark, Excel would garble each £ and é.
pub fn for_excel(sheet: &str) -> Vec<u8> {
    format!("\u{feff}{sheet}").into()
}
