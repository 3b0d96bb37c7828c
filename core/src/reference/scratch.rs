//! Vectors in the caller's memory, as there is no heap.

use nalgebra::{Dyn, MatrixView, U1, VectorView, VectorViewMut};

use crate::format::Error;

pub(super) type Vector<'a> = VectorViewMut<'a, f32, Dyn, U1, Dyn>;
pub(super) type Matrix<'a> = MatrixView<'a, f32, Dyn, Dyn, U1, Dyn>;

pub(super) fn vector(numbers: &mut [f32]) -> Vector<'_> {
    let rows = Dyn(numbers.len());
    Vector::from_slice_generic(numbers, rows, U1)
}

pub(super) fn view(numbers: &[f32]) -> VectorView<'_, f32, Dyn, U1, Dyn> {
    VectorView::from_slice_generic(numbers, Dyn(numbers.len()), U1)
}

/// The numbers that are not yet given out.
pub(super) struct Scratch<'s>(&'s mut [f32]);

impl<'s> Scratch<'s> {
    pub(super) const fn new(numbers: &'s mut [f32], needed: usize) -> Result<Self, Error> {
        match numbers.len() {
            given if given < needed => Err(Error::WorkspaceTooSmall { needed, given }),
            _ => Ok(Self(numbers)),
        }
    }

    /// Gives out `length` zeros.
    pub(super) fn take(&mut self, length: usize) -> &'s mut [f32] {
        let taken = self
            .0
            .split_off_mut(..length)
            .expect("the scratch's length was checked");
        taken.fill(0.0);
        taken
    }
}
