//! Vector arithmetic that vectorises, and gives the same bits on every machine.

/// The dot product, summed in eight lanes.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    let quarters: [f32; 4] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 4]);
    let rest: f32 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]) + rest
}

/// `sum += factor * x`.
pub fn add_scaled(sum: &mut [f32], factor: f32, x: &[f32]) {
    sum.iter_mut()
        .zip(x)
        .for_each(|(sum, x)| *sum += factor * x);
}

/// A row-major matrix times `x`.
pub fn multiply(matrix: &[f32], x: &[f32]) -> Vec<f32> {
    matrix
        .chunks_exact(x.len())
        .map(|row| dot(row, x))
        .collect()
}

/// Takes `dy` back through [`multiply`]: adds to the matrix's gradient, and returns `x`'s.
pub fn multiply_back(matrix: &[f32], x: &[f32], dy: &[f32], d_matrix: &mut [f32]) -> Vec<f32> {
    let mut dx = vec![0.0; x.len()];
    let rows = matrix
        .chunks_exact(x.len())
        .zip(d_matrix.chunks_exact_mut(x.len()));
    for ((row, d_row), &dy) in rows.zip(dy).filter(|(_, dy)| **dy != 0.0) {
        add_scaled(&mut dx, dy, row);
        add_scaled(d_row, dy, x);
    }
    dx
}

/// Lambert's continued fraction for tanh, within 1e-4.
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.97, 4.97);
    let s = x * x;
    x * (135_135.0 + s * (17_325.0 + s * (378.0 + s)))
        / (135_135.0 + s * (62_370.0 + s * (3_150.0 + s * 28.0)))
}

/// Turns scores into probabilities, and returns the log of the sum of their exponentials.
pub fn softmax(scores: &mut [f32]) -> f32 {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    // The floor keeps later products out of the slow subnormal range.
    scores
        .iter_mut()
        .for_each(|score| *score = libm::expf((*score - best).max(-40.0)));
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
    best + libm::logf(total)
}

/// How many answers rank above `answer`. Of equal scores the first ranks highest, as in core.
pub fn rank_of(scores: &[f32], answer: usize) -> usize {
    let own = scores[answer];
    scores[..answer]
        .iter()
        .filter(|&&score| score >= own)
        .count()
        + scores[answer..]
            .iter()
            .filter(|&&score| score > own)
            .count()
}
