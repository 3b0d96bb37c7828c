//! Makes larger data sets out of a real one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};

use super::sets::Row;

/// So many of the most frequent words are a question's frame, and say little of its subject.
const FRAME_WORDS: usize = 150;
const VOCABULARY: usize = 100_000;
const SUBJECT_WORDS: usize = 4;
pub(super) const QUESTIONS_PER_ANSWER: usize = 5;

/// Each answer's questions, as words.
fn by_answer(rows: &[Row]) -> BTreeMap<&Option<String>, Vec<Vec<&str>>> {
    let mut by_answer = BTreeMap::<_, Vec<Vec<&str>>>::new();
    for row in rows {
        let words = row.question.split(' ').collect();
        by_answer.entry(&row.answer).or_default().push(words);
    }
    by_answer
}

/// The words of `rows`, the most frequent first.
fn ranked_words(rows: &[Row]) -> Vec<&str> {
    let mut counts = BTreeMap::<_, usize>::new();
    for word in rows.iter().flat_map(|row| row.question.split(' ')) {
        *counts.entry(word).or_default() += 1;
    }
    let mut words: Vec<_> = counts.keys().copied().collect();
    words.sort_by_key(|word| Reverse(counts[word]));
    words
}

/// A word outside the frame, by Zipf's law. Past the real words come halves of two, joined.
fn zipf_word(words: &[&str], random: &mut fastrand::Rng) -> String {
    let span = (VOCABULARY / FRAME_WORDS) as f64;
    let rank = (FRAME_WORDS as f64 * span.powf(random.f64())) as usize;
    if let Some(&word) = words.get(rank) {
        return word.to_owned();
    }
    let mut choice = fastrand::Rng::with_seed(rank as u64);
    let [start, end] = [(); 2].map(|()| words[choice.usize(..words.len())].chars());
    let (head, tail) = (start.clone().count().div_ceil(2), end.clone().count() / 2);
    start.take(head).chain(end.skip(tail)).collect()
}

/// Distinct questions for so many new answers. Each answer has a few subject words, and borrows
/// the frames of one real answer's questions. Two in three of a frame's gaps get a subject word.
pub(super) fn more_answers(rows: &[Row], answers: usize) -> Result<Vec<Row>> {
    let words = ranked_words(rows);
    let frame: HashSet<_> = words.iter().take(FRAME_WORDS).collect();
    let real: Vec<_> = by_answer(rows).into_values().collect();
    ensure!(words.len() > FRAME_WORDS, "too few different words");
    let mut random = fastrand::Rng::with_seed(1);
    let (mut seen, mut made) = (HashSet::new(), Vec::new());
    for answer in 0..answers {
        let frames = &real[answer % real.len()];
        let subject = [(); SUBJECT_WORDS].map(|()| zipf_word(&words, &mut random));
        let questions = (0..QUESTIONS_PER_ANSWER * 100).map(|_| {
            let mut text = Vec::new();
            for word in &frames[random.usize(..frames.len())] {
                text.push(match (frame.contains(word), random.u32(..3)) {
                    (true, _) => word.to_string(),
                    (false, 0) => zipf_word(&words, &mut random),
                    (false, _) => subject[random.usize(..SUBJECT_WORDS)].clone(),
                });
            }
            if !text.contains(&subject[0]) {
                text.push(subject[0].clone());
            }
            text.join(" ")
        });
        let new = questions.filter(|text| seen.insert(text.clone()));
        made.extend(new.take(QUESTIONS_PER_ANSWER).map(|question| Row {
            question,
            answer: Some(format!("answer-{answer}")),
        }));
    }
    ensure!(
        made.len() == answers * QUESTIONS_PER_ANSWER,
        "too few different questions"
    );
    Ok(made)
}

/// Distinct questions: each new one joins the start of a question to the end of another with the
/// same answer. Half get a typo, so that the vocabulary grows as real data's would.
pub(super) fn more_questions(rows: &[Row], factor: usize) -> Result<Vec<Row>> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut seen: HashSet<_> = rows.iter().map(|row| row.question.clone()).collect();
    let mut larger = rows.to_vec();
    for (answer, questions) in by_answer(rows) {
        let wanted = questions.len() * (factor - 1);
        let spliced = (0..wanted * 100).map(|_| {
            let [start, end] = [(); 2].map(|()| &questions[random.usize(..questions.len())]);
            let start = &start[..random.usize(1..=start.len())];
            let mut text = [start, &end[random.usize(..end.len())..]]
                .concat()
                .join(" ");
            let place = random.usize(..=text.len());
            if random.bool() && text.is_char_boundary(place) {
                text.insert(place, random.lowercase());
            }
            text
        });
        let new = spliced
            .filter(|text| seen.insert(text.clone()))
            .take(wanted);
        larger.extend(new.map(|question| Row {
            question,
            answer: answer.clone(),
        }));
    }
    ensure!(
        larger.len() == rows.len() * factor,
        "too few different words"
    );
    Ok(larger)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_new_questions_all_differ() {
        let rows = ["when do you open", "café hours"].map(|question| Row {
            question: question.into(),
            answer: Some("hours".into()),
        });
        let larger = more_questions(&rows, 10)
            .unwrap()
            .into_iter()
            .map(|row| row.question);
        assert_eq!(larger.collect::<HashSet<_>>().len(), 20);
    }

    #[test]
    fn new_answers_have_five_distinct_questions_and_bring_new_words() {
        let row = |number| Row {
            question: format!("where is room{number} or hall{number}"),
            answer: Some(format!("floor {}", number % 4)),
        };
        let rows: Vec<_> = (0..200).map(row).collect();
        let [few, many] = [30, 300].map(|answers| more_answers(&rows, answers).unwrap());
        let answers = by_answer(&many);
        assert_eq!(answers.len(), 300);
        assert!(answers.values().all(|questions| questions.len() == 5));
        let distinct: HashSet<_> = many.iter().map(|row| &row.question).collect();
        assert_eq!(distinct.len(), 1500);
        assert!(ranked_words(&many).len() > 2 * ranked_words(&few).len());
    }
}
