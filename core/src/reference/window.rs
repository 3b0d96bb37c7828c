//! The run of neighbouring vectors that a filter is applied to.

use nalgebra::Dyn;

use super::scratch::{Matrix, Scratch};

/// Slides over a sequence that has `padding` zero vectors at each end, and as many more after it
/// as fill one window.
pub(super) struct SlidingWindow<'s> {
    vectors: &'s mut [f32],
    height: usize,
    dimensions: usize,
    padding: usize,
    /// The vectors so far, zeros included: the paper's n or l.
    length: usize,
    /// The zero vectors so far after the sequence's end.
    trailing: usize,
}

impl<'s> SlidingWindow<'s> {
    pub(super) fn new(
        scratch: &mut Scratch<'s>,
        height: usize,
        dimensions: usize,
        padding: usize,
    ) -> Self {
        Self {
            vectors: scratch.take(height * dimensions),
            height,
            dimensions,
            padding,
            length: padding,
            trailing: 0,
        }
    }

    /// Starts another sequence.
    pub(super) fn restart(&mut self) {
        self.vectors.fill(0.0);
        (self.length, self.trailing) = (self.padding, 0);
    }

    /// The next position, with a vector in each column. `next` writes the sequence's next vector,
    /// if it has one.
    pub(super) fn slide(
        &mut self,
        mut next: impl FnMut(&mut [f32]) -> Option<()>,
    ) -> Option<Matrix<'_>> {
        loop {
            self.vectors.copy_within(self.dimensions.., 0);
            let newest = &mut self.vectors[(self.height - 1) * self.dimensions..];
            if self.trailing > 0 || next(newest).is_none() {
                if self.trailing >= self.padding && self.length >= self.height {
                    return None;
                }
                newest.fill(0.0);
                self.trailing += 1;
            }
            self.length += 1;
            if self.length >= self.height {
                let (rows, columns) = (Dyn(self.dimensions), Dyn(self.height));
                return Some(Matrix::from_slice_generic(self.vectors, rows, columns));
            }
        }
    }

    /// How many positions it has had.
    pub(super) const fn positions(&self) -> f32 {
        (self.length - self.height + 1) as f32
    }
}
