//! Turns gradients into steps. A word's vector moves only in batches that contain the word.

use serde::{Deserialize, Serialize};

use super::linear::add_scaled;
use super::{Gradient, Network, Tensor};

/// How a gradient becomes a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Plain stochastic gradient descent, as in the paper
    Sgd,
    /// Adam
    Adam,
}

impl Method {
    /// What the rate of the step of this number, from 1, is multiplied by. It makes up for Adam's
    /// averages starting at zero.
    pub(crate) fn warm_up(self, step: usize) -> f32 {
        let filled = |decay| 1.0 - libm::powf(decay, step as f32);
        match self {
            Self::Sgd => 1.0,
            Self::Adam => filled(DECAYS.1).sqrt() / filled(DECAYS.0),
        }
    }
}

/// The loss is linear in α, so a learnt α would run to an end and switch one loss off.
const ALPHA_BOUNDS: (f32, f32) = (0.1, 0.9);

const DECAYS: (f32, f32) = (0.9, 0.999);

/// The gradient being summed for some parameters, and Adam's two averages of it.
pub(crate) struct Moments {
    pub(crate) gradient: Vec<f32>,
    mean: Vec<f32>,
    square: Vec<f32>,
}

impl Moments {
    pub(crate) fn new(length: usize) -> Self {
        let zeros = || vec![0.0; length];
        Self {
            gradient: zeros(),
            mean: zeros(),
            square: zeros(),
        }
    }

    /// Moves `parameters`, which start at `start`, and clears their gradient.
    pub(crate) fn step(&mut self, method: Method, rate: f32, start: usize, parameters: &mut [f32]) {
        let gradient = &mut self.gradient[start..][..parameters.len()];
        if method == Method::Sgd {
            add_scaled(parameters, -rate, gradient);
        } else {
            let averages = self.mean[start..].iter_mut().zip(&mut self.square[start..]);
            for ((x, g), (mean, square)) in parameters.iter_mut().zip(&*gradient).zip(averages) {
                // The small terms keep idle averages out of the slow subnormal range.
                *mean = DECAYS.0 * *mean + (1.0 - DECAYS.0) * g + 1e-20;
                *square = DECAYS.1 * *square + (1.0 - DECAYS.1) * g * g + 1e-20;
                *x -= rate * *mean / (square.sqrt() + 1e-8);
            }
        }
        gradient.fill(0.0);
    }
}

/// An optimiser's state for one network.
pub struct Optimiser {
    method: Method,
    layers: Moments,
    vectors: Moments,
    steps: usize,
    /// Multiplies the learning rate of each row of X.
    pub row_rates: Vec<f32>,
    /// Multiplies the learning rate of each tensor, in the order of [`Tensor::ALL`].
    pub tensor_rates: [f32; Tensor::ALL.len()],
}

impl Optimiser {
    /// Starts with one rate for everything.
    pub fn new(method: Method, network: &Network) -> Self {
        Self {
            method,
            layers: Moments::new(network.layers.len()),
            vectors: Moments::new(network.vectors.len()),
            steps: 0,
            row_rates: vec![1.0; network.lexicon.entries.len()],
            tensor_rates: [1.0; Tensor::ALL.len()],
        }
    }

    /// Takes one step down `share` times the sum of `gradients`.
    pub fn step(&mut self, network: &mut Network, gradients: &[Gradient], share: f32, rate: f32) {
        let d = network.shape.dimensions;
        let mut rows: Vec<u32> = Vec::new();
        for gradient in gradients {
            add_scaled(&mut self.layers.gradient, share, &gradient.layers);
            for (&row, vector) in gradient.rows.iter().zip(gradient.vectors.chunks_exact(d)) {
                add_scaled(
                    &mut self.vectors.gradient[row as usize * d..],
                    share,
                    vector,
                );
            }
            rows.extend(&gradient.rows);
        }
        rows.sort_unstable();
        rows.dedup();

        self.steps += 1;
        let rate = rate * self.method.warm_up(self.steps);
        for (tensor, own_rate) in Tensor::ALL.into_iter().zip(self.tensor_rates) {
            let start = network.shape.range(tensor).start;
            self.layers.step(
                self.method,
                rate * own_rate,
                start,
                network.tensor_mut(tensor),
            );
        }
        for row in rows.into_iter().map(|row| row as usize) {
            let vector = &mut network.vectors[row * d..][..d];
            self.vectors
                .step(self.method, rate * self.row_rates[row], row * d, vector);
        }
        if let ([alpha], true) = (
            network.tensor_mut(Tensor::Alpha),
            self.tensor_rates[Tensor::Alpha as usize] > 0.0,
        ) {
            *alpha = alpha.clamp(ALPHA_BOUNDS.0, ALPHA_BOUNDS.1);
        }
    }
}
