//! The sentence, pairwise and paragraph losses, equations (12) to (16).

use super::{Network, Paragraph, Tensor};
use crate::learn::optimiser::Gradient;
use crate::maths::linear::{add_scaled, dots, softmax};

/// How the loss is made harder than the training questions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Objective {
    /// The chance that an input of a softmax layer is dropped; one less the paper's ρ.
    pub dropout: f32,
    /// The chance that a word of a long paragraph is dropped. Short questions lose fewer.
    pub word_dropout: f32,
    /// The share of the target that is spread over all answers.
    pub smoothing: f32,
    /// Whether α is learnt.
    pub learn_alpha: bool,
    /// α and the margin in a network with no E, whose entity vectors are the rows of W5.
    pub tied_pairwise: [f32; 2],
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

/// With more answers than this, a question is set against only a sample, which its batch draws.
const MOST_NEGATIVES: usize = 512;
const SAMPLE: usize = 256;

/// One question's loss, over the answers that it is set against.
struct Loss<'a> {
    network: &'a Network,
    objective: &'a Objective,
    answers: Vec<usize>,
    /// The place of the right one among those.
    right: Option<usize>,
    random: fastrand::Rng,
    gradient: &'a mut Gradient,
}

/// Adds one question's gradient, and returns its loss. With no `answer`, the target is that all
/// answers are equally likely. `seeds` are the question's own and its batch's.
pub(super) fn add_loss(
    network: &Network,
    objective: &Objective,
    (paragraph, answer): (&Paragraph, Option<usize>),
    seeds: [u64; 2],
    gradient: &mut Gradient,
) -> f32 {
    let [mut random, mut shared] = seeds.map(fastrand::Rng::with_seed);
    // One answer from each of equal stretches, so that none is drawn twice.
    let all = network.shape.answers;
    let count = if all > MOST_NEGATIVES { SAMPLE } else { all };
    let drawn = (0..count)
        .map(|i| shared.u32((i * all / count) as u32..((i + 1) * all / count) as u32) as usize);
    let others = drawn.filter(|&other| Some(other) != answer);
    let answers = answer.into_iter().chain(others).collect();
    let paragraph = objective.drop_words(paragraph, &mut random);
    let pass = network.forward(&paragraph);
    let (entities, [alpha, margin]) = match network.tensor(Tensor::Alpha) {
        &[alpha] => (Tensor::E, [alpha, 1.0]),
        _ => (Tensor::W5, objective.tied_pairwise),
    };
    let mut own = Loss {
        network,
        objective,
        answers,
        right: answer.and(Some(0)),
        random,
        gradient,
    };

    let (mut loss, mut d_sentences) = (0.0, Vec::new());
    if network.shape.side_losses {
        for sentence in pass.sentences.chunks_exact(network.shape.width()) {
            let (sentence_loss, ds) = own.cross_entropy(Tensor::W2, Tensor::B2, sentence, 1.0);
            loss += sentence_loss; // (12)
            d_sentences.extend(ds);
        }
    }
    let (entropy, mut dz) = own.cross_entropy(Tensor::W5, Tensor::B5, &pass.z, 1.0 - alpha);
    loss += (1.0 - alpha) * entropy; // (14), (15)
    if let Some(right) = own.right.filter(|_| margin > 0.0) {
        let (margin, d_margin) = own.max_margin((entities, margin), &pass.z, right, alpha);
        loss += alpha * margin;
        add_scaled(&mut dz, 1.0, &d_margin);
        if objective.learn_alpha && entities == Tensor::E {
            gradient.at(network.shape.range(Tensor::Alpha))[0] += margin - entropy;
        }
    }
    pass.backward(dz, d_sentences, gradient);
    loss
}

impl Loss<'_> {
    /// The answers' rows of `matrix`, times `x`.
    fn multiply(&self, matrix: Tensor, x: &[f32]) -> Vec<f32> {
        let matrix = self.network.tensor(matrix);
        let rows = self.answers.iter().map(|own| &matrix[own * x.len()..]);
        dots(&Vec::from_iter(rows), x)
    }

    /// Takes `dy` back through [`Self::multiply`]: adds to the matrix's gradient, and returns `x`'s.
    fn multiply_back(&mut self, matrix: Tensor, x: &[f32], dy: &[f32]) -> Vec<f32> {
        let (start, mut dx) = (self.network.shape.range(matrix).start, vec![0.0; x.len()]);
        for (answer, &dy) in self.answers.iter().zip(dy) {
            let row = start + answer * x.len()..start + (answer + 1) * x.len();
            add_scaled(&mut dx, dy, &self.network.parameters[row.clone()]);
            add_scaled(self.gradient.at(row), dy, x);
        }
        dx
    }

    /// Equations (9) and (13). Returns the loss, and z's gradient times `weight`.
    fn max_margin(
        &mut self,
        (entities, margin): (Tensor, f32),
        z: &[f32],
        right: usize,
        weight: f32,
    ) -> (f32, Vec<f32>) {
        let similarity = self.multiply(entities, z);
        let (mut loss, mut d_similarity) = (0.0, vec![0.0; similarity.len()]);
        for wrong in (0..similarity.len()).filter(|&wrong| wrong != right) {
            let violation = margin - similarity[right] + similarity[wrong];
            if violation > 0.0 {
                loss += violation;
                d_similarity[wrong] = weight;
                d_similarity[right] -= weight;
            }
        }
        (loss, self.multiply_back(entities, z, &d_similarity))
    }

    /// Equations (4) and (5), or (10) and (11). Returns the cross entropy, and the input's
    /// gradient times `weight`.
    fn cross_entropy(
        &mut self,
        w: Tensor,
        b: Tensor,
        input: &[f32],
        weight: f32,
    ) -> (f32, Vec<f32>) {
        // Scaling the kept inputs up now equals the paper's scaling of the weights down later.
        let keep = 1.0 - self.objective.dropout;
        let kept = |_| f32::from(self.random.f32() < keep) / keep;
        let mask: Vec<f32> = input.iter().map(kept).collect();
        let input: Vec<f32> = input.iter().zip(&mask).map(|(x, mask)| x * mask).collect();
        let (mut y, bias) = (self.multiply(w, &input), self.network.tensor(b));
        (y.iter_mut().zip(&self.answers)).for_each(|(y, &answer)| *y += bias[answer]);

        let spread = self.right.map_or(1.0, |_| self.objective.smoothing);
        let each = spread / y.len() as f32;
        let own = self.right.map_or(0.0, |right| y[right]);
        let expected = each * y.iter().sum::<f32>() + (1.0 - spread) * own;
        let loss = softmax(&mut y) - expected;
        if let Some(right) = self.right {
            y[right] -= 1.0 - spread;
        }
        let d_bias = self.gradient.at(self.network.shape.range(b));
        for (dy, &answer) in y.iter_mut().zip(&self.answers) {
            *dy = weight * (*dy - each);
            d_bias[answer] += *dy;
        }
        let mut dx = self.multiply_back(w, &input, &y);
        dx.iter_mut().zip(&mask).for_each(|(dx, mask)| *dx *= mask);
        (loss, dx)
    }
}
