//! Trees from a parser, as the paper has them. Core has no parser, so they serve only to measure
//! what its pairing rule loses.

use std::collections::HashMap;
use std::sync::Arc;

use super::pass::score;
use super::train::Course;
use crate::content::Content;
use crate::learn::{Checkpoint, FitOptions};
use crate::words::{placed_words, stems};
use crate::{Progress, Result, Silent};

/// The tokens of each text, in order: its first byte, its end, and the position of its head. A root
/// is its own head.
pub type Parses = HashMap<String, Vec<[usize; 3]>>;

/// Fits the recursive network, and ranks the candidates of `content`'s dev questions on the host.
/// Gives the P@1 of those whose passage was retrieved. A text with no parse gets core's trees.
pub fn p_at_1_found(content: Content, options: &FitOptions, parses: &Parses) -> Result<f64> {
    let checkpoint = &Checkpoint::new(options.clone(), content, Vec::new());
    let observer = &Silent;
    let mut course = Course::new(checkpoint, None, observer)?;
    let (read, mut trees) = (course.start.reader(), HashMap::new());
    let mut texts = Vec::from_iter(parses);
    texts.sort();
    for (text, tokens) in texts.into_iter().filter(|(_, tokens)| !tokens.is_empty()) {
        let mut paths = placed_words(text).into_iter().map(|(_, place)| {
            let token = tokens.partition_point(|token| token[1] <= place.start);
            path(tokens, token.min(tokens.len() - 1))
        });
        for sentence in read(&stems(text)) {
            let tree = binary_tree(&Vec::from_iter(paths.by_ref().take(sentence.len())));
            trees.insert(sentence, tree);
        }
    }
    course.start.trees = Arc::new(trees);
    let training = course.contests(&checkpoint.content.questions, observer)?;
    let network = course.train(&training, 0, &Progress::new(observer, "fitting", 1))?;
    let tests = course.contests(&checkpoint.content.dev, observer)?;
    let hits = tests
        .iter()
        .flatten()
        .filter(|own| own.is_retrieved)
        .map(|contest| {
            let scored =
                |(told, offset): &(Vec<_>, f32)| score(&network, &contest.question, told) + offset;
            let scores = Vec::from_iter(contest.passages.iter().map(scored));
            f64::from(crate::maths::linear::rank_of(&scores, contest.right) == 0)
        });
    let hits = Vec::from_iter(hits);
    Ok(hits.iter().sum::<f64>() / hits.len().max(1) as f64)
}

/// The tokens from a root down to `token`.
fn path(tokens: &[[usize; 3]], token: usize) -> Vec<usize> {
    let head = |&own: &usize| Some(tokens.get(own)?[2]).filter(|&head| head != own);
    let mut path = Vec::from_iter(std::iter::successors(Some(token), head).take(tokens.len()));
    path.reverse();
    path
}

/// The children of each inner node over words with these paths. The neighbours whose common head
/// is deepest join first, and of those the ones nearest that head.
fn binary_tree(paths: &[Vec<usize>]) -> Vec<[usize; 2]> {
    let mut gaps = Vec::from_iter(1..paths.len());
    gaps.sort_by_key(|&gap| {
        let (left, right) = (&paths[gap - 1], &paths[gap]);
        let shared = left.iter().zip(right).take_while(|(a, b)| a == b).count();
        let head = left[..shared].last().copied().unwrap_or(0);
        let distance = [left, right].map(|own| own[own.len() - 1].abs_diff(head));
        (std::cmp::Reverse(shared), distance[0] + distance[1])
    });
    // The highest node so far above each word.
    let mut tops = Vec::from_iter(0..paths.len());
    let join = |(gap, parent): (usize, usize)| {
        let children = [tops[gap - 1], tops[gap]];
        (tops.iter_mut().filter(|top| children.contains(top))).for_each(|top| *top = parent);
        children
    };
    gaps.into_iter().zip(paths.len()..).map(join).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_head_takes_its_nearest_dependants_first() {
        // "the rear brake squeals loudly"
        let tokens = [2, 2, 3, 3, 3].map(|head| [0, 0, head]);
        let paths = Vec::from_iter((0..5).map(|token| path(&tokens, token)));
        assert_eq!(binary_tree(&paths), [[1, 2], [0, 5], [6, 3], [7, 4]]);
    }
}
