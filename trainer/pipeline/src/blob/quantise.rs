//! Rounds rows of weights to a few bits, and packs matrices for core's kernels.

use hcnn::format::{Dense, Numbers, Precision};

use super::number_bytes;

/// The code whose level is nearest to `weight`.
pub fn code(weight: f32, scale: f32, precision: Precision) -> u32 {
    let top = precision.max_code() as f32;
    ((weight / scale + top) / 2.0 + 0.5).clamp(0.0, top) as u32
}

/// The squared error of rounding `row` with each of these scales.
fn squared_errors(row: &[f32], scales: [f32; 8], precision: Precision) -> [f32; 8] {
    /// Adding this and taking it away rounds, in a way that vectorises.
    const WHOLE: f32 = 8_388_608.0;
    let (top, mut errors) = (precision.max_code() as f32, [0.0; 8]);
    let factors = scales.map(|scale| 0.5 / scale);
    for weight in row {
        for (i, sum) in errors.iter_mut().enumerate() {
            let code = (weight * factors[i] + top / 2.0).clamp(0.0, top) + WHOLE - WHOLE;
            let error = weight - scales[i] * (2.0 * code - top);
            *sum += error * error;
        }
    }
    errors
}

/// The scale with the least error. With few bits, it pays to clip the largest weights.
pub fn best_scale(row: &[f32], precision: Precision) -> f32 {
    let largest = row
        .iter()
        .fold(1e-12_f32, |largest, weight| largest.max(weight.abs()));
    let unclipped = largest / precision.max_code() as f32;
    let step = match precision {
        Precision::Int2 => 0.09,
        _ => 0.06,
    };
    let scales = std::array::from_fn(|steps| unclipped * (1.0 - step * steps as f32));
    let errors = squared_errors(row, scales, precision)
        .into_iter()
        .zip(scales);
    errors
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(unclipped, |(_, scale)| scale)
}

/// The arrays of a [`Dense`].
#[derive(Clone, Debug)]
pub struct PackedDense {
    shape: Dense<'static>,
    weights: Vec<u8>,
    scales: Vec<u8>,
    bias: Vec<u8>,
}

impl PackedDense {
    /// Packs a row-major matrix of `columns` columns. `bias` may be empty.
    pub fn new(matrix: &[f32], columns: usize, bias: &[f32], precision: Precision) -> Self {
        Self::with_numbers(Numbers::Floats, matrix, columns, bias, precision)
    }

    /// The same, with its scales and bias stored as `numbers`.
    pub fn with_numbers(
        numbers: Numbers,
        matrix: &[f32],
        columns: usize,
        bias: &[f32],
        precision: Precision,
    ) -> Self {
        let shape = Dense {
            precision,
            rows: (matrix.len() / columns) as u16,
            columns: columns as u16,
            weights: &[],
            scales: &[],
            bias: &[],
        };
        let (mut words, mut scales) = (vec![0_u32; shape.weight_bytes() / 4], Vec::new());
        for (row, weights) in matrix.chunks_exact(columns).enumerate() {
            let scale = (precision != Precision::F32).then(|| best_scale(weights, precision));
            scales.extend(scale);
            for (column, &weight) in weights.iter().enumerate() {
                let (word, shift) = shape.position(row, column);
                let bits = scale.map_or(weight.to_bits(), |scale| code(weight, scale, precision));
                words[word] |= bits << shift;
            }
        }
        Self {
            shape,
            weights: words.into_iter().flat_map(u32::to_le_bytes).collect(),
            scales: number_bytes(numbers, &scales, Dense::SCALE_BITS),
            bias: number_bytes(numbers, bias, Numbers::FRACTION_BITS),
        }
    }

    /// The layer as a section holds it.
    pub fn view(&self) -> Dense<'_> {
        Dense {
            weights: &self.weights,
            scales: &self.scales,
            bias: &self.bias,
            ..self.shape
        }
    }
}
