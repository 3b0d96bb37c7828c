//! The engine's RAM.

/// RAM for the engine. An array or a slice of `u32` is one.
pub trait Workspace {
    /// The most that it can lend.
    fn words(&mut self) -> usize;

    /// Lends `words`, or all that it has. The rest may serve something else until the next call.
    fn lend(&mut self, words: usize) -> &mut [u32];
}

impl<T: AsMut<[u32]> + ?Sized> Workspace for T {
    fn words(&mut self) -> usize {
        self.as_mut().len()
    }

    fn lend(&mut self, _: usize) -> &mut [u32] {
        self.as_mut()
    }
}
