//! The paper's convolution, which words and sentences share, and the wide filters beside it.

use crate::maths::linear::{add_scaled, dot, dots, tanh};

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

/// Filters with a weight for each dimension of each word of a window, then a ReLU, then an average.
pub(super) struct WideFilters<'a> {
    pub(super) weights: &'a [f32],
    pub(super) bias: &'a [f32],
    pub(super) window: usize,
    pub(super) padding: usize,
}

impl WideFilters<'_> {
    /// The words' vectors end to end, padded to at least one window.
    fn padded(&self, words: &[&[f32]]) -> Vec<f32> {
        let d = words[0].len();
        let mut padded = [&vec![0.0; self.padding * d][..], &words.concat()].concat();
        padded.resize((words.len() + 2 * self.padding).max(self.window) * d, 0.0);
        padded
    }

    /// Adds the average to `average`, and returns every window's features.
    pub(super) fn forward(&self, words: &[&[f32]], average: &mut [f32]) -> Vec<f32> {
        let (padded, d) = (self.padded(words), words[0].len());
        let mut features = Vec::new();
        let filled = self.padding * d..(self.padding + words.len()) * d;
        for (window, start) in padded
            .windows(self.window * d)
            .step_by(d)
            .zip((0..).step_by(d))
        {
            // The padding adds nothing, and is most of a short text's windows.
            let [from, to] =
                [filled.start, filled.end].map(|own| own.saturating_sub(start).min(window.len()));
            let filters = self.weights.chunks_exact(window.len());
            let sums = dots(
                &Vec::from_iter(filters.map(|own| &own[from..])),
                &window[from..to],
            );
            features.extend((sums.iter().zip(self.bias)).map(|(sum, bias)| (sum + bias).max(0.0)));
        }
        let share = self.bias.len() as f32 / features.len() as f32;
        (features.chunks_exact(self.bias.len())).for_each(|own| add_scaled(average, share, own));
        features
    }

    /// As [`Filter::backward`]. Filters that do not learn have empty gradients.
    pub(super) fn backward(
        &self,
        words: &[&[f32]],
        features: &[f32],
        d_average: &[f32],
        (d_weights, d_bias): (&mut [f32], &mut [f32]),
        d_words: &mut [f32],
    ) {
        let (padded, d) = (self.padded(words), words[0].len());
        let (count, length) = (self.bias.len(), self.window * d);
        let share = count as f32 / features.len() as f32;
        let mut d_padded = vec![0.0; padded.len()];
        for (i, _) in features.iter().enumerate().filter(|own| *own.1 > 0.0) {
            let (start, filter) = (i / count * d, i % count);
            let d_sum = share * d_average[filter];
            let row = filter * length..(filter + 1) * length;
            if !d_bias.is_empty() {
                d_bias[filter] += d_sum;
                add_scaled(&mut d_weights[row.clone()], d_sum, &padded[start..]);
            }
            add_scaled(&mut d_padded[start..], d_sum, &self.weights[row]);
        }
        add_scaled(d_words, 1.0, &d_padded[self.padding * d..]);
    }
}
