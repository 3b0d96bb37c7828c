//! The sentence, pairwise and paragraph losses, equations (12) to (16).

use super::linear::{add_scaled, multiply, multiply_back, softmax};
use super::{Gradient, Network, Paragraph, Tensor};

/// How the loss is made harder than the training questions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Objective {
    /// The chance that an input of a softmax layer is dropped; one less the paper's ρ.
    pub dropout: f32,
    /// The chance that a word of a long paragraph is dropped. Short questions lose fewer.
    pub word_dropout: f32,
    /// The share of the target that is spread over all answers.
    pub smoothing: f32,
    /// Whether α is learnt.
    pub learn_alpha: bool,
}

/// A question of this many words loses half the share that a long paragraph does.
const HALF_DROPOUT_WORDS: f32 = 10.0;

impl Objective {
    fn drop_words(&self, paragraph: &Paragraph, random: &mut fastrand::Rng) -> Paragraph {
        let words = paragraph.iter().map(Vec::len).sum::<usize>() as f32;
        let chance = self.word_dropout * words / (words + HALF_DROPOUT_WORDS);
        let kept = paragraph.iter().map(|sentence| {
            sentence
                .iter()
                .copied()
                .filter(|_| random.f32() >= chance)
                .collect::<Vec<_>>()
        });
        let kept: Paragraph = kept.filter(|sentence| !sentence.is_empty()).collect();
        if kept.is_empty() {
            paragraph.clone()
        } else {
            kept
        }
    }
}

/// Adds one question's gradient, and returns its loss. With no `answer`, the target is that all
/// answers are equally likely.
pub fn add_loss(
    network: &Network,
    objective: &Objective,
    (paragraph, answer): (&Paragraph, Option<usize>),
    random: &mut fastrand::Rng,
    gradient: &mut Gradient,
) -> f32 {
    let paragraph = objective.drop_words(paragraph, random);
    let pass = network.forward(&paragraph);
    let alpha = network
        .tensor(Tensor::Alpha)
        .first()
        .copied()
        .unwrap_or(0.0);
    let mut softmax_layer = SoftmaxLayer {
        network,
        objective,
        answer,
        random,
        gradient,
    };

    let (mut loss, mut d_sentences) = (0.0, Vec::new());
    if network.shape.side_losses {
        for sentence in pass.sentences.chunks_exact(network.shape.width()) {
            let (sentence_loss, ds) = softmax_layer.apply(Tensor::W2, Tensor::B2, sentence, 1.0);
            loss += sentence_loss; // (12)
            d_sentences.extend(ds);
        }
    }

    let (entropy, mut dz) = softmax_layer.apply(Tensor::W5, Tensor::B5, &pass.z, 1.0 - alpha);
    loss += (1.0 - alpha) * entropy; // (14), (15)
    if let ([_, ..], Some(answer)) = (network.tensor(Tensor::E), answer) {
        let (margin, d_margin) = max_margin(network, &pass.z, answer, alpha, gradient);
        loss += alpha * margin;
        add_scaled(&mut dz, 1.0, &d_margin);
        if objective.learn_alpha {
            gradient.tensor(Tensor::Alpha)[0] += margin - entropy;
        }
    }
    pass.backward(dz, d_sentences, gradient);
    loss
}

/// Equations (9) and (13). Returns the loss, and z's gradient times `weight`.
fn max_margin(
    network: &Network,
    z: &[f32],
    answer: usize,
    weight: f32,
    gradient: &mut Gradient,
) -> (f32, Vec<f32>) {
    let entities = network.tensor(Tensor::E);
    let similarity = multiply(entities, z);
    let (mut loss, mut d_similarity) = (0.0, vec![0.0; similarity.len()]);
    for wrong in (0..similarity.len()).filter(|&wrong| wrong != answer) {
        let violation = 1.0 - similarity[answer] + similarity[wrong];
        if violation > 0.0 {
            loss += violation;
            d_similarity[wrong] = weight;
            d_similarity[answer] -= weight;
        }
    }
    (
        loss,
        multiply_back(entities, z, &d_similarity, gradient.tensor(Tensor::E)),
    )
}

struct SoftmaxLayer<'a> {
    network: &'a Network,
    objective: &'a Objective,
    answer: Option<usize>,
    random: &'a mut fastrand::Rng,
    gradient: &'a mut Gradient,
}

impl SoftmaxLayer<'_> {
    /// Equations (4) and (5), or (10) and (11). Returns the cross entropy, and the input's
    /// gradient times `weight`.
    fn apply(&mut self, w: Tensor, b: Tensor, input: &[f32], weight: f32) -> (f32, Vec<f32>) {
        // Scaling the kept inputs up now equals the paper's scaling of the weights down later.
        let keep = 1.0 - self.objective.dropout;
        let kept = |_| {
            if self.random.f32() < keep {
                1.0 / keep
            } else {
                0.0
            }
        };
        let mask: Vec<f32> = input.iter().map(kept).collect();
        let input: Vec<f32> = input.iter().zip(&mask).map(|(x, mask)| x * mask).collect();

        let mut y = multiply(self.network.tensor(w), &input);
        add_scaled(&mut y, 1.0, self.network.tensor(b));
        let spread = if self.answer.is_some() {
            self.objective.smoothing
        } else {
            1.0
        };
        let each = spread / y.len() as f32;
        let own = self.answer.map_or(0.0, |answer| y[answer]);
        let expected = each * y.iter().sum::<f32>() + (1.0 - spread) * own;
        let loss = softmax(&mut y) - expected;

        if let Some(answer) = self.answer {
            y[answer] -= 1.0 - spread;
        }
        y.iter_mut().for_each(|dy| *dy = weight * (*dy - each));
        add_scaled(self.gradient.tensor(b), 1.0, &y);
        let mut dx = multiply_back(self.network.tensor(w), &input, &y, self.gradient.tensor(w));
        dx.iter_mut().zip(&mask).for_each(|(dx, mask)| *dx *= mask);
        (loss, dx)
    }
}
