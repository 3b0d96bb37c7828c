//! Which questions are held out to measure a model. A question's fold follows from its words and
//! its answer's label, so an edit to one answer leaves the others' folds alone.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{Content, Kind, answerable};
use crate::maths::draws::{key, mix};
use crate::words::words;

/// With fewer held-out questions than this, a measurement is mostly noise.
pub const MIN_HELD_OUT: usize = 30;

const FOLDS: usize = 5;

/// Gives each of `questions`, a label and a text, a turn; folds take the turns in rotation.
///
/// An answer's questions get consecutive turns. Those with one gist, which would give each other
/// away, share one. A fixed answer's only question gets none, but a passage's text still speaks for it.
pub fn deal<'q>(
    questions: impl IntoIterator<Item = (Option<&'q str>, &'q str)>,
    kind: Kind,
    seed: u64,
) -> Vec<Option<usize>> {
    let draw = |text: &str| mix(key(text) ^ seed) >> 32;
    let questions: Vec<_> = questions.into_iter().collect();
    let gists = gists(&questions);
    let (mut turns, mut answers) = (Vec::new(), BTreeMap::<_, BTreeMap<_, Vec<_>>>::new());
    for (position, (label, _)) in questions.into_iter().enumerate() {
        let repeats = answers
            .entry(label)
            .or_default()
            .entry(draw(&gists[position]));
        repeats.or_default().push(position);
        turns.push(None);
    }
    answers.retain(|_, phrasings| phrasings.len() > 1 || kind == Kind::Passages);
    for (label, phrasings) in answers {
        let first = draw(label.unwrap_or_default()) as usize / 2;
        for (turn, repeats) in (first..).zip(phrasings.into_values()) {
            repeats.into_iter().for_each(|i| turns[i] = Some(turn));
        }
    }
    turns
}

/// Each question without the words that most answers' questions have. Rows made from templates
/// differ only in those, and would otherwise score 100% on each other.
fn gists(questions: &[(Option<&str>, &str)]) -> Vec<String> {
    let words: Vec<_> = questions.iter().map(|(_, text)| words(text)).collect();
    let mut answers = HashMap::<&str, HashSet<_>>::new();
    for ((label, _), words) in questions.iter().zip(&words) {
        words
            .iter()
            .for_each(|word| _ = answers.entry(word).or_default().insert(label));
    }
    let all = questions
        .iter()
        .map(|(label, _)| label)
        .collect::<HashSet<_>>()
        .len();
    let gist = |words: &Vec<String>| {
        let own = words
            .iter()
            .filter(|word| answers[word.as_str()].len() <= (all / 2).max(4));
        match Vec::from_iter(own.cloned().collect::<BTreeSet<_>>()).join(" ") {
            gist if gist.is_empty() => words.join(" "),
            gist => gist,
        }
    };
    words.iter().map(gist).collect()
}

/// The sorted positions that each of `folds` folds holds out, less the folds that get none.
pub fn gather(turns: &[Option<usize>], folds: usize) -> Vec<Vec<usize>> {
    let mut positions = vec![Vec::new(); folds];
    for (position, turn) in turns.iter().enumerate() {
        turn.inspect(|turn| positions[turn % folds].push(position));
    }
    positions.retain(|fold| !fold.is_empty());
    positions
}

impl Content {
    /// As many disjoint sets of questions as are worth a fit each. There are none if too few
    /// questions can be spared, or if the dev questions are enough.
    pub fn folds(&self, seed: u64) -> Vec<Vec<usize>> {
        let label = |answer: usize| self.answers[answer].label.as_str();
        let questions = self
            .questions
            .iter()
            .map(|q| (q.answer.map(label), &*q.text));
        let turns = deal(questions, self.kind(), seed);
        let answered = self
            .questions
            .iter()
            .zip(&turns)
            .filter_map(|(q, turn)| q.answer.zip(*turn));
        let spare = answered.collect::<HashSet<_>>().len();
        let wanted: usize = match (self.kind(), answerable(&self.dev)) {
            (Kind::Answers, ..MIN_HELD_OUT) => 1500,
            // A small dev file cannot tell which share of a budget is best, nor weigh ten signals.
            (_, dev) => 1000_usize.saturating_sub(dev),
        };
        if spare < MIN_HELD_OUT {
            return Vec::new();
        }
        let count = FOLDS.max(spare / 3000);
        let mut folds = gather(&turns, count);
        folds.truncate((wanted * count).div_ceil(spare));
        folds
    }
}

#[cfg(test)]
mod tests {
    use super::super::Example;
    use super::*;
    use crate::read::Answer;

    fn content(counts: impl IntoIterator<Item = usize>) -> Content {
        let mut content = Content::default();
        for (answer, count) in counts.into_iter().enumerate() {
            content.answers.push(Answer {
                label: answer.to_string(),
                text: None,
            });
            let question = |number: usize| Example::question(Some(answer), number.to_string());
            content.questions.extend((0..count).map(question));
        }
        content
    }

    #[test]
    fn every_answer_keeps_a_question() {
        let content = content((0..60).map(|answer| 1 + answer % 4));
        let folds = content.folds(1);
        assert_eq!(folds.concat().len(), content.questions.len() - 15);
        for fold in folds {
            let kept = (0..content.questions.len()).filter(|i| !fold.contains(i));
            let mut answers: Vec<_> = kept.map(|i| content.questions[i].answer).collect();
            answers.dedup();
            assert_eq!(answers.len(), 60);
        }
    }

    #[test]
    fn single_questions_are_never_held_out_and_large_sets_need_one_fold() {
        assert!(content([1; 200]).folds(1).is_empty());
        assert_eq!(content([100; 100]).folds(1).len(), 1);
    }

    #[test]
    fn rows_made_from_templates_are_never_held_out_from_each_other() {
        let mut content = content([0; 40]);
        for answer in 0..40 {
            let texts =
                ["where is", "tell me about", "I need"].map(|start| format!("{start} w{answer}"));
            content
                .questions
                .extend(texts.map(|text| Example::question(Some(answer), text)));
        }
        assert!(content.folds(1).is_empty());
    }

    #[test]
    fn another_answer_moves_no_question_to_another_fold() {
        let mut more = content([3; 41]).folds(1);
        more.iter_mut().for_each(|fold| fold.retain(|&i| i < 120));
        assert_eq!(more, content([3; 40]).folds(1));
    }

    #[test]
    fn repeats_are_held_out_together_and_count_once() {
        let twice = |mut content: Content| {
            for question in content.questions.clone() {
                let text = format!(" {}!", question.text);
                content.questions.push(Example { text, ..question });
            }
            content.folds(1)
        };
        assert!(twice(content([1; 40])).is_empty());
        let folds = twice(content([3; 40]));
        assert_eq!(folds.len(), 5);
        for fold in folds {
            assert!(fold.iter().all(|&i| fold.contains(&((i + 120) % 240))));
        }
    }
}
