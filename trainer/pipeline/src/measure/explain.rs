//! Finds the words that decided an answer, by asking again without each.

use std::ops::Range;

use hcnn::Error;
use hcnn::text::{Rules, Token};
use serde::Serialize;
use ts_rs::TS;

use crate::run::Runner;

/// What one word did for the best guess.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Influence {
    /// The word as it was first typed.
    pub word: String,
    /// How far the best guess's lead over the runner-up falls without it; below zero for a word
    /// that speaks against the best guess.
    pub weight: f32,
    /// Each place where it stands in the question.
    #[serde(skip)]
    pub spans: Vec<Range<usize>>,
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
    let rules = runner.model().rules();
    let rivals: Vec<usize> = runner.ask(question.as_bytes(), |ranking| {
        let mut top = ranking.top().map(|guess| guess.index);
        let rivals = [top.next(), rival.or(top.next())];
        rivals.into_iter().flatten().collect()
    })?;
    let mut lead_without = |spans: &[Range<usize>]| {
        let text = without(question, spans, rules);
        let mut engine = runner.engine()?;
        engine.push(text.as_bytes());
        // Without the word a passage may leave the shortlist, and it still has a score.
        let signed = rivals
            .iter()
            .zip([1.0, -1.0])
            .filter_map(|(&answer, sign)| Some(sign * engine.score_of(answer)?));
        Ok::<f32, Error>(signed.sum())
    };

    let lead = lead_without(&[])?;
    let mut influences = Vec::new();
    for spans in distinct_words(question, rules) {
        influences.push(Influence {
            word: question[spans[0].clone()].into(),
            weight: lead - lead_without(&spans)?,
            spans,
        });
    }
    influences.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    Ok(influences)
}

/// The places of each word that `rules` tell from the others, in order of first appearance.
fn distinct_words(question: &str, rules: Rules) -> Vec<Vec<Range<usize>>> {
    let mut typed: Vec<(Range<usize>, Vec<_>)> = Vec::new();
    rules.tokenise(question.as_bytes(), &mut |token| {
        let Token::Word(word, span, marks) = token else {
            return;
        };
        match typed.last_mut() {
            // Words that share a character, as the two of "don't" do, can only be left out together.
            Some((last, read)) if span.start < last.end => {
                last.end = span.end;
                read.push((word.to_vec(), marks));
            }
            _ => typed.push((span.range(), vec![(word.to_vec(), marks)])),
        }
    });
    let mut distinct: Vec<(_, Vec<_>)> = Vec::new();
    for (span, read) in typed {
        match distinct.iter().position(|(known, _)| *known == read) {
            Some(position) => distinct[position].1.push(span),
            None if distinct.len() < MAX_WORDS => distinct.push((read, vec![span])),
            None => {}
        }
    }
    distinct.into_iter().map(|(_, spans)| spans).collect()
}

/// `question` with spaces for the words at `spans`. What is left around them makes no new word.
fn without(question: &str, spans: &[Range<usize>], rules: Rules) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for span in spans {
        text.extend([&question[done.min(span.start)..span.start], " "]);
        // Or else "E-12" would leave minus twelve.
        done = question.len()
            - question[span.end..]
                .trim_start_matches(['-', '‐', '‑', '–'])
                .len();
    }
    text += &question[done..];
    // A question mark that is left alone would be read as a word.
    let mut words = 0;
    rules.tokenise(format!("a {text}").as_bytes(), &mut |token| {
        words += usize::from(token.word().is_some())
    });
    if words > 1 || spans.is_empty() {
        text
    } else {
        String::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each distinct word, and the question without it.
    fn cuts(question: &str, rules: Rules) -> Vec<String> {
        let cut = |spans: Vec<Range<usize>>| {
            format!(
                "{}|{}",
                &question[spans[0].clone()],
                without(question, &spans, rules)
            )
        };
        distinct_words(question, rules)
            .into_iter()
            .map(cut)
            .collect()
    }

    #[test]
    fn words_are_left_out_as_typed_and_by_the_models_rules() {
        assert_eq!(
            cuts("Dừa dứa dừa", Rules::V2),
            ["Dừa|  dứa  ", "dứa|Dừa   dừa"]
        );
        assert_eq!(cuts("Dừa dứa dừa", Rules::V1), ["Dừa|"]);
        assert_eq!(
            cuts("don't E-12", Rules::V2),
            ["don't|  E-12", "E|don't  12", "12|don't E- "]
        );
        assert_eq!(cuts("Where?", Rules::V2), ["Where|"]);
        assert_eq!(cuts("厕所", Rules::V2), ["厕| 所", "所|厕 "]);
    }
}
