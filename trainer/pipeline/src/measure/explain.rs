//! Finds the words that decided an answer, by asking again without each.

use hcnn::Error;
use serde::Serialize;

use crate::run::Runner;
use crate::words::sentences;

/// What one word did for the best guess.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Influence {
    /// The word as core reads it.
    pub word: String,
    /// How far the best guess's lead over the runner-up falls without it; below zero for a word
    /// that speaks against the best guess.
    pub weight: f32,
}

/// Each distinct word costs one more run of the question, so only this many are explained.
const MAX_WORDS: usize = 400;

/// The question's distinct words, the most decisive first. The best guess's lead is over the answer
/// at the position `rival`, or else over the runner-up.
pub fn explain(
    runner: &mut Runner<'_>,
    question: &str,
    rival: Option<usize>,
) -> Result<Vec<Influence>, Error> {
    let sentences = sentences(runner.model().rules(), question);
    let leaders: Vec<usize> = runner.ask(question.as_bytes(), |ranking| {
        let mut top = ranking.top().map(|guess| guess.index);
        let leaders = [top.next(), rival.or(top.next())];
        leaders.into_iter().flatten().collect()
    })?;
    let mut lead_without = |left_out: &[char]| {
        let mut text = String::new();
        for sentence in &sentences {
            let kept = sentence.iter().filter(|word| *word != left_out);
            kept.for_each(|word| text.extend(word.iter().chain(&[' '])));
            text.push_str("! ");
        }
        let mut engine = runner.engine()?;
        engine.push(text.as_bytes());
        // Without the word a passage may leave the shortlist, and it still has a score.
        let signed = leaders
            .iter()
            .zip([1.0, -1.0])
            .filter_map(|(&leader, sign)| Some(sign * engine.score_of(leader)?));
        Ok::<f32, Error>(signed.sum())
    };

    let lead = lead_without(&[])?;
    let mut seen = std::collections::HashSet::new();
    let mut influences = Vec::new();
    let words = sentences.iter().flatten();
    for word in words.filter(|word| seen.insert(*word)).take(MAX_WORDS) {
        influences.push(Influence {
            word: word.iter().collect(),
            weight: lead - lead_without(word)?,
        });
    }
    influences.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    Ok(influences)
}
