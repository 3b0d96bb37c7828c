//! What each language says in any conversation: ordinals, titles, and the usual ways to ask where,
//! when or how much. The lists are model-written.

use hcnn::text::Rules;

use crate::words::{Word, sentences};

/// On each line a language, a list's name, and its parts between bars.
const LISTS: &str = include_str!("conversation_words.txt");

/// The lists of ways to ask for one thing. Each has three parts, the most telling first.
pub const SUBJECTS: [&str; 5] = ["place", "time", "phone", "price", "person"];

/// `code` without its region.
pub fn base(code: &str) -> &str {
    code.split('-').next().unwrap_or(code)
}

/// The parts of a list; none if the language lacks it.
pub fn parts(code: &str, list: &str) -> Vec<&'static str> {
    let start = format!("{} {list} ", base(code));
    let line = LISTS.lines().find_map(|line| line.strip_prefix(&start));
    line.map_or(Vec::new(), |line| line.split('|').map(str::trim).collect())
}

/// The words of each of [`parts`].
pub fn words(code: &str, list: &str) -> Vec<Vec<Word>> {
    let parts = parts(code, list).into_iter();
    parts
        .map(|part| sentences(Rules::V2, part).concat())
        .collect()
}

/// The words of a language that say nothing of the subject.
pub fn common(code: &str) -> Vec<Word> {
    let mut lists = super::common_words::LISTS.lines();
    let list = lists.find_map(|line| line.strip_prefix(base(code)));
    let mut common = sentences(Rules::V2, list.unwrap_or_default()).concat();
    common.extend(words(code, "common").concat());
    common
}
