//! The distances between two trees' nodes, pooled to a fixed size without being stored.

use core::ops::Range;

use crate::format::Grid;
use crate::kernels::sqrt;
use crate::memory::{runs, runs_mut};

/// The nodes in one of `bands` bands. With fewer nodes than bands, a node fills several.
pub fn band(band: usize, bands: usize, nodes: usize) -> Range<usize> {
    let edge = |band: usize| (band * nodes).checked_div(bands).unwrap_or_default();
    let start = edge(band);
    start..edge(band + 1).max(start + 1)
}

/// The Euclidean distance, rounded off near zero, where it would have no gradient.
#[inline(always)]
pub fn distance(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let square = |x: f32| x * x;
    let mut lanes = [1e-4, 0.0, 0.0, 0.0];
    // Spelt out, because firmware that is built for size unrolls no loop.
    for (a, b) in a.iter().zip(b) {
        lanes = [
            lanes[0] + (square(a[0] - b[0]) + square(a[4] - b[4])),
            lanes[1] + (square(a[1] - b[1]) + square(a[5] - b[5])),
            lanes[2] + (square(a[2] - b[2]) + square(a[6] - b[6])),
            lanes[3] + (square(a[3] - b[3]) + square(a[7] - b[7])),
        ];
    }
    let sum = (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
    sqrt(
        a_rest
            .iter()
            .zip(b_rest)
            .fold(sum, |sum, (a, b)| sum + square(a - b)),
    )
}

/// Fills each cell with the average and the least distance between its two bands of nodes.
#[inline(never)]
pub fn pool(
    grid: Grid,
    dimensions: usize,
    [question, passage]: [&[f32]; 2],
    [averages, minima]: [&mut [f32]; 2],
) {
    let nodes_in = |tree: &[f32]| tree.len().checked_div(dimensions).unwrap_or_default();
    let numbers = |nodes: &Range<usize>| nodes.start * dimensions..nodes.end * dimensions;
    let columns = grid.columns.into();
    let rows = runs_mut(averages, columns).zip(runs_mut(minima, columns));
    for (row, (averages, minima)) in rows.enumerate() {
        let asked = band(row, grid.rows.into(), nodes_in(question));
        for (column, (average, minimum)) in averages.iter_mut().zip(minima).enumerate() {
            let told = band(column, columns, nodes_in(passage));
            let (mut sum, mut least) = (0.0, u32::MAX);
            for a in runs(
                question.get(numbers(&asked)).unwrap_or_default(),
                dimensions,
            ) {
                for b in runs(passage.get(numbers(&told)).unwrap_or_default(), dimensions) {
                    let distance = distance(a, b);
                    // Distances order as their bits do.
                    (sum, least) = (sum + distance, least.min(distance.to_bits()));
                }
            }
            *average = sum / (asked.len() * told.len()) as f32;
            *minimum = f32::from_bits(least);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_share_out_many_nodes_and_repeat_few() {
        assert_eq!([0, 1, 2].map(|i| band(i, 3, 7)), [0..2, 2..4, 4..7]);
        assert_eq!(
            [0, 1, 2, 3].map(|i| band(i, 4, 2)),
            [0..1, 0..1, 1..2, 1..2]
        );
    }

    #[test]
    fn cells_hold_the_average_and_the_least_distance() {
        let (mut averages, mut minima) = ([0.0; 2], [0.0; 2]);
        let trees: [&[f32]; 2] = [&[0.0, 0.0, 3.0, 4.0], &[3.0, 4.0, 6.0, 8.0]];
        pool(
            Grid {
                rows: 2,
                columns: 1,
            },
            2,
            trees,
            [&mut averages, &mut minima],
        );
        for (pooled, exact) in averages.into_iter().chain(minima).zip([7.5, 2.5, 5.0, 0.0]) {
            assert!((pooled - exact).abs() < 0.011, "{pooled} for {exact}");
        }
    }
}
