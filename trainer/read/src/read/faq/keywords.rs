//! Takes the "Keywords:" that a keeper lists for a search out of an answer.

use std::ops::Range;

use crate::read::document::{Document, Kind};
use crate::read::names::is_in;
use crate::read::tidy;

const LABELS: &str = "keyword keywords keyphrases tags searchterms searchkeywords relatedkeywords \
    alternativequestions similarquestions otherphrasings motsclés schlagwörter schlüsselwörter \
    stichwörter stichworte palabrasclave parolechiave palavraschave trefwoorden katakunci \
    ключевыеслова 关键词 关键字 關鍵詞 關鍵字 キーワード 키워드";

/// What follows the label, if `line` starts with one.
pub(super) fn after_label(line: &str) -> Option<&str> {
    let (label, rest) = line.split_once([':', '：'])?;
    (label.len() < 64 && is_in(LABELS, &tidy::column_key(label))).then_some(rest)
}

/// The text of an `answer` without its keywords, and those.
pub(super) fn split(document: &Document, answer: Range<usize>) -> (String, Vec<String>) {
    let (mut kept, mut keywords, mut done) = (String::new(), Vec::new(), answer.start);
    // A label on a line of its own has its keywords in the next paragraph, or in a list.
    let (mut is_waiting, mut in_list) = (false, false);
    for block in document.blocks_in(answer.clone()) {
        let span = block.span.start.max(answer.start)..block.span.end.min(answer.end);
        in_list = block.kind == Kind::List && (is_waiting || in_list);
        let mut is_open = is_waiting || in_list;
        for (start, line) in document.lines_in(span).filter(|_| block.kind != Kind::Code) {
            let listed = after_label(line);
            is_open = listed.is_some() || is_open && !line.contains([':', '：']);
            if !is_open {
                continue;
            }
            let items = listed
                .unwrap_or(line)
                .split([',', ';', '|', '，', '、', '；']);
            let items = items.map(|own| {
                tidy::line(
                    own.trim_matches(|c: char| c.is_whitespace() || "*_-•#.\"“”".contains(c)),
                )
            });
            let count = keywords.len();
            keywords.extend(items.filter(|own| own.contains(char::is_alphanumeric)));
            is_waiting = keywords.len() == count;
            kept += document.text[done..start].trim_end();
            done = start + line.len();
        }
    }
    (kept + &document.text[done..answer.end], keywords)
}
