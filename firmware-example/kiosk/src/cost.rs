//! Measures the engine's work apart from the console's.

use core::hint::black_box;

use crate::Board;

/// What some calls into the engine took.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub ticks: u64,
    /// The deepest that any one of them went.
    pub stack_bytes: usize,
}

/// Runs `work`, and adds what it took to `cost` if there is one.
pub fn measure(cost: Option<&mut Cost>, board: &mut impl Board, work: &mut dyn FnMut()) {
    // Hidden, or an inlined copy of `work` would take its stack twice.
    let Some(cost) = cost else {
        return black_box(work)();
    };
    let stack_bytes = board.stack_used_by(&mut |board| {
        let start = board.ticks();
        // Hidden, so that the compiler cannot move any of it across a reading of the counter.
        black_box(&mut *work)();
        cost.ticks += u64::from(board.ticks().wrapping_sub(start));
    });
    cost.stack_bytes = cost.stack_bytes.max(stack_bytes);
}
