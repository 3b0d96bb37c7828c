//! Vector arithmetic that vectorises, and gives the same bits on every machine.

use std::array::from_fn;

use multiversion::multiversion;

/// The dot product, summed in eight lanes.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    dots_at_once([a], &b[..a.len().min(b.len())])[0]
}

/// Each of `rows` times `x`. Several at once are quicker, as each addition waits for the last.
#[inline(always)]
fn dots_at_once<const N: usize>(rows: [&[f32]; N], x: &[f32]) -> [f32; N] {
    let (blocks, rest) = x.as_chunks::<8>();
    let rows = rows.map(|row| row[..x.len()].as_chunks::<8>());
    let mut lanes = [[0.0; 8]; N];
    for (at, block) in blocks.iter().enumerate() {
        for (lanes, row) in lanes.iter_mut().zip(&rows) {
            let own = &row.0[at];
            *lanes = from_fn(|lane| lanes[lane] + own[lane] * block[lane]);
        }
    }
    // Without this, the compiler spreads each row's lanes over several registers.
    let lanes = std::hint::black_box(lanes);
    from_fn(|row| {
        let quarters: [f32; 4] = from_fn(|lane| lanes[row][lane] + lanes[row][lane + 4]);
        let rest: f32 = rows[row].1.iter().zip(rest).map(|(a, b)| a * b).sum();
        (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]) + rest
    })
}

/// The [`dot`] of the start of each of `rows` with `x`.
#[multiversion(targets("x86_64+avx2"))]
pub fn dots(rows: &[&[f32]], x: &[f32]) -> Vec<f32> {
    let (fours, rest) = rows.as_chunks::<4>();
    let mut found = Vec::with_capacity(rows.len());
    for &four in fours {
        found.extend(dots_at_once(four, x));
    }
    found.extend(rest.iter().map(|row| dot(row, x)));
    found
}

/// `sum += factor * x`.
#[multiversion(targets("x86_64+avx2"))]
pub fn add_scaled(sum: &mut [f32], factor: f32, x: &[f32]) {
    for (sum, x) in sum.iter_mut().zip(x) {
        *sum += factor * x;
    }
}

/// A row-major matrix times `x`.
pub fn multiply(matrix: &[f32], x: &[f32]) -> Vec<f32> {
    dots(&Vec::from_iter(matrix.chunks_exact(x.len())), x)
}

/// Takes `dy` back through [`multiply`]: adds to the matrix's gradient, unless that is empty, and returns `x`'s.
pub fn multiply_back(matrix: &[f32], x: &[f32], dy: &[f32], d_matrix: &mut [f32]) -> Vec<f32> {
    let mut dx = vec![0.0; x.len()];
    for (row, &dy) in matrix.chunks_exact(x.len()).zip(dy) {
        add_scaled(&mut dx, dy, row);
    }
    for (d_row, &dy) in d_matrix.chunks_exact_mut(x.len()).zip(dy) {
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
