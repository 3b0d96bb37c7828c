//! Turns another crate's panic on a damaged file into an error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use anyhow::Result;

use super::Source;
use super::archive::damaged;

thread_local!(static IS_CONTAINED: Cell<bool> = const { Cell::new(false) });

/// Runs `parse`, which reads `source` as a `kind` of file.
pub(crate) fn contained<T>(
    source: &Source,
    kind: &str,
    parse: impl FnOnce() -> Result<T>,
) -> Result<T> {
    static QUIETEN: Once = Once::new();
    QUIETEN.call_once(|| {
        // Any other panic is reported as before.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CONTAINED.get() {
                report(panic);
            }
        }));
    });
    IS_CONTAINED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(parse));
    IS_CONTAINED.set(false);
    result.unwrap_or_else(|_| Err(damaged(source, kind)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_names_the_file() {
        let source = Source::of("a.xls", Vec::new());
        let error = contained::<()>(&source, "a workbook", || panic!()).unwrap_err();
        assert!(error.to_string().starts_with("a.xls cannot be read as a"));
    }
}
