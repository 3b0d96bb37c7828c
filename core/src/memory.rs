//! Shares the caller's workspace out among the layers.

use bytemuck::Pod;

/// The part of a workspace that is not yet given out.
pub(crate) struct Memory<'w> {
    free: &'w mut [u32],
    used: usize,
}

impl<'w> Memory<'w> {
    pub(crate) const fn new(workspace: &'w mut [u32]) -> Self {
        Self {
            free: workspace,
            used: 0,
        }
    }

    /// Takes `words` words. Past the end it gives empty slices and goes on counting, so laying a
    /// model out in no memory at all measures what it needs.
    pub(crate) fn take<T: Pod>(&mut self, words: usize) -> &'w mut [T] {
        bytemuck::must_cast_slice_mut(self.take_words(words))
    }

    #[inline(never)]
    fn take_words(&mut self, words: usize) -> &'w mut [u32] {
        self.used = self.used.saturating_add(words);
        let free = core::mem::take(&mut self.free);
        let (taken, free) = free.split_at_mut_checked(words).unwrap_or_default();
        self.free = free;
        taken
    }

    /// All that is left.
    pub(crate) fn rest<T: Pod>(self) -> &'w mut [T] {
        bytemuck::must_cast_slice_mut(self.free)
    }

    pub(crate) const fn used(&self) -> usize {
        self.used
    }
}

/// `copy_from_slice` without its panic.
pub(crate) fn copy<T: Copy>(to: &mut [T], from: &[T]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
}

/// Drops the oldest items of `window` to make room for `newest` at its end.
pub(crate) fn shift_in<T: Copy>(window: &mut [T], newest: &[T]) {
    let cells = core::cell::Cell::from_mut(window).as_slice_of_cells();
    if let Some(kept) = cells.get(newest.len()..) {
        cells
            .iter()
            .zip(kept)
            .for_each(|(to, from)| to.set(from.get()));
        let end = cells.get(kept.len()..).unwrap_or_default();
        end.iter().zip(newest).for_each(|(to, from)| to.set(*from));
    }
}

/// Gives consecutive runs of `length` items, like `chunks_exact` without its panic or division.
pub(crate) fn runs<T>(mut items: &[T], length: usize) -> impl Iterator<Item = &[T]> {
    core::iter::from_fn(move || {
        let (run, rest) = items.split_at_checked(length.max(1))?;
        items = rest;
        Some(run)
    })
}

/// [`runs`] that can be written to.
pub(crate) fn runs_mut<T>(mut items: &mut [T], length: usize) -> impl Iterator<Item = &mut [T]> {
    core::iter::from_fn(move || {
        let (run, rest) = core::mem::take(&mut items).split_at_mut_checked(length.max(1))?;
        items = rest;
        Some(run)
    })
}
