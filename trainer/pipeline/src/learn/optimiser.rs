//! Turns gradients into steps. A parameter moves only in the batches that use it, so a step costs
//! the same however many words and answers there are.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::maths::linear::add_scaled;

/// How a gradient becomes a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Plain stochastic gradient descent, as in the paper
    Sgd,
    /// Adam
    Adam,
}

const DECAYS: (f32, f32) = (0.9, 0.999);

/// A gradient, and the blocks of it that have been written.
pub struct Gradient {
    pub values: Vec<f32>,
    blocks: Vec<Range<usize>>,
    /// Whether the block that starts at each position is listed.
    is_listed: Vec<bool>,
    /// Whether each parameter's rate is zero, if that is known.
    is_frozen: Vec<bool>,
}

impl Gradient {
    pub fn new(parameters: usize) -> Self {
        Self {
            values: vec![0.0; parameters],
            blocks: Vec::new(),
            is_listed: vec![false; parameters],
            is_frozen: Vec::new(),
        }
    }

    /// For parameters with these learning `rates`.
    pub(super) fn for_rates(rates: &[f32]) -> Self {
        Self {
            is_frozen: rates.iter().map(|&rate| rate == 0.0).collect(),
            ..Self::new(rates.len())
        }
    }

    /// [`Self::at`] for a layer, which is empty if the layer does not learn.
    pub fn unless_frozen(&mut self, block: Range<usize>) -> &mut [f32] {
        match self.is_frozen.get(block.start) {
            Some(true) => &mut [],
            _ => self.at(block),
        }
    }

    /// A block to add to. Any two blocks must be the same, or apart.
    pub fn at(&mut self, block: Range<usize>) -> &mut [f32] {
        if !block.is_empty() && !std::mem::replace(&mut self.is_listed[block.start], true) {
            self.blocks.push(block.clone());
        }
        &mut self.values[block]
    }

    /// Gives each block to `take`, and clears it.
    fn drain(&mut self, mut take: impl FnMut(Range<usize>, &[f32])) {
        for block in self.blocks.drain(..) {
            take(block.clone(), &self.values[block.clone()]);
            self.is_listed[block.start] = false;
            self.values[block].fill(0.0);
        }
    }
}

/// An optimiser's state for one network.
pub(super) struct Optimiser {
    method: Method,
    /// What multiplies each parameter's learning rate.
    rates: Vec<f32>,
    sum: Gradient,
    /// Adam's averages of the gradient and of its square.
    moments: [Vec<f32>; 2],
    steps: f32,
}

impl Optimiser {
    pub(super) fn new(method: Method, rates: Vec<f32>) -> Self {
        let sum = Gradient::new(rates.len());
        let moments = [(); 2].map(|()| vec![0.0; rates.len()]);
        Self {
            method,
            rates,
            sum,
            moments,
            steps: 0.0,
        }
    }

    /// Takes one step down `share` times the sum of `gradients`, and clears them.
    pub(super) fn step(
        &mut self,
        parameters: &mut [f32],
        gradients: &mut [Gradient],
        share: f32,
        rate: f32,
    ) {
        for gradient in gradients {
            gradient.drain(|block, values| add_scaled(self.sum.at(block), share, values));
        }
        self.steps += 1.0;
        // Makes up for Adam's averages starting at zero.
        let filled = |decay| 1.0 - libm::powf(decay, self.steps);
        let warm_up = filled(DECAYS.1).sqrt() / filled(DECAYS.0);
        self.sum.drain(|block, gradient| {
            let [means, squares] = self.moments.each_mut().map(|all| &mut all[block.clone()]);
            let moved = parameters[block.clone()].iter_mut().zip(&self.rates[block]);
            let moved = moved.zip(gradient);
            if self.method == Method::Sgd {
                return moved.for_each(|((x, own_rate), g)| *x -= rate * own_rate * g);
            }
            for (((x, own_rate), g), (mean, square)) in moved.zip(means.iter_mut().zip(squares)) {
                // The small terms keep idle averages out of the slow subnormal range.
                *mean = DECAYS.0 * *mean + (1.0 - DECAYS.0) * g + 1e-20;
                *square = DECAYS.1 * *square + (1.0 - DECAYS.1) * g * g + 1e-20;
                *x -= rate * warm_up * own_rate * *mean / (square.sqrt() + 1e-8);
            }
        });
    }
}
