//! The questions that a model got wrong, each with the words that caused it.

use std::collections::HashMap;

use hcnn::Model;
use rayon::prelude::*;

use crate::measure::{Influence, Outcome, explain, offered};
use crate::message::plain;
use crate::run::Runner;
use crate::{Observer, Progress, Result};

const MOST_CULPRITS: usize = 3;

/// A word is not blamed for less than this share of what the worst one did.
const LEAST_BLAME: f32 = 0.4;

pub(super) struct Miss<'d> {
    pub outcome: Outcome<'d>,
    /// The question in pieces, each with whether it is to blame.
    pub pieces: Vec<(String, bool)>,
    /// The model does not have the expected answer at all.
    pub is_not_offered: bool,
}

pub(super) fn misses<'d>(
    model: &Model<'_>,
    outcomes: &[Outcome<'d>],
    observer: &dyn Observer,
) -> Result<Vec<Miss<'d>>> {
    let missed: Vec<_> = outcomes
        .iter()
        .filter(|outcome| !outcome.passes())
        .collect();
    let progress = Progress::new(observer, "explaining the misses", missed.len());
    let positions: HashMap<_, _> = offered(model).map(|(label, _)| label).zip(0..).collect();
    let miss = |runner: &mut Runner<'_>, outcome: &Outcome<'d>| {
        let expected = outcome.expected.and_then(|l| positions.get(l).copied());
        let rival = expected.filter(|_| !outcome.is_right());
        progress.advance(1)?;
        let mut influences = explain(runner, &outcome.question.text, rival)?;
        if outcome.is_right() {
            // The right guess was declined, so the blame lies with the words that spoke against it.
            influences.reverse();
            influences.iter_mut().for_each(|i| i.weight = -i.weight);
        }
        Ok(Miss {
            outcome: outcome.clone(),
            pieces: marked(&outcome.question.text, culprits(&influences)),
            is_not_offered: outcome.expected.is_some() && expected.is_none(),
        })
    };
    missed
        .into_par_iter()
        .map_init(|| Runner::new(model, None), miss)
        .collect()
}

/// The worst of `influences`, which has them first.
fn culprits(influences: &[Influence]) -> &[Influence] {
    let worst = influences.first().map_or(0.0, |i| i.weight.max(0.0));
    let blamed = influences.partition_point(|i| i.weight > LEAST_BLAME * worst);
    &influences[..blamed.min(MOST_CULPRITS)]
}

/// Cuts `question` so that each place of each of `culprits` is a piece.
fn marked(question: &str, culprits: &[Influence]) -> Vec<(String, bool)> {
    let mut spans: Vec<_> = culprits.iter().flat_map(|i| &i.spans).collect();
    spans.sort_by_key(|span| span.start);
    let (mut pieces, mut done) = (Vec::new(), 0);
    for span in spans {
        pieces.push((plain(&question[done..span.start]), false));
        pieces.push((plain(&question[span.clone()]), true));
        done = span.end;
    }
    pieces.push((plain(&question[done..]), false));
    pieces.retain(|(text, _)| !text.is_empty());
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn culprits_are_marked_as_the_question_spells_them() {
        let culprits = [19..22, 4..9].map(|span| Influence {
            word: String::new(),
            weight: 1.0,
            spans: vec![span],
        });
        let pieces = marked("The CAFÉ's cafes? 厕所", &culprits);
        let expected = [
            ("The ", false),
            ("CAFÉ", true),
            ("'s cafes? ", false),
            ("厕", true),
            ("所", false),
        ];
        assert_eq!(
            pieces,
            expected.map(|(text, blamed)| (text.to_owned(), blamed))
        );
    }

    #[test]
    fn only_words_that_did_harm_are_blamed() {
        let blamed = |weights: &[f32]| {
            let influence = |&weight| Influence {
                word: "w".into(),
                weight,
                spans: Vec::new(),
            };
            culprits(&weights.iter().map(influence).collect::<Vec<_>>()).len()
        };
        assert_eq!(
            [
                blamed(&[2.0, 1.0, 0.1]),
                blamed(&[0.0, -1.0]),
                blamed(&[1.0; 5])
            ],
            [2, 0, 3]
        );
    }
}
