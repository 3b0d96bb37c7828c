//! Sets of embeddings, one a column, and the search for their nearest neighbours.

use nalgebra::DMatrix;
use rayon::prelude::*;

/// Fixed, so that the sums do not depend on the number of threads.
const COLUMNS_PER_TASK: usize = 256;

/// A column's index and its dot product with the query.
pub type Neighbour = (usize, f32);

/// For each query, the `count` candidates with the largest dot product, largest first.
pub fn nearest(
    queries: &DMatrix<f32>,
    candidates: &DMatrix<f32>,
    count: usize,
) -> Vec<Vec<Neighbour>> {
    let candidates = candidates.transpose();
    let starts = (0..queries.ncols())
        .into_par_iter()
        .step_by(COLUMNS_PER_TASK);
    let search = |start: usize| {
        let end = queries.ncols().min(start + COLUMNS_PER_TASK);
        let products = &candidates * queries.columns_range(start..end);
        let columns = products.column_iter();
        columns
            .map(|column| largest(column.as_slice(), count))
            .collect::<Vec<_>>()
    };
    starts.flat_map_iter(search).collect()
}

/// The `count` largest values with their indices, largest first, and earlier first among equals.
pub fn largest(values: &[f32], count: usize) -> Vec<Neighbour> {
    let mut best: Vec<Neighbour> = Vec::with_capacity(count + 1);
    for (index, &value) in values.iter().enumerate() {
        if best.len() < count || best.last().is_some_and(|last| value > last.1) {
            best.insert(best.partition_point(|kept| kept.1 >= value), (index, value));
            best.truncate(count);
        }
    }
    best
}

/// Scales each column to length 1. A zero column stays zero.
pub fn unit_columns(mut matrix: DMatrix<f32>) -> DMatrix<f32> {
    for mut column in matrix.column_iter_mut() {
        column.try_normalize_mut(1e-12);
    }
    matrix
}

/// Subtracts the mean column from every column.
pub fn centred(mut matrix: DMatrix<f32>) -> DMatrix<f32> {
    let mean = matrix.column_mean();
    matrix
        .column_iter_mut()
        .for_each(|mut column| column -= &mean);
    matrix
}

/// The `count` leading eigenvectors as rows, and rows of zeros if the teacher has fewer.
pub fn principal_axes(spread: DMatrix<f32>, count: usize) -> DMatrix<f32> {
    let eigen = spread.cast::<f64>().symmetric_eigen();
    let mut order: Vec<usize> = (0..eigen.eigenvalues.len()).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let axes = eigen.eigenvectors.select_columns(&order).transpose();
    axes.resize_vertically(count, 0.0).cast()
}
