//! What each language says in any conversation: numbers, titles, opposites, and the usual ways to ask
//! where, when or how much. The lists are model-written.

use crate::words::{Word, listed_parts, tokens};

/// On each line a language, a list's name, and its parts between bars.
const LISTS: &str = include_str!("conversation_words.txt");

/// The lists of ways to ask for one thing. Each has three parts, the most telling first.
pub const SUBJECTS: [&str; 5] = ["place", "time", "phone", "price", "person"];

/// `code` without its region.
pub fn base(code: &str) -> &str {
    code.split('-').next().unwrap_or(code)
}

/// The parts of each of a language's lists with this name.
pub fn all(code: &str, list: &str) -> impl Iterator<Item = Vec<&'static str>> + use<> {
    listed_parts(LISTS, code, list)
}

/// The parts of a list; none if the language lacks it.
pub fn parts(code: &str, list: &str) -> Vec<&'static str> {
    all(code, list).next().unwrap_or_default()
}

/// The parts of a list in all these languages, each as a group of phrases that mean the same.
pub fn groups(codes: &[&str], list: &str) -> Vec<Vec<String>> {
    let parts = codes.iter().flat_map(|code| parts(code, list));
    parts
        .map(|part| part.split(' ').map(String::from).collect())
        .collect()
}

/// The words of each of [`parts`].
pub fn words(code: &str, list: &str) -> Vec<Vec<Word>> {
    let parts = parts(code, list).into_iter();
    parts.map(tokens).collect()
}

/// The words of a language that say nothing of the subject.
pub fn common(code: &str) -> Vec<Word> {
    let mut lists = super::common_words::LISTS.lines();
    let list = lists.find_map(|line| line.strip_prefix(base(code)));
    let mut common = tokens(list.unwrap_or_default());
    common.extend(words(code, "common").concat());
    common
}
