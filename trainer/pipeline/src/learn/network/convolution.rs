//! A convolution with one scalar a tap, then tanh, then an average. Words and sentences share it.

use crate::maths::linear::{add_scaled, dot, tanh};

/// Equations (2) and (3), or (6) and (7), for one filter.
pub(super) struct Filter<'a> {
    pub(super) taps: &'a [f32],
    pub(super) bias: &'a [f32],
    pub(super) padding: usize,
}

impl Filter<'_> {
    /// The taps of a window that fall on an input, and those inputs' positions.
    fn reach(&self, window: usize, inputs: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..self.taps.len())
            .filter_map(move |tap| Some((tap, (window + tap).checked_sub(self.padding)?)))
            .filter(move |&(_, input)| input < inputs)
    }

    /// Adds the average to `average`, and returns every window's features.
    pub(super) fn forward(&self, inputs: &[&[f32]], average: &mut [f32]) -> Vec<f32> {
        let windows = (inputs.len() + 2 * self.padding).saturating_sub(self.taps.len()) + 1;
        let mut features = self.bias.repeat(windows);
        for (window, feature) in features.chunks_exact_mut(self.bias.len()).enumerate() {
            for (tap, input) in self.reach(window, inputs.len()) {
                add_scaled(feature, self.taps[tap], inputs[input]);
            }
            feature.iter_mut().for_each(|x| *x = tanh(*x));
            add_scaled(average, 1.0 / windows as f32, feature);
        }
        features
    }

    /// Adds to the gradients of the taps, the bias and the inputs, which lie end to end.
    pub(super) fn backward(
        &self,
        inputs: &[&[f32]],
        features: &[f32],
        d_average: &[f32],
        (d_taps, d_bias): (&mut [f32], &mut [f32]),
        d_inputs: &mut [f32],
    ) {
        let width = self.bias.len();
        let share = width as f32 / features.len() as f32;
        let mut d_sum = vec![0.0; width];
        for (window, feature) in features.chunks_exact(width).enumerate() {
            for ((d_sum, f), d_average) in d_sum.iter_mut().zip(feature).zip(d_average) {
                *d_sum = share * d_average * (1.0 - f * f);
            }
            add_scaled(d_bias, 1.0, &d_sum);
            for (tap, input) in self.reach(window, inputs.len()) {
                d_taps[tap] += dot(&d_sum, inputs[input]);
                add_scaled(&mut d_inputs[input * width..], self.taps[tap], &d_sum);
            }
        }
    }
}
