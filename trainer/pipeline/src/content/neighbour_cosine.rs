//! How alike a sheet's questions are, which says how often a near miss is another answer.

use std::collections::BTreeSet;

use super::Content;
use crate::maths::idf::{Smoothing, document_frequencies, idf};
use crate::words::{stem, tokens};

/// Of more answers, this many are enough to tell.
const SAMPLE: usize = 200;

impl Content {
    /// The mean cosine between a question and the nearest one of another answer, over stems that
    /// are weighted by their inverse document frequency.
    pub(crate) fn neighbour_cosine(&self) -> f32 {
        let stems = |text| BTreeSet::from_iter(tokens(text).iter().map(|word| stem(word)));
        // Not the one in the first row, as the order of the rows must not matter.
        let answers = self.questions.chunk_by(|a, b| a.answer == b.answer);
        let questions = Vec::from_iter(answers.map(|own| stems(&own[0].text)));
        let frequencies = document_frequencies(&questions);
        let square = |stem: &u32| idf(frequencies[stem], questions.len(), Smoothing::None).powi(2);
        let lengths = Vec::from_iter(
            questions
                .iter()
                .map(|own| (own.iter().map(square).sum::<f32>() + 1e-6).sqrt()),
        );
        let nearest = (0..questions.len())
            .step_by(questions.len() / SAMPLE + 1)
            .map(|own| {
                let cosine = |other: usize| {
                    questions[own]
                        .intersection(&questions[other])
                        .map(square)
                        .sum::<f32>()
                        / (lengths[own] * lengths[other])
                };
                (0..questions.len())
                    .filter(|&other| other != own)
                    .map(cosine)
                    .fold(0.0, f32::max)
            });
        let nearest = Vec::from_iter(nearest);
        nearest.iter().sum::<f32>() / nearest.len().max(1) as f32
    }
}
